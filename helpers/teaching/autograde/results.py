"""The automatic scores of one student, kept in `autograded/<student>/<unit>/result.json`."""

from typing import Literal

from pydantic import Field

from helpers.checking import Answer, Verdict
from helpers.checking.form import PlainData
from helpers.teaching import storage
from helpers.teaching.collect.attempts import Attempts
from helpers.teaching.course import Course
from helpers.teaching.notes import Note
from helpers.teaching.outline import Outline

RESULT_FILE = "result.json"


class QuestionResult(PlainData):
    score: float | None  # None: a person must mark it
    verdict: Verdict | None = None
    answer: Answer | None = None
    prose: str | None = None

    @property
    def is_blank(self) -> bool:
        return self.prose == "" or bool(self.verdict and self.verdict.outcome == "unattempted")


class Result(PlainData):
    format: Literal[2] = 2
    inputs: str = ""  # see `result_inputs`
    failed: bool = False  # by a fault of ours, so it is tried again
    attempt: str = ""  # the content of the one that counts
    passed_over: dict[str, Note] = Field(default_factory=dict)  # later ones with no notebook
    saved: bool = False  # whether the answers are those that were saved, not those of a run
    notes: tuple[Note, ...] = ()
    # Only the questions that the student's release had; none if there was no notebook to grade.
    questions: dict[str, QuestionResult] = Field(default_factory=dict)
    sample_ids: tuple[str, ...] = ()
    answer_digests: dict[str, str] = Field(default_factory=dict)  # what marks are made on
    notebooks_digest: str = ""

    def save(self, course: Course, unit: str, student: str) -> None:
        storage.write(course.autograded(unit, student) / RESULT_FILE, self.model_dump_json())


def read_result(course: Course, unit: str, student: str) -> Result | None:
    return storage.read_record(Result, course.autograded(unit, student) / RESULT_FILE)


def result_inputs(course: Course, outline: Outline, attempts: Attempts) -> str:
    """The digest of all that a result is made from."""
    return storage.digest(outline.inputs, course.settings.grading.model_dump(), attempts.contents)

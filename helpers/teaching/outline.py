"""All that grading needs to know about a unit, as plain data.

It is made from the source when that changes, and kept in `.regcourse/units/`. With it, a command
that has nothing to run again imports neither `exercises.py` nor nbgrader.
"""

from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from helpers.checking.form import Form, PlainData
from helpers.junk import files_in
from helpers.teaching import cells, storage
from helpers.teaching.course import Course


class Stamp(PlainData):
    """In a released notebook's metadata, so that grading notices one from another release."""

    format: Literal[1] = 1
    unit: str
    source: str
    questions: dict[str, str]  # the digest of each question's prompt and data


class RubricLine(PlainData):
    name: str
    text: str
    points: float


class Question(PlainData):
    name: str  # the cell's id, after the notebook's name in a unit of several notebooks
    notebook: str
    cell: str
    label: str
    title: str
    points: float
    weight: float = 1  # `points` divided by those in the source; `course.toml` can change them
    # exercise: judged by a key. test: a plain nbgrader test. manual: marked by a person.
    kind: Literal["exercise", "test", "manual"]
    prompt: str
    model_answer: str = ""
    rubric: tuple[RubricLine, ...] = ()
    shows: tuple[str, ...] = ()
    own_sample: bool = False
    data: tuple[str | int | None, ...] | None = None  # their fingerprint, and how they are dealt
    idea: str = ""
    taught_in: str = ""
    section: str = ""

    @property
    def place(self) -> str:
        """How marks name its cell."""
        return f"{self.notebook}/{self.cell}"

    def rubric_points(self, ticked: Collection[str]) -> float:
        """Deductions cannot take an answer below zero."""
        return round(max(0.0, sum(line.points for line in self.rubric if line.name in ticked)), 6)


class NotebookOutline(PlainData):
    name: str  # without `.ipynb`
    stamp: Stamp
    questions: dict[str, Question]  # by cell, with those that `course.toml` drops
    with_hidden_tests: dict[str, Any]
    as_released: dict[str, Any]

    @cached_property
    def master(self) -> cells.Node:
        return cells.node(self.with_hidden_tests)

    @cached_property
    def released(self) -> cells.Node:
        return cells.node(self.as_released)

    @property
    def file_name(self) -> str:
        return f"{self.name}.ipynb"


class Outline(PlainData):
    format: Literal[1] = 1
    inputs: str  # see `inputs_of`
    name: str
    title: str
    notebooks: tuple[NotebookOutline, ...]
    forms: dict[str, Form]
    datasets: tuple[str, ...]
    released_files: tuple[str, ...]
    own_files: bool  # whether a notebook is run beside the files that were handed in with it
    # For each question of this and earlier releases, by its id and stamp: the digest of
    # its right answer. It tells a reworded prompt from one that asks for something else.
    right_answers: dict[str, str]

    @cached_property
    def questions(self) -> dict[str, Question]:
        """Everything that carries points, in order."""
        found = (q for notebook in self.notebooks for q in notebook.questions.values())
        return {question.name: question for question in found if question.points}

    @cached_property
    def points(self) -> float:
        return round(sum(question.points for question in self.questions.values()), 6)


def inputs_of(course: Course, unit: str) -> str:
    """The digest of everything that the unit's outline is made from."""
    terms = course.terms(unit)
    source = {name: path.read_bytes() for name, path in files_in(course.source(unit))}
    return storage.digest(
        storage.files_digest(source), terms.drop, terms.points, storage.code_digest()
    )


def _folder(course: Course, unit: str) -> Path:
    return course.records / "units" / unit


def read_outline(course: Course, unit: str) -> Outline | None:
    """The outline that was saved last, which may be out of date."""
    return storage.read_record(Outline, _folder(course, unit) / "outline.json")


def save_outline(course: Course, outline: Outline, kernel_files: dict[str, bytes]) -> None:
    storage.replace_folder(_folder(course, outline.name) / "files", kernel_files)
    storage.write(_folder(course, outline.name) / "outline.json", outline.model_dump_json())


def kernel_files(course: Course, unit: str) -> dict[str, bytes]:
    """What a grading kernel finds beside the notebook."""
    return {name: path.read_bytes() for name, path in files_in(_folder(course, unit) / "files")}

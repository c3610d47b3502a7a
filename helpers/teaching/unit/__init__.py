"""One assignment as the instructor wrote it, and all that is derived from it."""

import hashlib
import json
import re
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import nbformat
import pandas as pd
from nbformat import NotebookNode

from helpers import datasets
from helpers.checking import Assignment, Key
from helpers.checking.form import PlainData
from helpers.errors import UserError
from helpers.notebook import unit_files
from helpers.notebook.cards import points_text
from helpers.notebook.record import METADATA_KEY
from helpers.notebook.unit_files import KeysFile
from helpers.teaching import cells, storage
from helpers.teaching.adapter import stripping
from helpers.teaching.course import Course, require_unit_name
from helpers.teaching.unit import keys

HEADING = re.compile(r"^#+ +(.*\S)", re.MULTILINE)


class Stamp(PlainData):
    """In a released notebook's metadata, so that grading notices one from another release."""

    format: Literal[1] = 1
    unit: str
    source: str
    questions: dict[str, str]


@dataclass(frozen=True)
class Question:
    name: str
    label: str
    points: float
    # exercise: judged by a key. test: a plain nbgrader test. manual: marked by a person.
    kind: Literal["exercise", "test", "manual"]
    prompt: str


class Unit:
    def __init__(self, course: Course, name: str) -> None:
        require_unit_name(name)
        self.course, self.name, self.folder = course, name, course.source(name)
        self.notebook_name = f"{name}.ipynb"
        try:
            self.source = nbformat.reads(self._text(self.notebook_name), as_version=4)
        except FileNotFoundError:
            raise UserError(
                f"`source/{name}/` has no `{self.notebook_name}`. A unit is one notebook, named "
                "after its folder."
            ) from None
        except (ValueError, AttributeError, nbformat.ValidationError) as error:
            raise UserError(f"`source/{name}/{self.notebook_name}` is not a notebook.") from error
        self._declared = (self.folder / unit_files.EXERCISES).exists()
        self.assignment = (
            unit_files.read_assignment(self.folder) if self._declared else Assignment()
        )

    def _text(self, name: str) -> str:
        return (self.folder / name).read_text(encoding="utf-8-sig")

    @cached_property
    def title(self) -> str:
        first = HEADING.search(self.source.cells[0].source) if self.source.cells else None
        return first[1] if first else self.name

    @cached_property
    def questions(self) -> dict[str, Question]:
        """Everything that carries points, in the order of the notebook."""
        found, prompt = {}, ""
        declared = self.assignment.exercises | self.assignment.essays
        for cell in self.source.cells:
            if cells.role(cell) == "text":
                prompt = cell.source
            if cells.is_scored(cell) and (name := cells.grade_id(cell)):
                automatic = "exercise" if name in self.assignment.exercises else "test"
                found[name] = Question(
                    name=name,
                    label=self.assignment.labels.get(name, name),
                    points=declared[name].points
                    if name in declared
                    else cell.metadata.nbgrader.points,
                    kind=automatic if cells.role(cell) == "test" else "manual",  # type: ignore[arg-type]
                    prompt=prompt,
                )
        return found

    def data(self, exercise: str, student_id: str = unit_files.PLACEHOLDER_ID) -> pd.DataFrame:
        return unit_files.data_for(
            self.assignment.data[exercise], self.folder, self.name, student_id
        )

    def key(self, exercise: str, student_id: str = unit_files.PLACEHOLDER_ID) -> Key:
        label, data = self.assignment.labels[exercise], self.data(exercise, student_id)
        return self.assignment.exercises[exercise].key(data, label=label)

    @cached_property
    def keys_file(self) -> KeysFile:
        return keys.keys_file(self.assignment, self.folder)

    @cached_property
    def stamp(self) -> Stamp:
        hashes = {
            spec: datasets.fingerprint(unit_files.all_rows(spec, self.folder))
            for spec in set(self.assignment.data.values())
        }

        def as_asked(question: Question) -> str:
            spec = self.assignment.data.get(question.name)
            return _digest(question.prompt, spec and [hashes[spec], spec.rows])

        return Stamp(
            unit=self.name,
            source=_digest(
                [cell.source for cell in self.source.cells],
                self._text(unit_files.EXERCISES) if self._declared else "",
            ),
            questions={name: as_asked(question) for name, question in self.questions.items()},
        )

    @cached_property
    def master(self) -> NotebookNode:
        """The release with its hidden tests, onto which each student's work is laid."""
        notebook = deepcopy(self.source)
        stubs = {}
        for name, question in self.questions.items():
            at = next(i for i, cell in enumerate(notebook.cells) if cells.grade_id(cell) == name)
            notebook.cells[at].metadata.nbgrader.points = question.points
            if name in self.assignment.labels:
                _show_points(notebook.cells[:at], question)
            if question.kind == "exercise":
                function = self.assignment.exercises[name].inputs
                stubs[at - 1] = (
                    cells.FUNCTION_STUB if function else cells.VALUE_STUB.format(name=name)
                )
        notebook = stripping.without_solutions(notebook, stubs)
        notebook.metadata[METADATA_KEY] = self.stamp.model_dump()
        return notebook

    @cached_property
    def released(self) -> NotebookNode:
        return stripping.without_hidden_tests(deepcopy(self.master))

    @cached_property
    def _declared_files(self) -> dict[str, bytes]:
        return keys.declared_files(self.assignment, self.folder)

    @cached_property
    def release_files(self) -> dict[str, bytes]:
        return (
            self._declared_files
            | keys.for_students(self.assignment, self.keys_file)
            | {self.notebook_name: storage.notebook_bytes(self.released)}
        )

    @cached_property
    def grading_files(self) -> dict[str, bytes]:
        """What a grading kernel finds beside it: no key, and nothing that a mended key changes."""
        return self._declared_files | keys.for_grading(self.keys_file)


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def _show_points(cells_above: list[NotebookNode], question: Question) -> None:
    """Add the points to the prompt's heading, so that they are declared in one place only."""
    prompt = next((cell for cell in reversed(cells_above) if cell.source == question.prompt), None)
    if prompt and (headings := list(HEADING.finditer(prompt.source))):
        end = headings[-1].end()
        points = points_text(question.points)
        prompt.source = f"{prompt.source[:end]} ({points}){prompt.source[end:]}"

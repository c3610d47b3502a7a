"""One assignment as the instructor wrote it, and all that is made from it."""

import re
from functools import cached_property
from pathlib import Path

import pandas as pd
from nbformat import NotebookNode
from nbformat.v4 import writes

from helpers.checking import Assignment, Key
from helpers.errors import UserError, did_you_mean
from helpers.junk import files_in
from helpers.notebook import unit_files
from helpers.notebook.unit_files import KeysFile
from helpers.teaching import cells, storage
from helpers.teaching.course import Course, require_unit_name
from helpers.teaching.outline import Outline, Question, inputs_of, read_outline
from helpers.teaching.unit import keys
from helpers.teaching.unit.notebook import HEADING, SourceNotebook

# In a unit with no `exercises.py`, a file with one of these words in its name is not released.
PRIVATE_NAME = re.compile(
    r"(?<![a-z])(solutions?|answers?|keys?|rubrics?|backup|copy|old|draft)(?![a-z])", re.IGNORECASE
)


class Unit:
    """A unit with `exercises.py` is one notebook. A plain nbgrader assignment may have several."""

    def __init__(self, course: Course, name: str) -> None:
        require_unit_name(name)
        self.course, self.name, self.folder = course, name, course.source(name)
        self._inputs = inputs_of(course, name)
        self.is_plain = not (self.folder / unit_files.EXERCISES).exists()
        self.assignment = Assignment() if self.is_plain else unit_files.read_assignment(self.folder)
        paths, terms = self._notebook_paths(), course.terms(name)
        self.notebooks = [
            SourceNotebook(path, self.assignment, terms, several=len(paths) > 1) for path in paths
        ]
        self.source, self.notebook_name = self.notebooks[0].source, paths[0].name

    def _notebook_paths(self) -> list[Path]:
        named = self.folder / f"{self.name}.ipynb"
        found = [path for _, path in files_in(self.folder) if path.suffix == ".ipynb"]
        found = [
            path
            for path in found
            if path == named
            or (self.is_plain and path.parent == self.folder and not PRIVATE_NAME.search(path.stem))
        ]
        if not found:
            raise UserError(
                f"`source/{self.name}/` has no `{named.name}`. Name the notebook after its folder."
            )
        return found

    def prefix(self, notebook: SourceNotebook) -> str:
        """What a message about this notebook starts with."""
        return f"`{notebook.path.name}`: " if len(self.notebooks) > 1 else ""

    @property
    def released(self) -> NotebookNode:
        """The students' version of the first notebook."""
        return self.notebooks[0].released

    @cached_property
    def title(self) -> str:
        single = len(self.notebooks) == 1 and self.source.cells
        first = HEADING.search(self.source.cells[0].source) if single else None
        return first[1] if first else self.name

    @cached_property
    def questions(self) -> dict[str, Question]:
        """Every graded cell, in order, with those that `course.toml` drops."""
        found = {q.name: q for notebook in self.notebooks for q in notebook.questions.values()}
        terms, known = self.course.terms(self.name), [*found, *(q.label for q in found.values())]
        for name in (*terms.drop, *terms.points):
            if name not in known:
                raise UserError(
                    f"In `course.toml`, `{self.name}` has no question `{name}`."
                    f"{did_you_mean(name, known)}"
                )
        return found

    def data(self, exercise: str, student_id: str = unit_files.PLACEHOLDER_ID) -> pd.DataFrame:
        spec = self.assignment.data[exercise]
        return unit_files.data_for(spec, self.folder, self.name, student_id)

    def key(self, exercise: str, student_id: str = unit_files.PLACEHOLDER_ID) -> Key:
        label, data = self.assignment.labels[exercise], self.data(exercise, student_id)
        return self.assignment.exercises[exercise].key(data, label=label)

    @cached_property
    def keys_file(self) -> KeysFile:
        made = keys.keys_file(self.assignment, self.folder)
        forms = {
            name: form.model_copy(update={"points": self.questions[name].points})
            for name, form in made.forms.items()
        }
        return made.model_copy(update={"forms": forms})

    @cached_property
    def _other_files(self) -> dict[str, bytes]:
        """The data, pictures and modules that students get."""
        if not self.is_plain:
            return keys.declared_files(self.assignment, self.folder)
        text = "\n".join(c.source for notebook in self.notebooks for c in notebook.master.cells)
        return {
            name: content
            for name, path in files_in(self.folder)
            if path.suffix != ".ipynb" and (name in text or not PRIVATE_NAME.search(name))
            if path.suffix != ".py" or name.partition("/")[0].removesuffix(".py") in text
            if b"BEGIN SOLUTION" not in (content := path.read_bytes())
        }

    @cached_property
    def release_files(self) -> dict[str, bytes]:
        notebooks = {n.path.name: f"{writes(n.released)}\n".encode() for n in self.notebooks}
        checks = {} if self.is_plain else keys.for_students(self.assignment, self.keys_file)
        return self._other_files | checks | notebooks

    @cached_property
    def kernel_files(self) -> dict[str, bytes]:
        """What a grading kernel finds beside the notebook. It holds no key."""
        return self._other_files | ({} if self.is_plain else keys.for_grading(self.keys_file))

    @cached_property
    def outline(self) -> Outline:
        earlier = read_outline(self.course, self.name)
        right_answers = {
            f"{question.cell} {notebook.stamp.questions[question.cell]}": self._right_answer(
                notebook, question
            )
            for notebook in self.notebooks
            for question in notebook.questions.values()
            if self.questions[question.name].kind != "manual"
        }
        specs = self.assignment.data.values()
        return Outline(
            inputs=self._inputs,
            name=self.name,
            title=self.title,
            notebooks=tuple(notebook.outline for notebook in self.notebooks),
            forms=self.keys_file.forms,
            datasets=tuple(sorted({spec.source for spec in specs if not spec.is_file} - {""})),
            released_files=tuple(self.release_files),
            own_files=self.is_plain or self.assignment.own_files,
            right_answers=(earlier.right_answers if earlier else {}) | right_answers,
        )

    def _right_answer(self, notebook: SourceNotebook, question: Question) -> str:
        if question.kind == "test":
            test = next(c for c in notebook.source.cells if cells.grade_id(c) == question.cell)
            return storage.digest(test.source)
        exercise = self.assignment.exercises[question.name]
        key = exercise.key(self.data(question.name), with_mistakes=False)
        return storage.digest(key.right[0].model_dump_json(exclude_defaults=True), question.data)

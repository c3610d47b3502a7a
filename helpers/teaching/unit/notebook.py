"""One source notebook of a unit, and the students' version that is made from it."""

import re
from copy import deepcopy
from functools import cached_property
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from helpers import datasets
from helpers.checking import Assignment
from helpers.errors import UserError
from helpers.notebook import unit_files
from helpers.notebook.cards import points_text
from helpers.notebook.record import METADATA_KEY
from helpers.teaching import cells, storage
from helpers.teaching.adapter import stripping
from helpers.teaching.outline import NotebookOutline, Question, RubricLine, Stamp
from helpers.teaching.settings import UnitSettings

HEADING = re.compile(r"^#+ +(.*\S)", re.MULTILINE)


class SourceNotebook:
    def __init__(
        self, path: Path, assignment: Assignment, terms: UnitSettings, *, several: bool
    ) -> None:
        self.path, self.assignment, self._terms, self._several = path, assignment, terms, several
        try:
            self.source = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
        except (ValueError, AttributeError, nbformat.ValidationError) as error:
            raise UserError(
                f"`source/{path.parent.name}/{path.name}` is not a notebook."
            ) from error

    @cached_property
    def questions(self) -> dict[str, Question]:
        """Every graded cell, by its id, in order."""
        found, prompt = {}, ""
        for cell in self.source.cells:
            if cells.role(cell) == "text":
                prompt = cell.source
            if cells.is_scored(cell) and (name := cells.grade_id(cell)):
                found[name] = self._question(name, cell, prompt)
        return found

    def _question(self, cell_id: str, cell: NotebookNode, prompt: str) -> Question:
        name = f"{self.path.stem}/{cell_id}" if self._several else cell_id
        exercise, essay = self.assignment.exercises.get(name), self.assignment.essays.get(name)
        declared, label = exercise or essay, self.assignment.labels.get(name, name)
        in_source = declared.points if declared else cell.metadata.nbgrader.get("points", 0)
        points = self._terms.points_of({name, label}, in_source)
        weight, headings = points / in_source if in_source else 1, HEADING.findall(prompt)
        details: dict[str, Any] = {"kind": "test"}
        if cells.role(cell) != "test":
            details = {"kind": "manual", "model_answer": cell.source * cells.flag(cell, "solution")}
        elif exercise:
            spec = self.assignment.data[name]
            rows = unit_files.all_rows(spec, self.path.parent)
            details = {
                "kind": "exercise",
                "own_sample": bool(spec.rows),
                "data": (datasets.fingerprint(rows), spec.rows, *filter(None, [spec.by])),
                "idea": getattr(exercise, "idea", ""),
                "taught_in": getattr(exercise, "unit", ""),
                "section": getattr(exercise, "section", ""),
            }
        if essay:
            details["shows"] = essay.shows
            details["rubric"] = [
                RubricLine(name=item.name, text=item.text, points=item.points * weight)
                for item in essay.rubric
            ]
        return Question(
            name=name,
            notebook=self.path.stem,
            cell=cell_id,
            label=label,
            title=headings[-1] if headings and declared else label,
            points=points,
            weight=weight,
            prompt=prompt,
            **details,
        )

    @cached_property
    def stamp(self) -> Stamp:
        exercises = self.path.with_name(unit_files.EXERCISES)
        declared = exercises.read_text(encoding="utf-8-sig") if exercises.exists() else ""
        return Stamp(
            unit=self.path.parent.name,
            source=storage.digest([cell.source for cell in self.source.cells], declared),
            questions={
                cell: storage.digest(q.prompt, q.data) for cell, q in self.questions.items()
            },
        )

    @cached_property
    def master(self) -> NotebookNode:
        """The release with its hidden tests."""
        notebook = deepcopy(self.source)
        # A project has cells for free work, which must not stop Run All while they are empty.
        free = range(len(notebook.cells)) if self.assignment.own_model else ()
        stubs = dict.fromkeys(free, cells.WORK_STUB)
        for name, question in self.questions.items():
            at = next(i for i, cell in enumerate(notebook.cells) if cells.grade_id(cell) == name)
            notebook.cells[at].metadata.nbgrader.points = _plain_number(question.points)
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
    def outline(self) -> NotebookOutline:
        return NotebookOutline(
            name=self.path.stem,
            stamp=self.stamp,
            questions=self.questions,
            with_hidden_tests=self.master,
            as_released=self.released,
        )


def _plain_number(points: float) -> float:
    return int(points) if points == int(points) else points


def _show_points(cells_above: list[NotebookNode], question: Question) -> None:
    """Add the points to the prompt's heading, so that they are declared in one place only."""
    prompt = next((cell for cell in reversed(cells_above) if cell.source == question.prompt), None)
    if prompt and (headings := list(HEADING.finditer(prompt.source))):
        end = headings[-1].end()
        points = points_text(question.points) if question.points else "optional, no points"
        prompt.source = f"{prompt.source[:end]} ({points}){prompt.source[end:]}"

"""Simulated students, whose scores follow from a plan and not from the grader."""

import json
import random
import re
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

from nbformat import NotebookNode, from_dict

from helpers import cell_code
from helpers.checking import Answer, Form, judge
from helpers.checking.answers import Model
from helpers.checking.answers.choice import Choice
from helpers.checking.answers.number import Number
from helpers.checking.answers.table import Table
from helpers.errors import UserError
from helpers.notebook.unit_files import PLACEHOLDER_ID
from helpers.questions import Fit
from helpers.teaching import cells, storage
from helpers.teaching.autograde.execution import empty_job
from helpers.teaching.course import Course
from helpers.teaching.running import forkserver
from helpers.teaching.running.pool import local_pool
from helpers.teaching.unit import Unit

SCAFFOLDING = re.compile(r"^(.*(BEGIN|END) SOLUTION|# hint\().*\n?", re.MULTILINE)
NOT_GRADING = "__import__('os').environ.pop('NBGRADER_EXECUTION')"
AT_A_TIME = 30
LIKELIEST_MISTAKES = 10  # a key lists them first
CHANCE_OF_BLANK = 0.25  # among the answers that are not right


def simulate(
    course: Course,
    name: str,
    out: Path,
    *,
    students: int,
    seed: int,
    outputs: bool = True,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> dict[str, float]:
    """Write `out/<student>/<unit>.ipynb` and `out/expected.csv`; give the expected scores.

    With `outputs`, each notebook is run as its student would run it before saving.
    """
    unit = Unit(course, course.unit_named(name))
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise UserError(f"`{out}` is not empty. Name a new folder; nothing was changed.")
    if len(unit.notebooks) > 1:
        raise UserError(
            f"`{unit.name}` has several notebooks. Only a unit of one can be simulated."
        )
    ids = [f"sim{seed}-{number:0{len(str(students))}}" for number in range(1, students + 1)]
    expected = {}
    for start in range(0, students, AT_A_TIME):
        simulated = [
            SimulatedStudent(unit, student_id) for student_id in ids[start : start + AT_A_TIME]
        ]
        if outputs:
            run_as_student(unit, [student.notebook for student in simulated])
        for student in simulated:
            storage.write(
                out / student.id / unit.notebook_name, cells.notebook_bytes(student.notebook)
            )
            expected[student.id] = round(student.score, 6)
        on_progress(len(expected), students)
    storage.write(
        out / "expected.csv", storage.csv_bytes([("student", "score"), *expected.items()])
    )
    return expected


def run_as_student(unit: Unit, notebooks: Sequence[NotebookNode]) -> None:
    """Give our own notebooks the outputs that Run All gives in a student's copy of the release."""
    job = empty_job(
        unit.course, unit.outline, unit.release_files, (), bool(forkserver.confinement())
    )
    code = [cells.code_cells(notebook) for notebook in notebooks]
    with local_pool() as pool:
        runs = [
            pool.submit(replace(job, cells=(NOT_GRADING, *(c.source for c in each))))
            for each in code
        ]
        for each, run in zip(code, runs, strict=True):
            for number, (cell, done) in enumerate(
                zip(each, run.result()[1:], strict=True), start=1
            ):
                cell.outputs, cell.execution_count = from_dict(done.outputs), number


def solved(unit: Unit, student_id: str) -> NotebookNode:
    """The release as a student who gets everything right hands it in."""
    notebook = deepcopy(unit.released)
    for cell, source in zip(notebook.cells, unit.source.cells, strict=True):
        if cells.flag(cell, "solution"):
            cell.source = SCAFFOLDING.sub("", source.source).rstrip()
        elif cells.role(cell) == "open":
            cell.source = cell.source.replace(PLACEHOLDER_ID, student_id)
    return notebook


class SimulatedStudent:
    def __init__(self, unit: Unit, student_id: str) -> None:
        self._unit, self.id = unit, student_id
        self._random = random.Random(f"{unit.name} {student_id}")
        self.notebook = solved(unit, student_id)
        self.score = 0.0
        self._spoilt: dict[str, str] = {}  # the solution of each exercise not answered rightly
        ability = self._random.uniform(0.45, 0.98)
        for at, cell in enumerate(self.notebook.cells):
            question = unit.questions.get(cells.grade_id(cell) or "")
            right = self._random.random() < ability
            if question and question.kind == "exercise":
                self.score += question.points * self._answer(question.name, at - 1, right)
            elif question and question.kind == "test":
                self.score += question.points
            elif question and not right and self._random.random() < CHANCE_OF_BLANK:
                cell.source = unit.released.cells[at].source
            elif cells.role(cell) == "answer" and not self._is_exercise(at + 1):
                cell.source = self._self_contained(cell.source)

    def _is_exercise(self, at: int) -> bool:
        following = self.notebook.cells[at : at + 1]
        return any(cells.grade_id(cell) in self._unit.assignment.exercises for cell in following)

    def _answer(self, name: str, at: int, right: bool) -> float:
        """Fill in one answer cell, and give the share of the points that it should earn."""
        cell = self.notebook.cells[at]
        if not right:
            blank = self._random.random() < CHANCE_OF_BLANK
            mistakes = (
                [(self._unit.released.cells[at].source, 0.0)] if blank else self._mistakes(name)
            )
            if mistakes:
                self._spoilt[name] = cell.source
                cell.source, credit = self._random.choice(mistakes)
                return credit
        cell.source = self._self_contained(cell.source)
        own = self._unit.assignment.own_model  # its figures earn nothing without the model
        return 0 if own and own.asks(name) and "model" in self._spoilt else 1

    def _self_contained(self, solution: str) -> str:
        """A right answer first redoes those earlier steps that it needs and that were spoilt."""
        for earlier in reversed(self._spoilt.values()):
            if cell_code.names_set(earlier) & cell_code.names_used(solution):
                solution = f"{earlier}\n\n{solution}"
        return solution

    def _mistakes(self, name: str) -> list[tuple[str, float]]:
        """The code and credit of each named mistake that can be typed in on this sample."""
        exercise, spec = self._unit.assignment.exercises[name], self._unit.assignment.data[name]
        if self._spoilt.keys() & set(exercise.builds_on):  # it might earn follow-through credit
            return []
        key = self._unit.keys_file.keys.get(name) or self._unit.key(name, self.id)
        typed = []
        for mistake in key.mistakes[:LIKELIEST_MISTAKES]:
            if judge(mistake.values[0], key).mistake != mistake.name:
                continue
            code = _literal(mistake.values[0], key.form)
            if isinstance(mistake.values[0], Model):
                declared = next(
                    m
                    for m in exercise.mistakes
                    if (m.name, m.message) == (mistake.name, mistake.message)
                )
                code = self._refit(name, declared.value, spec.called)
            typed += [(f"{name} = {code}", mistake.credit)] if code else []
        return typed

    def _refit(self, name: str, mistake: object, called: str) -> str | None:
        """The call that fits a mistaken model, where that is a formula on the data as dealt."""
        data = self._unit.data(name, self.id)
        model = self._unit.assignment.exercises[name].evaluate(mistake, data)[0].model
        frame = model.sample.frame if isinstance(model, Fit) else getattr(model.data, "frame", None)
        if type(model).__name__ not in ("OLS", "Fit") or frame is None or not data.equals(frame):
            return None
        given = (c.source for c in self.notebook.cells if cells.role(c) == "given")
        known = {*data.columns, "C", "I", "Treatment", "Sum"}.union(
            *map(cell_code.names_set, given)
        )
        if not {"smf", *cell_code.names_used(re.sub("[~:]", "+", model.formula))} <= known:
            return None
        return f"smf.ols({json.dumps(model.formula)}, {called}).fit()"


def _literal(value: Answer, form: Form) -> str | None:
    if isinstance(value, Number | Choice):
        return repr(value.python(form))
    if isinstance(value, Table) and None not in value.values:
        table = value.python(form)
        return repr(table.to_dict() if form.rows else table.tolist())
    return None

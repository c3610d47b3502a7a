"""Score a student's answers. This happens outside the kernel, from plain records alone."""

from functools import cached_property

import pandas as pd

from helpers import cell_code
from helpers.checking import Assignment, Key, Verdict
from helpers.checking.answer_sheet import AnswerSheet
from helpers.checking.answers import Blank
from helpers.checking.assignment import DataSpec
from helpers.errors import UserError
from helpers.notebook import unit_files
from helpers.notebook.record import Record
from helpers.notebook.unit_files import PLACEHOLDER_ID
from helpers.teaching import cells
from helpers.teaching.autograde import execution
from helpers.teaching.autograde.answers import Answers
from helpers.teaching.autograde.results import QuestionResult
from helpers.teaching.cells import Node
from helpers.teaching.course import ERROR_LOG, Course
from helpers.teaching.notes import note
from helpers.teaching.outline import NotebookOutline, Question

SCORE_DECIMALS = 6
OTHER_CHECKS_JUDGED = 5
SAMPLES_KEPT = 8


class AnswerKey:
    """A unit's exercises, with the keys and data that are the same for many answers."""

    def __init__(self, course: Course, unit: str) -> None:
        self.course, self._unit = course, unit
        self._frames: dict[tuple[DataSpec, str], pd.DataFrame] = {}

    @cached_property
    def assignment(self) -> Assignment:
        folder = self.course.source(self._unit)
        declared = (folder / unit_files.EXERCISES).exists()
        return unit_files.read_assignment(folder) if declared else Assignment()

    @cached_property
    def shared(self) -> dict[str, Key]:
        """The keys of the questions on data that all students have."""
        assignment = self.assignment
        return {
            name: exercise.key(self._data(name, None), label=assignment.labels[name])
            for name, exercise in assignment.exercises.items()
            if not assignment.data[name].rows
        }

    def _data(self, name: str, typed_id: str | None) -> pd.DataFrame:
        spec, folder = self.assignment.data[name], self.course.source(self._unit)
        student = (spec.rows and typed_id) or PLACEHOLDER_ID
        if (spec, student) not in self._frames:
            if len(self._frames) > SAMPLES_KEPT:
                self._frames.clear()
            self._frames[spec, student] = unit_files.data_for(spec, folder, self._unit, student)
        return self._frames[spec, student]

    def judge(self, sheet: AnswerSheet, record: Record) -> Verdict:
        name, data = record.name, self._data(record.name, record.student_id)
        return sheet.judge(name, record.answer, data, self.shared.get(name))


class Scores:
    """The result of each question in one notebook, by its cell's id, and the notes on them."""

    def __init__(
        self, key: AnswerKey, release: NotebookOutline, notebook: Node, answers: Answers
    ) -> None:
        self._key, self._release, self._answers = key, release, answers
        self._sheet = AnswerSheet(key.assignment)
        self._cells = {cells.grade_id(c): c for c in notebook.cells if cells.is_scored(c)}
        self.notes = list(answers.notes)
        self.sample_ids = self._sample_ids()
        score = {"exercise": self._exercise, "test": self._test, "manual": self._manual}
        self.questions = {cell: score[q.kind](q) for cell, q in release.questions.items()}

    def _sample_ids(self) -> tuple[str, ...]:
        """The ids that part B was answered under."""
        ids = tuple(
            dict.fromkeys(
                record.student_id or PLACEHOLDER_ID
                for name, record in self._answers.records.items()
                if self._release.questions[name].own_sample and not isinstance(record.answer, Blank)
            )
        )
        if len(ids) > 1:
            self.notes.append(note("id_changes", ids=f"`{'`, `'.join(ids)}`"))
        elif ids == (PLACEHOLDER_ID,):
            self.notes.append(note("placeholder_id"))
        return ids

    def _exercise(self, question: Question) -> QuestionResult:
        name, record = question.name, self._answers.records.get(question.name)
        try:
            verdict = self._key.judge(self._sheet, record) if record else None
            if question.points and (verdict is None or verdict.credit < 1):
                self._look_for_a_right_answer(question, record)
        except UserError as error:  # the instructor's own code failed on this sample
            self._key.course.log_error(f"{self._release.stamp.unit}, {name}", error)
            self.notes.append(note("key_failed", label=question.label, error=error, log=ERROR_LOG))
            return QuestionResult(score=None, answer=record.answer if record else None)
        if record is None or verdict is None:
            message = f"No check saw a value of `{name}`, so there was nothing to judge."
            return QuestionResult(score=0, verdict=Verdict(outcome="unattempted", message=message))
        if record.data_changed and verdict.outcome in ("mistake", "wrong"):
            self.notes.append(note("data_changed", name=self._key.assignment.data[name].called))
        return QuestionResult(
            score=_points(question, verdict), verdict=verdict, answer=record.answer
        )

    def _look_for_a_right_answer(self, question: Question, counted: Record | None) -> None:
        """A person decides where the student saw another answer pass than the one that counts."""
        for code, records in self._answers.others.items():
            given = [r for r in records if r.name == question.name and r.answer.kind != "blank"]
            for other in given[-OTHER_CHECKS_JUDGED:]:
                if counted and other.answer == counted.answer:
                    continue
                if self._key.judge(AnswerSheet(self._key.assignment), other).credit == 1:
                    self.notes.append(note(code, label=question.label))
                    return

    def _test(self, question: Question) -> QuestionResult:
        if not self._answers.tests_were_run:
            return QuestionResult(score=None)
        cell = self._cells[question.cell]
        report, in_source = execution.test_report(cell), question.points / (question.weight or 1)
        ending = None if execution.incident(cell) else report.get("ending")
        if report.get("assertions") is False:
            self.notes.append(note("assertions_off"))
        if ending == "passed" or (isinstance(ending, float) and ending >= in_source):
            verdict = Verdict(outcome="correct", message="", credit=1)
        elif isinstance(ending, float) and ending >= 0:
            credit = ending / in_source
            verdict = Verdict(outcome="wrong", message="Not every test passed.", credit=credit)
        elif ending is None:
            verdict = Verdict(outcome="wrong", message="A test failed.")
        else:
            self.notes.append(note("unclear_test", label=question.label))
            verdict = Verdict(outcome="wrong", message="The test ended in no clear score.")
        return QuestionResult(score=_points(question, verdict), verdict=verdict)

    def _manual(self, question: Question) -> QuestionResult:
        cell = self._cells[question.cell]
        stub = next(c for c in self._release.master.cells if cells.grade_id(c) == question.cell)
        if cells.flag(cell, "task"):
            return QuestionResult(score=None)
        unchanged = cell_code.lines(cell.source) in (cell_code.lines(stub.source), [])
        if unchanged and cell.get("attachments") == stub.get("attachments"):
            return QuestionResult(score=0, prose="")
        return QuestionResult(score=None, prose=cell.source)


def _points(question: Question, verdict: Verdict) -> float:
    return round(question.points * verdict.credit, SCORE_DECIMALS)

"""Score a notebook that has been run. This happens outside the kernel, from its records alone."""

import re
from collections.abc import Iterable

import pandas as pd
from nbformat import NotebookNode

from helpers import cell_code
from helpers.checking import Verdict
from helpers.checking.answer_sheet import AnswerSheet
from helpers.checking.answers import Blank
from helpers.checking.assignment import DataSpec
from helpers.errors import UserError
from helpers.notebook.record import Record, records_in
from helpers.notebook.unit_files import PLACEHOLDER_ID
from helpers.teaching import cells
from helpers.teaching.grading import execution
from helpers.teaching.grading.results import Note, QuestionResult, attention, info
from helpers.teaching.unit import Question, Unit

NUMBER_SHOWN = re.compile(r"(?:np\.\w+\(|array\()?(-?\d+\.?\d*(?:e[-+]?\d+)?)\)?")
SCORE_DECIMALS = 6
OTHER_CHECKS_JUDGED = 5
RIGHT_IN_THIS_RUN = "is right in another check, but not in its own, which is the one that counts."
RIGHT_WHEN_SAVED = (
    "is right in the saved outputs, but not when the notebook is run from the top. "
    "Were cells run out of order, or changed or deleted since?"
)


def read_test_result(cell: NotebookNode) -> float | None:
    """The points that a plain test ends in: infinite if it ends in nothing, None if unclear."""
    shown = [o.data.get("text/plain") for o in cell.outputs if o.output_type == "execute_result"]
    if not shown:
        return float("inf")
    number = NUMBER_SHOWN.fullmatch(str(shown[-1]).strip())
    return float(number[1]) if number and float(number[1]) >= 0 else None


class Scorer:
    """`saved` are the records in the notebook as it was handed in. They never earn a point."""

    def __init__(self, unit: Unit, notebook: NotebookNode, saved: Iterable[Record] = ()) -> None:
        self._unit, self._saved = unit, list(saved)
        self._sheet = AnswerSheet(unit.assignment)
        self._frames: dict[tuple[DataSpec, str], pd.DataFrame] = {}
        self.notes: list[Note] = []
        self._cells = {
            cells.grade_id(cell): cell for cell in notebook.cells if cells.is_scored(cell)
        }
        self._made = [r for cell in notebook.cells for r in records_in(cell.get("outputs", []))]
        self._records = {
            name: record for name in unit.assignment.exercises if (record := self._record(name))
        }
        self.sample_ids = self._sample_ids()
        score = {"exercise": self._exercise, "test": self._test, "manual": self._manual}
        self.questions = {name: score[q.kind](q) for name, q in unit.questions.items()}

    def _record(self, name: str) -> Record | None:
        """That of the question's own check or, if it saw no answer, of the last check that did."""
        own = [record for record in records_in(self._cells[name].outputs) if record.name == name]
        if _answers(own[-1:], name) or not (elsewhere := _answers(self._made, name)):
            return own[-1] if own else None
        label = self._unit.questions[name].label
        self.notes.append(
            info(f"{label} was checked in a cell of its own, and that answer counts.")
        )
        return elsewhere[-1]

    def _sample_ids(self) -> tuple[str, ...]:
        """The ids that part B was answered under."""
        ids = tuple(
            dict.fromkeys(
                record.student_id or PLACEHOLDER_ID
                for name, record in self._records.items()
                if self._unit.assignment.data[name].rows and not isinstance(record.answer, Blank)
            )
        )
        if len(ids) > 1:
            self.notes.append(
                attention(
                    f"The id changes within the notebook: `{'`, `'.join(ids)}`. "
                    "Each answer was judged on the sample that it was made with."
                )
            )
        elif ids == (PLACEHOLDER_ID,):
            self.notes.append(
                attention(
                    "`STUDENT_ID` was left at the placeholder. Part B was judged on its sample."
                )
            )
        return ids

    def _judge(self, sheet: AnswerSheet, record: Record) -> Verdict:
        unit, name = self._unit, record.name
        sample = unit.assignment.data[name], record.student_id or PLACEHOLDER_ID
        if sample not in self._frames:
            self._frames[sample] = unit.data(name, sample[1])
        return sheet.judge(name, record.answer, self._frames[sample], unit.keys_file.keys.get(name))

    def _exercise(self, question: Question) -> QuestionResult:
        name, record = question.name, self._records.get(question.name)
        try:
            verdict = self._judge(self._sheet, record) if record else None
            if verdict is None or verdict.credit < 1:
                self._look_for_a_right_answer(question, record)
        except UserError as error:  # the instructor's own code failed on this sample
            self.notes.append(
                attention(f"{question.label} could not be judged. {error}", private=True)
            )
            return QuestionResult(score=None, answer=record.answer if record else None)
        if record is None or verdict is None:
            message = (
                f"`{name}` had no value when its check was run, so there was nothing to judge."
            )
            return QuestionResult(score=0, verdict=Verdict(outcome="unattempted", message=message))
        if record.data_changed and verdict.outcome in ("mistake", "wrong"):
            called = self._unit.assignment.data[name].called
            self.notes.append(
                info(
                    f"The data in `{called}` differ from those that were handed out. "
                    "Answers are judged on the course's own copy."
                )
            )
        return QuestionResult(
            score=round(question.points * verdict.credit, SCORE_DECIMALS),
            verdict=verdict,
            answer=record.answer,
        )

    def _look_for_a_right_answer(self, question: Question, counted: Record | None) -> None:
        """A person decides where the student saw another answer pass than the one that counts."""
        for records, words in ((self._made, RIGHT_IN_THIS_RUN), (self._saved, RIGHT_WHEN_SAVED)):
            for other in _answers(records, question.name)[-OTHER_CHECKS_JUDGED:]:
                if counted and other.answer == counted.answer:
                    continue
                if self._judge(AnswerSheet(self._unit.assignment), other).credit == 1:
                    self.notes.append(attention(f"{question.label} {words}"))
                    return

    def _test(self, question: Question) -> QuestionResult:
        cell = self._cells[question.name]
        raised, earned = execution.error(cell), read_test_result(cell)
        if raised or execution.incident(cell):
            # Only the kind of error is told: its message may quote a hidden test.
            kind = f" with `{raised.ename[:60]}`" if raised else ""
            verdict = Verdict(outcome="wrong", message=f"A test failed{kind}.")
        elif earned is None:
            self.notes.append(attention(f"The test of {question.label} ended in no clear score."))
            verdict = Verdict(outcome="wrong", message="The test ended in no clear score.")
        elif earned < question.points:
            credit = earned / question.points
            verdict = Verdict(outcome="wrong", message="Not every test passed.", credit=credit)
        else:
            verdict = Verdict(outcome="correct", message="", credit=1)
        score = round(question.points * verdict.credit, SCORE_DECIMALS)
        return QuestionResult(score=score, verdict=verdict)

    def _manual(self, question: Question) -> QuestionResult:
        cell = self._cells[question.name]
        stub = next(c.source for c in self._unit.master.cells if cells.grade_id(c) == question.name)
        if cells.flag(cell, "task"):
            return QuestionResult(score=None)
        if cell_code.lines(cell.source) in (cell_code.lines(stub), []):
            return QuestionResult(score=0, prose="")
        return QuestionResult(score=None, prose=cell.source)


def _answers(records: list[Record], name: str) -> list[Record]:
    return [r for r in records if r.name == name and not isinstance(r.answer, Blank)]

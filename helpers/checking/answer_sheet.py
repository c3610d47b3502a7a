"""Judge one student's answers in order, with follow-through."""

from typing import Any

import pandas as pd

from helpers.checking.answers import Answer
from helpers.checking.assignment import Assignment
from helpers.checking.exercise import Exercise
from helpers.checking.form import Form
from helpers.checking.judging import Key, Verdict, check_form, judge
from helpers.errors import UserError


class AnswerSheet:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._given: dict[str, Any] = {}
        self._data: dict[str, pd.DataFrame] = {}
        self._wrong: set[str] = set()

    def judge(
        self, name: str, answer: Answer, data: pd.DataFrame, key: Key | None = None
    ) -> Verdict:
        """Judge an answer and remember it for later questions. `key` saves computing it again."""
        exercise, labels = self._assignment.exercises[name], self._assignment.labels
        # Most answers are right, and those need no mistake to be worked out.
        quick = key or exercise.key(data, label=labels[name], with_mistakes=False)
        own = self._assignment.own_model
        if own and own.asks(name):
            verdict = own.judge(answer, quick.form, self._given)
        elif (verdict := judge(answer, quick)).outcome not in ("correct", "unattempted"):
            full = key or exercise.key(data, label=labels[name])
            wrong = [labels[earlier] for earlier in exercise.builds_on if earlier in self._wrong]
            if wrong:
                followed = tuple(self._followed(exercise, data, full.form))
                full = full.model_copy(update={"followed": followed, "follows_from": tuple(wrong)})
            verdict = judge(answer, full)

        self._data[name] = data
        self._given.pop(name, None)
        self._wrong.discard(name)
        if check_form(answer, quick.form) is None:
            self._given[name] = answer.python(quick.form)
            if verdict.outcome != "correct" or verdict.followed:
                self._wrong.add(name)
        return verdict

    def _followed(self, exercise: Exercise, data: pd.DataFrame, form: Form) -> list[Answer]:
        """What follows from the student's earlier answers, with right ones for any left blank."""

        def right(name: str) -> Any:
            return self._assignment.exercises[name].right_value(self._data.get(name, data))

        own = {n: self._given[n] if n in self._given else right(n) for n in exercise.builds_on}
        try:
            return exercise.followed(data, form, own)
        except UserError as error:
            # A student's value may lead nowhere: a zero to divide by, or a model that lacks a
            # term. Any other failure, or one that right answers meet too, is the author's.
            if not isinstance(error.__cause__, ArithmeticError | LookupError | ValueError):
                raise
            exercise.followed(data, form, {name: right(name) for name in exercise.builds_on})
            return []

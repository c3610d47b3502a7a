"""The assignment that is open in a kernel: its questions, its data and the checks so far."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.checking import Answer, Form, Verdict, judge
from helpers.checking.answer_sheet import AnswerSheet
from helpers.checking.assignment import OWN_DATA, DataSpec
from helpers.checking.judging import check_form
from helpers.errors import UserError, did_you_mean
from helpers.notebook import installed, unit_files
from helpers.notebook.record import Record


@dataclass(frozen=True)
class LatestCheck:
    record: Record
    verdict: Verdict | None  # None: recorded, to be judged later
    ran_at: float
    cell: int  # its position in the kernel's history


class OpenAssignment:
    """In a release: judges what `keys.json` has a key for, and only the form of the rest."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.student_id: str | None = None
        self.checks: dict[str, LatestCheck] = {}
        self.hints_shown: Counter[str] = Counter()
        self._own: dict[str, Any] = {}
        self._frames: dict[tuple[DataSpec, str], pd.DataFrame] = {}
        self._numeric: dict[DataSpec, pd.Index] = {}
        self.unit, self.specs = self._open()

    def _open(self) -> tuple[str, dict[str, DataSpec]]:
        self._file = unit_files.read_keys(self.folder)
        return self._file.unit, self._file.data

    def refresh(self) -> None:
        """Take in any edit to the questions. A release has none."""

    def form(self, name: str) -> Form:
        return self._file.forms[self._known(name)]

    def verdict(self, answer: Answer, form: Form) -> Verdict | None:
        own = self._file.own_model
        if own and own.asks(form.name):
            self._keep_own(answer, form)
            return own.judge(answer, form, self._own)
        key = self._file.keys.get(form.name)
        return judge(answer, key) if key else check_form(answer, form)

    def _keep_own(self, answer: Answer, form: Form) -> None:
        """A project's figures are judged against its model, so a new model outdates the checks."""
        before = self._own.pop(form.name, None)
        if check_form(answer, form) is None:
            self._own[form.name] = answer.python(form)
        if form.name == "model" and before != self._own.get("model"):
            self.checks = {n: c for n, c in self.checks.items() if self.specs[n] != OWN_DATA}

    def _known(self, name: Any) -> str:
        if not isinstance(name, str):
            raise UserError('Give the name of the question in quotes, as in `hint("name")`.')
        if name not in self.specs:
            raise UserError(f"There is no question `{name}` here.{did_you_mean(name, self.specs)}")
        return name

    def data(self, spec: DataSpec) -> pd.DataFrame:
        """The data as they were handed to the student."""
        student_id = (spec.rows and self.student_id) or unit_files.PLACEHOLDER_ID
        if (spec, student_id) not in self._frames:
            frame = unit_files.sample_of(self._all_rows(spec), spec, self.unit, student_id)
            self._frames[spec, student_id] = frame
        return self._frames[spec, student_id]

    def _all_rows(self, spec: DataSpec) -> pd.DataFrame:
        if spec.rows and self._file.pool:
            return self._file.pool.frame()
        return unit_files.all_rows(spec, self.folder)

    def follow_sample_in_use(self, spec: DataSpec, variables: dict[str, Any]) -> None:
        """A look at another id's sample must not change the one that answers are judged on."""
        if spec.rows and self.data_changed(spec, variables):
            for (dealt, student_id), frame in self._frames.items():
                if dealt == spec and not self._differs(spec, variables[spec.called], frame):
                    self.student_id = student_id

    def data_changed(self, spec: DataSpec, variables: dict[str, Any]) -> bool:
        """Whether the notebook's data frame has lost rows or values. Sorting or adding is fine."""
        current = variables.get(spec.called)
        return isinstance(current, pd.DataFrame) and self._differs(spec, current, self.data(spec))

    def _differs(self, spec: DataSpec, current: pd.DataFrame, original: pd.DataFrame) -> bool:
        if len(current) != len(original):
            return True
        if spec not in self._numeric:
            self._numeric[spec] = original.select_dtypes("number").columns
        given, held = (
            dict(zip(f.columns, f.to_numpy().T, strict=True)) for f in (original, current)
        )
        return any(_differ(held[c], given[c]) for c in self._numeric[spec] if c in held)


def _differ(held: np.ndarray, given: np.ndarray) -> bool:
    try:
        now, before = (np.sort(values.astype(float)) for values in (held, given))
    except (TypeError, ValueError):  # codes were given names, as a factor's may be
        return False
    return not np.array_equal(now, before, equal_nan=True)


class SourceAssignment(OpenAssignment):
    """In `source/<unit>/`: judges parts A and B in full, from `exercises.py`."""

    def _open(self) -> tuple[str, dict[str, DataSpec]]:
        self._text = (self.folder / unit_files.EXERCISES).read_bytes()
        self._assignment = unit_files.read_assignment(self.folder)
        self._sheet = AnswerSheet(self._assignment)
        return self.folder.name, self._assignment.data

    def refresh(self) -> None:
        if self._text != (self.folder / unit_files.EXERCISES).read_bytes():
            self.unit, self.specs = self._open()

    def _all_rows(self, spec: DataSpec) -> pd.DataFrame:
        return unit_files.all_rows(spec, self.folder)

    def form(self, name: str) -> Form:
        exercise = self._assignment.exercises[self._known(name)]
        label = self._assignment.labels[name]
        return exercise.key(self.data(self.specs[name]), label=label, with_mistakes=False).form

    def verdict(self, answer: Answer, form: Form) -> Verdict:
        return self._sheet.judge(form.name, answer, self.data(self.specs[form.name]))


@cache
def open_assignment(folder: Path) -> OpenAssignment:
    if installed.is_by_itself(folder):
        return OpenAssignment(installed.release_of_this_notebook())
    in_source = (folder / unit_files.EXERCISES).is_file()
    return SourceAssignment(folder) if in_source else OpenAssignment(folder)

"""What people decide: marks, comments and settled cases. Each records what it was made on.

They are kept in tables of our own in `gradebook.db`. nbgrader's rows only show them. Whatever
differs there from what we last wrote was typed in Formgrader, and becomes a mark like any other.
"""

import json
import time
from collections.abc import Callable, Collection, Mapping

from helpers.checking.form import PlainData
from helpers.errors import UserError
from helpers.teaching import storage
from helpers.teaching.adapter.gradebook import Entered, UnitTables
from helpers.teaching.outline import Outline, Question

VERSION = 2
MARKS, SETTLEMENTS, SHOWN = (f"regcourse_{n}_v{VERSION}" for n in ("marks", "settlements", "shown"))
ONE_MARK = f"{MARKS} WHERE unit = ? AND student = ? AND cell = ? AND made_on = ?"
ANY_TEXT = "any"  # for a mark from version 1 whose text is not known; it applies to its attempt


class Conflict(UserError):
    """What a marker was looking at has changed since it was read."""


class Mark(PlainData):
    """A decision on one answer. Points are on the source's scale, before any re-weighting."""

    made_on: str  # the digest of the answer
    attempt: str  # the content of the attempt that held it
    ticked: tuple[str, ...] | None = None  # empty: no item of the rubric applies
    points: float | None = None  # typed, in place of those of the ticks
    out_of: float | None = None  # the question's points when these were typed
    extra_credit: float | None = None
    comment: str = ""
    made_at: int = 0  # in nanoseconds

    def score(self, question: Question) -> float | None:
        if self.points is not None:
            return round(self.points * question.weight, 6)
        return None if self.ticked is None else question.rubric_points(self.ticked)

    def with_points(self, question: Question, points: float | None) -> "Mark":
        """`points` are on the scale that the marker sees."""
        typed = None if points is None else points / question.weight
        return self.model_copy(
            update={"points": typed, "out_of": question.points / question.weight}
        )

    def fits(self, question: Question) -> bool:
        """False if the question has been cut to fewer points than were typed."""
        most = question.points / question.weight + 1e-6
        return self.points is None or self.points <= most or (self.out_of or 1e9) <= most


class Settlement(PlainData):
    """A case that was settled: with a `total`, or else by accepting the score so far."""

    reasons: tuple[str, ...]  # the codes of the notes that needed attention
    work: str | None  # the digest of the attempts; None if version 1 did not record it
    total: float | None = None
    out_of: float | None = None
    reason: str = ""

    def covers(self, reasons: Collection[str], work: str, out_of: float) -> bool:
        if self.work not in (None, work):
            return False
        if self.total is None:
            return set(reasons) <= set(self.reasons)
        same_scale = self.total <= out_of if self.out_of is None else self.out_of == out_of
        return same_scale and set(reasons) == set(self.reasons)


class Decisions:
    """One unit's decisions, within one transaction of the gradebook."""

    def __init__(self, tables: UnitTables) -> None:
        self.tables, self._database, self._unit = tables, tables.database, tables.unit
        for row in tables.select(
            "SELECT name FROM sqlite_master WHERE name GLOB 'regcourse_*_v[0-9]*'"
        ):
            if int(row["name"].rpartition("_v")[2]) > VERSION:
                raise storage.too_new("`gradebook.db`")
        for table, key in (
            (MARKS, "student, cell, made_on"),
            (SETTLEMENTS, "student"),
            (SHOWN, "student"),
        ):
            columns = ", ".join(f"{name} TEXT" for name in ("unit", *key.split(", "), "content"))
            self._database.execute(
                f"CREATE TABLE IF NOT EXISTS {table} ({columns}, PRIMARY KEY (unit, {key}))"
            )

    def _read(self, table: str) -> list[dict[str, str]]:
        return self.tables.select(f"SELECT * FROM {table} WHERE unit = ?", self._unit)

    def _write(self, table: str, *values: str) -> None:
        self._database.execute(
            f"REPLACE INTO {table} VALUES (?{', ?' * len(values)})", [self._unit, *values]
        )

    def marks(self) -> dict[str, dict[str, list[Mark]]]:
        """Every mark that was ever made, by student and cell, the latest last."""
        found: dict[str, dict[str, list[Mark]]] = {}
        marks = ((row, Mark.model_validate_json(row["content"])) for row in self._read(MARKS))
        for row, mark in sorted(marks, key=lambda pair: pair[1].made_at):
            found.setdefault(row["student"], {}).setdefault(row["cell"], []).append(mark)
        return found

    def mark(self, student: str, cell: str, made_on: str) -> Mark | None:
        rows = self.tables.select(
            f"SELECT content FROM {ONE_MARK}", self._unit, student, cell, made_on
        )
        return Mark.model_validate_json(rows[0]["content"]) if rows else None

    def put_mark(self, student: str, cell: str, mark: Mark) -> Mark:
        mark = mark.model_copy(update={"made_at": time.time_ns()})
        self._write(MARKS, student, cell, mark.made_on, mark.model_dump_json())
        return mark

    def remove_mark(self, student: str, cell: str, made_on: str) -> None:
        self._database.execute(f"DELETE FROM {ONE_MARK}", [self._unit, student, cell, made_on])

    def settlements(self) -> dict[str, Settlement]:
        return {
            r["student"]: Settlement.model_validate_json(r["content"])
            for r in self._read(SETTLEMENTS)
        }

    def put_settlement(self, student: str, settlement: Settlement | None) -> None:
        """None reopens the case."""
        self._database.execute(
            f"DELETE FROM {SETTLEMENTS} WHERE unit = ? AND student = ?", [self._unit, student]
        )
        if settlement:
            self._write(SETTLEMENTS, student, settlement.model_dump_json())

    def digest(self) -> str:
        """Changes with every decision on points, whether it is made here or in Formgrader."""
        ours = (sorted(tuple(r.values()) for r in self._read(t)) for t in (MARKS, SETTLEMENTS))
        return storage.digest(*ours, self.tables.typed_points())

    def remember_shown(
        self, outline: Outline, shown: Mapping[str, tuple[str, Mapping[str, str]]]
    ) -> None:
        """Note what nbgrader's rows hold now. `shown` has each student's attempt and digests."""
        entered, before = (
            self.tables.entered(),
            {r["student"]: r["content"] for r in self._read(SHOWN)},
        )
        scales = {q.place: [q.weight, q.points / q.weight] for q in outline.questions.values()}
        for student, (attempt, digests) in shown.items():
            cells = {
                cell: [
                    made_on,
                    *scales.get(cell, [1, None]),
                    *entered.get((student, cell), Entered()),
                ]
                for cell, made_on in digests.items()
            }
            if (content := json.dumps([attempt, cells])) != before.pop(student, None):
                self._write(SHOWN, student, content)
        query = f"DELETE FROM {SHOWN} WHERE unit = ? AND student = ?"
        self._database.executemany(query, [[self._unit, student] for student in before])

    def take_in_formgrader(
        self, graded_elsewhere: Callable[[str, str], tuple[str, str]] | None = None
    ) -> None:
        """Turn what was typed in Formgrader into marks on the answers that it was showing.

        For rows that we did not write, `graded_elsewhere` gives the attempt and answer digest.
        """
        shown = {row["student"]: json.loads(row["content"]) for row in self._read(SHOWN)}
        for (student, cell), now in self.tables.entered().items():
            if cell not in shown.get(student, ["", {}])[1]:
                if now == Entered() or graded_elsewhere is None:
                    continue
                attempt, made_on = graded_elsewhere(student, cell)
                shown.setdefault(student, [attempt, {}])[1][cell] = [made_on, 1, None, *Entered()]
            attempt, cells = shown[student]
            made_on, weight, out_of, *typed = cells[cell]
            if now != (before := Entered(*typed)):
                mark = self.mark(student, cell, made_on) or Mark(made_on=made_on, attempt=attempt)
                self.put_mark(
                    student, cell, mark.model_copy(update=_changes(before, now, weight, out_of))
                )
                cells[cell] = [made_on, weight, out_of, *now]
                self._write(SHOWN, student, json.dumps(shown[student]))


def _changes(
    before: Entered, now: Entered, weight: float, out_of: float | None
) -> dict[str, object]:
    changes: dict[str, object] = {}
    if now.score != before.score:
        changes |= {"points": now.score and now.score / weight, "out_of": out_of}
        changes |= {"ticked": None} if now.score is None else {}
    if now.extra_credit != before.extra_credit:
        changes["extra_credit"] = now.extra_credit and now.extra_credit / weight
    if now.comment != before.comment:
        changes["comment"] = now.comment or ""
    return changes

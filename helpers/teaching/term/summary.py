"""What the units' records say together: who is behind, on which ideas, with which mistakes."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from statistics import fmean, median

from helpers.teaching.grades.record import AnswerRecord, StudentRecord, UnitRecord

Records = Mapping[str, UnitRecord]  # by unit, in the order of teaching
RECENT_UNITS, LOW_SHARE, LARGE_FALL = 3, 0.6, 0.2
FEW_STUDENTS = 10
Z_95 = 1.96


@dataclass(frozen=True)
class Idea:
    name: str
    shares: dict[str, list[float]]  # by student, the share of each question's points
    questions: int
    units: list[str]

    @property
    def mastery(self) -> float:
        return fmean(map(fmean, self.shares.values()))

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, counting each student once. It is wide enough for any shares from 0 to 1."""
        n, p = len(self.shares), self.mastery
        centre, half = (
            p + Z_95**2 / (2 * n),
            Z_95 * math.sqrt(p * (1 - p) / n + (Z_95 / (2 * n)) ** 2),
        )
        return (centre - half) / (1 + Z_95**2 / n), (centre + half) / (1 + Z_95**2 / n)

    @property
    def is_thin(self) -> bool:
        return self.questions == 1 or len(self.shares) < FEW_STUDENTS


@dataclass(frozen=True)
class Persistent:
    """A named mistake that a student made in more than one unit."""

    name: str
    made: int  # by how many students
    again: dict[str, list[str]]  # by student, the units
    example: tuple[str, str, str]  # a unit, a student and a question


@dataclass(frozen=True)
class Behind:
    student: str
    missing: list[str]
    recent: list[float]  # the shares in the recent units that they handed in
    fall: float | None  # against the class's median, from the earlier units to the recent ones
    weak: list[tuple[str, float, int]]  # an idea, their share, and on how many questions


def share(row: StudentRecord | None) -> float | None:
    """Of the points that are decided so far, before any late penalty."""
    if row is None or row.score is None or row.status == "missing":
        return None
    waiting = 0 if row.finished else sum(a.out_of for a in row.answers.values() if a.points is None)
    return row.score / (row.max_score - waiting) if row.max_score - waiting > 1e-6 else None


def _answers(records: Records) -> Iterator[tuple[str, str, str, AnswerRecord]]:
    """An untouched notebook says nothing about an idea, so it is left out."""
    for unit, record in records.items():
        for student, row in record.students.items():
            if any(answer.outcome not in ("", "unattempted") for answer in row.answers.values()):
                yield from ((unit, student, name, answer) for name, answer in row.answers.items())


def ideas(records: Records) -> list[Idea]:
    """The least mastered first."""
    shares: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    asked: dict[str, dict[tuple[str, str], None]] = defaultdict(dict)
    for unit, student, name, answer in _answers(records):
        if answer.idea and answer.points is not None:
            shares[answer.idea][student].append(min(1, answer.points / answer.out_of))
            asked[answer.idea][unit, name] = None
    found = (
        Idea(name, dict(shares[name]), len(where), list(dict.fromkeys(unit for unit, _ in where)))
        for name, where in asked.items()
    )
    return sorted(found, key=lambda idea: idea.mastery)


def persistent_mistakes(records: Records) -> list[Persistent]:
    units: dict[str, dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for unit, student, name, answer in _answers(records):
        if answer.mistake:
            units[answer.mistake][student][unit] = name
    found = []
    for mistake, by_student in units.items():
        if again := {student: list(each) for student, each in by_student.items() if len(each) > 1}:
            student = next(iter(again))
            unit = again[student][-1]
            found.append(
                Persistent(
                    mistake, len(by_student), again, (unit, student, by_student[student][unit])
                )
            )
    return sorted(found, key=lambda each: -len(each.again))


def falling_behind(
    records: Records, students: Mapping[str, str], known: list[Idea]
) -> list[Behind]:
    """Who lately misses work, earns little, or has fallen against the class. The worst first."""
    shares = {
        unit: {s: part for s, row in record.students.items() if (part := share(row)) is not None}
        for unit, record in records.items()
    }
    # A unit that most students have not handed in yet makes nobody late.
    units = [unit for unit in records if len(shares[unit]) * 2 >= len(records[unit].students) > 0]
    earlier, recent = units[:-RECENT_UNITS], units[-RECENT_UNITS:]
    medians = {unit: median(shares[unit].values()) for unit in units}
    found = []
    for student in students:
        rows = {unit: records[unit].students.get(student) for unit in recent}
        missing = [
            u for u, r in rows.items() if r and r.status == "missing" and not (r.excused or r.score)
        ]
        lately = [shares[unit][student] for unit in recent if student in shares[unit]]
        before, after = (
            [shares[unit][student] - medians[unit] for unit in part if student in shares[unit]]
            for part in (earlier, recent)
        )
        fall = fmean(before) - fmean(after) if min(len(before), len(after)) > 1 else 0
        has_fallen = fall >= LARGE_FALL and fmean(after) < 0
        if (
            len(missing) >= min(2, len(recent) or 1)
            or (lately and fmean(lately) < LOW_SHARE)
            or has_fallen
        ):
            own = (
                (i.name, fmean(each), len(each)) for i in known if (each := i.shares.get(student))
            )
            # The most points lost first, so that one slip does not lead the list.
            weak = sorted((w for w in own if w[1] < LOW_SHARE), key=lambda w: (w[1] - 1) * w[2])
            found.append(Behind(student, missing, lately, fall if has_fallen else None, weak))
    return sorted(found, key=lambda b: fmean(b.recent + [0] * len(b.missing)))

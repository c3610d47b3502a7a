"""What a class's answers say about the teaching and about the questions."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from helpers.checking import Answer, Form, Verdict, precision
from helpers.checking.answers import Model
from helpers.checking.answers.choice import Choice
from helpers.checking.answers.function import Outputs
from helpers.checking.answers.number import Number
from helpers.checking.answers.table import Table
from helpers.teaching.grades.student_grade import StudentGrade
from helpers.teaching.outline import Outline, Question

FEWEST_FOR_CORRELATION = 5
FREQUENT_SHARE = 0.02
MOST_BINS = 25
Z_95 = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Finding:
    """Something that `count` of the `asked` students did on one question."""

    question: Question
    name: str
    message: str
    count: int
    asked: int


@dataclass(frozen=True)
class Item:
    """`earned` is the mean share of the points. It is None until every answer has been marked."""

    question: Question
    students: int
    unmarked: int
    earned: float | None = None
    discrimination: float | None = None

    @property
    def interval(self) -> tuple[float, float]:
        """Fisher's 95% interval for the discrimination."""
        centre = math.atanh(float(np.clip(self.discrimination or 0, -0.9999, 0.9999)))
        half = Z_95 / math.sqrt(self.students - 3)
        return math.tanh(centre - half), math.tanh(centre + half)


def attempted(row: StudentGrade) -> bool:
    return any(
        result.prose or (result.verdict and result.verdict.outcome != "unattempted")
        for result in row.result.questions.values()
    )


def named_mistakes(unit: Outline, rows: Sequence[StudentGrade]) -> list[Finding]:
    found = []
    for question, judged in _judged(unit, rows):
        messages = defaultdict(list)
        for verdict, _ in judged:
            if verdict.mistake:
                messages[verdict.mistake].append(verdict.message)
        # A verdict on a function starts with the student's own output, so show the commonest.
        found += [
            Finding(question, name, Counter(told).most_common(1)[0][0], len(told), len(judged))
            for name, told in messages.items()
        ]
    return sorted(found, key=lambda finding: -finding.count)


def unnamed_answers(unit: Outline, rows: Sequence[StudentGrade]) -> list[Finding]:
    """Wrong answers that several students share. In part B equal values would mean nothing."""
    found = []
    for question, judged in _judged(unit, rows):
        form = unit.forms[question.name]
        same_for_all = not question.own_sample or form.kind == "function"
        groups: dict[Hashable, list[tuple[str, str]]] = defaultdict(list)
        for verdict, answer in judged:
            if verdict.outcome == "malformed":
                groups[verdict.message].append(("Not in the form asked for", verdict.message))
            elif verdict.outcome == "wrong" and same_for_all and answer:
                value = _as_asked(answer, form)
                detail = verdict.message if isinstance(answer, Outputs) else ""
                groups[value] += [] if value is None else [(answer.text(form), detail)]
        frequent = max(2, FREQUENT_SHARE * len(judged))
        found += [
            Finding(question, *Counter(alike).most_common(1)[0][0], len(alike), len(judged))
            for alike in groups.values()
            if len(alike) >= frequent
        ]
    return sorted(found, key=lambda finding: -finding.count)


def _judged(
    unit: Outline, rows: Sequence[StudentGrade]
) -> Iterator[tuple[Question, list[tuple[Verdict, Answer | None]]]]:
    for name, question in unit.questions.items():
        if question.kind == "exercise":
            results = (row.result.questions.get(name) for row in rows)
            yield question, [(r.verdict, r.answer) for r in results if r and r.verdict]


def _as_asked(answer: Answer, form: Form) -> Hashable:
    """The answer to the decimals asked for, so that 5.2 and 5.2013 count as one."""

    def rounded(value: float | None) -> float | None:
        if value is not None and form.pvalue and value < 10.0**-form.decimals:
            return precision.significant(value, 2)
        return value and round(value, form.decimals)

    if isinstance(answer, Number):
        return rounded(answer.value)
    if isinstance(answer, Table | Outputs):
        return tuple(map(rounded, answer.values))
    if isinstance(answer, Model):
        return answer.nobs, answer.df_resid, precision.significant(answer.ssr, 6)
    return answer.text(form).casefold() if isinstance(answer, Choice) else None


def items(unit: Outline, rows: Sequence[StudentGrade]) -> list[Item]:
    """Each question's difficulty, and its correlation with the rest of the assignment.

    A half-marked question is left out of both: its blanks have their zeros before the other
    answers have their marks. The rest is a share of the points that each student could earn.
    """
    questions = list(unit.questions.values())
    unmarked = Counter(name for row in rows for name in row.to_mark)
    points = np.array([list(row.points.values()) for row in rows], dtype=float)
    points = points.reshape(len(rows), len(questions))
    points[:, [unmarked[question.name] > 0 for question in questions]] = np.nan
    known = ~np.isnan(points)
    possible = known * np.array([question.points for question in questions])
    total, total_possible = np.nansum(points, axis=1), possible.sum(axis=1)
    found = []
    for at, question in enumerate(questions):
        had = known[:, at]
        if not had.any():
            found.append(Item(question, 0, unmarked[question.name]))
            continue
        own, rest_possible = points[had, at], total_possible[had] - question.points
        rest = (total[had] - own) / np.maximum(rest_possible, 1e-9)
        earned = float(own.mean() / question.points)
        found.append(Item(question, len(own), 0, earned, _correlation(own, rest)))
    return found


def _correlation(own: np.ndarray, rest: np.ndarray) -> float | None:
    if len(own) < FEWEST_FOR_CORRELATION or min(np.ptp(own), np.ptp(rest)) < 1e-9:
        return None
    return float(np.corrcoef(own, rest)[0, 1])


def histogram(scores: Sequence[float], out_of: float) -> tuple[float, list[int]]:
    """The width of the bins and their counts. Bin i holds the scores nearest to i widths."""
    top = max([out_of, *scores])
    widths = (step * 10**power for power in range(12) for step in (1, 2, 5))
    width = next(width for width in widths if top / width <= MOST_BINS)
    counts = Counter(math.floor(max(score, 0) / width + 0.5) for score in scores)
    return width, [counts[at] for at in range(math.floor(top / width + 0.5) + 1)]

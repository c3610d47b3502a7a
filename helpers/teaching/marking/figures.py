"""Hold the statistics in an essay against the student's own results. A person decides the mark."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from scipy import special

from helpers.teaching.marking import reported
from helpers.teaching.marking.own_results import OwnResults, Value
from helpers.teaching.marking.reported import Reported, Rounded
from helpers.teaching.outline import Question

State = Literal["agrees", "differs", "unchecked"]
TESTS = ("F", "t", "χ²", "z")
OF_A_TERM = ("b", "OR", "CI", "SE")
# The kinds of result that a reported figure may be, where that is more than its own.
MAY_BE = {"share": ("R²", "adjusted R²", "ΔR²"), "β": ("β", "b"), "CI": ("CI", "b")}
EASILY_SWAPPED = ({"R²", "adjusted R²", "ΔR²"}, {"F", "t"}, {"b", "SE"}, {"r", "R²"})
TELLING_DIGITS = 3  # a shorter number is somewhere in most outputs by chance
MOST_CHECKED = 100
STATED_DF = re.compile(r"\((\d+(?:, ?\d+)?)\)|on (\d+(?: and \d+)?)")
ASKS_FOR_FIGURES = re.compile(r"(?i)\b(reports|gives|quotes|cites)\b(?!.*\b(not|other than)\b)")


@dataclass(frozen=True)
class Checked:
    figure: Reported
    state: State
    why: str
    exact: float | None = None  # the student's own value, if it agrees
    df: tuple[int, ...] = ()  # the degrees of freedom that this value has
    source: str = ""


def check(essay: str, own: OwnResults, question: Question) -> list[Checked]:
    stated = reported.plain(" ".join([question.model_answer, *(r.text for r in question.rubric)]))
    stated_df = {reported.whole_numbers("".join(each)) for each in STATED_DF.findall(stated)}
    found: list[Checked] = []
    subject = None  # the test or the coefficient that a p would now belong to
    for figure in reported.statistics(essay)[:MOST_CHECKED]:
        subject = subject if figure.follows_on else None
        checked = (
            _check_p(figure, subject, own) if figure.kind == "p" else _check_value(figure, own)
        )
        found.append(_check_df(checked, own, stated_df) if figure.kind in TESTS else checked)
        if figure.kind in (*TESTS, "p") or (checked.figure.kind in OF_A_TERM and not subject):
            subject = None if figure.kind == "p" else found[-1]
    quoted = {(each.kind, each.numbers) for each in reported.statistics(question.prompt)}
    return [
        Checked(each.figure, "unchecked", "The question gives this figure.")
        if each.state == "differs" and (each.figure.kind, each.figure.numbers) in quoted
        else each
        for each in found
        if each.figure.kind or each.state == "agrees"
    ]


def _check_value(figure: Reported, own: OwnResults) -> Checked:
    kinds, digits = MAY_BE.get(figure.kind, (figure.kind,)), max(n.digits for n in figure.numbers)
    if not figure.kind and figure.numbers[0].step == 1:  # as in "among 150 students"
        counts = (v for v in own.values if v.kind == "n" and v.value == figure.numbers[0].value)
        if count := next(counts, None):
            return Checked(replace(figure, kind="n"), "agrees", f"Their n: {_listed([count])}")
    if figure.sign != "=" or (not figure.kind and digits < TELLING_DIGITS):
        return Checked(figure, "unchecked", "It gives only a limit.")
    of_kind = [value for value in own.values if value.kind in kinds or not figure.kind]
    unnamed = [value for value in own.values if not value.kind and digits > 1]
    for source in dict.fromkeys(value.source for value in of_kind + unnamed):
        # Both ends of an interval must come from one term.
        here = [v for v in of_kind + unnamed if v.source.startswith(source)]
        fits = [[v for v in here if _fits(figure, n, v.value)] for n in figure.numbers]
        if all(fits) and not _has_other_df(figure, fits[0][0], of_kind):
            first = fits[0][0]
            named = replace(figure, kind=first.kind) if figure.kind in ("", "share") else figure
            why = _listed([each[0] for each in fits])
            return Checked(named, "agrees", why, first.value, first.df, first.source)
    number = figure.numbers[0]
    for value in own.values:
        swapped = any({value.kind, figure.kind} <= kinds for kinds in EASILY_SWAPPED)
        if swapped and digits > 1 and number.could_be(value.value):
            return Checked(figure, "differs", f"This is their {value.kind}: {_listed([value])}")
    if all(any(_fits(figure, n, value) for value in own.printed) for n in figure.numbers):
        if digits >= TELLING_DIGITS:
            return Checked(figure, "agrees", "It is printed in their notebook.", number.value)
        return Checked(
            figure, "unchecked", "Their notebook prints such a number, perhaps by chance."
        )
    # Slopes are often given in other units, and a share or a count may be that of a part.
    if of_kind and figure.kind in (*TESTS, "R²", "adjusted R²", "ΔR²", "r", "SE", "OR"):
        nearest = min(of_kind, key=lambda value: abs(value.value - number.value))
        return Checked(figure, "differs", f"Their nearest {figure.kind} is {_listed([nearest])}")
    if opposite := [v for v in of_kind if figure.kind and digits > 1 and number.could_be(-v.value)]:
        return Checked(figure, "unchecked", f"With the other sign: {_listed(opposite[:1])}")
    return Checked(figure, "unchecked", "It is not among their results, at least in these units.")


def _fits(figure: Reported, number: Rounded, value: float) -> bool:
    return number.could_be(value) or (figure.kind in ("t", "z") and number.could_be(abs(value)))


def _has_other_df(figure: Reported, value: Value, results: Sequence[Value]) -> bool:
    """Whether another result has both the value and the degrees of freedom that are reported."""
    better = (v for v in results if v.df == figure.df and figure.numbers[0].could_be(v.value))
    return bool(figure.df) and value.df != figure.df and any(better)


def _listed(values: Sequence[Value]) -> str:
    return f"{' to '.join(f'{value.value:.5g}' for value in values)} ({values[0].source})"


def _check_df(checked: Checked, own: OwnResults, stated: set[tuple[int, ...]]) -> Checked:
    """The degrees of freedom are those of their own test, or else those that the rubric states."""
    given, kind = checked.figure.df, checked.figure.kind
    if checked.state != "agrees" or kind == "z":
        return checked
    possible = {checked.df} if checked.df else {df for df in stated if len(df) == 1 + (kind == "F")}
    if not checked.df and kind != "χ²":
        starts = {df[:-1] for df in possible} if kind == "F" else {()}
        possible |= {(*start, residual) for start in starts for residual in own.residual_df}
    only = next(iter(possible)) if len(possible) == 1 else ()
    if given in possible or not given:
        return replace(checked, df=given or only)
    if possible or (kind == "F" and own.residual_df and given[-1] not in own.residual_df):
        right = " or ".join(f"({', '.join(map(str, df))})" for df in sorted(possible))
        right = right or f"{' or '.join(map(str, sorted(own.residual_df)))} for the residuals"
        why = f"The value agrees, but the degrees of freedom are {right}."
        return replace(checked, state="differs", why=why, df=only)
    why = "The value agrees. Its degrees of freedom could not be checked."
    return replace(checked, state="unchecked", why=why)


def _check_p(figure: Reported, subject: Checked | None, own: OwnResults) -> Checked:
    number, ps = figure.numbers[0], [value for value in own.values if value.kind == "p"]
    same = [value for value in ps if figure.sign == "=" and number.could_be(value.value)]
    kind, possible = subject.figure.kind if subject else "", []
    if subject and kind in OF_A_TERM:
        possible = [value.value for value in ps if value.source == subject.source]
    elif subject and subject.exact is not None and (subject.df or kind == "z"):
        # The student's own answer may be rounded as their essay is.
        written = subject.figure.numbers[0]
        slack = written.step / 2 if subject.exact == written.value else 0
        possible = [_tail(subject, max(0, abs(subject.exact) + by)) for by in (0, slack, -slack)]
    if not possible:
        if same and number.digits > 1:
            return Checked(figure, "agrees", _listed(same[:1]))
        return Checked(figure, "unchecked", "It follows no test of theirs that could be checked.")
    low, high = min(possible), max(possible)
    holds = {
        "=": number.could_be(min(max(number.value, low), high)),
        "<": low < number.value,
        ">": high > number.value,
    }[figure.sign]
    why = f"Their test gives p = {possible[0]:.3g}" + (
        "." if kind in ("F", "χ²") else ", two-sided."
    )
    return Checked(figure, "agrees" if holds else "differs", why)


def _tail(test: Checked, statistic: float) -> float:
    if test.figure.kind == "F":
        return float(special.fdtrc(*test.df, statistic))
    if test.figure.kind == "χ²":
        return float(special.chdtrc(*test.df, statistic))
    return 2 * float(special.stdtr(*test.df, -statistic) if test.df else special.ndtr(-statistic))


def advice(checked: Sequence[Checked], question: Question) -> dict[str, tuple[bool, str]]:
    """For each rubric item that names statistics: whether to tick it, and why."""
    found = {}
    for line in question.rubric:
        text = reported.plain(line.text)
        named = (reported.kind_of(each) for each in re.finditer(rf"{reported.SYMBOL}(?!\w)", text))
        kinds = [kind for kind in dict.fromkeys(named) if kind not in ("b", "β")]
        kinds += ["CI"] * bool(re.search(r"\bCI\b|(confidence|its|with|95%) interval", text))
        if line.points > 0 and kinds and ASKS_FOR_FIGURES.search(text):
            wants_df = bool(re.search(r"\bdf\b|degrees of freedom|\(\d", text))
            if said := _advice(checked, kinds, either=" or " in text, wants_df=wants_df):
                found[line.name] = said
    return found


def _advice(
    checked: Sequence[Checked], kinds: Sequence[str], *, either: bool, wants_df: bool
) -> tuple[bool, str] | None:
    bearing = {*kinds, *(TESTS if "p" in kinds else ())}  # a p is only as good as its test
    asked = [each for each in checked if each.figure.kind in bearing]
    if wrong := [each.figure.text for each in asked if each.state == "differs"]:
        return False, f"Differs from their results: {'; '.join(wrong)}"
    agreeing = [each.figure for each in asked if each.state == "agrees"]
    if (
        wants_df
        and not any(e.figure.df for e in checked)
        and any(f.kind in TESTS for f in agreeing)
    ):
        return False, "No degrees of freedom were found."
    if {figure.kind for figure in agreeing} >= set(kinds):
        return True, f"The figures agree: {', '.join(kinds)}"
    missing = [kind for kind in kinds if all(each.figure.kind != kind for each in asked)]
    missing = [kind for kind in missing if kind != "CI"]  # it can be worded in too many ways
    return (False, f"Not found: {', '.join(missing)}") if missing and not either else None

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
# The kinds of result that a reported figure may be, where that is more than its own.
MAY_BE = {"share": ("R²", "adjusted R²", "ΔR²"), "β": ("β", "b"), "CI": ("CI", "b")}
EASILY_SWAPPED = ({"R²", "adjusted R²", "ΔR²"}, {"F", "t"}, {"b", "SE"}, {"r", "R²"})
TELLING_DIGITS = 3  # a shorter number is somewhere in most outputs by chance
MOST_CHECKED = 60
STATED_DF = re.compile(r"\((\d+(?:, ?\d+)?)\)|on (\d+(?: and \d+)?)")
ASKS_FOR_FIGURES = re.compile(r"\b(reports|gives|quotes|cites)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Checked:
    figure: Reported
    state: State
    why: str
    exact: float | None = None  # the student's own value, if it agrees
    df: tuple[int, ...] = ()  # the degrees of freedom that this value has


def check(essay: str, own: OwnResults, question: Question) -> list[Checked]:
    stated = reported.plain(" ".join([question.model_answer, *(r.text for r in question.rubric)]))
    stated_df = {reported.whole_numbers("".join(each)) for each in STATED_DF.findall(stated)}
    found: list[Checked] = []
    for figure in reported.statistics(essay)[:MOST_CHECKED]:
        test = found[-1] if found and figure.follows_on and found[-1].figure.kind in TESTS else None
        if figure.kind == "p":
            found.append(_check_p(figure, test, own))
        elif figure.kind in TESTS:
            found.append(_check_df(_check_value(figure, own), own, stated_df))
        else:
            found.append(_check_value(figure, own))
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
    if figure.sign != "=" or (not figure.kind and digits < TELLING_DIGITS):
        return Checked(figure, "unchecked", "It gives only a limit.")
    of_kind = [value for value in own.values if value.kind in kinds or not figure.kind]
    unnamed = [value for value in own.values if not value.kind and digits > 1]
    for source in dict.fromkeys(value.source for value in of_kind + unnamed):
        # Both ends of an interval must come from one term.
        here = [v for v in of_kind + unnamed if v.source.startswith(source)]
        fits = [[v for v in here if _fits(figure, n, v.value)] for n in figure.numbers]
        if all(fits) and not _has_other_df(figure, fits[0][0], of_kind):
            return Checked(
                figure, "agrees", _listed([f[0] for f in fits]), fits[0][0].value, fits[0][0].df
            )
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


def _check_p(figure: Reported, test: Checked | None, own: OwnResults) -> Checked:
    number = figure.numbers[0]
    given = [
        v for v in own.values if v.kind == "p" and figure.sign == "=" and number.could_be(v.value)
    ]
    if test and test.exact is not None and (test.df or test.figure.kind == "z"):
        # The student's own answer may be rounded as their essay is.
        slack = test.figure.numbers[0].step / 2 * (test.exact == test.figure.numbers[0].value)
        low, high = (_tail(test, max(0, abs(test.exact) + by)) for by in (slack, -slack))
        holds = {
            "=": low - number.step * 0.5001 <= number.value <= high + number.step * 0.5001,
            "<": low < number.value,
            ">": high > number.value,
        }[figure.sign]
        why = f"Their {test.figure.kind} gives p = {_tail(test, abs(test.exact)):.3g}"
        why += ", two-sided." if test.figure.kind in ("t", "z") else "."
        adjusted = [v for v in given if not v.source.endswith(")") and v.value > high]
        return Checked(figure, "agrees" if holds else "unchecked" if adjusted else "differs", why)
    if given and number.digits > 1:
        return Checked(figure, "agrees", _listed(given[:1]))
    return Checked(figure, "unchecked", "It follows no test of theirs that could be checked.")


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
    asked = [each for each in checked if each.figure.kind in kinds]
    if wrong := [each.figure.text for each in asked if each.state == "differs"]:
        return False, f"Differs from their results: {'; '.join(wrong)}"
    agreeing = [each.figure for each in asked if each.state == "agrees"]
    if (
        wants_df
        and not any(e.figure.df for e in checked)
        and any(f.kind in TESTS for f in agreeing)
    ):
        return False, "No degrees of freedom were found."
    if {figure.kind for figure in agreeing} == set(kinds):
        return True, f"The figures agree: {', '.join(kinds)}"
    missing = [kind for kind in kinds if all(each.figure.kind != kind for each in asked)]
    missing = [kind for kind in missing if kind != "CI"]  # it can be worded in too many ways
    return (False, f"Not found: {', '.join(missing)}") if missing and not either else None

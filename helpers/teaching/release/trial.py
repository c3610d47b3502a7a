"""Try each exercise on many students' samples before any student meets it."""

import warnings
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import mode

import numpy as np
import pandas as pd

from helpers.checking import AnyOf, Conventions, Exercise, Form, Key, capture, judge, precision
from helpers.errors import UserError
from helpers.teaching.unit import Unit

QUICK_SAMPLES = 8
# How far rounded inputs may move an answer: a share of it, plus units of its last decimal.
ROUNDING_MOVES, ROUNDING_MOVES_P, LAST_DIGITS = 0.03, 0.25, 3
CHOICES = ("choice", "selection", "order")


@dataclass
class Findings:
    faults: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def try_samples(unit: Unit, samples: int) -> Findings:
    findings = Findings()
    for name, spec in unit.assignment.data.items():
        ids = [f"trial-{number}" for number in range(samples if spec.rows else 1)]
        keys = []
        try:
            for student_id in ids:
                keys.append(unit.key(name, student_id))
        except UserError as error:
            sample = f"On the sample for the id `{ids[len(keys)]}`: " if spec.rows else ""
            findings.faults.append(f"{sample}{error}")
            continue
        if len({key.form for key in keys}) > 1:
            findings.faults.append(f"The kind or labels of `{name}` differ from sample to sample.")
        exercise = unit.assignment.exercises[name]
        _tell_apart(exercise, keys, findings)
        _compare_alternatives(exercise, keys[0].form, (unit.data(name, i) for i in ids), findings)
        if spec.rows:
            _count_borderline(name, keys, findings)
        _follow_from_right_answers(unit, name, ids[0], keys[0], findings)
    return findings


def _tell_apart(exercise: Exercise, keys: list[Key], findings: Findings) -> None:
    # A template's own mistakes are simply not named where they coincide.
    name, declared = exercise.name, {mistake.name for mistake in exercise.declared_mistakes}
    collisions = [key.collisions(declared) for key in keys]
    # A choice has so few values that its mistakes must often coincide with the right one.
    is_choice = keys[0].form.kind in CHOICES and len(keys) > 1
    for mistake, count in Counter(name for found in collisions for name in found).items():
        rival = mode(found[mistake] for found in collisions if mistake in found)
        rival = rival if " " in rival else f"`{rival}`"
        share = f" on {count} of {len(keys)} samples" if len(keys) > 1 else ""
        said = f"In `{name}`, the mistake `{mistake}` gives the same value as {rival}{share}."
        if count > len(keys) / 2 and not is_choice:
            findings.faults.append(f"{said} Ask for more decimals, or leave the mistake out.")
        elif count == len(keys) or not is_choice:
            findings.remarks.append(f"{said} On those it is not named.")


def _compare_alternatives(
    exercise: Exercise, form: Form, samples: Iterable[pd.DataFrame], findings: Findings
) -> None:
    """A second right value that is far from the first is usually a number typed into the key."""
    if form.kind not in ("number", "table") or form.whole:
        return
    gaps = [_disagreement(exercise, form, data) for data in samples]
    if found := [gap for gap in gaps if gap]:
        share = f" on {len(found)} of {len(gaps)} samples" if len(gaps) > 1 else ""
        said = (
            f"`{exercise.name}` has right answers that differ by more than rounding{share}, such "
            f"as {found[0][0]} and {found[0][1]}. Is a sample size or another number typed in? "
            "If books really define the answer in both ways, use `Conventions` for `AnyOf`."
        )
        (findings.faults if len(found) >= len(gaps) / 2 else findings.remarks).append(said)


def _disagreement(exercise: Exercise, form: Form, data: pd.DataFrame) -> tuple[str, str] | None:
    with warnings.catch_warnings(action="ignore"):
        value = exercise.reference(data.copy(deep=False))
    if not isinstance(value, AnyOf) or isinstance(value, Conventions):
        return None
    first, *others = (
        np.ravel(capture(each, form).python(form)) for each in value.values if each is not None
    )
    # A small change in a statistic changes a tail area by a much larger share.
    share = ROUNDING_MOVES_P if form.pvalue else ROUNDING_MOVES
    allowed = share * np.abs(first) + LAST_DIGITS * 10.0**-form.decimals
    for other in others:
        for at in np.flatnonzero(np.abs(other - first) > allowed):
            return precision.shown(first[at], form), precision.shown(other[at], form)
    return None


def _count_borderline(name: str, keys: list[Key], findings: Findings) -> None:
    count = sum(key.form.kind in CHOICES and len(key.right) > 1 for key in keys)
    said = f"`{name}` is borderline on {count} of {len(keys)} samples, where both answers pass."
    if count > len(keys) / 2:
        findings.faults.append(f"{said} Ask about something that the data decide.")
    elif count:
        findings.remarks.append(said)


def _follow_from_right_answers(
    unit: Unit, name: str, student_id: str, key: Key, findings: Findings
) -> None:
    exercises = unit.assignment.exercises
    if not exercises[name].builds_on or findings.faults:
        return
    right = {}
    for earlier in exercises[name].builds_on:
        exercise, form = exercises[earlier], unit.keys_file.forms[earlier]
        value = exercise.evaluate(exercise.reference, unit.data(earlier, student_id))[0]
        right[earlier] = capture(value, form).python(form)
    followed = exercises[name].followed(unit.data(name, student_id), key.form, right)
    if not followed or judge(followed[0], key).outcome != "correct":
        findings.faults.append(
            f"Given the right earlier answers, `follows` of `{name}` gives a wrong answer."
        )

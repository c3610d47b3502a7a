"""The ways in which the steps of a formula get rounded: as they are printed, or too early."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

from helpers.checking.precision import significant

Changes = dict[tuple[str, int], Callable[[Any], Any]]

# The decimals that `summary()` prints for each kind of step.
IN_SUMMARY = {"coefficient": 4, "se": 3, "t": 3, "r2": 3, "f": 2}
CHOICES = (str, list, set, frozenset)
IN_PANDAS = 6
HAND_ROUNDED = (4, 3, 2, 1, 0)
# Nobody takes 0.04 for 0.0. A rounding that moves a number by more than this is not tried.
LARGEST_MOVE = 0.1
MOST_SINGLE_STEPS = 8


def as_printed(steps: Mapping[tuple[str, int], Any], shown: Mapping[str, int]) -> Iterator[Changes]:
    """Steps copied from a Series, from `summary()`, or from a cell that prints `shown` decimals."""
    numbers = _numbers(steps)
    summary = {at: partial(_in_summary, kind=at[0]) for at in numbers if at[0] in IN_SUMMARY}
    notebook = {at: as_shown(shown[at[0]]) for at in numbers if at[0] in shown}
    pandas = {at: to_decimals(IN_PANDAS) for at in numbers if at[0] != "step"}
    ways: list[Changes] = [pandas, {**summary}, notebook]
    if summary and notebook:
        ways.append({**summary, **notebook})
    for way in filter(None, ways):
        for places in _selections(list(way), singly=way is notebook):
            yield {at: way[at] for at in places}


def too_early(steps: Mapping[tuple[str, int], Any]) -> Iterator[Changes]:
    """Every step, each kind of step, and each single step, rounded by hand."""
    numbers = _numbers(steps)
    read_off = [at for at in numbers if at[0] != "step"]
    selections = dict.fromkeys([*_selections(numbers, singly=True), tuple(read_off)])
    for decimals in HAND_ROUNDED:
        rounding = to_decimals(decimals)
        moved = {at for at in numbers if np.any(rounding(steps[at]) != steps[at])}
        for places in dict.fromkeys(tuple(at for at in s if at in moved) for s in selections):
            if places:
                yield dict.fromkeys(places, rounding)


def to_decimals(decimals: int) -> Callable[[Any], Any]:
    return lambda value: _each(value, lambda x: round(x, decimals))


def as_shown(decimals: int) -> Callable[[Any], Any]:
    """A printed number is copied as it stands, however far the rounding moved it."""
    return lambda value: each_number(value, lambda x: np.float64(round(float(x), decimals)))


def _in_summary(value: Any, kind: str) -> Any:
    def printed(x: float) -> float:
        if kind == "f" or not 1e-4 <= abs(x) < 1e4:
            return significant(x, 4 if kind in ("coefficient", "f") else 3)
        return round(x, IN_SUMMARY[kind])

    return _each(value, printed)


def _each(value: Any, rounding: Callable[[float], float]) -> Any:
    def kept_near(x: float) -> float:
        rounded = rounding(float(x))
        return np.float64(rounded if abs(rounded - x) <= LARGEST_MOVE * abs(x) else x)

    return each_number(value, kept_near)


def each_number(value: Any, change: Callable[[float], float]) -> Any:
    """A number, dictionary, array or Series with `change` applied to each entry."""
    if isinstance(value, dict):
        return type(value)({label: change(x) for label, x in value.items()})
    if np.ndim(value) == 0:
        return change(value)
    changed = np.reshape([change(x) for x in np.ravel(value)], np.shape(value))
    return changed if isinstance(value, np.ndarray) else value * 0 + changed


def _numbers(steps: Mapping[tuple[str, int], Any]) -> list[tuple[str, int]]:
    """The steps that are short enough to be copied by hand."""
    numbers = (at for at, value in steps.items() if not isinstance(value, CHOICES))
    return [at for at in numbers if at[0] != "model" and np.size(steps[at]) <= 25]


def _selections(places: list[Any], *, singly: bool) -> list[tuple[Any, ...]]:
    kinds = [tuple(at for at in places if at[0] == kind) for kind in dict(places)]
    singles = [(at,) for at in places] if singly and len(places) <= MOST_SINGLE_STEPS else []
    return list(dict.fromkeys([tuple(places), *kinds, *singles]))

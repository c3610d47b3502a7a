"""Fill the roles that depend on the subject: a focal predictor, a moderator, a factor.

Predictors are tried in the order given, so the first that will do is the one asked about.
"""

from typing import Any

from helpers.questions.template import Roles
from helpers.questions.variables import Variables

MOST_GROUPS = 6
SMALLEST_GROUP = 8
MOST_CANDIDATES = 10


def numbers(v: Variables, least: int = 1) -> list[str]:
    """The predictors with more than two values."""
    v.numbers(least)
    return [name for name in v.predictors if name in v.numeric and name in v.sample.numeric]


def controls(v: Variables, *taken: str, most: int = 2) -> list[str]:
    return [name for name in v.others(*taken) if name in v.sample.numeric][:most]


def candidates(v: Variables) -> Roles:
    return {"outcome": v.outcome, "candidates": v.several(3)[:MOST_CANDIDATES]}


def factors(v: Variables, levels: int = 2) -> list[str]:
    """The predictors that sort the cases into at least so many groups, none of them tiny."""

    def will_do(name: str) -> bool:
        sizes = v.data[name].value_counts()
        sizes = sizes[sizes > 0]
        return levels <= len(sizes) <= MOST_GROUPS and sizes.min() >= SMALLEST_GROUP

    found = [name for name in v.others(*v.numeric) if will_do(name)]
    v.need(found, f"{levels} to {MOST_GROUPS} groups of at least {SMALLEST_GROUP} cases")
    return found


def some_levels(v: Variables, factor: str, count: int) -> list[Any]:
    return v.random.sample(sorted(set(v.data[factor].tolist())), count)


def rounded(value: float, digits: int = 4) -> float:
    """A number as a report would print it."""
    short = float(f"{value:.{digits}g}")
    return int(short) if short.is_integer() else short

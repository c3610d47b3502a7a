"""Questions with more than one right answer: another route, a borderline p value or a tie."""

from typing import Any

import pandas as pd

# A p value this close to the level reads as equal to it in a printed summary.
BORDERLINE = 0.001


class AnyOf:
    """Several right answers. The first is the true value; the others pass as well."""

    def __init__(self, *values: Any) -> None:
        self.values = values


def options_of(value: Any) -> tuple[Any, ...]:
    """All that is right: the values of an `AnyOf`, or the one value."""
    return value.values if isinstance(value, AnyOf) else (value,)


def decide(
    pvalue: float, *, below: str = "yes", otherwise: str = "no", alpha: float = 0.05
) -> str | AnyOf:
    """The option that a test leads to. Both pass when the p value is borderline."""
    chosen, other = (below, otherwise) if pvalue < alpha else (otherwise, below)
    return AnyOf(chosen, other) if abs(pvalue - alpha) <= BORDERLINE else chosen


def largest(values: pd.Series, *, tie: float) -> Any:
    """The label of the largest value. Any label whose value is within `tie` of it passes too."""
    ranked = values.sort_values(ascending=False, kind="stable")
    labels = ranked.index[ranked >= ranked.iloc[0] - tie].tolist()
    return AnyOf(*labels) if len(labels) > 1 else labels[0]


def smallest(values: pd.Series, *, tie: float) -> Any:
    """The label of the smallest value. Any label whose value is within `tie` of it passes too."""
    return largest(-values, tie=tie)


class Conventions(AnyOf):
    """Right answers that differ by more than rounding: books disagree, or two cases tie."""

"""The reliability of a scale, and what unreliability does to a correlation."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from helpers.errors import UserError
from helpers.formulas.guards import numbers, require_positive, require_r
from helpers.formulas.results import Result
from helpers.messages import listed


@dataclass(frozen=True, repr=False)
class Reliability(Result):
    """Cronbach's alpha. `item_rest` is each item's correlation with the sum of the others."""

    alpha: float
    items: int
    n: int
    item_rest: pd.Series
    notes: tuple[str, ...]


def cronbach_alpha(items: pd.DataFrame) -> Reliability:
    """alpha = k / (k - 1) · (1 - sum of the item variances / variance of the total).

    `items` has one column for each item. Rows with a missing answer are left out.
    """
    if not isinstance(items, pd.DataFrame) or items.shape[1] < 2:
        raise UserError("Pass a data frame with one column for each of two or more items.")
    answers = np.column_stack([numbers(column, str(name)) for name, column in items.items()])
    answers = answers[~np.isnan(answers).any(axis=1)]
    n, k = answers.shape
    if n < 3 or np.ptp(answers.sum(axis=1)) == 0:
        raise UserError(f"Alpha needs 3 or more complete rows whose totals differ. There are {n}.")
    cov = np.cov(answers, rowvar=False)
    own, with_total, total = cov.diagonal(), cov.sum(axis=0), cov.sum()
    with np.errstate(divide="ignore", invalid="ignore"):
        item_rest = (with_total - own) / np.sqrt(own * (total - 2 * with_total + own))
    notes = [f"From the {n} complete rows of {len(items)}."] * (n < len(items))
    if (item_rest < 0).any():
        notes.append(
            f"The correlation with the other items is negative for "
            f"{listed(items.columns[item_rest < 0])}. Does an item need to be reversed?"
        )
    alpha = k / (k - 1) * (1 - own.sum() / total)
    return Reliability(alpha, k, n, pd.Series(item_rest, items.columns), tuple(notes))


def _require_reliability(**values: float) -> None:
    for name, value in values.items():
        if not 0 < value <= 1:
            raise UserError(f"`{name}` is {value}, but a reliability is above 0 and at most 1.")


def attenuated_r(r: float, *, reliability_x: float = 1, reliability_y: float = 1) -> float:
    """The correlation to expect between two measures, if their true scores correlate `r`."""
    require_r(r=r)
    _require_reliability(reliability_x=reliability_x, reliability_y=reliability_y)
    return float(r * np.sqrt(reliability_x * reliability_y))


def disattenuated_r(r: float, *, reliability_x: float = 1, reliability_y: float = 1) -> float:
    """The correlation of the true scores, estimated from the observed `r`. It can pass 1."""
    require_r(r=r)
    return r / attenuated_r(1, reliability_x=reliability_x, reliability_y=reliability_y)


def spearman_brown(reliability: float, *, times: float) -> float:
    """The reliability of a scale that is made `times` as long with similar items."""
    _require_reliability(reliability=reliability)
    require_positive(times=times)
    return float(times * reliability / (1 + (times - 1) * reliability))

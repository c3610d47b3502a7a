"""Separation: predictors that sort the outcome so well that a logistic model has no estimates."""

import numpy as np

from helpers.errors import UserError
from helpers.formulas.model import Model
from helpers.messages import listed

_ROWS_ADDED = 200
_ON_THE_LINE = 1e-7


class SeparationError(UserError):
    """The estimates of a logistic model do not exist. `terms` are enough to cause that."""

    def __init__(self, message: str, terms: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.terms = terms


def refuse_separation(model: Model, outcome: str) -> None:
    """Raise `SeparationError` if some weighted sum of the columns sorts the 0/1 outcome."""
    terms = [term for term, columns in model.terms.items() if columns]
    if not _separates(model, terms):
        return
    for term in terms[::-1]:
        fewer = [other for other in terms if other != term]
        if fewer and _separates(model, fewer):
            terms = fewer
    cause = f"{listed(terms)} {'predicts' if len(terms) == 1 else 'together predict'}"
    raise SeparationError(
        f"{cause} `{outcome}` without error in some or all of the rows. This is called "
        "separation: the best slope is infinite, so there is no odds ratio to report. Look for a "
        "group in which everyone has the same outcome, or a predictor that the outcome was "
        "computed from. Merge that group with another, or leave the predictor out.",
        tuple(terms),
    )


def _separates(model: Model, terms: list[str]) -> bool:
    """Whether a direction has every event on or above 0, every other case on or below, not all 0.

    This is a linear programme. It starts with a few rows and adds those that its solution
    contradicts, so that its size does not grow with the data.
    """
    from scipy.optimize import linprog

    wanted = {column for term in terms for column in model.terms[term]}
    used = [j for j, name in enumerate(model.columns) if name in wanted or j in model.intercept]
    signed = np.linalg.qr(model.x[:, used])[0] * (model.n**0.5 * (2 * model.y - 1))[:, None]
    gain = signed.mean(axis=0)
    active = np.arange(0, model.n, max(1, model.n // _ROWS_ADDED))
    while True:
        direction = linprog(-gain, -signed[active], np.zeros(len(active)), bounds=(-1, 1)).x
        margins = signed @ direction
        contradicted = np.setdiff1d(np.flatnonzero(margins < -_ON_THE_LINE), active)
        if not len(contradicted):
            return bool(margins.max() > 1e-3)
        worst = np.argsort(margins[contradicted])[:_ROWS_ADDED]
        active = np.append(active, contradicted[worst])

"""Is the residuals' variance constant?"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from helpers.errors import UserError
from helpers.formulas import qr
from helpers.formulas.model import Model
from helpers.formulas.outliers import studentised_residuals
from helpers.formulas.reading import Fit, with_residuals
from helpers.formulas.results import Result


@dataclass(frozen=True, repr=False)
class ChiSquareTest(Result):
    """A chi-square test."""

    statistic: float
    df: int
    pvalue: float


@dataclass(frozen=True, repr=False)
class SpreadLevel(Result):
    """The line of ln|studentised residual| on ln(fitted), and the power 1 - slope it suggests."""

    power: float
    slope: float
    intercept: float
    n_left_out: int


def chi_square(statistic: float, df: int) -> ChiSquareTest:
    statistic = max(statistic, 0.0)
    return ChiSquareTest(statistic, df, special.chdtrc(df, statistic))


def breusch_pagan(fit: Fit, *, studentised: bool = True) -> ChiSquareTest:
    """Test whether the squared residuals depend on the predictors, as R's `bptest` does.

    The studentised (Koenker) form is n R² of that regression. The original form is half its
    SS_regression, and trusts the errors to be normal. A weighted fit is judged by √w · e.
    """
    model = with_residuals(fit)
    return _regress_squares(model, model.x, studentised)


def ncv_test(fit: Fit) -> ChiSquareTest:
    """The original Breusch-Pagan test against the fitted values, as R's `ncvTest` does."""
    model = with_residuals(fit)
    return _regress_squares(model, model.fitted, studentised=False)


def _regress_squares(model: Model, on: np.ndarray, studentised: bool) -> ChiSquareTest:
    """statsmodels' `het_breuschpagan` parts from R where predictors differ much in size."""
    squares = model.weighted_residuals**2
    r = qr.triangle(np.ones(model.n), on, squares / squares.mean())
    kept, small = qr.solve(r, range(len(r) - 1))
    if len(kept) == 1:
        raise UserError("The model has no predictor for the variance to depend on.")
    ss_regression, ss_total = np.sum(small[1:-1, -1] ** 2), np.sum(small[1:, -1] ** 2)
    if ss_total < 1e-20 * model.n:  # every residual has the same size
        return chi_square(0, len(kept) - 1)
    statistic = model.n * ss_regression / ss_total if studentised else ss_regression / 2
    return chi_square(statistic, len(kept) - 1)


def spread_level(fit: Fit) -> SpreadLevel:
    """The power of the outcome that would steady its variance, as R's `spreadLevelPlot` finds it.

    A power near 1 asks for no change, and near 0 for the log. Cases with no logarithm (a fitted
    value of 0 or less, or a residual of 0) are left out and counted.
    """
    model = with_residuals(fit)
    spread = np.abs(studentised_residuals(model))
    usable = (model.fitted > 0) & (spread > 1e-12) & np.isfinite(spread)
    level = np.log(model.fitted[usable])
    if len(level) < 3 or np.ptp(level) < 1e-12:
        raise UserError(
            "A spread-level line needs fitted values that are above 0 and vary. Add a constant "
            "to the outcome if it is negative."
        )
    intercept, slope = _huber_line(level, np.log(spread[usable]))
    return SpreadLevel(1 - slope, slope, intercept, model.n - len(level))


def _huber_line(x: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    """Huber's robust line with the stopping rule of R's `rlm`; statsmodels' differs by 1e-4."""

    def line(weights: np.ndarray) -> tuple[float, float]:
        mean_x, mean_y = np.average(x, weights=weights), np.average(y, weights=weights)
        weighted = weights * (x - mean_x)
        slope = weighted @ (y - mean_y) / (weighted @ (x - mean_x))
        return mean_y - slope * mean_x, slope

    intercept, slope = line(np.ones(len(x)))
    residuals = y - intercept - slope * x
    for _ in range(20):
        bend = 1.345 * np.median(np.abs(residuals)) / 0.6745
        if bend == 0:
            break
        intercept, slope = line(bend / np.maximum(np.abs(residuals), bend))
        previous, residuals = residuals, y - intercept - slope * x
        if np.linalg.norm(previous - residuals) <= 1e-4 * np.linalg.norm(previous):
            break
    return intercept, slope

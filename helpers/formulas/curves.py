"""A test for curvature, polynomials, and their turning points."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.polynomial import Polynomial

from helpers.errors import UserError
from helpers.formulas import syntax
from helpers.formulas.f_tests import Comparison, against
from helpers.formulas.grids import require_numeric
from helpers.formulas.guards import numbers
from helpers.formulas.model import Model
from helpers.formulas.prediction import predict_grid
from helpers.formulas.reading import Fit, read_fit, with_equal_variance
from helpers.formulas.results import Table, table


def curvature_test(fit: Fit) -> Comparison:
    """Tukey's test: compare the model with one that also has its own fitted values, squared.

    This is an F test, as in Ramsey's RESET. R's `residualPlots` refers the root of the same F to
    the normal curve, so its p is a little smaller.
    """
    model = with_equal_variance(fit)
    fitted = model.fitted - model.fitted.mean() * model.has_intercept
    return against(model.with_columns(fitted**2), model.ss_residual, model.rank)


def orthogonal_polynomial(x: Any, degree: int) -> Table:
    """Powers of x made uncorrelated and of unit length, as R's `poly` gives them."""
    values = numbers(x, "x")
    if np.isnan(values).any():
        raise UserError("`x` has missing values. Drop the model's incomplete rows first.")
    if not 1 <= degree < len(np.unique(values)):
        raise UserError(
            f"`degree` is {degree}, but it must be from 1 to one less than the "
            f"{len(np.unique(values))} distinct values of `x`."
        )
    z = (values - values.mean()) / values.std()
    q, r = np.linalg.qr(np.vander(z, degree + 1, increasing=True))
    basis = (q * np.sign(r.diagonal()))[:, 1:]
    index = x.index if isinstance(x, pd.Series) else None
    return table(basis, index, columns=[f"degree{power + 1}" for power in range(degree)])


def turning_point(b1: float, b2: float) -> float:
    """Where b0 + b1 x + b2 x² turns: -b1 / (2 b2). If x was centred, add its mean back."""
    if b2 == 0:
        raise UserError("`b2` is 0, so the curve is a straight line and never turns.")
    return float(-b1 / (2 * b2))


def turning_points(fit: Fit, variable: str) -> Table:
    """Where a fitted polynomial in one variable turns, with the other predictors held typical.

    Returns
    -------
    DataFrame
        A row per turn, perhaps none: `x`, the `fit` there, its `kind` ("maximum" or "minimum"),
        and whether it is `in_range` of the data.
    """
    model = read_fit(fit)
    require_numeric(model, variable)
    low, high = model.data[variable].min(), model.data[variable].max()
    degree = _degree(model, variable)
    x = np.linspace(low, high, 2 * degree + 3)
    y = predict_grid(model, {variable: x})["fit"].to_numpy()
    curve = Polynomial.fit(x, np.nan_to_num(y), degree)
    if degree < 2 or not np.allclose(curve(x), y, rtol=1e-9, atol=1e-7 * np.ptp(y)):
        raise UserError(
            f"The model is not a curved polynomial in `{variable}`. Write its powers in the "
            f"formula, as in `{variable} + I({variable}**2)`, not as columns of their own."
        )
    roots = curve.deriv().roots()
    turns = np.sort(roots[np.isreal(roots)].real)
    columns = {
        "x": turns,
        "fit": curve(turns),
        "kind": np.where(curve.deriv(2)(turns) < 0, "maximum", "minimum"),
        "in_range": (low <= turns) & (turns <= high),
    }
    return table(columns, notes=model.notes)


def _degree(model: Model, variable: str) -> int:
    return max(
        sum(
            power
            for each in term.expressions
            for base, power in each.powers.items()
            if variable in syntax.expression(base).variables
        )
        for term in model.term_info.values()
    )

"""t tests and confidence intervals, for one coefficient or any combination of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from helpers.formulas.guards import require_alpha, require_dict, require_level, require_positive
from helpers.formulas.model import Model
from helpers.formulas.reading import Fit, find_column, read_fit
from helpers.formulas.results import Result, Table, table


@dataclass(frozen=True, repr=False)
class TTest(Result):
    """Two-sided t test that an estimate's true size is `value`, with its confidence interval."""

    estimate: float
    se: float
    value: float
    statistic: float
    df: int
    pvalue: float
    ci_low: float
    ci_high: float


def critical_t(df: float, *, alpha: float = 0.05) -> float:
    """The size that t must reach in a two-sided test at `alpha`."""
    require_alpha(alpha)
    require_positive(df=df)
    return float(-special.stdtrit(df, alpha / 2))


def two_sided_p(t: Any, df: float) -> Any:
    return 2 * special.stdtr(df, -np.abs(t))


def t_columns(estimate: Any, se: Any, df: float, level: float, value: float = 0) -> dict[str, Any]:
    """t = (estimate - value) / se, its p, and the interval estimate ± critical t · se."""
    require_level(level)
    with np.errstate(divide="ignore", invalid="ignore"):
        t = np.divide(estimate - value, se)
    margin = critical_t(df, alpha=1 - level) * se
    low, high = estimate - margin, estimate + margin
    return {"se": se, "t": t, "df": df, "p": two_sided_p(t, df), "ci_low": low, "ci_high": high}


def t_test(estimate: float, se: float, *, df: int, value: float = 0, level: float = 0.95) -> TTest:
    """Test an estimate against `value`, from its standard error and degrees of freedom."""
    require_positive(se=se)
    test = t_columns(estimate, se, df, level, value)
    return TTest(estimate, se, value, test["t"], df, test["p"], test["ci_low"], test["ci_high"])


def slope_test(fit: Fit, column: str, value: float = 0, *, level: float = 0.95) -> TTest:
    """Test one coefficient of a fit against `value`, which need not be 0."""
    return linear_combination(fit, {column: 1}, value, level=level)


def linear_combination(
    fit: Fit, weights: Mapping[str, float], value: float = 0, *, level: float = 0.95
) -> TTest:
    """Test a weighted sum of coefficients, c'b, whose variance is c' Cov(b) c.

    Parameters
    ----------
    fit
    weights : dict
        The weight of each coefficient, by name: ``{"x": 1, "x:z": 2}`` is b_x + 2 b_xz.
    value, level : float
        The sum under the null hypothesis, and the confidence level.
    """
    model = read_fit(fit)
    require_dict("weights", weights, "{'x': 1, 'x:z': 2}")
    c = np.zeros((1, model.rank))
    for name, weight in weights.items():
        c[0, find_column(model, name)] += weight
    se = standard_errors(model, c)[0]
    return t_test(c[0] @ model.b, se, df=model.df_tests, value=value, level=level)


def standard_errors(model: Model, c: np.ndarray) -> np.ndarray:
    """The root of c' Cov(b) c for each row c."""
    if model.robust_cov is not None:
        return np.sqrt(np.einsum("ij,ij->i", c @ model.cov, c))
    scaled = c @ model.r_inverse
    return model.sigma * np.sqrt(np.einsum("ij,ij->i", scaled, scaled))


def estimable(model: Model, rows: np.ndarray) -> np.ndarray:
    """Design rows cut to the estimated columns; NaN for a row that the data cannot speak to."""
    if not model.aliased:
        return rows
    c = rows[:, model.kept]
    # A row is estimable if it obeys the same exact relations as the data's own columns.
    relations, lengths = _relations(model)
    scaled = rows / lengths
    gap = np.abs(scaled - scaled[:, model.kept] @ relations).max(axis=1)
    c[gap > 1e-7 * np.abs(scaled).max(axis=1)] = np.nan
    return c


def _relations(model: Model) -> tuple[np.ndarray, np.ndarray]:
    """Each design column as a sum of the estimated ones, all scaled to 1; and their lengths."""
    lengths = np.linalg.norm(model.triangle[:, : model.ones], axis=0)
    lengths[lengths == 0] = 1
    unit = model.triangle[:, : model.ones] / lengths
    return np.linalg.lstsq(unit[:, model.kept], unit, rcond=1e-15)[0], lengths


def entangled(model: Model, aliased: Sequence[str]) -> list[str]:
    """The estimated columns that are part of an exact relation with one of these aliased ones.

    Their coefficients change with the choice of the column to drop, so they mean nothing alone.
    """
    if not aliased:
        return []
    weights = _relations(model)[0][:, [model.names.index(name) for name in aliased]]
    return [name for name, row in zip(model.columns, weights, strict=True) if abs(row).max() > 1e-7]


def estimates(model: Model, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """The estimates `rows` · b, their standard errors, and the notes that go with them."""
    c = estimable(model, rows)
    estimate = c @ model.b
    notes = list(model.notes)
    if np.isnan(estimate).any():
        notes.append("NaN cannot be estimated: it depends on a dropped column or an empty cell.")
    return estimate, standard_errors(model, c), notes


def estimate_rows(model: Model, rows: np.ndarray, name: str, index: Any, level: float) -> Table:
    """A table of the estimates `rows` · b, called `name`, with their tests and intervals."""
    estimate, se, notes = estimates(model, rows)
    return table({name: estimate, **t_columns(estimate, se, model.df_tests, level)}, index, notes)

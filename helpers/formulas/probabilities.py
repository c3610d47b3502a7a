"""A logistic model's results as probabilities."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import special

from helpers.formulas.grids import crossed, design_rows, typical_rows
from helpers.formulas.guards import require_dict
from helpers.formulas.inference import estimable
from helpers.formulas.logit import LogisticFit, LogisticModel, read_logistic
from helpers.formulas.odds import z_columns
from helpers.formulas.results import Table, table


def predicted_probabilities(
    fit: LogisticFit, at: Mapping[str, Any], *, level: float = 0.95
) -> Table:
    """The probability of the event at each combination of the values in `at`.

    Other numbers are held at their means, and other groups at their shares of the cases.

    Returns
    -------
    DataFrame
        The columns of `at`, then `probability`, `ci_low` and `ci_high`.
    """
    model = read_logistic(fit)
    require_dict("at", at, "{'age': [30, 60]}")
    points = crossed(at)
    rows = estimable(model.linear, typical_rows(model.linear, points, "proportional"))
    logits = rows @ model.b
    ends = z_columns(logits, _standard_errors(model, rows), level)
    result = {"probability": logits, "ci_low": ends["ci_low"], "ci_high": ends["ci_high"]}
    columns = {name: special.expit(values) for name, values in result.items()}
    return table(points.assign(**columns), notes=model.notes)


def marginal_effects(fit: LogisticFit, *, level: float = 0.95) -> Table:
    """How each variable changes the probability, averaged over the cases.

    For a number it is the slope of the probability. For a group, or a number with two values, it
    is the difference from the first level. Products and powers of the variable change with it.

    Returns
    -------
    DataFrame
        `effect`, with `se` by the delta method, `z`, `p`, `ci_low` and `ci_high`.
    """
    model = read_logistic(fit)
    linear = model.linear
    found = {}
    for name in linear.variables:
        levels = linear.factors.get(name) or _up_to_three(linear.data[name].to_numpy())
        if name in linear.factors or len(levels) == 2:
            base, base_gradient = _mean_probability(model, name, levels[0])
            for value in levels[1:]:
                mean, gradient = _mean_probability(model, name, value)
                label = f"{name}[{value}]" if name in linear.factors else name
                found[label] = mean - base, gradient - base_gradient
        elif len(levels) > 2:
            found[name] = _mean_slope(model, name)
    effects = np.array([effect for effect, _ in found.values()])
    gradients = np.reshape([gradient for _, gradient in found.values()], (-1, len(model.b)))
    tests = z_columns(effects, _standard_errors(model, gradients), level)
    return table({"effect": effects, **tests}, list(found), model.notes)


def _up_to_three(values: np.ndarray) -> list[float]:
    """The least and the greatest value, and one between them if there is any."""
    low, high = values.min(), values.max()
    between = (values > low) & (values < high)
    return sorted({low, values[between.argmax()], high})


def _standard_errors(model: LogisticModel, rows: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("ij,ij->i", rows @ model.cov, rows))


def _own_column(model: LogisticModel, name: str) -> int | None:
    """The column that is the variable itself, if no other column is made from it."""
    linear = model.linear
    terms = [term for term, used in linear.term_variables.items() if name in used]
    is_plain = terms == [name] and name in linear.columns and not linear.aliased
    return linear.columns.index(name) if is_plain else None


def _rows_with(model: LogisticModel, name: str, values: Any) -> np.ndarray:
    """The design with one variable set to these values."""
    linear = model.linear
    if (column := _own_column(model, name)) is None:
        return estimable(linear, design_rows(linear, linear.data.assign(**{name: values})))
    rows = linear.x.copy()
    rows[:, column] = values
    return rows


def _mean_probability(model: LogisticModel, name: str, value: Any) -> tuple[float, np.ndarray]:
    rows = _rows_with(model, name, value)
    p = special.expit(rows @ model.b)
    return p.mean(), (p * (1 - p)) @ rows / model.n


def _change_per_unit(model: LogisticModel, name: str) -> np.ndarray:
    """The derivative of each design row with respect to one variable."""
    if (column := _own_column(model, name)) is not None:
        return np.eye(len(model.b))[[column]]
    values = model.linear.data[name].to_numpy(dtype=float)
    # The step never crosses 0, where a log or a root ends, nor the range, where a spline does.
    step = 1e-5 * np.clip(np.abs(values), 1e-3 * values.std(), values.std())
    above, below = values + step, np.where(np.abs(values) <= step, values, values - step)
    above, below = np.minimum(above, values.max()), np.maximum(below, values.min())
    change = _rows_with(model, name, above) - _rows_with(model, name, below)
    return change / (above - below)[:, None]


def _mean_slope(model: LogisticModel, name: str) -> tuple[float, np.ndarray]:
    change = _change_per_unit(model, name)
    p, slopes = model.fitted, change @ model.b
    variances = p * (1 - p)
    gradient = variances @ np.broadcast_to(change, model.linear.x.shape)
    gradient += (variances * (1 - 2 * p) * slopes) @ model.linear.x
    return (variances * slopes).mean(), gradient / model.n

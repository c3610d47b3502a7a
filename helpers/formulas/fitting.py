"""Fitting a formula with statsmodels, guarded against its silent surprises."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from patsy import PatsyError
from statsmodels.regression.linear_model import OLS, WLS

from helpers.errors import UserError
from helpers.formulas import syntax
from helpers.formulas.guards import numbers, require_known
from helpers.formulas.language import SCOPE, Formula, translate, with_level
from helpers.formulas.terms import level_text
from helpers.messages import listed

_UNDEFINED = "a term is undefined or infinite in some rows, as the log of 0 or less is"
MOST_GROUPS = 1000


def _require_formula_and_data(formula: Any, data: Any) -> None:
    if not isinstance(formula, str) or not isinstance(data, pd.DataFrame):
        raise UserError("Pass a formula as text, such as 'y ~ x', and the data as a data frame.")


def formula_columns(formula: str, data: pd.DataFrame) -> list[str]:
    """The columns of `data` that a formula names, the outcome first.

    Raises
    ------
    UserError
        If the formula names anything that is neither a column nor a formula function.
    """
    _require_formula_and_data(formula, data)
    return translate(formula if "~" in formula else f"~ {formula}", data.columns).columns


def complete_cases(data: pd.DataFrame, *formulas: str) -> pd.DataFrame:
    """The rows with no gap in any column of these formulas: fit models to compare on these."""
    return data.dropna(subset=[name for f in formulas for name in formula_columns(f, data)])


def ols(formula: str, data: pd.DataFrame, *, weights: str | None = None) -> Any:
    """Fit a linear model, as `smf.ols(formula, data).fit()` does, with guards.

    Names must be columns. A power outside `I()` is refused. Whole numbers cannot overflow in a
    power, `center()` uses the rows that are fitted, and levels with no case are dropped.

    Parameters
    ----------
    formula : str
        In Python's or R's spelling, as `docs/formulas.md` lists.
    data : DataFrame
    weights : str, optional
        The column of weights, each proportional to 1 / the variance of its case.

    Returns
    -------
    A statsmodels result.
    """
    return ols_model(formula, data, weights=weights).fit()


def ols_model(formula: str, data: pd.DataFrame, *, weights: str | None = None) -> Any:
    """`ols`, not yet fitted. Every function here accepts it, which saves time on large data."""
    _require_formula_and_data(formula, data)
    if weights is not None and not isinstance(weights, str):
        raise UserError("`weights` takes a column's name. Store the weights in the data first.")
    also = [] if weights is None else [weights]
    checked = translate(formula, data.columns, besides=also)
    if len(syntax.parse(checked.code).lhs_termlist) != 1:
        raise UserError(f"`{formula}` needs one outcome to the left of `~`, as in `y ~ x`.")
    for name in also:
        require_known(name, data.columns, "column", "The data set")
    columns = list(dict.fromkeys([*checked.columns, *also]))
    gaps = {name: data[name].isna().to_numpy() for name in columns}
    complete = ~np.any(list(gaps.values()), axis=0)
    if not complete.any():
        emptiest = max(gaps, key=lambda name: gaps[name].sum())
        raise UserError(f"No row is complete on the model's columns. `{emptiest}` has most gaps.")
    used = data if complete.all() else data[complete]
    case_weights = None if weights is None else numbers(used[weights], weights)
    if case_weights is not None and (case_weights < 0).any():
        raise UserError(f"`{weights}` holds a negative weight. Weights must be 0 or more.")
    model = build(_with_levels_named(checked, used), _ready(used, checked), case_weights, {})
    model.complete_rows = complete  # lets `read_fit` say which rows were left out
    return model


def _with_levels_named(formula: Formula, data: pd.DataFrame) -> str:
    """The code, with the level itself wherever `Treatment(...)` or `Sum(...)` gives its code."""
    renamed = {}
    for each in formula.predictors:
        if (name := each.grouped_column) and (chosen := each.chosen_level) is not None:
            level = _level_meant(chosen, name, data)
            if level != chosen:
                renamed[each.code] = with_level(each, level)
    return formula.written_out(renamed) if renamed else formula.code


def _level_meant(chosen: Any, name: str, data: pd.DataFrame) -> Any:
    # patsy takes a whole number that is not a level for a position, counted from 0.
    levels = data[name].drop_duplicates().tolist()
    labels = data.attrs.get("value_labels", {}).get(name, {})
    for level in (labels.get(chosen), chosen):
        if level in levels:
            return level
    if spelt_alike := [level for level in levels if level_text(level) == level_text(chosen)]:
        return spelt_alike[0]
    if isinstance(chosen, int) and not labels and isinstance(levels[0], str):
        return chosen
    raise UserError(
        f"`{name}` has no level `{chosen}` in the rows used. It has "
        f"{listed(map(level_text, levels))}."
    )


def _ready(data: pd.DataFrame, formula: Formula) -> pd.DataFrame:
    """The data with types that patsy will not misread."""
    columns, outcome, predictors = formula.columns, formula.outcomes[0], formula.predictors
    data = without_unused_levels(data, columns)
    functions = set().union(outcome.names, *(each.names for each in predictors)) - set(columns)
    if hiding := [name for name in functions if name in data]:
        data = data.drop(columns=hiding)
    grouping = syntax.variables_of(each for each in predictors if each.makes_groups)
    for name in columns:
        column = data[name]
        kind = column.dtype.kind
        if name == outcome.column and kind not in "iufb":
            raise UserError(f"The outcome `{name}` holds text or categories. It must be numbers.")
        if (kind in "iuf" and name not in grouping) or (kind == "b" and name in outcome.variables):
            if column.dtype != float:
                data[name] = column.astype(float)
        elif (groups := column.nunique()) > MOST_GROUPS and _is_grouped(name, kind, predictors):
            raise UserError(
                f"`{name}` would be {groups:,} groups; the limit is {MOST_GROUPS:,}. Is it an id, "
                "a date, or numbers stored as text?"
            )
        elif kind in "iufb":
            data[name] = column.to_numpy()  # patsy cannot read pandas' nullable types
    return data


def _is_grouped(name: str, kind: str, predictors: list[syntax.Expression]) -> bool:
    """Whether each value makes a group, as it does in `C(x)` and does not in `C(x > 2)`."""
    return kind not in "iuf" or any(
        name in each.variables and each.makes_groups and not each.compares for each in predictors
    )


def without_unused_levels(data: pd.DataFrame, columns: Any) -> pd.DataFrame:
    """A copy in which these columns have no category that no row belongs to."""
    data = data.copy(deep=False)
    for name in columns:
        column = data[name]
        if isinstance(column.dtype, pd.CategoricalDtype) and not column.array.value_counts().all():
            data[name] = column.cat.remove_unused_categories()
    return data


def build(formula: str, data: pd.DataFrame, weights: np.ndarray | None, outside: dict) -> Any:
    """An unfitted statsmodels model of complete rows. `outside` holds names not in the data."""
    kind, options = (OLS, {}) if weights is None else (WLS, {"weights": weights})
    make = partial(kind.from_formula, formula, data, missing="raise", **options)
    try:
        with np.errstate(all="ignore"):
            # The formula sees its caller's names. No `eval_env` suits statsmodels 0.14 and 0.15.
            model = eval("_make()", SCOPE | outside | {"_make": make})
        if np.isfinite(model.endog).all():
            return model
        cause = _UNDEFINED
    except Exception as error:  # patsy and statsmodels share no base class
        cause = error.message if isinstance(error, PatsyError) else str(error)
        if "missing values" in cause or "inf or nans" in cause:
            cause = _UNDEFINED
    raise UserError(f"`{formula}` cannot be fitted: {cause.rstrip('.')}.")

"""From a statsmodels result to a `Model`, and what a statistic may require of one."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from patsy import DesignInfo
from statsmodels.regression.linear_model import OLS, WLS, RegressionResults

from helpers.errors import UserError
from helpers.formulas import syntax
from helpers.formulas.fitting import build, without_unused_levels
from helpers.formulas.guards import names, require_known
from helpers.formulas.model import Model
from helpers.formulas.names import labels_of
from helpers.formulas.terms import Term, read_name, term_of_column, terms_of_design
from helpers.messages import listed

Fit = Any  # a statsmodels OLS or WLS result, such a model not yet fitted, or a Model
_ALREADY_READ: WeakKeyDictionary[Any, Model] = WeakKeyDictionary()


def read_fit(fit: Fit) -> Model:
    """Read a statsmodels fit, once: later calls with the same fit cost nothing.

    The coefficients are estimated afresh by QR. Aliased columns are dropped as R drops them,
    and so are levels with no case and rows with a weight of 0.

    Parameters
    ----------
    fit
        The result of `smf.ols`, `smf.wls`, `sm.OLS` or `sm.WLS`, fitted or not.

    Returns
    -------
    Model
    """
    if isinstance(fit, Model):
        return fit
    result = getattr(fit, "_results", fit)
    source = result.model if isinstance(result, RegressionResults) else result
    if not isinstance(source, WLS):
        seen = type(source).__name__
        raise UserError(
            f"Expected a least squares fit, such as `smf.ols('y ~ x', data).fit()`, not {seen}."
        )
    if result not in _ALREADY_READ:
        _ALREADY_READ[result] = _read(source, result)
    return _ALREADY_READ[result]


def _read(source: Any, result: Any) -> Model:
    model = _from_source(source)
    if getattr(result, "cov_type", "nonrobust") == "nonrobust":
        return _without_empty_levels(model) if model.aliased and model.spec else model
    if model.aliased:
        raise UserError(
            f"{listed(model.aliased)} is an exact combination of other columns, so the robust "
            "standard errors of this fit are not defined. Refit without it."
        )
    order = [source.exog_names.index(name) for name in model.columns]
    model.robust_cov = np.asarray(result.cov_params())[np.ix_(order, order)]
    model.cov_type = result.cov_type
    model.df_robust = int(getattr(result, "df_resid_inference", model.df_residual))
    model.remarks.append(f"Standard errors are robust ({result.cov_type}), with t tests.")
    return model


def design_of(source: Any) -> DesignInfo | None:
    """patsy's recipe for the design of a statsmodels model, if it was made from a formula."""
    # statsmodels 0.14 calls it `design_info`.
    spec = getattr(source.data, "model_spec", None) or getattr(source.data, "design_info", None)
    return spec if isinstance(spec, DesignInfo) else None


def terms_of(fit: Any) -> dict[str, Term]:
    """The terms of any statsmodels fit by name, each with its variables, levels and label."""
    if isinstance(fit, Model):
        return fit.term_info
    source = getattr(fit, "model", fit)
    if (spec := design_of(source)) is None:
        columns = list(source.exog_names)
        return {name: term_of_column(name, {}) for name in _terms(source.exog, columns)[1]}
    terms = terms_of_design(spec, labels_of(_frame(source.data.frame)))
    formula = source.formula if isinstance(source.formula, str) else None
    return {name: terms[name] for name in _terms_of_formula(spec, formula)[1]}


def _from_source(source: Any) -> Model:
    spec = design_of(source)
    formula = source.formula if spec and isinstance(source.formula, str) else None
    columns, design = list(source.exog_names), np.asarray(source.exog, dtype=float)
    if source.endog.ndim != 1 or len(set(columns)) < len(columns):
        raise UserError("The model needs one numeric outcome, and predictors with distinct names.")
    intercept, spans = _terms_of_formula(spec, formula) if spec else _terms(design, columns)
    order = [*intercept, *(j for span in spans.values() for j in span)]
    if order != sorted(order):
        design = design[:, order]

    y = np.asarray(source.endog, dtype=float)
    positions, n_given = _positions(source)
    rows = pd.Index(positions) if source.data.row_labels is None else source.data.row_labels
    weights = None if isinstance(source, OLS) else np.asarray(source.weights, dtype=float)
    if weights is not None and (weights == 0).any():
        used = weights != 0
        y, design, rows = y[used], design[used], rows[used]
        positions, weights = positions[used], weights[used]
    return Model(
        outcome=str(source.endog_names),
        y=y,
        design=design,
        names=tuple(str(columns[j]) for j in order),
        spans={term: [order.index(j) for j in span] for term, span in spans.items()},
        intercept=[0] * len(intercept),
        rows=rows,
        positions=positions,
        weights=None if weights is None or (weights == 1).all() else weights,
        n_dropped=n_given - len(y),
        formula=formula,
        spec=spec,
        frame=_frame(source.data.frame) if spec else None,
    )


def _frame(data: Any) -> pd.DataFrame:
    """The data of a formula fit, with their variable labels. A dictionary of columns has none."""
    return data.copy(deep=False) if isinstance(data, pd.DataFrame) else pd.DataFrame(data)


def _positions(source: Any) -> tuple[np.ndarray, int]:
    """Where the rows used stood in the data given, and how many rows were given."""
    if hasattr(source, "complete_rows"):
        return np.flatnonzero(source.complete_rows), len(source.complete_rows)
    missing = getattr(source.data, "missing_row_idx", [])
    n_given = len(source.endog) + len(missing)
    return np.delete(np.arange(n_given), missing), n_given


def _terms_of_formula(spec: Any, formula: str | None) -> tuple[list[int], dict[str, list[int]]]:
    # patsy moves groups ahead of numbers; put the terms back as they were written.
    written = syntax.parse(formula).rhs_termlist if formula else spec.terms
    terms = sorted(spec.terms, key=lambda term: (len(term.factors), written.index(term)))
    columns = range(len(spec.column_names))
    spans = {term.name(): list(columns[spec.term_slices[term]]) for term in terms}
    return spans.pop("Intercept", []), spans


def _terms(design: np.ndarray, columns: list[Any]) -> tuple[list[int], dict[str, list[int]]]:
    likely = np.flatnonzero((design[:100] == design[0]).all(axis=0) & (design[0] != 0)).tolist()
    constant = [j for j in likely if (design[:, j] == design[0, j]).all()][:1]
    return constant, {str(name): [j] for j, name in enumerate(columns) if j not in constant}


def _without_empty_levels(model: Model) -> Model:
    """Code the groups again if a level has no case, for it would change what the others mean."""
    coded = [info.categories for info in model.spec.factor_infos.values() if info.categories]
    if not model.formula or all(levels in model.factors.values() for levels in coded):
        return model
    data = without_unused_levels(model.data, model.factors)
    fresh = _from_source(rebuild(model, model.formula, data))
    if len(fresh.names) == len(model.names):
        return model
    remarks = [*model.remarks, "Levels with no case were dropped before the groups were coded."]
    return replace(fresh, positions=model.positions, n_dropped=model.n_dropped, remarks=remarks)


def rebuild(model: Model, formula: str, data: pd.DataFrame) -> Any:
    """An unfitted statsmodels model that sees the weights and outside names that `model` saw."""
    outside: dict[str, Any] = {}
    for factor, info in model.spec.factor_infos.items():
        source, seen = syntax.expression(factor.code), info.state["eval_env"].namespace
        names_used = {*source.names, *source.variables}
        outside |= {name: seen[name] for name in names_used if name not in data and name in seen}
    return build(formula, data, model.weights, outside)


def refit(fit: Fit, terms: Iterable[str]) -> Any:
    """Fit only these terms of a model, to the same rows with the same weights.

    Returns
    -------
    A statsmodels result.
    """
    model = read_fit(fit)
    terms = [find_term(model, name) for name in names(terms)]
    if model.spec:
        data = without_unused_levels(model.data, model.factors)
        return rebuild(model, model.formula_of(terms), data).fit()
    columns = [*model.intercept, *(j for term in terms for j in model.spans[term])]
    x = pd.DataFrame(model.design, model.rows, model.names).iloc[:, columns]
    y = pd.Series(model.y, model.rows, name=model.outcome)
    return (OLS(y, x) if model.weights is None else WLS(y, x, model.weights)).fit()


def find_term(model: Model, name: str) -> str:
    """The model's own spelling of a term: `z:x` finds `x:z`, and `g` finds `C(g)`."""
    if name in model.spans:
        return name
    wanted, terms = read_name(str(name)), model.term_info.values()
    variables = sorted(wanted.variables)
    alike = [term for term in terms if sorted(term.variables) == variables and not wanted.levels]
    is_bare = all(part.expression.column for part in wanted.parts)
    for found in ([term for term in alike if term.key == wanted.key], alike * is_bare):
        if len(found) == 1:
            return found[0].name
    require_known(name, model.spans, "term")
    return name


def find_column(model: Model, name: str) -> int:
    """The position of a coefficient among `model.columns`."""
    if name in model.aliased:
        raise UserError(f"`{name}` has no coefficient: it is a combination of other columns.")
    if name not in model.columns:
        wanted = read_name(str(name))
        found = [
            place
            for place, column in enumerate(map(model.column_info.__getitem__, model.columns))
            if column.key == wanted.key and set(column.variables) == set(wanted.variables)
        ]
        if len(found) == 1:
            return found[0]
    require_known(name, model.columns, "coefficient")
    return model.columns.index(name)


def read_several(fits: Any) -> list[Model]:
    """A list or dict of fits, which must share their outcome, rows and weights."""
    if not isinstance(fits, Mapping | list | tuple) or not fits:
        raise UserError("Pass the fitted models as a list, or as a dict from names to models.")
    models = [read_fit(fit) for fit in (fits.values() if isinstance(fits, Mapping) else fits)]
    first = models[0]
    for other in models[1:]:
        pair = f"`{first.label}` and `{other.label}`"
        same_y = np.array_equal(first.y, other.y)
        if first.n != other.n or not (same_y or first.rows.equals(other.rows)):
            raise UserError(
                f"{pair} were fitted to different rows ({first.n} and {other.n} cases), or in "
                "another order, so they cannot be compared. Missing values are the usual cause: "
                "fit both to `complete_cases(data, formula)`, with the larger model's formula."
            )
        if not same_y:
            raise UserError(f"{pair} have different outcome values, so they cannot be compared.")
        if not np.array_equal(first.weighted(first.y), other.weighted(other.y)):
            raise UserError(f"{pair} have different weights, so they cannot be compared.")
    return models


def with_intercept(fit: Fit, what: str) -> Model:
    """Read a fit for a statistic that is defined about the means."""
    model = read_fit(fit)
    if not model.intercept:
        raise UserError(
            f"A model needs an intercept for {what}, and this one has none. Remove `0 +` or "
            "`- 1` from the formula, or use `sm.add_constant`."
        )
    if not model.predictors:
        raise UserError(f"A model needs at least one predictor for {what}.")
    return model


def with_residuals(fit: Fit) -> Model:
    """Read a fit for a statistic that studies its residuals."""
    model = read_fit(fit)
    if model.is_perfect:
        raise UserError(
            "The model fits perfectly, so its residuals are only rounding error. Was the "
            "outcome computed from the predictors?"
        )
    return model


def with_equal_variance(fit: Fit) -> Model:
    """Read a fit for a test that is built from sums of squares."""
    model = read_fit(fit)
    if model.robust_cov is not None:
        raise UserError(
            "This fit has robust standard errors, but tests from sums of squares assume constant "
            "variance. Pass a fit made without `cov_type`, or use the fit's own `f_test`."
        )
    return model

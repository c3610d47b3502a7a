"""What each predictor contributes once the others are held constant."""

import numpy as np
import pandas as pd

from helpers.errors import UserError
from helpers.formulas.guards import require_known
from helpers.formulas.inference import entangled
from helpers.formulas.reading import Fit, find_column, read_fit, read_several, with_intercept
from helpers.formulas.results import Table, table
from helpers.formulas.summaries import coefficients


def betas_from_matrix(correlations: pd.DataFrame, outcome: str) -> pd.Series:
    """Standardised slopes from a labelled correlation matrix: β = R_xx⁻¹ r_xy."""
    correlations = pd.DataFrame(correlations)
    require_known(outcome, correlations.columns, "variable", "The matrix")
    square = correlations.index.equals(correlations.columns) and len(correlations) > 1
    if not (
        square
        and np.allclose(correlations, correlations.T)
        and np.allclose(np.diag(correlations), 1)
    ):
        raise UserError(
            "Pass a whole correlation matrix: symmetric, with 1 on the diagonal and the same "
            "names on its rows and columns, as `data.corr()` gives."
        )
    r_xx = correlations.drop(index=outcome, columns=outcome)
    if np.linalg.eigvalsh(correlations)[0] < -1e-10 or np.linalg.eigvalsh(r_xx)[0] < 1e-12:
        raise UserError(
            "These correlations are impossible together, or one predictor is an exact combination "
            "of others. Check the entries, and that all come from the same rows."
        )
    beta = np.linalg.solve(r_xx, correlations[outcome].drop(outcome))
    return pd.Series(beta, r_xx.index, name="beta")


def r2_from_matrix(correlations: pd.DataFrame, outcome: str) -> float:
    """R² from a labelled correlation matrix: the sum of β · r over the predictors."""
    return float(betas_from_matrix(correlations, outcome) @ correlations[outcome].drop(outcome))


def partial_correlations(fit: Fit) -> Table:
    """Each predictor's correlation with the outcome: alone, and given the other predictors.

    Returns
    -------
    DataFrame
        `zero_order`; `partial` (the others removed from both); `semipartial` (removed from the
        predictor only); their squares `partial2` and `semipartial2`, the second being the gain
        in R² from entering last; `beta`; and the `t` and `p` that test all of these but the first.
    """
    model = with_intercept(fit, "partial correlations")
    unit = model.centred / np.linalg.norm(model.centred, axis=0)
    signed_root_of_gain = (model.b / np.sqrt(np.diag(model.xtx_inverse)))[1:]
    # An aliased number leaves the model, as in R. Groups are still held constant, all of them.
    of_groups = [name for name in model.aliased if model.column_info[name].levels]
    undefined = np.isin(model.predictors, entangled(model, of_groups))
    signed_root_of_gain[undefined] = np.nan
    gain = signed_root_of_gain**2  # the fall in SS_residual when the predictor enters last
    semipartial = signed_root_of_gain / np.sqrt(model.ss_total)
    partial = signed_root_of_gain / np.sqrt(gain + model.ss_residual)
    slopes = coefficients(model).iloc[1:]
    columns = {
        "zero_order": unit[:, -1] @ unit[:, :-1],
        "partial": partial,
        "semipartial": semipartial,
        "partial2": partial**2,
        "semipartial2": semipartial**2,
        **{name: np.where(undefined, np.nan, slopes[name]) for name in ("beta", "t", "p")},
    }
    notes = ["NaN: nothing is left of this predictor once the others are held constant."]
    return table(columns, model.predictors, [*model.notes, *notes * bool(undefined.any())])


def variance_shares(fit: Fit) -> pd.Series:
    """The outcome's variance, split into each term's unique share, `Shared` and `Unexplained`.

    A unique share is the gain in R² from entering last. `Shared` is the rest of R², and is
    negative under suppression. Beside a product term, a share depends on centring and coding.
    """
    model = with_intercept(fit, "shares of variance")
    shares = {}
    for term in model.spans:
        ss_without = model.fit_terms(other for other in model.spans if other != term)[0]
        shares[term] = max(ss_without - model.ss_residual, 0) / model.ss_total
    rest = {"Shared": model.r2 - sum(shares.values()), "Unexplained": 1 - model.r2}
    return pd.concat([pd.Series(shares), pd.Series(rest)]).rename("share")


def added_variable(fit: Fit, column: str) -> Table:
    """A predictor `x` and the outcome `y`, each with the other predictors regressed out.

    The slope of `y` on `x` is the predictor's b, and their correlation is its partial r.
    """
    model = read_fit(fit)
    j = find_column(model, column)
    x_left = model.x @ model.xtx_inverse[j] / model.xtx_inverse[j, j]
    return table({"x": x_left, "y": model.residuals + model.b[j] * x_left}, model.rows, model.notes)


def component_residual(fit: Fit, column: str) -> Table:
    """A predictor `x`, its `component` b · x, and the partial residual `y` = e + b · x.

    For a variable that enters through several terms, such as its powers, the component is the
    sum of those that are made from it alone.
    """
    model = read_fit(fit)
    own = [term for term, used in model.term_variables.items() if set(used) == {column}]
    if own and column in model.numeric:
        x = model.data[column].to_numpy(dtype=float)
        columns = [model.columns.index(name) for term in own for name in model.terms[term]]
    else:
        columns = [find_column(model, column)]
        x = model.x[:, columns[0]]
    component = model.x[:, columns] @ model.b[columns]
    values = {"x": x, "component": component, "y": model.residuals + component}
    return table(values, model.rows, model.notes)


def slope_changes(crude: Fit, adjusted: Fit) -> Table:
    """How the slopes that two models share move when further predictors are held constant.

    `percent_change` is relative to the size of the crude slope. Both models must have the same
    rows, or the change could come from the cases.
    """
    first, second = read_several([crude, adjusted])
    shared = [name for name in first.predictors if name in second.predictors]
    if not shared:
        raise UserError(f"`{first.label}` and `{second.label}` have no predictor in common.")
    before, after = coefficients(first).loc[shared], coefficients(second).loc[shared]
    change = after["b"] - before["b"]
    columns = {
        "b_crude": before["b"],
        "p_crude": before["p"],
        "b_adjusted": after["b"],
        "p_adjusted": after["p"],
        "change": change,
        "percent_change": 100 * change / before["b"].abs(),
        "reverses": before["b"] * after["b"] < 0,
    }
    return table(columns, shared, second.notes)

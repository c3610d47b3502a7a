"""The coefficient table and the summary of a fit."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from helpers.errors import UserError
from helpers.formulas.guards import require_positive, require_r2, residual_df
from helpers.formulas.inference import t_columns
from helpers.formulas.model import Model
from helpers.formulas.reading import Fit, read_fit, rebuild, with_intercept
from helpers.formulas.results import Result, Table, table
from helpers.messages import listed


@dataclass(frozen=True, repr=False)
class FitSummary(Result):
    """How well a model fits.

    `f` and `pvalue` test all k slopes. `sigma` is the standard error of estimate and `cv` is
    sigma as a percentage of the outcome's mean. `aic` and `bic` count sigma as a parameter, as
    R's `AIC` does; the `_step` pair is n ln(SS_residual / n) plus the penalty, as in R's `step`.
    """

    n: int
    k: int
    df_residual: int
    r: float
    r2: float
    adj_r2: float
    predicted_r2: float
    sigma: float
    f: float
    pvalue: float
    ss_regression: float
    ss_residual: float
    ss_total: float
    ms_residual: float
    press: float
    mae: float
    cv: float
    loglik: float
    aic: float
    bic: float
    aic_step: float
    bic_step: float
    aic_statsmodels: float
    bic_statsmodels: float
    notes: tuple[str, ...]


def adjusted_r2(r2: float, *, n: int, k: int) -> float:
    """R² corrected for what k useless predictors would explain by chance."""
    require_r2(r2=r2)
    return float(1 - (1 - r2) * (n - 1) / residual_df(n, k))


def slope_se(sigma: float, *, sxx: float, tolerance: float = 1) -> float:
    """Standard error of a slope. `tolerance` is 1 - R² of the predictor on the others."""
    require_positive(sigma=sigma, sxx=sxx, tolerance=tolerance)
    require_r2(tolerance=tolerance)
    return float(sigma / np.sqrt(sxx * tolerance))


def beta_from_b(b: float, *, sd_x: float, sd_y: float) -> float:
    """A slope in standard deviations."""
    require_positive(sd_x=sd_x, sd_y=sd_y)
    return float(b * sd_x / sd_y)


def b_from_beta(beta: float, *, sd_x: float, sd_y: float) -> float:
    """A standardised slope in the variables' own units."""
    require_positive(sd_x=sd_x, sd_y=sd_y)
    return float(beta * sd_y / sd_x)


def coefficients(fit: Fit, *, level: float = 0.95, robust: bool = False) -> Table:
    """The coefficient table.

    Parameters
    ----------
    fit
    level : float
    robust : bool
        Use HC3 standard errors, which do not assume constant variance.

    Returns
    -------
    DataFrame
        `b`, `se`, `t`, `p`, `ci_low`, `ci_high`, and `beta` = b · sd(column) / sd(y).
    """
    model = read_fit(fit)
    se = np.sqrt(np.diag(hc3_covariance(model) if robust else model.cov))
    tests = t_columns(model.b, se, model.df_residual if robust else model.df_tests, level)
    del tests["df"]
    beta = np.full(model.rank, np.nan)
    if model.intercept:
        spread = np.linalg.norm(model.centred, axis=0)
        beta[1:] = model.b[1:] * spread[:-1] / spread[-1]
    notes = [*model.notes, *["Standard errors are robust (HC3), with t tests."] * robust]
    return table({"b": model.b, **tests, "beta": beta}, model.columns, notes)


def hc3_covariance(model: Model) -> np.ndarray:
    """The covariance of the coefficients that does not assume constant variance."""
    if (model.leverage == 1).any():
        rows = listed(model.rows[model.leverage == 1])
        raise UserError(f"HC3 standard errors are undefined, because row {rows} has leverage 1.")
    scores = model.q * deleted_residuals(model)[:, None]
    return model.r_inverse @ (scores.T @ scores) @ model.r_inverse.T


def deleted_residuals(model: Model) -> np.ndarray:
    """Each case's error when predicted from the others: e / (1 - h). NaN at leverage 1."""
    return model.weighted_residuals / np.where(model.leverage < 1, 1 - model.leverage, np.nan)


def z_scored_coefficients(fit: Fit) -> pd.Series:
    """Coefficients after z-scoring y and the numeric variables, then forming products and powers.

    With an interaction or a curve these are the standardised slopes to report; the `beta` of
    `coefficients` standardises the product column itself. Groups keep their codes.
    """
    model = with_intercept(fit, "standardised slopes")
    if not model.formula:
        return coefficients(model)["beta"].fillna(0)

    def z(values: Any) -> Any:
        deviation = values - np.average(values, weights=model.weights)
        variance = np.average(deviation**2, weights=model.weights) * model.n / (model.n - 1)
        return deviation / (np.sqrt(variance) or 1)

    for each in (each for term in model.term_info.values() for each in term.expressions):
        if set(each.variables) & set(model.numeric) and not each.is_product:
            raise UserError(
                f"`{each.code}` has no meaning on z scores. Store it as a column first."
            )
    data = model.data.assign(_z=z(model.y), **{v: z(model.data[v]) for v in model.numeric})
    scored = read_fit(rebuild(model, f"_z ~ {' + '.join(model.spans)}", data))
    return pd.Series(scored.b, scored.columns, name="beta")


def information(model: Model, ss_residual: Any, rank: Any) -> dict[str, Any]:
    """Log-likelihood, AIC and BIC of models of the same cases, from SS_residual and rank."""
    n = model.n
    with np.errstate(divide="ignore"):
        misfit = n * np.log(ss_residual / n)
    log_weights = 0 if model.weights is None else np.log(model.weights).sum()
    loglik = (log_weights - misfit - n * (np.log(2 * np.pi) + 1)) / 2
    return {
        "loglik": loglik,
        "aic": -2 * loglik + 2 * (rank + 1),
        "bic": -2 * loglik + np.log(n) * (rank + 1),
        "aic_step": misfit + 2 * rank,
        "bic_step": misfit + np.log(n) * rank,
    }


def fit_summary(fit: Fit) -> FitSummary:
    """R², the overall F test, the error of estimate and the information criteria of a fit."""
    model = read_fit(fit)
    f = _overall_f(model)
    press = np.sum(deleted_residuals(model) ** 2)
    criteria = information(model, model.ss_residual, model.rank)
    mean = np.average(model.y, weights=model.weights)
    undefined = ["PRESS is undefined, because a case has leverage 1."] if np.isnan(press) else []
    return FitSummary(
        n=model.n,
        k=model.k,
        df_residual=model.df_residual,
        r=np.sqrt(model.r2),
        r2=model.r2,
        adj_r2=1 - (1 - model.r2) * (model.n - model.has_intercept) / model.df_residual,
        predicted_r2=1 - press / model.ss_total,
        sigma=model.sigma,
        f=f,
        pvalue=special.fdtrc(model.k, model.df_tests, f),
        ss_regression=model.ss_regression,
        ss_residual=model.ss_residual,
        ss_total=model.ss_total,
        ms_residual=model.ms_residual,
        press=press,
        mae=np.abs(model.weighted_residuals).mean(),
        cv=100 * model.sigma / mean if mean else np.nan,
        **criteria,
        aic_statsmodels=criteria["aic"] - 2,
        bic_statsmodels=criteria["bic"] - np.log(model.n),
        notes=(*model.notes, *undefined),
    )


def _overall_f(model: Model) -> float:
    if model.k == 0:
        return np.nan
    if model.robust_cov is None:
        return model.ss_regression / model.k / model.ms_residual if model.ms_residual else np.inf
    slopes = slice(len(model.intercept), None)
    b, cov = model.b[slopes], model.robust_cov[slopes, slopes]
    se = np.sqrt(cov.diagonal())
    if len(b) != model.k or not se.all() or np.linalg.eigvalsh(cov / np.outer(se, se))[0] < 1e-12:
        return np.nan
    return b @ np.linalg.solve(cov, b) / model.k  # Wald's form of the same test

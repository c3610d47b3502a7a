"""Odds ratios, the fit of a logistic model, and tests of its blocks."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from helpers.errors import UserError
from helpers.formulas.f_tests import compare
from helpers.formulas.guards import require_level, require_option
from helpers.formulas.logit import LogisticFit, LogisticModel, maximise, read_logistic
from helpers.formulas.results import Result, Table, table
from helpers.formulas.robust import block_columns, wald_chi_square


@dataclass(frozen=True, repr=False)
class BlockChiSquare(Result):
    """χ² test of a block of predictors. `method` is "likelihood ratio" or "Wald"."""

    statistic: float
    df: int
    pvalue: float
    method: str


@dataclass(frozen=True, repr=False)
class LogisticSummary(Result):
    """How well a logistic model fits.

    `chi2` and `pvalue` test all k slopes. `auc` is the chance that a case with the event has a
    higher fitted probability than a case without it.
    """

    n: int
    events: int
    k: int
    df_residual: int
    deviance: float
    null_deviance: float
    loglik: float
    aic: float
    bic: float
    mcfadden: float
    nagelkerke: float
    auc: float
    chi2: float
    pvalue: float
    notes: tuple[str, ...]


def z_columns(estimate: Any, se: Any, level: float) -> dict[str, Any]:
    """z = estimate / se, its two-sided p, and the interval estimate ± critical z · se."""
    require_level(level)
    with np.errstate(divide="ignore", invalid="ignore"):
        z = np.divide(estimate, se)
    margin = special.ndtri((1 + level) / 2) * se
    p = 2 * special.ndtr(-np.abs(z))
    return {"se": se, "z": z, "p": p, "ci_low": estimate - margin, "ci_high": estimate + margin}


def odds_ratios(fit: LogisticFit, *, level: float = 0.95, interval: str = "wald") -> Table:
    """The coefficient table of a logistic model.

    Parameters
    ----------
    fit
    level : float
    interval : {"wald", "profile"}
        Wald's interval is that of statsmodels and SPSS. The profile interval is that of R's
        `confint`, and is more accurate in a small sample.

    Returns
    -------
    DataFrame
        `b` in log odds with its `se`, `z` and `p`; then `odds_ratio` with `ci_low` and `ci_high`.
    """
    model = read_logistic(fit)
    require_option("interval", interval, ("wald", "profile"))
    tests = z_columns(model.b, np.sqrt(model.cov.diagonal()), level)
    low, high = tests.pop("ci_low"), tests.pop("ci_high")
    if interval == "profile":
        if model.cov_type:
            raise UserError("A profile interval cannot use robust errors. Use `interval='wald'`.")
        low, high = np.transpose([_profile(model, j, level) for j in range(len(model.b))])
    with np.errstate(over="ignore"):
        ratios = {"odds_ratio": np.exp(model.b), "ci_low": np.exp(low), "ci_high": np.exp(high)}
    return table({"b": model.b, **tests, **ratios}, model.linear.columns, model.notes)


def _profile(model: LogisticModel, j: int, level: float) -> list[float]:
    """The two values of a coefficient at which the deviance has risen by the critical χ²."""
    from scipy.optimize import brentq

    x, critical = model.linear.x, special.ndtri((1 + level) / 2)
    others = np.linalg.qr(np.delete(x, j, axis=1))[0]
    se = model.cov[j, j] ** 0.5
    # The other coefficients start where the covariance predicts them, which saves most steps.
    path = x @ model.cov[j] / se

    def excess(distance: float) -> float:
        deviance = maximise(others, model.linear.y, model.logits + distance * path)[1]
        return max(deviance - model.deviance, 0) ** 0.5 - critical

    ends = []
    for far in (-1.2 * critical, 1.2 * critical):
        while excess(far) < 0:
            far *= 1.5
        ends.append(model.b[j] + se * brentq(excess, 0, far, xtol=1e-9))
    return ends


def logistic_block_test(
    fit: LogisticFit, terms: str | Iterable[str] | None = None
) -> BlockChiSquare:
    """Test a block of terms or columns as if it were added last; by default, all the slopes.

    It is a likelihood-ratio test, or Wald's test if the fit has robust or clustered errors.
    """
    model = read_logistic(fit)
    block = block_columns(model.linear, terms)
    if model.cov_type:
        return _chi_square(wald_chi_square(model.b, model.cov, block), len(block), "Wald")
    if len(block) == model.linear.k and model.linear.intercept:
        reduced = model.null_deviance
    else:
        reduced = _deviance_without(model, block)
    return _chi_square(reduced - model.deviance, len(block), "likelihood ratio")


def _deviance_without(model: LogisticModel, block: list[int]) -> float:
    linear = model.linear
    kept = linear.q @ np.linalg.qr(np.delete(linear.r, block, axis=1))[0]
    # The other coefficients start where the covariance predicts them, if that beats starting at 0.
    pull = np.linalg.solve(model.cov[np.ix_(block, block)], model.b[block])
    start = linear.x @ (model.b - model.cov[:, block] @ pull)
    is_better = np.logaddexp(0, (1 - 2 * linear.y) * start).mean() < np.log(2)
    return maximise(kept, linear.y, start * is_better)[1]


def likelihood_ratio_test(reduced: LogisticFit, full: LogisticFit) -> BlockChiSquare:
    """Test whether `full` fits better than `reduced`: χ² is the fall in deviance.

    Raises
    ------
    UserError
        If the two differ in rows or outcome, or are not nested.
    """
    small, large = read_logistic(reduced), read_logistic(full)
    if small.cov_type or large.cov_type:
        raise UserError(
            "A likelihood-ratio test cannot use robust errors. Use `logistic_block_test`."
        )
    df = compare(small.linear, large.linear).df_num
    return _chi_square(small.deviance - large.deviance, df, "likelihood ratio")


def _chi_square(statistic: float, df: int, method: str) -> BlockChiSquare:
    statistic = max(statistic, 0.0)
    return BlockChiSquare(statistic, df, special.chdtrc(df, statistic), method)


def logistic_summary(fit: LogisticFit) -> LogisticSummary:
    """The deviance, pseudo-R², area under the ROC curve and overall test of a logistic model."""
    model = read_logistic(fit)
    n, linear, deviance, null = model.n, model.linear, model.deviance, model.null_deviance
    test = logistic_block_test(model) if linear.k else BlockChiSquare(np.nan, 0, np.nan, "")
    return LogisticSummary(
        n=n,
        events=model.events,
        k=linear.k,
        df_residual=linear.df_residual,
        deviance=deviance,
        null_deviance=null,
        loglik=-deviance / 2,
        aic=deviance + 2 * linear.rank,
        bic=deviance + np.log(n) * linear.rank,
        mcfadden=1 - deviance / null,
        nagelkerke=np.expm1((deviance - null) / n) / np.expm1(-null / n),
        auc=_auc(model),
        chi2=test.statistic,
        pvalue=test.pvalue,
        notes=model.notes,
    )


def _auc(model: LogisticModel) -> float:
    scores, happened = model.logits.round(10), model.linear.y == 1
    events, others = np.sort(scores[happened]), np.sort(scores[~happened])
    below = np.searchsorted(others, events, "left") + np.searchsorted(others, events, "right")
    return float(below.mean() / 2 / len(others))

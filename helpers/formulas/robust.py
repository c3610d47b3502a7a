"""Standard errors that allow for unequal variance or for clusters, and the test that uses them."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from helpers.errors import UserError
from helpers.formulas.f_tests import FChange
from helpers.formulas.guards import names, require_known
from helpers.formulas.model import Model
from helpers.formulas.reading import Fit, find_term, read_fit
from helpers.formulas.results import Result
from helpers.formulas.summaries import hc3_covariance

FEW_CLUSTERS = 30


@dataclass(frozen=True, repr=False)
class Clustering(Result):
    """How alike the residuals within a cluster are.

    `icc` is the intraclass correlation from a one-way ANOVA. `design_effect` is
    1 + (mean_size - 1) · icc: about how much the variance of a mean grows.
    """

    clusters: int
    mean_size: float
    icc: float
    design_effect: float


def with_robust_errors(fit: Fit) -> Model:
    """The same fit with HC3 standard errors, which do not assume constant variance.

    Every function that takes a fit takes the result, and its tests and intervals follow.
    """
    model = read_fit(fit)
    remark = "Standard errors are robust (HC3), with t tests."
    return _with_covariance(model, hc3_covariance(model), "HC3", model.df_residual, remark)


def with_clustered_errors(fit: Fit, cluster: str) -> Model:
    """The same fit with standard errors that let the cases of one cluster be alike (CR1).

    `cluster` names a column of the data. With G clusters, tests have G - 1 degrees of freedom.
    """
    model = read_fit(fit)
    codes = cluster_codes(model, cluster)
    clusters = int(codes.max()) + 1
    meat = clustered_meat(model.q * model.weighted_residuals[:, None], codes)
    remark = cluster_remark(cluster, clusters, f"t tests on {clusters - 1} degrees of freedom")
    cov = model.r_inverse @ meat @ model.r_inverse.T
    return _with_covariance(model, cov, "cluster", clusters - 1, remark)


def _with_covariance(model: Model, cov: np.ndarray, kind: str, df: int, remark: str) -> Model:
    changed = copy(model)
    for cached in ("cov", "notes"):
        vars(changed).pop(cached, None)
    changed.robust_cov = cov
    changed.cov_type, changed.df_robust = kind, df
    others = [text for text in model.remarks if not text.startswith("Standard errors")]
    changed.remarks = [*others, remark]
    return changed


def cluster_codes(model: Model, cluster: str) -> np.ndarray:
    """The cluster of each fitted row, numbered from 0."""
    if not isinstance(cluster, str):
        raise UserError("`cluster` takes a column's name. Store the clusters in the data first.")
    require_known(cluster, model.data.columns, "column", "The data set")
    codes, found = pd.factorize(model.data[cluster])
    if gaps := int((codes < 0).sum()):
        raise UserError(
            f"`{cluster}` is missing in {gaps} of the fitted rows, so their cluster is not known. "
            f"Drop them before you fit: `data.dropna(subset=[{cluster!r}])`."
        )
    if len(found) < 2:
        raise UserError(f"`{cluster}` has one value. Clustered errors need several clusters.")
    return codes


def clustered_meat(scores: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """The middle of the sandwich, times G / (G - 1) · (n - 1) / (n - coefficients)."""
    totals = np.column_stack([np.bincount(codes, column) for column in scores.T])
    (n, rank), clusters = scores.shape, len(totals)
    return totals.T @ totals * clusters / (clusters - 1) * (n - 1) / (n - rank)


def cluster_remark(cluster: str, clusters: int, tests: str) -> str:
    remark = f"Standard errors allow for {clusters} clusters of `{cluster}` (CR1), with {tests}."
    if clusters < FEW_CLUSTERS:
        remark += f" With fewer than {FEW_CLUSTERS} clusters they tend to be too small."
    return remark


def wald_test(fit: Fit, terms: str | Iterable[str] | None = None) -> FChange:
    """F test that a block of terms or columns is 0, from the fit's own standard errors.

    With ordinary errors it equals `block_test`. Without `terms` it tests all the slopes.
    """
    model = read_fit(fit)
    block = block_columns(model, terms)
    statistic = wald_chi_square(model.b, model.cov, block) / len(block)
    pvalue = special.fdtrc(len(block), model.df_tests, statistic)
    return FChange(statistic, len(block), model.df_tests, pvalue)


def block_columns(model: Model, terms: str | Iterable[str] | None) -> list[int]:
    """The positions among `model.columns` of these terms or columns; by default, of the slopes."""
    wanted: set[str] = set()
    for name in model.predictors if terms is None else names(terms):
        wanted.update([name] if name in model.predictors else model.terms[find_term(model, name)])
    if not wanted:
        raise UserError("There is nothing to test: the block has no column that was estimated.")
    return [j for j, column in enumerate(model.columns) if column in wanted]


def wald_chi_square(b: np.ndarray, cov: np.ndarray, block: list[int]) -> float:
    """b' Cov(b)⁻¹ b for the coefficients at these positions."""
    se = np.sqrt(cov.diagonal()[block])
    with np.errstate(divide="ignore", invalid="ignore"):
        correlations = cov[np.ix_(block, block)] / np.outer(se, se)
    if not se.all() or np.linalg.eigvalsh(correlations)[0] < 1e-12:
        raise UserError(
            f"These {len(block)} coefficients cannot be tested together with these standard "
            "errors. Are there too few clusters, or is the cluster also a predictor?"
        )
    z = b[block] / se
    return float(z @ np.linalg.solve(correlations, z))


def clustering(fit: Fit, cluster: str) -> Clustering:
    """The intraclass correlation of a fit's residuals. Fit `y ~ 1` for that of the outcome."""
    model = read_fit(fit)
    codes = cluster_codes(model, cluster)
    residuals, sizes = model.weighted_residuals, np.bincount(codes)
    n, clusters = model.n, len(sizes)
    if clusters == n:
        raise UserError(f"Every row has its own value of `{cluster}`, so there are no clusters.")
    means = np.bincount(codes, residuals) / sizes
    between = sizes @ (means - residuals.mean()) ** 2 / (clusters - 1)
    within = ((residuals - means[codes]) ** 2).sum() / (n - clusters)
    typical_size = (n - sizes @ sizes / n) / (clusters - 1)
    icc = (between - within) / (between + (typical_size - 1) * within)
    return Clustering(clusters, n / clusters, icc, 1 + (n / clusters - 1) * icc)

"""Multiple imputation by predictive mean matching, and Rubin's rules for pooling."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from helpers.errors import UserError
from helpers.formulas.guards import numbers, require_positive
from helpers.formulas.inference import t_columns
from helpers.formulas.logit import LogisticModel, read_logistic
from helpers.formulas.reading import read_fit
from helpers.formulas.results import Result, Table, table

DONORS = 5  # as in R's mice; the 20 of statsmodels weaken slopes in a small sample
MOST_GROUPS = 50


@dataclass(frozen=True, repr=False)
class Pooled(Result):
    """One estimate from several imputations, with a t test on Barnard and Rubin's `df`.

    `total` = `within` + (1 + 1/m) · `between` is its variance. `missing_share` is the part of
    that which the gaps cause (lambda), and `fmi` is the fraction of missing information.
    `mc_error` is about how much the estimate would change with another seed.
    """

    estimate: float
    se: float
    statistic: float
    df: float
    pvalue: float
    ci_low: float
    ci_high: float
    within: float
    between: float
    total: float
    missing_share: float
    fmi: float
    mc_error: float


def pool(
    estimates: Any, variances: Any, *, df_complete: float = np.inf, level: float = 0.95
) -> Pooled:
    """Combine an estimate over m imputed data sets by Rubin's rules.

    Parameters
    ----------
    estimates, variances : sequence of float
        The estimate in each data set, and its squared standard error.
    df_complete : float
        The residual degrees of freedom if nothing were missing.
    level : float
    """
    estimates, variances = numbers(estimates, "estimates"), numbers(variances, "variances")
    m = len(estimates)
    if m < 2 or len(variances) != m or np.isnan(estimates).any() or not (variances > 0).all():
        raise UserError(
            "Pass one estimate and one variance above 0 for each of two or more imputations."
        )
    require_positive(df_complete=df_complete)
    estimate, within, between = estimates.mean(), variances.mean(), estimates.var(ddof=1)
    added = (1 + 1 / m) * between
    total = within + added
    share = added / total
    floored = max(share, 1e-4)  # as in mice, so that no variance between them gives a finite df
    df = (m - 1) / floored**2
    if np.isfinite(df_complete):
        observed = (df_complete + 1) / (df_complete + 3) * df_complete * (1 - floored)
        df = 1 / (1 / df + 1 / observed)
    test = t_columns(estimate, total**0.5, df, level)
    return Pooled(
        *(estimate, test["se"], test["t"], df, test["p"], test["ci_low"], test["ci_high"]),
        within=within,
        between=between,
        total=total,
        missing_share=share,
        fmi=share + (1 - share) * 2 / (df + 3),
        mc_error=(between / m) ** 0.5,
    )


def pool_fits(fits: Sequence[Any], *, level: float = 0.95) -> Table:
    """The coefficient table of one linear or logistic model, fitted to each imputed data set.

    Returns
    -------
    DataFrame
        `b`, `se`, `t`, `df`, `p`, `ci_low`, `ci_high`, `fmi` and `mc_error`. See `Pooled`.
    """
    if not isinstance(fits, list | tuple) or len(fits) < 2:
        raise UserError("Pass a list with one fitted model for each imputed data set.")
    is_logistic = isinstance(fits[0], LogisticModel) or hasattr(fits[0], "llnull")
    models: list[Any] = [(read_logistic if is_logistic else read_fit)(fit) for fit in fits]
    designs = [model.linear if is_logistic else model for model in models]
    if len({(design.outcome, design.columns, design.n) for design in designs}) > 1:
        raise UserError("The fits differ in their terms or rows. Fit one formula to every set.")
    estimates = np.array([model.b for model in models])
    variances = np.array([model.cov.diagonal() for model in models])
    rows = [
        asdict(pool(b, variance, df_complete=designs[0].df_tests, level=level))
        for b, variance in zip(estimates.T, variances.T, strict=True)
    ]
    notes = [f"Pooled over {len(fits)} imputed data sets.", *models[0].notes]
    if (estimates == estimates[0]).all():
        notes.append("All the fits are the same. Was the same data set used each time?")
    pooled = table(rows, designs[0].columns, notes)
    pooled = pooled.rename(columns={"estimate": "b", "statistic": "t", "pvalue": "p"})
    return pooled[["b", "se", "t", "df", "p", "ci_low", "ci_high", "fmi", "mc_error"]]


def impute(
    data: pd.DataFrame, m: int = 20, *, rounds: int = 10, seed: int | None = None
) -> list[pd.DataFrame]:
    """Make `m` copies of the data, each with every gap filled by a plausible observed value.

    Each column with gaps is predicted from all the others, in turn. A gap takes the value of
    one of the five cases whose prediction is nearest to its own.

    Parameters
    ----------
    data : DataFrame
        The model's columns, the outcome among them, and any others that predict the gaps.
        Text and categories are groups. Leave out ids.
    m : int
    rounds : int
        How many times each column is filled again, when several columns have gaps.
    seed : int, optional
        The same seed gives the same copies.
    """
    if not isinstance(data, pd.DataFrame) or data.shape[1] < 2 or not data.columns.is_unique:
        raise UserError("Pass a data frame with two or more columns, each with its own name.")
    if m < 2 or rounds < 1:
        raise UserError(f"`m` is {m} and `rounds` {rounds}. They must be at least 2 and 1.")
    blocks = [_as_numbers(column) for _, column in data.items()]
    edges = np.cumsum([1, *(block.shape[1] for block in blocks)])
    matrix = np.column_stack([np.ones(len(data)), *blocks])
    missing = data.isna().to_numpy()
    gaps = {
        j: (np.flatnonzero(missing[:, j]), np.flatnonzero(~missing[:, j]))
        for j in np.flatnonzero(missing.any(axis=0))
    }
    for j, (_, seen) in gaps.items():
        if len(seen) < matrix.shape[1] + DONORS:
            raise UserError(
                f"`{data.columns[j]}` has only {len(seen)} values, too few to predict its gaps "
                "from the other columns. Pass fewer columns."
            )
    rng = np.random.default_rng(seed)
    copies = []
    for _ in range(m):
        donors = {j: rng.choice(seen, len(empty)) for j, (empty, seen) in gaps.items()}
        for turn in range(1 + (rounds if len(gaps) > 1 else 1)):
            for j, (empty, seen) in gaps.items():
                own = slice(edges[j], edges[j + 1])
                if turn:
                    donors[j] = _match(np.delete(matrix, own, 1), matrix[:, own], empty, seen, rng)
                matrix[empty, own] = matrix[donors[j], own]
        filled = data.copy()
        for j, (empty, _) in gaps.items():
            source = np.arange(len(data))
            source[empty] = donors[j]
            filled.isetitem(j, data.iloc[:, j].array.take(source))
        copies.append(filled)
    return copies


def _as_numbers(column: pd.Series) -> np.ndarray:
    """A column in standard deviations, or as one dummy for each group."""
    if column.isna().all():
        raise UserError(f"`{column.name}` has no values at all. Leave it out.")
    if column.dtype.kind in "iufb":
        values = numbers(column, str(column.name))
        return ((values - np.nanmean(values)) / (np.nanstd(values) or 1))[:, None]
    codes, groups = pd.factorize(column)
    if len(groups) > MOST_GROUPS:
        raise UserError(
            f"`{column.name}` would be {len(groups):,} groups; the limit is {MOST_GROUPS}. Leave "
            "out ids and dates. If it holds numbers stored as text, convert them first."
        )
    return (codes[:, None] == np.arange(len(groups))).astype(float)


def _match(
    x: np.ndarray, y: np.ndarray, empty: np.ndarray, seen: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """A donor for each empty row. The slopes are drawn anew, since they too are uncertain."""
    from scipy.spatial import KDTree

    seen = rng.permutation(seen)  # so that ties are broken at random
    known, target = x[seen], y[seen]
    sizes, axes = np.linalg.eigh(known.T @ known)
    estimable = sizes > 1e-10 * sizes[-1]
    root = axes[:, estimable] / np.sqrt(sizes[estimable])
    b = root @ (root.T @ (known.T @ target))
    fitted = known @ b
    sigma = np.sqrt(((target - fitted) ** 2).sum(axis=0) / rng.chisquare(len(seen) - len(root.T)))
    drawn = b + root @ rng.standard_normal((len(root.T), y.shape[1])) * sigma
    nearest = KDTree(fitted, balanced_tree=False).query(x[empty] @ drawn, k=DONORS)[1]
    return seen[nearest[np.arange(len(empty)), rng.integers(DONORS, size=len(empty))]]

"""Mediation: total, direct and indirect effects, and the bootstrap of the indirect one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from helpers.errors import UserError
from helpers.formulas import qr
from helpers.formulas.fitting import ols_model
from helpers.formulas.guards import names, require_known, require_level, require_positive
from helpers.formulas.inference import t_columns
from helpers.formulas.language import code_of
from helpers.formulas.model import Model
from helpers.formulas.odds import z_columns
from helpers.formulas.reading import read_fit
from helpers.formulas.results import Result, Table, table

RESAMPLES = (100, 1_000_000)
_DRAWS_AT_ONCE = 2**14  # their counts stay in the processor's cache


@dataclass(frozen=True, repr=False)
class SobelTest(Result):
    """z test of an indirect effect. `aroian_se` adds the product of the two variances."""

    estimate: float
    se: float
    statistic: float
    pvalue: float
    aroian_se: float


@dataclass(frozen=True, repr=False)
class Mediation(Result):
    """The paths of x → mediator → y, with a percentile bootstrap interval for `indirect` = a·b.

    `paths` has the t test of a, b, the direct effect and the total effect. `draws` holds the
    indirect effect of each resample. `mc_error` is about how much an end of the interval would
    change with another seed (a standard deviation).
    """

    n: int
    a: float
    b: float
    total: float
    direct: float
    indirect: float
    se: float
    ci_low: float
    ci_high: float
    mc_error: float
    paths: Table
    draws: pd.Series
    notes: tuple[str, ...]


def sobel_test(a: float, b: float, *, se_a: float, se_b: float) -> SobelTest:
    """Test a·b against se = √(a² se_b² + b² se_a²). The bootstrap is more accurate."""
    require_positive(se_a=se_a, se_b=se_b)
    se = np.hypot(a * se_b, b * se_a)
    test = z_columns(a * b, se, 0.95)
    return SobelTest(a * b, se, test["z"], test["p"], np.hypot(se, se_a * se_b))


def mediation(
    data: pd.DataFrame,
    *,
    x: str,
    mediator: str,
    y: str,
    covariates: str | Iterable[str] = (),
    resamples: int = 5000,
    level: float = 0.95,
    seed: int | None = None,
) -> Mediation:
    """Split the effect of `x` on `y` into the part that passes through `mediator` and the rest.

    Every path is fitted to the same rows with the same covariates, so total = direct + indirect.

    Parameters
    ----------
    data : DataFrame
    x, mediator, y : str
        Columns of numbers. `x` may also hold two groups.
    covariates : list of str
        Columns, or terms of a formula.
    resamples : int
        How many times the rows are drawn with replacement.
    level : float
    seed : int, optional
        The same seed gives the same interval.
    """
    require_level(level)
    if not RESAMPLES[0] <= resamples <= RESAMPLES[1]:
        raise UserError(f"`resamples` is {resamples}. Use 100 to 1,000,000; 5,000 is usual.")
    model, order = _outcome_model(data, x, mediator, y, names(covariates))
    r = qr.triangle(model.triangle[:, [*order, -1]])
    paths = _paths(r, model, level)
    a, b, direct, total = paths["estimate"]

    columns = np.column_stack([model.design[:, order], model.y])
    draws = _bootstrap(columns @ qr.inverse(r), r[-3:, -3:], int(resamples), seed)
    notes = list(model.notes)
    if lost := int(np.isnan(draws).sum()):
        notes.append(f"{lost} resamples were left out: `{x}` or `{mediator}` did not vary in them.")
        draws = draws[~np.isnan(draws)]
    tails = np.array([1 - level, 1 + level]) / 2
    low, high = np.quantile(draws, tails)
    # The count of draws below an end is binomial, which says how far the end itself may move.
    reach = 2 * np.sqrt(tails[0] * tails[1] / len(draws))
    near = np.quantile(draws, np.clip([tails - reach, tails + reach], 0, 1))
    return Mediation(
        n=model.n,
        a=a,
        b=b,
        total=total,
        direct=direct,
        indirect=a * b,
        se=draws.std(ddof=1),
        ci_low=low,
        ci_high=high,
        mc_error=(near[1] - near[0]).max() / 4,
        paths=paths,
        draws=pd.Series(draws, name="indirect"),
        notes=tuple(notes),
    )


def _outcome_model(
    data: pd.DataFrame, x: str, mediator: str, y: str, covariates: list[str]
) -> tuple[Model, list[int]]:
    """The model of y, and its columns in the order: intercept, covariates, x, mediator."""
    if not isinstance(data, pd.DataFrame):
        raise UserError("Pass the data frame first, then `x=`, `mediator=` and `y=`.")
    for name in (x, mediator, y):
        require_known(name, data.columns, "column", "The data set")
    if len({x, mediator, y} - set(covariates)) < 3:
        raise UserError("`x`, `mediator`, `y` and the covariates must all be different columns.")
    if data[mediator].dtype.kind not in "iufb":
        raise UserError(f"The mediator `{mediator}` holds text or categories. It must be numbers.")
    terms = [code_of(name) if name in data else name for name in covariates]
    cause, middle, outcome = map(code_of, (x, mediator, y))
    model = read_fit(ols_model(f"{outcome} ~ {' + '.join([*terms, cause, middle])}", data))
    if len(model.spans[cause]) != 1:
        raise UserError(f"`{x}` must be a number or two groups. Compare two groups at a time.")
    last = [*model.spans[cause], *model.spans[middle]]
    if not set(last) <= set(model.kept) or model.is_perfect:
        raise UserError(
            f"One of `{x}`, `{mediator}` and `{y}` is constant, or an exact combination of the "
            "other variables, so the paths cannot be told apart."
        )
    return model, [*(j for j in model.kept if j not in last), *last]


def _paths(r: np.ndarray, model: Model, level: float) -> Table:
    """All four paths, from the corner of the triangle that is left once covariates are removed."""
    (xx, xm, xy), (_, mm, my), (_, _, yy) = r[-3:, -3:]
    df = model.df_residual + np.array([1, 0, 0, 1])
    a, b = xm / xx, my / mm
    estimate = np.array([a, b, xy / xx - a * b, xy / xx])
    spread = [mm / xx, yy / mm, yy * np.hypot(1 / xx, a / mm), np.hypot(my, yy) / xx]
    rows = [
        {"estimate": value, **t_columns(value, abs(size) / d**0.5, d, level)}
        for value, size, d in zip(estimate, spread, df, strict=True)
    ]
    return table(rows, ["a", "b", "direct", "total"], model.notes)


def _bootstrap(q: np.ndarray, corner: np.ndarray, resamples: int, seed: int | None) -> np.ndarray:
    """a·b in each resample. `q` has orthonormal columns, so their cross-products lose no digits.

    A resample's cross-products are those of the rows, weighted by how often each was drawn.
    """
    width = q.shape[1]
    first, second = np.triu_indices(width)
    products = q[:, first] * q[:, second]
    rng = np.random.default_rng(seed)
    batch = max(1, 2**20 // width**2)
    draws = []
    for start in range(0, resamples, batch):
        size = min(batch, resamples - start)
        sums = np.concatenate([counts @ products for counts in _counts(len(q), size, rng)])
        gram = np.empty((size, width, width))
        gram[:, first, second] = gram[:, second, first] = sums
        for _ in range(width - 3):
            gram = _without_first(gram)
        given_x = _without_first(gram)
        with np.errstate(divide="ignore", invalid="ignore"):
            a = (corner[0, 1] + corner[1, 1] * gram[:, 0, 1] / gram[:, 0, 0]) / corner[0, 0]
            b = (corner[1, 2] + corner[2, 2] * given_x[:, 0, 1] / given_x[:, 0, 0]) / corner[1, 1]
        draws.append(np.where(np.minimum(gram[:, 0, 0], given_x[:, 0, 0]) > 1e-10, a * b, np.nan))
    return np.concatenate(draws)


def _counts(n: int, resamples: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """How often each of n rows is drawn, for a few resamples at a time."""
    at_once = max(4, _DRAWS_AT_ONCE // n)
    starts = n * np.arange(at_once)[:, None]
    for done in range(0, resamples, at_once):
        size = min(at_once, resamples - done)
        drawn = rng.integers(n, size=(size, n))
        drawn += starts[:size]
        yield np.bincount(drawn.ravel(), minlength=size * n).reshape(size, n).astype(float)


def _without_first(gram: np.ndarray) -> np.ndarray:
    """Cross-products after regressing on the first column, unless it is constant in a resample."""
    pivot = np.where(gram[:, :1, :1] > 1e-10, gram[:, :1, :1], np.inf)
    return gram[:, 1:, 1:] - gram[:, 1:, :1] * (gram[:, :1, 1:] / pivot)

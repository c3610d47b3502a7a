"""Power and sample size for the F test of R² or of a block, with the predictors taken as fixed."""

from bisect import bisect_left

from scipy import special

from helpers.errors import UserError
from helpers.formulas.f_tests import critical_f
from helpers.formulas.guards import require_option, require_positive, require_r2, residual_df

MOST_CASES = 10**9


def f_squared(r2_full: float, r2_reduced: float = 0) -> float:
    """Cohen's effect size: (R²_full - R²_reduced) / (1 - R²_full)."""
    require_r2(r2_full=r2_full, r2_reduced=r2_reduced)
    if not r2_reduced <= r2_full < 1:
        raise UserError(
            f"`r2_full` is {r2_full} and `r2_reduced` is {r2_reduced}. The full model's R² comes "
            "first. It must be the larger of the two, and below 1."
        )
    return float((r2_full - r2_reduced) / (1 - r2_full))


def power(
    f2: float,
    *,
    n: int,
    k: int,
    tested: int | None = None,
    alpha: float = 0.05,
    convention: str = "gpower",
) -> float:
    """The chance that the F test is significant, if the true effect size is `f2`.

    Parameters
    ----------
    f2 : float
        See `f_squared`.
    n, k : int
        Cases, and predictors in the full model.
    tested : int, optional
        Predictors in the block that is tested. By default all k.
    alpha : float
    convention : {"gpower", "pwr"}
        The noncentrality is f² · n, as in G*Power, or f² · (n - k + tested), as in R's pwr and
        statsmodels. They agree when all k are tested.
    """
    require_option("convention", convention, ("gpower", "pwr"))
    tested = k if tested is None else tested
    if not 1 <= tested <= k:
        raise UserError(f"`tested` is {tested}, but a block has from 1 to all {k} predictors.")
    if not f2 >= 0:
        raise UserError(f"`f2` is {f2}, but an effect size f² is 0 or more.")
    df = residual_df(n, k)
    noncentrality = f2 * (n if convention == "gpower" else n - k + tested)
    missed = special.ncfdtr(tested, df, noncentrality, critical_f(tested, df, alpha=alpha))
    # SciPy gives NaN where the chance of missing the effect is too small to compute.
    return float(1 - missed) if missed >= 0 else 1.0


def sample_size(
    f2: float,
    *,
    k: int,
    tested: int | None = None,
    target: float = 0.8,
    alpha: float = 0.05,
    convention: str = "gpower",
) -> int:
    """The fewest cases with which `power` reaches `target`."""
    require_positive(f2=f2)
    if not 0 < target < 1:
        raise UserError(f"`target` is {target}, but power is a proportion. For 80% pass 0.8.")

    def is_enough(n: int) -> bool:
        return power(f2, n=n, k=k, tested=tested, alpha=alpha, convention=convention) >= target

    enough = k + 2
    while not is_enough(enough):
        enough *= 2
        if enough > MOST_CASES:
            raise UserError(f"An effect of f² = {f2:g} needs more than {MOST_CASES:,} cases.")
    return bisect_left(range(enough), True, lo=max(k + 2, enough // 2), key=is_enough)

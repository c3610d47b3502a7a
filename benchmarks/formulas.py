"""Time the statistics against statsmodels and R, and check memory at a million rows.

Run: python benchmarks/formulas.py    (the R rows need Rscript with the package leaps)

Times are CPU seconds on one thread, the best of several runs. Ours start from a fresh model, so
they include the factorisation. Against R, both sides start from a data frame and a formula,
except best subsets, where both start from named columns: a data frame here, a matrix in R.
"""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.stats.outliers_influence import variance_inflation_factor

from helpers import formulas

K = 15
PREDICTORS = [f"x{j}" for j in range(K)]
FORMULA = f"y ~ {' + '.join(PREDICTORS)}"


def simulate(n: int) -> pd.DataFrame:
    """Predictors that correlate .3, of which eight matter."""
    rng = np.random.default_rng(1)
    x = 0.7**0.5 * rng.normal(size=(n, K)) + 0.3**0.5 * rng.normal(size=(n, 1))
    y = 30 + x[:, :8] @ np.linspace(0.1, 0.8, 8) + rng.normal(size=n)
    return pd.DataFrame(x, columns=PREDICTORS).assign(y=y)


def seconds(work: Callable[[], Any], runs: int = 5) -> float:
    times = []
    for _ in range(runs):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def r_seconds(data: pd.DataFrame, call: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        data.to_numpy().tofile(Path(folder) / "data")
        script = f"""
            m <- matrix(readBin("data", "double", {data.size}), ncol = {K + 1}, byrow = TRUE)
            colnames(m) <- c(paste0("x", 0:{K - 1}), "y")
            d <- as.data.frame(m); x <- m[, 1:{K}]; y <- m[, "y"]; f <- {FORMULA}
            cat(min(replicate(3, sum(system.time({call})[1:2]))))"""
        command = ["Rscript", "-e", script.strip()]
        return float(subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout)


def influence_table(fit: Any) -> Any:
    return formulas.influence(fit), formulas.dfbetas(fit)


def whole_report(fit: Any) -> None:
    names = """coefficients fit_summary anova_type1 anova_type2 anova_type3 partial_correlations
        vif gvif condition_indices influence dfbetas outlier_test breusch_pagan ncv_test
        spread_level box_cox shapiro_wilk durbin_watson stepwise best_subsets"""
    for name in names.split():
        getattr(formulas, name)(fit)


def against_statsmodels(data: pd.DataFrame) -> list[tuple[str, float, float, str]]:
    fit = smf.ols(FORMULA, data).fit()
    x = fit.model.exog
    pairs = {
        "Influence table": (influence_table, lambda: fit.get_influence().summary_frame()),
        "Type II table": (formulas.anova_type2, lambda: sm.stats.anova_lm(fit, typ=2)),
        "VIF": (formulas.vif, lambda: [variance_inflation_factor(x, j + 1) for j in range(K)]),
        "Breusch-Pagan": (formulas.breusch_pagan, lambda: het_breuschpagan(fit.resid, x)),
    }
    rows = []
    for name, (ours, theirs) in pairs.items():
        heavy = name == "Influence table"
        fresh = [smf.ols(FORMULA, data).fit() for _ in range(5)]
        our_time = seconds(lambda: ours(fresh.pop()))  # noqa: B023
        their_time = seconds(theirs, runs=1 if heavy else 5)
        rows.append(
            (f"{name}, n = 5,000, statsmodels", our_time, their_time, "1,000" if heavy else "1")
        )
    return rows


def against_r(small: pd.DataFrame, large: pd.DataFrame) -> list[tuple[str, float, float, str]]:
    rows = [
        (
            "Influence table, n = 100,000, R `influence.measures`",
            seconds(lambda: influence_table(smf.ols(FORMULA, large))),
            r_seconds(large, "influence.measures(lm(f, d))"),
            "2",
        ),
    ]
    for data, form in ((small, "data frame"), (large, "data frame"), (large, "bare array")):
        x, y = sm.add_constant(data[PREDICTORS]), data["y"]
        if form == "bare array":  # stored by row, which statsmodels is slow to check and name
            x, y = np.ascontiguousarray(x), y.to_numpy()
        ours = seconds(lambda: formulas.best_subsets(sm.OLS(y, x)))  # noqa: B023
        theirs = r_seconds(data, f"summary(leaps::regsubsets(x, y, nvmax = {K}))")
        rows.append((f"Best subsets, n = {len(data):,}, {form}, R `leaps`", ours, theirs, "2"))
    for data in (small, large):
        ours = seconds(lambda: formulas.stepwise(smf.ols(FORMULA, data)))  # noqa: B023
        theirs = r_seconds(data, "step(lm(y ~ 1, d), scope = f, trace = 0)")
        rows.append((f"Stepwise, n = {len(data):,}, R `step`", ours, theirs, "5"))
    return rows


def main() -> None:
    small, large = simulate(5_000), simulate(100_000)
    rows = against_statsmodels(small)
    if shutil.which("Rscript"):
        rows += against_r(small, large)
    else:
        print("Rscript was not found, so the comparisons with R are left out.\n")
    print(f"| Task, {K} predictors | Ours, s | Theirs, s | Times faster | Target |")
    print("|---|---|---|---|---|")
    for task, ours, theirs, target in rows:
        print(f"| {task} | {ours:.4f} | {theirs:.4f} | {theirs / ours:,.1f} | {target} |")

    print(
        "\n| Twenty functions on one fit | CPU s | Peak memory of the process, GB |\n|---|---|---|"
    )
    for n in (100_000, 1_000_000):
        fit = smf.ols(FORMULA, simulate(n)).fit()
        spent = seconds(lambda: whole_report(fit), runs=1)  # noqa: B023
        unit = 1 if sys.platform == "darwin" else 1024
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9
        print(f"| n = {n:,} | {spent:.2f} | {peak:.2f} |")


if __name__ == "__main__":
    main()

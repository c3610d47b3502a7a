"""Time logistic models, robust errors, mediation, power and imputation against statsmodels and R.

Run: python benchmarks/beyond.py    (the R rows need Rscript with the package boot)

Times are CPU seconds on one thread, the best of several runs. Both sides start from a data frame.
statsmodels' `Mediation` is timed on 50 resamples and scaled up, since its cost is per resample.
"""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from formulas import seconds
from statsmodels.imputation.mice import MICE, MICEData
from statsmodels.stats.mediation import Mediation
from statsmodels.stats.power import FTestPowerF2

from helpers import formulas

Row = tuple[str, float, float]
RIGHT = "x + m + u + v"
RESAMPLES = 5000
R_STATISTICS = {
    "`lm`": "coef(lm(m ~ x + u, d[i, ]))[2] * coef(lm(y ~ m + x + u, d[i, ]))[2]",
    "`.lm.fit`": ".lm.fit(A[i, ], d$m[i])$coefficients[2] * .lm.fit(B[i, ], d$y[i])$coefficients[2]",
}


def simulate(n: int) -> pd.DataFrame:
    rng = np.random.default_rng(1)
    data = pd.DataFrame(rng.normal(size=(n, 5)), columns=["x", "m", "u", "v", "y"])
    data["m"] += 0.5 * data.x
    data["y"] += 0.4 * data.m + 0.3 * data.x
    return data.assign(ill=(data.y > 0.5) * 1, site=rng.integers(n // 10, size=n))


def models(n: int) -> Iterator[Row]:
    data, binary, linear = simulate(n), f"ill ~ {RIGHT}", f"y ~ {RIGHT}"
    clustered = {"cov_type": "cluster", "cov_kwds": {"groups": data.site}, "use_t": True}

    def table(fit: Any) -> Any:
        columns = {"b": fit.params, "se": fit.bse, "t": fit.tvalues, "p": fit.pvalues}
        return pd.DataFrame(columns).join(fit.conf_int())

    pairs = {
        "Odds ratios": (
            lambda: formulas.odds_ratios(formulas.logistic(binary, data)),
            lambda: table(smf.logit(binary, data).fit(disp=0)),
        ),
        "Marginal effects": (
            lambda: formulas.marginal_effects(formulas.logistic(binary, data)),
            lambda: smf.logit(binary, data).fit(disp=0).get_margeff().summary_frame(),
        ),
        "HC3 errors": (
            lambda: formulas.coefficients(
                formulas.with_robust_errors(formulas.ols_model(linear, data))
            ),
            lambda: table(smf.ols(linear, data).fit(cov_type="HC3", use_t=True)),
        ),
        "Clustered errors": (
            lambda: formulas.coefficients(
                formulas.with_clustered_errors(formulas.ols_model(linear, data), "site")
            ),
            lambda: table(smf.ols(linear, data).fit(**clustered)),
        ),
    }
    runs = 30 if n < 10_000 else 3
    for name, (ours, theirs) in pairs.items():
        yield f"{name}, n = {n:,}, statsmodels", seconds(ours, runs), seconds(theirs, runs)


def bootstrap() -> Iterator[Row]:
    data, task = simulate(1000), f"Mediation, {RESAMPLES:,} resamples of 1,000 rows"
    ours = seconds(lambda: formulas.mediation(data, x="x", mediator="m", y="y", covariates="u"))
    theirs = Mediation(smf.ols("y ~ m + x + u", data), smf.ols("m ~ x + u", data), "x", "m")
    some = seconds(lambda: theirs.fit(method="bootstrap", n_rep=50), runs=1)
    yield f"{task}, statsmodels", ours, some * RESAMPLES / 50
    if not shutil.which("Rscript"):
        print("Rscript was not found, so the comparisons with R are left out.\n")
        return
    with tempfile.TemporaryDirectory() as folder:
        data.to_csv(f"{folder}/data.csv")
        for name, statistic in R_STATISTICS.items():
            script = f"""d <- read.csv("data.csv")[c("x", "m", "u", "y")]
                A <- model.matrix(~ x + u, d); B <- model.matrix(~ m + x + u, d)
                f <- function(rows, i) {statistic}
                cat(sum(system.time(boot::boot(1:1000, f, R = {RESAMPLES}))[1:2]))"""
            done = subprocess.run(
                ["Rscript", "-e", script], cwd=folder, capture_output=True, check=True
            )
            yield f"{task}, R `boot` with {name}", ours, float(done.stdout)


def planning_and_imputation() -> Iterator[Row]:
    solve = FTestPowerF2().solve_power
    yield (
        "Sample size, statsmodels",
        seconds(lambda: formulas.sample_size(0.05, k=4)),
        seconds(lambda: solve(effect_size=0.05, df_num=4, alpha=0.05, power=0.8)),
    )
    for n in (300, 10_000):
        data = simulate(n).iloc[:, :5]
        gappy = data.mask(np.random.default_rng(2).random(data.shape) < [0.2, 0.1, 0.1, 0, 0])

        def ours(gappy: pd.DataFrame = gappy) -> Any:
            copies = formulas.impute(gappy, 5)
            return formulas.pool_fits([formulas.ols_model(f"y ~ {RIGHT}", c) for c in copies])

        theirs = MICE(f"y ~ {RIGHT}", sm.OLS, MICEData(gappy, k_pmm=5), n_skip=9)
        spent = seconds(lambda: theirs.fit(n_burnin=0, n_imputations=5), runs=1)  # noqa: B023
        yield f"5 imputations of 10 rounds, n = {n:,}, statsmodels", seconds(ours, 2), spent


def main() -> None:
    rows = [*models(500), *models(200_000), *bootstrap(), *planning_and_imputation()]
    print("| Task | Ours, s | Theirs, s | Times faster |\n|---|---|---|---|")
    for task, ours, theirs in rows:
        print(f"| {task} | {ours:.4f} | {theirs:.4f} | {theirs / ours:,.1f} |")


if __name__ == "__main__":
    main()

"""Time every public function of formulas, plots, apa and datasets on a small and a large input.

Run: python benchmarks/functions.py [NAME...]    (names, such as formulas.vif, time only those)

Times are CPU milliseconds on one thread, the best of several runs. A statistic starts from a model
that is not yet fitted, here and in statsmodels, so each side pays for its own factorisation. A plot
is timed until it is a PNG, and a table until it is HTML.
"""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MPLBACKEND="Agg")

import copy
import inspect
import io
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from statsmodels.stats import descriptivestats, diagnostic, multitest, outliers_influence

from helpers import apa, datasets, formulas, plots
from helpers.datasets import loading

SMALL, LARGE = 100, 100_000
FORMULA = "y ~ x * z + w + I(w**2) + g + h"
EFFECT_CODED = "y ~ x * z + w + I(w**2) + C(g, Sum) + C(h, Sum)"
REDUCED = "y ~ x + z"
BY_GROUP = "y ~ x * g + z + h"
ODDS = "ill ~ x + z + w + h"
SECONDS_FOR_REPEATS = 0.08
MODULES = {"formulas": formulas, "plots": plots, "apa": apa, "datasets": datasets}


class Inputs:
    """One simulated sample. Each use of a model gives a copy that nothing has read yet."""

    def __init__(self, n: int, folder: str) -> None:
        rng = np.random.default_rng(n)
        data = pd.DataFrame(rng.normal(size=(n, 3)) + rng.normal(size=(n, 1)), columns=[*"xzw"])
        data["y"] = 50 + data.x + data.x * data.z / 2 + data.w**2 / 4 + rng.normal(size=n)
        self.numbers = data.copy()
        data["g"] = pd.Categorical(rng.choice([*"abcd"], n))
        data["h"] = pd.Categorical(rng.choice(["no", "yes"], n))
        self.data, self.x, self.y, self.g = data, data.x, data.y, data.g
        self.pvalues, self.r = rng.random(n), self.numbers.corr()
        self.codes = formulas.effect_codes(data.g)
        self.file = Path(folder, f"{n}.csv")
        data.to_csv(self.file, index=False)
        self._models = {f: smf.ols(f, data) for f in (FORMULA, REDUCED, BY_GROUP)}
        self.more = data.assign(ill=(data.y + rng.normal(size=n) > 50) * 1, site=data.index // 4)
        self._models["sites"] = smf.ols(FORMULA, self.more)
        self.logit, self.small_logit = (formulas.logistic(f, self.more) for f in (ODDS, "ill ~ x"))
        self.gappy = self.numbers.mask(rng.random(self.numbers.shape) < 0.05)
        self.design = self._models[FORMULA].exog
        self.few_rows = smf.ols(FORMULA, data.head(2000))  # the most that a hat matrix may have

    full = property(lambda self: copy.copy(self._models[FORMULA]))
    reduced = property(lambda self: copy.copy(self._models[REDUCED]))
    in_sites = property(lambda self: copy.copy(self._models["sites"]))
    by_group = property(lambda self: copy.copy(self._models[BY_GROUP]))


Call = Callable[[Any, Inputs], Any]

# How to call each function `f` on the inputs `d`.
CALLS: dict[str, dict[str, Call]] = {
    "formulas": {
        """all_subsets anova_table anova_type1 anova_type2 anova_type3 best_subsets box_cox
        breusch_pagan coefficients condition_indices curvature_test dfbetas durbin_watson
        fit_summary gvif influence influence_cutoffs ncv_test normality_tests outlier_test
        partial_correlations qq_points read_fit shapiro_wilk spread_level stepwise variance_shares
        vif z_scored_coefficients""": lambda f, d: f(d.full),
        "added_variable component_residual slope_test turning_points": lambda f, d: f(d.full, "w"),
        "adjusted_means equal_slopes_test pairwise": lambda f, d: f(d.full, "g"),
        "block_test refit": lambda f, d: f(d.full, ["w", "g"]),
        "compare slope_changes": lambda f, d: f(d.reduced, d.full),
        "compare_models hierarchical": lambda f, d: f([d.reduced, d.full]),
        "johnson_neyman simple_slopes": lambda f, d: f(d.full, "x", "z"),
        "slope_differences": lambda f, d: f(d.by_group, "x", "g"),
        "group_gaps": lambda f, d: f(d.by_group, "g", "x"),
        "box_cox_profile": lambda f, d: f(d.full, np.linspace(-2, 2, 41)),
        "hat_matrix": lambda f, d: f(copy.copy(d.few_rows)),
        "linear_combination": lambda f, d: f(d.full, {"x": 1, "x:z": 2}),
        "predict": lambda f, d: f(d.full, d.data),
        "predict_grid": lambda f, d: f(d.full, {"x": np.linspace(-2, 2, 50), "g": [*"abcd"]}),
        "formula_columns ols ols_model": lambda f, d: f(FORMULA, d.data),
        "complete_cases": lambda f, d: f(d.data, FORMULA),
        "least_squares": lambda f, d: f(d.design, d.y),
        "centre correlation_matrix correlation_pvalues describe standardise": lambda f, d: f(
            d.numbers
        ),
        "correlation_test sums_of_squares": lambda f, d: f(d.x, d.y),
        "five_numbers": lambda f, d: f(d.y),
        "orthogonal_polynomial": lambda f, d: f(d.x, 3),
        "dummy_codes effect_codes weighted_effect_codes": lambda f, d: f(d.g),
        "apply_codes": lambda f, d: f(d.g, d.codes),
        "as_contrast": lambda f, d: f(d.codes),
        "bonferroni holm": lambda f, d: f(d.pvalues),
        "betas_from_matrix r2_from_matrix": lambda f, d: f(d.r, "y"),
        """association_pattern beta_weights partial_r r2_from_correlations
        semipartial_r""": lambda f, d: f(0.5, 0.4, 0.3),
        "adjusted_r2 overall_f": lambda f, d: f(0.3, n=len(d.y), k=3),
        "b_from_beta beta_from_b": lambda f, d: f(0.3, sd_x=2, sd_y=3),
        "critical_f partial_eta_squared turning_point": lambda f, d: f(3, len(d.y)),
        "critical_t familywise_error": lambda f, d: f(len(d.y)),
        "mallows_cp": lambda f, d: f(120, ms_full=1, n=len(d.y), k=3),
        "partial_f": lambda f, d: f(0.3, 0.5, n=len(d.y), k_full=3, k_added=2),
        "partial_f_from_ss": lambda f, d: f(70, 50, df_reduced=22, df_full=20),
        "r_test": lambda f, d: f(0.3, n=len(d.y)),
        "slope_se": lambda f, d: f(2, sxx=50),
        "t_test": lambda f, d: f(2, 0.5, df=len(d.y)),
        # `beyond.py` times these against statsmodels and R.
        "terms_of wald_test with_robust_errors": lambda f, d: f(d.full),
        "clustering with_clustered_errors": lambda f, d: f(d.in_sites, "site"),
        "logistic": lambda f, d: f(ODDS, d.more),
        """logistic_block_test logistic_summary marginal_effects odds_ratios
        read_logistic""": lambda f, d: f(d.logit),
        "likelihood_ratio_test": lambda f, d: f(d.small_logit, d.logit),
        "predicted_probabilities": lambda f, d: f(d.logit, {"x": np.linspace(-2, 2, 50)}),
        "mediation": lambda f, d: f(d.data, x="x", mediator="z", y="y", resamples=1000),
        "sobel_test": lambda f, d: f(0.5, 0.4, se_a=0.1, se_b=0.1),
        "attenuated_r disattenuated_r f_squared": lambda f, d: f(0.3),
        "cronbach_alpha": lambda f, d: f(d.numbers),
        "spearman_brown": lambda f, d: f(0.7, times=2),
        "power": lambda f, d: f(0.05, n=len(d.y), k=3),
        "sample_size": lambda f, d: f(0.05, k=3),
        "impute": lambda f, d: f(d.gappy, 5),
        "pool": lambda f, d: f([1.0, 1.2, 0.9], [0.1, 0.1, 0.1]),
        "pool_fits": lambda f, d: f([d.full, d.full]),
    },
    "plots": {
        """added_variables component_residuals cooks_distance diagnostics influence qq
        residual_histogram residuals_vs_fitted residuals_vs_leverage residuals_vs_order
        residuals_vs_predictors scale_location spread_level subset_criteria
        variance_shares""": lambda f, d: f(d.full),
        "added_variable component_residual fitted_curve residuals_vs_predictor": lambda f, d: f(
            d.full, "w"
        ),
        "adjusted_means": lambda f, d: f(d.full, "g"),
        "binned_residuals": lambda f, d: f(d.logit),
        "predicted_probabilities": lambda f, d: f(d.logit, ["x", "h"]),
        "cell_means": lambda f, d: f(d.full, "g", "h"),
        "group_lines": lambda f, d: f(d.by_group, "x", "g"),
        "johnson_neyman simple_slopes": lambda f, d: f(d.full, "x", "z"),
        "r2_steps": lambda f, d: f({"Reduced": d.reduced, "Full": d.full}),
        "label": lambda f, d: f(d.data, "x"),
        "use_theme": lambda f, d: f(),
    },
    "apa": {
        "anova_table model_fit regression_table": lambda f, d: f(d.full),
        "hierarchical_table": lambda f, d: f([d.reduced, d.full]),
        "correlation_table": lambda f, d: f(d.data),
        "r2_change": lambda f, d: f(d.reduced, d.full),
        "slope": lambda f, d: f(d.full, "x"),
        "correlation": lambda f, d: f(d.x, d.y),
        "bounded decimals_for number p p_value stars": lambda f, d: f(0.032),
        "chi_square t_test": lambda f, d: f(2.1, 58, 0.04),
        "f_test": lambda f, d: f(7.65, 2, 58, 0.001),
        "interval": lambda f, d: f(0.12, 0.48),
        "listed": lambda f, d: f([*"abc"]),
        "text": lambda f, d: f("*M* = {}", "4.20"),
    },
    "datasets": {
        "read read_cells": lambda f, d: f(d.file),
        "fingerprint": lambda f, d: f(d.data),
        "deal": lambda f, d: f(d.data, unit="05-f-tests", student_id="s1", rows=50),
        "load": lambda f, d: (loading._load_once.cache_clear(), f("meap01")),
        "codebook normalise_id": lambda f, d: f("profs"),
        "names": lambda f, d: f(),
    },
}


def _coefficients(d: Inputs) -> Any:
    fit = d.full.fit()
    return fit.params, fit.bse, fit.tvalues, fit.pvalues, fit.conf_int()


def _fit_summary(d: Inputs) -> Any:
    fit = d.full.fit()
    press = fit.get_influence().ess_press
    return fit.rsquared, fit.rsquared_adj, fit.f_pvalue, fit.aic, fit.bic, press


def _influence(d: Inputs) -> Any:
    """Only the measures that statsmodels has in closed form; for the others it refits n times."""
    cases = d.full.fit().get_influence()
    return cases.hat_matrix_diag, cases.cooks_distance, cases.dffits_internal


# The same statistic in statsmodels.
THEIRS: dict[str, Callable[[Inputs], Any]] = {
    "anova_type1": lambda d: sm.stats.anova_lm(d.full.fit(), typ=1),
    "anova_type2": lambda d: sm.stats.anova_lm(d.full.fit(), typ=2),
    # It gives our table only if the groups are coded afresh.
    "anova_type3": lambda d: sm.stats.anova_lm(smf.ols(EFFECT_CODED, d.data).fit(), typ=3),
    "block_test": lambda d: d.full.fit().f_test("w, g[T.b], g[T.c], g[T.d]"),
    "bonferroni": lambda d: multitest.multipletests(d.pvalues, method="bonferroni"),
    "breusch_pagan": lambda d: diagnostic.het_breuschpagan(d.full.fit().resid, d.design),
    "coefficients": _coefficients,
    "compare": lambda d: d.full.fit().compare_f_test(d.reduced.fit()),
    "curvature_test": lambda d: diagnostic.linear_reset(d.full.fit(), power=2, use_f=True),
    "describe": lambda d: descriptivestats.describe(d.numbers),
    "dfbetas": lambda d: d.full.fit().get_influence().dfbetas,
    "fit_summary": _fit_summary,
    "hierarchical": lambda d: sm.stats.anova_lm(d.reduced.fit(), d.full.fit()),
    "holm": lambda d: multitest.multipletests(d.pvalues, method="holm"),
    "influence": _influence,
    "least_squares": lambda d: sm.OLS(d.y, d.design).fit().bse,
    "linear_combination": lambda d: d.full.fit().t_test("x + 2 * x:z"),
    "ols": lambda d: smf.ols(FORMULA, d.data).fit(),
    "outlier_test": lambda d: d.full.fit().outlier_test(),
    "pairwise": lambda d: d.full.fit().t_test_pairwise("g", method=["bonferroni", "holm"]),
    "predict": lambda d: d.full.fit().get_prediction(d.data).summary_frame(),
    "slope_test": lambda d: d.full.fit().t_test("w"),
    "vif": lambda d: [
        outliers_influence.variance_inflation_factor(d.design, j)
        for j in range(1, d.design.shape[1])
    ],
}
# statsmodels refits the model once for every case, which would take an hour on the large input.
ONLY_SMALL = {"dfbetas", "outlier_test"}


def entries() -> dict[str, tuple[Any, Call]]:
    """Each public function with its call. Exits if one has no entry."""
    found = {
        f"{package}.{name}": (getattr(MODULES[package], name), call)
        for package, calls in CALLS.items()
        for names, call in calls.items()
        for name in names.split()
    }
    public = {
        f"{package}.{name}"
        for package, module in MODULES.items()
        for name in module.__all__
        if inspect.isfunction(getattr(module, name))
    }
    if missing := public - found.keys():
        sys.exit(f"Add an entry to CALLS for {', '.join(sorted(missing))}.")
    return found


def shown(call: Call, function: Any, inputs: Inputs) -> None:
    result = call(function, inputs)
    if isinstance(result, apa.Table):
        result.html()
    elif plt.get_fignums():
        plt.savefig(io.BytesIO(), format="png")
        plt.close("all")


def milliseconds(work: Callable[..., Any], *arguments: Any, fewest_runs: int = 1) -> float:
    times: list[float] = []
    while len(times) < fewest_runs or (sum(times) < SECONDS_FOR_REPEATS and len(times) < 30):
        start = time.process_time()
        work(*arguments)
        times.append(time.process_time() - start)
    return 1000 * min(times)


def main(wanted: list[str]) -> None:
    known = entries()
    if unknown := set(wanted) - known.keys():
        sys.exit(f"There is no public function {', '.join(sorted(unknown))}.")
    plots.use_theme()
    ours, ratios = {}, {}
    with tempfile.TemporaryDirectory() as folder:
        small, large = Inputs(SMALL, folder), Inputs(LARGE, folder)
        shown(lambda f, d: f(d.full), plots.residuals_vs_fitted, small)  # loads fonts and modules
        for name in wanted or known:
            function, call = known[name]
            short = name.removeprefix("formulas.")
            runs = 3 if short in THEIRS else 1
            ours[name] = [
                milliseconds(shown, call, function, d, fewest_runs=runs) for d in (small, large)
            ]
            if short in THEIRS:
                sizes = [small] if short in ONLY_SMALL else [small, large]
                theirs = [milliseconds(THEIRS[short], d, fewest_runs=runs) for d in sizes]
                ratios[name] = [a / b for a, b in zip(ours[name], theirs, strict=False)]

    columns = f"{SMALL} rows | {LARGE:,} rows |\n|---|--:|--:|"
    print(f"| Slowest of {len(ours)} functions, ms | {columns}")
    for name in sorted(ours, key=lambda name: -ours[name][1])[: len(wanted) or 10]:
        print(f"| `{name}` | {ours[name][0]:,.1f} | {ours[name][1]:,.1f} |")
    print(f"\n| Our time over that of statsmodels, and our ms | {columns}")
    for name in sorted(ratios, key=lambda name: -max(ratios[name])):
        cells = [
            f"{ratio:.2f} ({ms:.1f})" for ratio, ms in zip(ratios[name], ours[name], strict=False)
        ]
        on_small, on_large, *_ = *cells, "not run"
        print(f"| `{name}` | {on_small} | {on_large} |")


if __name__ == "__main__":
    main(sys.argv[1:])

"""What must hold on any data, with statsmodels' refits as the outside reference."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from pytest import approx
from scipy import stats

from helpers import formulas

weighted_or_not = pytest.mark.parametrize("weighted", [False, True])


def fit(formula, data, weighted=False):
    return (smf.wls(formula, data, weights=data.w) if weighted else smf.ols(formula, data)).fit()


@weighted_or_not
def test_added_last_f_is_t_squared_and_its_gain_is_sr_squared(sample, weighted):
    full, reduced = fit("y ~ x + z + u", sample, weighted), fit("y ~ z + u", sample, weighted)
    t2, gain = full.tvalues["x"] ** 2, full.rsquared - reduced.rsquared
    n = len(sample)
    by_r2 = formulas.partial_f(reduced.rsquared, full.rsquared, n=n, k_full=3, k_added=1)
    by_ss = formulas.partial_f_from_ss(reduced.ssr, full.ssr, df_reduced=n - 3, df_full=n - 4)
    for test in (by_r2, by_ss, formulas.compare(reduced, full), formulas.block_test(full, "x")):
        assert (test.statistic, test.pvalue) == approx((t2, full.pvalues["x"]))
    assert formulas.anova_type3(full).loc["x", "f"] == approx(t2)
    row = formulas.partial_correlations(full).loc["x"]
    assert row["semipartial2"] == approx(gain)
    assert row["partial2"] == approx(gain / (1 - reduced.rsquared))
    assert formulas.r_test(row["partial"], n=n, controls=2).pvalue == approx(full.pvalues["x"])
    assert formulas.variance_shares(full)["x"] == approx(gain)
    assert formulas.variance_shares(full).sum() == approx(1)


@weighted_or_not
def test_summaries_match_statsmodels(sample, weighted):
    theirs = fit("y ~ x + g + z", sample, weighted)
    ours, table = formulas.fit_summary(theirs), formulas.coefficients(theirs)
    assert (ours.r2, ours.adj_r2, ours.f) == approx(
        (theirs.rsquared, theirs.rsquared_adj, theirs.fvalue)
    )
    assert (ours.aic_statsmodels, ours.bic_statsmodels) == approx((theirs.aic, theirs.bic))
    assert_allclose(table[["ci_low", "ci_high"]], theirs.conf_int().loc[table.index])
    assert_allclose(
        formulas.anova_table(theirs)["ss"], [theirs.ess, theirs.ssr, theirs.centered_tss]
    )
    robust = theirs.model.fit(cov_type="HC3", use_t=True)
    assert_allclose(formulas.coefficients(theirs, robust=True)["p"], robust.pvalues[table.index])
    intervals = formulas.predict(theirs, sample[:3], level=0.9).drop(columns="se_prediction")
    assert_allclose(intervals, theirs.get_prediction(sample[:3], weights=1).summary_frame(0.1))
    others = fit("x ~ g + z", sample, weighted)
    assert formulas.vif(theirs).loc["x", "tolerance"] == approx(1 - others.rsquared)


@weighted_or_not
def test_deletion_formulas_equal_a_refit(sample, weighted):
    full = fit("y ~ x + z + g", sample, weighted)
    table, changes = formulas.influence(full), formulas.dfbetas(full)
    w = sample.w if weighted else sample.w**0
    for row in sample.index[:3]:
        refit = fit("y ~ x + z + g", sample.drop(row), weighted)
        moved = full.fittedvalues - refit.predict(sample)
        new = refit.get_prediction(sample.loc[[row]])
        t = (sample.y[row] - new.predicted_mean[0]) / np.sqrt(
            new.var_pred_mean[0] + refit.scale / w[row]
        )
        ours = table.loc[row]
        assert ours["studentised"] == approx(t)
        assert ours["cooks_d"] == approx((w * moved**2).sum() / (5 * full.scale))
        assert ours["dffits"] == approx(
            moved[row] * np.sqrt(w[row] / refit.scale / ours["leverage"])
        )
        assert ours["covratio"] == approx(
            np.linalg.det(refit.cov_params()) / np.linalg.det(full.cov_params())
        )
        expected = (full.params - refit.params) / (full.bse * np.sqrt(refit.scale / full.scale))
        assert_allclose(changes.loc[row], expected[changes.columns])


def test_coding_and_centring_leave_the_fit_alone(sample):
    plain = fit("y ~ g * x + z", sample)
    shifted = sample.assign(x=formulas.centre(sample.x), z=formulas.standardise(sample.z))
    for make_codes in (formulas.dummy_codes, formulas.effect_codes, formulas.weighted_effect_codes):
        coding = formulas.as_contrast(make_codes(sample.g, "b"))  # noqa: F841
        other = smf.ols("y ~ C(g, coding) * x + z", shifted).fit()
        assert_allclose(other.fittedvalues, plain.fittedvalues)
        assert_allclose(formulas.anova_type2(other), formulas.anova_type2(plain))
        assert_allclose(formulas.adjusted_means(other, "g"), formulas.adjusted_means(plain, "g"))
        assert_allclose(
            formulas.simple_slopes(other, "x", "g")["t"],
            formulas.simple_slopes(plain, "x", "g")["t"],
        )
        assert formulas.compare(fit("y ~ g + x", sample), other).df_num == 3


def test_each_coding_gives_its_own_intercept(sample):
    means = sample.groupby("g").y.mean()
    intercepts = {
        formulas.dummy_codes: means["c"],
        formulas.effect_codes: means.mean(),
        formulas.weighted_effect_codes: sample.y.mean(),
    }
    for make_codes, intercept in intercepts.items():
        x = sm.add_constant(formulas.apply_codes(sample.g, make_codes(sample.g, "c")))
        b = formulas.least_squares(x, sample.y).b
        assert (b["const"], b["a"]) == approx((intercept, means["a"] - intercept))


def test_type1_follows_the_written_order_and_type3_ignores_the_coding(sample):
    ss = [fit(f"y ~ {right}", sample).ssr for right in ("1", "x", "x + g", "x * g")]
    assert_allclose(formulas.anova_type1(fit("y ~ x * g", sample))["ss"], [*-np.diff(ss), ss[-1]])
    theirs = sm.stats.anova_lm(fit("y ~ C(g, Sum) * C(h, Sum)", sample), typ=3)
    assert_allclose(formulas.anova_type3(fit("y ~ g * h", sample))["f"], theirs["F"])


def test_hierarchical_steps_name_their_error_term(sample):
    fits = [fit(f"y ~ {right}", sample) for right in ("x", "x + z + u", "x + z + u + g")]
    own, final = formulas.hierarchical(fits), formulas.hierarchical(fits, error="final")
    assert list(own["added"]) == ["x", "z + u", "g"]
    assert list(own["f_change"][:2]) == approx([fits[0].fvalue, fits[1].compare_f_test(fits[0])[0]])
    assert_allclose(final["f_change"][1:], sm.stats.anova_lm(*fits)["F"][1:])
    assert own["delta_r2"].sum() == approx(fits[-1].rsquared)


def test_three_correlations_give_the_two_predictor_model(sample):
    z_scores = sample[["y", "x", "z"]].apply(stats.zscore)
    theirs, r = fit("y ~ x + z", z_scores), formulas.correlation_matrix(z_scores)
    three = r.y.x, r.y.z, r.x.z
    betas = formulas.beta_weights(*three)
    assert [betas.beta1, betas.beta2] == approx(list(theirs.params[1:]))
    assert_allclose(formulas.betas_from_matrix(r, "y"), theirs.params[1:])
    assert [formulas.r2_from_correlations(*three), formulas.r2_from_matrix(r, "y")] == approx(
        [theirs.rsquared] * 2
    )
    x_left, y_left = fit("x ~ z", z_scores).resid, fit("y ~ z", z_scores).resid
    assert formulas.partial_r(*three) == approx(x_left.corr(y_left))
    assert formulas.semipartial_r(*three) == approx(x_left.corr(z_scores.y))
    assert_allclose(formulas.added_variable(theirs, "x"), np.column_stack([x_left, y_left]))


@weighted_or_not
def test_subsets_equal_fitting_every_model_that_respects_marginality(data, weighted):
    needs = {"x": set(), "g": set(), "z": set(), "I(x ** 2)": {"x"}, "x:g": {"x", "g"}}
    allowed = [
        terms
        for size in range(1, 6)
        for terms in combinations(needs, size)
        if all(needs[term] <= set(terms) for term in terms)
    ]
    theirs = {terms: fit(f"y ~ {' + '.join(terms)}", data, weighted) for terms in allowed}
    full = theirs[tuple(needs)]
    ours = formulas.all_subsets(full)
    assert dict(zip(ours["terms"], ours["aic"] - 2, strict=True)) == approx(
        {t: f.aic for t, f in theirs.items()}
    )
    for size, row in formulas.best_subsets(full).iterrows():
        assert row["terms"] == min(
            (t for t in allowed if len(t) == size), key=lambda t: theirs[t].ssr
        )
        best = theirs[row["terms"]]
        press = sm.OLS(best.model.wendog, best.model.wexog).fit().get_influence().ess_press
        assert row["press"] == approx(press)
        assert_allclose(row[1:].astype(float), formulas.compare_models([best], full=full).iloc[0])
    assert all({"x", "g"} <= set(t) for t in formulas.all_subsets(full, keep="g:x")["terms"])


@pytest.mark.parametrize("seed", range(12))
def test_giving_up_branches_never_loses_the_best_subset(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(30, 8)) @ (rng.normal(size=(8, 8)) ** 3)  # the best sets are not nested
    if seed % 3 == 0:
        x[:, 7] = x[:, 0] - x[:, 3]
    y = x @ rng.normal(size=8) * (seed % 2) + rng.normal(size=30)

    def ss(columns):
        design = np.c_[np.ones(30), x[:, columns]]
        return np.sum((y - design @ np.linalg.lstsq(design, y, rcond=1e-11)[0]) ** 2)

    lowest = [min(map(ss, combinations(range(8), size))) for size in range(1, 9)]
    assert_allclose(formulas.best_subsets(sm.OLS(y, sm.add_constant(x)))["ss_residual"], lowest)


def test_a_search_in_several_batches_finds_the_planted_subset():
    rng = np.random.default_rng(1)
    x = pd.DataFrame(rng.normal(size=(80, 17))).add_prefix("x")
    y = x.x0 + x.x9 - x.x16 + rng.normal(scale=0.3, size=80)
    full = sm.OLS(y, sm.add_constant(x)).fit()
    best = formulas.best_subsets(full)
    assert best.loc[3, "terms"] == ("x0", "x9", "x16")
    assert_allclose(
        best["ss_residual"], [formulas.refit(full, terms).ssr for terms in best["terms"]]
    )


@pytest.mark.parametrize("by", ["aic", "bic", "p"])
def test_stepwise_drops_a_proxy_that_forward_selection_keeps(by):
    rng = np.random.default_rng(3)
    data = pd.DataFrame(rng.normal(size=(200, 2)), columns=["a", "b"])
    data["proxy"] = data.a + data.b + rng.normal(scale=0.5, size=200)
    data["y"] = data.a + data.b + rng.normal(scale=0.5, size=200)
    full = fit("y ~ a + b + proxy", data)
    assert full.pvalues["proxy"] > 0.2
    both = formulas.stepwise(full, by=by)
    assert (both.moves[0], both.moves[-1], both.formula) == ("+ proxy", "- proxy", "y ~ a + b")
    assert both.steps["p"].iloc[-1] == approx(full.pvalues["proxy"])
    assert formulas.stepwise(full, by=by, direction="forward").terms == ("a", "b", "proxy")
    assert formulas.stepwise(full, by=by, direction="backward").moves == ("- proxy",)
    assert formulas.stepwise(full, by=by, direction="backward", keep=["proxy"]).moves == ()


@pytest.mark.parametrize("start", ["empty", "full"])
def test_stepwise_never_holds_a_term_without_its_lower_orders(sample, start):
    sample["y"] = (sample.x - 5) * (sample.z - 5) + sample.u**2 + sample.w
    for terms in formulas.stepwise(fit("y ~ x * z + I(u**2) + u + g", sample), start=start).steps[
        "terms"
    ]:
        assert "x:z" not in terms or {"x", "z"} <= set(terms)
        assert "I(u ** 2)" not in terms or "u" in terms


def test_a_simple_slope_is_the_coefficient_after_moving_the_moderator_to_zero(sample):
    ours = formulas.simple_slopes(fit("y ~ x * z", sample), "x", "z", at=3).iloc[0]
    theirs = fit("y ~ x * I(z - 3)", sample)
    assert list(ours[["intercept", "slope", "se"]]) == approx([*theirs.params[:2], theirs.bse["x"]])
    gaps = formulas.group_gaps(fit("y ~ g * z", sample), "g", "z", at=[3, 6])
    theirs = fit("y ~ g * I(z - 6)", sample)
    assert list(gaps.iloc[3][["at", "group", "versus"]]) == [6, "b", "a"]
    assert list(gaps.iloc[3][["estimate", "p"]]) == approx(
        [theirs.params["g[T.b]"], theirs.pvalues["g[T.b]"]]
    )


@pytest.mark.parametrize(("focal", "column"), [("x", "x"), ("h", "h[T.yes]")])
def test_johnson_neyman_bounds_have_p_equal_to_alpha(sample, focal, column):
    sample["y"] += 3 * (sample.h == "yes") * (sample.z - 5) + 5 * (sample.h == "yes")
    region = formulas.johnson_neyman(fit("y ~ x * z + h * z", sample), focal, "z")

    def p_at(z):
        return fit("y ~ x * z + h * z", sample.assign(z=sample.z - z)).pvalues[column]

    assert [p_at(region.low), p_at(region.high)] == approx([0.05, 0.05])
    inside = p_at((region.low + region.high) / 2) < 0.05
    assert region.significant == ("inside" if inside else "outside")
    assert region.share_significant == approx(
        (sample.z.between(region.low, region.high) == inside).mean()
    )


def test_turning_point_is_in_the_variables_own_units_however_it_is_centred(sample):
    sample["y"] = -((sample.x - 5) ** 2) + sample.w
    b = fit("y ~ x + I(x**2) + g", sample).params
    expected = formulas.turning_point(b["x"], b["I(x ** 2)"])
    assert expected == approx(5, abs=0.3)
    centred = fit("y ~ center(x) + I(center(x)**2) + g", sample)
    (turn,) = formulas.turning_points(centred, "x").itertuples()
    assert (turn.x, turn.kind, turn.in_range) == (approx(expected), "maximum", True)
    assert formulas.simple_slopes(centred, "x", "x", at=expected)["slope"].item() == approx(
        0, abs=1e-8
    )
    component = formulas.component_residual(fit("y ~ x + I(x**2) + g", sample), "x")["component"]
    assert_allclose(component, b["x"] * sample.x + b["I(x ** 2)"] * sample.x**2)


def test_a_grid_holds_numbers_at_their_means_and_averages_groups(sample):
    theirs = fit("y ~ x * g + np.log(w) + h", sample)
    cells = pd.DataFrame([(g, h) for g in "abc" for h in ("no", "yes")], columns=["g", "h"])
    expected = [theirs.predict(cells.assign(x=x, w=sample.w.mean())).mean() for x in (4, 6)]
    assert_allclose(formulas.predict_grid(theirs, {"x": [4, 6]})["fit"], expected)
    by_size = formulas.predict_grid(theirs, {"x": 4}, weights="proportional")["fit"].item()
    assert by_size == approx(theirs.predict(sample.assign(x=4, w=sample.w.mean())).mean())


def test_equal_slopes_test_adds_the_products(sample):
    additive, separate = fit("y ~ g + x + z", sample), fit("y ~ g * (x + z)", sample)
    for either in (additive, separate):
        test = formulas.equal_slopes_test(either, "g")
        assert (test.statistic, test.pvalue, test.df_num) == approx(
            separate.compare_f_test(additive)
        )


def test_arrays_with_the_constant_last_give_what_a_formula_gives(sample):
    arrays = sm.OLS(sample.y, sm.add_constant(sample[["x", "z"]], prepend=False)).fit()
    for function in (formulas.coefficients, formulas.anova_type3, formulas.dfbetas, formulas.gvif):
        assert_allclose(function(arrays), function(fit("y ~ x + z", sample)))
    new = {"z": 1, "x": 2}
    assert_allclose(formulas.predict(arrays, new), formulas.predict(fit("y ~ x + z", sample), new))

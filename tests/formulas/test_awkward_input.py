"""Awkward models get the right answer, or a message that names the cause."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from pytest import approx

from helpers import formulas as f
from helpers.errors import UserError


def test_gaps_keep_row_labels_and_are_reported(data):
    data.loc[[102, 110], "x"] = np.nan
    data.loc[150, "y"] = 200
    for fit in (smf.ols("y ~ x + g", data).fit(), f.ols("y ~ x + g", data)):
        assert f.influence(fit)["cooks_d"].idxmax() == f.outlier_test(fit).row == 150
        assert list(f.read_fit(fit).positions[:5]) == [0, 2, 3, 4, 6]
        assert "2 of 60 rows" in repr(f.coefficients(fit))
        assert f.refit(fit, ["g"]).nobs == 58
    assert len(f.complete_cases(data, "y ~ z", "y ~ x")) == 58


def test_repeated_row_labels_and_a_row_added_after_fitting(data):
    expected = f.adjusted_means(smf.ols("y ~ x + g", data[1:]), "g")
    data.loc[100, "x"] = np.nan
    assert_allclose(f.adjusted_means(smf.ols("y ~ x + g", data.set_axis([7] * 60)), "g"), expected)
    fit = smf.ols("y ~ x + g", data).fit()
    data.loc[999] = data.loc[102]
    assert_allclose(f.adjusted_means(fit, "g"), expected)


def test_an_aliased_column_is_dropped_even_if_it_is_a_small_difference_of_large_ones(data):
    data["start"] = 1.7e9 + (data.z * 1e6).round()
    data["duration"] = (data.x * 10).round()
    data["end"] = data.start + data.duration
    fit = smf.ols("y ~ start + end + duration + u", data)
    assert f.read_fit(fit).aliased == ("duration",)
    assert_allclose(
        f.influence(fit)["cooks_d"],
        smf.ols("y ~ center(start) + duration + u", data).fit().get_influence().cooks_distance[0],
        rtol=1e-4,
    )


def test_aliased_models_are_searched_and_predicted_by_their_rank(data):
    fit = smf.ols("y ~ x + z + total", data.assign(total=data.x + data.z))
    plain = smf.ols("y ~ x + z", data).fit()
    largest = f.all_subsets(fit).query("size >= 2")
    assert_allclose(largest[["k", "ss_residual"]], [[2, plain.ssr]] * 4)
    assert f.stepwise(fit, direction="backward").moves[0] == "- total"
    predicted = f.predict(fit, {"x": 5, "z": 5, "total": [10, 11]})
    assert_allclose(predicted["fit"], [plain.predict({"x": 5, "z": 5}).item(), np.nan])
    assert "cannot be estimated" in repr(predicted)


def test_an_empty_cell_makes_only_its_own_group_inestimable(data):
    data = data.query("g != 'c' or h != 'yes'")
    cells = data.groupby(["g", "h"]).y.mean().unstack()
    assert_allclose(
        f.adjusted_means(smf.ols("y ~ g * h", data), "g")["mean"], cells.mean(axis=1, skipna=False)
    )
    type3 = f.anova_type3(smf.ols("y ~ g * h", data))
    assert list(type3["f"].dropna().index) == ["g:h"] and "empty cell" in repr(type3)


def test_an_unused_reference_level_does_not_change_what_a_slope_means(data):
    expected = smf.ols("y ~ x + g", data.query("g != 'a'")).fit().params
    filtered = data.astype({"g": "category"}).query("g != 'a'")
    lost_with_gaps = data.assign(x=data.x.where(data.g != "a"))
    for frame in (filtered, lost_with_gaps):
        for fit in (smf.ols("y ~ x + g", frame), f.ols("y ~ x + g", frame)):
            assert dict(f.coefficients(fit)["b"]) == approx(dict(expected))


def test_leverage_one_is_undefined_but_a_gross_typo_is_not(data):
    data.loc[104, "g"] = "alone"
    table = f.influence(smf.ols("y ~ x + g", data))
    assert list(table.index[table["cooks_d"].isna()]) == [104]
    assert "`104` has leverage 1" in repr(table)
    assert f.outlier_test(smf.ols("y ~ x + g", data)).n_tests == 59
    assert np.isnan(f.fit_summary(smf.ols("y ~ x + g", data)).press)
    data.loc[104, "x"] = 999999
    assert f.influence(smf.ols("y ~ x", data)).loc[104, "cooks_d"] > 1e6


def test_r2_is_centred_whenever_the_columns_hold_a_constant(data):
    assert f.fit_summary(smf.ols("y ~ 0 + g + x", data)).r2 == approx(
        smf.ols("y ~ g + x", data).fit().rsquared
    )
    origin = smf.ols("y ~ 0 + x", data).fit()
    assert f.fit_summary(origin).r2 == approx(1 - origin.ssr / (data.y**2).sum())
    assert "no intercept" in repr(f.fit_summary(origin))


def test_a_weight_of_zero_is_no_case(data):
    data.loc[100, "w"] = 0
    expected = smf.wls("y ~ x", data[1:], weights=data.w[1:]).fit()
    assert_allclose(f.coefficients(f.ols("y ~ x", data, weights="w"))["se"], expected.bse)


def test_a_robust_fit_keeps_its_standard_errors_and_uses_t(data):
    for options in (
        {"cov_type": "HC3"},
        {"cov_type": "cluster", "cov_kwds": {"groups": np.arange(60) % 9}},
    ):
        theirs = smf.ols("y ~ x + g", data).fit(**options, use_t=True)
        fit = smf.ols("y ~ x + g", data).fit(**options)
        assert dict(f.coefficients(fit)["p"]) == approx(dict(theirs.pvalues))
        assert f.slope_test(fit, "x").se == approx(theirs.bse["x"])
        assert f.fit_summary(fit).pvalue == approx(
            theirs.f_test(np.eye(4)[1:]).pvalue, abs=0, rel=1e-6
        )


def test_ols_avoids_overflow_and_centres_on_the_rows_fitted(data):
    data["big"] = (data.x * 5000).astype(int)
    assert f.read_fit(f.ols("y ~ I(big**5)", data)).x[:, 1] == approx(data.big.to_numpy(float) ** 5)
    data.loc[[100, 102], "y"] = np.nan
    data.loc[104, "x"] = np.nan
    assert f.ols("y ~ center(x)", data).params["Intercept"] == approx(data.y[3:].mean())
    data["C"], data["code"] = 1, np.arange(60) % 2
    assert list(f.ols("y ~ C(code)", data).params.index) == ["Intercept", "C(code)[T.1]"]


@pytest.mark.parametrize("kind", ["int64", "float64", "bool", "category", "str"])
@pytest.mark.parametrize("term", ["code", "C(code)"])
def test_two_groups_give_the_same_gap_however_they_are_stored(data, kind, term):
    gap = smf.ols("y ~ x + h", data).fit().params["h[T.yes]"]
    fit = smf.ols(f"y ~ x + {term}", data.assign(code=(data.h == "yes").astype(int).astype(kind)))
    assert f.pairwise(fit, "code")["estimate"].item() == approx(gap)
    assert list(f.adjusted_means(fit, "code")["n"]) == [36, 24]


def test_ols_reads_nullable_columns(data):
    data["code"], data["flag"] = np.arange(60) % 3, data.z > 5
    formula = "y ~ x + C(code) + flag + h"
    expected = smf.ols(formula, data).fit().params
    assert dict(f.ols(formula, data.convert_dtypes()).params) == approx(dict(expected))


def test_a_power_that_patsy_ignored_is_pointed_out(data):
    assert "I(x**2)" in repr(f.coefficients(smf.ols("y ~ x + x**2", data)))
    assert not f.coefficients(smf.ols("y ~ (x + z)**2", data)).attrs["notes"]


def test_a_missing_group_is_not_coded_as_the_reference():
    groups = pd.Series(["a", None, "b"])
    assert_allclose(f.apply_codes(groups, f.dummy_codes(groups))["b"], [0, np.nan, 1])


def test_memory_grows_with_n_and_not_with_its_square():
    rng = np.random.default_rng(0)
    x = sm.add_constant(rng.normal(size=(20_000, 5)))
    fit = sm.OLS(50 + x[:, 1] + rng.normal(size=20_000), x)
    tracemalloc.start()
    for function in (f.influence, f.dfbetas, f.durbin_watson, f.breusch_pagan, f.best_subsets):
        function(fit)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * x.nbytes


def wide(terms):
    values = np.random.default_rng(0).normal(size=(60, terms + 1))
    return sm.OLS(values[:, 0], sm.add_constant(values[:, 1:]))


REFUSALS = {
    "different rows": lambda m, d: f.compare(smf.ols("y ~ x", d[1:]), m("x + z")),
    "different rows \\(59 and 59": lambda m, d: f.compare_models(
        [smf.ols("y ~ x", d[1:]), smf.ols("y ~ z", d[:-1])]
    ),
    "different outcome": lambda m, d: f.compare_models([smf.ols("np.log(y) ~ x", d), m("x")]),
    "different weights": lambda m, d: f.compare(smf.wls("y ~ x", d, weights=d.w), m("x + z")),
    "not nested: `u`": lambda m, d: f.compare(m("u"), m("x + z")),
    "not nested: `x`": lambda m, d: f.compare(smf.ols("y ~ x", d.assign(x=d.u)), m("x + z")),
    "reduced model first": lambda m, d: f.hierarchical([m("x + z"), m("x")]),
    "nothing to test": lambda m, d: f.compare(m("x"), m("x + I(2 * x)")),
    "swapped": lambda m, d: f.partial_f(0.5, 0.3, n=24, k_full=3, k_added=2),
    "0.25 for 25%": lambda m, d: f.overall_f(25, n=24, k=3),
    "pass 0.95": lambda m, d: f.coefficients(m("x"), level=0.05),
    "needs an intercept": lambda m, d: f.vif(m("0 + x + z")),
    "Only some": lambda m, d: f.compare_models([m("0 + x"), m("x")]),
    "not GLM": lambda m, d: f.influence(smf.glm("y ~ x", d).fit()),
    "not DataFrame": lambda m, d: f.vif(d),
    "assume constant variance": lambda m, d: f.anova_type2(m("x").fit(cov_type="HC3")),
    "missing or infinite": lambda m, d: f.coefficients(sm.OLS(d.y.where(d.x > 4), d.x)),
    "same in every row": lambda m, d: f.coefficients(smf.ols("y ~ x", d.assign(y=0.1))),
    "fits perfectly": lambda m, d: f.influence(smf.ols("I(x + z) ~ x + z", d)),
    "no residual degrees": lambda m, d: f.coefficients(m("C(x)")),
    "no inverse": lambda m, d: f.least_squares(d[["x", "z"]].assign(s=d.x - d.z), d.y),
    "Did you mean `x`": lambda m, d: f.ols("y ~ X", d),
    "not a power": lambda m, d: f.ols("y ~ x^2", d),
    "is plain `x`": lambda m, d: f.ols("y ~ x + x:x", d),
    "1,500 groups": lambda m, d: f.ols(
        "y ~ id", pd.concat([d] * 25).assign(id=list(map(str, range(1500))))
    ),
    "holds text": lambda m, d: f.ols("g ~ x", d),
    "log of 0": lambda m, d: f.ols("np.log(y - 25) ~ x", d),
    "undefined or infinite": lambda m, d: f.ols("log(y) ~ x", d.assign(y=range(60))),
    "Put `[+]` between": lambda m, d: f.ols("y ~ x z", d),
    "one outcome": lambda m, d: f.ols("x + z", d),
    "value for `z`": lambda m, d: f.predict(m("x + z"), {"x": 1}),
    "no level `d`": lambda m, d: f.predict(m("g"), {"g": "d"}),
    "center\\(x\\)": lambda m, d: f.predict(m("I(x - x.mean())"), {"x": 1}),
    "not a set of groups": lambda m, d: f.adjusted_means(m("x + g"), "x"),
    "has no slope": lambda m, d: f.simple_slopes(m("x * g"), "g", "x"),
    "no product": lambda m, d: f.johnson_neyman(m("x + z"), "x", "z"),
    "straight line": lambda m, d: f.johnson_neyman(m("x * (z + I(z**2))"), "x", "z"),
    "not a curved polynomial": lambda m, d: f.turning_points(m("np.log(w) + I(w**2)"), "w"),
    "no meaning on z scores": lambda m, d: f.z_scored_coefficients(m("np.log(w)")),
    "`I\\(x > 5\\)` has no meaning": lambda m, d: f.z_scored_coefficients(m("I(x > 5)")),
    "no effect to study": lambda m, d: f.pairwise(smf.ols("y ~ x + k", d.assign(k=3)), "k"),
    "above 0": lambda m, d: f.box_cox(d.y - 25),
    "perfectly collinear": lambda m, d: f.beta_weights(0.5, 0.5, 1),
    "No data have": lambda m, d: f.partial_r(0.9, 0.9, -0.5),
    "limit is 25": lambda m, d: f.best_subsets(wide(26)),
    "limit is 16": lambda m, d: f.all_subsets(wide(17)),
    "limit is 2,000": lambda m, d: f.hat_matrix(smf.ols("y ~ x", pd.concat([d] * 34))),
    "uses no p value": lambda m, d: f.stepwise(m("x"), by="aic", p_enter=0.3),
    "enter and leave": lambda m, d: f.stepwise(m("x"), by="p", p_enter=0.3),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refusals_name_the_cause(data, message):
    with pytest.raises(UserError, match=message):
        REFUSALS[message](lambda right: smf.ols(f"y ~ {right}", data), data)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda fit, data: f.ols("y ~ x", data, weights=data["z"]), "column's name"),
        (lambda fit, _: f.predict_grid(fit, [1, 2]), "must be a dict"),
        (lambda fit, _: f.adjusted_means(fit, "z", at=[1]), "must be a dict"),
        (lambda fit, _: f.linear_combination(fit, [0, 1, 1]), "must be a dict"),
        (lambda fit, _: f.simple_slopes(fit, "x", "z", at={"z": [1]}), "list of values"),
        (lambda fit, _: f.predict(fit, {"x": -1, "z": 1}), "undefined"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_named(call, cause):
    data = pd.DataFrame({"x": range(1, 9), "z": [1, 2] * 4, "y": [3, 1, 4, 1, 5, 9, 2, 6]})
    with pytest.raises(UserError, match=cause):
        call(f.ols("y ~ log(x) * z", data), data)


def test_tied_and_missing_p_values_keep_their_order():
    result = f.holm([0.02, np.nan, 0.01, 0.02])
    np.testing.assert_allclose(result["rank"], [2, np.nan, 1, 3])
    np.testing.assert_allclose(result["p_adjusted"], [0.04, np.nan, 0.03, 0.04])
    assert result["reject"].tolist() == [True, False, True, True]

"""The statistics of units 19 to 22 against hand calculation, statsmodels and known truths."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import special, stats

from helpers import formulas
from helpers.errors import UserError

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def simulate(seed=0, n=300):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame({"x": rng.normal(size=n), "z": rng.uniform(1, 5, n)})
    data["g"] = rng.choice(list("abc"), n)
    data["site"] = rng.integers(40, size=n)
    data["m"] = 0.5 * data.x + rng.normal(size=n)
    data["y"] = data.x + 0.4 * data.m + rng.normal(size=40)[data.site] + rng.normal(size=n)
    data["ill"] = (rng.random(n) < special.expit(data.x + data.x * data.z / 4 - 0.5)) * 1
    return data.set_axis(rng.permutation(n) + 100)


def two_by_two(a, b, c, d):
    return pd.DataFrame(
        [(1, 1)] * a + [(1, 0)] * b + [(0, 1)] * c + [(0, 0)] * d, columns=["x", "y"]
    )


def test_a_two_by_two_table_by_hand():
    fit = formulas.logistic("y ~ x", two_by_two(30, 20, 10, 40))
    row = formulas.odds_ratios(fit).loc["x"]
    assert row.odds_ratio == pytest.approx(6)
    assert row.se == pytest.approx((1 / 30 + 1 / 20 + 1 / 10 + 1 / 40) ** 0.5)
    assert formulas.marginal_effects(fit).effect["x"] == pytest.approx(0.4)
    predicted = formulas.predicted_probabilities(fit, {"x": [0, 1]})
    assert list(predicted.probability) == pytest.approx([0.2, 0.6])
    assert formulas.logistic_summary(fit).auc == pytest.approx((30 / 40 + 40 / 60) / 2)


@pytest.mark.parametrize(
    "codes", [("no", "yes"), (False, True), (1, 2), ("alive", "dead"), ("no", "admitted")]
)
def test_the_coding_of_the_outcome_does_not_change_the_sign(codes):
    data = two_by_two(30, 20, 10, 40)
    data["y"] = [codes[value] for value in data.y]
    assert formulas.logistic("y ~ x", data).b[1] == pytest.approx(np.log(6))
    assert formulas.logistic("y ~ x", data, event=codes[0]).b[1] == pytest.approx(-np.log(6))


@pytest.mark.parametrize("seed", range(3))
def test_logistic_agrees_with_statsmodels(seed):
    data, formula = simulate(seed), "ill ~ x * np.log(z) + g"
    theirs = smf.glm(formula, data, family=sm.families.Binomial()).fit(tol=1e-13)
    table = formulas.odds_ratios(theirs)
    assert table.b.to_dict() == pytest.approx(theirs.params.to_dict())
    assert table.se.to_dict() == pytest.approx(theirs.bse.to_dict())
    fit = formulas.logistic(formula, data)
    assert fit.cooks_distance == pytest.approx(theirs.get_influence().cooks_distance[0], rel=1e-5)
    clustered = smf.logit(formula, data).fit(
        disp=0, cov_type="cluster", cov_kwds={"groups": data.site}
    )
    ours = formulas.odds_ratios(formulas.logistic(formula, data, cluster="site"))
    assert ours.se.to_dict() == pytest.approx(clustered.bse.to_dict())

    effects = formulas.marginal_effects(fit).effect
    for name in ("x", "z"):
        up, down = (theirs.predict(data.assign(**{name: data[name] + h})) for h in (1e-5, -1e-5))
        assert effects[name] == pytest.approx((up - down).mean() / 2e-5, rel=1e-5)
    gap = theirs.predict(data.assign(g="c")) - theirs.predict(data.assign(g="a"))
    assert effects["g[c]"] == pytest.approx(gap.mean())


def test_robust_logistic_errors_by_hand():
    fit = formulas.logistic("y ~ x", two_by_two(30, 20, 10, 40), robust=True)
    ordinary = (1 / 30 + 1 / 20 + 1 / 10 + 1 / 40) ** 0.5
    assert formulas.odds_ratios(fit).se["x"] == pytest.approx(ordinary / (1 - 1 / 50))
    assert formulas.logistic_block_test(fit, "x").method == "Wald"


@pytest.mark.parametrize("n", [60, 5000])
def test_one_group_without_events_is_separation(n):
    data = simulate(n=n)
    data.loc[data.index[data.ill == 0][:2], "g"] = "rare"
    with pytest.raises(formulas.SeparationError) as refusal:
        formulas.logistic("ill ~ x + g + z", data)
    assert refusal.value.terms == ("g",)


def test_separation_is_told_from_a_near_miss():
    x = np.arange(2000.0)
    data = pd.DataFrame({"x": x, "y": (x >= 1000) * 1})
    with pytest.raises(formulas.SeparationError):
        formulas.logistic("y ~ x", data)
    data.loc[[999, 1000], "y"] = [1, 0]
    fit = formulas.logistic("y ~ x", data)
    assert (data.y - fit.fitted) @ np.column_stack([x, x**0]) == pytest.approx([0, 0], abs=1e-6)


def test_a_likelihood_ratio_test_refuses_different_rows():
    data = simulate()
    data.loc[data.index[:9], "z"] = np.nan
    fits = [smf.logit(formula, data).fit(disp=0) for formula in ("ill ~ x", "ill ~ x + z")]
    with pytest.raises(UserError, match="different rows"):
        formulas.likelihood_ratio_test(*fits)


def test_robust_and_clustered_errors_agree_with_statsmodels():
    data = simulate()
    data.loc[data.index[:9], "x"] = np.nan
    used = data.dropna()
    model = smf.wls("y ~ x + z", used, weights=used.z)
    plain = formulas.ols("y ~ x + z", data, weights="z")
    before = formulas.coefficients(plain)
    clustered = model.fit(cov_type="cluster", cov_kwds={"groups": used.site}, use_t=True)
    for ours, theirs in [
        (formulas.with_robust_errors(plain), model.fit(cov_type="HC3", use_t=True)),
        (formulas.with_clustered_errors(plain, "site"), clustered),
    ]:
        assert formulas.coefficients(ours).p.to_dict() == pytest.approx(theirs.pvalues.to_dict())
        assert formulas.wald_test(ours).statistic == pytest.approx(theirs.fvalue)
    pd.testing.assert_frame_equal(formulas.coefficients(plain), before)


def test_intraclass_correlation_by_hand():
    data = pd.DataFrame({"y": [1, 3, 5, 7, 9, 11], "g": list("aabbcc")})
    result = formulas.clustering(formulas.ols("y ~ 1", data), "g")
    assert result.icc == pytest.approx((32 - 2) / (32 + 2))


def test_the_bootstrap_equals_refitting_each_resample():
    data = simulate(n=40)
    data.loc[data.index[0], "g"] = "rare"  # absent from a third of the resamples
    result = formulas.mediation(
        data, x="x", mediator="m", y="y", covariates=["g", "z"], resamples=100, seed=1
    )
    drawn = np.random.default_rng(1).integers(40, size=(100, 40))
    for draw, rows in zip(result.draws[:10], drawn, strict=False):
        a = smf.ols("m ~ x + g + z", data.iloc[rows]).fit().params["x"]
        b = smf.ols("y ~ x + m + g + z", data.iloc[rows]).fit().params["m"]
        assert draw == pytest.approx(a * b)
    assert result.total == pytest.approx(smf.ols("y ~ x + g + z", data).fit().params["x"])


def test_power_of_one_slope_is_that_of_a_t_test():
    critical, shift = stats.t.isf(0.025, 48), (0.1 * 50) ** 0.5
    expected = stats.nct.sf(critical, 48, shift) + stats.nct.cdf(-critical, 48, shift)
    assert formulas.power(0.1, n=50, k=1) == pytest.approx(expected)
    assert formulas.power(0, n=50, k=3) == pytest.approx(0.05)
    assert formulas.power(5, n=10**6, k=3) == 1


def test_alpha_by_hand():
    items = pd.DataFrame({"a": [1, 2, 3, 4, 5], "b": [2, 2, 4, 4, None], "c": [1, 3, 3, 5, 1]})
    result = formulas.cronbach_alpha(items)
    # Sums of squares: 5, 4 and 8 for the items, and 45 for the totals 4, 7, 10, 13.
    assert (result.alpha, result.n) == (pytest.approx(1.5 * (1 - 17 / 45)), 4)
    assert "`b`" in formulas.cronbach_alpha(items.assign(b=6 - items.b)).notes[-1]
    assert formulas.disattenuated_r(0.3, reliability_x=0.64, reliability_y=0.25) == 0.3 / 0.4
    assert formulas.spearman_brown(0.6, times=2) == pytest.approx(0.75)


def test_imputation_removes_the_bias_of_complete_cases():
    data = simulate(n=3000)[["x", "y", "g", "m"]]
    rng = np.random.default_rng(5)
    gappy = data.assign(
        x=data.x.mask(rng.random(3000) < 0.7 * special.expit(2 * data.y)),
        g=data.g.mask(rng.random(3000) < 0.1),
    )
    copies = formulas.impute(gappy, 8, rounds=4, seed=0)
    for filled in copies:
        assert filled.notna().all().all() and filled.x.isin(gappy.x).all()
        pd.testing.assert_frame_equal(filled.mask(gappy.isna()), gappy)
    truth = formulas.coefficients(formulas.ols("y ~ x", data)).b["Intercept"]
    pooled = formulas.pool_fits([formulas.ols("y ~ x", filled) for filled in copies])
    assert abs(pooled.b["Intercept"] - truth) < 2 * pooled.se["Intercept"]
    assert formulas.coefficients(formulas.ols("y ~ x", gappy)).b["Intercept"] < truth - 0.3
    pd.testing.assert_frame_equal(formulas.impute(gappy, 2, rounds=4, seed=0)[1], copies[1])


def test_pooling_logistic_fits():
    fits = [smf.logit("ill ~ x", simulate(seed)).fit(disp=0) for seed in range(3)]
    slopes, variances = [f.params["x"] for f in fits], [f.bse["x"] ** 2 for f in fits]
    expected = np.sqrt(np.mean(variances) + 4 / 3 * np.var(slopes, ddof=1))
    assert formulas.pool_fits(fits).se["x"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda d: formulas.logistic("g ~ x", d), "two values"),
        (lambda d: formulas.logistic("ill ~ x", d, event=2), "no value `2`"),
        (lambda d: formulas.odds_ratios(smf.ols("ill ~ x", d).fit()), "logistic fit"),
        (lambda d: formulas.with_clustered_errors(formulas.ols("y ~ x", d), "sit"), "`site`"),
        (
            lambda d: formulas.with_clustered_errors(
                formulas.ols("y ~ x", d.assign(site=d.site.mask(d.x > 1))), "site"
            ),
            "is missing in",
        ),
        (
            lambda d: formulas.wald_test(
                formulas.with_clustered_errors(formulas.ols("y ~ x + z + m", d), "g")
            ),
            "too few clusters",
        ),
        (lambda d: formulas.mediation(d, x="g", mediator="m", y="y"), "two groups"),
        (lambda d: formulas.mediation(d.assign(m=2 * d.x), x="x", mediator="m", y="y"), "exact"),
        (lambda d: formulas.sample_size(0.1, k=3, target=80), "pass 0.8"),
        (lambda d: formulas.sample_size(1e-12, k=3), "more than"),
        (lambda d: formulas.f_squared(0.2, 0.3), "comes first"),
        (lambda d: formulas.impute(d.assign(id=d.index.astype(str))), "Leave out ids"),
    ],
)
def test_bad_input_names_the_cause(call, cause):
    with pytest.raises(UserError, match=cause):
        call(simulate())

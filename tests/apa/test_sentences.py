import math
import pickle

import numpy as np
import pytest
import statsmodels.formula.api as smf

from helpers import apa, datasets, formulas
from helpers.errors import UserError


@pytest.mark.parametrize(
    ("write", "value", "expected"),
    [
        (apa.number, -1234.5, "−1,234.50"),
        (apa.number, -0.001, "0.00"),
        (apa.number, math.nan, "—"),
        (apa.number, -math.inf, "−∞"),
        (apa.number, 2.5e15, "2.50 × 10¹⁵"),
        (apa.bounded, -0.456, "−.46"),
        (apa.bounded, 0.999, "1.00"),
        (apa.bounded, -0.001, ".00"),
        (apa.p, 0.0, "p < .001"),
        (apa.p, 0.00099, "p < .001"),
        (apa.p, 0.001, "p = .001"),
        (apa.p, 0.0324, "p = .032"),
        (apa.p, 1.0, "p > .999"),
        (apa.stars, 0.05, ""),
        (apa.stars, np.float64(0.004), "**"),
    ],
)
def test_numbers_follow_the_manual(write, value, expected):
    assert write(value) == expected


def test_no_small_number_is_written_as_zero():
    for value in 10 ** np.random.default_rng(1).uniform(-12, 3, 200):
        written = apa.number(value, apa.decimals_for(value)).replace(",", "").replace(" × 10", "e")
        read = float(written.translate(str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")))
        assert read == pytest.approx(value, rel=0.05, abs=0)


def test_a_statistic_is_refused_as_a_p_value():
    with pytest.raises(UserError, match="between 0 and 1"):
        apa.p(7.65)


def test_tests_from_numbers_or_from_a_result():
    # (.20 / 2) / (.50 / 20) = 4, whose tail is 1.4 ** -10 = .0346
    result = formulas.partial_f(0.30, 0.50, n=24, k_full=3, k_added=2)
    assert apa.f_test(result) == apa.f_test(4, 2, 20, 0.0346) == "F(2, 20) = 4.00, p = .035"
    assert apa.t_test(-2.1, 1200, 0.036) == "t(1200) = −2.10, p = .036"
    assert apa.chi_square(4.2, 1, 0.04) == "χ²(1) = 4.20, p = .040"
    with pytest.raises(UserError, match="statistic, df_num, df_den, pvalue"):
        apa.f_test(4, 2, 20)


def test_sentences_about_fits_give_the_documented_figures():
    profs = datasets.load("profs")
    reduced, full = (smf.ols(f"salary ~ {x}", profs).fit() for x in ("time", "time + pubs + cits"))
    assert apa.r2_change(reduced, full) == "ΔR² = .13, F(2, 58) = 7.65, p = .001"
    assert apa.model_fit(full) == "R² = .50, adjusted R² = .48, F(3, 58) = 19.42, p < .001"
    assert apa.slope(full, "pubs") == "b = 93.61, 95% CI [−77.24, 264.45], t(58) = 1.10, p = .277"
    assert apa.correlation(profs.time, profs.salary) == "r(60) = .61, 95% CI [.42, .74], p < .001"


def test_italics_survive_joining_and_values_stay_text():
    sentence = "So " + apa.p(0.0001) + apa.text(" for {}", "*a* <b> {0}")
    expected = "So <i>p</i> &lt; .001 for *a* &lt;b&gt; {0}"
    assert sentence.html() == pickle.loads(pickle.dumps(sentence)).html() == expected


def test_a_clustered_fit_is_written_with_the_df_of_its_test():
    clusters = {"groups": [row // 6 for row in range(62)]}  # 11 of them
    model = smf.ols("salary ~ time + pubs", datasets.load("profs"))
    fit = model.fit(cov_type="cluster", cov_kwds=clusters)
    assert f"F(2, 10) = {float(fit.fvalue):.2f}" in apa.model_fit(fit)
    assert "Standard errors are cluster-robust." in apa.regression_table(fit).note


def test_templates_take_formats_and_a_list_may_be_empty():
    assert apa.text("*M* = {:.2f}, {}", 1.23456, 7) == "M = 1.23, 7"
    assert apa.listed([]) == ""


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: apa.interval(1, 2, level=95), "pass 0.95"),
        (lambda: apa.p([0.1, 0.2]), "one number"),
        (lambda: apa.number([0.1, 0.2]), "one number"),
        (lambda: apa.model_fit(smf.ols("salary ~ 1", datasets.load("profs"))), "no predictor"),
        (lambda: apa.correlation_table(datasets.load("profs"), "salary"), "at least two"),
    ],
)
def test_a_slip_is_named(call, cause):
    with pytest.raises(UserError, match=cause):
        call()

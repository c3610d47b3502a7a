"""Right and mistaken values that were computed with R, on the Swiss fertility data."""

import pandas as pd
import pytest

from helpers import questions as q
from helpers.checking import capture, judge
from tests.support import shared

PREDICTORS = ["Agriculture", "Examination", "Education", "Catholic", "Infant_Mortality"]
MODEL = {"outcome": "Fertility", "predictors": PREDICTORS}
SLOPE = MODEL | {"term": "Education"}
CONTROLS = [name for name in PREDICTORS if name != "Education"]
PARTIAL = {"outcome": "Fertility", "term": "Education", "controls": CONTROLS}
LAST_ROW = MODEL | {"case": 46}

# The question, its right value, and the names that mistaken values must get.
CASES = [
    (
        q.overall_f(**MODEL),
        19.761,
        {2.4099: "no_degrees_of_freedom", 20.243: "intercept_not_counted"},
    ),
    (q.adjusted_r2(**MODEL), 0.67097, {0.70674: "plain_r2"}),
    (q.residual_se(**MODEL), 7.1654, {6.7647: "wrong_residual_df"}),
    (q.partial_slope(**MODEL, term="Agriculture"), -0.17211, {0.1942: "predictor_alone"}),
    (
        q.partial_r(**PARTIAL),
        -0.59648,
        {-0.40245: "semipartial_for_partial", -0.66379: "zero_order"},
    ),
    (q.semipartial_r(**PARTIAL), -0.40245, {-0.35807: "outcome_only", 0.40245: "sign_lost"}),
    (q.unique_variance(**PARTIAL), 0.16196, {0.35578: "squared_partial"}),
    (q.shapiro_p(**MODEL), 0.93176, {0.34495: "not_residuals"}),
    (q.studentised_bp(**MODEL), 5.8511, {0: "residuals_not_squared"}),
    (q.durbin_watson(**MODEL), 1.4535, {0.21041: "autocorrelation", 0.023012: "sorted_first"}),
    (
        q.studentised_residual(**LAST_ROW),
        -2.3945,
        {-2.2672: "case_kept_in_s", -2.1317: "divided_by_s_alone"},
    ),
    (q.leverage_cutoff(n=47, k=5), 0.25532, {0.21277: "intercept_not_counted"}),
    (q.cooks_distance(**LAST_ROW), 0.11236, {0.67419: "not_per_coefficient"}),
    (q.most_influential(**MODEL), 5, {44: "other_top_case"}),
    (q.outlier_p(**MODEL), 0.89177, {0.018974: "no_correction"}),
    (
        q.vif(**SLOPE),
        2.7749,
        {3.4099: "r2_of_outcome", 0.36037: "tolerance_for_vif", 1.9523: "largest_pair"},
    ),
    (q.se_inflation(**SLOPE), 1.6658, {2.7749: "vif_for_factor"}),
]


@pytest.mark.parametrize(
    ("exercise", "right", "mistaken"), CASES, ids=[c[0].template for c in CASES]
)
def test_the_values_of_r_get_their_verdicts(exercise, right, mistaken):
    key = exercise.key(pd.read_csv(shared("oracle/cases/plain/data.csv")))
    assert key.right[0].value == pytest.approx(right, rel=1e-4)
    assert {value: judge(capture(value, key.form), key).mistake for value in mistaken} == mistaken

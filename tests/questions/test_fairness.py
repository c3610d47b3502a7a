"""Credit, rounding and follow-through, on answers that are computed with plain statsmodels."""

from collections import Counter
from functools import cache

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.anova import anova_lm

from helpers import datasets, questions
from helpers.checking import capture, judge
from helpers.checking.answer_sheet import AnswerSheet
from helpers.questions import Variables
from helpers.teaching.course import Course
from helpers.teaching.unit import Unit
from tests.support import ROOT

STUDENT = "fairness"
MATHS = ["actmth", "calculus", "mathscr"]
BLOCK = {"outcome": "score", "keep": ["colgpa"], "add": MATHS}
FULL = "score ~ colgpa + actmth + calculus + mathscr"

pytestmark = pytest.mark.filterwarnings("ignore")


@cache
def students(rows=150):
    complete = datasets.load("econmath")[["score", "colgpa", *MATHS]].dropna()
    return datasets.deal(complete, unit="fairness", student_id=STUDENT, rows=rows)


@cache
def unit(number):
    course = Course(ROOT)
    return Unit(course, course.unit_named(number))


def verdict(exercise, value, data=None):
    key = exercise.key(students() if data is None else data)
    return judge(capture(value, key.form), key)


def graded(number, **answers):
    """For each answer in turn: `followed`, or else its outcome."""
    sheet, found = AnswerSheet(unit(number).assignment), []
    for name, value in answers.items():
        answer = capture(value, unit(number).keys_file.forms[name])
        result = sheet.judge(name, answer, unit(number).data(name, STUDENT))
        found.append("followed" if result.followed else result.outcome)
    return found


def both_models(data):
    return smf.ols("score ~ colgpa", data).fit(), smf.ols(FULL, data).fit()


@pytest.mark.parametrize("rows", [100, 300])
def test_no_sample_size_is_typed_into_a_key(rows):
    reduced, full = both_models(students(rows))
    f, exercise = anova_lm(reduced, full).loc[1, "F"], questions.block_f(**BLOCK)
    assert verdict(exercise, f, students(rows)).outcome == "correct"
    assert verdict(exercise, f * 145 / full.df_resid, students(rows)).credit == 0


def test_early_rounding_is_blamed_only_where_it_explains_the_value():
    reduced, full = both_models(students())
    exercise = questions.block_f(**BLOCK, decimals=3)
    r2_reduced, r2_full = round(reduced.rsquared, 2), round(full.rsquared, 2)
    early = verdict(exercise, (r2_full - r2_reduced) / 3 / ((1 - r2_full) / 145))
    assert (early.mistake, early.credit) == ("rounded_early", 0.75)
    f = anova_lm(reduced, full).loc[1, "F"]
    key = exercise.key(students())
    near = [capture(f * times, key.form) for times in np.linspace(0.995, 1.005, 40)]
    assert "rounded_early" not in {judge(answer, key).mistake for answer in near}


def test_numbers_from_the_summary_are_safe_to_use():
    fit = smf.ols(FULL, students()).fit()
    printed = dict(zip(fit.params.index, fit.summary().tables[1].data[1:], strict=True))
    b, se = map(float, printed["mathscr"][1:3])
    exercise = questions.slope_t(
        outcome="score", predictors=["colgpa", *MATHS], term="mathscr", value=5, decimals=3
    )
    assert abs((b - 5) / se - fit.t_test("mathscr = 5").tvalue.item()) > 0.001
    assert verdict(exercise, (b - 5) / se).outcome == "correct"


def test_numbers_that_the_notebook_prints_are_safe_to_use():
    r = unit("06").data("pr_act", STUDENT).corr().round(4)
    y1, y2, between = r.atndrte.ACT, r.atndrte.priGPA, r.ACT.priGPA
    sr = (y1 - y2 * between) / np.sqrt(1 - between**2)
    answers = {"pr_act": sr / np.sqrt(1 - y2**2), "sr_act": sr, "shared": y1**2 - sr**2}
    assert graded("06", **answers) == ["correct"] * 3
    r = unit("09").data("vifs", STUDENT).drop(columns="lsalary").corr().round(2)
    assert graded("09", vifs=pd.Series(np.diag(np.linalg.inv(r)), r.index)) == ["correct"]


def test_a_mistake_does_not_pass_for_being_near_what_printed_numbers_give():
    profs, exercise = datasets.load("profs"), unit("05").assignment.exercises["p_time"]
    f = smf.ols("salary ~ time + cits", profs).fit().tvalues["time"] ** 2
    assert verdict(exercise, stats.f.sf(f, 1, 60), profs).mistake == "intercept_not_counted"


def test_one_tail_is_named_and_credited_alike_in_sibling_questions():
    roles = {"outcome": "score", "predictors": ["colgpa", *MATHS], "term": "calculus"}
    half = smf.ols(FULL, students()).fit().pvalues["calculus"] / 2
    last = {"outcome": "score", "keep": ["colgpa", "actmth", "mathscr"], "add": "calculus"}
    for exercise in (questions.slope_p(**roles), questions.block_p(**last)):
        found = verdict(exercise, half)
        assert (found.mistake, found.credit) == ("one_tail", 0.5)


def test_t_for_f_keeps_half_in_every_assignment():
    credits = {
        mistake.credit
        for number in ("05", "11", "14", "17")
        for exercise in unit(number).assignment.exercises.values()
        for mistake in exercise.mistakes
        if mistake.name == "t_for_f"
    }
    assert credits == {0.5}


def test_a_formula_with_one_ingredient_wrong_is_named():
    data, predictors = students(), ["colgpa", *MATHS]
    roles, r2 = {"outcome": "score", "predictors": predictors}, both_models(data)[1].rsquared
    for value, name in {
        1 - (1 - r2) * 145 / 149: "upside_down",
        1 - (1 - np.sqrt(r2)) * 149 / 145: "r_for_r2",
        1 - r2 * 149 / 145: "complement_left_out",
    }.items():
        assert verdict(questions.adjusted_r2(**roles), value).mistake == name
    columns = data[predictors].to_numpy()
    no_ones = {
        x: 1 / (1 - sm.OLS(columns[:, at], np.delete(columns, at, 1)).fit().rsquared)
        for at, x in enumerate(predictors)
    }
    assert verdict(questions.vifs(**roles), no_ones).mistake == "no_constant"
    other = verdict(
        questions.covariance(outcome="score", predictor="colgpa"), data.score.cov(data.actmth)
    )
    assert "`actmth` in place of `colgpa`" in other.message


def test_steps_from_a_model_without_its_intercept_are_followed():
    routes = unit("02").data("fare_model", STUDENT)
    own = sm.OLS(routes["fare"], routes["dist"].rename("miles")).fit()
    t = (own.params["miles"] - 0.1) / own.bse["miles"]
    limits = own.get_prediction([1500]).conf_int(obs=True)[0]
    found = graded("02", fare_model=own, t_rule=t, new_route=limits)
    assert found == ["mistake", "followed", "followed"]
    assert graded("02", fare_model=own, t_rule=t + 1.234)[1] == "wrong"


def test_steps_from_a_model_that_lacks_a_predictor_are_followed():
    data = unit("05").data("full", STUDENT)
    reduced = smf.ols("score ~ colgpa", data).fit()
    own = smf.ols("score ~ colgpa + actmth + calculus", data).fit()
    gain, f = own.rsquared - reduced.rsquared, anova_lm(reduced, own).loc[1, "F"]
    assert graded("05", full=own, r2_gain=gain, f_block=f) == ["mistake", "followed", "followed"]


def test_steps_from_another_firm_are_followed():
    firms, formula = unit("08").data("top_firm", STUDENT), "salary ~ lsales + roe"
    pay = smf.ols(formula, firms).fit()
    measures = pay.get_influence().summary_frame()
    firm = measures["cooks_d"].nlargest(2).index[1]
    refit = smf.ols(formula, firms.drop(firm)).fit()
    changes = (pay.pvalues["roe"] < 0.05) != (refit.pvalues["roe"] < 0.05)
    found = graded(
        "08",
        top_firm=firm,
        pull_on_roe=measures.loc[firm, "dfb_roe"],
        pay_without=refit,
        hangs_on_it="yes" if changes else "no",
    )
    assert found[0] != "correct" and found[1:3] == ["followed"] * 2
    assert found[3] in ("correct", "followed")


def test_steps_from_wrong_numbers_are_followed():
    assert graded("01", cov_ounces=-7.5, cov_grams=-7.5 * 28.35 / 20)[1] == "followed"
    assert graded("02", ss_residual=6e9, typical_miss=10_000)[1] == "followed"
    assert graded("04", multiple_r=0.5, adjusted_r2=1 - 0.75 * 61 / 59)[1] == "followed"
    for educ, iq, stronger in [(0.9, 0.1, "educ"), (0.1, 0.9, "IQ")]:
        found = graded("04", betas={"educ": educ, "IQ": iq}, stronger=stronger)
        assert found[1] in ("correct", "followed")


@pytest.mark.parametrize(
    "name", ["slope_meaning", "interval_verdict", "fault_in_plot", "kind_of_case"]
)
def test_no_constant_answer_does_well_on_a_question_of_judgement(name):
    letters = Counter()
    for seed in range(60):
        variables = Variables(students(), "score", ["colgpa", *MATHS], seed=seed)
        letters[getattr(questions, name).pose(variables).right_value(students())] += 1
    assert len(letters) >= 4 and max(letters.values()) < 0.4 * 60

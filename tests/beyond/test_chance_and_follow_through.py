"""A bootstrap or an imputation is right whatever its seed, and one slip costs points once."""

from functools import cache

import numpy as np
import pytest
import statsmodels.formula.api as smf

from helpers import formulas
from helpers.checking import capture, judge
from helpers.checking.answer_sheet import AnswerSheet
from helpers.teaching.course import Course
from helpers.teaching.unit import Unit
from tests.support import ROOT

STUDENT = "by-chance"


@cache
def unit(name):
    return Unit(Course(ROOT), name)


def outcomes(name, exercise, values):
    key = unit(name).key(exercise, STUDENT)
    return {judge(capture(value, key.form), key).outcome for value in values}


def test_a_bootstrap_limit_passes_with_any_seed_but_not_at_another_level():
    births = unit("20-mediation").data("my_lower", STUDENT)
    roles = {"x": "meduc", "mediator": "cigs", "y": "bwght", "covariates": "mage"}
    limits = [formulas.mediation(births, **roles, seed=seed).ci_low for seed in range(1, 13)]
    assert len(set(limits)) == 12
    assert outcomes("20-mediation", "my_lower", limits) == {"correct"}
    others = [formulas.mediation(births, **roles, level=at, seed=1).ci_low for at in (0.9, 0.99)]
    assert "correct" not in outcomes("20-mediation", "my_lower", others)


def test_an_imputed_slope_passes_with_any_seed_but_not_without_the_predictors():
    men = unit("22-messy-data").data("b_educ")

    def pooled(columns, seed):
        copies = formulas.impute(men[columns], seed=seed)
        fits = (formulas.ols_model("wage ~ educ + exper + IQ", men.assign(IQ=c.IQ)) for c in copies)
        return formulas.pool_fits(list(fits)).loc["educ", "b"]

    right = [pooled(["wage", "educ", "exper", "IQ"], seed) for seed in range(1, 4)]
    assert outcomes("22-messy-data", "b_educ", right) == {"correct"}
    assert "correct" not in outcomes("22-messy-data", "b_educ", [pooled(["wage", "IQ"], 1)])


def followed(name, **answers):
    sheet, found = AnswerSheet(unit(name).assignment), []
    for exercise, value in answers.items():
        answer = capture(value, unit(name).keys_file.forms[exercise])
        found.append(sheet.judge(exercise, answer, unit(name).data(exercise, STUDENT)).followed)
    return found


def test_a_probability_follows_from_wrong_coefficients():
    men = unit("19-logistic").data("coefficients", STUDENT)
    b = -smf.logit("unem78 ~ train + age + educ + unem75", men).fit(disp=0).params
    p = 1 / (1 + np.exp(-b @ [1, 1, 30, 9, 1]))
    assert followed("19-logistic", coefficients=b, p_trained=p) == [False, True]


def test_an_indirect_effect_follows_from_wrong_paths():
    assert followed("20-mediation", my_paths={"a": 2.0, "b": 3.0}, my_indirect=6) == [False, True]


@pytest.mark.parametrize("f2", [0.3, 0.0])
def test_a_plan_follows_from_a_wrong_effect_size(f2):
    design = {"k": 4, "tested": 2}
    plan = {
        "power_small": formulas.power(f2, n=60, **design),
        "n_parents": formulas.sample_size(0.3, target=0.9, **design),
    }
    assert followed("21-planning", f2_parents=f2, **plan) == [False, True, f2 > 0]


def test_a_p_value_follows_from_a_wrong_standard_error():
    schools = unit("22-messy-data").data("se_clustered", STUDENT)
    b = smf.ols("math4 ~ lunch + lenroll + lstaff", schools).fit().params["lenroll"]
    answers = {"se_clustered": abs(b) / 1.972, "p_clustered": 0.05}  # 1.972 is t(199) at 5%
    assert followed("22-messy-data", **answers) == [False, True]

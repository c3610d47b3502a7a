"""Everything that we compute, against R on ten data sets."""

import json
import re
from functools import cache
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from helpers import formulas
from tests.support import shared

SELECTION = ["plain", "missing_values", "factor_by_continuous"]
FACTORS = ["leverage_one", "unbalanced_factors", "ancova", "factor_by_continuous"]
NUMERIC = ["plain", "missing_values", "continuous_by_continuous", "polynomial"]
WITH_INTERCEPT = [*NUMERIC, *FACTORS, "aliased_column"]
every_case = pytest.mark.parametrize("name", [*WITH_INTERCEPT, "no_intercept"])


@cache
def load(name):
    folder = shared(f"oracle/cases/{name}")
    r = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    data = pd.read_csv(folder / "data.csv", keep_default_na=False, na_values=[""])
    data.index += 1
    for factor, levels in r.get("factors", {}).items():
        data[factor] = pd.Categorical(data[factor].astype("str"), levels)
    formula = r["formula"].replace("^", "**")
    fit = smf.ols(formula, data).fit()
    return SimpleNamespace(r=r, fit=fit, formula=formula, used=data.loc[r["rows_used"]])


def r_name(name):
    name = re.sub(r"C\((\w+), [^)]*\)", r"\1", name)
    name = re.sub(r"\[(?:T\.)?(.*?)\]", r"\1", name).replace(" ** ", "^")
    return {"Intercept": "(Intercept)", "Residual": "Residuals"}.get(name, name)


def close(ours, theirs, rtol=1e-7, atol=1e-10):
    ours, theirs = np.array(ours, dtype=float), np.array(theirs, dtype=float)
    np.testing.assert_allclose(ours, theirs, rtol=rtol, atol=atol)


def same_table(ours, theirs, **our_names):
    theirs = pd.DataFrame(theirs).T.rename(columns=our_names)
    assert [r_name(name) for name in ours.index] == list(theirs.index)
    close(ours[theirs.columns], theirs)


def same_series(ours, theirs):
    assert [r_name(name) for name in ours.index] == list(theirs)
    close(ours, list(theirs.values()))


def same_fields(ours, theirs, rtol=1e-7, **our_names):
    close([getattr(ours, our_names.get(key, key)) for key in theirs], list(theirs.values()), rtol)


def same_comparison(ours, theirs):
    numbers = {key: value for key, value in theirs.items() if key not in ("reduced", "full")}
    sums = {"rss_reduced": "ss_residual_reduced", "rss_full": "ss_residual_full"}
    same_fields(ours, numbers, f="statistic", p="pvalue", **sums)


def same_pairs(ours, theirs):
    theirs = pd.DataFrame(theirs)
    assert list(ours["versus"] + " - " + ours["group"]) == list(theirs["contrast"])
    close(-ours[["estimate", "t"]], theirs[["estimate", "t"]])
    close(ours[["se", "df", "p", "p_holm"]], theirs[["se", "df", "p", "p_holm"]])


@every_case
def test_coefficients_and_fit(name):
    case = load(name)
    model = formulas.read_fit(case.fit)
    assert list(model.rows) == list(model.positions + 1) == case.r["rows_used"]
    assert list(model.aliased) == case.r["aliased"]
    same_table(formulas.coefficients(case.fit), case.r["coefficients"], estimate="b")
    expected = dict(case.r["fit"])
    assert model.rank == expected.pop("rank")
    renamed = {"df_model": "k", "df_resid": "df_residual", "rss": "ss_residual", "f_p": "pvalue"}
    renamed |= {"extract_aic": "aic_step", "extract_bic": "bic_step"}
    same_fields(formulas.fit_summary(case.fit), expected, **renamed)


@every_case
def test_anova_tables_and_nested_test(name):
    case = load(name)
    for kind in case.r["anova"].keys() - {"type3_treatment_coding"}:
        same_table(getattr(formulas, f"anova_{kind}")(case.fit), case.r["anova"][kind])
    reduced = smf.ols(case.r["nested"]["reduced"], case.used).fit()
    same_comparison(formulas.compare(reduced, case.fit), case.r["nested"])


@pytest.mark.parametrize("name", WITH_INTERCEPT)
def test_standardised_slopes_correlations_and_vif(name):
    case = load(name)
    betas = case.r["standardised"]
    same_series(formulas.coefficients(case.fit)["beta"].iloc[1:], betas["by_design_column"])
    same_table(formulas.partial_correlations(case.fit), case.r["correlations"])
    if name != "aliased_column":
        same_series(formulas.z_scored_coefficients(case.fit), betas["variables_z_scored"])
        same_series(formulas.vif(case.fit)["vif"], case.r["vif"]["by_design_column"])
        same_table(formulas.gvif(case.fit), case.r["vif"]["by_term"])


@every_case
def test_influence(name):
    case = load(name)
    expected = pd.DataFrame({k: v for k, v in case.r["observations"].items() if k != "dfbetas"})
    expected = expected.rename(columns={"hat": "leverage", "cook": "cooks_d"})
    close(formulas.influence(case.fit)[expected.columns], expected)
    changes = formulas.dfbetas(case.fit).rename(columns=r_name)
    expected = pd.DataFrame(case.r["observations"]["dfbetas"])
    assert list(changes) == list(expected)
    close(changes, expected)


@every_case
def test_assumption_tests(name):
    fit, tests = load(name).fit, load(name).r["tests"]
    same_fields(formulas.outlier_test(fit), tests["outlier"], studentised="statistic", p="pvalue")
    same_fields(formulas.shapiro_wilk(fit), tests["shapiro_wilk"], 1e-6, w="statistic", p="pvalue")
    same_fields(formulas.breusch_pagan(fit), tests["breusch_pagan_studentised"], p="pvalue")
    original = formulas.breusch_pagan(fit, studentised=False)
    same_fields(original, tests["breusch_pagan_original"], p="pvalue")
    same_fields(formulas.ncv_test(fit), tests["ncv"], p="pvalue")
    ours, theirs = formulas.durbin_watson(fit), tests["durbin_watson"]
    close(ours.statistic, theirs["d"])
    atol = 1e-6 if fit.nobs < 100 else 1e-3
    close([ours.p_positive, ours.pvalue], [theirs["p_greater"], theirs["p_two_sided"]], 0, atol)


@every_case
def test_predictions(name):
    expected = dict(load(name).r["prediction"])
    ours = formulas.predict(load(name).fit, expected.pop("new_data"))
    close(ours[list(expected)], pd.DataFrame(expected))


@pytest.mark.parametrize("name", ["plain", "missing_values"])
def test_best_subsets(name):
    ours, theirs = formulas.best_subsets(load(name).fit), pd.DataFrame(load(name).r["best_subsets"])
    assert [list(terms) for terms in ours["terms"]] == list(theirs["terms"])
    columns = ["r2", "adj_r2", "cp", "bic"]
    close(ours[["ss_residual", *columns]], theirs[["rss", *columns]])


@pytest.mark.parametrize("by", ["aic", "bic"])
@pytest.mark.parametrize("name", SELECTION)
def test_stepwise(name, by):
    for route, theirs in load(name).r["step"][by].items():
        direction, _, start = route.partition("_from_")
        ours = formulas.stepwise(load(name).fit, direction=direction, by=by, start=start or None)
        assert list(ours.moves) == theirs["moves"]
        assert set(ours.terms) == set(theirs["terms"])
        close(ours.steps[f"{by}_step"], theirs["criterion"])


@pytest.mark.parametrize("name", FACTORS)
def test_codings(name):
    case = load(name)
    schemes = {
        "treatment": formulas.dummy_codes,
        "sum": formulas.effect_codes,
        "weighted_effect": formulas.weighted_effect_codes,
    }
    for scheme, make_codes in schemes.items():
        expected, formula, codings = case.r["contrasts"][scheme], case.formula, {}
        for factor, matrix in expected["matrices"].items():
            codes = make_codes(case.used[factor])
            assert list(codes) == list(matrix)
            close(codes, pd.DataFrame(matrix))
            codings[factor] = formulas.as_contrast(codes)
            formula = formula.replace(factor, f"C({factor}, codings['{factor}'])")
        fit = smf.ols(formula, case.used).fit()
        same_table(formulas.coefficients(fit), expected["coefficients"], estimate="b")
        type3 = formulas.anova_type3(fit)
        same_table(type3, case.r["anova"]["type3"])


def test_polynomials():
    case = load("polynomial")
    expected, y = case.r["polynomial"], case.used["dist"]
    basis = formulas.orthogonal_polynomial(case.used["speed"], 3)
    close(basis, pd.DataFrame(expected["basis"]))
    centred = np.vander(formulas.centre(case.used["speed"]), 4, increasing=True)
    for kind, x in {"orthogonal": np.column_stack([y**0, basis]), "centred": centred}.items():
        ours, theirs = formulas.least_squares(x, y), pd.DataFrame(expected[kind])
        close([ours.b, ours.se], theirs.loc[["estimate", "se"]])


@pytest.mark.parametrize("name", ["continuous_by_continuous", "factor_by_continuous"])
def test_simple_slopes(name):
    fit, expected = load(name).fit, load(name).r["simple_slopes"]
    ours = formulas.simple_slopes(fit, expected["focal"], expected["moderator"])
    theirs = pd.DataFrame(expected["slopes"]).set_index("at")
    assert list(ours.index) == pytest.approx(list(theirs.index))
    close(ours[theirs.columns], theirs)
    if "pairs" in expected:
        same_pairs(formulas.slope_differences(fit, "income", "type"), expected["pairs"])


@pytest.mark.parametrize("name", ["unbalanced_factors", "ancova", "factor_by_continuous"])
def test_adjusted_means(name):
    fit = load(name).fit
    for factor, expected in load(name).r["adjusted_means"].items():
        for key, weights in {"means": "equal", "means_proportional": "proportional"}.items():
            ours = formulas.adjusted_means(fit, factor, weights=weights)
            theirs = pd.DataFrame(expected.get(key, expected["means"])).set_index("level")
            close(ours[theirs.columns], theirs)
        same_series(ours["n"], expected["n"])
        same_series(ours["raw_mean"], expected["raw_means"])
        same_pairs(formulas.pairwise(fit, factor), expected["pairs"])
        if "equal_slopes_test" in expected:
            same_comparison(formulas.equal_slopes_test(fit, factor), expected["equal_slopes_test"])


def test_type2_with_an_empty_cell_spends_only_the_df_that_exist():
    data = load("unbalanced_factors").used.query("fcategory != 'low' or partner_status != 'low'")
    ours = formulas.anova_type2(smf.ols("conformity ~ fcategory * partner_status", data))
    assert ours.loc["fcategory:partner_status", "df"] == 1
    close(ours.loc[["fcategory", "fcategory:partner_status"], "ss"], [67.0, 99.7], 0, 0.05)


NIST = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]


@pytest.mark.parametrize("name", [*NIST, *(f"Wampler{i}" for i in range(1, 6))])
def test_five_digits_of_nist_certified_values(name):
    certified = json.loads(shared(f"oracle/nist/{name}.json").read_text(encoding="utf-8"))
    data = pd.read_csv(shared(f"oracle/nist/{name}.csv"))
    model = formulas.ols_model(certified["formula"], data)
    ours, summary = formulas.least_squares(model.exog, model.endog), formulas.fit_summary(model)
    close(ours.b, certified["estimate"], 1e-5, 0)
    close(formulas.coefficients(model)["b"], certified["estimate"], 1e-5, 0)
    exact_fit = 1e-8 * (certified["rss"] == 0)
    close([*ours.se, ours.sigma], [*certified["se"], certified["sigma"]], 1e-5, exact_fit)
    close([summary.r2, summary.k], [certified["r2"], certified["df_model"]], 1e-5, 0)

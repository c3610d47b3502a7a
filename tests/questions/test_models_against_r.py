"""The templates of units 10 to 18 against R, on data that no assignment uses."""

import json
from functools import cache

import pandas as pd
import pytest

from helpers import questions as q
from tests.support import shared


@cache
def case(name):
    folder = shared(f"oracle/cases/{name}")
    return pd.read_csv(folder / "data.csv"), json.loads((folder / "expected.json").read_text())


def answer(template, data, **roles):
    exercise = template("answer", **roles)
    return exercise.evaluate(exercise.reference, data)[0]


def close(expected):
    return pytest.approx(expected, rel=1e-7)


def test_subsets_and_searches():
    data, r = case("plain")
    names = list(data.columns[1:])
    roles = {"outcome": "Fertility", "candidates": names}
    for best in r["best_subsets"][:-1]:
        assert answer(q.best_subset, data, **roles, size=best["size"]) == set(best["terms"])
        assert answer(q.mallows_cp, data, **roles, subset=best["size"]) == close(best["cp"])
    by_bic = min(r["best_subsets"], key=lambda best: best["bic"])
    assert answer(q.best_size, data, **roles, criterion="BIC") == str(by_bic["size"])

    four, five = r["best_subsets"][-2:]
    change = answer(
        q.criterion_change, data, outcome="Fertility", keep=four["terms"], add="Examination"
    )
    assert change == close(five["bic"] - four["bic"])
    assert answer(q.press, data, outcome="Fertility", predictors=names) == close(r["fit"]["press"])

    steps = r["step"]["aic"]
    without = answer(q.aic_without_each, data, **roles)
    assert without["Examination"] == close(steps["backward"]["criterion"][1])
    # With one column for each term, a search by p takes the same path as one by AIC.
    assert answer(q.forward_order, data, **roles) == steps["forward"]["terms"]
    assert answer(q.backward_kept, data, **roles) == set(steps["backward"]["terms"])


def test_simple_slopes():
    data, r = case("continuous_by_continuous")
    roles = {"outcome": "depression", "focal": "fatalism", "moderator": "simplicity"}
    rows = r["simple_slopes"]["slopes"]
    assert list(answer(q.simple_slopes, data, **roles).values()) == close(
        [x["slope"] for x in rows]
    )
    for row in rows:
        assert answer(q.simple_slope_se, data, **roles, at=row["at"]) == close(row["se"])
        limits = answer(q.simple_slope_interval, data, **roles, at=row["at"])
        assert limits == close((row["ci_low"], row["ci_high"]))
    assert answer(q.type_2_f, data, **roles) == close(r["anova"]["type2"]["fatalism"]["f"])


def test_adjusted_means_and_their_contrasts():
    data, r = case("ancova")
    roles = {"outcome": "Postwt", "factor": "Treat", "covariates": ["Prewt"]}
    expected = r["adjusted_means"]["Treat"]
    means = {row["level"]: row["mean"] for row in expected["means"]}
    assert answer(q.adjusted_means, data, **roles) == close(means)
    assert answer(q.ancova_f, data, **roles) == close(r["anova"]["type2"]["Treat"]["f"])
    holm = answer(q.holm_pairs, data, **roles)
    for pair in expected["pairs"]:
        first, second = pair["contrast"].split(" - ")
        assert answer(q.contrast_se, data, **roles, first=first, second=second) == close(pair["se"])
        assert holm[f"{second} - {first}"] == close(pair["p_holm"])
    f = answer(q.equal_slopes_f, data, outcome="Postwt", predictor="Prewt", factor="Treat")
    assert f == close(expected["equal_slopes_test"]["f"])


@pytest.mark.parametrize(
    "factors", [("fcategory", "partner_status"), ("partner_status", "fcategory")]
)
def test_type_3_with_unequal_cells(factors):
    data, r = case("unbalanced_factors")
    f = answer(q.type_3_f, data, outcome="conformity", factor=factors[0], other=factors[1])
    assert f == close(r["anova"]["type3"][factors[0]]["f"])

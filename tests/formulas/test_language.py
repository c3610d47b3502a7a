"""One formula language, and terms as structures."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from pytest import approx

from helpers import analyze, formulas
from helpers.errors import UserError
from helpers.formulas.terms import read_name


@pytest.mark.parametrize(
    ("typed", "python"),
    [
        ("y ~ x + I(x^2)", "y ~ x + I(x**2)"),
        ("ln(y) ~ factor(h) + sqrt(x)", "np.log(y) ~ C(h) + np.sqrt(x)"),
        ("y ~ . - g", "y ~ x + z + h"),
        ("y ~ standardize(x) + bs(z, df=3)", "y ~ standardize(x) + bs(z, df=3)"),
        ("y ~ I(x - x.mean()) + np.maximum(z, 5)", "y ~ center(x) + np.maximum(z, 5)"),
        ("y ~ I((x > x.mean()) & (z < 6)) + C(g, Helmert)",) * 2,
    ],
)
def test_ols_and_analyze_read_the_same_formulas(data, typed, python):
    data = data[["y", "x", "z", "g", "h"]]
    expected = sorted(smf.ols(python, data).fit().params)
    assert sorted(formulas.ols(typed, data).params) == approx(expected)
    assert sorted(analyze(data, typed).model.b) == approx(expected)


@pytest.mark.parametrize(
    "name", ["C", "I", "Q", "np", "log", "center", "Sum", "Intercept", "Residual", "Total", "None"]
)
def test_a_column_may_have_the_name_of_a_function(data, name):
    expected = smf.ols("y ~ x + C(g, Sum) + I(center(z)**2) + np.log(z)", data).fit()
    data = data.rename(columns={"x": name, "z": "my z"})
    right = "C(g, Sum) + I(center(my z)^2) + np.log(my z)"
    fit = formulas.ols(f"y ~ {name} + {right}", data)
    assert sorted(fit.params) == approx(sorted(expected.params))
    assert formulas.ols(f"y ~ {right}", data).df_model == 4
    report = analyze(data, f"y ~ {name} + {right}")
    assert f"{name} " in str(report)
    assert len(report.to_dict()["anova"]["type2"]) == 5


@pytest.mark.parametrize(
    "right",
    ["g * h + x:g", "0 + g + h", "C(g, Treatment('c')) * x", "g:h", "C(g, Sum) + x", "I(z > 5)"],
)
def test_each_coefficient_knows_the_rows_that_it_marks(data, right):
    fit = smf.ols(f"y ~ {right}", data).fit()
    values = data.assign(**{"I(z > 5)": data.z > 5})
    coefficients = [c for term in formulas.terms_of(fit).values() for c in term.coefficients]
    assert len(coefficients) == len(fit.params) - ("Intercept" in fit.params)
    for coefficient in coefficients:
        column = np.ones(len(data))
        for part in coefficient.parts:
            cases = values[part.expression.grouped_column or part.expression.code]
            base = (cases == "c") * (part.coding == "effect")
            column = column * (cases if part.level is None else (cases == part.level) * 1 - base)
        assert fit.model.exog[:, fit.model.exog_names.index(coefficient.name)] == approx(column)


def test_terms_have_levels_a_reference_and_a_label(data):
    data.attrs["labels"] = {"g": "Group", "x": "Age"}
    terms = formulas.terms_of(smf.ols("y ~ np.log(x) * C(g, Treatment('b'))", data).fit())
    age, group, product = terms.values()
    assert (age.label, age.variables, age.levels, age.reference) == ("ln(Age)", ("x",), (), None)
    assert (group.label, group.levels, group.reference) == ("Group", ("a", "b", "c"), "b")
    assert [c.label for c in product.coefficients] == ["ln(Age) × Group: a", "ln(Age) × Group: c"]


def test_a_reference_given_by_its_code_is_that_group(data):
    data.attrs["value_labels"] = {"g": {1: "a", 2: "b", 3: "c"}}
    (term,) = formulas.terms_of(formulas.ols("y ~ C(g, Treatment(2))", data)).values()
    assert term.reference == "b"
    for formula in ("y ~ C(g, Treatment(0))", "y ~ C(code, Treatment(0))"):
        with pytest.raises(UserError, match="has no level `0`"):
            formulas.ols(formula, data.assign(code=np.arange(len(data)) % 3 + 1))


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("C(dept, Treatment('a:b'))[T.2]:time", "Time : dept[2]", True),
        ("C(g, levels=['b', 'a'])[T.a]", "g[T.a]", True),
        ("I(x ** 2)", "I(x^2)", True),
        ("np.log(Q('pay'))", "log(pay)", True),
        ("Q('my x')", "my x", True),
        ("const", "(Intercept)", True),
        ("g[T.Roy's: b]", "c(g)[roy’s: b]", True),
        ("g[T.a]", "g[T.b]", False),
        ("log(x)", "x", False),
        ("1.10", "1.1", False),
    ],
)
def test_names_are_compared_whatever_their_spelling(one, other, same):
    assert (read_name(one).key == read_name(other).key) is same

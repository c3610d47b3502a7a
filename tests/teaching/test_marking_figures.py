"""An essay's statistics against the student's own results. statsmodels gives the true values."""

from types import SimpleNamespace

import pytest
import statsmodels.formula.api as smf

from helpers import datasets
from helpers.checking import Form
from helpers.checking.answers import capture
from helpers.teaching import cells
from helpers.teaching.autograde.results import QuestionResult, Result
from helpers.teaching.marking import figures, own_results
from helpers.teaching.outline import Question, RubricLine

PROFS = datasets.load("profs")
FULL = smf.ols("salary ~ time + pubs + cits", PROFS).fit()
REDUCED = smf.ols("salary ~ time", PROFS).fit()
F, P, _ = FULL.compare_f_test(REDUCED)  # 7.65 and .001
LOW, HIGH = FULL.conf_int().loc["time"]
LOGIT = smf.logit("senior ~ pubs", PROFS.assign(senior=(PROFS["time"] > 6) * 1)).fit(disp=0)
RUBRIC = (
    RubricLine(
        name="test", text="Reports ΔR², F with both degrees of freedom (2, 58), and p.", points=1
    ),
    RubricLine(name="why", text="Gives a reason other than its p value.", points=1),
    RubricLine(name="words", text="Says that R² or F would be the same.", points=1),
)
ESSAY = Question(
    name="e",
    notebook="n",
    cell="e",
    label="C1",
    title="",
    points=2,
    kind="manual",
    prompt="A colleague finds F = 30.1.",
    rubric=RUBRIC,
)
NUMBERS = {"full": FULL, "r2_gain": FULL.rsquared - REDUCED.rsquared, "f_block": F}


def checked(essay, answers=NUMBERS, printed=""):
    forms = {
        n: Form(name=n, kind="model" if hasattr(a, "params") else "number")
        for n, a in answers.items()
    }
    results = {n: QuestionResult(score=0, answer=capture(a, forms[n])) for n, a in answers.items()}
    outline = SimpleNamespace(forms=forms, questions={n: SimpleNamespace(label=n) for n in answers})
    cell = cells.node({"cell_type": "code", "metadata": {}, "outputs": [{"text": printed}]})
    grade = SimpleNamespace(result=Result(questions=results), outline=outline)
    return figures.check(essay, own_results.of(grade, list(answers), [cell]), ESSAY)


@pytest.mark.parametrize(
    ("essay", "states"),
    [
        ("Δ*R*² = .13, *F*(2, 58) = 7.65, *p* = .001.", "✓✓✓"),
        (r"$\Delta R^{2}=0.13$; $F_{(2,58)} \approx 7.7$, $p \lt .01$", "✓✓✓"),
        ("R2 change was 0,13 (F = 7.65 on 2 and 58 df, p-value = 1.1e-3)", "✓✓✓"),
        ("F(2, 59) = 7.65", "✗"),
        ("My colleague's F = 30.1 is sequential.", "?"),
        ("F(2, 58) = 7.65, although for pubs alone p = .9", "✓?"),
        (
            f"Among 62 people, b = {FULL.params['time']:.0f} dollars, p = {FULL.pvalues['time']:.3f}",
            "✓✓✓",
        ),
        (f"b = {FULL.params['pubs']:.1f}, p < .001", "✓✗"),
        ("F(58, 2) = 7.65", "✗"),
        ("F(3, 58) = 7.65", "✗"),
        ("F(2, 58) = 7.56, p = .001", "✗?"),
        ("F(2, 58) = 7.65, p < .001", "✓✗"),
        ("F(2, 58) = 7.65, p > .05", "✓✗"),
        (f"F(3, 58) = {FULL.fvalue:.2f}, p < .001, N = 62", "✓✓✓"),
        (f"R² = {FULL.rsquared:.3f}, adjusted R² = {FULL.rsquared_adj:.2f}", "✓✓"),
        (f"R² = {FULL.rsquared_adj:.2f}, ΔR² = {FULL.rsquared:.2f}", "✗✗"),
        (f"They explain {FULL.rsquared:.0%} of the variance.", "✓"),
        (
            f"b = {FULL.params['time']:,.0f}, SE = {FULL.bse['time']:.1f}, 95% CI [{LOW:,.0f}, {HIGH:,.0f}]",
            "✓✓✓",
        ),
        (f"t(58) = {FULL.tvalues['pubs']:.2f}, p = {FULL.pvalues['pubs']:.2f}", "✓✓"),
        (f"t(60) = {FULL.tvalues['pubs']:.2f}", "✗"),
        (f"t(58) = {FULL.tvalues['pubs']:.2f}, p = {FULL.pvalues['pubs'] / 2:.2f}", "✓✗"),
        ("The slope is 0.86 thousand dollars. At p < .05 it matters.", "??"),
        ("See B2 and B3. It isn't 5, for 1.5 reasons.", ""),
        ("F(0, 0) = 1e-999, p = 9e-400, t(1, 2) = 0, " + "9" * 400 + ".5", "✗?✗"),
    ],
)
def test_each_statistic_agrees_differs_or_is_not_checked(essay, states):
    signs = {"agrees": "✓", "differs": "✗", "unchecked": "?"}
    assert "".join(signs[each.state] for each in checked(essay)) == states


def test_own_results_are_also_two_nested_models_a_logistic_model_and_what_is_printed():
    def states(*given):
        return [each.state for each in checked(*given)]

    nested = {"full": FULL, "reduced": REDUCED}
    assert states("ΔR² = .13, F(2, 58) = 7.65, p = .001", nested) == ["agrees"] * 3
    logistic = f"χ²(1) = {LOGIT.llr:.2f}, p = {LOGIT.llr_pvalue:.3f}; z = {LOGIT.tvalues['pubs']:.2f}, p = {LOGIT.pvalues['pubs']:.3f}"
    assert states(logistic, {"fit": LOGIT}) == ["agrees"] * 4
    fit = FULL.model.fit(cov_type="cluster", cov_kwds={"groups": PROFS.index % 9}, use_t=True)
    clustered = f"t(8) = {fit.tvalues['pubs']:.2f}, p = {fit.pvalues['pubs']:.3f}"
    assert states(clustered, {"fit": fit}) == ["agrees"] * 2
    assert states("F(2, 58) = 7.65", {"full": FULL}) == ["differs"]
    assert states("F(2, 58) = 7.65", {"full": FULL}, f"F {F}") == ["agrees"]


@pytest.mark.parametrize(
    ("essay", "tick", "why"),
    [
        ("ΔR² = .13, F(2, 58) = 7.65, p = .001", True, "agree"),
        ("ΔR² = .13, F(2, 59) = 7.65, p = .001", False, "F(2, 59) = 7.65"),
        ("ΔR² = .13, F = 7.65, p = .001", False, "degrees of freedom"),
        ("F(2, 58) = 7.65, p = .001", False, "Not found: ΔR²"),
    ],
)
def test_only_the_item_that_asks_for_figures_gets_advice(essay, tick, why):
    advice = figures.advice(checked(essay), ESSAY)
    assert list(advice) == ["test"] and advice["test"][0] == tick and why in advice["test"][1]

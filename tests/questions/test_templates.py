"""Every template, on several data sets, against its own solution in plain statsmodels."""

import random
import re
from collections import defaultdict
from functools import cache

import matplotlib.pyplot as plt
import pytest

from helpers import datasets, questions
from helpers.checking import capture, judge
from helpers.checking.answers.number import Number
from helpers.questions import Unsuitable, Variables
from tests.support import ROOT

# A template is tried on the first few of these that suit it.
STUDIES = [
    ("econmath", "score", ["colgpa", "actmth", "acteng", "calculus"]),
    ("penguins", "body_mass_g", ["bill_depth_mm", "flipper_length_mm", "species"]),
    ("hprice2", "price", ["rooms", "stratio", "nox"]),
    ("wage1", "wage", ["educ", "exper", "tenure", "female"]),
    ("penguins", "bill_length_mm", ["body_mass_g", "island", "sex"]),
    ("attend", "atndrte", ["priGPA", "ACT"]),
    ("wage1", "married", ["educ", "exper", "female"]),
    ("econmath", "calculus", ["actmth", "colgpa"]),
    ("questionnaire_simulated", "worry1", ["worry2", "worry3", "worry4"]),
    ("benefits", "math4", ["lunch", "lstaff", "enroll", "distid"]),
    ("card", "wage", ["educ", "exper", "IQ"]),
]
CLUSTER, WITH_GAPS = "distid", "IQ"
TRIED_ON = 3
TEMPLATES = questions.catalogue()

pytestmark = pytest.mark.filterwarnings("ignore")


@cache
def study(at):
    name, outcome, predictors = STUDIES[at]
    rows = datasets.load(name)[[outcome, *predictors]]
    rows = rows.dropna(subset=rows.columns.difference([WITH_GAPS]))
    by = CLUSTER if CLUSTER in rows else None
    data = datasets.deal(rows, unit="templates", student_id=name, rows=120, by=by)
    return data.astype({by: "category"} if by else {}), outcome, predictors


@cache
def cases(name):
    """The exercise, its data and its key, on each study that is tried."""
    found = []
    for at in range(len(STUDIES)):
        data, outcome, predictors = study(at)
        try:
            exercise = TEMPLATES[name].pose(Variables(data, outcome, predictors, seed=at))
        except Unsuitable:
            continue
        found.append((exercise, data, exercise.key(data)))
        if len(found) == (1 if exercise.inputs else TRIED_ON):
            break
    return found


@pytest.mark.parametrize("name", TEMPLATES)
def test_the_solution_is_judged_right(name):
    plt.switch_backend("agg")
    assert cases(name), "no study suits it: add one to STUDIES"
    for exercise, data, key in cases(name):
        assert "helpers" not in exercise.solution_code
        variables = {"data": data.copy()}
        exec(exercise.solution_code, variables)
        # The reference itself, without the values that rounding leads to.
        strict = exercise.key(data, with_mistakes=False)
        verdict = judge(capture(variables["answer"], key.form), strict)
        assert verdict.outcome == "correct", (exercise.roles, verdict)
        plt.close("all")


@pytest.mark.parametrize("name", TEMPLATES)
def test_it_is_worded_and_placed(name):
    template = TEMPLATES[name]
    assert template.summary and template.idea and template.section
    assert re.fullmatch(r"\d\d", template.unit)
    for exercise, data, key in cases(name):
        assert "`answer" in exercise.prompt(data) and exercise.hints
        assert eval(repr(dict(exercise.roles))) == exercise.roles  # an exam writes them down
        assert not any(re.search(r"{[\d:.%]*}", mistake.message) for mistake in key.mistakes)
        if key.form.kind in ("number", "table", "function"):
            assert key.mistakes


@pytest.mark.parametrize("name", TEMPLATES)
def test_its_section_is_a_heading_of_its_lesson(name):
    template = TEMPLATES[name]
    for lesson in (ROOT / "course").glob(f"{template.unit}-*.ipynb"):
        if f"# {template.section}" in lesson.read_text(encoding="utf-8"):
            return
    pytest.fail(f"lesson {template.unit} has no heading `{template.section}`")


def test_a_slip_earns_the_same_credit_everywhere():
    credits = defaultdict(set)
    for name in TEMPLATES:
        for _, _, key in cases(name):
            for mistake in key.mistakes:
                credits[mistake.name].add(mistake.credit)
    assert {name: found for name, found in credits.items() if len(found) > 1} == {}


@pytest.mark.parametrize("rounded", [True, False])
def test_a_random_wrong_number_is_seldom_given_a_name(rounded):
    draw, outcomes = random.Random(1), []
    for name in TEMPLATES:
        for _, _, key in cases(name):
            if key.form.kind == "number" and not key.form.whole:
                for _ in range(15):
                    guess = key.right[0].value * 3 ** draw.uniform(-1, 1)
                    if rounded and not key.form.pvalue:
                        guess = round(guess, key.form.decimals)
                    outcomes.append(judge(Number(value=guess), key).outcome)
    wrong = [outcome for outcome in outcomes if outcome != "correct"]
    assert wrong.count("mistake") <= 0.02 * len(wrong)

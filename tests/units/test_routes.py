"""Every natural route passes, and every named mistake is named.

`routes/<unit>.toml` holds, for each exercise, code as a student would type it: `right` lists routes
other than the solution's, and `mistakes` has one or several under the name that they must get.
Each runs after the solution's earlier cells, and ends in the answer or sets its variable.
"""

import ast
import tomllib
from functools import cache
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

from helpers import cell_code
from helpers.checking import capture, judge
from helpers.teaching import cells
from helpers.teaching.course import Course
from helpers.teaching.unit import Unit
from tests.support import ROOT, UNITS

IDS = [f"route-{number}" for number in range(20)]
SAMPLES = 2

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture(autouse=True)
def no_windows():
    plt.switch_backend("agg")


@cache
def unit_and_routes(name):
    routes = Path(__file__).parent / "routes" / f"{name}.toml"
    return Unit(Course(ROOT), name), tomllib.loads(routes.read_text(encoding="utf-8"))


@cache
def variables_before_each_answer(name, student_id):
    unit, _ = unit_and_routes(name)
    sampled = next(n for n, spec in unit.assignment.data.items() if spec.rows)
    variables, found = {}, {}
    for cell, following in zip(unit.source.cells, unit.source.cells[1:], strict=False):
        if cells.role(cell) == "answer":
            found[cells.grade_id(following)] = dict(variables)
        if cells.role(cell) in ("given", "open", "answer"):
            variables["my_data"] = lambda _: unit.data(sampled, student_id)
            exec(cell.source, variables)
    return found


def verdict_on(code, name, exercise, student_id, key):
    before = variables_before_each_answer(name, student_id)[exercise]
    variables = {n: v.copy() if hasattr(v, "to_numpy") else v for n, v in before.items()}
    *steps, last = ast.parse(code).body
    if isinstance(last, ast.Expr) and exercise not in cell_code.names_set(code):
        last = ast.Assign([ast.Name(exercise, ast.Store())], last.value)
    plt.close("all")
    exec(
        compile(ast.fix_missing_locations(ast.Module([*steps, last], [])), code, "exec"), variables
    )
    return judge(capture(variables[exercise], key.form), key)


@pytest.mark.parametrize("name", UNITS)
def test_every_route_is_right(name):
    unit, routes = unit_and_routes(name)
    assert routes.keys() == unit.assignment.exercises.keys()
    for exercise, spec in unit.assignment.data.items():
        assert routes[exercise]["right"], exercise
        for student_id in IDS[: SAMPLES if spec.rows else 1]:
            key = unit.key(exercise, student_id)
            for code in routes[exercise]["right"]:
                verdict = verdict_on(code, name, exercise, student_id, key)
                assert verdict.outcome == "correct", (exercise, code, verdict)


@pytest.mark.parametrize("name", UNITS)
def test_every_mistake_is_named(name):
    unit, routes = unit_and_routes(name)
    key_for = cache(unit.key)
    for exercise, declared in unit.assignment.exercises.items():
        typed = routes[exercise].get("mistakes", {})
        assert typed.keys() >= {mistake.name for mistake in declared.declared_mistakes}, exercise
        listed = {m: [codes] if isinstance(codes, str) else codes for m, codes in typed.items()}
        for mistake, code in ((m, code) for m, codes in listed.items() for code in codes):
            # On some samples a mistake gives the right answer, or that of another mistake.
            verdicts = (
                verdict_on(code, name, exercise, student_id, key_for(exercise, student_id))
                for student_id in IDS[: len(IDS) if unit.assignment.data[exercise].rows else 1]
            )
            verdict = next((found for found in verdicts if found.mistake), None)
            assert verdict and verdict.mistake == mistake, (exercise, code, verdict)

"""What holds of every unit of the course. nbval runs the lessons and solutions themselves."""

import json
import re

import pytest

from helpers import cell_code
from helpers.teaching import cells
from helpers.teaching.course import Course
from helpers.teaching.release.publish import gate, staleness
from helpers.teaching.unit import Unit
from tests.support import ASSIGNMENTS, ROOT, UNITS


@pytest.fixture(scope="module", params=ASSIGNMENTS)
def unit(request):
    return Unit(Course(ROOT), request.param)


def test_the_gate_passes_and_the_release_is_current(unit):
    gate(unit)
    assert staleness(unit) is None


def test_part_a_is_tied_to_figures_from_outside_our_code(unit):
    for name, form in unit.keys_file.forms.items():
        if form.label.startswith("A") and form.kind in ("number", "table", "model"):
            assert unit.assignment.exercises[name].documented, name


def test_the_release_holds_no_solution_rubric_or_part_b_value(unit):
    folder = ROOT / "release" / unit.name
    assert {path.name for path in folder.iterdir() if path.is_file()} == {
        unit.notebook_name,
        "keys.json",
        *unit.assignment.released_files,
    }
    released = "\n".join(cell.source for cell in unit.released.cells)
    keys = (folder / "keys.json").read_text(encoding="utf-8")
    for cell in unit.source.cells:
        if cells.role(cell) == "answer":
            solution = re.search(r"BEGIN SOLUTION\n(.*)\n *### END", cell.source, re.DOTALL)[1]
            assert cell_code.lines(solution)[-1].strip() not in released + keys
        elif cells.role(cell) == "manual":
            assert cell.source[:40] not in released
    for essay in unit.assignment.essays.values():
        assert not any(item.text in released + keys for item in essay.rubric)
    labels = unit.assignment.labels
    assert {labels[name][0] for name in json.loads(keys)["keys"]} <= {"A"}


def test_most_numeric_questions_name_a_mistake(unit):
    keys = [unit.key(name) for name in unit.assignment.exercises]
    numeric = [key for key in keys if key.form.kind in ("number", "table", "function")]
    if unit.name in UNITS:
        assert len(keys) >= 9
        assert sum(bool(key.mistakes) for key in numeric) >= 0.75 * len(numeric) > 0

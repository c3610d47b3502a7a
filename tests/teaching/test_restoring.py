"""Damage in any combination: the kinds that `damage.py` lists one by one."""

import json
import random
import re
from copy import deepcopy

import nbformat
import pytest

from helpers.teaching import cells
from helpers.teaching.collect.reading import Submitted
from helpers.teaching.course import Course
from helpers.teaching.repair.restoring import restore
from helpers.teaching.simulation import solved
from helpers.teaching.unit import Unit
from helpers.teaching.uploads import Unreadable, Upload
from tests.small_course import cell as cell_of
from tests.support import ROOT

ODD_VALUES = [None, 7, -1.5, True, "", "x", [], [None], [[]], {}, {"nbgrader": 3}, "\ud800", "\0"]


@pytest.fixture(scope="module")
def unit():
    return Unit(Course(ROOT), "05-f-tests")


def restored(unit, notebook):
    data = json.dumps(notebook).encode()
    submitted = Submitted(Upload("hw.ipynb", len(data), lambda: data), 50)
    return restore(unit.notebooks[0].outline, submitted).notebook()


def damage(notebook, rng):
    """Anything but taking away, or reordering, what the student wrote."""
    at = rng.randrange(len(notebook.cells))
    cell = notebook.cells[at]
    kind = rng.choice(["copy", "strip", "retype", "delete", "raise"])
    if kind == "copy":
        notebook.cells.insert(at, deepcopy(cell))
    elif kind == "strip":
        cell.metadata = {}
    elif kind == "retype":
        cell.cell_type = rng.choice(["code", "markdown", "raw"])
    elif kind == "delete" and not cell.id.endswith(("answer", "student-id")):
        del notebook.cells[at]
    elif kind == "raise" and cell.id.endswith("check"):
        notebook.cells.insert(rng.randrange(at + 1), notebook.cells.pop(at))


def steps(notebook):
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    return list(dict.fromkeys(code))


@pytest.mark.parametrize("seed", range(10))
def test_damage_to_the_file_leaves_the_same_code_in_the_same_order(unit, seed):
    rng, clean = random.Random(seed), solved(unit, "ann")
    for _ in range(10):
        notebook = deepcopy(clean)
        for _ in range(rng.randrange(1, 25)):
            damage(notebook, rng)
        mended = restored(unit, notebook)
        assert steps(mended) == steps(clean)
        named = [name for cell in mended.cells if (name := cells.grade_id(cell))]
        assert sorted(named) == sorted(filter(None, map(cells.grade_id, clean.cells)))
    nbformat.validate(nbformat.from_dict(mended))


def test_any_field_may_hold_nonsense(unit):
    rng, clean, read = random.Random(1), solved(unit, "ann"), 0
    for _ in range(150):
        notebook = deepcopy(clean)
        rng.shuffle(notebook.cells)
        cell = rng.choice(notebook.cells)
        holder = rng.choice(
            [notebook, notebook.metadata, cell, cell, cell.metadata.get("nbgrader", cell)]
        )
        holder[rng.choice([*holder, "attachments"])] = rng.choice(ODD_VALUES)
        try:
            mended = restored(unit, notebook)
        except Unreadable:
            continue
        read += 1
        assert {cells.grade_id(cell) for cell in mended.cells} >= unit.questions.keys()
    assert read > 100


def test_two_pictures_of_one_name_both_reach_the_marker(unit):
    notebook = solved(unit, "ann")
    first, second = cell_of(notebook, "write_up"), nbformat.v4.new_markdown_cell()
    notebook.cells.insert(notebook.cells.index(first) + 1, second)
    for part, picture in ((first, "AAAA"), (second, "BBBB")):
        part.source = "![](attachment:image.png)"
        part.attachments = {"image.png": {"image/png": picture}}
    joined = cell_of(restored(unit, notebook), "write_up")
    shown = re.findall(r"attachment:(.*)\)", joined.source)
    assert [joined.attachments[name]["image/png"] for name in shown] == ["AAAA", "BBBB"]


def test_code_merged_into_a_locked_cell_keeps_lines_that_the_two_share(unit):
    notebook, own = solved(unit, "ann"), 'profs = datasets.load("profs")\nrows = len(profs)'
    cell_of(notebook, "load").source += f"\n\n{own}"
    assert own in steps(restored(unit, notebook))

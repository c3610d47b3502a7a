"""The course as students get it follows `[course] units`."""

import json
import posixpath
import re
import shutil

import nbformat
import pytest

from helpers.teaching.distribution.edition import edition
from tests.support import ROOT, course_with

ELEVEN = [1, 2, 4, 5, 7, 6, 9, 13, 14, 15, 17]


@pytest.fixture
def root(tmp_path):
    return course_with(tmp_path / "mine").root


def text_of(content):
    cells = json.loads(content)["cells"]
    return "\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "markdown")


def dead_links(files):
    return [
        (name, link)
        for name, content in files.items()
        if name.endswith(".ipynb")
        for link in re.findall(r"\]\(([^):#]+\.ipynb)", text_of(content))
        if posixpath.normpath(f"{posixpath.dirname(name)}/{link}") not in files
    ]


def own_unit(root, name):
    for step in ("source", "release"):
        shutil.copytree(root / step / "05-f-tests", root / step / name)
        (root / step / name / "05-f-tests.ipynb").rename(root / step / name / f"{name}.ipynb")


def test_the_whole_course_has_every_unit_and_loses_no_link():
    made = edition(ROOT)
    assert set(made.assignments) == {path.name for path in ROOT.glob("release/*/")}
    assert made.remarks == []
    for name in made.files.keys() - {"course/00-start.ipynb"}:
        assert made.files[name] == (ROOT / name).read_bytes(), f"{name} has a dead link"


def test_eleven_units_in_the_instructors_order_with_deadlines(root):
    settings = f"[course]\nunits = {ELEVEN}\n[units.5]\ndue = 2027-03-05T17:00:00\n"
    (root / "course.toml").write_text(settings)
    made = edition(root)

    assert [int(name[:2]) for name in made.assignments] == ELEVEN
    assert not [name for name in made.files if re.search(r"/(03|08|16|18)-", name)]
    assert dead_links(made.files) == []
    nbformat.validate(json.loads(made.files["course/00-start.ipynb"]))
    start = text_of(made.files["course/00-start.ipynb"])
    rows = {int(n): row for n, row in re.findall(r"^\| (\d+) \| (\[.*)", start, re.M)}
    assert list(rows) == ELEVEN and "twelve weeks" not in start
    assert "Fri 5 Mar 2027, 17:00" in rows[5] and "2027" not in rows[4]
    assert "14, 15. Not in this course: 16" in rows[17]
    assert made.remarks == [
        "`17-group-interactions` builds on `16-ancova`, which is not in `[course] units`."
    ]


def test_a_prerequisite_that_comes_later_is_pointed_out(root):
    (root / "course.toml").write_text("[course]\nunits = [2, 1]\n")
    assert "`01-correlation`, which comes later" in edition(root).remarks[0]


def test_one_assignment_goes_with_no_link_to_the_others(root):
    made = edition(root, ["05-f-tests"])
    assert {name.split("/")[1] for name in made.files if "release/" in name} == {"05-f-tests"}
    assert dead_links(made.files) == []
    assert text_of(made.files["course/00-start.ipynb"]).count("../release/") == 1


def test_an_instructors_own_unit_goes_only_with_a_lesson_a_listing_or_its_name(root):
    own_unit(root, "midterm")
    made = edition(root)
    assert not [name for name, content in made.files.items() if b"midterm" in content]
    assert "midterm" not in made.units and "`midterm`" in made.remarks[0]
    assert edition(root, ["midterm"]).assignments == ["midterm"]

    shutil.copy(root / "course" / "05-f-tests.ipynb", root / "course" / "midterm.ipynb")
    assert "../release/midterm/midterm.ipynb" in text_of(
        edition(root).files["course/00-start.ipynb"]
    )
    (root / "course" / "midterm.ipynb").unlink()
    (root / "course.toml").write_text('[course]\nunits = [1, "midterm"]\n')
    assert edition(root).assignments == ["01-correlation", "midterm"]


def test_a_listed_exam_still_goes_only_by_name(root):
    own_unit(root, "final")
    declaration = root / "source" / "final" / "exercises.py"
    declaration.write_text(
        "from helpers.checking import *\nASSIGNMENT = Assignment(release_keys=False)\n"
    )
    (root / "course.toml").write_text('[course]\nunits = [1, "final"]\n')
    made = edition(root)
    assert made.assignments == ["01-correlation"] and "`final`" in made.remarks[0]


@pytest.mark.parametrize("units", [[7, 19, "project"], [1, 20]])
def test_a_sequel_goes_with_its_unit(root, units):
    (root / "course.toml").write_text(f"[course]\nunits = {units}\n")
    made = edition(root)
    assert ("course/07-assumptions-sequel.ipynb" in made.files) == (7 in units)
    assert ("course/project.ipynb" in made.files) == ("project" in units)
    assert dead_links(made.files) == []


def test_a_start_page_that_cannot_show_the_units_is_pointed_out(root):
    nbformat.write(nbformat.v4.new_notebook(), root / "course" / "00-start.ipynb")
    (root / "course.toml").write_text("[course]\nunits = [1]\n")
    assert "--take course/00-start.ipynb" in edition(root).remarks[0]

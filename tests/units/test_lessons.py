"""What holds of every lesson."""

import ast
import builtins
import json
import re
from functools import cache

import nbformat
import pytest

from helpers import questions
from helpers.notebook.lesson.solutions import proofs
from tests.support import ROOT, UNITS

PRIMER = "00-python-primer"
LESSONS = [PRIMER, *UNITS, "07-assumptions-sequel"]
NOTEBOOKS = sorted(
    path
    for folder in ("course", "source", "release")
    for path in (ROOT / folder).rglob("*.ipynb")
    if ".ipynb_checkpoints" not in path.parts
)


def prose_of(path):
    stored = json.loads(path.read_bytes())["cells"]
    return "".join(
        "".join(cell["source"]) + "\n" for cell in stored if cell["cell_type"] == "markdown"
    )


@cache
def cells_of(name):
    return nbformat.read(ROOT / "course" / f"{name}.ipynb", 4).cells


def bound_names(nodes):
    """The names that code assigns, imports or defines."""
    return (
        {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        | {n.asname or n.name for n in nodes if isinstance(n, ast.alias)}
        | {n.name for n in nodes if isinstance(n, ast.FunctionDef)}
        | {n.arg for n in nodes if isinstance(n, ast.arg)}
    )


@cache
def without_links(name):
    return re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", prose_of(ROOT / "course" / f"{name}.ipynb"))


def needed_by(name):
    return units_in(re.search(r"You need (?!to )[^.]*", without_links(name))[0])


@cache
def path_to(name):
    """The unit, the units that it needs, and those that they need."""
    return {name}.union(*(path_to(each) for each in UNITS if int(each[:2]) in needed_by(name)))


def units_in(text):
    """The numbers in `4, 5`, `4–9` or `units 4 to 9`."""
    spans = re.findall(r"(\d+)(?:(?:–| to )(\d+))?", text)
    return {number for low, high in spans for number in range(int(low), int(high or low) + 1)}


@pytest.mark.parametrize("name", UNITS)
def test_a_lesson_needs_the_earlier_units_that_the_start_page_lists(name):
    start = without_links("00-start")
    number = int(name[:2])
    listed = re.search(rf"^\| {number}\b.*\|(.*)\| Assignment", start, re.MULTILINE)[1]
    needed = needed_by(name)
    assert needed == units_in(listed)
    assert all(earlier < number for earlier in needed)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: str(path.relative_to(ROOT)))
def test_a_notebook_is_stored_clean_and_its_links_lead_somewhere(path):
    stored = json.loads(path.read_bytes())["cells"]
    assert not any(cell.get("outputs") for cell in stored)
    links = re.findall(r"\]\((?!https?:|#)([^)#\s]+\.(?:ipynb|md))", prose_of(path))
    assert [link for link in links if not (path.parent / link).exists()] == []


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_opens_with_objectives_and_has_four_to_six_exercises(name):
    assert "**After this lesson you can:**" in cells_of(name)[0]["source"]
    assert 4 <= len(proofs(cells_of(name))) <= 6


@pytest.mark.parametrize("name", LESSONS)
def test_every_figure_is_described(name):
    cells = cells_of(name)
    captioned = [
        next(cell for cell in reversed(cells[:at]) if cell["cell_type"] == "code")
        for at, caption in enumerate(cells)
        if caption["source"].startswith("*Figure")
    ]
    assert captioned
    assert [c["id"] for c in captioned if not re.search(r"describe\(|explore\.", c["source"])] == []


@pytest.mark.parametrize("name", LESSONS)
def test_every_section_starts_a_slide(name):
    for cell in cells_of(name):
        kind = cell["metadata"]["slideshow"]["slide_type"]
        assert kind == "slide" or not cell["source"].startswith("## "), cell["id"]


@pytest.mark.parametrize("name", UNITS)
def test_the_closing_analysis_imports_all_that_it_uses_and_nothing_of_the_course(name):
    (code,) = (cell["source"] for cell in cells_of(name) if cell["id"] == "plain")
    nodes = list(ast.walk(ast.parse(code)))
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    assert "read_csv" in code and "helpers" not in code
    assert used - bound_names(nodes) - set(dir(builtins)) <= {"path", "describe"}


@pytest.mark.parametrize("name", UNITS)
def test_the_templates_of_a_unit_name_headings_of_its_lesson(name):
    headings = re.findall(r"^##+ (.*)", prose_of(ROOT / "course" / f"{name}.ipynb"), re.MULTILINE)
    sections = {each.section for each in questions.catalogue().values() if each.unit == name[:2]}
    assert sections and sections - set(headings) == set()


@pytest.mark.parametrize("name", UNITS)
def test_an_assignment_needs_no_call_that_was_not_taught(name):
    """A call is taught by the primer, the lesson, a unit that it needs, or the assignment's text."""
    assignment = nbformat.read(ROOT / "source" / name / f"{name}.ipynb", 4).cells
    solutions = [cell for cell in assignment if "### BEGIN SOLUTION" in cell.source]
    given = [cell for cell in assignment if cell not in solutions]
    lessons = [cell for page in {PRIMER, *path_to(name)} for cell in cells_of(page)]
    taught = "\n".join(cell.source for cell in given + lessons)
    code = "\n".join(cell.source for cell in solutions if cell.cell_type == "code")
    nodes = list(ast.walk(ast.parse(code)))
    functions = [node.func for node in nodes if isinstance(node, ast.Call)]
    called = {getattr(each, "attr", None) or each.id for each in functions} - bound_names(nodes)
    assert {call for call in called if not re.search(rf"\b{call}[(`]", taught)} == set()

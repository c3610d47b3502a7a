"""What holds of every lesson."""

import json
import re

import pytest

from tests.support import ROOT, UNITS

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


def units_in(text):
    """The numbers in `4, 5`, `4–9` or `units 4 to 9`."""
    spans = re.findall(r"(\d+)(?:(?:–| to )(\d+))?", text)
    return {number for low, high in spans for number in range(int(low), int(high or low) + 1)}


@pytest.mark.parametrize("name", UNITS)
def test_a_lesson_needs_the_earlier_units_that_the_start_page_lists(name):
    start, lesson = (
        re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", prose_of(ROOT / "course" / f"{page}.ipynb"))
        for page in ("00-start", name)
    )
    number = int(name[:2])
    listed = re.search(rf"^\| {number}\b.*\|(.*)\| Assignment", start, re.MULTILINE)[1]
    needed = units_in(re.search(r"You need (?!to )[^.]*", lesson)[0])
    assert needed == units_in(listed)
    assert all(earlier < number for earlier in needed)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: str(path.relative_to(ROOT)))
def test_a_notebook_is_stored_clean_and_its_links_lead_somewhere(path):
    stored = json.loads(path.read_bytes())["cells"]
    assert not any(cell.get("outputs") for cell in stored)
    links = re.findall(r"\]\((?!https?:|#)([^)#\s]+\.(?:ipynb|md))", prose_of(path))
    assert [link for link in links if not (path.parent / link).exists()] == []

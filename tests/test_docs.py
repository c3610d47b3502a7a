"""The manual shows only commands, files and pages that exist, and its examples run."""

import re
import shlex

import pytest
import typer

from helpers import datasets, questions
from helpers.checking import capture, judge
from helpers.cli import app
from tests.support import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
QUESTIONS = ROOT / "docs" / "writing-questions.md"
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)


def blocks(page, language=r"\w*"):
    return re.findall(
        rf"^```{language}\n(.*?)^```$", page.read_text("utf-8"), re.MULTILINE | re.DOTALL
    )


@every_page
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#\s]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_leads_to_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"{page.name})" not in readme] == []


def test_every_command_shown_is_one_that_is_accepted():
    commands, shown = typer.main.get_command(app).commands, set()
    targets = re.findall(r"^([\w.]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    for line in (line for page in PAGES for block in blocks(page) for line in block.splitlines()):
        if re.match(r"(\.venv/bin/)?regcourse ", line):
            _, name, *arguments = shlex.split(line, comments=True)
            commands[name].make_context(name, arguments)  # raises on an unknown or missing option
            shown.add(name)
        elif line.startswith("make "):
            assert line.split()[1] in targets
        elif line.startswith("python benchmarks/"):
            assert (ROOT / line.split()[1]).exists()
    assert shown >= {"grade", "mark", "export", "init", "handout", "analyze", "site", "verify"}


def test_the_example_declaration_names_its_mistake():
    variables = {}
    exec(blocks(QUESTIONS, "python")[1], variables)
    key = variables["ASSIGNMENT"].exercises["slope"].key(datasets.load("profs"))
    assert round(key.right[0].value) == 1062  # as the chapter prints it
    assert key.collisions() == {}


def test_the_example_templates_give_their_solutions():
    variables = {}
    for block in blocks(QUESTIONS, "python")[::2]:
        exec(block, variables)
    data = datasets.load("econmath").dropna()
    for exercise in (
        variables["F_BLOCK"],
        variables["sd_ratio"](outcome="score", predictor="colgpa"),
    ):
        key, solved = exercise.key(data), {"data": data}
        exec(exercise.solution_code, solved)
        assert judge(capture(solved["answer"], key.form), key).outcome == "correct"
        assert "upside_down" in {mistake.name for mistake in key.mistakes}


def test_the_catalogue_lists_every_template():
    catalogue = QUESTIONS.read_text("utf-8").partition("## The catalogue")[2]
    assert set(re.findall(r"^\| `(\w+)`", catalogue, re.MULTILINE)) == set(questions.catalogue())

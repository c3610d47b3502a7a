"""The book, and the reference pages that it shares with JupyterLab."""

import re
import zipfile

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from helpers import explore, formulas
from helpers.errors import UserError
from helpers.teaching.book.build import build_book
from tests.support import ROOT, UNITS, regcourse

# Sphinx warns about how its own extensions call it.
pytestmark = pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")

NEEDS = ("sphinx", "myst_nb", "furo")
EXPLORER = """
import statsmodels.formula.api as smf
from helpers import datasets, explore

explore.order_of_entry(smf.ols("salary ~ time + pubs", datasets.load("profs")).fit())"""

PREPARE = """
from helpers.checking import Exercise
from helpers.notebook.lesson import check, prepare

prepare(datasets.load("profs"), Exercise("mean", lambda data: data["time"].mean(), decimals=2))"""
SOLUTION = (
    "<details>\n<summary>Show a solution</summary>\n\n```python\nmean = 6.79\n```\n\n</details>"
)


def write_notebook(root, name, *cells, folder="course"):
    path = root / folder / f"{name}.ipynb"
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=list(cells)), path)


def write_small_course(root):
    for package in NEEDS:
        pytest.importorskip(package)
    write_notebook(root, "00-start", new_markdown_cell("# Start\n\n[First](01-lines.ipynb)"))
    write_notebook(
        root,
        "01-lines",
        new_markdown_cell(
            "# 1. Lines\n\nHeteroscedasticity spoils $b_1$.\n\n$$\n\\frac{S_{xy}}{S_{xx}}\n$$\n\n"
            "Now do [the assignment](../release/01-lines/01-lines.ipynb), then [02](02-bends.ipynb)."
        ),
        new_code_cell("print(6 * 7 * 1001)"),
        new_code_cell(EXPLORER),
        new_code_cell(PREPARE),
        new_code_cell('print(3 * 11111)\nmean = ...\ncheck("mean", mean)'),
        new_markdown_cell(SOLUTION),
        new_markdown_cell("## Testing a block\n\nA block of $m$ predictors is added together."),
    )
    write_notebook(root, "01-lines-sequel", new_markdown_cell("# More lines"))
    write_notebook(root, "02-bends", new_markdown_cell("# 2. Bends"))
    write_notebook(root, "03-groups", new_markdown_cell("# 3. Groups\n\nTests need predictors."))
    write_notebook(root, "replications/squid", new_markdown_cell("# Squid"))
    for unit in ("01-lines", "02-bends", "03-groups"):
        write_notebook(root, f"{unit}/{unit}", new_code_cell("secret_answer = 1"), folder="source")
        task = new_markdown_cell(f"# Assignment\n\nSee [the lesson](../../course/{unit}.ipynb).")
        write_notebook(root, f"{unit}/{unit}", task, new_code_cell("slope = ..."), folder="release")
    (root / "release" / "01-lines" / "cases.csv").write_text("x\n1\n")
    (root / "course.toml").write_text('[course]\nunits = ["03-groups", "01-lines"]\n')


def refusal(root, out="book"):
    with pytest.raises(UserError) as caught:
        build_book(root, root / out)
    return str(caught.value)


def prose(name):
    cells = nbformat.read(ROOT / "course" / f"{name}.ipynb", as_version=4).cells
    return {cell.id: cell.source for cell in cells if cell.cell_type == "markdown"}


@pytest.fixture
def small(tmp_path):
    write_small_course(tmp_path)
    return tmp_path


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    write_small_course(root)
    done = regcourse("site", "book", cwd=root)
    running, remark = done.stderr.splitlines()
    assert running == "Running the lessons ..."
    assert remark.startswith("Your start page has no table")  # this small course's has none
    return root / "book"


@pytest.fixture(scope="module")
def pages(book):
    return {
        path.relative_to(book).with_suffix("").as_posix(): path.read_text("utf-8")
        for path in book.rglob("*.html")
    }


def test_the_book_holds_the_run_lessons_and_the_reference_but_no_solution(pages):
    lesson = pages["01-lines"]
    assert "42042" in lesson and "<mfrac>" in lesson
    assert re.search(r'<img alt="(?!The figure that)[^"]+" src="_images/', lesson)
    for link in ("01-lines", "replications/squid", "helpers/formulas"):
        assert f'href="{link}.html"' in pages["index"]
    assert all(f'formulas.{name}"' in pages["helpers/formulas"] for name in formulas.__all__)
    assert all(f'explore.{name}"' in pages["helpers/notebook.explore"] for name in explore.__all__)
    for page in pages.values():
        assert "secret_answer" not in page
        assert not re.search(r'<(script|img|link)[^>]*(src|href)="(https?:)?//', page)


def test_an_exercise_shows_what_it_prints_and_a_folded_solution_but_no_verdict(pages):
    lesson = pages["01-lines"]
    assert "33333" in lesson and re.search(r"<details>.*6\.79.*</details>", lesson, re.DOTALL)
    assert "Not answered" not in lesson and "prepare" not in lesson


def test_the_book_has_the_listed_units_in_order_and_no_dead_link(book, pages):
    lessons = re.findall(
        r'toctree-l1"><a class="reference internal" href="(0.*?)\.', pages["index"]
    )
    assert lessons == ["03-groups", "01-lines", "01-lines-sequel"]
    assert not any("02-bends" in name for name in pages)
    assert "02 (not in this course)" in pages["01-lines"]
    for name, page in pages.items():
        for link in re.findall(r'(?:href|src)="(?!\w+:)([^"#?]+)', page):
            assert ((book / name).parent / link).exists(), (name, link)


def test_an_assignment_can_be_read_and_downloaded_with_its_files(book, pages):
    assert 'href="assignments/01-lines.html"><span' in pages["01-lines"]
    assignment = pages["assignments/01-lines"]
    assert "slope" in assignment and 'href="../01-lines.html"><span' in assignment
    link = re.search(r'href="\.\./([^"]*\.zip)"', assignment)[1]
    with zipfile.ZipFile(book / link) as archive:
        released = book.parent / "release"
        assert {name: archive.read(name) for name in archive.namelist()} == {
            name: (released / name).read_bytes()
            for name in ("01-lines/01-lines.ipynb", "01-lines/cases.csv")
        }


def test_a_rebuild_drops_old_pages_keeps_other_files_and_names_what_is_amiss(small):
    book = small / "book"
    book.mkdir()
    (book / ".regcourse-book").write_text("02-gone.html\n../course.toml")
    for name in ("02-gone.html", "CNAME"):
        (book / name).write_text("earlier")
    write_notebook(
        small,
        "01-lines",
        new_markdown_cell("# 1. Lines\n\n$\\nosuch{x}$"),
        new_code_cell("class DataUnavailable(Exception): ...\nraise DataUnavailable('Offline.')"),
    )
    warnings = "\n".join(build_book(small, book))
    assert "cannot typeset \\nosuch{x}" in warnings
    assert "`01-lines.ipynb` is shown without outputs. Offline." in warnings
    assert "was not run" in (book / "01-lines.html").read_text("utf-8")
    assert not (book / "02-gone.html").exists()
    assert (book / "CNAME").exists() and (small / "course.toml").exists()


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("1 / 0", "`01-lines.ipynb` stopped with ZeroDivisionError"),
        ("### BEGIN SOLUTION\nf = 1\n### END SOLUTION", "may give away answers"),
    ],
)
def test_a_faulty_lesson_makes_no_book(small, code, message):
    write_notebook(small, "01-lines", new_code_cell(code))
    assert message in refusal(small)
    assert not (small / "book").exists()


def test_bad_folders_and_files_are_refused(small):
    assert "other than the book" in refusal(small, "source")
    assert "among the lessons" in refusal(small, "course/book")
    assert "no folder" in refusal(small / "elsewhere")
    (small / "course" / "01-lines.ipynb").write_text('{"cells": [')
    assert "not a readable notebook" in refusal(small)
    (small / "course" / "00-start.ipynb").unlink()
    assert "front page" in refusal(small)


def test_the_start_page_and_the_formula_sheet_cover_every_unit():
    start, sheet = ("\n".join(prose(name).values()) for name in ("00-start", "formula-sheet"))
    for unit in UNITS:
        assert f"({unit}.ipynb)" in start and f"(../release/{unit}/{unit}.ipynb)" in start
        assert f"({unit}.ipynb)" in sheet
    for path in ROOT.glob("course/replications/*.ipynb"):
        assert f"(replications/{path.name})" in start


@pytest.fixture
def session(tmp_path, monkeypatch):
    """The names that a reference page assumes, given its first cell."""
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.uniform(1, 9, (48, 3)), columns=["x", "z", "w"])
    data["y"] = 5 + data.x + data.z + rng.normal(size=48)
    data = data.assign(group=list("abc") * 16, other=list("uv") * 24)
    data = data.assign(event=rng.integers(0, 2, 48), school=np.arange(48) // 4)
    monkeypatch.chdir(tmp_path)
    data.to_csv("data.csv", index=False)

    def begin(first_cell):
        names = {"data": data}
        exec(re.search(r"```python\n(.*?)```", first_cell, re.DOTALL)[1], names)
        return names

    yield begin
    plt.close("all")


def test_every_call_on_the_formula_sheet_runs(session):
    first, *units = prose("formula-sheet").values()
    names, calls = session(first), re.findall("`(.*?)`", "\n".join(units))
    assert len(calls) > 80
    for call in calls:
        exec(call, names)


def test_every_python_call_and_formula_on_the_r_page_runs(session):
    cells = prose("r-to-python")
    names = session(cells["title"])
    ids = ("data", "models", "comparing", "checking", "beyond", "symbols")
    tables = "\n".join(cells[id] for id in ids)
    python = [row.split("|")[3] for row in tables.splitlines() if row.startswith("| ")]
    calls = re.findall("`(.*?)`", "\n".join(python))
    assert len(calls) > 60
    for call in calls:
        is_formula = "~" in call and "smf." not in call
        exec(f"smf.ols({call!r}, data).fit()" if is_formula else call, names)

"""A student's session in a real IPython shell, and what its saved notebook then shows."""

import json
import os
import random
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from helpers.checking import Form, capture
from helpers.notebook import kernel
from helpers.notebook.open_assignment import open_assignment
from helpers.notebook.record import ATTRIBUTE, Record, records_in, with_record
from helpers.notebook.saved import saved_checks, with_code
from helpers.notebook.statements import statements_in
from tests.small_course import UNIT

A, B = 'check("mean_time", mean_time)', 'check("spread", spread)'
CELLS = {
    "setup": 'from helpers import check, datasets, hint, my_data, progress\nprofs = datasets.load("profs")',
    "helper": 'column = "time"',
    "a": "mean_time = profs[column].mean()",
    "check_a": A,
    "id": 'STUDENT_ID = "Ann"',
    "deal": "mine = my_data(STUDENT_ID)",
    "b": 'mine["pay"] = mine["salary"]\nspread = mine["pay"].std()',
    "check_b": B,
    "scratch": "",
    "prompt": "### C1. Why? (2 points)",
    "essay": "YOUR ANSWER HERE",
}


class Session:
    """An editor that keeps what cells show, and no metadata or execution count."""

    def __init__(self, folder):
        self.folder, self.path = folder, folder / "renamed.ipynb"
        self.cells = {
            name: {"cell_type": "markdown" if name in ("prompt", "essay") else "code", "source": s}
            for name, s in CELLS.items()
        }
        self.restart()

    def restart(self):
        self.close()
        self.shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
        self.shell.starting_dir = str(self.folder)
        kernel.watch_for_errors()

    def close(self):
        InteractiveShell.clear_instance()
        open_assignment.cache_clear()
        kernel._stopped_at.clear()

    def edit(self, **sources):
        for name, source in sources.items():
            self.cells[name]["source"] = source

    def run(self, *names, **sources):
        self.edit(**sources)
        for name in [*sources, *names] or [n for n in CELLS if n not in ("prompt", "essay")]:
            self.cells[name]["outputs"] = self.outputs_of(self.cells[name]["source"])

    def outputs_of(self, source):
        with capture_output() as shown:
            self.result = self.shell.run_cell(source, store_history=True)
        return [{"output_type": "display_data", "data": o.data} for o in shown.outputs]

    def save(self):
        self.path.write_text(json.dumps({"cells": list(self.cells.values())}))
        os.utime(self.path, (time.time(), time.time()))  # a file's own clock is coarse

    def stale(self):
        found = saved_checks(list(self.cells.values()))
        assert found.keys() == {"mean_time", "spread"}
        return {name for name, check in found.items() if not check.current}

    def progress(self):
        return self.outputs_of("from helpers import progress; progress()")[0]["data"]["text/plain"]


@pytest.fixture
def session(course, monkeypatch):
    monkeypatch.setenv("JPY_SESSION_NAME", "work/renamed.ipynb")
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # the shell replaces it
    opened = Session(course.release(UNIT))
    opened.run()
    yield opened
    opened.close()


def test_a_record_needs_no_metadata(session):
    found = saved_checks(list(session.cells.values()))
    assert found["mean_time"].record.answer.value == pytest.approx(6.790, abs=1e-3)
    assert (found["spread"].record.student_id, found["spread"].cell) == ("ann", 7)


@pytest.mark.parametrize(
    ("edits", "stale"),
    [
        ({"a": "mean_time = profs[column].median()"}, {"mean_time"}),
        ({"a": ""}, {"mean_time"}),
        ({"a": "mean_time = profs[column].mean("}, {"mean_time"}),
        ({"a": CELLS["a"] + "\nmean_time += 1"}, {"mean_time"}),
        ({"helper": 'column = "pubs"'}, {"mean_time"}),
        ({"helper": CELLS["helper"] + '\nprofs["time"] = 0'}, {"mean_time"}),
        ({"helper": CELLS["helper"] + "\nprofs.drop(0, inplace=True)"}, {"mean_time"}),
        ({"helper": CELLS["helper"] + '\nprofs.loc[0, "time"] = 9'}, {"mean_time"}),
        ({"check_a": 'check("mean_time", 7)'}, {"mean_time"}),
        ({"id": 'STUDENT_ID = "bo"'}, {"spread"}),
        ({"b": CELLS["b"].replace("salary", "cits")}, {"spread"}),
        ({"a": "# why\n\nmean_time = (profs[column]\n  .mean())  # so\nhint('mean_time')"}, set()),
        ({"a": "%%time\n" + CELLS["a"] + "\nprint(mean_time)\nprofs.describe()"}, set()),
        ({"helper": "%pip --version\ncolumn = 'time'\nprofs['new'] = 1\nother = 2"}, set()),
        ({"scratch": 'column = "pubs"\nmine = None'}, set()),
    ],
)
def test_only_an_edit_to_code_behind_the_answer_makes_its_check_stale(session, edits, stale):
    session.edit(**edits)
    assert session.stale() == stale


def test_the_code_that_ran_counts_and_not_the_code_on_screen(session):
    session.edit(a="mean_time = 7")
    session.run("check_a")
    assert session.stale() == {"mean_time"}
    session.run("a", "check_a")
    assert session.stale() == set()
    session.run("check_a", a="mean_time = profs.tiem.mean()")  # stops, so 7 is checked again
    assert session.stale() == {"mean_time"}
    session.run("check_a", a="\n\nmean_time = 8\nprint(tiem)")
    assert session.stale() == set()
    session.run("b", "check_b", id='STUDENT_ID = "bo"')  # without dealing again
    assert session.stale() == {"spread"}


def test_a_value_from_a_cell_further_down_is_stale(session):
    session.run("a", "check_a", scratch='column = "pubs"')
    assert session.stale() == {"mean_time"}


ROUTES = [
    'mine["c"] = mine["salary"] * {k}\nspread = mine["c"].std()',
    'mine = mine.assign(c=mine["salary"] * {k})\nspread = mine.c.std()',
    "spread = mine.assign(c=mine.salary * {k}).c.std()",
    "parts = []\nfor x in range({k}):\n    parts.append(x)\nspread = sum(x for x in parts)",
    "def f(x):\n    return x * scale\nscale = {k}\nspread = f(2)",
    "f = lambda x: x * {k}\nspread = f(2)",
    "if len(mine) > {k}:\n    spread = 1\nelse:\n    spread = 2",
    "spread = {k}\nif len(mine) > 99:\n    spread = 0",
    'd = {{}}\nd["low"] = {k}\nspread = sum(d.values())',
    'cut = {k}\nspread = mine.query("time > @cut").salary.std()',
]


def test_after_any_wandering_a_rerun_is_current_and_a_further_edit_is_not(session):
    chance = random.Random(1)
    for route in ROUTES * 3:
        session.run(scratch=f'x = {chance.random()}\nmine["later"] = x\nmine.describe()')
        k = chance.randrange(1, 9)
        session.run("check_b", b=route.format(k=k))
        assert session.stale() == set(), route
        session.edit(b=route.format(k=k + 1))
        assert session.stale() == {"spread"}, route


def saved_output(form, answer, code_run):
    record = with_code(Record(name=form.name, answer=answer), list(map(statements_in, code_run)))
    return {"data": with_record({"text/html": ""}, record)}


def test_whatever_draws_on_a_plot_belongs_to_it():
    form = Form(name="picture", kind="plot")
    from matplotlib.figure import Figure

    axes = Figure().subplots()
    axes.plot([0, 1], [0, 1])
    code = ["fig, ax = plt.subplots()\nplt.plot(x, y)\npicture = ax", "picture.set_xlabel('x')"]
    code.append('check("picture", picture)')
    output = saved_output(form, capture(axes, form), code)

    def current(old, new):
        cells = [{"cell_type": "code", "source": source.replace(old, new)} for source in code]
        cells[-1]["outputs"] = [output]
        return saved_checks(cells)["picture"].current

    assert current("picture = ax", "picture = ax\nprint(1)")
    assert not current("x, y", "y, x")
    assert not current("xlabel", "ylabel")


@pytest.mark.parametrize(
    ("source", "count", "typed_id", "current"),
    [
        ("spread = mine.salary.std()", 2, "Ann", True),
        ("spread = 1.5", 2, "Ann", True),
        ("spread = mine.salary.std()", 4, "Ann", False),
        ("spread = mine.salary.std()", None, "Ann", False),
        ("spread = 1.6", 2, "Ann", False),
        ("spread = ...", 2, "Ann", False),
        ("", 2, "Ann", False),
        ("spread = 1.5", 2, "Bo", False),
    ],
)
def test_a_record_of_version_1_is_held_against_what_evidence_there_is(
    source, count, typed_id, current
):
    answer = {"kind": "number", "value": 1.5}
    record = {"format": 1, "name": "spread", "answer": answer, "student_id": "ann"}
    code = [(f"STUDENT_ID = {typed_id!r}", 1), (source, count), (B, 3)]
    cells = [{"cell_type": "code", "source": s, "execution_count": n} for s, n in code]
    cells[-1]["outputs"] = [{"metadata": {"regcourse": record}}]
    assert saved_checks(cells)["spread"].current is current


def test_damaged_outputs_hold_no_record():
    html = [f'<div {ATTRIBUTE}="{packed}">' for packed in ("A", "AAAA", "eJwDAAAAAAE=")]
    outputs = [{"data": {"text/html": text}} for text in (*html, 3, [3])]
    assert records_in([*outputs, {"data": 3}, {"metadata": {"regcourse": 1}}, None]) == []


def test_progress_is_true_after_a_restart_and_covers_part_c_and_the_id(session):
    session.save()
    before = session.progress()
    session.restart()
    assert session.progress() == before
    assert before.splitlines()[:5] == [
        "2 of 2 questions are correct or recorded. In part C, 1 of 1 still needs an answer.",
        "✓ Correct                   A1 `mean_time` (1 point)",
        "● Recorded                  B1 `spread` (2 points)",
        "○ Not answered yet          C1. Why? (2 points)",
        "● Written                   Your id, `ann`",
    ]
    session.edit(essay="A long tail.", id='STUDENT_ID = "your-id-here"')
    session.cells["check_a"]["outputs"] = []
    session.save()
    after = session.progress()
    assert "! Not checked yet           A1" in after
    assert "! Changed after its check   B1" in after
    assert "● Written                   C1" in after
    assert "still the placeholder" in after


def test_progress_sees_a_change_that_is_only_run_or_only_saved(session):
    session.save()
    session.run(a="mean_time = 7")
    assert "! Changed after its check   A1" in session.progress()
    session.run("check_a")
    assert "✗ Not right yet             A1" in session.progress()
    session.edit(b="spread = 3")
    session.save()
    assert "! Changed after its check   B1" in session.progress()


def test_progress_finds_the_notebook_in_vs_code_and_in_a_stand_in_for_colab(
    session, monkeypatch, tmp_path
):
    session.path = tmp_path / "elsewhere.ipynb"
    session.save()
    session.restart()
    assert session.progress().startswith("0 of 2")
    session.shell.user_ns["__vsc_ipynb_file__"] = str(session.path)
    assert session.progress().startswith("2 of 2")
    session.restart()
    reply = {"ipynb": json.loads(session.path.read_text())}
    colab = SimpleNamespace(blocking_request=lambda request, timeout_sec: reply)
    monkeypatch.setitem(sys.modules, "google.colab._message", colab)
    assert session.progress().startswith("2 of 2")


def test_the_digest_of_code_is_the_same_in_every_version_of_python():
    """A student's Python is seldom the instructor's. This digest is part of version 2."""
    code = [*(route.format(k=2) for route in ROUTES), "spread += float(f'{spread!r:>{9}}')", B]
    form = Form(name="spread", kind="number")
    outputs = [saved_output(form, capture(1, form), [route, *code[-2:]]) for route in code[:-2]]
    digests = "".join(record.code[:2] for record in records_in(outputs))
    assert digests == "7df69b46a194ddfe1c58"


def test_reading_saved_checks_needs_no_slow_library():
    code = (
        "import sys, helpers.notebook.saved, helpers.notebook.cards\n"
        "print({'IPython', 'scipy', 'statsmodels', 'matplotlib', 'nbformat'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"

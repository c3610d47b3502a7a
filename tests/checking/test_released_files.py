"""What a release gives away, and a notebook that has left its folder."""

import json
import shutil
import sys

import nbclient
import nbformat
import pandas as pd
import pyreadstat
import pytest

from helpers import check, hint, my_data
from helpers.errors import UserError
from helpers.notebook.keys_file import Pool, read_keys
from helpers.notebook.record import records_in
from helpers.teaching.simulation import solved
from helpers.teaching.unit import Unit, keys
from tests.small_course import UNIT, cell, edit_exercises, edit_source
from tests.support import ROOT

STORED = ROOT / "tests/promises/stored/0.1.0/course"
PRIVATE = pd.DataFrame(
    {
        "postcode": [f"ZX{n} 9QQ" for n in range(50)],
        "salary": [None if n % 7 == 0 else 1000 + n / 3 for n in range(50)],
        "time": range(50),
        "dept": [n % 3 for n in range(50)],
    }
)


def released(course, folder):
    folder.mkdir(parents=True)
    for name, content in Unit(course, UNIT).release_files.items():
        (folder / name).write_bytes(content)
    return folder


def with_private_file(course, name):
    path = course.source(UNIT) / name
    if name.endswith(".sav"):
        coded = {"dept": {0: "law", 1: "arts", 2: "zoology"}}
        pyreadstat.write_sav(
            PRIVATE, path, column_labels={"salary": "Pay"}, variable_value_labels=coded
        )
    else:
        PRIVATE.to_csv(path, index=False)
    edit_exercises(course, 'YourData("profs"', f'YourData("{name}"')
    edit_exercises(course, "rows=30", 'rows=30, columns=["salary", "dept"]')


def test_opening_the_keys_shows_no_answer_and_version_1_still_opens(course):
    text = (course.release(UNIT) / "keys.json").read_text()
    assert "6.79" not in text
    assert "median" not in text
    for folder in (course.release(UNIT), STORED / "release" / UNIT):
        assert read_keys(folder).keys["mean_time"].right[0].value == pytest.approx(6.79, abs=1e-3)


def test_an_exam_releases_no_key_and_no_hint(course, tmp_path, monkeypatch, capsys):
    edit_exercises(course, "decimals=2,", 'decimals=2, hints=["Add them up."],')
    edit_exercises(course, "])]),\n)", "])]),\n release_keys=False, release_hints=False)")
    monkeypatch.chdir(folder := released(course, tmp_path / "exam"))
    assert read_keys(folder).keys == {}
    check("mean_time", 6.79)
    hint("mean_time")
    assert capsys.readouterr().out.splitlines()[::3] == [
        "● Recorded  A1 `mean_time`",
        "This question has no hints.",
    ]


@pytest.mark.parametrize("name", ["staff.csv", "staff.sav"])
def test_of_a_private_file_only_what_can_be_dealt_is_released(course, tmp_path, monkeypatch, name):
    with_private_file(course, name)
    monkeypatch.chdir(folder := released(course, tmp_path / "out"))
    unit = Unit(course, UNIT)
    assert {*unit.release_files, *unit.kernel_files} == {"keys.json", f"{UNIT}.ipynb"}
    pool = read_keys(folder).pool.frame()
    assert (list(pool), len(pool)) == (["salary", "dept"], 42)
    for student in ("ann", "bo"):
        sample, from_the_file = my_data(student), unit.data("spread", student)
        pd.testing.assert_frame_equal(sample, from_the_file, check_exact=True)
        assert sample.attrs == from_the_file.attrs
    assert keys.remarks(unit.assignment) == []
    edit_exercises(course, 'Reproduce("profs"', f'Reproduce("{name}"')
    assert "the whole of" in keys.remarks(Unit(course, UNIT).assignment)[0]


def test_a_pool_keeps_each_type_of_column():
    frame = pd.DataFrame(
        {
            "text": ["a", "é"],
            "flag": [True, False],
            "when": pd.to_datetime(["2020-01-01 00:00", "2021-02-03 04:05"]),
            "grade": pd.Categorical([3, 1], categories=[3, 1], ordered=True),
            "count": pd.array([1, 2], dtype="Int64"),
        },
        index=[4, 9],
    )
    frame.attrs = {"labels": {}, "value_labels": {}}
    stored = json.dumps(Pool.of(frame).model_dump())
    pd.testing.assert_frame_equal(Pool.model_validate_json(stored).frame(), frame)


def run_alone(notebook, root, folder, *, saved):
    """In an empty folder, with the releases under `root` as the installed ones."""
    folder.mkdir()
    installed = f"import pathlib, helpers.bundled as b; b.ROOT = pathlib.Path({str(root)!r})"
    notebook.cells.insert(0, nbformat.v4.new_code_cell(installed))
    if saved:
        nbformat.write(notebook, folder / "Copy of my work (2).ipynb")
    nbclient.execute(notebook, cwd=str(folder))
    return {r.name: r for c in notebook.cells for r in records_in(c.get("outputs", []))}


@pytest.mark.parametrize("saved", [True, False], ids=["no metadata", "no file, as on Colab"])
def test_a_notebook_works_alone_with_the_instructors_data_files(course, tmp_path, saved):
    with_private_file(course, "staff.csv")
    PRIVATE[["time"]].to_csv(course.source(UNIT) / "times.csv", index=False)
    edit_exercises(course, 'Reproduce("profs"', 'Reproduce("times.csv"')
    setup = 'from helpers import check, datasets, my_data\nprofs = datasets.read("times.csv")'
    edit_source(course, lambda notebook: cell(notebook, "setup").update(source=setup))
    released(course, tmp_path / "package" / "release" / UNIT)
    shutil.copytree(ROOT / "release/05-f-tests", tmp_path / "package/release/05-f-tests")
    notebook = solved(Unit(course, UNIT), "ann")
    notebook.metadata.pop("regcourse")
    records = run_alone(notebook, tmp_path / "package", tmp_path / "empty", saved=saved)
    assert "✓ Correct" in cell(notebook, "mean_time").outputs[0].data["text/plain"]
    assert records["spread"].answer.value == Unit(course, UNIT).data("spread", "ann").salary.std()


def test_a_notebook_of_the_first_release_is_known_and_another_is_not_guessed(tmp_path, monkeypatch):
    shutil.copy(STORED / "release" / UNIT / f"{UNIT}.ipynb", tmp_path / "mine.ipynb")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JPY_SESSION_NAME", "mine.ipynb")
    with pytest.raises(UserError, match="does not hold this assignment"):
        my_data("ann")
    monkeypatch.setattr(sys.modules["helpers.bundled"], "ROOT", STORED)
    assert len(my_data("ann")) == 30

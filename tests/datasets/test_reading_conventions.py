"""What the reader decides from the whole file: missing values, groups, decimals and headings."""

import struct
import subprocess
import sys

import pandas as pd
import pyreadstat
import pytest

from helpers import datasets
from helpers.errors import UserError

pytestmark = pytest.mark.filterwarnings("ignore::helpers.datasets.ReadNote")


def column(saved, cells, other="1.5", **options):
    rows = "".join(f'"{cell}",{2.5 if row else other}\n' for row, cell in enumerate(cells))
    frame = datasets.read(saved("g,x\n" + rows), columns=["g"], **options)
    return frame["g"].fillna("-").tolist(), " ".join(frame.attrs["notes"])


def test_na_is_missing_in_text_if_the_file_uses_it_for_missing_numbers(saved):
    cells = ["North", "NA", "South"]
    values, note = column(saved, cells, other="NA")
    assert values == ["North", "-", "South"]
    assert "read as no value" in note
    assert column(saved, cells, other="NA", text="g") == (cells, "")


@pytest.mark.parametrize(("cells", "other"), [("North NA South", "1"), ("EU NA APAC", "NA")])
def test_na_that_may_be_a_group_is_kept_and_both_options_are_given(saved, cells, other):
    values, note = column(saved, cells.split(), other)
    assert values == cells.split()
    assert "`missing=['NA']`" in note
    assert "`text=['g']`" in note


def test_spellings_of_one_group_are_merged_and_all_are_named(saved):
    cells = [
        "north",
        "North",
        "North",
        "North.",
        "Ｎｏｒｔｈ",
        "Far  South",
        "FAR SOUTH",
        "No",
        "no",
    ]
    values, note = column(saved, cells)
    assert values == ["North"] * 5 + ["Far  South"] * 2 + ["No"] * 2
    assert all(f"`{cell}`" in note for cell in cells)
    assert column(saved, cells, text="g")[0] == cells


@pytest.mark.parametrize("cells", ["AA Aa aa", "AaBb AABB aabb", "M m F"])
def test_short_codes_are_kept_apart(saved, cells):
    values, note = column(saved, cells.split())
    assert values == cells.split()
    assert "differ only in case" in note


@pytest.mark.parametrize("cells", ["1 2 1,2", "1 1,2,3 2", "007 012 100"])
def test_ticked_boxes_and_padded_ids_are_text(saved, cells):
    values, note = column(saved, cells.split())
    assert values == cells.split()
    assert "`numeric=['g']`" in note


def test_numeric_overrules_a_leading_zero(saved):
    assert column(saved, ["007", "012"], numeric="g") == ([7, 12], "")


def test_one_column_cannot_choose_its_own_decimal_mark(saved):
    with pytest.raises(UserError, match="number or a list of ticked boxes"):
        datasets.read(saved('g,x\n1,4\n"1,2",5\n2,6\n'))
    path = saved("a;b;c\n1,5;2,5;1.2\n3,5;4,5;1.10\n")
    with pytest.raises(UserError, match="other numbers have a decimal comma"):
        datasets.read(path)
    assert datasets.read(path, numeric="c")["c"].tolist() == [1.2, 1.1]


TOPS = {
    "write.table": '"x" "y" "g" "z"\n"1" 1 2.5 "a" 7\n"2" 3 4.5 "b" 8\n"3" 5 6.5 "a" 9\n',
    "write.table with tabs": "x\ty\tg\tz\n1\t1\t2.5\ta\t7\n2\t3\t4.5\tb\t8\n3\t5\t6.5\ta\t9\n",
    "a column with no name": "x,y,,z\n1,2.5,a,7\n3,4.5,b,8\n5,6.5,a,9\n",
    "a comment with commas": "# a, b, c, d\nx,y,g,z\n1,2.5,a,7\n3,4.5,b,8\n5,6.5,a,9\n",
    "details above a gap": "by,Al,on,Monday\n\nx,y,g,z\n1,2.5,a,7\n3,4.5,b,8\n5,6.5,a,9\n",
    "a title with commas": "Pay, hours, age\nx,y,g,z\n1,2.5,a,7\n3,4.5,b,8\n5,6.5,a,9\n",
    "a survey's three rows": "x,y,g,z\nAge?,Pay?,Arm?,Z?\n{x},{y},{g},{z}\n1,2.5,a,7\n3,4.5,b,8\n5,6.5,a,9\n",
}


@pytest.mark.parametrize("text", TOPS.values(), ids=TOPS)
def test_ordinary_tops_of_files(saved, text):
    frame = datasets.read(saved(text))[["x", "y", "z"]]
    assert frame.to_dict("list") == {"x": [1, 3, 5], "y": [2.5, 4.5, 6.5], "z": [7, 8, 9]}


def test_a_scale_labelled_at_its_ends_needs_no_note_and_text_keeps_its_labels(tmp_path):
    frame = pd.DataFrame({"scale": [1, 2, 3, 5], "coded": [1, 2, 3, 9]})
    labels = {"scale": {1: "Never", 5: "Always"}, "coded": {1: "Never", 9: "Refused"}}
    pyreadstat.write_sav(frame, tmp_path / "d.sav", variable_value_labels=labels)
    (note,) = datasets.read(tmp_path / "d.sav").attrs["notes"]
    assert "`coded`" in note
    groups = datasets.read(tmp_path / "d.sav", text="scale")["scale"]
    assert list(groups.cat.categories) == ["Never", "2", "3", "Always"]


def test_the_weight_variable_of_an_spss_file_is_named(tmp_path):
    path = tmp_path / "d.sav"
    frame = pd.DataFrame({"town": ["twenty letters long."] * 2, "x": [1, 2], "w": [2, 3], "z": 1})
    pyreadstat.write_sav(frame, path, column_labels={"x": "Age"}, missing_ranges={"x": [9]})
    assert datasets.read(path).attrs["notes"] == []
    raw = bytearray(path.read_bytes())
    struct.pack_into("<i", raw, 76, 5)  # the text takes three records
    path.write_bytes(raw)
    assert "`weights='w'`" in datasets.read(path, columns="x").attrs["notes"][0]


def test_importing_the_package_loads_no_library():
    code = "import sys, helpers.datasets; print({'pandas', 'scipy', 'pooch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"

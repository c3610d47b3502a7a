import csv
import random

import numpy as np
import pandas as pd
import pytest

from helpers import datasets
from helpers.datasets.files import request, text
from helpers.errors import UserError

pytestmark = pytest.mark.filterwarnings(
    "error", "ignore::ResourceWarning", "ignore::helpers.datasets.ReadNote"
)

CLEAN = "name,years worked,pay\nZoë,3,1234.5\nNone,6,-2.25\nRené,12,\nLi,8,0.5\n"
EXPECTED = pd.DataFrame(
    {
        "name": ["Zoë", "None", "René", "Li"],
        "years worked": [3, 6, 12, 8],
        "pay": [1234.5, -2.25, np.nan, 0.5],
    }
)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
SAME = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": EUROPEAN,
    "thousands points": EUROPEAN.replace("1234", "1.234"),
    "thousands spaces": EUROPEAN.replace("1234", "1\u202f234"),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"'),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2).rstrip(),
    "empty rows": "\n" + CLEAN.replace("\nLi", "\n\n   \n,,\nLi") + ",,\n\n",
    "title": "Pay, by years\n\n" + CLEAN,
    "title saved by a spreadsheet": "Pay;;\n;;\n" + EUROPEAN,
    "export details": "Exported,2024-01-31,v2\nRows,4,\n\n" + CLEAN,
    "separator line": "sep=;\n" + EUROPEAN,
    "groups above names": "who,job,job\n" + CLEAN,
    "units below names": CLEAN.replace("pay\n", "pay\n,years,dollars\n"),
    "total and mean": CLEAN + "Total,29,1232.75\nMean,7.25,410.92\n",
    "footnote": CLEAN + "\nSource: payroll\n",
    "code fence": f"```\n{CLEAN}```\n",
    "padding": CLEAN.replace(",", " , "),
    "trailing separators": CLEAN.replace("\n", ",\n").replace("pay,", "pay"),
    "typographic minus": CLEAN.replace("-", "−"),
    "accountant's minus": CLEAN.replace("-2.25", "(2.25)"),
    "whole numbers with a point": CLEAN.replace(",3,", ",3.0,"),
    "missing as R writes it": CLEAN.replace("12,", "12,NA"),
    "missing as SPSS writes it": CLEAN.replace("12,", "12,#NULL!"),
    "currency": CLEAN.replace("1234", "$1234").replace("-2", "-$2").replace("0.5", "$0.5"),
    "separate accents": CLEAN.replace("é", "e\u0301"),
    "padding with NUL": CLEAN.replace("Li", "Li\0"),
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_file_as_people_save_it(saved, text):
    pd.testing.assert_frame_equal(datasets.read(saved(text)), EXPECTED)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_encodings(saved, encoding):
    pd.testing.assert_frame_equal(datasets.read(saved(EUROPEAN, encoding=encoding)), EXPECTED)


@pytest.mark.parametrize("seed", range(40))
def test_random_table_survives_any_way_of_saving_it(saved, seed):
    rng = random.Random(seed)
    words = ["None", "Núñez, Zoë", "O'Neill", 'a 5" pipe', "a;b", "two\nlines"]
    makers = [
        lambda: rng.randint(0, 999),
        lambda: rng.randint(-999, 999) / 4,
        lambda: rng.choice(words),
    ]
    rows = rng.randint(3, 12)
    kinds = rng.choices(makers, k=rng.randint(2, 5))
    frame = pd.DataFrame({f"v {i}": [make() for _ in range(rows)] for i, make in enumerate(kinds)})
    separator = rng.choice(",;\t|")
    text = frame.to_csv(
        index=False,
        sep=separator,
        decimal="." if separator == "," else rng.choice(".,"),
        lineterminator=rng.choice(["\n", "\r\n"]),
        quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    )
    path = saved(text, encoding=rng.choice(["utf-8", "utf-8-sig", "cp1252", "utf-16"]))
    pd.testing.assert_frame_equal(datasets.read(path), frame, check_dtype=False)
    cells = datasets.read_cells(path)
    assert cells.to_bytes(cells.rows) == path.read_bytes()


@pytest.mark.parametrize(
    ("text", "cause", "options", "values"),
    [
        ("g;x\na;1.234\nb;2.500\n", "`1.234` in row 2.*decimal=", {"decimal": ","}, [1234, 2500]),
        ("g\tx\na\t1,234\nb\t2\n", "`1,234` in row 2", {"decimal": ","}, [1.234, 2]),
        ('g,x\na,"1,234"\nb,2\n', "`1,234` in row 2", {"decimal": "."}, [1234, 2]),
        ("g,x\na,1\n\nb,ten\nc,3\n", "`ten` in row 4", {"missing": ["ten"]}, [1, np.nan, 3]),
        ("g,x\na,1\nb,None\nc,3\n", "`None` in row 3", {"missing": "None"}, [1, np.nan, 3]),
        ("g,x\na,01\nb,02\nc,3+\n", "`3\\+` in row 4", {"text": ["x"]}, ["01", "02", "3+"]),
        ("x,2019\na,1\nb,2\n", "numbers where column names", {"header_row": 1}, ["a", "b"]),
        ("x,y\n1,2\n3,oops\n5,6\n", "`oops` in row 3", {"columns": ["x"]}, [1, 3, 5]),
        ("x,y,y\n1,2,3\n4,5,6\n", "both named `y`", {"columns": "x".__eq__}, [1, 4]),
    ],
)
def test_ambiguous_file_is_refused_until_an_argument_settles_it(
    saved, text, cause, options, values
):
    with pytest.raises(UserError, match=cause):
        datasets.read(saved(text))
    read = datasets.read(saved(text), **options)["x"]
    pd.testing.assert_series_equal(read, pd.Series(values, name="x"))


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", {}, "empty"),
        (" \n\n", {}, "empty"),
        ("a,b\n", {}, "no data"),
        ("1,2\n3,4\n5,6\n", {}, "numbers where column names"),
        ("a,b,c\n1,2,3\n4,5\n7,8,9\n", {}, "row 3 has 2 cells"),
        ("a,b\n1,2\n3,4,5\n6,7\n8,9\n", {}, "row 3 has 3 cells"),
        ('a,b\n1,2\n3,"x\n4,5\n', {}, "row 3 has a quotation mark"),
        ("a;b\n1;2,5\n3;4.5\n", {}, "mixes decimal points.*row 3.*row 2"),
        ("a;b\n1;2,5\n3;4,5\n", {"decimal": "."}, "`2,5` in row 2"),
        ("a,b\n1,2\n3,inf\n4,5\n", {}, "infinite in row 3"),
        ("a,b\n1,5 kg\n2,6 kg\n3,7 kg\n4,300 g\n", {}, "`300 g` in row 5"),
        (CLEAN, {"columns": ["Pay"]}, "Did you mean `pay`"),
        (CLEAN, {"numeric": ["name"]}, "`Zoë` in row 2"),
        (CLEAN, {"header_row": 0}, "count from 1"),
        (CLEAN, {"decimal": "comma"}, "must be"),
        (CLEAN, {"encoding": "klingon"}, "no encoding"),
    ],
)
def test_faulty_file_names_its_fault(saved, text, options, cause):
    with pytest.raises(UserError, match=cause):
        datasets.read(saved(text), **options)


@pytest.mark.parametrize(
    ("cells", "values", "note"),
    [
        ("EU;NA;EU", ["EU", "NA", "EU"], "`NA`, which may be a group"),
        ("Drug;drug;Drug", ["Drug"] * 3, "one group: `Drug` and `drug`"),
        ("1,234;2;3", [1234, 2, 3], "read as 1234"),
        ("5%;6%;7.5%", [5, 6, 7.5], "without the unit `%`"),
        ("1/2/2024;3/4/2024;5/6/2024", ["1/2/2024", "3/4/2024", "5/6/2024"], "day, month"),
    ],
)
def test_doubtful_reading_is_never_silent(saved, cells, values, note):
    path = saved("y\tx\n" + "".join(f"0.5\t{cell}\n" for cell in cells.split(";")))
    with pytest.warns(datasets.ReadNote, match=note):
        frame = datasets.read(path)
    assert (frame["x"].tolist(), len(frame.attrs["notes"])) == (values, 1)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("8.653;49.856;1.000", [8.653, 49.856, 1]),
        ("TRUE;false;True", [1, 0, 1]),
        ("3rd;3rd;1st", ["3rd", "3rd", "1st"]),
        ("3A;3B;3A", ["3A", "3B", "3A"]),
        ("18-24;25-34;65+", ["18-24", "25-34", "65+"]),
        ("Average;Good;Average", ["Average", "Good", "Average"]),
        ("1/2/2024;31/1/2024;1/2/2024", pd.to_datetime(["2024-02-01", "2024-01-31"])[[0, 1, 0]]),
    ],
)
def test_plain_reading_needs_no_note(saved, cells, values):
    frame = datasets.read(saved("x,y\n" + "".join(f"{cell},1\n" for cell in cells.split(";"))))
    assert (frame["x"].tolist(), frame.attrs["notes"]) == (list(values), [])


def test_declared_missing_values_apply_to_numbers_and_text(saved):
    frame = datasets.read(saved("g,x\nNA,1\nb,-99.0\nc,3\n"), missing=["NA", -99])
    assert frame.isna().to_dict("list") == {"g": [1, 0, 0], "x": [0, 1, 0]}


def test_row_labels_and_aligned_columns(saved):
    assert list(datasets.read(saved('"","x"\n"1",5\n"2",6\n'))) == ["column 1", "x"]
    aligned = saved("x   y\n1   2.5\n30  4.5\n", "data.txt")
    assert datasets.read(aligned).to_dict("list") == {"x": [1, 30], "y": [2.5, 4.5]}


def test_what_comes_late_in_a_long_file_is_still_seen(saved):
    start = "g;x\n" + "a;1\n" * 300_000
    late = datasets.read(saved(start + "é;2,5\n", encoding="cp1252"))
    assert (late.iloc[-1].tolist(), late["x"].sum()) == (["é", 2.5], 300_002.5)
    with pytest.raises(UserError, match="`two` in row 300002"):
        datasets.read(saved(start + "a;two\n"))


def test_other_encodings_must_be_named(saved):
    path = saved("имя;возраст\nИванов;1\nПетрова;2\n", encoding="cp1251")
    with pytest.warns(datasets.ReadNote, match="cp1252.*`èìÿ`.*encoding="):
        datasets.read(path)
    with pytest.raises(UserError, match="not text in the encoding utf-8"):
        datasets.read(path, encoding="utf-8")
    assert datasets.read(path, encoding="cp1251")["имя"].tolist() == ["Иванов", "Петрова"]


def test_absent_file_and_folder(saved):
    path = saved(CLEAN)
    with pytest.raises(UserError, match=r"Did you mean `data\.csv`"):
        datasets.read(path.with_name("date.csv"))
    with pytest.raises(UserError, match="is a folder"):
        datasets.read(path.parent)


@pytest.mark.parametrize(("module", "limit"), [(request, "MAX_BYTES"), (text, "MAX_CELLS")])
def test_file_past_a_limit_is_refused(saved, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 10)
    with pytest.raises(UserError, match="the limit is 10"):
        datasets.read(saved(CLEAN))


def test_long_file_in_utf_16(saved):
    assert (
        len(datasets.read(saved("g\tx\r\n" + "é\t1\r\n" * 110_000, encoding="utf-16"))) == 110_000
    )


@pytest.mark.parametrize("word", ["°C", "✓", "Ø °C", "★★★", "µg/m³", "😀"])
@pytest.mark.parametrize("rows", [2, 5, 40])
def test_valid_utf_8_is_never_taken_for_a_code_page(saved, word, rows):
    text = "n,s\n" + "".join(f"{word},{row}\n" for row in range(rows))
    assert set(datasets.read(saved(text))["n"]) == {word}


@pytest.mark.parametrize(
    ("word", "encoding", "as_read"),
    [("Győr", "cp1250", "Gyõr"), ("Doğan", "cp1254", "Doðan"), ("José", "mac_roman", "JosŽ")],
)
def test_text_that_is_not_unicode_is_shown_as_it_was_read(saved, word, encoding, as_read):
    path = saved(f"name,score\nLi,1\n{word},2\n", encoding=encoding)
    with pytest.warns(datasets.ReadNote, match=f"cp1252.*`{as_read}`.*encoding="):
        datasets.read(path)
    assert as_read in datasets.read_cells(path).notes[0]
    told = datasets.read(path, encoding=encoding)
    assert (told["name"].tolist(), told.attrs["notes"]) == (["Li", word], [])


def test_a_huge_cell_and_a_codec_that_is_no_encoding_are_named(saved):
    with pytest.raises(UserError, match=r"row 2 .* more than"):
        datasets.read(saved("a,b\n" + "w" * (csv.field_size_limit() + 1) + ",1\nz,2\n"))
    with pytest.raises(UserError, match="no encoding called `hex`"):
        datasets.read(saved(CLEAN), encoding="hex")

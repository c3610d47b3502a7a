import datetime

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

from helpers import datasets
from helpers.bundled import DATA
from helpers.datasets.files import labelled, workbooks
from helpers.errors import UserError

pytestmark = pytest.mark.filterwarnings(
    "error", "ignore::ResourceWarning", "ignore::helpers.datasets.ReadNote"
)

TABLE = [["group", "x"], ["None", 1.234], ["b", 2], ["b", None]]
EXPECTED = pd.DataFrame({"group": ["None", "b", "b"], "x": [1.234, 2, np.nan]})


@pytest.fixture
def workbook(tmp_path):
    def save(merge=None, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        if merge:
            sheet.merge_cells(merge)
        book.save(tmp_path / "data.XLSX")
        return tmp_path / "data.XLSX"

    return save


@pytest.mark.parametrize(
    "sheets",
    [
        {"data": TABLE},
        {"empty": [], "data": TABLE},
        {"about": [["name", "meaning"], ["x", "size"], ["group", "arm"]], "data": TABLE},
        {"data": [[], [None, "Title"], []] + [[None, *row] for row in TABLE]},
        {"data": [*TABLE[:2], [], ["b ", "2"], ["b", "#N/A"]]},
        {"data": [*TABLE, ["Total", 3.234]], "merge": "A3:A4"},
    ],
)
def test_workbook_as_people_save_it(workbook, sheets):
    pd.testing.assert_frame_equal(datasets.read(workbook(**sheets)), EXPECTED)


def test_choice_among_sheets_is_stated_and_can_be_made(workbook):
    path = workbook(first=TABLE, second=[["y", "z"], [1, 2], [3, 4]])
    with pytest.warns(datasets.ReadNote, match="`first` was read, not `second`"):
        datasets.read(path)
    assert list(datasets.read(path, sheet="second")) == ["y", "z"]
    with pytest.raises(UserError, match="Did you mean `second`"):
        datasets.read(path, sheet="secnd")


@pytest.mark.parametrize("stray", ["ten", "#DIV/0!", datetime.date(2024, 5, 1), True, "1,500"])
def test_stray_cell_in_a_sheet_is_reported_with_its_row(workbook, stray):
    with pytest.raises(UserError, match="in row 7"):
        datasets.read(workbook(data=[["Title"], [], *TABLE, ["b", stray]]))


def test_workbook_cells_as_text(workbook):
    cells = datasets.read_cells(workbook(data=[["id", "n"], ["007", 41877]]))
    assert cells.rows == (("id", "n"), ("007", "41877"))
    with pytest.raises(UserError, match="cannot be written back"):
        cells.to_bytes(cells.rows)


@pytest.mark.parametrize("limit", ["MAX_WORKBOOK_BYTES", "MAX_WORKBOOK_CELLS"])
def test_workbook_past_a_limit_is_refused(workbook, monkeypatch, limit):
    monkeypatch.setattr(workbooks, limit, 5)
    with pytest.raises(UserError, match="the limit is 5"):
        datasets.read(workbook(data=TABLE))


@pytest.mark.parametrize("name", ["cut.xlsx", "cut.sav", "cut.dta", "cut.csv"])
def test_damaged_or_misnamed_file_is_refused(workbook, tmp_path, name):
    (tmp_path / name).write_bytes(workbook(data=TABLE).read_bytes()[:900])
    with pytest.raises(UserError, match=r"cannot be read as|not text"):
        datasets.read(tmp_path / name)


@pytest.fixture
def survey(tmp_path):
    pyreadstat.write_sav(
        pd.DataFrame(
            {
                "arm": [2, 1, 9, 2],
                "age": [30, 90, -1, 45],
                "mood": [1, 2, 3, 1],
                "town": ["NA", "", "x", "Ayr"],
                "seen": [datetime.date(2024, 1, 31)] * 4,
            }
        ),
        tmp_path / "survey.sav",
        column_labels={"age": "Age (years)"},
        variable_value_labels={
            "arm": {1: "None", 2: "Drug", 3: "Unused", 9: "Refused"},
            "age": {90: "90 or more", -1: "Unknown"},
            "mood": {1: "Low", 2: "Other", 3: "Other"},
        },
        missing_ranges={"arm": [9], "age": [{"lo": -9, "hi": -1}], "town": ["x"]},
    )
    return tmp_path / "survey.sav"


def test_spss_labels_and_missing_values(survey):
    with pytest.warns(datasets.ReadNote) as notes:
        frame = datasets.read(survey)
    expected = {
        "arm": pd.Categorical(["Drug", "None", None, "Drug"], categories=["None", "Drug"]),
        "age": [30, 90, np.nan, 45],
        "mood": pd.Categorical(["Low", "Other (2)", "Other (3)", "Low"]),
        "town": ["NA", np.nan, np.nan, "Ayr"],
        "seen": pd.to_datetime(["2024-01-31"] * 4).as_unit("us"),
    }
    pd.testing.assert_frame_equal(frame, pd.DataFrame(expected))
    assert frame.attrs["labels"] == {"age": "Age (years)"}
    assert "90 = 90 or more" in str(notes[0].message)


def test_labelled_variable_can_keep_its_codes(survey):
    frame = datasets.read(survey, columns=["mood"], numeric=["mood"])
    assert frame.to_dict("list") == {"mood": [1, 2, 3, 1]}


def test_stata_labels(tmp_path):
    frame = pd.DataFrame({"arm": pd.Categorical(["b", "a"], ["b", "a"]), "x": [1.5, np.nan]})
    frame.to_stata(tmp_path / "trial.dta", write_index=False, variable_labels={"x": "Dose (mg)"})
    read = datasets.read(tmp_path / "trial.dta")
    pd.testing.assert_frame_equal(read, frame)
    assert read.attrs["labels"] == {"x": "Dose (mg)"}


def test_labelled_file_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(labelled, "MAX_CELLS", 100)
    with pytest.raises(UserError, match="434 cells"):
        datasets.read(DATA / "profs.sav")


def test_spss_takes_any_python_spelling_of_an_encoding(tmp_path):
    pyreadstat.write_sav(pd.DataFrame({"name": ["Zoë", "Al"]}), tmp_path / "d.sav")
    assert datasets.read(tmp_path / "d.sav", encoding="utf_8")["name"].tolist() == ["Zoë", "Al"]
    with pytest.raises(UserError, match="no encoding called"):
        datasets.read(tmp_path / "d.sav", encoding="klingon")


def test_an_spss_date_beyond_the_calendar_is_named(tmp_path):
    data = pd.DataFrame({"day": [1e15, 2e10]})
    pyreadstat.write_sav(data, tmp_path / "d.sav", variable_format={"day": "DATE11"})
    with pytest.raises(UserError, match="beyond the calendar"):
        datasets.read(tmp_path / "d.sav")

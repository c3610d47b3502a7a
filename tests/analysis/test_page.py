"""What the report shows, and what it may replace."""

import re
import zipfile

import docx
import pytest
from typer.testing import CliRunner

from helpers import analyze, apa, formulas
from helpers.cli import app
from helpers.errors import UserError
from tests.analysis.reports import table, words

pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")


def test_no_table_or_sentence_shows_code(data):
    data = data.rename(columns={"y": "Exam score"}).assign(again=data.h)
    report = analyze(data, "log(Exam score) ~ C(g, Sum) + h + again + I(x^2) * center(z)")
    text = words(report).split("Cases used")[1]
    assert not re.search(r"Q\(|C\(|I\(|np\.|\[[TS]\.|\*\*2", text)
    coefficients = table(report, "Regression Coefficients for ln(Exam score)")
    assert "a vs. mean" in [row.cells[0] for row in coefficients.rows]
    assert "determine it exactly: again: v." in coefficients.note


def test_figures_are_drawn_without_warnings_whatever_the_script(data):
    data["g"] = data.g.map({"a": "对照组", "b": "治疗组", "C": "正念"})
    data.attrs["labels"] = {"y": "幸福感", "x": "压力"}
    assert "幸福感" in analyze(data, "y ~ x * g")._repr_html_()


def edit(path):
    if path.suffix == ".docx":
        document = docx.Document(path)
        document.add_paragraph("My discussion.")
        document.save(path)
    else:
        path.write_bytes(path.read_bytes().replace(b"1", b"2", 1))


@pytest.mark.parametrize("name", ["r.docx", "r.html", "r.txt"])
def test_a_saved_table_is_replaced_until_it_has_been_edited(data, name, tmp_path):
    one, two = (apa.regression_table(formulas.ols(f"y ~ {x}", data)) for x in "xz")
    first = one.save(path := tmp_path / name).read_bytes()
    assert two.save(path).read_bytes() != first
    assert path.suffix != ".docx" or zipfile.ZipFile(path).testzip() is None
    edit(path)
    edited = path.read_bytes()
    with pytest.raises(UserError, match="has been edited"):
        one.save(path)
    assert path.read_bytes() == edited
    assert one.save(path, overwrite=True).read_bytes() != edited


def test_the_command_replaces_an_edited_report_only_when_told(data, tmp_path):
    data.to_csv(tmp_path / "d.csv")
    path = tmp_path / "r.txt"
    arguments = ["analyze", str(tmp_path / "d.csv"), "y ~ x", "--out", str(path)]
    assert [CliRunner().invoke(app, arguments).exit_code for _ in range(2)] == [0, 0]
    edit(path)
    edited = path.read_bytes()
    assert "`--overwrite`" in str(CliRunner().invoke(app, arguments).exception)
    assert path.read_bytes() == edited
    assert CliRunner().invoke(app, [*arguments, "--overwrite"]).exit_code == 0
    assert path.read_bytes() != edited

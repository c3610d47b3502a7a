"""Slips that someone makes with their own data."""

import pytest

from helpers import analyze, datasets
from helpers.bundled import DATA
from helpers.errors import UserError


def test_a_report_never_overwrites_its_data(tmp_path):
    path, original = tmp_path / "data.txt", (DATA / "profs.csv").read_bytes()
    path.write_bytes(original)
    with pytest.raises(UserError, match="is the data file"):
        analyze(path, "salary ~ time").save(path)
    assert path.read_bytes() == original


@pytest.mark.parametrize("name", ["r.txt", "r.json"])
def test_a_file_that_cannot_be_written_is_explained(tmp_path, name):
    (tmp_path / name).mkdir()
    report = analyze(DATA / "profs.csv", "salary ~ time")
    with pytest.raises(UserError, match="Cannot write"):
        report.save(tmp_path / name)
    with pytest.raises(UserError, match="Cannot write"):
        report.tables[1].save(tmp_path / name)


@pytest.mark.parametrize("name", ["profs.sav", "profs.csv"])
def test_a_formula_with_no_known_column_and_an_unknown_option_are_named(name):
    with pytest.raises(UserError, match="Did you mean `salary`"):
        analyze(DATA / name, "Salary ~ Time")
    with pytest.raises(UserError, match="no option `offset`"):
        analyze(DATA / name, "salary ~ time", offset="pubs")


@pytest.mark.parametrize(("sign", "whole"), [(":", False), ("*", True)])
def test_a_product_is_called_an_interaction_only_beside_its_parts(sign, whole):
    report = analyze(datasets.load("profs"), f"salary ~ time{sign}C(gender)")
    assert ("The interaction of" in report.paragraph) == whole
    assert any("lower terms" in note for note in report.to_dict()["notes"]) != whole

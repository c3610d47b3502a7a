"""Files as people really save them, through the command, with its advice followed as typed."""

import json
import re
import shlex
import struct

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import statsmodels.formula.api as smf
from typer.testing import CliRunner

from helpers import analyze, datasets, formulas
from helpers.cli import app
from tests.analysis.reports import table, words

pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")


def run(path, formula, *options):
    """What the terminal shows when the report goes to a file, and the report's figures."""
    out = path.with_name("r.json")
    done = CliRunner().invoke(app, ["analyze", str(path), formula, "--out", str(out), *options])
    if done.exception:
        return str(done.exception), None
    return done.output, json.loads(out.read_text(encoding="utf-8"))


def advised(said, option):
    return shlex.split(re.search(f"`({option}[^`]*)`", said)[1])


def assert_fitted_to(found, formula, rows, **options):
    expected = smf.wls(formula, rows, **options).fit()
    assert found["fit"]["n"] == expected.nobs
    assert found["coefficients"]["x"]["estimate"] == pytest.approx(expected.params.x)


def test_na_from_r_is_missing_throughout_and_the_terminal_says_so(data, tmp_path):
    data.loc[:3, "x"], data.loc[10:14, "g"] = np.nan, np.nan
    data.to_csv(path := tmp_path / "d.csv", na_rep="NA")
    said, found = run(path, "y ~ x + g")
    assert_fitted_to(found, "y ~ x + g", data)
    assert "9 of 90 rows were left out" in said
    assert_fitted_to(
        run(path, "y ~ x + g", *advised(said, "--text"))[1], "y ~ x + g", data.fillna({"g": "NA"})
    )


def test_na_that_may_be_a_region_stops_the_analysis_until_an_option_is_given(data, tmp_path):
    data["g"] = data.g.map({"a": "EU", "b": "NA", "C": "APAC"})
    data.to_csv(path := tmp_path / "d.csv")
    said, found = run(path, "y ~ x + g")
    assert found is None
    assert_fitted_to(run(path, "y ~ x + g", *advised(said, "--text"))[1], "y ~ x + g", data)
    _, found = run(path, "y ~ x + g", *advised(said, "--missing"))
    assert_fitted_to(found, "y ~ x + g", data[data.g != "NA"])


def test_spellings_of_one_group_are_fitted_as_one(data, tmp_path):
    data["g"] = data.g.map({"a": "North", "b": "South", "C": "West"})
    untidy = data.copy()
    untidy.loc[:3, "g"] = ["SOUTH", "West.", "north", "Ｓｏｕｔｈ"]
    untidy.to_csv(path := tmp_path / "d.csv")
    said, found = run(path, "y ~ x + g")
    assert_fitted_to(found, "y ~ x + g", data)
    assert all(spelling in said for spelling in untidy.g[:4])


def test_a_misspelt_group_is_pointed_out(data, tmp_path):
    data.loc[4, "h"] = "uu"
    data.to_csv(path := tmp_path / "d.csv")
    assert "`h` has only one case of `uu`" in run(path, "y ~ x + h")[0]


def test_codes_for_no_value_are_named_and_the_advice_spares_other_columns(data, tmp_path):
    data["y"] = data.y.round() + 80
    assert (data.y == 99).any()
    coded = data.copy()
    coded.loc[:2, "x"] = [-99, 99, -99]
    coded.to_csv(path := tmp_path / "d.csv")
    said, _ = run(path, "y ~ x")
    assert "`x` has -99, 99 in 3 rows" in said
    assert_fitted_to(run(path, "y ~ x", *advised(said, "--missing"))[1], "y ~ x", data[3:])
    assert "far from its other values" in words(analyze(path, "y ~ x")).split("Cases used")[0]
    assert analyze(path, "y ~ x", missing={"x": [-99, 99]}).model.n == 87
    assert "Did you mean `x`" in run(path, "y ~ x", "--missing", "X=99")[0]


def test_empty_rows_are_counted_and_a_case_number_finds_its_row(data, tmp_path):
    data.loc[70, "y"] = 90
    lines = data.to_csv(index=False).splitlines()
    lines[20:20] = [",,,,"] * 3
    (path := tmp_path / "d.csv").write_text("\n".join(lines))
    report = analyze(path, "y ~ x")
    cases = table(report, "The Most Influential Cases")
    assert lines[int(cases.rows[0].cells[0])].endswith(",90.0")
    assert "case 1 is row 2 of the file" in cases.note
    assert "3 empty rows" in words(report)


def test_the_encoding_of_a_file_that_is_not_unicode_is_said_and_can_be_changed(data, tmp_path):
    data.assign(g=data.g.replace("a", "Győr")).to_csv(path := tmp_path / "d.csv", encoding="cp1250")
    said, _ = run(path, "y ~ x + g")
    assert "(cp1252), which gives `Gyõr`" in said
    assert "gGyőr" in run(path, "y ~ x + g", *advised(said, "--encoding"))[1]["coefficients"]


@pytest.fixture
def thesis(data, tmp_path):
    frame = data[["y", "x"]].assign(
        cond=data.index % 3 + 1,
        q=data.index // 30 + 1,
        w=data.index % 4 + 1,
        scale=data.index % 5 + 1,
    )
    pyreadstat.write_sav(
        frame,
        tmp_path / "d.sav",
        column_labels={"x": "Q12. How often have you felt that you could not cope with things?"},
        variable_value_labels={
            "cond": {1: "Waitlist", 2: "CBT", 3: "Mindfulness"},
            "q": {1: "Urban", 2: "Rural"},
            "scale": {1: "Never", 5: "Always"},
        },
    )
    return tmp_path / "d.sav", frame


def test_a_reference_given_by_its_code_is_that_group(thesis):
    report = analyze(thesis[0], "y ~ x + C(cond, Treatment(2))")
    assert "The reference category of cond is CBT." in words(report)


def test_partly_labelled_codes_become_groups_under_their_labels(thesis):
    said, _ = run(thesis[0], "y ~ x + q")
    for formula, options in (("y ~ x + q", advised(said, "--text")), ("y ~ x + C(q)", [])):
        _, found = run(thesis[0], formula, *options)
        assert list(found["coefficients"]) == ["(Intercept)", "x", "qRural", "q3"]


def test_a_weighted_spss_file_says_how_to_use_its_weights(thesis):
    path, frame = thesis
    raw = bytearray(path.read_bytes())
    struct.pack_into("<i", raw, 76, 5)  # the header's weight variable, counted from 1
    path.write_bytes(raw)
    said, found = run(path, "y ~ x", *advised(run(path, "y ~ x")[0], "--weights"))
    assert_fitted_to(found, "y ~ x", frame, weights=frame.w)
    assert "only if you give" not in said


def test_a_label_that_is_a_whole_question_is_given_once(thesis):
    assert words(analyze(thesis[0], "y ~ x * cond")).count("How often have you felt") == 1


def test_a_scale_labelled_at_its_ends_is_read_with_no_warning(thesis):
    assert datasets.read(thesis[0], columns=["y", "scale"])["scale"].mean() == 3


def test_a_group_mean_has_no_partial_correlation_given_its_group(data):
    data["mean_x"] = data.groupby("g").x.transform("mean")
    found = formulas.partial_correlations(smf.ols("y ~ mean_x + z + C(g)", data))
    t = (fit := smf.ols("y ~ z + C(g)", data).fit()).tvalues.z
    assert pd.isna(found.at["mean_x", "partial"])
    assert found.at["z", "partial"] == pytest.approx(t / np.sqrt(t**2 + fit.df_resid))

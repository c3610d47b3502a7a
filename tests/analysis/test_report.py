import json
import re

import docx
import numpy as np
import pandas as pd
import pyreadstat
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.diagnostic import linear_reset
from statsmodels.stats.multitest import multipletests
from typer.testing import CliRunner

from helpers import analyze
from helpers.bundled import DATA
from helpers.cli import app
from helpers.errors import UserError
from tests.analysis.reports import read, table, titles, words
from tests.support import regcourse

pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")


def test_the_paragraph_gives_the_documented_figures_and_no_causes():
    report = analyze(DATA / "profs.sav", "salary ~ time + pubs + cits", reduced="~ time")
    assert "ΔR² = .13, F(2, 58) = 7.65, p = .001" in report.paragraph
    assert "no clear association of Publications with Salary," in report.paragraph
    assert f"Table {table(report, 'Regression Coefficients').number})" in report.paragraph
    assert not re.search(r"effect|increas|decreas|led to|impact|influenced", report.paragraph)


def test_both_models_and_all_tables_use_the_same_rows(data):
    data.loc[:9, "z"] = np.nan
    report = analyze(data.assign(unused=np.nan), "y ~ x + z", reduced="y ~ x")
    kept = data.dropna()
    f, _, _ = smf.ols("y ~ x + z", kept).fit().compare_f_test(smf.ols("y ~ x", kept).fit())
    record = report.to_dict()
    assert record["nested"]["f"] == pytest.approx(f)
    assert record["rows_used"] == list(range(11, 91))
    assert "Of 90 rows, 80 were used and 10 (11.1%) dropped for missing values in z (10)" in words(
        report
    )
    assert read(table(report, "Descriptive").cell("x", "M")) == round(kept.x.mean(), 2)


def test_the_users_frame_is_left_alone(data):
    before = data.copy()
    str(analyze(data, "log(y) ~ x + C(h)"))
    pd.testing.assert_frame_equal(data, before)
    assert data.attrs == {}


def test_an_aliased_term_is_named_and_dropped(data):
    report = analyze(data.assign(total=data.x + data.z), "y ~ x + z + total")
    assert "Dropped as aliased, as R would: total" in words(report)
    slope = smf.ols("y ~ x + z", data).fit().params.z
    assert report.to_dict()["coefficients"]["z"]["estimate"] == pytest.approx(slope)


def test_a_slope_made_by_one_case_is_exposed(data):
    data.loc[17, ["z", "y"]] = 25, 70
    report = analyze(data, "y ~ x + z")
    listed = [int(row.cells[0]) for row in table(report, "The Most Influential").rows]
    refit = smf.ols("y ~ x + z", data.drop(listed)).fit()
    assert listed[0] == 17
    assert read(table(report, "With and Without").rows[2].cells[4]) == pytest.approx(
        refit.params.z, abs=0.005
    )
    assert "z was no longer significant" in report.paragraph


def test_broken_assumptions_reach_the_paragraph_and_sound_ones_do_not(data):
    assert "pointed to" not in analyze(data.assign(y=data.x + data.z), "y ~ x + g").paragraph
    assert "curvature" in analyze(data.assign(y=data.x**2 + data.z), "y ~ x").paragraph
    data["y"] = data.x + data.x**2 * data.z
    report = analyze(data, "y ~ x")
    assert "pointed to unequal variance" in report.paragraph
    robust = smf.ols("y ~ x", data).fit().HC3_se.x
    assert read(table(report, "Robust").cell("x", "SE")) == round(robust, 2)


def test_the_curvature_test_is_the_reset_of_statsmodels(data):
    reset = linear_reset(smf.ols("y ~ x + z", data).fit(), power=2, use_f=True)
    assert f"F(1, 86) = {reset.fvalue:.2f}" in words(analyze(data, "y ~ x + z"))


def test_an_interaction_gets_simple_slopes():
    path = DATA / "endurance_reconstructed.csv"
    report, data = analyze(path, "endurance ~ age * years"), pd.read_csv(path)
    b, low = (
        smf.ols("endurance ~ age * years", data).fit().params,
        data.years.mean() - data.years.std(),
    )
    assert read(table(report, "Slope of age").rows[0].cells[1]) == round(
        b.age + b["age:years"] * low, 2
    )
    assert "significant where years was below 13.20 or above 24.37" in report.paragraph
    assert "Higher values of age" not in report.paragraph


def test_the_paragraph_does_not_probe_what_is_not_there(data):
    data["y"] = data.x + data.z
    paragraph = analyze(data, "y ~ x * h + I(x^2)").paragraph
    assert "interaction of x and h was not significant" in paragraph
    assert "the term x was significant" in paragraph
    assert not re.search("slope of x|fitted curve", paragraph)


def test_a_polynomial_gets_its_turning_point(data):
    data["y"] = 30 - (data.x - 4) ** 2 + data.z
    b2, b1, _ = np.polyfit(data.x, data.y, 2)
    paragraph = analyze(data, "y ~ x + I(x^2)").paragraph
    assert re.search(rf"a maximum of [\d.]+ at {-b1 / (2 * b2):.2f}", paragraph)
    assert "did not turn" in analyze(data[data.x > 5], "y ~ x + I(x^2)").paragraph


def test_a_factor_gets_adjusted_means_and_holm_contrasts(data):
    report = analyze(data, "y ~ x + g")
    fit = smf.ols("y ~ x + C(g, levels=['a', 'b', 'C'])", data).fit()
    mean = fit.predict(pd.DataFrame({"x": [data.x.mean()], "g": ["C"]})).item()
    assert read(table(report, "Adjusted Means").cell("C", "Adjusted M")) == round(mean, 2)
    raw = fit.t_test([[0, 1, 0, 0], [0, 0, 1, 0], [0, -1, 1, 0]]).pvalue
    holm = multipletests(raw, method="holm")[1]
    assert read(table(report, "Pairwise").cell("b − a", "Holm's p")) == round(holm[0], 3)
    assert "C was higher than a" in report.paragraph


@pytest.mark.parametrize(
    ("formula", "called_for"),
    [
        ("y ~ x + z", []),
        ("y ~ x", ["The fitted line"]),
        ("y ~ log(x) + z", ["The curve of x"]),
        ("y ~ g * x", ["Interaction of x and g", "Adjusted means by g"]),
        ("y ~ g * h", ["Interaction of g and h", "Adjusted means by g", "Adjusted means by h"]),
        ("y ~ treated * x", ["Interaction of x and treated"]),
        ("y ~ x + z + I(x * z)", ["Interaction of x and z"]),
        ("y ~ 0 + g", ["Means by g"]),
    ],
)
def test_the_model_decides_the_sections(data, formula, called_for):
    report = analyze(data.assign(treated=(data.h == "v").astype(int)), formula)
    found = titles(report)
    assert (
        found[found.index("Tests of terms") + 1 : found.index("Assumption: linearity")]
        == called_for
    )


def test_awkward_but_valid_data_get_a_report(data):
    assert "fits perfectly" in words(analyze(data.assign(y=2 * data.x), "y ~ x"))
    assert "Logistic regression" in words(analyze(data.assign(y=data.y > 20), "y ~ x"))
    assert "write C(code)" in words(analyze(data.assign(code=data.index % 3), "y ~ code"))
    assert "too few to check" in analyze(data.head(4), "y ~ x + z")._repr_html_()
    data.loc[5, "g"] = "alone"
    assert "Leverage is 1 for 1 case (5)" in words(analyze(data, "y ~ x + g"))
    assert "empty cell" in words(analyze(data, "y ~ g * h"))


def test_a_labelled_spss_file_in_html_and_word(data, tmp_path):
    coded = pd.DataFrame({"v1": data.y, "v2": data.x, "v3": data.index % 2 + 1.0})
    coded.loc[0, "v2"] = 99
    pyreadstat.write_sav(
        coded,
        tmp_path / "thesis.sav",
        column_labels=["Pay ($) <script>$", "Years at work", "Shift"],
        variable_value_labels={"v3": {1: "night", 2: "day"}},
        missing_ranges={"v2": [99]},
    )
    report = analyze(tmp_path / "thesis.sav", "v1 ~ v2 * v3")
    assert report.model.n == 89
    assert not re.search(r"v[123]", str(report).split("Cases used")[1])
    assert "reference category of Shift is night" in words(report)

    page = report.save(tmp_path / "r.html").read_text(encoding="utf-8")
    assert "Pay ($) &lt;script&gt;$" in page
    assert "<script" not in page
    assert all(
        target.startswith(("#", "data:")) for target in re.findall('(?:src|href)="(.*?)"', page)
    )
    document = docx.Document(report.save(tmp_path / "r.docx"))
    assert (
        len(document.inline_shapes) == page.count("<img") == report._repr_html_().count("<img") == 7
    )
    assert len(document.tables) == page.count("<table") == len(report.tables)
    assert report.paragraph in [paragraph.text for paragraph in document.paragraphs]


def test_a_file_with_faults_elsewhere_and_a_misspelt_name(data, tmp_path):
    data["junk"] = data.z.astype(str).where(data.index != 3, "oops")
    data.rename(columns={"x": "dose per day"}).to_csv(
        tmp_path / "d.csv", sep=";", decimal=",", index=False
    )
    slope = analyze(tmp_path / "d.csv", "y ~ dose per day").model.b[1]
    assert slope == pytest.approx(np.polyfit(data.x, data.y, 1)[0])
    for formula in ("y ~ dose per dya", "dose per dya ~ nothing"):
        with pytest.raises(UserError, match="Did you mean `dose per day`"):
            analyze(tmp_path / "d.csv", formula)


def test_the_command_names_the_option_that_settles_a_doubt(data, tmp_path):
    data.assign(x=data.x.astype(str).where(data.index != 3, "refused")).to_csv(tmp_path / "d.csv")
    arguments = ["analyze", str(tmp_path / "d.csv"), "y ~ x", "--json"]
    assert '`--missing "refused"`' in str(CliRunner().invoke(app, arguments).exception)
    done = CliRunner().invoke(app, [*arguments, "--missing", "refused"])
    assert json.loads(done.stdout)["fit"]["n"] == 89


def test_the_command_never_overwrites_the_data(data, tmp_path):
    data.to_csv(tmp_path / "d.txt", index=False)
    arguments = ["analyze", "d.txt", "y ~ x", "--course", str(tmp_path), "--out"]
    assert "is the data file" in str(CliRunner().invoke(app, [*arguments, "d.txt"]).exception)
    assert CliRunner().invoke(app, [*arguments, "r.json"]).exit_code == 0
    assert json.loads((tmp_path / "r.json").read_text(encoding="utf-8"))["fit"]["n"] == 90


def test_the_command_prints_the_report_in_any_encoding():
    done = regcourse(
        "analyze", DATA / "profs.csv", "salary ~ time", env={"PYTHONIOENCODING": "cp1252"}
    )
    assert "1,379.27" in done.stdout
    assert "β" in done.stdout

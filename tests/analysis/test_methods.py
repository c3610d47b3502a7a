"""`--logistic`, `--robust`, `--cluster` and `--weights`: the whole report follows the choice."""

import json

import numpy as np
import pytest
import statsmodels.formula.api as smf
from typer.testing import CliRunner

from helpers import analyze
from helpers.cli import app
from helpers.errors import UserError
from tests.analysis.reports import read, table, titles, words
from tests.beyond.test_statistics_against_r import cases, close

pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")


@pytest.fixture
def data(data):
    rng = np.random.default_rng(1)
    data["y"] += data.x * data.z + data.x * rng.normal(size=len(data))
    ill = np.where(rng.random(len(data)) < data.x / 10, "yes", "no")
    return data.assign(ill=ill, site=data.index // 5, w=rng.integers(1, 6, len(data)))


@pytest.mark.parametrize("topic", ["logistic", "cluster", "hc3", "wls"])
def test_the_command_agrees_with_r(topic, tmp_path):
    for formula, rows, inputs, r in cases(topic):
        rows.to_csv(tmp_path / "d.csv", index=False)
        options = {"logistic": ["--logistic"], "hc3": ["--robust"]}.get(topic, [])
        for name in inputs.keys() & {"cluster", "weights", "reduced"}:
            options += [f"--{name}", inputs[name]]
        done = CliRunner().invoke(
            app, ["analyze", f"{tmp_path}/d.csv", formula, "--json", *options]
        )
        found = json.loads(done.stdout, parse_constant=pytest.fail)
        for name, row in found["coefficients"].items():
            expected = [r[key][name.strip("()")] for key in ("coef", "se", "p")]
            assert [row["estimate"], row["se"], row["p"]] == close(expected)
        if block := r.get("block_lr") or r.get("block_wald"):
            assert found["nested"]["p"] == close(block["p"])


@pytest.mark.parametrize(
    ("method", "left_out"),
    [
        ({"weights": "w"}, []),
        ({"robust": True}, ["constant variance", "normal errors"]),
        ({"cluster": "site"}, ["constant variance", "normal errors", "independent errors"]),
        ({"logistic": True}, ["constant variance", "normal errors", "independent errors"]),
    ],
)
def test_a_check_that_does_not_apply_is_left_out(data, method, left_out):
    report = analyze(data, f"{'ill' if 'logistic' in method else 'y'} ~ x + g", **method)
    checks = ["linearity", "constant variance", "normal errors", "independent errors"]
    assert [name for name in checks if f"Assumption: {name}" not in titles(report)] == left_out
    assert (report.to_dict()["tests"]["shapiro_wilk"] is None) == bool(left_out)
    assert report.to_dict().keys() == analyze(data, "y ~ x").to_dict().keys()


@pytest.mark.parametrize("method", [{"robust": True}, {"cluster": "site", "weights": "w"}])
def test_slopes_contrasts_and_regions_use_the_chosen_errors(data, method):
    data["zc"], clusters = data.z - data.z.mean(), {"groups": data.site}
    errors = {"cov_type": "HC3"} if "robust" in method else {"cov_type": "cluster"}
    errors["cov_kwds"] = clusters if "cluster" in method else None
    weights = data.w if "weights" in method else 1
    fit = smf.wls("y ~ x * zc + h", data, weights=weights).fit(use_t=True, **errors)
    report = analyze(data, "y ~ x * z + h", **method)
    assert read(table(report, "Slope of x").rows[1].cells[2]) == round(fit.bse.x, 2)
    assert read(table(report, "Pairwise").cell("v − u", "p")) == round(fit.pvalues["h[T.v]"], 3)
    bound = read(report.paragraph.split("was significant where z was ")[1].split()[1])
    at_bound = fit.t_test(f"x + {bound - data.z.mean()} * x:zc".replace("+ -", "- "))
    assert at_bound.pvalue == pytest.approx(0.05, abs=0.005)


def test_a_logistic_report_is_in_odds_and_probabilities(data):
    fit = smf.logit("ill ~ x + h", data.assign(ill=(data.ill == "yes") * 1)).fit(disp=0)
    report = analyze(data, "ill ~ x + h", logistic=True)
    odds, (low, high) = np.exp(fit.params.x), np.exp(fit.conf_int().loc["x"])
    assert f"higher odds of ill = yes, OR = {odds:.2f}, 95% CI [{low:.2f}, {high:.2f}]" in words(
        report
    )
    points = read(table(report, "Marginal").cell("x, per unit", "Points"))
    assert points == round(100 * fit.get_margeff().margeff[1], 2)
    assert "of the variance" not in words(report)
    assert report._repr_html_().count("<img") == 2
    other = analyze(data, "ill ~ x + h", logistic=True, event="no")
    assert f"lower odds of ill = no, OR = {1 / odds:.2f}" in other.paragraph


def test_a_spline_has_a_marginal_effect(data):
    assert table(analyze(data, "ill ~ bs(x, 4)", logistic=True), "Marginal").rows


@pytest.mark.parametrize("values", [("no", "yes"), (1, 2)])
def test_a_two_valued_outcome_names_the_option(data, values, tmp_path):
    data.assign(ill=np.where(data.ill == "no", *values)).to_csv(tmp_path / "d.csv")
    done = CliRunner().invoke(app, ["analyze", f"{tmp_path}/d.csv", "ill ~ x", "--json"])
    assert "`--logistic`" in f"{done.stderr} {done.exception}"


@pytest.mark.parametrize(
    ("formula", "method", "message"),
    [
        ("ill ~ x + told", {"logistic": True}, "`told` predicts `ill` without error.*separation"),
        ("g ~ x", {"logistic": True}, "two values, but `g` has 3"),
        ("ill ~ x", {"logistic": True, "event": "maybe"}, "no value `maybe`"),
        ("ill ~ x", {"logistic": True, "weights": "w"}, "cannot be combined"),
        ("y ~ x", {"event": 1}, "needs `logistic=True`"),
        ("y ~ x", {"cluster": "sites"}, "Did you mean `site`"),
        ("y ~ x + C(site)", {"cluster": "site"}, "both a predictor and the cluster"),
        ("y ~ x", {"weights": "z"}, "negative weight"),
        ("y ~ x", {"weights": "g"}, "weights must be numbers"),
    ],
)
def test_a_choice_that_cannot_be_followed_is_refused_in_words(data, formula, method, message):
    data["told"] = (data.ill == "yes") & (data.h == "u")
    with pytest.raises(UserError, match=message):
        analyze(data, formula, **method)

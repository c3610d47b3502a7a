"""What each plot draws is read back from its axes and compared with statsmodels."""

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from IPython.core.formatters import DisplayFormatter
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from scipy import stats

from helpers import datasets, plots
from helpers.errors import UserError

mpl.use("agg")
PROFS = datasets.load("profs")
FIT = smf.ols("salary ~ time + pubs + cits", PROFS).fit()
INFLUENCE = FIT.get_influence()


@pytest.fixture
def ax():
    yield Figure().subplots()
    plt.close("all")


def points(ax):
    return np.asarray(ax.collections[0].get_offsets())


def slope(line):
    return np.polyfit(*line.get_xydata().T, 1)[0]


def key(ax):
    return [entry.get_text() for entry in ax.get_legend().get_texts()]


def simulated(n):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"x": rng.normal(size=n), "z": rng.normal(size=n)})
    data["g"], data["h"] = rng.choice(list("abc"), n), rng.choice(list("uv"), n)
    data["y"] = 20 + data.x + 0.5 * data.x * data.z + rng.normal(size=n)
    data.attrs["labels"] = {"y": "Pay from $1_$ up", "x": "Dose (mg)"}
    return data


@pytest.fixture(scope="module")
def large():
    return smf.ols("y ~ x * z + g * h", simulated(20_000))


def test_plots_of_a_logistic_fit(ax):
    data = simulated(400).eval("ill = 1 * (y > 20)")
    fit = smf.logit("ill ~ x", data).fit(disp=0)
    (panel,) = plots.predicted_probabilities(fit, ["x"], figure=Figure())
    x, p = panel.lines[0].get_xydata().T
    assert_allclose(p, fit.predict(pd.DataFrame({"x": x})))
    predicted, residual = np.asarray(
        plots.binned_residuals(fit, ax=ax).collections[1].get_offsets()
    ).T
    lowest = np.argsort(fit.predict())[: 400 // len(predicted)]
    assert residual[0] == pytest.approx(fit.resid_response.iloc[lowest].mean())


SINGLE = {
    "residuals_vs_fitted": (),
    "residuals_vs_order": (),
    "residuals_vs_leverage": (),
    "residuals_vs_predictor": ("g",),
    "scale_location": (),
    "spread_level": (),
    "qq": (),
    "residual_histogram": (),
    "component_residual": ("x",),
    "added_variable": ("g[T.b]",),
    "influence": (),
    "cooks_distance": (),
    "variance_shares": (),
    "subset_criteria": ("bic",),
    "fitted_curve": ("x",),
    "simple_slopes": ("x", "z"),
    "johnson_neyman": ("x", "z"),
    "group_lines": ("x", "g"),
    "adjusted_means": ("g",),
    "cell_means": ("g", "h"),
}


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
@pytest.mark.parametrize("name", SINGLE)
def test_every_plot_is_labelled_and_light_on_many_cases(name, large, ax):
    assert getattr(plots, name)(large, *SINGLE[name], ax=ax) is ax
    ax.figure.draw_without_rendering()
    assert ax.get_xlabel()
    assert ax.get_ylabel()
    marks = [len(each.get_offsets()) for each in ax.collections]
    assert sum(marks) + sum(len(line.get_xdata()) for line in ax.lines) < 5000
    assert not plt.get_fignums()


def test_a_lone_outlier_shows_among_many_cases(ax):
    data = simulated(5000)
    data.loc[1234, "y"] += 40
    plots.residuals_vs_fitted(smf.ols("y ~ x", data), ax=ax)
    assert points(ax)[:, 1].max() == pytest.approx(40, abs=4)
    assert ax.texts[0].get_text() == "1234"


def test_four_panels(ax):
    fitted, normal, scale, leverage = plots.diagnostics(FIT)
    assert_allclose(points(fitted), np.c_[FIT.fittedvalues, FIT.resid])
    assert_allclose(points(scale)[:, 1] ** 2, abs(INFLUENCE.resid_studentized_internal))
    assert_allclose(points(leverage)[:, 0], INFLUENCE.hat_matrix_diag)
    observed = np.asarray(normal.collections[1].get_offsets())[:, 1]
    assert_allclose(observed, np.sort(INFLUENCE.resid_studentized_external))
    h, r = leverage.lines[1].get_xydata().T
    assert_allclose(r**2 * h / (4 * (1 - h)), 0.5)
    assert fitted.get_xlabel() == "Fitted value: Salary ($)"


def test_a_notebook_shows_no_text_or_second_copy(ax):
    for result in (plots.added_variables(FIT), plots.qq(FIT)):
        assert DisplayFormatter().format(result) == ({}, {})


def test_cases_keep_their_labels_after_rows_are_dropped(ax):
    data = PROFS.set_index("case")
    data.loc[data.index[:5], "pubs"] = np.nan
    fit = smf.ols("salary ~ pubs", data).fit()
    worst = fit.get_influence().summary_frame().cooks_d.idxmax()
    assert plots.influence(fit, ax=ax).texts[0].get_text() == str(worst)


def test_leverage_one_is_declared(ax):
    data = simulated(30)
    data.loc[0, "g"] = "alone"
    plots.influence(smf.ols("y ~ x + g", data), ax=ax)
    assert "Not shown: 1 with leverage 1" in [each.get_text() for each in ax.texts]


@pytest.mark.parametrize("draw", [plots.added_variable, plots.component_residual])
def test_partial_plots_have_the_slope_b(draw, ax):
    draw(FIT, "cits", ax=ax)
    assert slope(ax.lines[0]) == pytest.approx(FIT.params.cits)
    assert np.polyfit(*points(ax).T, 1)[0] == pytest.approx(FIT.params.cits)


@pytest.mark.parametrize("n", [300, 20_000])
def test_the_smoother_finds_a_missed_curve(n, ax):
    data = simulated(n).assign(y=lambda d: d.x**2)
    x, y = plots.residuals_vs_predictor(smf.ols("y ~ x", data), "x", ax=ax).lines[1].get_xydata().T
    assert y[abs(x).argmin()] < -0.3 < 2 < min(y[0], y[-1])


def test_bars_of_r2(ax):
    first = smf.ols("salary ~ time", PROFS).fit()
    plots.r2_steps({"Seniority": first, "Plus record": FIT}, ax=ax)
    assert [each.get_text() for each in ax.texts] == [".37", ".50 (+.13)"]
    assert ax.patches[-1].get_width() == pytest.approx(FIT.rsquared - first.rsquared)
    assert ax.patches[-1].get_hatch()


def test_shares_of_variance(ax):
    widths = [bar.get_width() for bar in plots.variance_shares(FIT, ax=ax).patches]
    unique = FIT.rsquared - smf.ols("salary ~ pubs + cits", PROFS).fit().rsquared
    assert_allclose([widths[0], widths[-1], sum(widths)], [unique, 1 - FIT.rsquared, 1])


def test_the_best_subset_is_ringed(ax):
    best = smf.ols("salary ~ time + cits", PROFS).fit()
    ring = plots.subset_criteria(FIT, ax=ax).collections[-1].get_offsets()
    assert_allclose(ring, [[2, best.ssr / FIT.mse_resid - 62 + 2 * 3]])


def test_the_curve_and_its_prediction_interval(ax):
    fit = smf.ols("salary ~ time + I(time**2)", PROFS).fit()
    curve, low, _ = plots.fitted_curve(fit, "time", prediction=True, ax=ax).lines
    expected = fit.get_prediction(pd.DataFrame({"time": curve.get_xdata()})).summary_frame()
    assert_allclose(curve.get_ydata(), expected["mean"])
    assert_allclose(low.get_ydata(), expected["obs_ci_lower"])


def test_simple_slopes_differ_in_more_than_colour(ax):
    data = simulated(100)
    fit = smf.ols("y ~ x * z", data).fit()
    lines = plots.simple_slopes(fit, "x", "z", ax=ax).lines
    at = data.z.mean() + data.z.std() * np.array([-1, 0, 1])
    assert_allclose([slope(line) for line in lines], fit.params.x + fit.params["x:z"] * at)
    assert len({line.get_linestyle() for line in lines}) == 3
    assert ax.get_xlabel() == "Dose (mg)"


def test_johnson_neyman_bounds_are_where_t_is_critical(ax):
    fit = smf.ols("endurance ~ age * years", datasets.load("endurance_reconstructed")).fit()
    plots.johnson_neyman(fit, "age", "years", ax=ax)
    bounds = [line.get_xdata()[0] for line in ax.lines if line.get_label().startswith("Bound")]
    t = [abs(fit.t_test([0, 1, 0, bound]).tvalue.item()) for bound in bounds]
    assert_allclose(t, [stats.t.ppf(0.975, fit.df_resid)] * 2)


def test_group_lines_of_a_zero_one_predictor(ax):
    fit = smf.ols("salary ~ time * gender", PROFS.astype({"gender": float})).fit()
    lines = plots.group_lines(fit, "time", "gender", ax=ax).lines
    apart = [np.polyfit(part.time, part.salary, 1)[0] for _, part in PROFS.groupby("gender")]
    assert_allclose([slope(line) for line in lines], apart)
    assert key(ax) == ["0", "1"]


def test_adjusted_and_raw_means(ax):
    data = simulated(60)
    fit = smf.ols("y ~ x + g", data).fit()
    raw, adjusted, *_ = plots.adjusted_means(fit, "g", ax=ax).lines
    assert_allclose(raw.get_ydata(), data.groupby("g").y.mean())
    expected = fit.predict(pd.DataFrame({"g": list("abc"), "x": data.x.mean()}))
    assert_allclose(adjusted.get_ydata().astype(float), expected)


@pytest.mark.parametrize(
    ("draw", "arguments", "message"),
    [
        (plots.fitted_curve, ["Time"], "Did you mean `time`"),
        (plots.group_lines, ["time", "pubs"], r"write `C\(pubs\)`"),
        (plots.subset_criteria, ["AIC"], "Did you mean `aic`"),
    ],
)
def test_a_refusal_names_the_fix_and_leaves_no_empty_figure(draw, arguments, message, ax):
    with pytest.raises(UserError, match=message):
        draw(FIT, *arguments)
    assert not plt.get_fignums()


def test_theme_and_label(ax):
    with mpl.rc_context({"figure.facecolor": "none"}):
        plots.use_theme()
        assert plt.figure().get_facecolor() == to_rgba("white")
        assert plt.plot([0])[0].get_color() == plots.PALETTE[0]
    assert plots.label(PROFS, "cits") == "Citations"
    assert plots.label(pd.DataFrame({"x": []}), "x") == "x"


def test_expressions_are_named_as_in_tables_and_one_name_is_one_panel():
    fit = smf.ols("np.log(salary) ~ cits + I(cits**2)", PROFS).fit()
    assert plots.fitted_curve(fit, "cits").get_ylabel() == "ln(Salary ($))"
    assert plots.added_variable(fit, "I(cits ** 2)").get_xlabel() == "Citations² | others"
    assert len(plots.added_variables(fit, "cits")) == 1
    assert len(plots.residuals_vs_predictors(fit, PROFS.columns[:2])) == 2

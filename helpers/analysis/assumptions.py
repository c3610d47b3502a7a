"""The sections that check the model's assumptions. None of them can give an all-clear."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from helpers import apa, formulas, plots
from helpers.analysis.changes import Changes
from helpers.analysis.parts import PANELS_IN_A_FIGURE, Picture, Section
from helpers.analysis.results import ALPHA, LogisticResults, Results
from helpers.analysis.study import Study
from helpers.apa.tables import headings
from helpers.plots.probabilities import binned_residuals

_UNIT = ("07-assumptions",)
_LARGE_SAMPLE = 1000
_HIGH_VIF = 5


def linearity(study: Study) -> Section:
    section, model = Section("Assumption: linearity", _UNIT), study.model
    if not model.numeric:
        section.say("Every predictor is categorical, so there is no straight line to check.")
    else:
        with section.attempt("The test for curvature"):
            fitted = model.fitted - model.fitted.mean() * model.has_intercept
            test = study.results.test_of_adding(fitted**2)
            _verdict(
                section,
                study,
                "The link test" if study.method.logistic else "Tukey's test",
                "curvature that the model misses",
                test.text,
                test.p,
            )
        section.say(
            "A missed curve biases the slopes; a power, a logarithm or a product may mend it. The "
            "test sees only one kind of bend, so the plot is the better guide. Neither can show "
            "that an important variable is absent."
        )
    if isinstance(results := study.results, LogisticResults):
        section.show(
            Picture(
                "Binned Residuals",
                lambda figure: binned_residuals(results.fit, ax=figure.subplots()),
                "If the log odds are linear, the points show no pattern and about 95% are in "
                "the band.",
            )
        )
        return section
    for start in range(0, len(model.variables), PANELS_IN_A_FIGURE):
        shown = model.variables[start : start + PANELS_IN_A_FIGURE]
        section.show(
            Picture(
                "Residuals Against Each Predictor" + " (Continued)" * bool(start),
                partial(_against_predictors, model, shown),
                "Each smoothed curve, or middle of a box, should stay near the dashed line.",
            )
        )
    return section


def constant_variance(study: Study) -> Section:
    section, model = Section("Assumption: constant variance", _UNIT), study.model
    unequal = False
    with section.attempt("The Breusch-Pagan test"):
        test = formulas.breusch_pagan(model)
        name = "The studentised Breusch-Pagan test"
        unequal = _verdict(
            section, study, name, "unequal variance", apa.chi_square(test), test.pvalue
        )
    section.say(
        "Unequal variance leaves the slopes unbiased but makes their standard errors, intervals "
        "and *p* values wrong. The test sees only spread that rises or falls with the predictors."
    )
    section.show(
        _pair(
            "Spread of the Residuals Across the Fitted Values",
            model,
            (plots.residuals_vs_fitted, plots.scale_location),
            "Look for an even band on the left and a level curve on the right. The most extreme "
            "cases are named.",
        )
    )
    if unequal:
        with section.attempt("Robust standard errors"):
            _with_robust_errors(section, study)
    return section


def _with_robust_errors(section: Section, study: Study) -> None:
    robust = Results(study.results.design, replace(study.method, robust=True))
    changes = Changes(study, robust)
    advice = study.advice("Prefer them for this model: `robust=True` uses them throughout.")
    finding = apa.text("With robust (HC3) standard errors, {}.", changes.clause)
    section.conclude(finding, advice.replace("`", ""))
    title = "Coefficients With Robust Standard Errors"
    section.show(apa.regression_table(robust.model, title=title))
    if changes.tests:
        title, fits = "Tests of Terms With Ordinary and HC3 Errors", ("Ordinary", "Robust")
        section.show(changes.test_table(title, fits, study.method_note))


def normality(study: Study) -> Section:
    section, model = Section("Assumption: normal errors", _UNIT), study.model
    with section.attempt("The Shapiro-Wilk test"):
        test = formulas.shapiro_wilk(model)
        if not math.isnan(test.pvalue):
            result = apa.text("*W* = {}, {}", apa.bounded(test.statistic, 3), apa.p(test.pvalue))
            _verdict(
                section,
                study,
                "The Shapiro-Wilk test",
                "non-normality of the errors",
                result,
                test.pvalue,
            )
    shape = formulas.describe(pd.Series(model.residuals, name="residual")).iloc[0]
    section.say(
        "The residuals have skewness {} and excess kurtosis {}; a normal curve has 0 for both. "
        "Normality matters for tests in small samples, where it is hardest to check, and for "
        "prediction intervals at any size. It is not assumed of the outcome or the predictors.",
        apa.number(shape["skew"]),
        apa.number(shape["kurtosis"]),
    )
    section.show(
        _pair(
            "Distribution of the Residuals",
            model,
            (plots.qq, plots.residual_histogram),
            "If errors are normal, the points on the left follow the line; a few may "
            "leave the envelope by chance.",
        )
    )
    return section


def independence(study: Study) -> Section:
    section, model = Section("Assumption: independent errors", _UNIT), study.model
    with section.attempt("The Durbin-Watson test"):
        test = formulas.durbin_watson(model)
        section.say(
            "In the order of the rows, the Durbin-Watson statistic is {} (near 2 when neighbours "
            "are unrelated), two-sided {}.",
            apa.number(test.statistic),
            apa.p(test.pvalue),
        )
    section.say(
        "This means something only if the rows are in order of time or place; sorting a file can "
        "move it. It cannot see clustering, such as pupils in classes or repeated measures of one "
        "person, which usually makes standard errors too small. Only the design can rule that out. "
        "{}",
        study.advice("If there are clusters, name their column as in `cluster='school'`.").replace(
            "`", ""
        ),
    )
    section.show(
        Picture(
            "Residuals in the Order of the Rows",
            lambda figure: plots.residuals_vs_order(model, ax=figure.subplots()),
            "Drift, waves or steps suggest that neighbouring cases are alike.",
            size=(6.4, 2.4),
        )
    )
    return section


def clusters(study: Study, column: str) -> Section:
    section = Section("Assumption: independent clusters", ("22-messy-data",))
    sizes = study.model.data[column].value_counts()
    sizes = sizes[sizes > 0]
    section.say(
        "The {} hold from {:,} to {:,} cases each. Cases may be alike within a cluster, and their "
        "variances may differ. The tests assume only that the clusters are independent of each "
        "other, which the data cannot show.",
        study.clusters,
        sizes.min(),
        sizes.max(),
    )
    if not study.method.logistic:
        with section.attempt("The intraclass correlation"):
            icc = apa.bounded(formulas.clustering(study.results.design, column).icc)
            section.say("The intraclass correlation of the residuals is {}.", icc)
    return section


def collinearity(study: Study) -> Section:
    section, model = Section("Collinearity", ("09-multicollinearity",)), study.model
    with section.attempt("Variance inflation factors"):
        table = formulas.gvif(study.results.unaliased).dropna()
        # Squaring GVIF^(1 / 2df) puts a factor on the scale of an ordinary VIF.
        comparable = table["gvif_adjusted"] ** 2
        high = [study.name(term) for term in table.index[comparable > _HIGH_VIF]]
        section.say(
            "{} Collinearity widens intervals but does not bias the slopes or harm the fit.{}",
            f"The VIF is above {_HIGH_VIF} for {apa.listed(high)}."
            if high
            else f"The largest VIF is {apa.number(comparable.max())}; values above "
            f"{_HIGH_VIF} or 10 are commonly called high.",
            " Products and powers of uncentred variables have high VIFs that do no harm."
            if high and any(len(study.terms_with(name)) > 1 for name in model.variables)
            else "",
        )
        rows = [
            apa.Row([model.label_of(term), f"{df:.0f}", apa.number(comparable[term])])
            for term, df in table["df"].items()
        ]
        note = apa.text("VIF = variance inflation factor.")
        if study.method.logistic:
            note += " It is worked out from the predictors alone, as for a linear model."
        if (table["df"] > 1).any():
            note += apa.text(
                " For a term with several columns it is the generalised VIF to the power 1/*df*."
            )
        section.show(
            apa.Table("Variance Inflation Factors", headings("Term", "*df*", "VIF"), rows, note)
        )
    return section


def _verdict(
    section: Section, study: Study, test: str, fault: str, result: str, pvalue: float
) -> bool:
    found = pvalue < ALPHA
    if not found:
        section.say(
            "{} finds no clear sign of {}, {}. That does not prove that there is none.",
            test,
            fault,
            result,
        )
        return False
    large = study.model.n >= _LARGE_SAMPLE
    caveat = " With so many cases even a slight departure is significant; judge it by the plot."
    section.say("{} points to {}, {}.{}", test, fault, result, caveat * large)
    section.find("{} pointed to {}, {}.", test, fault, result)
    return True


def _against_predictors(model: formulas.Model, variables: tuple[str, ...], figure: Any) -> None:
    plots.residuals_vs_predictors(model, variables, figure=figure)


def _pair(
    title: str, model: formulas.Model, drawn: tuple[Callable[..., Any], ...], note: str
) -> Picture:
    def draw(figure: Any) -> None:
        for plot, ax in zip(drawn, figure.subplots(1, 2), strict=True):
            ax.locator_params(nbins=5)
            plot(model, ax=ax)

    return Picture(title, draw, note, size=(7.2, 3.0))

"""Fit a model, and draw its line."""

from dataclasses import replace

import numpy as np

from helpers.checking import Chart
from helpers.questions import Fit, Question, Sample, Slip, template
from helpers.questions import ingredients as the
from helpers.questions.question import named
from helpers.questions.roles import a_pair
from helpers.questions.sample import formula_of
from helpers.questions.template import Names

LINE_OF_X_ON_Y = Slip(
    "line_of_x_on_y",
    "The points are right, but the line comes from predicting x from y. Which is the outcome?",
)
THROUGH_ORIGIN = Slip(
    "line_through_origin",
    "The points are right, but the line goes through the origin. Did you leave out the intercept?",
    0.5,
)


@template(
    idea="fitting a model",
    unit="04",
    section="Holding a predictor constant",
    suits=lambda v: {"outcome": v.outcome, "predictors": v.several(2, groups=True)},
)
def fit_model(outcome: str, predictors: Names) -> Question:
    """Fit a regression."""
    return Question(
        lambda s: s.fit(outcome, predictors),
        ask=f"the fitted model that predicts `{outcome}` from {named(predictors)}",
        solution=f'answer = smf.ols("{formula_of(outcome, predictors)}", data).fit()',
        mistakes=the.model_mistakes(outcome, predictors),
        hints=[
            "The outcome goes to the left of `~`. The predictors go to the right, joined by `+`.",
            'The call is `smf.ols("y ~ x1 + x2", data).fit()`, with your own names.',
        ],
    )


@template(idea="least squares line", unit="02", section="Which line?", suits=a_pair)
def fit_line(outcome: str, predictor: str) -> Question:
    """Fit a simple regression."""
    hint = 'The call is `smf.ols("outcome ~ predictor", data).fit()`, with your own names.'
    return replace(fit_model.write(outcome, [predictor]), hints=[hint])


@template(idea="least squares line", unit="02", section="Which line?", suits=a_pair)
def line_plot(outcome: str, predictor: str) -> Question:
    """A scatter plot with the least squares line."""

    def chart(fit: Fit) -> Chart:
        x, s = fit.terms[0], fit.sample
        return Chart(s[x], s[fit.outcome], [np.poly1d([fit.b[x], fit.b["Intercept"]])])

    def of_x_on_y(s: Sample) -> Chart:
        x, y, slope = s[predictor], s[outcome], 1 / s.fit(predictor, [outcome]).b[outcome]
        return Chart(x, y, [np.poly1d([slope, y.mean() - slope * x.mean()])])

    return Question(
        lambda s: chart(the.model(s, outcome, [predictor])),
        given=f"Draw `{outcome}` against `{predictor}`, with the least squares line. Label both "
        "axes.",
        ask="the axes of your plot",
        solution=f"""
            fit = smf.ols("{outcome} ~ {predictor}", data).fit()
            fig, answer = plt.subplots()
            answer.scatter(data["{predictor}"], data["{outcome}"])
            answer.plot(data["{predictor}"], fit.fittedvalues)
            answer.set(xlabel="{predictor}", ylabel="{outcome}")
        """,
        mistakes=[
            LINE_OF_X_ON_Y(of_x_on_y),
            THROUGH_ORIGIN(lambda s: chart(s.fit(outcome, [predictor], intercept=False))),
        ],
        hints=[
            "The predictor goes on the x axis. The line joins the fitted values.",
            "Start with `fig, ax = plt.subplots()`, then use `ax.scatter` and `ax.plot`.",
        ],
    )

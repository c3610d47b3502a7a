"""The usual ways to fill a template's roles, and the words and code that go with them."""

from collections.abc import Sequence

from helpers.questions.question import named
from helpers.questions.sample import formula_of
from helpers.questions.template import Roles
from helpers.questions.variables import Variables

LABELLED = "Give a Series or a dictionary, with the predictors' names as labels."
AS_LIMITS = "Give a list `[lower, upper]`."
YES_OR_NO = ("yes", "no")


def a_pair(v: Variables) -> Roles:
    return {"outcome": v.outcome, "predictor": v.number()}


def a_line(v: Variables) -> Roles:
    return {"outcome": v.outcome, "predictors": [v.number()]}


def a_model(v: Variables) -> Roles:
    return {"outcome": v.outcome, "predictors": v.several(1)}


def all_predictors(v: Variables) -> Roles:
    return {"outcome": v.outcome, "predictors": v.several(2)}


def one_slope(v: Variables) -> Roles:
    return a_model(v) | {"term": v.slopes[0]}


def one_of_several(v: Variables) -> Roles:
    return all_predictors(v) | {"term": v.slopes[0]}


def typical_values(v: Variables, predictors: Sequence[str]) -> dict[str, float]:
    return {name: v.typical(name) for name in predictors}


def predicts(outcome: str, predictors: Sequence[str]) -> str:
    return f"A model predicts `{outcome}` from {named(predictors)}."


def fitted(outcome: str, predictors: Sequence[str], *lines: str) -> str:
    """A solution that fits the model as `fit`, and goes on with these lines."""
    return "\n".join([f'fit = smf.ols("{formula_of(outcome, predictors)}", data).fit()', *lines])


def drawn(x: str, y: str, x_label: str, y_label: str, *more: str) -> list[str]:
    """The lines of a solution that draws a scatter plot of two expressions."""
    return [
        "fig, answer = plt.subplots()",
        f"answer.scatter({x}, {y})",
        *more,
        f'answer.set(xlabel="{x_label}", ylabel="{y_label}")',
    ]

"""A project's questions: a model of the student's choice, and figures that must belong to it.

No answer is known beforehand. Each key is made from the model that the student's check recorded.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from helpers.checking import precision
from helpers.checking.answers import Answer, Blank, Model
from helpers.checking.answers.model import LINEAR, ORDINARY
from helpers.checking.answers.number import Number
from helpers.checking.exercise import Exercise
from helpers.checking.form import Form, PlainData
from helpers.checking.judging import Key, MistakenValue, Verdict, check_form, judge

DIGITS = 3  # significant digits, since the units of the student's variables are not known
IN_SUMMARY = {"r2": 4, "estimate": 4, "lower": 3, "upper": 3}  # as printed there, it is right too
FINE = 12  # decimals, so many that only a value's own tolerance decides
PERFECT = 1e-6  # the share left unexplained by a model that predicts its outcome exactly
LIMIT_HINT = "`model.conf_int()` has a row for each coefficient. Take the row of your estimate."
FORMS = (
    Form(
        name="model",
        kind="model",
        points=3,
        hints=("Use `smf.ols`, `smf.wls` or `smf.logit`, and end with `.fit()`.",),
    ),
    Form(
        name="simpler",
        kind="model",
        points=2,
        hints=("Drop the incomplete rows first, and fit both models to the rows that are left.",),
    ),
    Form(name="cases", kind="number", whole=True, hints=("Look at `model.nobs`.",)),
    Form(
        name="r2",
        kind="number",
        decimals=3,
        hints=("Look at `model.rsquared`, or at `model.prsquared` for a logistic model.",),
    ),
    Form(name="estimate", kind="number", decimals=4, hints=("Look at `model.params`.",)),
    Form(name="lower", kind="number", decimals=4, hints=(LIMIT_HINT,)),
    Form(name="upper", kind="number", decimals=4, hints=(LIMIT_HINT,)),
)


@dataclass(frozen=True, kw_only=True)
class _Unkeyed(Exercise):
    """An exercise with a form, and no answer until there is a model."""

    form: Form

    def key(self, data: pd.DataFrame, *, label: str = "", with_mistakes: bool = True) -> Key:
        return Key(form=self.form.model_copy(update={"label": label}), right=(Blank(),))


class OwnModel(PlainData):
    """Part B of a project. Students bring their own data, and choose their own model.

    Its exercises are `model`, `simpler`, `cases`, `r2`, `estimate`, `lower` and `upper`.
    `fewest_slopes` and `fewest_rows` are what `model` must have.
    """

    fewest_slopes: int = 2
    fewest_rows: int = 50

    @property
    def exercises(self) -> list[Exercise]:
        return [
            _Unkeyed(form.name, lambda _: None, form=form, points=form.points) for form in FORMS
        ]

    def asks(self, name: str) -> bool:
        return any(form.name == name for form in FORMS)

    def judge(self, answer: Answer, form: Form, earlier: Mapping[str, Any]) -> Verdict:
        """`earlier` holds the student's other usable answers, by name."""
        if fault := check_form(answer, form):
            return fault
        model = answer if form.name == "model" else earlier.get("model")
        if not isinstance(model, Model):
            said = f"`{form.name}` is checked against `model`. Fit that, and run its check first."
            return Verdict(outcome="malformed", message=said)
        if isinstance(answer, Model):
            faults = self._faults(answer) if form.name == "model" else _differences(answer, model)
            return next(faults, Verdict(outcome="correct", message="", credit=1))
        return _judge_figure(answer, form, model, earlier)

    def _faults(self, model: Model) -> Iterator[Verdict]:
        if model.family not in (LINEAR, "logistic"):
            yield _mistake("other_kind_of_model", "Fit a linear or a logistic regression.")
        if not model.ssr > PERFECT * model.centered_tss or None in model.standard_errors:
            yield _mistake(
                "perfect_fit",
                "This model predicts its outcome without error, or has no standard errors. Was a "
                "predictor computed from the outcome, or does it separate the two outcomes?",
            )
        if len(model.names) > model.nobs - model.df_resid:
            yield _mistake(
                "exact_collinearity",
                "One predictor is constant, or an exact combination of the others, so its slope "
                "means nothing. Leave one out.",
                0.5,
            )
        if not model.has_intercept:
            yield _mistake("no_intercept", "This model has no intercept. Use a formula.", 0.5)
        if model.df_model < self.fewest_slopes:
            said = f"The project needs {self.fewest_slopes} or more slopes, and this model has"
            yield _mistake("too_few_predictors", f"{said} {model.df_model}.", 0.5)
        if model.nobs < self.fewest_rows:
            said = f"The project needs {self.fewest_rows} or more rows, and this model uses"
            yield _mistake("too_few_rows", f"{said} {model.nobs}. Were rows lost to gaps?", 0.5)


def _mistake(name: str, message: str, credit: float = 0) -> Verdict:
    return Verdict(outcome="mistake", mistake=name, message=message, credit=credit)


def _differences(simpler: Model, model: Model) -> Iterator[Verdict]:
    """What keeps two models from being compared."""
    if simpler.family != model.family:
        yield _mistake("other_kind_of_model", f"`model` is {model.family}, and this one is not.")
    if simpler.nobs != model.nobs:
        yield _mistake(
            "other_rows",
            f"This model uses {simpler.nobs} rows, and `model` uses {model.nobs}. Two models can "
            "be compared only on the same rows. Drop the incomplete rows before you fit either.",
            0.5,
        )
    if not simpler.same_outcome(model):
        yield _mistake("other_outcome", "Use the same outcome, rows and weights as in `model`.")
    if simpler.df_resid <= model.df_resid:
        yield _mistake("not_simpler", "This model must have fewer coefficients than `model`.")
    if simpler.ssr < model.ssr * (1 - PERFECT):
        yield _mistake(
            "not_nested", "This model fits better, so it has a predictor that `model` lacks.", 0.5
        )


def _judge_figure(answer: Any, form: Form, model: Model, earlier: Mapping[str, Any]) -> Verdict:
    right = _figures(form.name, model, earlier.get("estimate"))
    if places := IN_SUMMARY.get(form.name):
        right += [shown for x in right if (shown := round(x, places))]
    others = list(_look_alikes(form.name, model, earlier))
    if form.name in ("cases", "r2"):
        number = _exact
        right += [round(x + nudge, 3) for x in right[1:] for nudge in (-1e-9, 1e-9)]  # a final 5
    else:
        number, form = _to_digits, form.model_copy(update={"decimals": FINE})
        short = [round(x, places) for x in right for places in range(5)]
        short += [precision.significant(x, digits) for x in right for digits in range(1, DIGITS)]
        if answer.value in short and not any(answer.matches(number(x), form) for x in right):
            said = f"This has too few digits. Give at least {DIGITS} significant digits."
            return _mistake("too_few_decimals", said, precision.CREDIT["too_few_decimals"])
    if not right:
        return Verdict(outcome="wrong", message="`model` has no such figure.")
    mistakes = [
        MistakenValue(name=name, message=message, credit=credit, values=tuple(map(number, values)))
        for name, message, credit, values in others
    ]
    verdict = judge(
        answer, Key(form=form, right=tuple(map(number, right)), mistakes=tuple(mistakes))
    )
    if verdict.outcome != "wrong":
        return verdict
    said = f"`model` does not give {answer.value:g} here. Have you changed the model since?"
    return verdict.model_copy(update={"message": said})


def _exact(value: float) -> Number:
    return Number(value=value)


def _to_digits(value: float) -> Number:
    """A whole unit of the last digit is allowed, since a printed number is often rounded again."""
    last_digit = 10.0 ** (math.floor(math.log10(abs(value) or 1)) - DIGITS + 1)
    return Number(value=value, tolerance=last_digit)


def _look_alikes(
    name: str, model: Model, earlier: Mapping[str, Any]
) -> Iterator[tuple[str, str, float, list[float]]]:
    """Each mistake's name, message and credit, and the values that it leads to."""
    estimate, simpler = earlier.get("estimate"), earlier.get("simpler")
    if isinstance(simpler, Model):
        said = "This figure belongs to `simpler`. Report that of `model`."
        yield "other_model", said, 0, _figures(name, simpler, None)
    if name == "cases":
        said = "These are the residual degrees of freedom. How many rows did the model use?"
        yield "df_for_n", said, 0.5, [model.df_resid]
    elif name == "r2" and model.df_resid > 0 and model.centered_tss:
        adjusted = 1 - (1 - model.rsquared) * (model.nobs - 1) / model.df_resid
        yield "adjusted_for_r2", "This is adjusted R². Give plain R².", 0.5, [adjusted]
    elif name == "estimate":
        intercept = _finite(model.params[model.params.index == "Intercept"])
        yield "intercept_for_slope", "This is the intercept. Report a slope.", 0, intercept
    elif name in ("lower", "upper"):
        other = _figures("upper" if name == "lower" else "lower", model, estimate)
        yield "other_limit", "This is the other limit of the interval.", 0.5, other
        said = "This limit does not go with your `estimate`. Use the same slope, on the same scale."
        yield "other_coefficient", said, 0.5, _figures(name, model, None)


def _figures(name: str, model: Model, estimate: float | None) -> list[float]:
    """What a figure may be. A limit goes with the slope, or odds ratio, given as `estimate`."""
    if name == "cases":
        return [model.nobs]
    if name == "r2":
        return [model.rsquared] if model.centered_tss else []
    slopes = model.params.index != "Intercept"
    b, se = model.params[slopes].to_numpy(), model.bse[slopes].to_numpy()
    margins = {"estimate": 0, "lower": -1, "upper": 1}[name] * np.outer(se, _critical(model))
    estimates, figures = b, b[:, None] + margins
    if model.family != LINEAR:
        with np.errstate(over="ignore"):
            estimates, figures = np.append(b, np.exp(b)), np.vstack([figures, np.exp(figures)])
    if name != "estimate" and estimate is not None:
        chosen = np.isclose(estimates, estimate, rtol=10.0 ** (1 - DIGITS), atol=0)
        figures = figures[chosen] if chosen.any() else figures
    return _finite(figures)


def _critical(model: Model) -> list[float]:
    """Robust errors go with z or with t, as `use_t` says, and the record does not keep which."""
    from scipy import special

    errors = model.covariance or ORDINARY
    clusters = errors.removeprefix("cluster of ")
    t = special.stdtrit(int(clusters) - 1 if clusters.isdecimal() else model.df_resid, 0.975)
    z = special.ndtri(0.975)
    return [t, z] if errors != ORDINARY else [t] if model.family == LINEAR else [z]


def _finite(values: Any) -> list[float]:
    return [float(value) for value in np.ravel(values) if math.isfinite(value)]

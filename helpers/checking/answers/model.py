"""An answer that is a fitted model: linear or logistic, with any weights and standard errors."""

import math
from typing import Annotated, Any, Literal, Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator

from helpers.checking import precision
from helpers.checking.answers.base import BaseAnswer, NotUsable, Text, wrong_kind
from helpers.checking.form import Form

MAX_COEFFICIENTS = 500
STORED_DIGITS = 9
# Equivalent parameterisations differ by rounding error only; other models differ by far more.
SAME = 1e-7
LINEAR, ORDINARY = "linear", "nonrobust"
FAMILIES = {"Gaussian Identity": LINEAR, "Binomial Logit": "logistic", "Logit": "logistic"}
Column = Annotated[tuple[float | None, ...], Field(max_length=MAX_COEFFICIENTS)]


def is_fitted_model(value: Any) -> bool:
    return all(hasattr(value, name) for name in ("model", "params", "df_resid"))


class Model(BaseAnswer):
    """What identifies a fit, under statsmodels' names, so that later steps can build on it.

    In a logistic model, `ssr` is the deviance, and `centered_tss` that of the intercept alone.
    """

    kind: Literal["model"] = "model"
    description: Text
    nobs: int
    df_resid: int
    has_intercept: bool
    centered_tss: float
    ssr: float
    names: Annotated[tuple[Text, ...], Field(max_length=MAX_COEFFICIENTS)]
    estimates: Column
    standard_errors: Column
    family: Text = LINEAR
    events: int | None = None  # the sum of the outcome, if the model is not linear
    weighted: bool = False
    mean_weight: Annotated[float, Field(gt=0)] = 1
    covariance: Text | None = None  # such as "HC3" or "cluster of 40"; version 1 does not say

    @model_validator(mode="after")
    def _one_of_each(self) -> Self:
        if not len(self.names) == len(self.estimates) == len(self.standard_errors):
            raise ValueError("each coefficient needs a name, an estimate and a standard error")
        return self

    @classmethod
    def of(cls, value: Any, form: Form) -> Self:
        if not is_fitted_model(value):
            if hasattr(value, "fit") and hasattr(value, "exog"):
                raise NotUsable("is a model that has not been fitted yet. Add `.fit()`.")
            if hasattr(value, "__self__") and getattr(value, "__name__", "") == "fit":
                raise NotUsable("is the method `fit` itself. Call it, with brackets: `.fit()`.")
            if hasattr(value, "tables"):
                raise NotUsable("is the summary of a model. Keep the model: drop `.summary()`.")
            if hasattr(value, "coef_") or hasattr(value, "slope"):
                raise NotUsable("comes from another library. Use statsmodels: `smf.ols(...)`.")
            raise wrong_kind(value, "a fitted model, such as `smf.ols(...).fit()`")
        model, family = value.model, _family(value)
        unexplained, total = _variation(value, family)
        if not math.isfinite(unexplained):
            raise NotUsable("has no estimates. Do the columns that it uses hold missing values?")
        weights = _weights(model)
        described = f"{model.endog_names} ~ {' + '.join(map(str, model.exog_names))}"
        return cls(
            description=" ".join(str(getattr(model, "formula", described)).split())[:300],
            nobs=len(model.endog),
            df_resid=round(value.df_resid),
            has_intercept=bool(model.k_constant),
            centered_tss=total,
            ssr=unexplained,
            names=tuple(str(name)[:200] for name in model.exog_names),
            estimates=_column(value.params),
            standard_errors=_column(value.bse),
            family=family,
            events=None if family == LINEAR else round(float(np.sum(model.endog))),
            weighted=bool(np.ptp(weights)),
            mean_weight=float(np.mean(weights)),
            covariance=_covariance(value),
        )

    def for_key(self, form: Form) -> Self:
        """A key names no term, so that a release does not spell out the formula."""
        estimates = sorted(v or 0.0 for v in self.estimates) if form.same_coefficients else []
        scale = max(map(abs, estimates), default=0) or 1
        places = STORED_DIGITS - math.ceil(math.log10(scale))
        return self.model_copy(
            update={
                "description": "",
                "centered_tss": precision.significant(self.centered_tss, STORED_DIGITS),
                "ssr": precision.significant(self.ssr, STORED_DIGITS),
                "mean_weight": precision.significant(self.mean_weight, STORED_DIGITS),
                "names": ("",) * len(estimates),
                "estimates": tuple(round(value, places) + 0.0 for value in estimates),
                "standard_errors": (None,) * len(estimates),
            }
        )

    def _same_sum(self, target: Self, name: str) -> bool:
        """Weights may be on any scale. Records of version 1 do not say which."""
        given, true = getattr(self, name), getattr(target, name)
        return any(
            math.isclose(given * scale, true, rel_tol=SAME, abs_tol=1e-12 * target.centered_tss)
            for scale in (1, target.mean_weight / self.mean_weight)
        )

    def same_outcome(self, target: Self) -> bool:
        return self.events == target.events and self._same_sum(target, "centered_tss")

    def _same_fit(self, target: Self) -> bool:
        return (
            (self.family, self.nobs, self.df_resid) == (target.family, target.nobs, target.df_resid)
            and self.same_outcome(target)
            and self._same_sum(target, "ssr")
        )

    def _has_errors_of(self, target: Self) -> bool:
        """Where ordinary standard errors are enough, robust ones are no fault."""
        return target.covariance in (None, ORDINARY) or self.covariance in (None, target.covariance)

    def matches(self, target: Self, form: Form) -> bool:
        if not (self._same_fit(target) and self._has_errors_of(target)):
            return False
        if not form.same_coefficients:
            return True
        given, true = (np.sort(np.array(m.estimates, dtype=float)) for m in (self, target))
        slack = 1 if self.family == LINEAR else 100  # the others are found by iteration
        return len(given) == len(true) and np.allclose(
            given, true, rtol=1e-5 * slack, atol=SAME * slack * np.abs(true).max()
        )

    def distance(self, target: Self, form: Form) -> float:
        alike = (self.nobs == target.nobs, self.same_outcome(target), self._same_fit(target))
        return MAX_COEFFICIENTS * alike.count(False) + abs(self.df_resid - target.df_resid)

    def slip(self, right: Self, form: Form) -> tuple[str, str] | None:
        if self.family != right.family:
            return "other_kind_of_model", (
                f"This is a {self.family} model, but the question asks for a {right.family} one."
            )
        if self.nobs != right.nobs:
            return "other_rows", (
                f"This model was fitted to {self.nobs} rows, but should use {right.nobs}. "
                "Is it the right data frame, with the right rows?"
            )
        if self.weighted and not right.weighted:
            return "weights", "This model has weights, but the question asks for none."
        if right.weighted and not self.same_outcome(right):
            if not self.weighted:
                return "no_weights", "The question asks for weights. Did you give `weights=`?"
            return "other_weights", "The weights, or the outcome, are not those asked for."
        if not self.same_outcome(right):
            return "other_outcome", (
                "The values of this model's outcome are not those asked for. "
                "Look at what stands left of `~`, and at the data frame that you gave."
            )
        if right.has_intercept and not self.has_intercept:
            return "no_intercept", (
                "This model has no intercept. `sm.OLS` adds none: use `sm.add_constant(X)`, "
                "or a formula with `smf.ols`."
            )
        if self._same_fit(right) and not self._has_errors_of(right):
            return "other_standard_errors", (
                "This model has the right fitted values, but not the standard errors asked for. "
                "Look at `cov_type` in `.fit(...)`, and at any groups that you give there."
            )
        if self._same_fit(right):
            return "other_parameterisation", (
                "This model has the right fitted values, but not the coefficients asked for. "
                "Look at how the question wants the variables centred, scaled or coded."
            )
        return None

    def miss(self, right: Self, form: Form) -> str:
        if self.df_resid == right.df_resid:
            return "This model has the right number of coefficients, but not the right predictors."
        return (
            f"This model estimates {self.nobs - self.df_resid} coefficients, which is "
            f"too {'few' if self.df_resid > right.df_resid else 'many'}."
        )

    def text(self, form: Form) -> str:
        notes = [self.family] * (self.family != LINEAR) + ["weighted"] * self.weighted
        if self.covariance not in (None, ORDINARY):
            notes.append(f"standard errors: {self.covariance}")
        return ", ".join([f"`{self.description}` on {self.nobs} rows", *notes])

    @property
    def params(self) -> pd.Series:
        return pd.Series(self.estimates, index=self._terms, dtype=float)

    @property
    def bse(self) -> pd.Series:
        return pd.Series(self.standard_errors, index=self._terms, dtype=float)

    @property
    def _terms(self) -> list[str]:
        return ["Intercept" if name == "const" else name for name in self.names]

    @property
    def df_model(self) -> int:
        return self.nobs - self.df_resid - self.has_intercept

    @property
    def rsquared(self) -> float:
        return 1 - self.ssr / self.centered_tss

    @property
    def mse_resid(self) -> float:
        return self.ssr / self.df_resid


def _family(fit: Any) -> str:
    name = type(fit.model).__name__
    if hasattr(fit, "ssr") and name != "QuantReg":
        return LINEAR
    if family := getattr(fit.model, "family", None):
        name = f"{type(family).__name__} {type(family.link).__name__.title()}"
    return FAMILIES.get(name, name)


def _weights(model: Any) -> np.ndarray:
    names = ("var_weights", "freq_weights") if hasattr(model, "family") else ("weights",)
    given = (getattr(model, name, None) for name in names)
    return np.asarray(math.prod(w for w in given if w is not None), dtype=float)


def _variation(fit: Any, family: str) -> tuple[float, float]:
    """What the model leaves unexplained, and what an intercept alone would."""
    if family == LINEAR and hasattr(fit, "ssr"):
        return float(fit.ssr), float(fit.centered_tss)
    outcome = np.ravel(fit.model.endog)
    weights = np.broadcast_to(_weights(fit.model), outcome.shape)
    mean = np.average(outcome, weights=weights)
    if family == "logistic":
        from scipy.special import xlogy

        def deviance(p: Any) -> float:
            return float(-2 * weights @ (xlogy(outcome, p) + xlogy(1 - outcome, 1 - p)))

        return deviance(fit.predict()), deviance(mean)
    residuals = outcome - np.asarray(fit.fittedvalues)
    return float(weights @ residuals**2), float(weights @ (outcome - mean) ** 2)


def _covariance(fit: Any) -> str:
    name = str(getattr(fit, "cov_type", ORDINARY))
    if name.lower() == "cluster":
        return f"cluster of {len(np.unique(np.asarray(fit.cov_kwds['groups'])))}"
    return name.upper() if name.upper().startswith("H") else name


def _column(values: Any) -> tuple[float | None, ...]:
    return tuple(float(v) if math.isfinite(v) else None for v in np.ravel(values))

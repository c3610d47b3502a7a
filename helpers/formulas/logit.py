"""Fitting a logistic regression, guarded against the silent surprises of statsmodels."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from helpers.errors import UserError
from helpers.formulas.fitting import formula_columns, ols_model
from helpers.formulas.guards import require_known
from helpers.formulas.language import translate
from helpers.formulas.model import Model
from helpers.formulas.reading import read_fit
from helpers.formulas.robust import (
    cluster_codes,
    cluster_remark,
    clustered_meat,
)
from helpers.formulas.separation import refuse_separation

LogisticFit = Any  # a LogisticModel, or a result of `smf.logit` or of a binomial `smf.glm`
EVENTS_PER_PREDICTOR = 10
_STEPS_BEFORE_DOUBT = 15
_MOST_STEPS = 200
_ROWS_AT_ONCE = 4096  # a block that stays in the processor's cache
_WORDS_FOR_NO = {"no", "n", "false", "none", "absent", "negative", "fail", "failed"}


@dataclass(eq=False, repr=False)
class LogisticModel:
    """What `logistic` returns. Treat it as read-only.

    Attributes
    ----------
    linear : Model
        The least squares model of the same rows and columns. It knows the terms and the data.
    event, other
        The outcome's value that is modelled, and its other value.
    b, cov : ndarray
        Coefficients in log odds, in the order of `linear.columns`, and their covariance.
    cov_type : {None, "HC3", "cluster"}
    n, events : int
    deviance, null_deviance : float
    fitted, leverage, pearson_residuals, cooks_distance : ndarray
    """

    linear: Model
    event: Any
    other: Any
    b: np.ndarray
    deviance: float
    robust: bool = False
    cluster: str | None = None

    def __post_init__(self) -> None:
        model = self.linear
        self.n, self.events = model.n, int(model.y.sum())
        self.logits = model.x @ self.b
        self.fitted = special.expit(self.logits)
        self._variances = self.fitted * (1 - self.fitted)
        self._bread = np.linalg.inv((model.q.T * self._variances) @ model.q)
        share = self.events / self.n if model.has_intercept else 0.5
        self.null_deviance = float(
            -2 * (self.events * np.log(share) + (self.n - self.events) * np.log1p(-share))
        )
        self.cov_type = "cluster" if self.cluster is not None else "HC3" if self.robust else None
        self.cov = model.r_inverse @ self._sandwich() @ model.r_inverse.T

    def _sandwich(self) -> np.ndarray:
        if self.cov_type is None:
            return self._bread
        model = self.linear
        scores = model.q * (model.y - self.fitted)[:, None]
        if self.cluster is not None:
            meat = clustered_meat(scores, cluster_codes(model, self.cluster))
        else:
            scores /= (1 - self.leverage)[:, None]
            meat = scores.T @ scores
        return self._bread @ meat @ self._bread

    def __repr__(self) -> str:
        return f"LogisticModel({self.linear.label}, n={self.n}, events={self.events})"

    @cached_property
    def leverage(self) -> np.ndarray:
        q = self.linear.q
        return np.einsum("ij,ij->i", q @ self._bread, q) * self._variances

    @cached_property
    def pearson_residuals(self) -> np.ndarray:
        sign = 2 * self.linear.y - 1
        return sign * np.exp(-sign * self.logits / 2)

    @cached_property
    def cooks_distance(self) -> np.ndarray:
        spread = (self.pearson_residuals / (1 - self.leverage)) ** 2
        return spread * self.leverage / self.linear.rank

    @cached_property
    def notes(self) -> tuple[str, ...]:
        model = self.linear
        notes = [note for note in model.notes if "sums of squares" not in note]
        if (self.other, self.event) != (0, 1):
            notes.insert(0, f"The odds are those of `{self.event}` against `{self.other}`.")
        if self.cluster is not None:
            notes.append(
                cluster_remark(self.cluster, model.data[self.cluster].nunique(), "z tests")
            )
        elif self.robust:
            notes.append("Standard errors are robust (HC3), with z tests.")
        rarer = min(self.events, self.n - self.events)
        if rarer < EVENTS_PER_PREDICTOR * model.k:
            notes.append(
                f"The rarer outcome has {rarer} cases, which is fewer than {EVENTS_PER_PREDICTOR} "
                "for each slope. The odds ratios may be too far from 1."
            )
        return tuple(notes)


def logistic(
    formula: str,
    data: pd.DataFrame,
    *,
    event: Any = None,
    robust: bool = False,
    cluster: str | None = None,
) -> LogisticModel:
    """Fit a logistic regression to an outcome with two values, however they are coded.

    Parameters
    ----------
    formula : str
    data : DataFrame
    event : optional
        The value whose odds are modelled. By default it is the larger number, `True`, the value
        that is not a word for "no", or else the later category.
    robust : bool
        Use HC3 standard errors.
    cluster : str, optional
        The column of clusters, for clustered standard errors.

    Raises
    ------
    SeparationError
        If the predictors sort the outcome perfectly, so that no estimates exist.
    """
    formula_columns(formula, data)
    left = translate(formula, data.columns).outcomes
    outcome, other = left[0].column if left else None, 0
    if outcome is not None:
        column = data[outcome]
        other, event = _two_values(column, event)
        happened = (column == event).to_numpy(dtype=bool, na_value=False)
        data = data.assign(**{outcome: np.where(column.isna(), np.nan, happened)})
    model = read_fit(ols_model(formula, data))
    if outcome is None:
        if event not in (None, 1) or not np.isin(model.y, (0, 1)).all():
            raise UserError(f"Store `{model.outcome}` as a column with two values, and use that.")
        event = 1
    b, deviance = maximise(model.q, model.y, doubt=lambda: refuse_separation(model, model.outcome))
    return LogisticModel(model, event, other, model.r_inverse @ b, deviance, robust, cluster)


def _two_values(column: pd.Series, event: Any) -> tuple[Any, Any]:
    """The outcome's other value, and its event."""
    values = column.drop_duplicates().dropna().sort_values(key=_sortable).tolist()
    if len(values) != 2:
        shown = ", ".join(map(str, values[:5])) + ", ..." * (len(values) > 5)
        raise UserError(
            f"Logistic regression needs an outcome with two values, but `{column.name}` has "
            f"{len(values)} ({shown}). If one is a code for a missing value, set it to missing."
        )
    if event is None:
        event = values[0] if str(values[1]).strip().casefold() in _WORDS_FOR_NO else values[1]
    require_known(event, values, "value", f"`{column.name}`")
    return values[1 - values.index(event)], values[values.index(event)]


def _sortable(values: pd.Series) -> pd.Series:
    return values.astype(str) if values.dtype == object else values


def maximise(
    x: np.ndarray, y: np.ndarray, offset: Any = 0.0, doubt: Any = None
) -> tuple[np.ndarray, float]:
    """The coefficients of greatest likelihood and their deviance, by Newton's method.

    A full step that moves no logit by as much as 1 proves that the maximum exists. `doubt` is
    called if that proof is slow to come.
    """
    sign = 2 * y - 1
    signed = np.multiply(x.T, sign, order="C")
    b = np.zeros(len(signed))
    margins = sign * offset  # each case's logit of the outcome that it had
    for count in range(_MOST_STEPS):
        if doubt and count == _STEPS_BEFORE_DOUBT:
            doubt()
        step = _newton_step(signed, margins)
        moves = step @ signed
        largest = max(moves.max(), -moves.min())
        if largest < 0.5:
            doubt = None
        # From 0 the likelihood is at its most curved, so that step cannot overshoot.
        elif margins.any():
            before = _deviance(margins)
            while _deviance(margins + moves) > before + 1e-9:
                step, moves = step / 2, moves / 2
        b += step
        margins += moves
        if largest < 1e-5:  # the error that is left is the square of this
            return b, _deviance(margins)
    raise UserError("The logistic model could not be fitted. Look for extreme predictor values.")


def _newton_step(signed: np.ndarray, margins: np.ndarray) -> np.ndarray:
    gradient, information = np.zeros(len(signed)), np.zeros((len(signed), len(signed)))
    for start in range(0, len(margins), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        odds = np.exp(margins[rows].clip(-300, 300))
        missed = 1 / (1 + odds)
        weighted = signed[:, rows] * missed
        gradient += weighted.sum(axis=1)
        information += (weighted * (odds * missed)) @ signed[:, rows].T
    return np.linalg.lstsq(information, gradient, rcond=1e-15)[0]


def _deviance(margins: np.ndarray) -> float:
    return float(2 * (np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0)).sum())


def read_logistic(fit: LogisticFit) -> LogisticModel:
    """A `LogisticModel`, from one or from a statsmodels fit that was made with a formula."""
    if isinstance(fit, LogisticModel):
        return fit
    source: Any = getattr(fit, "model", None)
    link = getattr(getattr(source, "family", None), "link", source)
    if type(link).__name__.lower() != "logit" or not hasattr(source, "formula"):
        raise UserError(
            "Expected a logistic fit, such as `smf.logit('y ~ x', data).fit()` or "
            "`formulas.logistic('y ~ x', data)`."
        )
    extras = [getattr(source, name, None) for name in ("freq_weights", "var_weights")]
    weighted = any(weights is not None and (weights != 1).any() for weights in extras)
    if weighted or fit.cov_type != "nonrobust" or getattr(source, "offset", None) is not None:
        raise UserError(
            "This fit has weights, an offset or robust errors, which cannot be read from it. For "
            "robust errors, use `formulas.logistic` with `robust=True` or `cluster=`."
        )
    return logistic(source.formula, pd.DataFrame(source.data.frame))

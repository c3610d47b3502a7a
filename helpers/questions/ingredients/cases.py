"""What a fit says of each case, and the plots in which one such column is taken for another."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from helpers.checking import Chart, Mistake
from helpers.questions.sample import Fit, Sample
from helpers.questions.working import Slip, pick

Axes = Mapping[str, Callable[[Sample], np.ndarray]]

FITTED, LEVERAGE, COOKS = "the fitted values", "the leverages", "Cook's distances"
PLAIN, STANDARDISED = "the plain residuals", "the standardised residuals"
STUDENTISED, REVERSED = "the studentised residuals", "fitted minus observed values"
SIZES, SQUARES, ROWS = "the sizes of the residuals", "the squared residuals", "the row numbers"
RESIDUALS = (PLAIN, STANDARDISED, STUDENTISED, REVERSED)

OTHER_AXIS = Slip("other_axis", "The {} axis shows {}. The question asks for {}.")
OTHER_RESIDUALS = Slip("other_residuals", "This uses {}. The question asks for {}.", 0.5)
NOT_RESIDUALS = Slip("not_residuals", "This uses {}. The assumption is about the residuals.")


def standardised(fit: Fit) -> np.ndarray:
    return fit.resid / (fit.sigma * np.sqrt(1 - fit.leverage))


def sd_without(fit: Fit) -> np.ndarray:
    """For each case, the residual standard error of the fit to all the others."""
    return np.sqrt((fit.ssr - fit.resid**2 / (1 - fit.leverage)) / (fit.df_resid - 1))


def studentised(fit: Fit) -> np.ndarray:
    return fit.resid / (sd_without(fit) * np.sqrt(1 - fit.leverage))


def cooks(fit: Fit) -> np.ndarray:
    return standardised(fit) ** 2 / len(fit.exog_names) * fit.leverage / (1 - fit.leverage)


def dffits(fit: Fit) -> np.ndarray:
    return studentised(fit) * np.sqrt(fit.leverage / (1 - fit.leverage))


def residuals(fit: Fit) -> np.ndarray:
    """The plain residuals, for a check of an assumption."""
    others = {
        NOT_RESIDUALS.about(f"`{fit.outcome}` itself"): fit.endog,
        NOT_RESIDUALS.about(FITTED): fit.fittedvalues,
        OTHER_RESIDUALS.about(STANDARDISED, PLAIN): lambda: standardised(fit),
        OTHER_RESIDUALS.about(STUDENTISED, PLAIN): lambda: studentised(fit),
    }
    return pick(fit.resid, others)


def columns(*names: str) -> dict[str, Callable[[Sample], np.ndarray]]:
    return {f"`{name}`": (lambda s, name=name: s[name]) for name in names}  # type: ignore[misc]


def axes_of(outcome: str, predictors: Sequence[str]) -> Axes:
    """All that students put on an axis when they plot this model."""
    measures: dict[str, Callable[[Fit], np.ndarray]] = {
        FITTED: lambda fit: fit.fittedvalues,
        PLAIN: lambda fit: fit.resid,
        STANDARDISED: standardised,
        STUDENTISED: studentised,
        REVERSED: lambda fit: -fit.resid,
        LEVERAGE: lambda fit: fit.leverage,
        COOKS: cooks,
        SIZES: lambda fit: np.abs(fit.resid),
        SQUARES: lambda fit: fit.resid**2,
        ROWS: lambda fit: np.arange(fit.nobs),
    }

    def of_fit(measure: Callable[[Fit], np.ndarray]) -> Callable[[Sample], np.ndarray]:
        return lambda s: measure(s.fit(outcome, predictors))

    return {name: of_fit(m) for name, m in measures.items()} | columns(outcome, *predictors)


def axis_mistakes(
    axes: Axes, x: str, y: str, *, on_x: Sequence[str], on_y: Sequence[str]
) -> list[Mistake]:
    """The plots of `y` against `x` in which one axis shows another of `axes`."""

    def chart(across: str, up: str) -> Any:
        return lambda s: Chart(axes[across](s), axes[up](s))

    def slip(direction: str, shown: str, asked: str) -> Slip:
        if shown in RESIDUALS and asked in RESIDUALS:
            return OTHER_RESIDUALS.about(shown, asked)
        return OTHER_AXIS.about(direction, shown, asked)

    return [
        *(slip("horizontal", other, x)(chart(other, y)) for other in on_x if other not in (x, y)),
        *(slip("vertical", other, y)(chart(x, other)) for other in on_y if other not in (x, y)),
    ]

"""Plots of a logistic model."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers import formulas
from helpers.plots import canvas
from helpers.plots.theme import PALETTE


def predicted_probabilities(
    fit: Any, variables: Sequence[str], *, figure: Figure | None = None
) -> canvas.Panels:
    """The probability of the event across each of these predictors, with its 95% interval."""
    fit = formulas.read_logistic(fit)
    model, panels = fit.linear, canvas.panels(len(variables), figure)
    for variable, ax in zip(variables, panels, strict=True):
        levels = model.factors.get(variable)
        x = canvas.span(model, variable) if levels is None else list(levels)
        found = formulas.predicted_probabilities(fit, {variable: x})
        p, low, high = (found[name] for name in ("probability", "ci_low", "ci_high"))
        if levels is None:
            ax.plot(x, p, color=PALETTE[0])
            ax.fill_between(x, low, high, color=PALETTE[0], alpha=0.2, linewidth=0)
        else:
            ax.errorbar(range(len(levels)), p, [p - low, high - p], fmt="o", capsize=3)
            canvas.level_ticks(ax, levels)
        ax.set_ylim(0, 1)
        canvas.finish(ax, canvas.name(model, variable), "Probability")
    return panels


def binned_residuals(fit: Any, *, ax: Axes | None = None) -> Axes:
    """The observed share of events less the predicted, in bins of the predicted probability."""
    fit = formulas.read_logistic(fit)
    p = pd.Series(fit.fitted)
    cases = pd.DataFrame({"p": p, "residual": fit.linear.y - p, "variance": p * (1 - p)})
    # Ties share a bin: in a file sorted by the outcome, splitting them would make a pattern.
    bins = cases.groupby(np.ceil(p.rank(pct=True) * min(fit.n**0.5 // 1.5 + 1, 40)))
    means = bins.mean()
    margin = 2 * np.sqrt(means["variance"] / bins.size())
    ax = canvas.axes(ax)
    ax.fill_between(means["p"], -margin, margin, color=PALETTE[0], alpha=0.12, linewidth=0)
    canvas.cloud(ax, means["p"], means["residual"])
    canvas.reference(ax)
    return canvas.finish(ax, "Predicted probability", "Observed share less predicted")

"""The logistic curve and its two coefficients."""

import numpy as np
from matplotlib.figure import Figure
from scipy.special import expit

from helpers import plots
from helpers.notebook.explore._panel import Explorer, slider

AGES = np.arange(20, 101)
MARKED = np.array([40, 50, 60, 70])


def logistic_curve() -> Explorer:
    """Draw one model of age twice: as a line of logits, and as a curve of probabilities."""

    def draw(figure: Figure, intercept: float, slope: float) -> None:
        left, right = figure.subplots(1, 2)
        logits = intercept + slope * MARKED
        left.plot(AGES, intercept + slope * AGES, color=plots.PALETTE[0])
        left.plot(MARKED, logits, "o", color=plots.PALETTE[1])
        left.set(xlabel="Age (years)", ylabel="Logit (log of the odds)", ylim=(-12, 12))
        left.set_title(f"Ten years multiply the odds by {np.exp(10 * slope):.2f}")

        right.plot(AGES, expit(intercept + slope * AGES), color=plots.PALETTE[0])
        right.plot(MARKED, expit(logits), "o", color=plots.PALETTE[1])
        for age, p in zip(MARKED, expit(logits), strict=True):
            right.annotate(f"{p:.2f}", (age, p), (-4, 6), textcoords="offset points", ha="right")
        right.set(xlabel="Age (years)", ylabel="Probability", ylim=(-0.03, 1.1))
        right.set_title("The same model as probabilities")

    return Explorer(
        draw,
        intercept=slider("Intercept", -12.0, 4.0, start=-7.2, step=0.2),
        slope=slider("Slope", -0.1, 0.25, start=0.12, step=0.01),
        alt="The logit rises with age in a straight line, and the probability in an S shape.",
    )

"""A logistic fit, and the steps between logits, odds and probabilities."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from helpers.errors import UserError
from helpers.questions.ingredients.arithmetic import WRONG_BASE
from helpers.questions.ingredients.distributions import NO_CRITICAL, ONE_SIDED_CRITICAL, TWO_FOR_T
from helpers.questions.ingredients.fits import ALONE, OTHER_COEFFICIENT, PREDICTOR_LEFT_OUT
from helpers.questions.sample import Fit, Sample
from helpers.questions.working import Slip, pick, step

Z_95 = 1.959963984540054

STRAIGHT_LINE = Slip(
    "straight_line",
    "This comes from a straight-line model. `smf.ols` fits one, and so does `smf.glm` without "
    "`family`. Use `smf.logit`.",
)
OTHER_OUTCOME = Slip(
    "other_outcome_modelled",
    "This is for the outcome being 0. The question is about its being 1. `smf.glm` makes this "
    "swap when the outcome holds words, or `True` and `False`.",
    0.5,
)
SHARES_OF_OUTCOME = Slip(
    "shares_of_the_outcome",
    "This uses the share of each outcome that is in a group. You need the share of each group "
    "that has the outcome.",
    rare=True,
)
SLOPE_FOR_RATIO = Slip(
    "logit_for_odds_ratio",
    "This is still in logits, the log of the odds. Which function gives an odds ratio?",
    0.5,
)
RATIO_FOR_SLOPE = Slip(
    "odds_ratio_for_logit", "These are odds ratios. The question asks for logits.", 0.5
)
PERCENT_CHANGE = Slip(
    "change_for_odds_ratio",
    "This is the change in the odds. An odds ratio of 1 means no change, so do not subtract 1.",
    0.5,
)
LOGIT_FOR_PROBABILITY = Slip(
    "logit_for_probability", "This is the logit. Turn it into odds, then into a probability.", 0.5
)
ODDS_FOR_PROBABILITY = Slip(
    "odds_for_probability", "These are the odds. The probability is odds / (1 + odds).", 0.5
)
OTHER_PROBABILITY = Slip(
    "other_probability", "This is the probability that the outcome is 0. Check the signs.", 0.5
)


class Logit:
    """A logistic fit to the design of a least squares one. `b` and `se` are dictionaries."""

    def __init__(self, design: Fit, reverse: bool = False) -> None:
        from helpers.formulas.logit import maximise

        def refuse() -> None:
            raise UserError(f"`{design.formula}` cannot be fitted: its outcomes are separated.")

        self.design, x = design, design.exog
        lengths = np.linalg.norm(x, axis=0)
        b, deviance = maximise(x / lengths, np.abs(reverse - design.endog), doubt=refuse)
        self.estimates, self.llf = b / lengths, -deviance / 2
        p = 1 / (1 + np.exp(-x @ self.estimates))
        self.cov = np.linalg.inv((x.T * (p * (1 - p))) @ x)
        self.b = design.by_term(self.estimates)
        self.se = design.by_term(np.sqrt(self.cov.diagonal()))

    def wald(self, terms: Sequence[str]) -> float:
        at = [self.design.exog_names.index(term) for term in terms]
        return self.estimates[at] @ np.linalg.solve(self.cov[np.ix_(at, at)], self.estimates[at])


def fit(s: Sample, outcome: str, terms: Sequence[str], *, reverse: bool = False) -> Logit:
    """The fit, with no slips on offer."""
    key = ("logit", outcome, tuple(terms), reverse)
    return s.remembered(key, lambda: Logit(s.fit(outcome, terms), reverse))


def model(s: Sample, outcome: str, terms: Sequence[str]) -> Any:
    """The fit, or one of those that get fitted in its place."""
    others: dict[Slip, Any] = {
        STRAIGHT_LINE: partial(s.fit, outcome, terms),
        OTHER_OUTCOME: partial(fit, s, outcome, terms, reverse=True),
    }
    for term in terms if len(terms) > 1 else ():
        fewer = [other for other in terms if other != term]
        others[PREDICTOR_LEFT_OUT.about(term)] = partial(fit, s, outcome, fewer)
    return pick(fit(s, outcome, terms), others)


def slope(fitted: Any, term: str) -> float:
    design = getattr(fitted, "design", fitted)
    others: dict[Slip, Any] = {
        OTHER_COEFFICIENT.about(name): b for name, b in fitted.b.items() if name != term
    }
    others[ALONE.about(term)] = lambda: fit(design.sample, design.outcome, [term]).b[term]
    return step(pick(fitted.b[term], others), "coefficient")


def ratio_of(logits: Any) -> Any:
    """The odds ratio for a difference in logits."""
    ratio = np.exp(logits)
    others = {
        SLOPE_FOR_RATIO: logits,
        PERCENT_CHANGE: [ratio - 1, 100 * (ratio - 1), 1 - ratio],
        WRONG_BASE: lambda: 10.0**logits,
    }
    return pick(ratio, others)


def probability(logit: Any) -> Any:
    odds = step(np.exp(logit))
    others = {
        LOGIT_FOR_PROBABILITY: logit,
        ODDS_FOR_PROBABILITY: odds,
        OTHER_PROBABILITY: 1 / (1 + odds),
    }
    return pick(odds / (1 + odds), others)


def critical_z() -> float:
    """The z that a 95% interval reaches to each side."""
    two = Slip(TWO_FOR_T.name, "This uses 2 as the critical value. It is 1.96.", TWO_FOR_T.credit)
    return pick(Z_95, {ONE_SIDED_CRITICAL: [1.6448536, 1.645], NO_CRITICAL: 1, two: 2})

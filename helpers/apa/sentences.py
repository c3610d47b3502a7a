"""Statistics as they stand in an APA sentence."""

import math
from typing import Any

from helpers import formulas
from helpers.apa.numbers import bounded, degrees, in_units, number, p_value
from helpers.apa.styled import Text, text
from helpers.errors import UserError
from helpers.formulas.guards import require_level


def p(value: float) -> Text:
    """p = .032, or p < .001."""
    written = p_value(value)
    return text("*p* {}", written if written[0] in "<>" else f"= {written}")


def f_test(statistic: Any, *df_and_p: float) -> Text:
    """F(2, 58) = 7.65, p = .001, from a test of `formulas` or from F, both df and p."""
    f, df_num, df_den, pvalue = _fields(statistic, df_and_p, "df_num", "df_den", "pvalue")
    return text("*F*({}, {}) = {}, {}", degrees(df_num), degrees(df_den), number(f), p(pvalue))


def t_test(statistic: Any, *df_and_p: float) -> Text:
    """t(58) = 2.10, p = .040, from a test of `formulas` or from t, df and p."""
    t, df, pvalue = _fields(statistic, df_and_p, "df", "pvalue")
    return text("*t*({}) = {}, {}", degrees(df), number(t), p(pvalue))


def chi_square(statistic: Any, *df_and_p: float) -> Text:
    """χ²(1) = 4.20, p = .040, from a test of `formulas` or from χ², df and p."""
    chi2, df, pvalue = _fields(statistic, df_and_p, "df", "pvalue")
    return text("χ²({}) = {}, {}", degrees(df), number(chi2), p(pvalue))


def interval(low: float, high: float, decimals: int = 2, *, level: float = 0.95) -> Text:
    """95% CI [0.12, 0.48]."""
    return text("{} [{}, {}]", ci_heading(level), number(low, decimals), number(high, decimals))


def ci_heading(level: float) -> str:
    require_level(level)
    return f"{100 * level:g}% CI"


def correlation(x: Any, y: Any) -> Text:
    """r(60) = .61, 95% CI [.42, .74], p < .001."""
    test = formulas.correlation_test(x, y)
    r, low, high = map(bounded, (test.r, test.ci_low, test.ci_high))
    return text("*r*({}) = {}, 95% CI [{}, {}], {}", degrees(test.df), r, low, high, p(test.pvalue))


def model_fit(fit: Any) -> Text:
    """R² = .50, adjusted R² = .47, F(3, 58) = 19.33, p < .001."""
    model = formulas.read_fit(fit)
    if not model.k:
        raise UserError("The model has no predictor, so there is no R² or F to report.")
    summary = formulas.fit_summary(model)
    shares = text("*R*² = {}, adjusted *R*² = {}", share(summary.r2), share(summary.adj_r2))
    if math.isnan(summary.f):  # as with fewer clusters than slopes
        return shares
    return text("{}, {}", shares, f_test(summary.f, summary.k, model.df_tests, summary.pvalue))


def r2_change(reduced: Any, full: Any) -> Text:
    """ΔR² = .13, F(2, 58) = 7.65, p = .001."""
    change = formulas.compare(reduced, full)
    return text("Δ*R*² = {}, {}", share(change.delta_r2), f_test(change))


def slope(fit: Any, column: str) -> Text:
    """b = 1.20, 95% CI [0.40, 2.00], t(58) = 3.00, p = .004."""
    test = formulas.slope_test(fit, column)
    b, _, low, high = in_units(test.estimate, test.se, test.ci_low, test.ci_high)
    return text("*b* = {}, 95% CI [{}, {}], {}", b, low, high, t_test(test))


def share(value: float) -> str:
    """A share of variance, with a third decimal where two would show .00 or 1.00."""
    return bounded(value, 3 if 0 < abs(value) < 0.005 or 0.995 <= value < 1 else 2)


def _fields(first: Any, rest: tuple[float, ...], *names: str) -> list[float]:
    names = ("statistic", *names)
    if not rest and all(hasattr(first, name) for name in names):
        return [getattr(first, name) for name in names]
    if len(rest) + 1 != len(names) or not all(math.isfinite(df) and df > 0 for df in rest[:-1]):
        raise UserError(f"Give one test result from `formulas`, or, in order: {', '.join(names)}.")
    return [first, *rest]

"""The estimates and tests of one fit. Every table and sentence of the report reads them here."""

import math
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg, special

from helpers import apa, formulas
from helpers.analysis.method import Method
from helpers.errors import UserError
from helpers.formulas.f_tests import against
from helpers.formulas.logit import maximise
from helpers.formulas.odds import z_columns
from helpers.formulas.robust import block_columns, wald_chi_square
from helpers.formulas.separation import refuse_separation

ALPHA = 0.05
_AS_GOOD_AS_NORMAL = 10**12  # degrees of freedom at which t is z


@dataclass(frozen=True)
class Test:
    """An F test, or a χ² test if it has no `df_den`."""

    statistic: float
    df: int
    df_den: int | None
    p: float

    @property
    def is_clear(self) -> bool:
        return bool(self.p < ALPHA)

    @property
    def text(self) -> apa.Text:
        if self.df_den is None:
            return apa.chi_square(self.statistic, self.df, self.p)
        return apa.f_test(self.statistic, self.df, self.df_den, self.p)


class Results:
    """A linear model, estimated by a method.

    `design` is the least squares model of the rows and columns. `model` is the same with the
    method's own coefficients and covariance, so that every function of `formulas` follows it.
    """

    def __init__(self, design: formulas.Model, method: Method) -> None:
        self.design, self.method = design, method
        self.model = self._estimated()

    def _estimated(self) -> formulas.Model:
        if self.method.cluster is not None:
            return formulas.with_clustered_errors(self.design, self.method.cluster)
        return formulas.with_robust_errors(self.design) if self.method.robust else self.design

    def _refitted(self, design: formulas.Model) -> "Results":
        return Results(design, self.method)

    @cached_property
    def coefficients(self) -> pd.DataFrame:
        """`b`, `se`, `t`, `p`, `ci_low` and `ci_high`, on the model's own scale."""
        return formulas.coefficients(self.model).drop(columns="beta")

    def coefficient_text(self, column: str) -> apa.Text:
        return apa.slope(self.model, column)

    @cached_property
    def overall(self) -> Test | None:
        """The test of all the slopes, where there is one."""
        if self.design.k and len(self.design.predictors) == self.design.k:
            with suppress(UserError):
                return self._test(self._evidence(self.design.predictors), self.design.k)
        return None

    @cached_property
    def unaliased(self) -> formulas.Model:
        """The design without its wholly aliased terms, which would leave others untestable."""
        design = self.design
        spans = {term: span for term, span in design.spans.items() if design.terms[term]}
        return design if spans == design.spans else replace(design, spans=spans)

    @cached_property
    def anova(self) -> pd.DataFrame:
        return formulas.anova_type2(self.unaliased)

    @cached_property
    def term_tests(self) -> dict[str, Test]:
        """The Type II test of each term that has one: given all terms that do not contain it."""
        model, tests = self.unaliased, {}
        pieces = {term: set(codes) for term, codes in model.term_pieces.items()}
        for term, own in model.terms.items():
            row = self.anova.loc[term]
            if self.method.uses_sums_of_squares and row["df"]:
                tests[term] = Test(row["f"], int(row["df"]), model.df_residual, row["p"])
            elif row["df"] == len(own):
                higher = [c for t in pieces if pieces[term] < pieces[t] for c in model.terms[t]]
                with suppress(UserError):
                    gain = self._evidence([*own, *higher]) - self._evidence(higher)
                    tests[term] = self._test(gain, len(own))
        return tests

    def _evidence(self, columns: Any) -> float:
        """χ² for the hypothesis that these coefficients are 0."""
        if not columns:
            return 0.0
        return wald_chi_square(self.model.b, self.model.cov, block_columns(self.design, columns))

    def _test(self, chi_square: float, df: int) -> Test:
        f, df_den = max(chi_square, 0) / df, self.model.df_tests
        return Test(f, df, df_den, special.fdtrc(df, df_den, f))

    def gain_over(self, reduced: "Results") -> Test:
        """Test this model against one that is nested in it."""
        small, large = reduced.design, self.design
        if self.method.uses_sums_of_squares:
            test = against(large, small.ss_residual, small.rank)
            return Test(test.statistic, test.df_num, test.df_den, test.pvalue)
        # The reduced model may code its columns otherwise, so test the directions that it lacks.
        held = large.q.T @ small.q
        lacking = linalg.svd(held)[0][:, small.rank :].T @ large.r
        b, cov = lacking @ self.model.b, lacking @ self.model.cov @ lacking.T
        return self._test(wald_chi_square(b, cov, list(range(len(b)))), len(b))

    def test_of_adding(self, columns: np.ndarray) -> Test:
        """Test further columns, such as the square of the fitted values."""
        return self._refitted(self.design.with_columns(columns)).gain_over(self)

    def without(self, cases: pd.Index) -> "Results":
        """The same columns fitted to the other rows, so that centres and references stay."""
        design, kept = self.design, ~self.design.rows.isin(cases)
        by_row = {name: getattr(design, name) for name in ("y", "design", "rows", "positions")}
        weights = None if design.weights is None else design.weights[kept]
        fewer = {name: values[kept] for name, values in by_row.items()}
        return self._refitted(replace(design, weights=weights, **fewer))


class LogisticResults(Results):
    """A logistic model. `model` holds its coefficients in log odds, with z tests."""

    def __init__(self, fit: formulas.LogisticModel, method: Method) -> None:
        self.fit = fit
        super().__init__(fit.linear, method)

    def _estimated(self) -> formulas.Model:
        model = copy(self.design)
        for cached in ("cov", "fitted"):
            vars(model).pop(cached, None)
        model.b, model.robust_cov, model.df_robust = self.fit.b, self.fit.cov, _AS_GOOD_AS_NORMAL
        return model

    def _refitted(self, design: formulas.Model) -> "LogisticResults":
        b, deviance = maximise(
            design.q, design.y, doubt=lambda: refuse_separation(design, design.outcome)
        )
        fit = replace(self.fit, linear=design, b=design.r_inverse @ b, deviance=deviance)
        return LogisticResults(fit, self.method)

    @cached_property
    def summary(self) -> formulas.LogisticSummary:
        """The measures of fit, none of which depends on the standard errors."""
        return formulas.logistic_summary(replace(self.fit, robust=False, cluster=None))

    @cached_property
    def coefficients(self) -> pd.DataFrame:
        tests = z_columns(self.fit.b, np.sqrt(self.fit.cov.diagonal()), 0.95)
        table = pd.DataFrame({"b": self.fit.b, **tests}, self.design.columns)
        return table.rename(columns={"z": "t"})

    def coefficient_text(self, column: str) -> apa.Text:
        row = self.coefficients.loc[column]
        ratios = odds_cells(row["b"], row["ci_low"], row["ci_high"])
        z, p = apa.number(row["t"]), apa.p(row["p"])
        return apa.text("*OR* = {}, 95% CI [{}, {}], *z* = {}, {}", *ratios, z, p)

    def _evidence(self, columns: Any) -> float:
        return formulas.logistic_block_test(self.fit, columns).statistic if columns else 0.0

    def _test(self, chi_square: float, df: int) -> Test:
        chi_square = max(chi_square, 0)
        return Test(chi_square, df, None, special.chdtrc(df, chi_square))

    def gain_over(self, reduced: Results) -> Test:
        if self.method.is_sandwich or not isinstance(reduced, LogisticResults):
            return super().gain_over(reduced)
        df = self.design.rank - reduced.design.rank
        return self._test(reduced.fit.deviance - self.fit.deviance, df)


def odds_cells(b: float, low: float, high: float) -> list[str]:
    """An odds ratio and its limits from their logarithms, with decimals enough to differ from 1."""
    with np.errstate(over="ignore"):
        ratios = np.exp([b, low, high])
    decimals = max(apa.decimals_for(ratios[0]), apa.decimals_for(b, high - low) - 1)
    return [apa.number(math.nan if math.isnan(b) else ratio, decimals) for ratio in ratios]


def estimate(code: str, frame: pd.DataFrame, method: Method) -> Results:
    """Fit a checked formula to checked data."""
    if not method.logistic:
        model = formulas.ols_model(code, frame, weights=method.weights)
        return Results(formulas.read_fit(model), method)
    errors: dict[str, Any] = {"robust": method.robust, "cluster": method.cluster}
    return LogisticResults(formulas.logistic(code, frame, event=method.event, **errors), method)

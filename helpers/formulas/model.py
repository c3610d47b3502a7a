"""A linear model, factorised once, from which every statistic is worked out."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import solve_triangular

from helpers.errors import UserError
from helpers.formulas import qr, syntax
from helpers.formulas.names import in_words, labels_of
from helpers.formulas.terms import Coefficient, Term, term_of_column, terms_of_design
from helpers.messages import listed


@dataclass(eq=False, repr=False)
class Model:
    """What `read_fit` returns. Treat it as read-only.

    Attributes
    ----------
    outcome, formula : str
        `formula` is None for a model fitted to arrays.
    n, k, rank, df_residual : int
        Cases, predictors, coefficients estimated, and n - rank.
    columns, predictors, aliased : tuple of str
        Columns estimated; the same without the intercept; columns dropped as redundant.
    terms : dict
        Each term's estimated columns: main effects first, otherwise in the order written.
    term_info, column_info : dict
        Each `Term`, and each column's `Coefficient`: its variables, levels, reference and label.
    x, y, b, cov, fitted, residuals, leverage : ndarray
    rows, positions : Index, ndarray
        Labels of the rows used, and their positions from 0 in the data given.
    data : DataFrame
        The rows used.
    variables, factors, numeric
        Data columns among the predictors; the levels of those that are groups; the rest.
    notes : tuple of str
        What a reader of any result should be told.
    """

    outcome: str
    y: np.ndarray
    design: np.ndarray  # every column, aliased or not, the intercept first
    names: tuple[str, ...]
    spans: dict[str, list[int]]  # each term's columns of `design`
    intercept: list[int]  # [0], or [] if no column is constant
    rows: pd.Index
    positions: np.ndarray
    weights: np.ndarray | None = None
    n_dropped: int = 0
    formula: str | None = None
    spec: Any = None  # patsy's recipe for the design
    frame: Any = None
    robust_cov: np.ndarray | None = None
    cov_type: str | None = None  # statsmodels' name for `robust_cov`
    df_robust: int | None = None
    remarks: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.n = len(self.y)
        if len(self.names) > self.n:
            raise self._too_few_cases()
        self.root_weights = None if self.weights is None else np.sqrt(self.weights)
        # Its columns are the design's, then a column of ones, then y.
        self.triangle = qr.triangle(self.design, np.ones(self.n), self.y, scale=self.root_weights)
        if not np.isfinite(self.triangle).all():
            raise UserError(
                "The model's data hold missing or infinite values. Drop the incomplete rows "
                "(`missing='drop'`, or fit with a formula), and look for a log of 0."
            )
        self.ones = len(self.names)
        self.kept, small = qr.solve(self.triangle, range(self.ones))
        self.rank = len(self.kept)
        self.df_residual = self.n - self.rank
        if self.rank == 0:
            raise UserError("The model has no column that can be estimated. Add a predictor.")
        if self.df_residual < 1:
            raise self._too_few_cases()
        # A full set of dummies holds the constant without a column for it.
        self.has_intercept = self.ones not in qr.solve(self.triangle, [*self.kept, self.ones])[0]
        self.k = self.rank - self.has_intercept
        self.r = small[:-1, :-1]
        self.b = solve_triangular(self.r, small[:-1, -1])
        self.ss_residual = float(small[-1, -1] ** 2)
        self.ss_total = self.fit_columns([])[0]
        self.ss_regression = max(self.ss_total - self.ss_residual, 0.0) if self.k else 0.0
        self.ms_residual = self.ss_residual / self.df_residual
        self.sigma = self.ms_residual**0.5
        if np.ptp(self.y) == 0 and (self.has_intercept or self.y[0] == 0):
            raise UserError(f"`{self.outcome}` is the same in every row: nothing to explain.")
        self.r2 = self.ss_regression / self.ss_total
        self.columns = tuple(self.names[j] for j in self.kept)
        self.predictors = self.columns[len(self.intercept) :]
        self.aliased = tuple(name for j, name in enumerate(self.names) if j not in self.kept)
        self.terms = {
            term: tuple(self.names[j] for j in span if j in self.kept)
            for term, span in self.spans.items()
        }

    def _too_few_cases(self) -> UserError:
        return UserError(
            f"{self.n} cases cannot test {len(self.names)} coefficients: no residual degrees of "
            "freedom are left. Use fewer predictors. Is a column of numbers stored as text, or an "
            "id used as a group?"
        )

    def __repr__(self) -> str:
        return f"Model({self.label}, n={self.n}, k={self.k})"

    @property
    def label(self) -> str:
        return self.formula or self.formula_of(self.spans)

    def formula_of(self, terms: Iterable[str]) -> str:
        """The formula of the model with only these terms."""
        right = [*([] if self.intercept else ["0"]), *terms]
        return f"{self.outcome} ~ {' + '.join(right) or 1}"

    def fit_columns(self, columns: Iterable[int]) -> tuple[float, int]:
        """SS_residual and rank of the model with only these columns, and the intercept if any."""
        kept, small = qr.solve(self.triangle, [*[self.ones] * self.has_intercept, *columns])
        return float(small[-1, -1] ** 2), len(kept)

    def fit_terms(self, terms: Iterable[str]) -> tuple[float, int]:
        """SS_residual and rank of the model with only these terms."""
        return self.fit_columns(j for term in terms for j in self.spans[term])

    def with_columns(self, columns: np.ndarray) -> "Model":
        """The model with further columns, which belong to no term, so as to test them."""
        design = np.column_stack([self.design, columns])
        added = (f"added {j}" for j in range(self.ones, design.shape[1]))
        larger = replace(self, design=design, names=(*self.names, *added))
        if larger.rank == self.rank:
            raise UserError("The model already fits a mean to each combination of its predictors.")
        return larger

    def weighted(self, values: np.ndarray) -> np.ndarray:
        """Each row times the root of its weight."""
        return values if self.root_weights is None else (values.T * self.root_weights).T

    @cached_property
    def notes(self) -> tuple[str, ...]:
        notes = [*(syntax.slips(self.formula) if self.formula else ()), *self.remarks]
        if self.n_dropped:
            reason = "missing values" + ("" if self.weights is None else " or a weight of 0")
            total = self.n + self.n_dropped
            notes.append(f"{self.n_dropped} of {total} rows were left out for {reason}.")
        if self.aliased:
            notes.append(
                f"{listed(self.aliased)} dropped: an exact combination of earlier columns, so "
                "their separate slopes cannot be told apart."
            )
        return (*notes, *self.notes_on_fit)

    @property
    def notes_on_fit(self) -> tuple[str, ...]:
        notes = []
        if not self.has_intercept:
            notes.append(
                "With no intercept, sums of squares are taken about 0, not the mean. Do not "
                "compare this R² with that of a model that has one."
            )
        if self.is_perfect:
            notes.append("The fit is perfect, so standard errors and tests are rounding error.")
        return tuple(notes)

    @cached_property
    def is_perfect(self) -> bool:
        return self.ss_residual <= 1e-28 * float(self.triangle[:, -1] @ self.triangle[:, -1])

    @cached_property
    def x(self) -> np.ndarray:
        return self.design[:, self.kept] if self.aliased else self.design

    @cached_property
    def r_inverse(self) -> np.ndarray:
        return qr.inverse(self.r)

    @cached_property
    def xtx_inverse(self) -> np.ndarray:
        return self.r_inverse @ self.r_inverse.T

    @cached_property
    def cov(self) -> np.ndarray:
        return self.ms_residual * self.xtx_inverse if self.robust_cov is None else self.robust_cov

    @property
    def df_tests(self) -> int:
        return self.df_robust or self.df_residual

    @cached_property
    def fitted(self) -> np.ndarray:
        return self.x @ self.b

    @cached_property
    def residuals(self) -> np.ndarray:
        return self.y - self.fitted

    @cached_property
    def weighted_residuals(self) -> np.ndarray:
        return self.weighted(self.residuals)

    @cached_property
    def q(self) -> np.ndarray:
        """Orthonormal columns with X = QR, so that the hat matrix is QQ'."""
        return self.weighted(self.x @ self.r_inverse)

    @cached_property
    def leverage(self) -> np.ndarray:
        """The hat matrix's diagonal; exactly 1 where it is within rounding error of 1."""
        leverage = np.einsum("ij,ij->i", self.q, self.q)
        condition = np.linalg.cond(self.r / np.linalg.norm(self.r, axis=0))
        leverage[leverage > 1 - max(1e-13, 1e-14 * condition)] = 1
        return leverage

    @cached_property
    def centred(self) -> np.ndarray:
        """The triangle's columns for [predictors, y], each centred at its (weighted) mean."""
        columns = [*self.kept[len(self.intercept) :], -1]
        return qr.without(self.triangle[:, columns], self.triangle[:, self.ones])

    @cached_property
    def data(self) -> pd.DataFrame:
        if self.frame is None:
            data = pd.DataFrame(self.design, self.rows, self.names).iloc[:, len(self.intercept) :]
            return data.assign(**{self.outcome: self.y})
        if self.frame.index.equals(self.rows):
            return self.frame
        if self.frame.index.is_unique and self.rows.isin(self.frame.index).all():
            return self.frame.loc[self.rows]
        if self.positions[-1] < len(self.frame):
            used = self.frame.iloc[self.positions]
            if used.index.equals(self.rows):
                return used
        raise UserError("The data frame has lost rows since the model was fitted. Fit it again.")

    @cached_property
    def labels(self) -> dict[str, str]:
        if self.frame is None:
            return {name: name for name in (*self.names[len(self.intercept) :], self.outcome)}
        return labels_of(self.frame)

    @cached_property
    def term_info(self) -> dict[str, Term]:
        if self.spec is None:
            return {term: term_of_column(term, self.labels) for term in self.spans}
        terms = terms_of_design(self.spec, self.labels)
        return {term: terms[term] for term in self.spans}

    @cached_property
    def column_info(self) -> dict[str, Coefficient]:
        found = {self.names[j]: Coefficient(self.names[j], ()) for j in self.intercept}
        return found | {c.name: c for term in self.term_info.values() for c in term.coefficients}

    @cached_property
    def outcome_label(self) -> str:
        if self.formula is None:
            return self.labels.get(self.outcome, self.outcome)
        return in_words(syntax.expression(syntax.pieces(self.formula)[0]), self.labels)

    def label_of(self, name: str) -> str:
        """The outcome, a variable, a term or a coefficient in the words of the data's labels."""
        if name == self.outcome:
            return self.outcome_label
        known = self.term_info.get(name) or self.column_info.get(name)
        return self.labels.get(name) or (known.label if known else name)

    @cached_property
    def term_pieces(self) -> dict[str, list[str]]:
        """The code of the expressions that are multiplied in each term."""
        return {t.name: [each.code for each in t.expressions] for t in self.term_info.values()}

    @cached_property
    def term_variables(self) -> dict[str, list[str]]:
        """The data columns that each term is made from."""
        return {name: list(term.variables) for name, term in self.term_info.items()}

    @cached_property
    def variables(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(v for used in self.term_variables.values() for v in used))

    @cached_property
    def factors(self) -> dict[str, tuple[Any, ...]]:
        found: dict[str, tuple[Any, ...]] = {}
        for factor, info in self.spec.factor_infos.items() if self.spec else ():
            if info.type != "categorical":
                continue
            for name in set(syntax.expression(factor.code).variables) & set(self.variables):
                present = self.data[name].unique()
                if (seen := set(present)) <= set(info.categories):
                    found[name] = tuple(v for v in info.categories if v in seen)
                elif present.dtype.kind not in "iuf":
                    found[name] = tuple(pd.Series(present).sort_values())
        return {name: found[name] for name in self.variables if name in found}

    @property
    def numeric(self) -> tuple[str, ...]:
        return tuple(name for name in self.variables if name not in self.factors)

"""The tables of a regression paper."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from helpers import formulas
from helpers.apa.grid import Row
from helpers.apa.numbers import (
    UNDEFINED,
    bounded,
    decimals_for,
    degrees,
    in_units,
    number,
    p_value,
    stars,
)
from helpers.apa.sentences import ci_heading, model_fit, share
from helpers.apa.styled import Text, listed, text
from helpers.apa.table import Table
from helpers.errors import UserError, did_you_mean
from helpers.formulas import guards, names
from helpers.formulas.terms import level_text
from helpers.messages import counted

STARS_NOTE = Text(" ").join(
    Text("*" * count, text("*p*\u00a0<\u00a0{}.", level))
    for count, level in enumerate((".05", ".01", ".001"), start=1)
)
LIMITS_NOTE = text("CI = confidence interval; *LL* = lower limit; *UL* = upper limit")
_SUMS_OF_SQUARES = {
    1: "Type I sums of squares: each term is adjusted for the terms above it",
    2: "Type II sums of squares: each term is adjusted for all terms that do not contain it",
    3: "Type III sums of squares, with effect coding: each term is adjusted for all the others",
}


def headings(*templates: str) -> list[Text]:
    return [text(template) for template in templates]


def correlation_table(
    data: pd.DataFrame,
    columns: Sequence[str] | None = None,
    *,
    title: str | None = None,
    tests: bool = True,
) -> Table:
    """Means, standard deviations and correlations, on the rows complete on all `columns`.

    Without `columns`, every numeric column is shown. `tests=False` leaves out the stars.
    """
    numeric = list(data.select_dtypes(["number", "bool"]).columns)
    columns = numeric if columns is None else guards.names(columns)
    for column in columns:
        if column not in numeric:
            raise UserError(
                f"The data have no numeric column `{column}`.{did_you_mean(column, numeric)}"
            )
    if len(columns) < 2:
        raise UserError("A correlation table needs at least two numeric columns.")
    complete = data[columns].dropna().astype(float)
    described = formulas.describe(complete)
    r, pvalues = formulas.correlation_matrix(complete), formulas.correlation_pvalues(complete)
    labels = names.labels_of(data)
    rows = [
        Row(
            [
                f"{place + 1}. {labels[column]}",
                *in_units(*described.loc[column, ["mean", "sd"]]),
                *(
                    bounded(r.at[column, other]) + stars(pvalues.at[column, other]) * tests
                    for other in columns[:place]
                ),
                UNDEFINED,
            ]
        )
        for place, column in enumerate(columns)
    ]
    return Table(
        title or "Means, Standard Deviations and Correlations",
        [*headings("Variable", "*M*", "*SD*"), *map(str, range(1, len(columns)))],
        rows,
        _note(_sample(len(complete), len(data) - len(complete)), tests and STARS_NOTE),
    )


def regression_table(
    fit: Any, *, level: float = 0.95, robust: bool = False, title: str | None = None
) -> Table:
    """Each coefficient with its standard error, interval, β, t, p and sr².

    With `robust=True` the standard errors, intervals and tests are HC3.
    """
    model = formulas.read_fit(fit)
    table = formulas.coefficients(fit, level=level, robust=robust)
    # Correlations are about the means, so they need an intercept.
    defined = model.intercept and model.k
    unique = formulas.partial_correlations(fit)["semipartial2"] if defined else pd.Series()
    cells = {
        column: [
            *in_units(row.b, row.se, row.ci_low, row.ci_high),
            _blank_or(bounded, row.beta),
            number(row.t),
            p_value(row.p),
            _blank_or(lambda value: bounded(value, 3), unique.get(column, math.nan)),
        ]
        for column, row in table.iterrows()
    }
    return Table(
        title or f"Regression Coefficients for {model.outcome_label}",
        headings("Predictor", "*b*", "*SE*", "*LL*", "*UL*", "β", "*t*", "*p*", "*sr*²"),
        list(coefficient_rows(model, cells)),
        _note(
            sample_note(model),
            model_fit(fit) + "." if model.k and not robust else "",
            errors_note("HC3" if robust else model.cov_type),
            *_model_notes(model),
            text(
                "{}; β = standardised slope; *sr*² = squared semipartial correlation.", LIMITS_NOTE
            ),
        ),
        ["", "", "", *[ci_heading(level)] * 2, "", "", "", ""],
    )


def hierarchical_table(
    fits: Sequence[Any] | Mapping[str, Any], *, level: float = 0.95, title: str | None = None
) -> Table:
    """Nested models, step by step: the coefficients, R² and the change in R² of each."""
    steps = formulas.hierarchical(fits)
    models = list(map(formulas.read_fit, fits.values() if isinstance(fits, Mapping) else fits))
    rows = []
    for (name, step), model in zip(steps.iterrows(), models, strict=True):
        change = share(step.delta_r2) + stars(step.p_change)
        rows.append(Row([str(name), *[""] * 5, share(step.r2) + stars(step.p), change]))
        cells = {}
        for column, row in formulas.coefficients(model, level=level).iterrows():
            b, *spread = in_units(row.b, row.se, row.ci_low, row.ci_high)
            cells[column] = [b + stars(row.p), *spread, _blank_or(bounded, row.beta)]
        rows += [Row(row.cells, row.indent + 1) for row in coefficient_rows(model, cells)]
    last = models[-1]
    return Table(
        title or f"Hierarchical Regression of {last.outcome_label}",
        headings("Predictor", "*b*", "*SE*", "*LL*", "*UL*", "β", "*R*²", "Δ*R*²"),
        rows,
        _note(sample_note(last), *_model_notes(last), LIMITS_NOTE + ".", STARS_NOTE),
        ["", "", "", *[ci_heading(level)] * 2, "", "", ""],
    )


def anova_table(fit: Any, *, ss_type: int | None = None, title: str | None = None) -> Table:
    """Regression, residual and total; or, with `ss_type` 1, 2 or 3, a test of each term."""
    if ss_type is not None and ss_type not in _SUMS_OF_SQUARES:
        raise UserError(f"`ss_type` is {ss_type!r}, but it must be 1, 2 or 3.")
    model = formulas.read_fit(fit)
    table = getattr(formulas, f"anova_type{ss_type}" if ss_type else "anova_table")(fit)
    decimals = decimals_for(model.ms_residual)
    # Decimals add nothing to sums of squares in the millions.
    decimals = 0 if model.ms_residual >= 1e4 else decimals
    rows = []
    for source, row in table.iterrows():
        cells = [model.label_of(source), number(row.ss, decimals), degrees(row.df)]
        if ss_type or source != "Total":
            cells.append(number(row.ms, decimals))
        if not math.isnan(row.f):
            size = formulas.partial_eta_squared(row.ss, model.ss_residual)
            cells += [number(row.f), p_value(row.p), bounded(size, 3)]
        rows.append(Row(cells))
    effect = "Partial η²" if ss_type else "*R*²"
    return Table(
        title or f"Analysis of Variance for {model.outcome_label}",
        headings("Source", "*SS*", "*df*", "*MS*", "*F*", "*p*", effect),
        rows,
        _note(
            sample_note(model),
            ss_type and f"{_SUMS_OF_SQUARES[ss_type]}.",
            model.weights is not None and "The sums of squares are weighted.",
        ),
    )


def coefficient_rows(model: Any, cells: Mapping[str, Sequence[str]]) -> Iterator[Row]:
    """A row of `cells` for each design column, a factor's levels indented under its name."""
    if model.intercept:
        yield Row(["Intercept", *cells[model.columns[0]]])
    for term, columns in model.terms.items():
        if len(columns) == 1:
            yield Row([model.column_info[columns[0]].label, *cells[columns[0]]])
        elif columns:
            yield Row([model.term_info[term].label])
            for column in columns:
                levels = (part.level_label for part in model.column_info[column].parts)
                yield Row([" × ".join(filter(None, levels)), *cells[column]], indent=1)


def errors_note(cov_type: str | None) -> str:
    if cov_type is None:
        return ""
    if cov_type == "cluster":
        return "Standard errors are cluster-robust."
    kind = "heteroscedasticity-consistent" if cov_type.startswith("HC") else "robust"
    return f"Standard errors are {kind} ({cov_type})."


def _model_notes(model: Any) -> Iterator[str]:
    if model.weights is not None:
        yield "The fit is by weighted least squares."
    if not model.has_intercept:
        yield text("The model has no intercept, so *R*² measures variation about zero.")
    yield from coding_notes(model)


def coding_notes(model: Any) -> Iterator[str]:
    """What each set of groups is compared with, and which columns have no coefficient."""
    parts = [part for column in model.columns for part in model.column_info[column].parts]
    for label, coding, reference in dict.fromkeys((p.label, p.coding, p.reference) for p in parts):
        if coding == "dummy":
            yield f"The reference category of {label} is {level_text(reference)}."
        elif coding.endswith("effect"):
            mean = "unweighted" if coding == "effect" else "weighted"
            yield f"Each category of {label} is compared with the {mean} mean of all of them."
    if model.aliased:
        dropped = listed(model.column_info[column].label for column in model.aliased)
        yield text("Left out because the other predictors determine it exactly: {}.", dropped)


def sample_note(model: Any) -> Text:
    # A case with a weight of 0 is left out too, though it is complete.
    return _sample(model.n, model.n_dropped, "incomplete case" if model.weights is None else "case")


def _sample(n: int, dropped: int, kind: str = "incomplete case") -> Text:
    left_out = f" ({counted(dropped, kind)} left out)" if dropped else ""
    return text("*N* = {}{}.", f"{n:,}", left_out)


def _note(*sentences: Any) -> Text:
    return Text(" ").join(filter(None, sentences))


def _blank_or(write: Any, value: float) -> str:
    return "" if math.isnan(value) else write(value)

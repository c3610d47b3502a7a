"""From a user's data and formula to a checked, fitted study."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from helpers import formulas
from helpers.analysis import cautions, columns
from helpers.analysis.method import Method
from helpers.analysis.results import Results, estimate
from helpers.analysis.source import Source, open_source
from helpers.analysis.study import Cases, Study
from helpers.errors import UserError
from helpers.formulas.guards import require_known
from helpers.formulas.language import Formula, mentions, translate
from helpers.formulas.terms import level_text


def prepare(
    data: pd.DataFrame | str | Path,
    typed: str,
    reduced: str | None,
    method: Method,
    reading: dict[str, Any],
) -> Study:
    def is_needed(column: str) -> bool:
        return column in method.columns or mentions(f"{typed} {reduced or ''}", column)

    source = open_source(data, is_needed, reading, weighted=method.weights is not None)
    try:
        formula = _checked(typed, source.columns, method)
    except UserError as error:
        raise source.refusal(error) from None
    used = list(dict.fromkeys([*formula.columns, *method.columns]))
    source.require_no_doubt(used)
    try:
        frame, cases = _cases(source, used, method)
        frame = columns.typed_columns(frame, formula, method, source)
    except UserError as error:
        raise source.refusal(error, used) from None
    columns.require_numbers_in_calculations(frame, formula)
    columns.require_within_limits(frame, formula)
    if method.event is not None:
        method = replace(method, event=_event(method.event, frame, formula.columns[0]))
    results = estimate(formula.code, frame, method)
    columns.require_cases_on_both_sides(results.design)

    smaller = None
    if reduced is not None:
        left = formula.outcomes[0].code
        smaller = translate(reduced, source.columns, outcome=left, besides=method.columns)
    notes = (
        *source.notes_on(used),
        *cautions.of_data(results.design, formula.columns, from_file=source.file is not None),
        *formula.notes,
        *cautions.of_model(results),
    )
    nested = _fit_reduced(smaller, formula, frame, results) if smaller else None
    return Study(cases, formula, results, smaller, nested, notes)


def _checked(typed: str, names: list[str], method: Method) -> Formula:
    formula = translate(typed, names, besides=method.columns)
    for name in method.columns:
        require_known(name, names, "column", "The data set")
    if len(formula.outcomes) > 1:
        raise UserError(f"`{typed}` needs one outcome to the left of `~`, as in `y ~ x`.")
    if not (formula.outcomes and formula.outcomes[0].variables):
        raise UserError(f"`{typed}` has no outcome. Name it to the left of `~`.")
    if not formula.predictors:
        raise UserError(f"`{typed}` has no predictor. Name at least one to the right of `~`.")
    if (outcome := formula.outcomes[0]) in formula.predictors:
        raise UserError(f"`{outcome.code}` is on both sides of `~`. Remove it from the predictors.")
    return formula


def _cases(source: Source, used: list[str], method: Method) -> tuple[pd.DataFrame, Cases]:
    """The model's columns, with the outcome missing in every row that will not be used."""
    frame = source.frame[used].copy(deep=False)
    about, frame.attrs = frame.attrs, {}
    gaps = frame.isna()
    complete = usable = ~gaps.any(axis=1)
    if method.weights is not None:
        usable = complete & (columns.weights(frame[method.weights]) != 0)
    if usable.sum() < 3:
        counts = gaps.sum()
        cause = f" `{counts.idxmax()}` is missing in {counts.max():,}." if counts.any() else ""
        raise UserError(
            f"Too few rows: only {usable.sum()} of {len(frame):,} are complete on the model's "
            f"columns.{cause} A model needs more rows than coefficients."
        )
    if not usable.all():
        frame[used[0]] = frame[used[0]].where(usable)
    cases = Cases(
        source.file,
        about.get("rows_above", 0),
        len(frame),
        {name: int(count) for name in used if (count := gaps[name].sum())},
        incomplete=int((~complete).sum()),
        weightless=int((complete & ~usable).sum()),
    )
    for kind in ("labels", "value_labels"):
        frame.attrs[kind] = {k: v for k, v in about.get(kind, {}).items() if k in used}
    return frame, cases


def _event(typed: Any, frame: pd.DataFrame, outcome: str) -> Any:
    """The outcome's value that the user named, perhaps as text or by its code."""
    spelt = {
        level_text(code): label
        for code, label in frame.attrs["value_labels"].get(outcome, {}).items()
    }
    values = {level_text(value): value for value in frame[outcome].dropna().unique().tolist()}
    name = level_text(typed)
    return values.get(name, values.get(spelt.get(name, name), typed))


def _fit_reduced(smaller: Formula, formula: Formula, frame: pd.DataFrame, full: Results) -> Results:
    for name in smaller.columns:
        if name not in formula.columns:
            raise UserError(
                f"The reduced model has `{name}`, which the full model lacks, so the two are not "
                "nested. Are the formulas swapped?"
            )
    reduced = estimate(smaller.code, frame.iloc[full.design.positions], full.method)
    formulas.compare(reduced.design, full.design)
    return reduced

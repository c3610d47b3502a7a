"""Checks of the columns that a model uses: their kinds, and the size of the design."""

import math

import numpy as np
import pandas as pd

from helpers import formulas
from helpers.analysis.method import Method
from helpers.analysis.source import Source
from helpers.datasets.files.labelled import as_categories
from helpers.errors import UserError
from helpers.formulas.language import Formula, code_of
from helpers.formulas.syntax import Expression
from helpers.formulas.terms import level_text
from helpers.messages import listed

MOST_LEVELS = 50
MOST_COEFFICIENTS = 200
MOST_DESIGN_CELLS = 40_000_000


def typed_columns(
    frame: pd.DataFrame, formula: Formula, method: Method, source: Source
) -> pd.DataFrame:
    """Numbers as floats and groups as categories, or an error that says why a column is neither."""
    outcome, from_file = formula.outcomes[0], source.file is not None
    _require_suitable(outcome, method)
    grouped = {*source.as_groups, *(each.grouped_column for each in formula.predictors)}
    # `C(g) + I(g > 2)` needs the codes, which labels would replace.
    computed = {v for e in formula.predictors if not e.grouped_column for v in e.variables}
    complete = frame.notna().all(axis=1)
    frame = frame.copy(deep=False)
    for name in formula.columns:
        column, present = frame[name].infer_objects(), frame[name][complete].infer_objects()
        _require_varying(name, present, complete.all())
        kind, is_outcome = present.dtype.kind, name in outcome.variables
        if is_outcome and method.logistic:
            frame[name] = column
        elif (kind in "iuf" and name not in grouped) or (kind == "b" and is_outcome):
            frame[name] = column.astype(float)
            if (infinite := np.isinf(frame[name].where(complete))).any():
                raise UserError(
                    f"`{name}` is infinite in case {infinite.idxmax()}. Correct it or make it "
                    "missing."
                )
        elif name not in grouped and (error := _numbers_as_text(name, present, from_file)):
            raise error
        elif is_outcome:
            raise _text_outcome(name, present)
        elif kind in "iuf" and name not in computed and name in frame.attrs["value_labels"]:
            _require_few_groups(name, present)
            frame[name] = as_categories(column, frame.attrs["value_labels"][name])
        else:
            _require_few_groups(name, present)
            frame[name] = _as_groups(column, present)
        if name == method.cluster and frame[name].dtype == "category":
            raise UserError(
                f"`{name}` is both a predictor and the cluster. A cluster's own coefficient has "
                "no clustered standard error: leave it out of one or the other."
            )
    return frame


def weights(column: pd.Series) -> pd.Series:
    if (column := column.infer_objects()).dtype.kind not in "iuf":
        raise UserError(f"`{column.name}` holds text or categories, but weights must be numbers.")
    return column.astype(float)


def _require_suitable(outcome: Expression, method: Method) -> None:
    if method.logistic and not outcome.column:
        raise UserError(
            f"The outcome of a logistic regression must be a column with two values. Store "
            f"`{outcome.code}` as a column, and use that."
        )
    if outcome.makes_groups or outcome.compares:
        raise UserError(
            f"The outcome `{outcome.code}` is a set of categories, but linear regression needs a "
            "number. For two categories, store them as a column and give `logistic=True`."
        )


def _require_varying(name: str, present: pd.Series, is_whole: bool) -> None:
    if present.dtype.kind in "Mmc":
        raise UserError(
            f"`{name}` holds dates or times. Turn it into a number, such as days since a start."
        )
    if (present == present.iloc[0]).all():
        raise UserError(
            f"`{name}` is {level_text(present.iloc[0])} in every{'' if is_whole else ' complete'} "
            "row. A constant can neither explain nor be explained; remove it from the formula."
        )


def _text_outcome(name: str, present: pd.Series) -> UserError:
    values = present.unique()
    start = f"The outcome `{name}` holds text or categories ({listed(values, 3)})"
    if len(values) == 2:
        return UserError(f"{start}. For an outcome with two values, give `logistic=True`.")
    return UserError(
        f"{start}, but linear regression needs a number. If these are the labels of a rating "
        f"scale in an SPSS or Stata file, use its codes with `numeric=[{name!r}]`."
    )


def _numbers_as_text(name: str, present: pd.Series, from_file: bool) -> UserError | None:
    if isinstance(present.dtype, pd.CategoricalDtype) or present.dtype.kind == "b":
        return None
    distinct = present.drop_duplicates()
    words = distinct[pd.to_numeric(distinct, errors="coerce").isna()]
    if len(words) > len(distinct) / 5:
        return None
    stray = f", because case {words.index[0]} holds `{words.iloc[0]}`" if len(words) else ""
    convert = f"`numeric={[name]}`" if from_file else "`pd.to_numeric`"
    return UserError(
        f"`{name}` looks like numbers but is stored as text{stray}. Convert it with {convert}; "
        f"or, if the values are groups, write `C({code_of(name)})`."
    )


def _require_few_groups(name: str, present: pd.Series) -> None:
    levels = present.unique()
    if len(levels) == len(present) or len(levels) > max(10, 0.6 * len(present)):
        raise UserError(
            f"`{name}` has {len(levels):,} different values in {len(present):,} rows, so as a "
            "factor it would give nearly every case a coefficient of its own. If it is an id, "
            "remove it from the formula; if it is a number, write it without `C()`."
        )
    if len(levels) > MOST_LEVELS:
        raise UserError(
            f"`{name}` has {len(levels):,} categories, and the limit is {MOST_LEVELS}. If it is an "
            f"id of people or sites, give `cluster={name!r}` instead; otherwise merge categories."
        )


def _as_groups(column: pd.Series, present: pd.Series) -> pd.Series:
    levels = present.unique()
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column
    if present.dtype.kind == "f" and (levels == levels.round()).all():
        column = column.where(column.isin(levels)).astype("Int64")
        levels = levels.astype(int)
    # R's order, in which capitals do not come first, so that both pick the same reference.
    order = sorted(
        levels.tolist(),
        key=lambda v: (v.casefold(), v.swapcase()) if isinstance(v, str) else ("", v),
    )
    if all(isinstance(level, str) and level.isdecimal() for level in order):
        order.sort(key=int)
    return column.where(column.isin(order)).astype(pd.CategoricalDtype(order))


def require_numbers_in_calculations(frame: pd.DataFrame, formula: Formula) -> None:
    for each in formula.predictors:
        as_groups = each.column or each.makes_groups or each.compares
        for name in each.variables:
            if frame[name].dtype == "category" and not as_groups:
                raise UserError(
                    f"`{each.code}` needs numbers, but `{name}` holds text or categories."
                )


def require_within_limits(frame: pd.DataFrame, formula: Formula) -> None:
    """Refuse a design that is too large before it is built."""

    def width(expression: Expression) -> int:
        columns = [frame[name] for name in expression.variables]
        groups = [each for each in columns if expression.makes_groups or each.dtype == "category"]
        # `C(2 * x)` makes a group of each value; `C(x > 2)` makes only two.
        return 1 if expression.compares else max((g.nunique() - 1 for g in groups), default=1)

    count = sum(math.prod(map(width, term)) for term in formula.terms)
    if count > MOST_COEFFICIENTS:
        raise UserError(
            f"The model has {count:,} coefficients, and the limit is {MOST_COEFFICIENTS}. "
            "Use fewer terms, or merge categories."
        )
    if count * len(frame) > MOST_DESIGN_CELLS:
        raise UserError(
            f"{len(frame):,} rows times {count} coefficients is past the limit of "
            f"{MOST_DESIGN_CELLS:,}. Use a random sample of the rows, or fewer terms."
        )


def require_cases_on_both_sides(model: formulas.Model) -> None:
    """Refuse a comparison that no case meets, such as one with a code that became a label."""
    for term in model.term_info.values():
        first, *others = term.expressions
        if (
            first.compares
            and not others
            and not np.ptp(model.design[:, model.spans[term.name]], axis=0).any()
        ):
            name = term.variables[0]
            values = listed(map(level_text, model.data[name].drop_duplicates()))
            raise UserError(f"`{term.name}` is the same for every case. `{name}` has {values}.")

"""Checks of the columns that a model uses: their kinds, and the size of the design."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from helpers import apa, formulas
from helpers.errors import UserError
from helpers.formulas.language import Formula, code_of
from helpers.formulas.syntax import Expression
from helpers.messages import listed

MOST_LEVELS = 50
MOST_COEFFICIENTS = 200
MOST_DESIGN_CELLS = 40_000_000
_MOST_GROUP_CODES = 6


def typed_columns(frame: pd.DataFrame, outcomes: list[str], grouped: set[str]) -> pd.DataFrame:
    """Numbers as floats and groups as categories, or an error that says why a column is neither."""
    complete = frame.notna().all(axis=1)
    if complete.sum() < 3:
        gaps = frame.isna().sum()
        cause = f" `{gaps.idxmax()}` is missing in {gaps.max():,}." if gaps.any() else ""
        raise UserError(
            f"Too few rows: only {complete.sum()} of {len(frame):,} are complete on the model's "
            f"columns.{cause} A model needs more rows than coefficients."
        )
    frame = frame.copy(deep=False)
    for name in frame:
        column, present = frame[name].infer_objects(), frame[name][complete].infer_objects()
        if present.dtype.kind in "Mmc":
            raise UserError(
                f"`{name}` holds dates or times. Turn it into a number, such as days since a start."
            )
        if (present == present.iloc[0]).all():
            among = "" if complete.all() else " complete"
            raise UserError(
                f"`{name}` is {present.iloc[0]} in every{among} row. A constant can neither "
                "explain nor be explained; remove it from the formula."
            )
        is_number = present.dtype.kind in "iuf" or (present.dtype.kind == "b" and name in outcomes)
        if is_number and name not in grouped:
            frame[name] = column.astype(float)
            if np.isinf(frame[name][complete]).any():
                row = np.isinf(frame[name].where(complete)).idxmax()
                raise UserError(
                    f"`{name}` is infinite in case {row}. Correct it or make it missing."
                )
        elif name in outcomes:
            raise _text_outcome(name, present)
        else:
            frame[name] = _as_groups(name, column, present, asked=name in grouped)
    return frame


def _text_outcome(name: str, present: pd.Series) -> UserError:
    if error := _numbers_as_text(name, present):
        return error
    examples = listed(present.unique()[:3])
    return UserError(
        f"The outcome `{name}` holds text or categories ({examples}), but linear regression needs "
        "a number. Categories call for logistic regression. If these are the labels of a rating "
        f"scale in an SPSS or Stata file, use its codes with `numeric=[{name!r}]`."
    )


def _numbers_as_text(name: str, present: pd.Series) -> UserError | None:
    if isinstance(present.dtype, pd.CategoricalDtype) or present.dtype.kind == "b":
        return None
    distinct = present.drop_duplicates()
    words = distinct[pd.to_numeric(distinct, errors="coerce").isna()]
    if len(words) > len(distinct) / 5:
        return None
    stray = f", because case {words.index[0]} holds `{words.iloc[0]}`" if len(words) else ""
    return UserError(
        f"`{name}` looks like numbers but is stored as text{stray}. Convert it with "
        f"`pd.to_numeric`; or, if the values are groups, write `C({code_of(name)})`."
    )


def _as_groups(name: str, column: pd.Series, present: pd.Series, *, asked: bool) -> pd.Series:
    if not asked and (error := _numbers_as_text(name, present)):
        raise error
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
            "id of people or sites, the data call for a mixed model; otherwise merge categories."
        )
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
    return column.where(column.isin(order)).astype(pd.CategoricalDtype(order))


def require_numbers_in_calculations(frame: pd.DataFrame, formula: Formula) -> None:
    outcome = formula.outcomes[0]
    if outcome.makes_groups or outcome.compares:
        raise UserError(
            f"The outcome `{outcome.code}` is a set of categories, but linear regression needs a "
            "number. Categories call for logistic regression."
        )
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


def lacks_parts(model: formulas.Model, term: str) -> bool:
    """Whether a product is in the model without a lower term, as `x:g` is without `x`."""
    held = [set(codes) for codes in model.term_pieces.values()]
    own = set(model.term_pieces[term])
    return len(own) > 1 and any(own - {code} not in held for code in own)


def cautions(model: formulas.Model) -> Iterator[str]:
    if len(pd.unique(model.y)) == 2:
        yield (
            "The outcome has only two values, so this is a linear probability model, whose errors "
            "cannot be normal or of constant variance. Logistic regression is the usual choice."
        )
    coded = [
        name
        for name in model.numeric
        if 2 < len(values := model.data[name].unique()) <= min(_MOST_GROUP_CODES, model.n / 3)
        and (values == values.round()).all()
    ]
    if coded:
        yield (
            f"Treated as numbers, though they take only a few whole values: {apa.listed(coded)}. "
            f"If the values stand for groups, write C({code_of(coded[0])})."
        )
    if alone := [term for term in model.spans if lacks_parts(model, term)]:
        yield (
            f"The model has {apa.listed(alone)} without all the lower terms, so the test of such a "
            "product may be more than a test of interaction. Writing * for the colon adds them."
        )
    if model.n < 10 * model.k:
        yield (
            "There are fewer than 10 cases for each predictor, so the estimates are imprecise "
            "and the checks of assumptions are weak."
        )

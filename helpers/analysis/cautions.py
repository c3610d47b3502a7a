"""What may be wrong with data and a model that can be fitted."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from helpers import apa, formulas
from helpers.analysis.results import LogisticResults, Results
from helpers.datasets.files.groups import spelt_alike
from helpers.formulas.language import code_of
from helpers.formulas.logit import EVENTS_PER_PREDICTOR
from helpers.formulas.robust import FEW_CLUSTERS
from helpers.formulas.terms import level_text
from helpers.messages import counted, listed

_MOST_GROUP_CODES = 6
_MISSING_CODE = re.compile(r"-?(9+[6-8]?|88+|77+|66+)|-[1278]")
_MOST_MISSING_CODES = 4


def lacks_parts(model: formulas.Model, term: str) -> bool:
    """Whether a product is in the model without a lower term, as `x:g` is without `x`."""
    held = [set(codes) for codes in model.term_pieces.values()]
    own = set(model.term_pieces[term])
    return len(own) > 1 and any(own - {code} not in held for code in own)


def of_data(model: formulas.Model, columns: list[str], *, from_file: bool) -> Iterator[str]:
    """Values that were fitted as they stand, though they may mean something else."""
    for name in columns:
        values = model.data[name]
        if values.dtype.kind == "f" and (codes := _missing_codes(np.unique(values))):
            shown, rows = ", ".join(map(level_text, codes)), int(values.isin(codes).sum())
            in_this_column = [f"{name}={level_text(code)}" for code in codes]
            fix = f"give `missing={in_this_column}`" if from_file else "make it missing first"
            yield (
                f"`{name}` has {shown} in {counted(rows, 'row')}, far from its other values, and "
                f"this was fitted as a real amount. If it is a code for no value, {fix}."
            )
        if name in model.factors and (lone := _groups_of_one(values)):
            yield (
                f"`{name}` has only one case of {listed(lone)}, which was fitted as a group of its "
                "own. If that is a misspelling, correct it."
            )
        # The reader has said all that there is to say of a file's spellings.
        if not from_file and (twins := spelt_alike(map(str, model.factors.get(name, ())))):
            yield (
                f"`{name}` has {listed(label for each in twins for label in each)}, which were "
                "fitted as separate groups. If some are one group, spell them alike."
            )


def _groups_of_one(values: pd.Series) -> list[str]:
    sizes = values.value_counts()
    return list(map(level_text, sizes.index[sizes == 1]))


def _missing_codes(values: np.ndarray) -> list[float]:
    """Values such as -99 and 999 at the ends of these sorted values, well apart from the rest."""

    def run(end: np.ndarray) -> list[float]:
        is_code = [bool(_MISSING_CODE.fullmatch(level_text(v))) for v in end.tolist()]
        return end[: [*is_code, False].index(False)].tolist()

    low, high = run(values[:_MOST_MISSING_CODES]), run(values[::-1][:_MOST_MISSING_CODES])
    rest = values[len(low) : len(values) - len(high)]
    if len(rest) < 2:
        return []
    least, most, spread = rest[0], rest[-1], rest[-1] - rest[0]
    # A negative code among amounts that cannot be negative need not be far from them.
    below = [v for v in low if v <= least - spread or (v < 0 <= least and (v < -2 or least >= 1))]
    return sorted([*below, *(v for v in high if v >= most + spread)])


def of_model(results: Results) -> Iterator[str]:
    model, method = results.design, results.method
    if not method.logistic and len(pd.unique(model.y)) == 2:
        yield (
            "The outcome has only two values, so this is a linear probability model, whose errors "
            "cannot be normal or of constant variance. Logistic regression is the usual choice: "
            "give `logistic=True`."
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
    if alone := [model.label_of(term) for term in model.spans if lacks_parts(model, term)]:
        yield (
            f"The model has {apa.listed(alone)} without all the lower terms, so the test of such a "
            "product may be more than a test of interaction. Writing * for the colon adds them."
        )
    yield from _of_size(results)
    if method.weights is not None and not method.is_sandwich:
        yield (
            "The weights were taken as precisions: a case of weight 2 has half the variance. For "
            "the weights of a survey, add `robust=True`. If they count identical cases, as SPSS's "
            "WEIGHT BY does, the slopes are right, but the tests count rows, not cases."
        )


def _of_size(results: Results) -> Iterator[str]:
    model, cluster = results.design, results.method.cluster
    if isinstance(results, LogisticResults):
        rarer = min(results.fit.events, model.n - results.fit.events)
        if rarer < EVENTS_PER_PREDICTOR * model.k:
            yield (
                f"The rarer outcome has {counted(rarer, 'case')}, fewer than "
                f"{EVENTS_PER_PREDICTOR} for each slope, so the odds ratios may be too far from 1."
            )
    elif model.n < 10 * model.k:
        yield (
            "There are fewer than 10 cases for each predictor, so the estimates are imprecise "
            "and the checks of assumptions are weak."
        )
    if cluster is not None and (count := model.data[cluster].nunique()) < FEW_CLUSTERS:
        yield (
            f"There are only {count} clusters. With fewer than {FEW_CLUSTERS}, clustered standard "
            "errors tend to be too small."
        )

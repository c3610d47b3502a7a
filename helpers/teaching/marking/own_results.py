"""The numbers that a student's own work gives, which their essay should agree with."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np
from scipy import special

from helpers.checking import Form
from helpers.checking.answers import Model
from helpers.checking.answers.number import Number
from helpers.checking.answers.table import Table
from helpers.teaching import cells
from helpers.teaching.grades.student_grade import StudentGrade

# What a number is, by the words in the name of its question, row or column. The first match wins.
KINDS_BY_NAME = {
    "p": "p|pvalue",
    "SE": "se|bse",
    "F": "f",
    "t": "t",
    "χ²": "chi2|bp",
    "ΔR²": r"r2.*_(gain|change)|(gain|change|delta).*_r2",
    "adjusted R²": r"adj\w*_r2|r2_adj\w*",
    "R²": "r2|r_squared",
    "r": "[ps]?r|correlations?",
    "β": "betas?",
    "OR": "odds_ratios?",
    "b": "b|slopes?",
}
PRINTED_NUMBER = re.compile(r"(?<![\w.])-?\d+\.\d+(?:e[-+]?\d+)?")
MOST_PRINTED = 100_000  # characters of one output


@dataclass(frozen=True)
class Value:
    kind: str  # empty if it is not known
    value: float
    source: str
    df: tuple[int, ...] = ()


@dataclass(frozen=True)
class OwnResults:
    values: Sequence[Value]
    printed: Sequence[float]  # in the outputs of their own cells
    residual_df: frozenset[int]


def of(grade: StudentGrade, questions: Sequence[str], work: Sequence[cells.Node]) -> OwnResults:
    values: list[Value] = []
    models = {}
    for name in questions:
        result, label = grade.result.questions.get(name), grade.outline.questions[name].label
        answer, form = result and result.answer, grade.outline.forms.get(name)
        if isinstance(answer, Model):
            models[label] = answer
        elif isinstance(answer, Number | Table) and form:
            values += _of_answer(answer, form, label)
    slopes, errors = ([v for v in values if v.kind == kind and v.value] for kind in ("b", "SE"))
    values += [
        Value("t", b.value / se.value, f"{b.source} over {se.source}")
        for b in slopes
        for se in errors
    ]
    with np.errstate(all="ignore"):
        values += [value for label, model in models.items() for value in _of_model(model, label)]
        for (one, full), (other, reduced) in permutations(models.items(), 2):
            values += _of_block(full, reduced, f"{one} against {other}")
    outputs = (o for cell in work if cells.is_students(cell) for o in cell.get("outputs", []))
    texts = (
        cells.joined(o.get("text") or o.get("data", {}).get("text/plain", "")) for o in outputs
    )
    return OwnResults(
        [value for value in values if np.isfinite(value.value)],
        [float(n) for text in texts for n in PRINTED_NUMBER.findall(str(text)[:MOST_PRINTED])],
        frozenset(map(_df_of_tests, models.values())),
    )


def _kind(*names: str) -> str:
    found = (
        kind
        for name in names
        for kind, words in KINDS_BY_NAME.items()
        if re.search(rf"(^|[_ ])({words})($|[_ ])", name.lower())
    )
    return next(found, "")


def _of_answer(answer: Number | Table, form: Form, label: str) -> Iterator[Value]:
    kind = "p" if form.pvalue else _kind(form.name)
    if isinstance(answer, Number):
        yield Value(kind, answer.value, label)
        return
    entries = [f"{row} {column}".strip() for row in form.rows for column in form.columns or [""]]
    for at, value in enumerate(answer.values):
        entry = entries[at] if at < len(entries) else ""
        if value is not None:
            yield Value(_kind(entry) or kind, value, f"{label}, {entry}" if entry else label)


def _df_of_tests(model: Model) -> int:
    clusters = re.fullmatch(r"cluster of (\d+)", model.covariance or "")
    return int(clusters[1]) - 1 if clusters else model.df_resid


def _of_model(model: Model, label: str) -> Iterator[Value]:
    linear, k, df = model.family == "linear", model.df_model, model.df_resid
    unexplained = np.float64(model.ssr) / model.centered_tss
    yield Value("n", model.nobs, label)
    yield Value("R²", 1 - unexplained, label)
    if df < 1:
        return
    if linear and model.has_intercept:
        yield Value("adjusted R²", 1 - unexplained * (model.nobs - 1) / df, label)
        yield Value("r", np.sqrt(1 - unexplained), f"{label}, multiple R")
    if model.has_intercept and k:
        yield from _test(model, model.centered_tss, k, f"{label}, the whole model")
    # With robust errors statsmodels uses the normal distribution, unless it is asked not to.
    use_t, df = linear and model.covariance in (None, "nonrobust"), _df_of_tests(model)
    for term, b, se in zip(model.params.index, model.params.values, model.bse.values, strict=True):
        source, t = f"{label}, {term}", b / se
        yield from (Value("b", b, source), Value("SE", se, source))
        if linear:
            yield from (Value("t", t, source, (df,)), Value("F", t**2, source, (1, df)))
            yield Value("p", 2 * special.stdtr(df, -abs(t)), source)
        if not use_t:
            yield from (Value("z", t, source), Value("p", 2 * special.ndtr(-abs(t)), source))
        criticals = [special.stdtrit(df, 0.975)] * linear + [special.ndtri(0.975)] * (not use_t)
        for bound in (b + sign * critical * se for critical in criticals for sign in (-1, 1)):
            yield Value("CI", bound, source)
            yield from [] if linear else [Value("CI", np.exp(bound), source)]
        yield from [] if linear else [Value("OR", np.exp(b), source)]


def _of_block(full: Model, reduced: Model, source: str) -> Iterator[Value]:
    same_outcome = np.isclose(full.centered_tss, reduced.centered_tss)
    if (
        same_outcome
        and set(reduced.names) < set(full.names)
        and 0 < full.df_resid < reduced.df_resid
    ):
        yield Value("ΔR²", np.float64(reduced.ssr - full.ssr) / full.centered_tss, source)
        yield from _test(full, reduced.ssr, reduced.df_resid - full.df_resid, source)


def _test(model: Model, ssr_without: float, added: int, source: str) -> Iterator[Value]:
    gain = np.float64(ssr_without - model.ssr)
    if model.family == "linear":
        f = gain / added / model.mse_resid
        yield Value("F", f, source, (added, model.df_resid))
        yield Value("p", special.fdtrc(added, model.df_resid, f), source)
    else:
        yield Value("χ²", gain, source, (added,))
        yield Value("p", special.chdtrc(added, gain), source)

"""From an instructor's file and formula to the table that an exam deals its samples from."""

import keyword
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
import pyreadstat
from scipy.stats import hypergeom

from helpers.analysis.method import Method
from helpers.analysis.preparing import prepare
from helpers.analysis.results import LogisticResults
from helpers.analysis.source import open_source
from helpers.analysis.study import Study
from helpers.errors import UserError
from helpers.formulas.language import SCOPE, mentions, translate
from helpers.formulas.names import in_words, labels_of
from helpers.formulas.syntax import Expression
from helpers.formulas.terms import level_text
from helpers.messages import counted, listed
from helpers.teaching.authoring.wording import labels_in_prompts, words_in

MOST_ROWS = 5000  # every student's download holds them all
USUAL_SAMPLE, LARGEST_SAMPLE, SMALLEST_SAMPLE = 150, 400, 20
CASES_PER_COEFFICIENT = 4
# Fewer than this many cases of a group may stand in at most one sample in 10,000.
FEWEST_OF_A_GROUP, RISK = 4, 1e-4
LONGEST_NAME = 32
# Formulas, the solutions or SPSS give these names a meaning of their own.
RESERVED = {name.casefold() for name in (*SCOPE, "Intercept", "Residual", "answer", "data")} | {
    *("all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with")
}


@dataclass
class ExamData:
    """Complete cases, under names that can stand in a formula. `rows` is the size of a sample."""

    frame: pd.DataFrame
    outcome: str = ""
    predictors: list[str] = field(default_factory=list)
    labels: dict[str, str] = field(default_factory=dict)
    # The variables of each product in the formula; a square names its variable twice.
    products: list[tuple[str, ...]] = field(default_factory=list)
    # For a column of 0 and 1, the column that names the same two groups in words.
    in_words: dict[str, str] = field(default_factory=dict)
    rows: int = 0
    notes: list[str] = field(default_factory=list)

    def add(self, wanted: str, values: Any, label: str) -> str:
        name = _usable_name(wanted, self.frame.columns)
        self.frame[name] = values
        self.labels[name] = label
        return name

    def add_dummy(self, name: str, values: Any, label: str, one: Any, zero: Any) -> str:
        one, zero = level_text(one), level_text(zero)
        return self.add(f"{name} {one}", values, f"{label}: 1 = {one}, 0 = {zero}")

    @property
    def short_labels(self) -> dict[str, str]:
        self.frame.attrs["labels"] = self.labels
        return labels_in_prompts(self.frame)

    def columns_for(self, roles: Iterable[Mapping[str, Any]]) -> list[str]:
        """The columns to deal. Two groups stand in words, as 0 and 1, or both, as they are used."""
        used = set(re.findall(r"\w+", repr(list(roles))))
        unused = {
            name
            for dummy, words in self.in_words.items()
            for name in ([words] if words not in used else [dummy] * (dummy not in used))
        }
        return [name for name in self.frame if name not in unused]

    def save(self, path: Path) -> None:
        """As an SPSS file, which keeps the labels and the order of the groups."""
        frame = self.frame.copy()
        meanings: dict[Any, Any] = {}
        for name, column in self.frame.select_dtypes("category").items():
            used = column.cat.remove_unused_categories().cat
            frame[name] = used.codes + 1
            meanings[name] = dict(enumerate(map(level_text, used.categories), start=1))
        labels: dict[str, Any] = {
            name: label.encode()[:250].decode(errors="ignore")
            for name, label in self.labels.items()
            if name in frame and label != name
        }
        pyreadstat.write_sav(frame, str(path), column_labels=labels, variable_value_labels=meanings)


def exam_data(
    file: Path, formula: str, *, rows: int | None, event: str | None, reading: dict[str, Any]
) -> ExamData:
    study, notes = _study(file, formula, event, reading)
    data = _table(study)
    data.notes[:0] = notes
    if len(data.frame) > MOST_ROWS:
        data.frame = data.frame.sample(MOST_ROWS, random_state=0).sort_index()
        data.notes.append(f"Samples are dealt from {MOST_ROWS:,} of the cases, picked at random.")
    _size_samples(data, rows, study.model.rank)
    for name in data.predictors:
        column = data.frame[name]
        if column.dtype == "category" and column.nunique() == 2:
            _add_dummy(data, name)
    return data


def _study(
    file: Path, typed: str, event: str | None, reading: dict[str, Any]
) -> tuple[Study, list[str]]:
    """The formula fitted to the whole file, so that bad input is refused as `analyze` does."""
    source = open_source(file, lambda column: mentions(typed, column), reading, weighted=False)
    try:
        outcome = next((each.column for each in translate(typed, source.columns).outcomes), None)
    except UserError as error:
        raise source.refusal(error) from None
    is_binary = outcome is not None and source.frame[outcome].nunique() == 2
    if event is not None and not is_binary:
        raise UserError("`--event` is for an outcome with two values. Leave it out.")
    study = prepare(file, typed, None, Method(logistic=is_binary, event=event), reading)
    if aliased := study.model.aliased:
        raise UserError(
            f"{listed(aliased)} can be worked out exactly from the other predictors, so it has no "
            "slope of its own. Take it out of the formula."
        )
    return study, source.notes_on(study.formula.columns)


def _table(study: Study) -> ExamData:
    model, cases = study.results.design, study.cases
    given = model.data.attrs.get("labels", {})
    data = ExamData(pd.DataFrame(index=range(model.n)))
    if cases.incomplete:
        data.notes.append(
            f"{cases.incomplete:,} of {cases.count:,} rows have a missing value, and are left out."
        )
    names: dict[str, str] = {}

    def column(name: str) -> str:
        if name not in names:
            names[name] = data.add(name, model.data[name].array, given.get(name) or name)
        return names[name]

    def calculated(expression: Expression, values: Any) -> str:
        if expression.code not in names:
            wanted = re.sub(r"\b(?:np\.|[IQ]\()", "", expression.code)
            words = in_words(expression, labels_of(model.data))
            label = re.sub(r"^ln\((.*)\)$", r"Natural log of \1", words)
            names[expression.code] = data.add(wanted, values, label)
        return names[expression.code]

    def columns_for(expression: Expression) -> Iterator[str]:
        span = next((model.spans[t.name] for t in terms if t.expressions == (expression,)), [])
        if len(span) == 1 and not (expression.is_product or expression.grouped_column):
            yield calculated(expression, model.design[:, span[0]])
        else:  # the templates make their own products, powers and dummies
            yield from map(column, expression.variables)

    outcome, terms = study.formula.outcomes[0], model.term_info.values()
    if not outcome.column:
        data.outcome = calculated(outcome, model.y)
    elif isinstance(results := study.results, LogisticResults) and results.fit.event != 1:
        label = given.get(outcome.column) or outcome.column
        data.outcome = data.add_dummy(
            outcome.column, model.y, label, results.fit.event, results.fit.other
        )
        data.notes.append(f"The outcome is `{data.outcome}`. `--event` chooses the other value.")
    else:
        label = given.get(outcome.column) or outcome.column
        data.outcome = data.add(outcome.column, model.y, label)
    for term in terms:
        used = [name for expression in term.expressions for name in columns_for(expression)]
        data.predictors += [name for name in dict.fromkeys(used) if name not in data.predictors]
        if term.degree > 1:
            data.products.append(tuple(used if len(used) > 1 else used * 2))
    return data


def _usable_name(wanted: str, taken: Collection[str]) -> str:
    """`Weight (kg)` becomes `weight_kg`. A name that Python and SPSS both take stays as it is."""
    name = unicodedata.normalize("NFKC", wanted)
    if not name.isidentifier():
        name = "_".join(words_in(re.sub(r"(?<=\d),(?=\d{3})", "", name)))
        while len(name) > LONGEST_NAME and "_" in name:
            name = name.rpartition("_")[0]
    name = name.encode()[:50].decode(errors="ignore").strip("_")
    if not name[:1].isalpha():
        name = f"x{name}"
    used = RESERVED | {other.casefold() for other in taken}
    spellings = (name, *(f"{name}{number}" for number in range(1, len(taken) + 2)))
    return next(s for s in spellings if s.casefold() not in used and not keyword.iskeyword(s))


def _add_dummy(data: ExamData, name: str) -> None:
    """Most templates take two groups as 0 and 1, and those on groups take them in words."""
    column = data.frame[name]
    first, second = column.cat.remove_unused_categories().cat.categories
    dummy = data.add_dummy(name, (column == second) * 1, data.labels[name], second, first)
    data.in_words[dummy] = name
    data.predictors[data.predictors.index(name)] = dummy
    data.products += [tuple(dummy if x == name else x for x in p) for p in data.products]


def _size_samples(data: ExamData, asked: int | None, coefficients: int) -> None:
    """Choose `rows`, and leave out what is so rare that some student's sample would lack it."""
    least = max(SMALLEST_SAMPLE, CASES_PER_COEFFICIENT * coefficients)
    while True:
        cases = len(data.frame)
        most = cases * 9 // 10  # or the samples would hardly differ
        if most < least:
            raise UserError(
                f"There are {counted(cases, 'complete case')}, which is too few to deal each "
                f"student a sample of {least} or more. Use a larger file, or fewer predictors."
            )
        if asked and not least <= asked <= most:
            raise UserError(f"`--rows` is {asked}, but must be from {least} to {most} here.")
        usual = max(least, min(USUAL_SAMPLE, cases * 2 // 3 // 10 * 10))
        sizes = [asked] if asked else range(usual, max(usual, min(LARGEST_SAMPLE, most)) + 1, 10)
        data.rows = min(sizes, key=lambda rows: len(_too_rare(data, rows)))
        if not (rare := _too_rare(data, data.rows)):
            return
        _leave_out(data, *rare[0])


def _too_rare(data: ExamData, rows: int) -> list[tuple[str, Any]]:
    """Each column and group of which a sample may hold too few cases."""
    found = []
    for name in (data.outcome, *data.predictors):
        counts = data.frame[name].value_counts()
        if data.frame[name].dtype != "category":  # it must not be constant in a sample
            counts = pd.Series({None: counts.iloc[1:].sum()})
        else:
            counts = counts[counts > 0]
        risks = hypergeom.cdf(FEWEST_OF_A_GROUP - 1, len(data.frame), counts, rows)
        found += [(name, group) for group in counts.index[risks > RISK][::-1]]
    return found


def _leave_out(data: ExamData, name: str, group: Any) -> None:
    column = data.frame[name]
    if column.dtype == "category" and column.nunique() > 2:
        data.frame = data.frame[column != group]
        data.notes.append(
            f"The group `{level_text(group)}` of `{name}` is left out: it has "
            f"{counted(int((column == group).sum()), 'case')}, so some samples would have too few."
        )
        return
    why = f"`{name}` has one value in nearly all cases, so in some samples it would hardly vary."
    if name == data.outcome or len(data.predictors) == 1:
        raise UserError(f"{why} Choose another column.")
    data.predictors.remove(name)
    data.frame = data.frame.drop(columns=name)
    data.notes.append(f"{why} It is left out.")

"""The sections on the data: what to know first, the cases used, and their description."""

import numpy as np
import pandas as pd

from helpers import apa, formulas
from helpers.analysis.parts import Section
from helpers.analysis.results import LogisticResults
from helpers.analysis.study import Study
from helpers.apa.numbers import in_units
from helpers.apa.tables import headings
from helpers.formulas.terms import level_text
from helpers.messages import counted
from helpers.plots.fonts import can_draw
from helpers.plots.theme import themed

NOTES_TITLE = "Read this first"
_MOST_CORRELATED = 25


def notes(study: Study) -> Section:
    section = Section(NOTES_TITLE, ("18-reporting",))
    for note in study.notes:
        section.say("{}", study.advice(note).replace("`", ""))
    return section


def cases(study: Study) -> Section:
    section, model, given = Section("Cases used", ("18-reporting",)), study.model, study.cases
    reasons = []
    if given.incomplete:
        gaps = apa.listed(f"{study.name(name)} ({count:,})" for name, count in given.gaps.items())
        share = given.incomplete / given.count
        reasons.append(f"{given.incomplete:,} ({share:.1%}) dropped for missing values in {gaps}")
    if given.weightless:
        reasons.append(f"{given.weightless:,} dropped for a weight of 0")
    if reasons:
        section.say(
            "Of {}, {:,} were used and {}. Every table uses the same cases. Dropping cases can "
            "bias the results if they differ from those kept.",
            counted(given.count, "row"),
            model.n,
            ", and ".join(reasons),
        )
    else:
        section.say(
            "All {} were used; none has a missing value in the model's variables.",
            counted(model.n, "row"),
        )
    labels = model.data.attrs["labels"]
    if long := [name for name in labels if labels[name] != model.labels[name]]:
        section.say("These variables go by their names, as their labels are long or shared.")
        for name in long:
            section.say("{}: {}", name, labels[name])
    words = [*model.labels.values(), *(level for each in model.factors.values() for level in each)]
    with themed():
        if not all(map(can_draw, words)):
            section.say(
                "No font on this computer has all the letters of the labels. So the figures use "
                "the columns' names, and number predictors and groups in the order of the tables."
            )
    return section


def descriptives(study: Study) -> Section:
    section, model = Section("Descriptives and correlations", ("01-correlation",)), study.model
    numbers = {name: model.data[name] for name in model.numeric}
    outcome = {} if study.method.logistic else {model.outcome: pd.Series(model.y, model.rows)}
    columns = pd.DataFrame(outcome | numbers, copy=False)
    columns.attrs = {"labels": {name: model.label_of(name) for name in columns}}
    note = apa.text("*N* = {:,}.", model.n)
    if model.weights is not None:
        note += " The figures are not weighted, unless a heading says so."
    if len(columns.columns):
        section.show(_summaries(model, columns, note))
    if rows := _counts(study):
        section.show(
            apa.Table("Cases in Each Category", headings("Category", "*n*", "%"), rows, note)
        )
    if len(columns.columns) > _MOST_CORRELATED:
        section.say("Correlations are shown for the first {} variables.", _MOST_CORRELATED)
    if len(columns.columns) > 1:
        # The test of a correlation knows nothing of weights, clusters or unequal variance.
        tests = model.weights is None and not study.method.is_sandwich
        title = "Means, Standard Deviations and Correlations"
        title += ", Not Weighted" * (model.weights is not None)
        shown = columns.iloc[:, :_MOST_CORRELATED]
        section.show(apa.correlation_table(shown, tests=tests, title=title))
    return section


def _summaries(model: formulas.Model, columns: pd.DataFrame, note: str) -> apa.Table:
    titles = ["Variable", "*M*", "*SD*", "Minimum", "*Mdn*", "Maximum", "Skewness"]
    rows = []
    for name, row in formulas.describe(columns).iterrows():
        weighted = np.average(columns[name], weights=model.weights)
        *cells, mean = in_units(*row[["mean", "sd", "min", "median", "max"]], weighted)
        rows.append(apa.Row([model.label_of(name), *cells, apa.number(row["skew"]), mean]))
    titles += ["Weighted *M*"] * (model.weights is not None)
    rows = [apa.Row(row.cells[: len(titles)]) for row in rows]
    return apa.Table("Descriptive Statistics", headings(*titles), rows, note)


def _counts(study: Study) -> list[apa.Row]:
    model, groups = study.model, []
    if isinstance(study.results, LogisticResults):
        fit = study.results.fit
        groups.append((model.outcome, {fit.other: fit.n - fit.events, fit.event: fit.events}))
    for factor, levels in model.factors.items():
        counts = model.data[factor].value_counts().to_dict()
        groups.append((factor, {level: counts[level] for level in levels}))
    rows = []
    for name, sizes in groups:
        rows.append(apa.Row([model.label_of(name)]))
        rows += [
            apa.Row([level_text(level), f"{count:,}", apa.number(100 * count / model.n, 1)], 1)
            for level, count in sizes.items()
        ]
    return rows

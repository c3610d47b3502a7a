"""The sections on factors: adjusted means, and the cells of two factors that interact."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from helpers import apa, formulas, plots
from helpers.analysis.parts import Picture, Section
from helpers.analysis.results import ALPHA, odds_cells
from helpers.analysis.study import Study
from helpers.apa.numbers import in_units
from helpers.apa.tables import LIMITS_NOTE, headings
from helpers.formulas.terms import level_text
from helpers.messages import counted

MOST_CONTRASTS = 45
_MOST_CONTRASTS_IN_PROSE = 4


def estimate_cells(row: Any, estimate: str) -> list[str]:
    return in_units(row[estimate], row["se"], row["ci_low"], row["ci_high"])


def estimates_table(
    study: Study, title: str, columns: Iterable[str], rows: list[apa.Row], note: str
) -> apa.Table:
    """A table in which the columns *LL* and *UL* share the heading of their interval."""
    titles = headings(*columns)
    spanners = ["95% CI" if heading in ("LL", "UL") else "" for heading in titles]
    notes = filter(None, [note, study.method_note, LIMITS_NOTE + "."])
    return apa.Table(title, titles, rows, apa.Text(" ").join(notes), spanners)


def contrast_rows(pairs: pd.DataFrame, indent: int = 0) -> list[apa.Row]:
    if len(pairs) > MOST_CONTRASTS:
        pairs = pairs.nsmallest(MOST_CONTRASTS, "p")
    return [
        apa.Row(
            [
                f"{level_text(pair['group'])} − {level_text(pair['versus'])}",
                *estimate_cells(pair, "estimate"),
                apa.number(pair["t"]),
                apa.p_value(pair["p"]),
                apa.p_value(pair["p_holm"]),
            ],
            indent,
        )
        for _, pair in pairs.iterrows()
    ]


def contrast_table(study: Study, title: str, families: dict[str, pd.DataFrame]) -> apa.Table:
    """Pairwise differences. Each family has its own heading, if named, and its own correction."""
    rows = []
    for heading, pairs in families.items():
        rows += [apa.Row([heading]), *contrast_rows(pairs, 1)] if heading else contrast_rows(pairs)
    columns = ["Contrast", "Difference", "*SE*", "*LL*", "*UL*", "*t*", "*p*", "Holm's *p*"]
    return estimates_table(study, title, columns, rows, holm_note(families))


def holm_note(families: dict[str, pd.DataFrame]) -> apa.Text:
    note = apa.text("Holm's *p* allows for the number of comparisons; the intervals do not.")
    if len(families) > 1:
        note += " It is worked out within each heading."
    if (count := max(map(len, families.values()))) > MOST_CONTRASTS:
        note += f" Of {count:,} pairs, the {MOST_CONTRASTS} clearest are shown."
    return note


def differences(pairs: pd.DataFrame, *, odds: bool = False) -> apa.Text:
    """The pairs that differ after Holm's correction, as a clause."""
    clear, tested = pairs[pairs["p_holm"] < ALPHA], pairs["p"].count()
    if not tested:
        return apa.text("no pair could be compared")
    if clear.empty:
        return apa.text(
            "no pair {}clearly differed", "that could be compared " * int(tested < len(pairs))
        )
    if len(clear) > _MOST_CONTRASTS_IN_PROSE:
        return apa.text("{} of the {} differed", len(clear), counted(tested, "pair"))
    return apa.listed(_difference(pair, odds) for _, pair in clear.iterrows())


def _difference(pair: pd.Series, odds: bool) -> apa.Text:
    direction = "higher" if pair["estimate"] > 0 else "lower"
    which = level_text(pair["group"]), direction, level_text(pair["versus"])
    if odds:
        size = odds_cells(pair["estimate"], pair["ci_low"], pair["ci_high"])[0]
        sentence = "{} had {} odds than {} (*OR* = {}, {})"
    else:
        size = in_units(abs(pair["estimate"]), pair["se"])[0]
        sentence = "{} was {} than {} by {} ({})"
    return apa.text(sentence, *which, size, apa.p(pair["p_holm"]))


def adjusted_means(study: Study, factor: str) -> Section:
    model, name = study.model, study.name(factor)
    adjusted = len(model.variables) > 1
    title = "Adjusted means" if adjusted else "Means"
    section = Section(f"{title} by {name}", ("15-coding", "16-ancova"))
    interacts = study.interacts(factor)
    with section.attempt(title):
        means, pairs = formulas.adjusted_means(model, factor), formulas.pairwise(model, factor)
        if adjusted:
            section.say(
                "An adjusted mean is what the model predicts for a group with numeric predictors "
                "at their means and other factors averaged equally. It allows only for what is "
                "in the model, so it does not make the groups as good as randomised."
            )
        if interacts:
            section.say("{} is part of an interaction, so its gaps differ at other values.", name)
        else:
            sentence = "Among the {} by {}, with Holm's correction, {}."
            section.conclude(apa.text(sentence, title.lower(), name, differences(pairs)))
        rows = []
        for level, row in means.iterrows():
            *cells, raw = in_units(*row[["mean", "se", "ci_low", "ci_high", "raw_mean"]])
            rows.append(apa.Row([level_text(level), f"{row['n']:,.0f}", raw, *cells]))
        columns = ["Group", "*n*", "Raw *M*", "Adjusted *M*", "*SE*", "*LL*", "*UL*"]
        heading = f"{title.title()} of {study.outcome} by {name}"
        notes = ["Standard errors use the pooled variance."] * study.method.uses_sums_of_squares
        notes += ["Raw means, and those of the covariates, are not weighted."] * (
            model.weights is not None
        )
        section.show(estimates_table(study, heading, columns, rows, " ".join(notes)))
        section.show(
            Picture(
                heading,
                lambda figure: plots.adjusted_means(model, factor, ax=figure.subplots()),
                "Intervals that overlap can still belong to means that differ; read the contrasts.",
            )
        )
        section.show(contrast_table(study, f"Pairwise Contrasts of {name}", {"": pairs}))
    if model.numeric and not interacts:
        with section.attempt("The test of equal slopes"):
            _equal_slopes(section, study, factor)
    return section


def _equal_slopes(section: Section, study: Study, factor: str) -> None:
    model = study.model
    terms = [term for term, used in model.term_variables.items() if set(used) <= set(model.numeric)]
    covariates = model.design[:, [j for term in terms for j in model.spans[term]]]
    members = [(model.data[factor] == level).to_numpy() for level in model.factors[factor][1:]]
    test = study.results.test_of_adding(np.hstack([covariates * each[:, None] for each in members]))
    unequal = test.is_clear
    section.say(
        "Adjusted means assume that the slopes are the same in every group. Letting them differ "
        "{} the fit, {}{}",
        "improves" if unequal else "does not clearly improve",
        test.text,
        ". So the gaps hold only near the covariates' means: add the interaction."
        if unequal
        else ".",
    )
    if unequal:
        section.find(
            "Slopes differed by {}, {}, so these gaps hold only near the covariates' means.",
            study.name(factor),
            test.text,
        )


def cells(study: Study, factor: str, by: str) -> Section:
    model, name, by_name = study.model, study.name(factor), study.name(by)
    section = Section(
        f"Interaction of {name} and {by_name}", ("15-coding", "17-group-interactions")
    )
    with section.attempt("The means of the cells"):
        means = {
            level: formulas.adjusted_means(model, factor, at={by: level})
            for level in model.factors[by]
        }
        families = {
            f"{by_name}: {level_text(level)}": formulas.pairwise(model, factor, at={by: level})
            for level in means
        }
        section.say(
            "The model lets the gaps between the groups of {} differ with {}.", name, by_name
        )
        rows = []
        for heading, table in zip(families, means.values(), strict=True):
            rows.append(apa.Row([heading]))
            rows += [
                apa.Row([level_text(level), *estimate_cells(row, "mean")], 1)
                for level, row in table.iterrows()
            ]
        title = f"Fitted Means of {study.outcome} by {name} and {by_name}"
        columns = ["Group", "*M*", "*SE*", "*LL*", "*UL*"]
        section.show(
            estimates_table(
                study, title, columns, rows, "Any numeric predictors are at their means."
            )
        )
        section.show(
            Picture(
                title,
                lambda figure: plots.cell_means(model, factor, by, ax=figure.subplots()),
                "Bars are 95% confidence intervals. Parallel lines would mean no interaction.",
            )
        )
        section.show(contrast_table(study, f"Contrasts of {name} Within {by_name}", families))
        if len(families) <= _MOST_CONTRASTS_IN_PROSE:
            clauses = (
                apa.text("where {} was {}, {}", by_name, level_text(level), differences(pairs))
                for level, pairs in zip(means, families.values(), strict=True)
            )
            section.find(
                "Comparing the groups of {} with Holm's correction: {}.",
                name,
                apa.Text("; ").join(clauses),
            )
    return section

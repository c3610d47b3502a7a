"""The sections of a logistic model: odds ratios, probabilities, groups and interactions."""

from functools import partial
from typing import Any

import pandas as pd

from helpers import apa, formulas
from helpers.analysis.groups import MOST_CONTRASTS, differences, estimates_table, holm_note
from helpers.analysis.parts import PANELS_IN_A_FIGURE, Picture, Section
from helpers.analysis.results import LogisticResults, odds_cells
from helpers.analysis.slopes import probe_names
from helpers.analysis.study import Study
from helpers.apa.numbers import in_units
from helpers.apa.sentences import share
from helpers.apa.tables import coding_notes, coefficient_rows, sample_note
from helpers.formulas.terms import level_text
from helpers.plots.probabilities import predicted_probabilities

UNITS = ("19-logistic",)
_ODDS_RATIO = apa.text("*OR* = odds ratio.")


def fit_text(results: LogisticResults) -> apa.Text:
    summary = results.summary
    measures = apa.text(
        "Nagelkerke's *R*² = {}, AUC = {}", share(summary.nagelkerke), apa.bounded(summary.auc)
    )
    return apa.text("{}, {}", results.overall.text, measures) if results.overall else measures


def coefficient_table(study: Study, results: LogisticResults) -> apa.Table:
    model = study.model
    cells = {
        column: [
            *in_units(row.b, row.se),
            apa.number(row.t),
            apa.p_value(row.p),
            *odds_cells(row.b, row.ci_low, row.ci_high),
        ]
        for column, row in results.coefficients.iterrows()
    }
    note = [
        sample_note(model),
        fit_text(results) + ".",
        *coding_notes(model),
        apa.text("*b* is in log odds. {} AUC = area under the ROC curve.", _ODDS_RATIO),
    ]
    return estimates_table(
        study,
        f"Logistic Regression of {study.outcome}",
        ["Predictor", "*b*", "*SE*", "*z*", "*p*", "*OR*", "*LL*", "*UL*"],
        list(coefficient_rows(model, cells)),
        apa.Text(" ").join(note),
    )


def probabilities(study: Study, results: LogisticResults) -> Section:
    section, model = Section("Predicted probabilities", UNITS), study.model
    with section.attempt("Average marginal effects"):
        rows = []
        effects = formulas.marginal_effects(results.fit)
        for label, (_, row) in zip(_changes(study), effects.iterrows(), strict=True):
            cells = in_units(*100 * row[["effect", "se", "ci_low", "ci_high"]])
            rows.append(apa.Row([label, *cells, apa.number(row.z), apa.p_value(row.p)]))
        section.say(
            "An odds ratio is not a ratio of probabilities. This table gives the difference in "
            "the probability of {}, in percentage points, averaged over the cases.",
            study.outcome,
        )
        columns = ["Predictor", "Points", "*SE*", "*LL*", "*UL*", "*z*", "*p*"]
        section.show(estimates_table(study, "Average Marginal Effects", columns, rows, ""))
    with section.attempt("The curves of probability"):
        # Pictures are drawn late, so a model that cannot predict must be found out here.
        first = model.variables[0]
        formulas.predicted_probabilities(results.fit, {first: model.data[first].iloc[0]})
        for start in range(0, len(model.variables), PANELS_IN_A_FIGURE):
            shown = model.variables[start : start + PANELS_IN_A_FIGURE]
            section.show(
                Picture(
                    f"Probability of {study.outcome}" + " (Continued)" * bool(start),
                    partial(_draw_probabilities, results.fit, shown),
                    "With 95% confidence intervals. Other numbers are held at their means, and "
                    "other groups at their shares of the cases.",
                )
            )
    return section


def _draw_probabilities(fit: Any, variables: tuple[str, ...], figure: Any) -> None:
    predicted_probabilities(fit, variables, figure=figure)


def _changes(study: Study) -> list[str]:
    """What each row of `marginal_effects` compares."""
    model, labels = study.model, []
    for name in model.variables:
        levels = model.factors.get(name) or sorted(model.data[name].unique())
        if name in model.factors or len(levels) == 2:
            first, *others = map(level_text, levels)
            labels += [f"{model.label_of(name)}: {other} − {first}" for other in others]
        else:
            labels.append(f"{model.label_of(name)}, per unit")
    return labels


def _ratio_cells(row: pd.Series, estimate: str) -> list[str]:
    ratios = odds_cells(row[estimate], row["ci_low"], row["ci_high"])
    return [*ratios, apa.number(row["t"]), apa.p_value(row["p"])]


def _contrasts(study: Study, title: str, families: dict[str, pd.DataFrame]) -> apa.Table:
    rows = []
    for heading, pairs in families.items():
        rows += [apa.Row([heading])] * bool(heading)
        shown = pairs.nsmallest(MOST_CONTRASTS, "p") if len(pairs) > MOST_CONTRASTS else pairs
        for _, pair in shown.iterrows():
            name = f"{level_text(pair['group'])} vs. {level_text(pair['versus'])}"
            cells = [name, *_ratio_cells(pair, "estimate"), apa.p_value(pair["p_holm"])]
            rows.append(apa.Row(cells, int(bool(heading))))
    columns = ["Contrast", "*OR*", "*LL*", "*UL*", "*z*", "*p*", "Holm's *p*"]
    note = apa.text("{} {}", _ODDS_RATIO, holm_note(families))
    return estimates_table(study, title, columns, rows, note)


def groups(study: Study, factor: str) -> Section:
    name = study.name(factor)
    section = Section(f"Odds by {name}", (*UNITS, "15-coding"))
    with section.attempt("The contrasts"):
        pairs = formulas.pairwise(study.model, factor)
        clause = differences(pairs, odds=True)
        section.conclude(
            apa.text("Among the groups of {}, with Holm's correction, {}.", name, clause)
        )
        section.show(_contrasts(study, f"Pairwise Contrasts of {name}", {"": pairs}))
    return section


def interaction(study: Study, focal: str, moderator: str) -> Section:
    model, name, by = study.model, study.name(focal), study.name(moderator)
    section = Section(f"Interaction of {name} and {by}", (*UNITS, "14-interactions"))
    section.say(
        "The model lets the odds ratio of {} depend on {}. This is an interaction in the odds; "
        "differences in probability vary with the other predictors even without one.",
        name,
        by,
    )
    with section.attempt("The odds ratios"):
        if focal in model.factors:
            families = {
                f"{by}: {level_text(level)}": formulas.pairwise(model, focal, at={moderator: level})
                for level in model.factors[moderator]
            }
            section.show(_contrasts(study, f"Contrasts of {name} Within {by}", families))
            return section
        slopes = formulas.simple_slopes(model, focal, moderator)
        stubs, places = probe_names(study, moderator, slopes.index)
        cells = [_ratio_cells(row, "slope") for _, row in slopes.iterrows()]
        note = _ODDS_RATIO + f" Each is for one unit of {name}, at its mean."
        section.show(
            estimates_table(
                study,
                f"Odds Ratio of {name} at Values of {by}",
                ["Value", "*OR*", "*LL*", "*UL*", "*z*", "*p*"],
                [apa.Row([stub, *each]) for stub, each in zip(stubs, cells, strict=True)],
                note,
            )
        )
        if places:
            clauses = (
                apa.text("{} (95% CI [{}, {}], {}) {}", *each[:3], apa.p(p), place)
                for each, p, place in zip(cells, slopes["p"], places, strict=True)
            )
            section.find("At its mean, the odds ratio of {} was {}.", name, apa.listed(clauses))
    return section

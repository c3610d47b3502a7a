"""The sections on the cases, the coefficients and the F tests."""

import pandas as pd

from helpers import apa, formulas
from helpers.analysis.parts import Section
from helpers.analysis.study import Study
from helpers.apa.numbers import in_units
from helpers.apa.tables import headings
from helpers.messages import counted

_MOST_CORRELATED = 25


def cases(study: Study) -> Section:
    section, model = Section("Cases used", ("18-reporting",)), study.model
    if model.n_dropped:
        gaps = study.missing[study.missing > 0]
        section.say(
            "Of {}, {} were used and {} ({}) dropped for missing values in {}. Every table uses "
            "the same cases. Dropping cases can bias the results if they differ from those kept.",
            counted(study.n_rows, "row"),
            f"{model.n:,}",
            f"{model.n_dropped:,}",
            f"{model.n_dropped / study.n_rows:.1%}",
            apa.listed(f"{study.name(name)} ({count:,})" for name, count in gaps.items()),
        )
    else:
        section.say(
            "All {} were used; none has a missing value in the model's variables.",
            counted(model.n, "row"),
        )
    for note in study.notes:
        section.say("{}", note.replace("`", ""))
    return section


def descriptives(study: Study) -> Section:
    section, model = Section("Descriptives and correlations", ("01-correlation",)), study.model
    numbers = {name: model.data[name] for name in model.numeric}
    columns = pd.DataFrame({model.outcome: pd.Series(model.y, model.rows)} | numbers, copy=False)
    columns.attrs = {"labels": {name: study.label(name) for name in columns}}
    rows = []
    for name, row in formulas.describe(columns).iterrows():
        mean, sd, *others = in_units(*row[["mean", "sd", "min", "median", "max"]])
        rows.append(apa.Row([study.label(name), mean, sd, *others, apa.number(row["skew"])]))
    titles = headings("Variable", "*M*", "*SD*", "Minimum", "*Mdn*", "Maximum", "Skewness")
    sample = apa.text("*N* = {}.", f"{model.n:,}")
    section.show(apa.Table("Descriptive Statistics", titles, rows, sample))
    if model.factors:
        section.show(
            apa.Table(
                "Cases in Each Category", headings("Category", "*n*", "%"), _counts(study), sample
            )
        )
    if len(columns.columns) > _MOST_CORRELATED:
        section.say("Correlations are shown for the first {} variables.", _MOST_CORRELATED)
    if model.numeric:
        section.show(apa.correlation_table(columns.iloc[:, :_MOST_CORRELATED]))
    return section


def _counts(study: Study) -> list[apa.Row]:
    model, rows = study.model, []
    for factor, levels in model.factors.items():
        counts = model.data[factor].value_counts()
        rows.append(apa.Row([study.label(factor)]))
        for level in levels:
            count = counts.loc[level]
            rows.append(
                apa.Row([str(level), f"{count:,}", apa.number(100 * count / model.n, 1)], 1)
            )
    return rows


def coefficients(study: Study) -> Section:
    section = Section("Coefficients", ("04-two-predictors", "06-partial-correlations"))
    model = study.model
    if model.aliased:
        section.say(
            "Dropped as aliased, as R would: {}. Such a column is an exact combination of the "
            "columns before it (or belongs to an empty cell), so it has no slope of its own.",
            apa.listed(map(study.column_name, model.aliased)),
        )
    if model.is_perfect:
        section.say(
            "The model fits perfectly, so its standard errors and tests are rounding error. Was "
            "the outcome computed from the predictors?"
        )
    section.show(apa.regression_table(model))
    section.say(
        "A slope *b* is the difference in the predicted outcome between cases one unit apart on "
        "that predictor and alike on the others{}. *sr*² is the share of the outcome's variance "
        "that the model would lose without that row. Residuals have a standard deviation of {}.",
        "; for a category, it is the difference from the reference" if _dummy_coded(study) else "",
        apa.number(model.sigma, apa.decimals_for(model.sigma)),
    )
    if any(len(study.terms_with(name)) > 1 for name in model.variables):
        section.say(
            "Where a variable is also in a product or a power, its own row holds only where the "
            "other part of the product is 0 (or the reference category), and its β and *sr*² "
            "change with centring. Read such a variable from its section below."
        )
    return section


def _dummy_coded(study: Study) -> bool:
    return any(p.coding == "dummy" for c in study.model.column_info.values() for p in c.parts)


def term_tests(study: Study) -> Section:
    section = Section("Tests of terms", ("05-f-tests",))
    with section.attempt("The tests of terms"):
        section.show(apa.anova_table(study.unaliased, ss_type=2))
        section.say(
            "Each *F* tests a whole term, with all of a factor's categories together, and does "
            "not depend on the order of the formula. The *p* values assume that the model was "
            "chosen before the results were seen."
        )
    return section


def comparison(study: Study, reduced: formulas.Model) -> Section:
    section = Section("Comparison of nested models", ("05-f-tests",))
    change = apa.r2_change(reduced, study.model)
    added = [study.name(term) for term in study.model.terms if term not in reduced.terms]
    what = apa.listed(added) if added else "the full model's further terms"
    section.find("Adding {} to the reduced model gave {}.", what, change)
    section.say(
        "{} Both models were fitted to the same {}.",
        section.findings[0],
        counted(reduced.n, "case"),
    )
    with section.attempt("The table of both models"):
        section.show(apa.hierarchical_table({"Reduced model": reduced, "Full model": study.model}))
    return section

"""The section on influential cases, and on the result without them."""

import numpy as np
import pandas as pd

from helpers import apa, formulas, plots
from helpers.analysis.changes import Changes
from helpers.analysis.parts import Picture, Section
from helpers.analysis.results import ALPHA, LogisticResults, Results
from helpers.analysis.study import Study
from helpers.apa.sentences import share
from helpers.apa.tables import headings
from helpers.messages import counted

_MOST_CASES = 10


def influential_cases(study: Study) -> Section:
    section, model = Section("Influential cases", ("08-influence",)), study.results.design
    with section.attempt("Measures of influence"):
        cases = _measures(study.results)
        if len(alone := cases.index[cases["leverage"] == 1]):
            section.say(
                "Leverage is 1 for {} ({}{}). Such a case fixes a coefficient all by itself, as "
                "the only member of a category does, so its influence cannot be measured.",
                counted(len(alone), "case"),
                ", ".join(map(str, alone[:_MOST_CASES])),
                " …" * (len(alone) > _MOST_CASES),
            )
        if study.method.uses_sums_of_squares:
            _outlier(section, model)
        cutoff = formulas.influence_cutoffs(model).cooks_d
        flagged = cases[cases["cooks_d"] > cutoff]
        largest = flagged.nlargest(_MOST_CASES, "cooks_d")
        section.say(
            "Cook's *D* is above 4/(*n* − *k* − 1) = {} for {}, and the largest is {}. About one "
            "case in twenty passes this cut-off even in clean data; a *D* near 1 is serious.",
            apa.number(cutoff, apa.decimals_for(cutoff)),
            counted(len(flagged), "case") if len(flagged) else "no case",
            apa.number(top := cases["cooks_d"].max(), apa.decimals_for(top)),
        )
        if not study.method.logistic:
            section.show(
                Picture(
                    "Leverage, Residual and Influence of Each Case",
                    lambda figure: plots.influence(model, ax=figure.subplots()),
                    "Dotted lines mark residuals of ±2, and twice and three times the mean "
                    "leverage.",
                )
            )
        if len(largest):
            section.show(_case_table(study, largest))
            with section.attempt("The fit without these cases"):
                _without(section, study, largest.index)
    return section


def _measures(results: Results) -> pd.DataFrame:
    """Each case's `fitted` value, `leverage`, `cooks_d`, and residual on a standard `scale`."""
    if not isinstance(results, LogisticResults):
        return formulas.influence(results.design).rename(columns={"studentised": "scale"})
    fit = results.fit
    columns = {"fitted": fit.fitted, "leverage": fit.leverage, "cooks_d": fit.cooks_distance}
    scale = fit.pearson_residuals / np.sqrt(1 - fit.leverage)
    return pd.DataFrame(columns | {"scale": scale}, results.design.rows)


def _outlier(section: Section, model: formulas.Model) -> None:
    test = formulas.outlier_test(model)
    section.say(
        "Case {} has the largest studentised residual, {}, which is {} than chance would give "
        "among this many cases, Bonferroni {}.",
        test.row,
        apa.number(test.statistic),
        "more extreme" if test.bonferroni_p < ALPHA else "not clearly more extreme",
        apa.p(test.bonferroni_p),
    )


def _case_table(study: Study, cases: pd.DataFrame) -> apa.Table:
    observed = pd.Series(study.model.y, study.model.rows)
    logistic, units = study.method.logistic, apa.decimals_for(study.model.sigma)
    leverage, distance = (
        max(3, apa.decimals_for(cases[name].max())) for name in ("leverage", "cooks_d")
    )
    rows = [
        apa.Row(
            [
                str(label),
                apa.number(observed.at[label], 0 if logistic else units),
                apa.number(case.fitted, units),
                apa.number(case.scale),
                apa.bounded(case.leverage, leverage),
                apa.number(case.cooks_d, distance),
            ]
        )
        for label, case in cases.iterrows()
    ]
    residual = "Standardised residual" if logistic else "Studentised residual"
    return apa.Table(
        "The Most Influential Cases",
        headings("Case", "Observed", "Fitted", residual, "Leverage", "Cook's *D*"),
        rows,
        _how_cases_are_named(study) + f" An observed 1 means {study.outcome}." * logistic,
    )


def _how_cases_are_named(study: Study) -> str:
    if study.cases.file is None:
        return "Cases are named by the index of the data frame."
    above = study.cases.rows_above
    place = f": case 1 is row {above + 1} of the file" if above else ""
    return f"Case numbers are not ids. They count the file's rows of data from 1{place}."


def _without(section: Section, study: Study, cases: pd.Index) -> None:
    own, refit = study.results, study.results.without(cases)
    changes = Changes(study, refit)
    fit = ""
    if not study.method.logistic:
        fit = apa.text("*R*² was {} (against {}) and ", share(refit.model.r2), share(own.model.r2))
    which = f"{len(cases)} most influential cases" if len(cases) > 1 else "most influential case"
    section.conclude(
        apa.text("Without the {}, {}{}.", which, fit, changes.clause),
        "Check such cases for errors, but do not delete one because it is influential: dropping "
        "the worst-fitting cases flatters any model. If conclusions differ, report both fits.",
    )
    fits, title = ("All cases", "Without them"), "With and Without the Most Influential Cases"
    note = apa.text("*N* = {:,} and {:,}. {}", own.model.n, refit.model.n, study.method_note)
    section.show(changes.coefficient_table(f"Coefficients {title}", fits, note))
    if changes.tests:
        section.show(changes.test_table(f"Tests of Terms {title}", fits, note))

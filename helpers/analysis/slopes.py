"""The sections on slopes that vary: with a moderator, between groups, or along a curve."""

from typing import Any

import pandas as pd

from helpers import apa, formulas, plots
from helpers.analysis.groups import contrast_table, estimate_cells, estimates_table
from helpers.analysis.parts import Picture, Section
from helpers.analysis.study import Study

_STEPS = ("Mean − 1 SD", "Mean", "Mean + 1 SD")
_STEPS_IN_PROSE = ("with {} one *SD* below its mean", "at its mean", "at one *SD* above it")
_MOST_SLOPES_IN_PROSE = 4
_HELD = "Any other predictors are held at their means or averaged over their groups."


def moderation(study: Study, focal: str, moderator: str) -> Section:
    model, name, by = study.model, study.name(focal), study.name(moderator)
    grouped = moderator in model.factors
    unit = "17-group-interactions" if grouped else "14-interactions"
    section = Section(f"Interaction of {name} and {by}", (unit,))
    with section.attempt("Simple slopes"):
        slopes = formulas.simple_slopes(model, focal, moderator)
        section.say(
            "The model lets the slope of {} depend on {}. One slope being significant while "
            "another is not does not show that they differ; the test of the product term does.",
            name,
            by,
        )
        _show_slopes(section, study, focal, moderator, slopes)
        section.show(
            Picture(
                f"{study.outcome} Against {name}, by {by}",
                lambda figure: plots.simple_slopes(model, focal, moderator, ax=figure.subplots()),
                f"Bands are 95% confidence intervals. {_HELD}",
            )
        )
    if grouped:
        with section.attempt("Differences between the groups"):
            _group_differences(section, study, focal, moderator)
    elif model.data[moderator].nunique() > 2:
        with section.attempt("The Johnson-Neyman region"):
            _johnson_neyman(section, study, focal, moderator)
    return section


def _show_slopes(
    section: Section, study: Study, focal: str, moderator: str, slopes: pd.DataFrame
) -> None:
    name, by = study.name(focal), study.name(moderator)
    stubs, places = probe_names(study, moderator, slopes.index)
    rows, results = [], []
    for stub, (_, row) in zip(stubs, slopes.iterrows(), strict=True):
        cells = estimate_cells(row, "slope")
        rows.append(apa.Row([stub, *cells, apa.number(row["t"]), apa.p_value(row["p"])]))
        results.append(apa.text("{} (95% CI [{}, {}], {})", cells[0], *cells[2:], apa.p(row["p"])))
    columns = ["Value", "Slope", "*SE*", "*LL*", "*UL*", "*t*", "*p*"]
    note, subject = apa.text("*df* = {}.", study.model.df_tests), f"The slope of {name}"
    if moderator != focal and any(study.is_curved(term) for term in study.terms_with(focal)):
        note += f" The relation is curved; these are its slopes at the mean of {name}."
        subject = f"At its mean, the slope of {name}"
    section.show(estimates_table(study, f"Slope of {name} at Values of {by}", columns, rows, note))
    if places and moderator != focal and slopes["p"].notna().all():
        clauses = map(apa.Text(" ").join, zip(results, places, strict=True))
        section.find("{} was {}.", subject, apa.listed(clauses))


def probe_names(study: Study, moderator: str, values: Any) -> tuple[list[str], list[apa.Text]]:
    """The moderator's values for a table; and for a sentence, if they are few enough."""
    by = study.name(moderator)
    if moderator not in study.model.factors and len(values) == len(_STEPS):
        return _stepped(study, moderator, values), [apa.text(step, by) for step in _STEPS_IN_PROSE]
    stubs = [f"{value:g}" if isinstance(value, float) else str(value) for value in values]
    places = [apa.text("where {} was {}", by, stub) for stub in stubs]
    return stubs, places if len(places) <= _MOST_SLOPES_IN_PROSE else []


def _group_differences(section: Section, study: Study, focal: str, factor: str) -> None:
    model, name, by = study.model, study.name(focal), study.name(factor)
    pairs = formulas.slope_differences(model, focal, factor)
    section.show(contrast_table(study, f"Differences in the Slope of {name} by {by}", {"": pairs}))
    gaps = list(formulas.group_gaps(model, factor, focal).groupby("at"))
    values = [value for value, _ in gaps]
    stubs = (
        _stepped(study, focal, values) if len(values) == len(_STEPS) else [f"{v:g}" for v in values]
    )
    families = {stub: table for stub, (_, table) in zip(stubs, gaps, strict=True)}
    section.show(
        contrast_table(study, f"Gaps in {study.outcome} by {by} at Values of {name}", families)
    )


def _johnson_neyman(section: Section, study: Study, focal: str, moderator: str) -> None:
    model, name, by = study.model, study.name(focal), study.name(moderator)
    region = formulas.johnson_neyman(model, focal, moderator)
    low, high = (
        _value(study, moderator, bound) if region.observed_min < bound < region.observed_max else ""
        for bound in (region.low, region.high)
    )
    if not low and not high:
        where = "at every" if region.share_significant else "at no"
        section.find("The slope of {} was significant {} observed value of {}.", name, where, by)
    else:
        sides = ("below", "above") if region.significant == "outside" else ("above", "below")
        limits = [
            f"{side} {bound}" for side, bound in zip(sides, (low, high), strict=True) if bound
        ]
        section.find(
            "By the Johnson-Neyman method, the slope of {} was significant where {} was {} "
            "({} of cases).",
            name,
            by,
            (" or " if region.significant == "outside" else " and ").join(limits),
            f"{region.share_significant:.0%}",
        )
    section.say(
        "{} A bound marks where *p* passes .05, not where the slope begins.", section.findings[-1]
    )
    section.show(
        Picture(
            f"Slope of {name} Across {by}",
            lambda figure: plots.johnson_neyman(model, focal, moderator, ax=figure.subplots()),
            "The slope is significant where its 95% band excludes 0.",
        )
    )


def curve(study: Study, variable: str) -> Section:
    model, name = study.model, study.name(variable)
    curved = any(map(study.is_curved, study.terms_with(variable)))
    section = (
        Section(f"The curve of {name}", ("13-curvilinear",))
        if curved
        else Section("The fitted line", ("02-simple-regression",))
    )
    with section.attempt("The fitted curve"):
        formulas.predict_grid(model, {variable: model.data[variable].agg(["min", "max"])})
        section.show(
            Picture(
                f"{study.outcome} Against {name}",
                lambda figure: plots.fitted_curve(model, variable, ax=figure.subplots()),
                "Points are the cases as observed." + f" {_HELD}" * (len(model.variables) > 1),
            )
        )
    if any(map(study.is_power, study.terms_with(variable))):
        with section.attempt("The turning point"):
            _turning_points(section, study, variable)
    if curved:
        with section.attempt("Slopes along the curve"):
            slopes = formulas.simple_slopes(model, variable, variable)
            _show_slopes(section, study, variable, variable, slopes)
    return section


def _turning_points(section: Section, study: Study, variable: str) -> None:
    points, name = formulas.turning_points(study.model, variable), study.name(variable)
    inside = [
        f"a {point['kind']} of {apa.number(point['fit'], apa.decimals_for(study.model.sigma))} "
        f"at {_value(study, variable, point['x'])}"
        for _, point in points.iterrows()
        if point["in_range"]
    ]
    beyond = [
        _value(study, variable, point["x"])
        for _, point in points.iterrows()
        if not point["in_range"]
    ]
    if inside:
        section.find("Over {}, the fitted curve had {}.", name, apa.listed(inside))
    else:
        section.find("The fitted curve did not turn within the observed range of {}.", name)
    outside = (
        f" Its equation turns at {apa.listed(beyond)}, where there are no data." if beyond else ""
    )
    section.say(
        "{}{} A polynomial can bend back where the true relation only levels off, so trust a "
        "turn only if there are cases on both sides of it.",
        section.findings[-1],
        outside,
    )


def _stepped(study: Study, variable: str, values: Any) -> list[str]:
    return [
        f"{step} ({_value(study, variable, value)})"
        for step, value in zip(_STEPS, values, strict=True)
    ]


def _value(study: Study, variable: str, value: float) -> str:
    return apa.number(value, apa.decimals_for(study.model.data[variable].std()))

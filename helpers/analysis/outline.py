"""Which sections a model calls for, and their order."""

from collections.abc import Iterator
from itertools import combinations, count

from helpers.analysis import (
    assumptions,
    estimates,
    groups,
    influence,
    odds,
    sample,
    slopes,
    writeup,
)
from helpers.analysis.parts import Picture, Section
from helpers.analysis.results import LogisticResults
from helpers.analysis.study import Study
from helpers.apa import Table


def sections(study: Study) -> list[Section]:
    coefficients = estimates.coefficients(study)
    main = [sample.notes(study)] if study.notes else []
    main += [sample.cases(study), sample.descriptives(study), coefficients]
    details: list[Section] = []
    checks: list[Section] = []
    # A perfect fit has no residuals to test against or to check.
    if not study.model.is_perfect:
        main.append(estimates.term_tests(study))
        details += _interactions(study)
        details += _single_variables(study)
        if study.reduced:
            details.append(estimates.comparison(study, study.reduced))
        checks += _checks(study)
    body = [*main, *details, *checks]
    _number(body)
    table = next(block for block in coefficients.blocks if isinstance(block, Table))
    return [*body, writeup.draft(study, table.number, details, checks)]


def _checks(study: Study) -> Iterator[Section]:
    """The checks of what this method assumes."""
    method = study.method
    if study.model.df_residual < 2:
        section = Section("Assumptions", ("07-assumptions",))
        section.say("One residual degree of freedom is too few to check any assumption.")
        yield section
        return
    yield assumptions.linearity(study)
    if method.uses_sums_of_squares:
        yield assumptions.constant_variance(study)
        yield assumptions.normality(study)
    if method.checks_independence:
        yield assumptions.independence(study)
    if method.cluster is not None:
        yield assumptions.clusters(study, method.cluster)
    if len(study.results.unaliased.terms) > 1 and study.model.intercept:
        yield assumptions.collinearity(study)
    yield influence.influential_cases(study)


def _interactions(study: Study) -> Iterator[Section]:
    model = study.model
    products = [
        term.variables
        for term in model.term_info.values()
        if model.terms[term.name] and term.degree > 1
    ]
    pairs = {frozenset(pair): pair for used in reversed(products) for pair in combinations(used, 2)}
    for pair in reversed(pairs.values()):
        # The moderator is a factor or a two-valued number if there is one, else the later variable.
        focal, moderator = sorted(
            pair,
            key=lambda name: (
                name in model.factors,
                name in model.numeric and model.data[name].nunique() == 2,
            ),
        )
        describe = groups.cells if focal in model.factors else slopes.moderation
        section = (odds.interaction if study.method.logistic else describe)(study, focal, moderator)
        if any(len(used) > 2 and set(pair) < set(used) for used in products):
            section.say(
                "These two are also part of a higher interaction. What is shown here holds at the "
                "mean of the further variable, or averaged over its groups, and changes with it."
            )
            section.findings.clear()
        # The paragraph probes only an interaction or a curve for which there is evidence.
        if not study.any_significant({*study.terms_with(focal)} & {*study.terms_with(moderator)}):
            section.findings.clear()
        yield section


def _single_variables(study: Study) -> Iterator[Section]:
    model = study.model
    if isinstance(study.results, LogisticResults):
        yield odds.probabilities(study, study.results)
        yield from (odds.groups(study, name) for name in model.factors if not study.interacts(name))
        return
    for variable in model.numeric:
        if len(model.variables) == 1 or any(map(study.is_curved, study.terms_with(variable))):
            section = slopes.curve(study, variable)
            if not study.any_significant(filter(study.is_power, study.terms_with(variable))):
                section.findings.clear()
            yield section
    for factor in model.factors:
        yield groups.adjusted_means(study, factor)


def _number(body: list[Section]) -> None:
    tables, pictures = count(1), count(1)
    for section in body:
        for place, block in enumerate(section.blocks):
            if isinstance(block, Table):
                section.blocks[place] = block.numbered(next(tables))
            elif isinstance(block, Picture):
                block.number = next(pictures)

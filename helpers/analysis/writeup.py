"""The draft results paragraph. It describes associations and claims no causes."""

from collections.abc import Iterator, Sequence

from helpers import apa
from helpers.analysis.cautions import lacks_parts
from helpers.analysis.odds import fit_text
from helpers.analysis.parts import Section
from helpers.analysis.results import ALPHA, LogisticResults, Test
from helpers.analysis.sample import NOTES_TITLE
from helpers.analysis.study import Study
from helpers.messages import counted

_MOST_TERMS_IN_FULL = 6


def draft(
    study: Study, table: int | str | None, details: Sequence[Section], checks: Sequence[Section]
) -> Section:
    section = Section("Draft results paragraph", ("18-reporting",))
    sentences = [
        *_overall(study, table),
        *(() if study.model.is_perfect else _terms(study)),
        *(finding for each in (*details, *checks) for finding in each.findings),
        apa.text("These results describe associations; alone, they do not establish cause."),
    ]
    section.blocks.append(apa.Text(" ").join(filter(None, sentences)))
    section.say(
        "Before you use this draft, {}check the units, say what you saw in the plots, and judge "
        "whether the differences are large enough to matter.",
        f"settle what is said under “{NOTES_TITLE}”, " * bool(study.notes),
    )
    return section


def _overall(study: Study, table: int | str | None) -> Iterator[apa.Text]:
    model, results, method, cases = study.model, study.results, study.method, study.cases
    left_out = [counted(cases.incomplete, "incomplete case")] * bool(cases.incomplete)
    left_out += [f"{counted(cases.weightless, 'case')} of weight 0"] * bool(cases.weightless)
    how = " by logistic regression" * method.logistic
    if method.weights is not None:
        how = f", with cases weighted by {study.name(method.weights)}"
    yield apa.text(
        "{} was regressed on {}{} (*N* = {:,}{}; Table {}).",
        model.outcome_label,
        apa.listed(map(model.label_of, model.variables)),
        how,
        model.n,
        f", after {apa.listed(left_out)} had been left out" if left_out else "",
        table,
    )
    if method.cluster is not None:
        yield apa.text("Standard errors and tests allowed for {}.", study.clusters)
    elif method.robust:
        yield apa.text("Standard errors and tests were robust to unequal variance (HC3).")
    if isinstance(results, LogisticResults):
        events = results.fit.events
        yield apa.text(
            "The odds modelled were those of {} ({}, {:.0%}). For the model as a whole, {}.",
            study.outcome,
            counted(events, "case"),
            events / model.n,
            fit_text(results),
        )
    else:
        yield apa.text(
            "The model accounted for {} of the {}{}, {}.",
            f"{model.r2:.0%}" if 0.01 <= model.r2 <= 0.99 else f"{model.r2:.1%}",
            "weighted " * (model.weights is not None),
            "variance" if model.has_intercept else "variation about zero (it had no intercept)",
            apa.model_fit(model),
        )
    if model.aliased:
        aliased = apa.listed(map(study.name, model.aliased))
        yield apa.text("{} could not be estimated apart from the other predictors.", aliased)


def _terms(study: Study) -> Iterator[apa.Text]:
    """A sentence on each term that no significant product or higher power contains."""
    tests = study.results.term_tests
    terms = [term for term in tests if not study.any_significant(study.containing(term))]
    if len({frozenset(study.term(term).variables) for term in terms}) > 1:
        yield apa.text("Each of the following results holds the other predictors constant.")
    unclear = []
    for term in terms:
        figures, is_clear = _evidence(study, term, tests[term])
        if is_clear or len(terms) <= _MOST_TERMS_IN_FULL:
            yield _term(study, term, figures, is_clear)
        else:
            unclear.append(study.name(term))
    if unclear:
        yield apa.text("There was no clear association for {}.", apa.listed(unclear))


def _is_one_slope(study: Study, name: str) -> bool:
    term = study.term(name)
    return len(term.coefficients) == 1 and not term.has_groups


def _evidence(study: Study, term: str, test: Test) -> tuple[apa.Text, bool]:
    """The figures that the sentence on a term quotes, and their verdict."""
    if not _is_one_slope(study, term) or study.containing(term):
        return test.text, test.is_clear
    (column,) = study.model.terms[term]
    return study.results.coefficient_text(column), study.results.coefficients.at[
        column, "p"
    ] < ALPHA


def _term(study: Study, name: str, figures: apa.Text, is_clear: bool) -> apa.Text:
    term, words = study.term(name), study.name(name)
    outcome = f"odds of {study.outcome}" if study.method.logistic else study.outcome
    verdict = "significant" if is_clear else "not significant"
    if higher := study.containing(name):
        first = apa.listed(map(study.name, higher))
        return apa.text("Tested before {}, the term {} was {}, {}.", first, words, verdict, figures)
    if term.degree == len(term.variables) > 1 and not lacks_parts(study.model, name):
        named = apa.listed(map(study.name, term.variables))
        return apa.text("The interaction of {} was {}, {}.", named, verdict, figures)
    is_alone = term.degree == 1 and all(len(study.terms_with(v)) == 1 for v in term.variables)
    # Without an intercept, the test of a set of groups is that all their means are 0.
    has_reference = all(part.coding != "cell" for c in term.coefficients for part in c.parts)
    if is_alone and term.has_groups and has_reference:
        differed = "differed" if is_clear else "did not clearly differ"
        subject = "The " * study.method.logistic + outcome
        return apa.text("{} {} by {}, {}.", subject, differed, words, figures)
    if not (is_alone and _is_one_slope(study, name)):
        return apa.text("The term {} was {}, {}.", words, verdict, figures)
    if not is_clear:
        outcome = "the " * study.method.logistic + outcome
        return apa.text(
            "There was no clear association of {} with {}, {}.", words, outcome, figures
        )
    rises = study.results.coefficients.at[term.coefficients[0].name, "b"] > 0
    sentence = "Higher values of {} were associated with {} {}, {}."
    return apa.text(sentence, words, "higher" if rises else "lower", outcome, figures)

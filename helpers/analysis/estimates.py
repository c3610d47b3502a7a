"""The sections on the coefficients and the tests of terms."""

from helpers import apa, formulas
from helpers.analysis import odds
from helpers.analysis.parts import Section
from helpers.analysis.results import LogisticResults, Results
from helpers.analysis.study import Study
from helpers.apa.sentences import share
from helpers.apa.tables import headings, sample_note
from helpers.formulas.inference import entangled
from helpers.formulas.terms import level_text
from helpers.messages import counted


def coefficients(study: Study) -> Section:
    model, results = study.model, study.results
    units = (
        odds.UNITS if study.method.logistic else ("04-two-predictors", "06-partial-correlations")
    )
    section = Section("Coefficients", units)
    if model.aliased:
        section.say(
            "Dropped as aliased, as R would: {}. Such a column is an exact combination of the "
            "columns before it (or belongs to an empty cell), so it has no slope of its own.",
            apa.listed(map(study.name, model.aliased)),
        )
        if tied := [name for name in entangled(model, model.aliased) if name in model.predictors]:
            section.say(
                "The coefficients of {} would change if another column were dropped instead, so "
                "do not read them one by one.",
                apa.listed(map(study.name, tied)),
            )
    if model.is_perfect:
        section.say(
            "The model fits perfectly, so its standard errors and tests are rounding error. Was "
            "the outcome computed from the predictors?"
        )
    has_dummies = any(p.coding == "dummy" for c in model.column_info.values() for p in c.parts)
    if isinstance(results, LogisticResults):
        section.show(odds.coefficient_table(study, results))
        section.say(
            "The model is of the odds that {} is {} and not {}. An odds ratio multiplies these "
            "odds for one more unit of a predictor, among cases alike on the others{}. The "
            "intercept's row gives the odds where every column is 0.",
            model.outcome_label,
            *map(level_text, (results.fit.event, results.fit.other)),
            "; for a category, it compares with the reference" * has_dummies,
        )
    else:
        section.show(apa.regression_table(model))
        section.say(
            "A slope *b* is the difference in the predicted outcome between cases one unit apart "
            "on that predictor and alike on the others{}. *sr*² is the share of the outcome's "
            "variance that the model would lose without that row. {} a standard deviation of {}.",
            "; for a category, it is the difference from the reference" * has_dummies,
            "Residuals have" if model.weights is None else "The errors of cases of weight 1 have",
            apa.number(model.sigma, apa.decimals_for(model.sigma)),
        )
    if any(len(study.terms_with(name)) > 1 for name in model.variables):
        section.say(
            "Where a variable is also in a product or a power, its own row holds only where the "
            "other part of the product is 0 (or the reference category), and changes with "
            "centring. Read such a variable from the sections below."
        )
    return section


def term_tests(study: Study) -> Section:
    section, results = Section("Tests of terms", ("05-f-tests",)), study.results
    if study.method.uses_sums_of_squares:
        section.show(apa.anova_table(results.unaliased, ss_type=2))
    elif results.term_tests:
        section.show(_test_table(study))
    if untested := [term for term in results.unaliased.terms if term not in results.term_tests]:
        section.say(
            "{} cannot be tested, because other terms determine it exactly{}.",
            apa.listed(map(study.name, untested)),
            " or the clusters are too few" * (study.method.cluster is not None),
        )
    section.say(
        "Each test is of a whole term, with all of a factor's categories together, and does not "
        "depend on the order of the formula. The *p* values assume that the model was chosen "
        "before the results were seen."
    )
    return section


def _test_table(study: Study) -> apa.Table:
    model, method = study.model, study.method
    rows = [
        apa.Row([model.label_of(term), apa.number(t.statistic), str(t.df), apa.p_value(t.p)])
        for term, t in study.results.term_tests.items()
    ]
    kind = "Wald" if method.is_sandwich else "Likelihood-ratio"
    note = [
        sample_note(model),
        f"{kind} tests of Type II: each term is adjusted for all terms that do not contain it.",
        study.method_note,
        "" if method.logistic else apa.text("The error *df* is {}.", model.df_tests),
    ]
    columns = headings("Term", "χ²" if method.logistic else "*F*", "*df*", "*p*")
    title = f"Tests of Terms for {study.outcome}"
    return apa.Table(title, columns, rows, apa.Text(" ").join(filter(None, note)))


def comparison(study: Study, reduced: Results) -> Section:
    section, full = Section("Comparison of nested models", ("05-f-tests",)), study.results
    held = {term.key for term in reduced.design.term_info.values()}
    added = [
        study.name(term.name) for term in full.design.term_info.values() if term.key not in held
    ]
    what = apa.listed(added) if added else "the full model's further terms"
    with section.attempt("The test"):
        change = full.gain_over(reduced).text
        if not study.method.logistic:
            gain = formulas.compare(reduced.design, full.design).delta_r2
            change = apa.text("Δ*R*² = {}, {}", share(gain), change)
        section.conclude(
            apa.text("Adding {} to the reduced model gave {}.", what, change),
            f"Both models were fitted to the same {counted(full.model.n, 'case')}.",
        )
    if study.method.uses_sums_of_squares:
        with section.attempt("The table of both models"):
            section.show(
                apa.hierarchical_table({"Reduced model": reduced.design, "Full model": full.design})
            )
    return section

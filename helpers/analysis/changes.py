"""Which verdicts differ between two fits of one model. A sentence and its table share the rows."""

from typing import NamedTuple

from helpers import apa
from helpers.analysis.results import ALPHA, Results, Test
from helpers.analysis.study import Study
from helpers.apa.numbers import UNDEFINED, in_units
from helpers.apa.tables import coefficient_rows, headings
from helpers.formulas.inference import entangled

_MOST_IN_PROSE = 6


class _Verdict(NamedTuple):
    subject: str
    before: float
    after: float | None
    reverses: bool = False

    @property
    def change(self) -> apa.Text | None:
        if self.after is None:
            return apa.text("{} could not be tested", self.subject)
        was, now = self.before < ALPHA, self.after < ALPHA
        if was != now:
            verb = "became" if now else "was no longer"
            return apa.text("{} {} significant ({})", self.subject, verb, apa.p(self.after))
        if was and self.reverses:
            return apa.text("{} changed its sign ({})", self.subject, apa.p(self.after))
        return None


class Changes:
    """The study's own tests beside those of another fit."""

    def __init__(self, study: Study, other: Results) -> None:
        self.study, own = study, study.results
        self.before = own.coefficients
        # If a group has lost all its cases, the coefficients that are left mean something else.
        lost = [name for name in other.design.aliased if name not in own.design.aliased]
        unlike = entangled(other.design, lost)
        self.after = other.coefficients.drop(unlike).reindex(self.before.index)
        self.tests: list[tuple[str, Test, Test | None]] = [
            (study.name(term), test, other.term_tests.get(term))
            for term, test in own.term_tests.items()
            if not self._is_one_coefficient(term)
        ]
        if own.overall and len(own.design.terms) > 1:
            self.tests.append(("the model as a whole", own.overall, other.overall))

    def _is_one_coefficient(self, term: str) -> bool:
        """Whether the test of a term is the very test of its coefficient."""
        study = self.study
        by_likelihood = study.method.logistic and not study.method.is_sandwich
        return (
            len(study.model.terms[term]) == 1 and not study.containing(term) and not by_likelihood
        )

    def _verdicts(self) -> list[_Verdict]:
        found = [_Verdict(name, old.p, new.p if new else None) for name, old, new in self.tests]
        for term, columns in self.study.model.terms.items():
            for column in columns:
                old, new = self.before.loc[column], self.after.loc[column]
                name = self.study.name(column)
                subject = name if self._is_one_coefficient(term) else f"the coefficient of {name}"
                p = None if new.isna()["p"] else new["p"]
                found.append(_Verdict(subject, old["p"], p, old["b"] * new["b"] < 0))
        return found

    @property
    def clause(self) -> apa.Text:
        changed = [change for verdict in self._verdicts() if (change := verdict.change)]
        if not changed:
            return apa.text("no test of a term or a slope changed its verdict at the .05 level")
        more = len(changed) - _MOST_IN_PROSE
        rest = (
            [apa.text("{} further tests changed", more)] if more > 1 else changed[_MOST_IN_PROSE:]
        )
        return apa.listed([*changed[:_MOST_IN_PROSE], *rest])

    def coefficient_table(self, title: str, fits: tuple[str, str], note: str) -> apa.Table:
        cells = {}
        for column, new in self.after.iterrows():
            old = self.before.loc[column]
            b, se, new_b, new_se = in_units(old.b, old.se, new.b, new.se)
            cells[column] = [b, se, apa.p_value(old.p), new_b, new_se, apa.p_value(new.p)]
        return apa.Table(
            title,
            headings("Predictor", *["*b*", "*SE*", "*p*"] * 2),
            list(coefficient_rows(self.study.model, cells)),
            note,
            ["", *[fits[0]] * 3, *[fits[1]] * 3],
        )

    def test_table(self, title: str, fits: tuple[str, str], note: str) -> apa.Table:
        def cells(test: Test | None) -> list[str]:
            if test is None:
                return [UNDEFINED] * 3
            return [apa.number(test.statistic), str(test.df), apa.p_value(test.p)]

        statistic = "χ²" if self.study.method.logistic else "*F*"
        rows = [
            apa.Row([name.replace("the model as a whole", "Whole model"), *cells(old), *cells(new)])
            for name, old, new in self.tests
        ]
        columns = headings("Term", *[statistic, "*df*", "*p*"] * 2)
        return apa.Table(title, columns, rows, note, ["", *[fits[0]] * 3, *[fits[1]] * 3])

"""The results, with where the data came from and the words for their terms."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from helpers import apa, formulas
from helpers.analysis.advice import as_options
from helpers.analysis.method import Method
from helpers.analysis.results import LogisticResults, Results
from helpers.apa.tables import errors_note
from helpers.formulas.language import Formula
from helpers.formulas.names import in_words
from helpers.formulas.terms import Term, level_text, terms_of_design


@dataclass(frozen=True)
class Cases:
    """The rows that were given, and why some were not used."""

    file: Path | None  # None for a data frame
    rows_above: int  # the rows of a text file or sheet above its first case
    count: int
    gaps: dict[str, int]  # the missing values of each column that has any
    incomplete: int
    weightless: int


@dataclass(frozen=True)
class Study:
    """Everything that the report is written from."""

    cases: Cases
    formula: Formula
    results: Results
    reduced_formula: Formula | None
    reduced: Results | None
    notes: tuple[str, ...]
    on_command_line: bool = False

    @property
    def model(self) -> formulas.Model:
        return self.results.model

    @property
    def method(self) -> Method:
        return self.results.method

    def advice(self, message: str) -> str:
        """A message whose options are spelt as this user types them."""
        return as_options(message) if self.on_command_line else message

    @cached_property
    def outcome(self) -> str:
        """The outcome for a sentence; for a logistic model, with the value that is modelled."""
        name = in_words(self.formula.outcomes[0], self._short_labels)
        if isinstance(self.results, LogisticResults):
            return f"{name} = {level_text(self.results.fit.event)}"
        return name

    @cached_property
    def method_note(self) -> apa.Text:
        """What a table of estimates must say of the weights and the standard errors."""
        method, sentences = self.method, []
        if method.weights is not None:
            sentences.append(f"Cases are weighted by {self.name(method.weights)}.")
        if method.cluster is not None:
            sentences.append(f"Standard errors allow for {self.clusters}.")
        elif method.robust:
            sentences.append(errors_note("HC3"))
        return apa.Text(" ").join(sentences)

    @property
    def clusters(self) -> str:
        column = str(self.method.cluster)
        return f"{self.model.data[column].nunique():,} clusters of {self.name(column)}"

    @cached_property
    def _short_labels(self) -> dict[str, str]:
        labels = self.model.labels
        short = {
            name: label if label == name else re.sub(r"(?<=\S) \([^()]*\)$", "", label)
            for name, label in labels.items()
        }
        alike = list(short.values())
        return {
            name: label if alike.count(label) == 1 else labels[name]
            for name, label in short.items()
        }

    @cached_property
    def _short_names(self) -> dict[str, str]:
        terms = terms_of_design(self.model.spec, self._short_labels).values()
        columns = {each.name: each.label for term in terms for each in term.coefficients}
        return self._short_labels | {term.name: term.label for term in terms} | columns

    def name(self, name: str) -> str:
        """A variable, term or coefficient for a sentence, without any units in brackets."""
        return self._short_names[name]

    def term(self, name: str) -> Term:
        return self.model.term_info[name]

    def terms_with(self, variable: str) -> list[str]:
        return [term for term, used in self.model.term_variables.items() if variable in used]

    def interacts(self, variable: str) -> bool:
        return any(len(self.term(term).variables) > 1 for term in self.terms_with(variable))

    def is_power(self, name: str) -> bool:
        term = self.term(name)
        return len(term.variables) == 1 and term.degree > 1 and bool(self.model.terms[name])

    def is_curved(self, name: str) -> bool:
        """Whether a term is a power, or a function such as a logarithm, of one variable."""
        term = self.term(name)
        bends = len(term.variables) == 1 and any(each.bends for each in term.expressions)
        return bends or self.is_power(name)

    def containing(self, name: str) -> list[str]:
        """The products and higher powers that hold this term, so that it cannot be read alone."""
        term = self.term(name)
        return [
            other.name
            for other in self.model.term_info.values()
            if self.model.terms[other.name]
            and set(term.variables) <= set(other.variables)
            and term.degree < other.degree
        ]

    def any_significant(self, terms: Iterable[str]) -> bool:
        tests = self.results.term_tests
        return any(tests[term].is_clear for term in terms if term in tests)

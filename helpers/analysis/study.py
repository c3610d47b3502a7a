"""A fitted model, with the names and the kinds of its terms."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from helpers import formulas
from helpers.analysis.parts import ALPHA
from helpers.formulas import names
from helpers.formulas.language import Formula
from helpers.formulas.terms import terms_of_design


@dataclass(frozen=True)
class Study:
    """Everything that the report is written from."""

    file: Path | None  # None for a data frame
    formula: Formula
    model: formulas.Model
    reduced_formula: Formula | None
    reduced: formulas.Model | None
    n_rows: int
    missing: pd.Series
    notes: tuple[str, ...]

    @property
    def outcome(self) -> str:
        return self.name(self.model.outcome)

    @cached_property
    def unaliased(self) -> formulas.Model:
        """The model without its wholly aliased terms, which would leave others untestable."""
        model = self.model
        if all(model.terms.values()):
            return model
        formula = model.formula_of(term for term, columns in model.terms.items() if columns)
        return formulas.read_fit(formulas.ols_model(formula, model.data))

    @cached_property
    def _short_labels(self) -> dict[str, str]:
        labels = names.labels_of(self.model.data)
        short = {
            name: label if label == name else re.sub(r"(?<=\S) \([^()]*\)$", "", label)
            for name, label in labels.items()
        }
        alike = list(short.values())
        return {
            name: label if alike.count(label) == 1 else labels[name]
            for name, label in short.items()
        }

    def label(self, term: str) -> str:
        """A variable or a term in the words of the data's labels."""
        return self.model.label_of(term)

    def name(self, term: str) -> str:
        """Its label for a sentence: without units in brackets, unless they tell two apart."""
        if term == self.model.outcome:
            return names.in_words(self.formula.outcomes[0], self._short_labels)
        return self._short_labels.get(term) or self._short_terms[term].label

    @cached_property
    def _short_terms(self) -> dict:
        return terms_of_design(self.model.spec, self._short_labels)

    def terms_with(self, variable: str) -> list[str]:
        return [term for term, used in self.model.term_variables.items() if variable in used]

    def degree(self, term: str) -> int:
        """How many variables, counting repeats, are multiplied in a term."""
        return self.model.term_info[term].degree

    def is_power(self, term: str) -> bool:
        variables = set(self.model.term_variables[term])
        return len(variables) == 1 and self.degree(term) > 1 and bool(self.model.terms[term])

    def is_curved(self, term: str) -> bool:
        """Whether a term is a power, or a function such as a logarithm, of one variable."""
        transformed = any(each.bends for each in self.model.term_info[term].expressions)
        return self.is_power(term) or (
            len(set(self.model.term_variables[term])) == 1 and bool(transformed)
        )

    def containing(self, term: str) -> list[str]:
        """The products and higher powers that hold this term, so that it cannot be read alone."""
        variables = {other: set(used) for other, used in self.model.term_variables.items()}
        return [
            other
            for other, columns in self.model.terms.items()
            if columns
            and variables[term] <= variables[other]
            and self.degree(term) < self.degree(other)
        ]

    @cached_property
    def term_tests(self) -> pd.DataFrame:
        """The Type II test of each term that has one."""
        return formulas.anova_type2(self.unaliased).iloc[:-1].query("df > 0")

    def any_significant(self, terms: Iterable[str]) -> bool:
        return bool((self.term_tests["p"].reindex(list(terms)) < ALPHA).any())

    def column_name(self, column: str) -> str:
        terms = self._short_terms.values()
        return next(c.label for term in terms for c in term.coefficients if c.name == column)

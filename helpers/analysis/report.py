"""The report on a user's own model."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.analysis import forms, record
from helpers.analysis.method import Method
from helpers.analysis.parts import Section
from helpers.analysis.preparing import prepare
from helpers.analysis.results import LogisticResults
from helpers.analysis.study import Study
from helpers.apa import Table, Text
from helpers.apa.saving import destination, write_sealed

ENDINGS = (".html", ".docx", ".json", ".txt")


class Report:
    """Shows itself in a notebook and prints as text. `save` writes it to a file."""

    def __init__(self, study: Study) -> None:
        self._study = study
        results = study.results
        self.model: Any = results.fit if isinstance(results, LogisticResults) else results.model
        """The fitted model, for the functions of `formulas`, `plots` and `apa`."""

    def on_command_line(self) -> "Report":
        """The same report, with its advice spelt as options of the command."""
        return Report(replace(self._study, on_command_line=True))

    @property
    def notes(self) -> list[str]:
        """What a reader of the results must know about the data and the model."""
        return record.notes(self._study)

    @cached_property
    def sections(self) -> list[Section]:
        # The sections import the plotting libraries, which JSON does not need.
        from helpers.analysis.outline import sections

        return sections(self._study)

    @property
    def tables(self) -> dict[int | str | None, Table]:
        """The tables by number, each of which can be saved by itself."""
        blocks = (block for section in self.sections for block in section.blocks)
        return {block.number: block for block in blocks if isinstance(block, Table)}

    @property
    def paragraph(self) -> Text:
        """The draft results paragraph."""
        return next(block for block in self.sections[-1].blocks if isinstance(block, Text))

    def json_pieces(self) -> Iterator[str]:
        return record.json_pieces(self._study)

    def to_dict(self) -> dict[str, Any]:
        """The numbers that `--json` prints."""
        return json.loads("".join(self.json_pieces()))

    def save(self, path: str | Path, *, overwrite: bool = False) -> Path:
        """Write the report to a file whose name ends in .html, .docx, .json or .txt.

        It replaces an earlier report; but one that was edited, or any other file, only if asked.
        """
        path = destination(path, ENDINGS, overwrite=overwrite, keep=self._study.cases.file)
        match path.suffix.lower():
            case ".docx":
                write_sealed(path, [forms.word_file(*self._content())])
            case ".html":
                write_sealed(path, [forms.page(*self._content()).encode()])
            case ".txt":
                write_sealed(path, [f"{self}\n".encode()])
            case _:
                write_sealed(path, map(str.encode, self.json_pieces()))
        return path

    def __repr__(self) -> str:
        return forms.plain(*self._content())

    def _repr_html_(self) -> str:
        return forms.fragment(*self._content())

    def _content(self) -> tuple[Text, list[Text], list[Section]]:
        study = self._study
        facts = {
            "Data": study.cases.file and study.cases.file.name,
            "Model": study.formula.typed,
            "Method": "; ".join(_method(study)),
            "Reduced model": study.reduced_formula and study.reduced_formula.typed,
        }
        lines = [Text(f"{name}: {value}") for name, value in facts.items() if value]
        return Text("Regression report: ", study.outcome), lines, self.sections


def _method(study: Study) -> Iterator[str]:
    method = study.method
    if method.logistic:
        yield "logistic regression"
    if method.weights is not None:
        yield f"weighted by {study.name(method.weights)}"
    if method.cluster is not None:
        yield f"standard errors that allow for {study.clusters}"
    elif method.robust:
        yield "robust (HC3) standard errors"


def analyze(
    data: pd.DataFrame | str | Path,
    formula: str,
    *,
    reduced: str | None = None,
    logistic: bool = False,
    event: Any = None,
    robust: bool = False,
    cluster: str | None = None,
    weights: str | None = None,
    **reading: Any,
) -> Report:
    """Fit a regression, check it and write it up.

    Parameters
    ----------
    data : DataFrame, str or Path
        The cases, or the path of an SPSS, Stata, Excel or delimited text file.
    formula : str
        Such as "salary ~ time * C(dept) + I(time**2)". It can name only the data's columns.
    reduced : str, optional
        A smaller model to compare with, fitted to the same cases.
    logistic : bool
        Model the odds of an outcome with two values.
    event : optional
        The value whose odds are modelled, where it is not 1, "yes" or the later category.
    robust : bool
        Use HC3 standard errors, which do not assume constant variance.
    cluster : str, optional
        The column of clusters, such as schools, within which cases may be alike.
    weights : str, optional
        The column of weights, for weighted least squares.
    **reading
        Options of `datasets.read` for a file that needs them, such as `sheet` or `missing`.

    Returns
    -------
    Report
    """
    method = Method(logistic, robust, cluster, weights, event)
    return Report(prepare(data, formula, reduced, method, reading))

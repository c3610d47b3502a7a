"""Answers as plain data, one module for each kind."""

import warnings
from collections.abc import Mapping
from typing import Annotated, Any, cast

from pydantic import Field

from helpers.checking.answers.base import BaseAnswer, Blank, NotUsable, Unusable
from helpers.checking.answers.choice import Choice
from helpers.checking.answers.function import Outputs
from helpers.checking.answers.model import Model, is_fitted_model
from helpers.checking.answers.number import CONTAINERS, About, Number
from helpers.checking.answers.plot import Chart, Plot
from helpers.checking.answers.table import Table
from helpers.checking.form import Form, Kind

Answer = Annotated[
    Blank | Unusable | Number | Table | Choice | Model | Outputs | Plot,
    Field(discriminator="kind"),
]
ANSWER_TYPES: dict[Kind, type[BaseAnswer]] = {
    "number": Number,
    "table": Table,
    "choice": Choice,
    "selection": Choice,
    "order": Choice,
    "model": Model,
    "function": Outputs,
    "plot": Plot,
}


def capture(value: Any, form: Form) -> Answer:
    """Turn whatever a student gives into plain data. This never raises."""
    if value is ...:
        return Blank()
    try:
        with warnings.catch_warnings(action="ignore"):
            return cast(Answer, ANSWER_TYPES[form.kind].of(value, form))
    except NotUsable as problem:
        return Unusable(problem=str(problem).encode(errors="replace").decode()[:1000])
    except Exception:  # a student's object may fail in any way when it is looked at
        return Unusable(problem=f"could not be read as the {form.kind} that the question asks for.")


def kind_of(reference_value: Any, *, has_options: bool) -> Kind:
    """The kind of answer that a reference function's value calls for."""
    if isinstance(reference_value, Chart):
        return "plot"
    if isinstance(reference_value, set | frozenset):
        return "selection"
    if has_options:
        return "order" if isinstance(reference_value, list) else "choice"
    if isinstance(reference_value, (*CONTAINERS, Mapping)):
        return "table"
    return "model" if is_fitted_model(reference_value) else "number"


__all__ = [
    "ANSWER_TYPES",
    "About",
    "Answer",
    "Blank",
    "Chart",
    "Model",
    "Unusable",
    "capture",
    "kind_of",
]

"""What a check leaves in its cell's output for the grader: an answer, never a verdict."""

from typing import Any, Literal

from pydantic import ValidationError

from helpers.checking import Answer
from helpers.checking.answers.base import Text
from helpers.checking.form import PlainData

METADATA_KEY = "regcourse"


class Record(PlainData):
    format: Literal[1] = 1
    name: Text
    answer: Answer
    student_id: Text | None = None
    data_changed: bool = False


def records_in(outputs: list[Any]) -> list[Record]:
    """The valid records among a cell's outputs, which are untrusted input."""
    found = []
    for output in outputs:
        metadata = output.get("metadata")
        if isinstance(metadata, dict) and METADATA_KEY in metadata:
            try:
                found.append(Record.model_validate(metadata[METADATA_KEY]))
            except ValidationError:
                continue
    return found

"""Notebooks as plain JSON, and what each cell is for according to nbgrader's metadata.

Grading does not import nbformat, which takes over a second.
"""

import json
from pathlib import Path
from typing import Any, Literal

# text: the prompt. given: locked code. open: code that students may edit, such as their id.
# answer: code that students write. manual: an answer that a person marks. test: a graded check.
Role = Literal["text", "given", "open", "answer", "manual", "test"]

VALUE_STUB = "{name} = ...  # your answer"
FUNCTION_STUB = "return ...  # your formula"
WORK_STUB = "# Your code. Add as many cells as you like."
PLAIN_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
TEXT_STUB = "YOUR ANSWER HERE"
PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp", "image/svg+xml")


class Node(dict[str, Any]):
    """A notebook, cell or output whose keys are also attributes, as in nbformat."""

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


def node(value: Any) -> Any:
    """A deep copy in which every mapping is a `Node`."""
    return json.loads(json.dumps(value), object_hook=Node)


def joined(text: Any) -> Any:
    """A notebook file may hold text as a list of lines."""
    return "".join(map(str, text)) if isinstance(text, list) else text


def read_notebook(path: Path) -> Node:
    """A notebook that we or nbgrader wrote, and so need not validate."""
    notebook = json.loads(path.read_bytes(), object_hook=Node)
    for cell in notebook.cells:
        cell.source = joined(cell.source)
        for bundle in cell.get("attachments", {}).values():
            bundle.update({kind: joined(data) for kind, data in bundle.items()})
    return notebook


def notebook_bytes(notebook: dict[str, Any]) -> bytes:
    return json.dumps(notebook).encode() + b"\n"


def grade_id(cell: Any) -> str | None:
    return cell.metadata.get("nbgrader", {}).get("grade_id") or None


def flag(cell: Any, name: str) -> bool:
    return bool(cell.metadata.get("nbgrader", {}).get(name))


def role(cell: Any) -> Role:
    if flag(cell, "solution"):
        return "manual" if flag(cell, "grade") else "answer"
    if cell.cell_type != "code":
        return "text"
    if flag(cell, "grade"):
        return "test"
    return "given" if flag(cell, "locked") else "open"


def is_scored(cell: Any) -> bool:
    return flag(cell, "grade") or flag(cell, "task")


def is_students(cell: Any) -> bool:
    """Whether the student wrote this cell of a repaired notebook, or could have."""
    locked = cell.metadata.get("editable") is False or flag(cell, "task")
    return flag(cell, "solution") or not (locked or role(cell) in ("given", "test"))


def code_cells(notebook: Any) -> list[Node]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]

"""What a cell is for, by nbgrader's metadata."""

from typing import Literal

from nbformat import NotebookNode

# text: the prompt. given: locked code. open: code that students may edit, such as their id.
# answer: code that students write. manual: an answer that a person marks. test: a graded check.
Role = Literal["text", "given", "open", "answer", "manual", "test"]

VALUE_STUB = "{name} = ...  # your answer"
FUNCTION_STUB = "return ...  # your formula"
PLAIN_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
TEXT_STUB = "YOUR ANSWER HERE"


def grade_id(cell: NotebookNode) -> str | None:
    return cell.metadata.get("nbgrader", {}).get("grade_id") or None


def flag(cell: NotebookNode, name: str) -> bool:
    return bool(cell.metadata.get("nbgrader", {}).get(name))


def role(cell: NotebookNode) -> Role:
    if flag(cell, "solution"):
        return "manual" if flag(cell, "grade") else "answer"
    if cell.cell_type != "code":
        return "text"
    if flag(cell, "grade"):
        return "test"
    return "given" if flag(cell, "locked") else "open"


def is_scored(cell: NotebookNode) -> bool:
    return flag(cell, "grade") or flag(cell, "task")

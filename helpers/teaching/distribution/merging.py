"""Merge an instructor's edits with a new version's, through nbdime."""

import json
from argparse import Namespace

import nbformat
from nbdime.merging import apply_decisions, decide_merge, merge_notebooks

from helpers.workspace import notebooks

# What running and saving a notebook adds. It is no edit.
SAVED_BY_JUPYTER = {
    *("kernelspec", "language_info", "widgets", "celltoolbar", "colab", "vscode"),
    *("collapsed", "scrolled", "execution", "trusted", "slideshow"),
}
LEAVE_CONFLICTS = Namespace(
    merge_strategy="mergetool",
    input_strategy=None,
    output_strategy=None,
    ignore_transients=True,
    log_level="ERROR",
)


class Conflict(Exception):
    """Both sides changed the same place."""


def merged(name: str, base: bytes | None, mine: bytes | None, new: bytes | None) -> bytes | None:
    """None stands for no such file."""
    if same(name, base, new) or same(name, mine, new):
        return mine
    if same(name, base, mine):
        return new
    if base is None or mine is None or new is None:
        raise Conflict(name)
    try:
        if name.endswith(".ipynb"):
            return _merged_notebook(name, base, mine, new)
        lines = [_essence(name, side).decode().splitlines(True) for side in (base, mine, new)]
    except ValueError:  # not text, or not a notebook
        raise Conflict(name) from None
    decisions = decide_merge(*lines)
    if any(decision.conflict for decision in decisions):
        raise Conflict(name)
    return "".join(apply_decisions(lines[0], decisions)).encode()


def same(name: str, one: bytes | None, other: bytes | None) -> bool:
    if one is None or other is None or one == other:
        return one == other
    return _essence(name, one) == _essence(name, other)


def _merged_notebook(name: str, base: bytes, mine: bytes, new: bytes) -> bytes:
    sides = [nbformat.from_dict(json.loads(_essence(name, side))) for side in (base, mine, new)]
    if not all(isinstance(side, dict) and "cells" in side for side in sides):
        raise Conflict(name)
    notebook, decisions = merge_notebooks(*sides, args=LEAVE_CONFLICTS)
    if any(decision.conflict for decision in decisions):
        raise Conflict(name)
    notebook["metadata"] = json.loads(new)["metadata"] | notebook["metadata"]
    return notebooks.to_bytes(notebook)


def _essence(name: str, content: bytes) -> bytes:
    notebook = notebooks.parse(content) if name.endswith(".ipynb") else None
    if not notebook:
        return content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
    for holder in (notebook, *notebook["cells"]):
        holder["metadata"] = {
            key: value
            for key, value in holder["metadata"].items()
            if key not in SAVED_BY_JUPYTER
            and (key, value) not in [("tags", []), ("editable", True)]
        }
        if "outputs" in holder:
            holder |= {"outputs": [], "execution_count": None}
    return json.dumps(notebook, sort_keys=True).encode()

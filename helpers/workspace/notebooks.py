"""Notebooks as plain JSON. The students' package does without nbformat, which is slow to import."""

import json
from typing import Any

Cell = dict[str, Any]
Notebook = dict[str, Any]


def parse(content: bytes) -> Notebook | None:
    """The notebook, with each cell's source as one string. None if it is not a notebook."""
    try:
        notebook = json.loads(content)
        notebook.setdefault("metadata", {})
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"]).replace("\r\n", "\n")
            cell.setdefault("metadata", {})
    except (ValueError, KeyError, TypeError, AttributeError):
        return None
    return notebook


def to_bytes(notebook: Notebook) -> bytes:
    """As Jupyter saves it."""
    cells = [cell | {"source": cell["source"].splitlines(True)} for cell in notebook["cells"]]
    text = json.dumps(notebook | {"cells": cells}, indent=1, sort_keys=True, ensure_ascii=False)
    return f"{text}\n".encode(errors="replace")


def text_cell(name: str, text: str) -> Cell:
    return {"cell_type": "markdown", "id": name, "metadata": {}, "source": text}


def new_notebook(cells: list[Cell]) -> Notebook:
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    return {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}

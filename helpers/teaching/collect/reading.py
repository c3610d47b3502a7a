"""Read a student's notebook, however it was saved, keeping only what grading uses."""

import json
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from helpers.notebook.record import METADATA_KEY
from helpers.teaching import cells
from helpers.teaching.cells import Node
from helpers.teaching.outline import Stamp
from helpers.teaching.uploads import Unreadable, Upload

MAX_CELLS = 2_000
MAX_BRACKETS = 2_000_000  # each is an object in memory
MAX_OUTPUTS = 1_000


def _text(text: Any) -> Any:
    text = cells.joined(text) or ""
    if not isinstance(text, str):
        return text
    return text.encode(errors="replace").decode().replace("\r\n", "\n")


def _or_empty(kind: type) -> BeforeValidator:
    return BeforeValidator(lambda value: value if isinstance(value, kind) else kind())


Mapping = Annotated[dict[str, Any], _or_empty(dict)]


class _Cell(BaseModel):
    cell_type: str = "code"
    source: Annotated[str, BeforeValidator(_text)] = ""
    id: Annotated[str, _or_empty(str)] = ""
    execution_count: Any = None
    metadata: Mapping = {}
    attachments: Annotated[dict[str, Mapping], _or_empty(dict)] = {}
    outputs: Annotated[list[Any], _or_empty(list)] = []


class _Notebook(BaseModel):
    cells: list[_Cell] = Field(repr=False)
    metadata: Mapping = {}


class Submitted:
    """A notebook as it was handed in. The outputs of its `cells` have not been validated."""

    def __init__(self, upload: Upload, max_mb: float) -> None:
        self.name = upload.name
        if upload.size > max_mb * (1 << 20):
            raise Unreadable(f"`{upload.name}` is larger than {max_mb:g} MB, the limit.")
        content = upload.read()
        too_many = Unreadable(
            f"`{upload.name}` has more than {MAX_CELLS:,} cells or {MAX_BRACKETS:,} parts, "
            "the limit."
        )
        if content.count(b"{") + content.count(b"[") > MAX_BRACKETS:
            raise too_many
        try:
            saved = _in_format_4(json.loads(content))
            if len(saved["cells"]) > MAX_CELLS:
                raise too_many
            notebook = _Notebook.model_validate(saved)
        except (ValueError, RecursionError, AttributeError, TypeError, KeyError) as error:
            state = "is empty" if upload.size == 0 else "is cut short or damaged"
            raise Unreadable(
                f"`{upload.name}` {state}, and cannot be read as a notebook."
            ) from error
        self.cells = [_plain(cell) for cell in notebook.cells]
        self.sources = tuple(cell.source for cell in self.cells)
        try:
            self.stamp: Stamp | None = Stamp.model_validate(notebook.metadata.get(METADATA_KEY))
        except ValidationError:
            self.stamp = None


def _in_format_4(saved: Any) -> Any:
    if "worksheets" not in saved:
        return saved
    from nbformat import v3, v4

    return v4.upgrade(v3.to_notebook_json(saved))


def _plain(cell: _Cell) -> Node:
    given = cell.metadata.get("nbgrader")
    fields = given.items() if isinstance(given, dict) else ()
    nbgrader = {name: value for name, value in fields if isinstance(value, str | int | float)}
    pictures = {
        name: {kind: str(_text(data)) for kind, data in bundle.items() if kind in cells.PICTURES}
        for name, bundle in cell.attachments.items()
    }
    return Node(
        cell_type=cell.cell_type if cell.cell_type in ("code", "raw") else "markdown",
        source=cell.source,
        id=cell.id or str(cell.metadata.get("id", "")),  # Colab keeps it in the metadata
        execution_count=cell.execution_count,
        metadata=Node(nbgrader=Node(nbgrader)),
        attachments=pictures,
        outputs=[output for output in cell.outputs[:MAX_OUTPUTS] if isinstance(output, dict)],
    )

"""Read a student's notebook, however it was saved, keeping only what grading uses."""

import json
from typing import Annotated, Any

from nbformat import NotebookNode, from_dict, v3, v4
from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from helpers.notebook.record import METADATA_KEY, records_in
from helpers.teaching.grading.uploads import Unreadable, Upload
from helpers.teaching.pages.rendering import PICTURES
from helpers.teaching.unit import Stamp

MAX_CELLS = 2_000


def _joined(text: Any) -> Any:
    text = "".join(map(str, text)) if isinstance(text, list) else text or ""
    if not isinstance(text, str):
        return text
    return text.encode(errors="replace").decode().replace("\r\n", "\n")


def _or_empty(kind: type) -> BeforeValidator:
    return BeforeValidator(lambda value: value if isinstance(value, kind) else kind())


MultilineText = Annotated[str, BeforeValidator(_joined)]
Mapping = Annotated[dict[str, Any], _or_empty(dict)]


class _Cell(BaseModel):
    cell_type: str = "code"
    source: MultilineText = ""
    id: Annotated[str, _or_empty(str)] = ""
    metadata: Mapping = {}
    attachments: Annotated[dict[str, Mapping], _or_empty(dict)] = {}
    outputs: Annotated[list[Mapping], _or_empty(list)] = []


class _Notebook(BaseModel):
    cells: list[_Cell] = Field(repr=False)
    metadata: Mapping = {}


class Submitted:
    """`cells` hold a type, source, id, nbgrader metadata and pictures. Outputs never count."""

    def __init__(self, upload: Upload, max_mb: float) -> None:
        self.name = upload.name
        if upload.size > max_mb * (1 << 20):
            raise Unreadable(f"`{upload.name}` is larger than {max_mb:g} MB, the limit.")
        try:
            notebook = _Notebook.model_validate(_in_format_4(json.loads(upload.read())))
        except (ValueError, RecursionError, AttributeError, TypeError, KeyError) as error:
            state = "is empty" if upload.size == 0 else "is cut short or damaged"
            raise Unreadable(
                f"`{upload.name}` {state}, and cannot be read as a notebook."
            ) from error
        if len(notebook.cells) > MAX_CELLS:
            raise Unreadable(f"`{upload.name}` has more than {MAX_CELLS:,} cells, the limit.")
        self.cells = [_plain(cell) for cell in notebook.cells]
        # What the student saw checked. It earns nothing; it shows work that a clean run lost.
        self.saved_records = [
            record for cell in notebook.cells for record in records_in(cell.outputs)
        ]
        try:
            self.stamp: Stamp | None = Stamp.model_validate(notebook.metadata.get(METADATA_KEY))
        except ValidationError:
            self.stamp = None

    @property
    def sources(self) -> list[str]:
        return [cell.source for cell in self.cells]


def _in_format_4(saved: Any) -> Any:
    return v4.upgrade(v3.to_notebook_json(saved)) if "worksheets" in saved else saved


def _plain(cell: _Cell) -> NotebookNode:
    given = cell.metadata.get("nbgrader")
    fields = given.items() if isinstance(given, dict) else ()
    nbgrader = {name: value for name, value in fields if isinstance(value, str | int | float)}
    pictures = {
        name: {kind: str(_joined(data)) for kind, data in bundle.items() if kind in PICTURES}
        for name, bundle in cell.attachments.items()
    }
    return from_dict(
        {
            "cell_type": cell.cell_type if cell.cell_type in ("code", "raw") else "markdown",
            "source": cell.source,
            "id": cell.id or str(cell.metadata.get("id", "")),  # Colab keeps it in the metadata
            "metadata": {"nbgrader": nbgrader},
            "attachments": pictures,
        }
    )

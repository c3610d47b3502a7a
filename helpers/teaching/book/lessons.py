"""Turn a lesson into a page: run it, and take out what needs JupyterLab."""

import os
import re
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode
from traitlets.config import Config

from helpers.errors import UserError
from helpers.teaching.distribution.handout import SIGNS_OF_A_SOLUTION
from helpers.teaching.running.environment import ONE_THREAD

ASSIGNMENT_LINK = re.compile(r"\[([^\]]*)\]\((?:\.\./)+release/[^)]*\)")
WIDGET = "application/vnd.jupyter.widget-view+json"
STILL = (
    "```{note}\nThe explorer below is shown at its first setting. "
    "To move its controls, open the lesson in JupyterLab.\n```"
)
# Without encryption every kernel prints a warning.
KERNEL = Config({"KernelManager": {"transport_encryption": "auto"}})


def read(path: Path) -> NotebookNode:
    content = path.read_bytes()
    if sign := next((sign for sign in SIGNS_OF_A_SOLUTION if sign in content), None):
        raise UserError(
            f"`{path.name}` holds `{sign.decode()}`, so it may give away answers. Move it out of "
            "`course/`. No book was made."
        )
    try:
        return nbformat.reads(content.decode(), as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise UserError(
            f"`{path.name}` is not a readable notebook. Restore it, or move it out of `course/`."
        ) from error


def make_page(path: Path, notebook: NotebookNode) -> list[str]:
    """Write the page to `path`, and give any warnings."""
    warnings = _execute(path, notebook)
    cells = []
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = ASSIGNMENT_LINK.sub(r"\1", cell.source)
        for output in cell.get("outputs", []):
            if output.get("data", {}).pop(WIDGET, None):
                if alt := output.metadata.get("image/png", {}).get("alt"):
                    cell.metadata["mystnb"] = {"image": {"alt": alt}}
                cells.append(nbformat.v4.new_markdown_cell(STILL))
        cells.append(cell)
    notebook.cells = cells
    notebook.metadata.setdefault("language_info", {"name": "python"})
    nbformat.write(notebook, path)
    return warnings


def _execute(path: Path, notebook: NotebookNode) -> list[str]:
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    client = NotebookClient(
        notebook,
        config=KERNEL,
        kernel_name="python3",
        store_widget_state=False,
        shutdown_kernel="immediate",
    )
    mend = "Run it in JupyterLab and mend it. No book was made."
    try:
        if code:
            client.execute(cwd=str(path.parent), env=os.environ | ONE_THREAD)
    except DeadKernelError as error:
        raise UserError(f"The kernel of `{path.name}` died. {mend}") from error
    except CellExecutionError as error:
        if error.ename != "DataUnavailable":
            raise UserError(
                f"`{path.name}` stopped with {error.ename}: {error.evalue}\n{mend}"
            ) from error
        for cell in code:
            cell.outputs = []
        return [f"`{path.name}` is shown without outputs. {error.evalue}"]
    return []

"""Turn a notebook, as students get it, into a page of the book."""

import io
import os
import posixpath
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from traitlets.config import Config

from helpers.errors import UserError
from helpers.teaching import storage
from helpers.teaching.running.environment import ONE_THREAD

ASSIGNMENTS = "assignments"
LINK = re.compile(r"(?<=\]\()(?!\w+:|#)[^)#\s]+")
WIDGET = "application/vnd.jupyter.widget-view+json"
PREPARES_EXERCISES = re.compile(r"^prepare\(", re.MULTILINE)
# Nobody can answer in a book, so these cells show what they print, but no verdict or problem.
NEEDS_A_READER = re.compile(r"^(check\(|(\w+ = )?practice\()", re.MULTILINE)
STILL = (
    "The explorer below is shown at its first setting. To move its controls, open the lesson in "
    "JupyterLab."
)
NOT_RUN = (
    "The code on this page was not run, because its data could not be downloaded when the book "
    "was made. To see its tables and figures, run the notebook in JupyterLab."
)
TO_DO = (
    "You can read this assignment here. To do it, {{download}}`download it <{unit}.zip>`, unpack "
    "it and open the notebook in JupyterLab. Keep the files of its folder together."
)
# Without encryption every kernel prints a warning.
KERNEL = Config({"KernelManager": {"transport_encryption": "auto"}})


def place_of(name: str) -> str:
    """Where a file of the students' folder goes in the book."""
    top, _, rest = name.partition("/")
    return f"{ASSIGNMENTS}/{posixpath.basename(rest)}" if top == "release" else rest or name


def read(name: str, content: bytes) -> NotebookNode:
    """The notebook, with its links leading to the book's pages."""
    try:
        notebook = nbformat.reads(content.decode(), as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise UserError(
            f"`{name}` is not a readable notebook. Restore it, or move it out of the course."
        ) from error

    def relink(link: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(name), link[0]))
        return posixpath.relpath(place_of(target), posixpath.dirname(place_of(name)) or ".")

    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = LINK.sub(relink, cell.source)
    notebook.metadata.setdefault("language_info", {"name": "python"})
    return notebook


def note(text: str, kind: str = "note") -> NotebookNode:
    return new_markdown_cell(f"```{{{kind}}}\n{text}\n```")


def write_assignment(path: Path, notebook: NotebookNode, files: Mapping[str, bytes]) -> None:
    """Write the page, not run, and beside it a zip of the assignment's folder."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            if name.startswith(f"release/{path.stem}/"):
                # A ZipInfo has a fixed date, so an unchanged assignment gives the same file.
                entry = zipfile.ZipInfo(name.removeprefix("release/"))
                archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    storage.write(path.with_suffix(".zip"), packed.getvalue())
    notebook.cells.insert(1, note(TO_DO.format(unit=path.stem)))
    nbformat.write(notebook, path)


def write_lesson(path: Path, notebook: NotebookNode) -> list[str]:
    """Run the lesson, write its page, and give any warnings."""
    why_not_run = _execute(path, notebook)
    cells = []
    for cell in notebook.cells:
        if cell.cell_type == "code":
            if PREPARES_EXERCISES.search(cell.source):
                continue
            if why_not_run:
                cell.outputs = []
            if NEEDS_A_READER.search(cell.source):
                cell.outputs = [each for each in cell.outputs if each.output_type == "stream"]
            if any(WIDGET in output.get("data", {}) for output in cell.outputs):
                cells.append(note(STILL))
            cell.outputs = [each for each in cell.outputs if WIDGET not in each.get("data", {})]
            _keep_pictures_as_files(cell)
        cells.append(cell)
    if why_not_run:
        cells.insert(1, note(NOT_RUN, "warning"))
    notebook.cells = cells
    nbformat.write(notebook, path)
    return [f"`{path.name}` is shown without outputs. {why_not_run}"] if why_not_run else []


def _keep_pictures_as_files(cell: NotebookNode) -> None:
    """A described picture also comes as HTML, for JupyterLab. The book uses the plain one."""
    for output in cell.outputs:
        if alt := output.get("metadata", {}).get("image/png", {}).get("alt"):
            output.data.pop("text/html", None)
            cell.metadata["mystnb"] = {"image": {"alt": alt}}


def _execute(path: Path, notebook: NotebookNode) -> str:
    """Run the notebook. If its data cannot be had, give the reason."""
    client = NotebookClient(
        notebook,
        config=KERNEL,
        kernel_name="python3",
        store_widget_state=False,
        shutdown_kernel="immediate",
    )
    mend = "Run it in JupyterLab and mend it. No book was made."
    try:
        if any(cell.cell_type == "code" for cell in notebook.cells):
            client.execute(cwd=str(path.parent), env=os.environ | ONE_THREAD)
    except DeadKernelError as error:
        raise UserError(f"The kernel of `{path.name}` died. {mend}") from error
    except CellExecutionError as error:
        if error.ename != "DataUnavailable":
            raise UserError(
                f"`{path.name}` stopped with {error.ename}: {error.evalue}\n{mend}"
            ) from error
        return error.evalue
    return ""

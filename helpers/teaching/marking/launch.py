"""`regcourse mark`: JupyterLab, open at a marking page that needs no cell to be run.

The notebook stores one output, which names a widget. Its kernel makes that widget as it starts,
and JupyterLab, which asks every kernel for its widgets, shows it.
"""

import json
import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from ipykernel.ipkernel import IPythonKernel
from jupyterlab_server.workspaces_handler import WorkspacesManager
from nbformat import NotebookNode
from nbformat.sign import NotebookNotary
from nbformat.v4 import new_code_cell, new_notebook, new_output

from helpers.teaching import storage
from helpers.teaching.course import Course
from helpers.teaching.marking.sheet import Sheet
from helpers.workspace.lab import open_lab

KERNEL = {"name": "regcourse-marking", "display_name": "Marking", "language": "python"}
MODEL_ID = "regcourse-marking-page"
IMPORT = "from helpers.teaching.marking.page import marking_page"


def mark(course: Course, name: str, options: Sequence[str] = ()) -> int:
    """Each marker gets a folder, and so a page, of their own. No mark is kept in it."""
    unit = Sheet(course, name).name
    arguments = f"{unit!r}, {str(course.root)!r}"
    with tempfile.TemporaryDirectory(prefix="regcourse-mark-", ignore_cleanup_errors=True) as made:
        folder, page = Path(made), f"mark-{unit}.ipynb"
        notebook = _notebook(f"{IMPORT}\n\nmarking_page({arguments})")
        NotebookNotary().sign(notebook)  # JupyterLab shows stored widgets only if it trusts them
        storage.write(folder / page, storage.notebook_bytes(notebook))
        jupyter = folder / ".jupyter"
        _add_kernel(jupyter, f"{IMPORT}\npage = marking_page({arguments}, model_id={MODEL_ID!r})")
        searched = [str(jupyter), *filter(None, [os.environ.get("JUPYTER_PATH")])]
        os.environ["JUPYTER_PATH"] = os.pathsep.join(searched)
        return open_lab(folder, page, [_workspace(jupyter), *options])


def _notebook(code: str) -> NotebookNode:
    shown = {
        "text/plain": "To show the marking page, choose Run > Run All Cells.",
        "application/vnd.jupyter.widget-view+json": {
            "model_id": MODEL_ID,
            "version_major": 2,
            "version_minor": 0,
        },
    }
    fixed = {"editable": False, "deletable": False, "jupyter": {"source_hidden": True}}
    cell = new_code_cell(
        f"# If the page does not appear below, choose Run > Run All Cells.\n{code}",
        metadata=fixed,
        outputs=[new_output("display_data", shown)],
    )
    # Without the kernel's own account of its language, JupyterLab adds it and asks to save that.
    metadata = {"kernelspec": KERNEL, "language_info": IPythonKernel.language_info}
    return new_notebook(cells=[cell], metadata=metadata)


def _add_kernel(jupyter: Path, code: str) -> None:
    folder = jupyter / "kernels" / KERNEL["name"]
    storage.write(folder / "start.py", code)
    start = f"--IPKernelApp.file_to_run={folder / 'start.py'}"
    argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}", start]
    storage.write(folder / "kernel.json", json.dumps(KERNEL | {"argv": argv}))


def _workspace(jupyter: Path) -> str:
    """The option for a layout with no side bar, which leaves the user's own layout alone."""
    layout = {"layout-restorer:data": {"left": {"collapsed": True}, "right": {"collapsed": True}}}
    workspace = {"data": layout, "metadata": {"id": "default"}}
    WorkspacesManager(str(jupyter / "workspaces")).save("default", json.dumps(workspace))
    return f"--LabApp.workspaces_dir={jupyter / 'workspaces'}"

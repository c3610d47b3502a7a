"""What a kernel can find out about its notebook: the code it has run, and the saved cells."""

import json
import os
import sys
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from IPython import get_ipython
from IPython.display import display

from helpers import cell_code
from helpers.notebook.dependencies import Cell
from helpers.notebook.statements import statements_in

COLAB_TIMEOUT = 10
# For each cell that stopped with an error, by its position in the history: the line it stopped at.
_stopped_at: dict[int, int] = {}


@dataclass(frozen=True)
class SavedNotebook:
    cells: list[dict[str, Any]]
    metadata: dict[str, Any]
    saved_at: float
    as_on_screen: bool = False

    @property
    def code(self) -> list[str]:
        return [cell["source"] for cell in self.cells if cell["cell_type"] == "code"]


def variables() -> dict[str, Any]:
    return getattr(get_ipython(), "user_ns", {})


def folder() -> Path:
    """The kernel starts in the notebook's folder, wherever the student goes from there."""
    return Path(getattr(get_ipython(), "starting_dir", None) or Path.cwd())


def show(card: dict[str, str]) -> None:
    if get_ipython() is None:
        print(card["text/plain"])
    else:
        display(card, raw=True)


def history() -> list[str]:
    """The source of each cell that was run, ending with the one that is running."""
    shell = get_ipython()
    return shell.history_manager.input_hist_raw if shell else [""]


def cells_run() -> list[Cell]:
    """The history, without the statements that an error kept from finishing."""
    cells: list[Cell] = [statements_in(source) for source in history()]
    for at, line in _stopped_at.items():
        if at < len(cells):
            cells[at] = [s for s in cells[at] if 0 < s.last_line < line]
    return cells


def watch_for_errors() -> None:
    if shell := get_ipython():
        shell.events.register("post_run_cell", _note_error)


def before_each_cell(action: Callable[[str], None]) -> None:
    """Call `action` with the source of the cell that is running, and of each later one."""
    if shell := get_ipython():
        action(history()[-1])
        shell.events.register("pre_run_cell", lambda info: action(info.raw_cell))


def _note_error(result: Any) -> None:
    if result is None or result.success or not result.info.store_history:
        return
    source = history()[-1]
    frames = traceback.walk_tb(getattr(result.error_in_exec, "__traceback__", None))
    line = next((line for frame, line in frames if frame.f_globals is variables()), 0)
    blank_lines = source[: len(source) - len(source.lstrip())].count("\n")  # IPython drops them
    _stopped_at[len(history()) - 1] = line + blank_lines


def saved_notebook() -> SavedNotebook | None:
    """The notebook that this kernel runs, if the editor lets us find it."""
    if colab := sys.modules.get("google.colab._message"):
        try:
            reply = colab.blocking_request("get_ipynb", timeout_sec=COLAB_TIMEOUT)
            return _notebook(reply["ipynb"], time.time(), as_on_screen=True)
        except Exception:  # no browser is attached, or Colab has changed this private call
            return None
    # VS Code and JupyterLab name the file. After a rename, they may still give the old name.
    named = variables().get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME")
    if named:
        path = Path(named)  # if it is relative, it starts at the server's folder, not at ours
        if found := read_notebook(path if path.is_absolute() else folder() / path.name):
            return found
    run = {line for source in history() for line in cell_code.lines(source)[:1]}
    alike = [
        notebook
        for notebook in map(read_notebook, folder().glob("*.ipynb"))
        if notebook and any(run.intersection(cell_code.lines(code)) for code in notebook.code)
    ]
    return alike[0] if len(alike) == 1 else None


def read_notebook(path: Path) -> SavedNotebook | None:
    try:
        return _notebook(json.loads(path.read_bytes()), path.stat().st_mtime)
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _notebook(saved: Any, saved_at: float, *, as_on_screen: bool = False) -> SavedNotebook:
    cells = [{**cell, "source": "".join(cell["source"])} for cell in saved["cells"]]
    return SavedNotebook(cells, saved.get("metadata", {}), saved_at, as_on_screen)

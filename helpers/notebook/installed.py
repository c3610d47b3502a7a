"""A notebook by itself finds its assignment among the releases in the installed package."""

import shutil
from functools import cache
from pathlib import Path
from typing import Any

from helpers import bundled, cell_code
from helpers.errors import UserError
from helpers.notebook import kernel
from helpers.notebook.keys_file import KEYS, NO_KEYS
from helpers.notebook.record import METADATA_KEY
from helpers.notebook.unit_files import EXERCISES

WHICH_ONE = (
    "It is not clear yet which assignment this notebook is. Run its cells from the top, and "
    "then this one again."
)


def is_by_itself(folder: Path) -> bool:
    return not (folder / KEYS).exists() and not (folder / EXERCISES).exists()


def release_of_this_notebook() -> Path:
    """The installed release that the notebook came from. A guess would deal the wrong sample."""
    notebook = kernel.saved_notebook()
    stamp = notebook.metadata.get(METADATA_KEY) if notebook else None
    if isinstance(stamp, dict):
        found = [folder for folder in _releases() if folder.name == stamp.get("unit")]
    else:  # the editor has dropped the stamp, or does not show us the notebook
        found = _most_alike(notebook)
    if not found:
        raise UserError(NO_KEYS.format(folder=kernel.folder()))
    if len(found) > 1:
        raise UserError(WHICH_ONE)
    return found[0]


def fetch_files_when_named() -> None:
    """Put the assignment's data files beside the notebook, just before a cell reads one."""
    if is_by_itself(kernel.folder()) and any(map(_files, _releases())):
        kernel.before_each_cell(_fetch_files_for)


def _fetch_files_for(source: str) -> None:
    here = kernel.folder()
    missing = {name for r in _releases() for name in _files(r) if not (here / name).exists()}
    if not any(name in source for name in missing):
        return
    try:
        release = release_of_this_notebook()
    except UserError:  # the cell's own error will name the missing file
        return
    for name in missing.intersection(_files(release)):
        (here / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(release / name, here / name)


def _releases() -> list[Path]:
    return sorted(path.parent for path in (bundled.ROOT / "release").glob(f"*/{KEYS}"))


@cache
def _files(release: Path) -> list[str]:
    files = (path for path in release.rglob("*") if path.is_file())
    names = [path.relative_to(release).as_posix() for path in files]
    return [name for name in names if name not in (KEYS, f"{release.name}.ipynb")]


def _most_alike(notebook: kernel.SavedNotebook | None) -> list[Path]:
    """The releases that share most cells with it. Its title and its checks must be theirs."""
    own = _contents([c["source"] for c in notebook.cells] if notebook else kernel.history())
    lines = {line for content in own for line in content}
    shared = {}
    for folder in _releases():
        release: Any = kernel.read_notebook(folder / f"{folder.name}.ipynb")
        theirs = _contents([cell["source"] for cell in release.cells] if release else [])
        if not theirs or (notebook and theirs[0][0] not in lines):
            continue
        if notebook or not _checked(own) or _checked(own) & _checked(theirs):
            shared[folder] = len(set(own).intersection(theirs))
    return [folder for folder, count in shared.items() if count == max(shared.values()) > 0]


def _contents(sources: list[str]) -> list[tuple[str, ...]]:
    return [tuple(lines) for lines in map(cell_code.lines, sources) if lines]


def _checked(contents: list[tuple[str, ...]]) -> set[str]:
    return {name for lines in contents for name in cell_code.CHECK_CALL.findall("\n".join(lines))}

"""Run each notebook of a Colab handout alone, in an empty folder. Every solution must pass."""

import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from helpers.notebook.lesson.solutions import proofs

SOURCE = Path(__file__).resolve().parents[1] / "source"


def solved(path: Path) -> nbformat.NotebookNode:
    notebook = nbformat.read(path, 4)
    first = notebook.cells[0]
    first.source = first.source.replace("%pip", "# %pip")  # the wheel is installed already
    if path.parent.name == "assignments":
        source = nbformat.read(SOURCE / path.stem / path.name, 4)
        answers = [
            cell for cell in source.cells if cell.metadata.get("nbgrader", {}).get("solution")
        ]
        code = {cell.id: cell.source for cell in answers}
    else:
        sources = {cell.id: cell.source for cell in notebook.cells}
        code = {id: f"{sources[id]}\n{proof}" for id, proof in proofs(notebook.cells).items()}
    for cell in notebook.cells:
        cell.source = code.get(cell.id, cell.source)
    return notebook


def passes(path: Path) -> bool:
    name = f"{path.parent.name}/{path.name}"
    with tempfile.TemporaryDirectory() as empty:
        try:
            client = NotebookClient(solved(path), kernel_name="python3", startup_timeout=300)
            client.execute(cwd=empty, env=os.environ | {"REGCOURSE_STRICT": "1"})
        except CellExecutionError as error:
            print(f"FAILED {name}\n{error}", flush=True)
            return False
    print(f"passed {name}", flush=True)
    return True


if __name__ == "__main__":
    handout, *wanted = sys.argv[1:]
    paths = [
        path
        for path in sorted(Path(handout).rglob("*.ipynb"))
        if any(name in path.as_posix() for name in wanted or [""])
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(passes, paths))
    print(f"{sum(results)} of {len(results)} notebooks passed.")
    sys.exit(not results or not all(results))

"""What a student waits for: the import, each check, each explorer and each notebook.

python benchmarks/student.py
"""

import contextlib
import io
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import matplotlib.pyplot
import nbclient
import nbformat
from IPython.core.interactiveshell import InteractiveShell

from helpers.teaching.course import Course
from helpers.teaching.distribution.copies import copy_course
from helpers.teaching.simulation import solved
from helpers.teaching.unit import Unit

ROOT = Path(__file__).resolve().parent.parent
IMPORT = """
import time, IPython, pandas, statsmodels.formula.api
started = time.perf_counter()
from helpers import check, datasets, formulas, hint, my_data, progress
print(time.perf_counter() - started)
"""
# Run in a lesson's kernel: moves each control of each explorer to both of its ends.
MOVE_CONTROLS = """
import gc, time
from helpers.notebook.explore._panel import Explorer
times = [0]
for explorer in [found for found in gc.get_objects() if type(found) is Explorer]:
    for control in explorer.controls.values():
        if hasattr(control, "options"):
            ends = [("index", len(control.options) - 1), ("index", 0)]
        else:
            ends = [("value", getattr(control, "max", True)), ("value", getattr(control, "min", False))]
        for name, value in ends:
            started = time.perf_counter()
            setattr(control, name, value)
            times.append(time.perf_counter() - started)
print(max(times))
"""


def slowest_check(unit: Unit) -> float:
    """In the release, first calls included."""
    shell = InteractiveShell.instance()
    shell.reset()
    shell.starting_dir = str(unit.course.release(unit.name))
    os.chdir(shell.starting_dir)
    slowest = 0.0
    for cell in solved(unit, "benchmark").cells:
        if cell.cell_type == "code":
            started = time.perf_counter()
            with contextlib.redirect_stdout(io.StringIO()):
                exec(cell.source, shell.user_ns)
            if cell.source.startswith("check("):
                slowest = max(slowest, time.perf_counter() - started)
    return slowest


def lesson(name: str) -> tuple[float, float]:
    """Seconds for the whole lesson, kernel start included, and for its slowest explorer move."""
    notebook = nbformat.read(ROOT / "course" / f"{name}.ipynb", as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(MOVE_CONTROLS))
    started = time.perf_counter()
    nbclient.execute(notebook, cwd=str(ROOT / "course"))
    return time.perf_counter() - started, float(notebook.cells[-1].outputs[-1].text)


if __name__ == "__main__":
    imports = [float(subprocess.check_output([sys.executable, "-c", IMPORT])) for _ in range(5)]
    print(f"Importing `helpers` adds {statistics.median(imports):.2f} s.\n")
    print(
        "| Unit | Slowest check (ms) | Slowest explorer move (s) | Lesson (s) |\n|---|---|---|---|"
    )
    matplotlib.pyplot.switch_backend("agg")  # now, or the shell would be asked for an event loop
    matplotlib.pyplot.figure()
    with tempfile.TemporaryDirectory() as folder:
        copy_course(Path(folder))
        course = Course(Path(folder))
        for name in course.units():
            check, (seconds, move) = slowest_check(Unit(course, name)), lesson(name)
            print(
                f"| `{name}` | {1000 * check:.0f} | {f'{move:.2f}' if move else ''} | {seconds:.1f} |"
            )
        os.chdir(ROOT)

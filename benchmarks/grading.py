"""Grade simulated classes, feedback included, back to back with stock nbgrader.

    python benchmarks/grading.py [UNIT...] [--students 60] [--large 200] [--scale]

Stock nbgrader gets the same notebooks and the same release, without our configuration.
"""

import argparse
import csv
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from helpers.teaching import cells
from helpers.teaching.distribution.copies import copy_course

BIN = Path(sys.executable).parent
# Bytecode is written and so warm for both, and both get one thread a kernel.
ENVIRONMENT = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"} | {
    "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


@dataclass
class Cost:
    wall: float
    cpu: float
    megabytes: float


def busy_seconds() -> float:
    """CPU time of the whole machine, which misses no kernel. Keep the machine otherwise idle."""
    times = psutil.cpu_times()
    return times.user + times.nice + times.system


def timed(folder: Path, *commands: str) -> Cost:
    wall, cpu, peak = time.perf_counter(), busy_seconds(), 0
    for command in commands:
        with tempfile.TemporaryFile() as log:
            process = subprocess.Popen(
                command.split(), cwd=folder, env=ENVIRONMENT, stdout=log, stderr=log
            )
            _, status, usage = os.wait4(process.pid, 0)
            peak = max(peak, usage.ru_maxrss)
            log.seek(0)
            if status:
                sys.exit(log.read().decode())
    return Cost(time.perf_counter() - wall, busy_seconds() - cpu, peak / 1024)


def simulated(folder: Path, unit: str, students: int) -> Path:
    copy_course(folder, [unit])
    timed(folder, f"regcourse release {unit}")  # as `init` does, this makes the gradebook
    timed(folder, f"regcourse simulate {unit} --students {students} --seed 11 --out in")
    return folder


def stock(ours: Path, unit: str) -> Cost:
    folder = ours.with_name(f"{ours.name}-stock")
    shutil.copytree(ours / "source", folder / "source", ignore=shutil.ignore_patterns("*.py"))
    shutil.copy(ours / "release" / unit / "keys.json", folder / "source" / unit)
    for notebook in sorted((ours / "in").glob("*/*.ipynb")):
        shutil.copytree(notebook.parent, folder / "submitted" / notebook.parent.name / unit)
    timed(folder, f"nbgrader generate_assignment {unit}")
    return timed(folder, f"nbgrader autograde {unit}", f"nbgrader generate_feedback {unit}")


def grade(folder: Path, unit: str, options: str = "") -> Cost:
    cost = timed(folder, f"regcourse grade {unit} in {options}")
    expected, found = (
        {
            row["student"]: float(row["score"])
            for row in csv.DictReader(path.read_text("utf-8").splitlines())
        }
        for path in (folder / "in" / "expected.csv", folder / "grades" / f"{unit}.csv")
    )
    if found != expected:
        sys.exit("The scores are not those expected.")
    return cost


def plots(folder: Path) -> list[str]:
    notebooks = map(cells.read_notebook, sorted(folder.glob("autograded/*/*/*.ipynb")))
    outputs = (
        o for notebook in notebooks for cell in notebook.cells for o in cell.get("outputs", [])
    )
    return [o.data["image/png"].strip() for o in outputs if "image/png" in o.get("data", {})]


def against_stock(scratch: Path, units: list[str], students: int) -> dict[str, float]:
    """Give stock nbgrader's seconds for one student of each unit."""
    each = {}
    print(
        "| Unit | Stock wall, CPU (s) | Ours wall, CPU (s) | Wall ratio | CPU ratio | Identical plots |"
    )
    print("|---|---|---|---|---|---|")
    for unit in units:
        folder = simulated(scratch / unit, unit, students)
        theirs, ours = stock(folder, unit), grade(folder, unit)
        each[unit] = theirs.wall / students
        drawn = plots(scratch / f"{unit}-stock")
        same = sum(a == b for a, b in zip(plots(folder), drawn, strict=True))
        print(
            f"| `{unit}` | {theirs.wall:.0f}, {theirs.cpu:.0f} | {ours.wall:.1f}, {ours.cpu:.1f} "
            f"| {theirs.wall / ours.wall:.1f} | {theirs.cpu / ours.cpu:.1f} | {same} of {len(drawn)} |"
        )
    return each


def large_class(scratch: Path, unit: str, students: int, theirs: float) -> None:
    """Both ways must give the planned scores, and the same grade file."""
    folder = simulated(scratch / "large", unit, students)
    saved = Path(shutil.copytree(folder, scratch / "saved"))
    costs = {"By running": grade(folder, unit), "From saved answers": grade(saved, unit, "--saved")}
    if len({(each / "grades" / f"{unit}.csv").read_bytes() for each in (folder, saved)}) > 1:
        sys.exit("The two ways give different grade files.")
    people = (f"Simulated,{path.name},{path.name}," for path in (folder / "in").glob("*/"))
    header = f"Last Name,First Name,Username,{unit} [Total Pts: 20 Score] |1"
    (folder / "gradebook.csv").write_text("\n".join([header, *people]), "utf-8")
    export = f"regcourse export {unit} --gradebook gradebook.csv --finished-only"
    timed(folder, export)
    costs["`grade`, nothing changed"] = timed(folder, f"regcourse grade {unit}")
    costs["`grade` of the same files again"] = grade(folder, unit)
    costs["`export`, nothing changed"] = timed(folder, export)
    with (folder / "source" / unit / "exercises.py").open("a", encoding="utf-8") as exercises:
        exercises.write("# edited\n")
    costs["Scoring again after `exercises.py` is edited"] = timed(folder, f"regcourse grade {unit}")
    print(f"\nStock nbgrader, scaled to {students} students: {theirs:.0f} s.")
    print("\n| Task | Seconds | Times faster than stock |\n|---|--:|--:|")
    for task, cost in costs.items():
        print(f"| {task} | {cost.wall:.1f} | {theirs / cost.wall:.0f} |")


def scale(scratch: Path) -> None:
    """On the one-question assignment that `regcourse new` makes."""
    print("\n| Students | Seconds a student | Coordinator's peak (MB) |\n|---|---|---|")
    for students in (200, 2000):
        folder = scratch / f"scale-{students}"
        (folder / "source").mkdir(parents=True)
        timed(folder, "regcourse new small", "regcourse release small")
        timed(folder, f"regcourse simulate small --students {students} --seed 11 --out in")
        cost = grade(folder, "small")
        print(f"| {students} | {cost.wall / students:.3f} | {cost.megabytes:.0f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("units", nargs="*", default=["05-f-tests"])
    parser.add_argument("--students", type=int, default=60)
    parser.add_argument("--large", type=int, default=0, metavar="STUDENTS")
    parser.add_argument("--scale", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        each = against_stock(Path(folder), options.units, options.students)
        if options.large:
            unit = options.units[0]
            large_class(Path(folder), unit, options.large, each[unit] * options.large)
        if options.scale:
            scale(Path(folder))

"""Grade simulated classes, feedback included, back to back with stock nbgrader.

    python benchmarks/grading.py [UNIT...] [--students 60] [--rescore 200] [--scale]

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

from helpers.teaching import storage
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
    timed(folder, f"regcourse simulate {unit} --students {students} --seed 11 --out in")
    return folder


def stock(ours: Path, unit: str, students: int) -> Cost:
    folder = ours.with_name(f"{ours.name}-stock")
    shutil.copytree(ours / "source", folder / "source", ignore=shutil.ignore_patterns("*.py"))
    shutil.copy(ours / "release" / unit / "keys.json", folder / "source" / unit)
    for notebook in sorted((ours / "in").glob("*/*.ipynb"))[:students]:
        shutil.copytree(notebook.parent, folder / "submitted" / notebook.parent.name / unit)
    timed(folder, f"nbgrader generate_assignment {unit}")
    return timed(folder, f"nbgrader autograde {unit}", f"nbgrader generate_feedback {unit}")


def grade(folder: Path, unit: str) -> Cost:
    cost = timed(folder, f"regcourse grade {unit} in")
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
    notebooks = map(storage.read_notebook, sorted(folder.glob("autograded/*/*/*.ipynb")))
    outputs = (
        o for notebook in notebooks for cell in notebook.cells for o in cell.get("outputs", [])
    )
    return [o.data["image/png"].strip() for o in outputs if "image/png" in o.get("data", {})]


def against_stock(scratch: Path, units: list[str], students: int) -> None:
    print(
        "| Unit | Stock wall, CPU (s) | Ours wall, CPU (s) | Wall ratio | CPU ratio | Identical plots |"
    )
    print("|---|---|---|---|---|---|")
    for unit in units:
        folder = simulated(scratch / unit, unit, students)
        theirs, ours = stock(folder, unit, students), grade(folder, unit)
        drawn = plots(scratch / f"{unit}-stock")
        same = sum(a == b for a, b in zip(plots(folder), drawn, strict=True))
        print(
            f"| `{unit}` | {theirs.wall:.0f}, {theirs.cpu:.0f} | {ours.wall:.1f}, {ours.cpu:.1f} "
            f"| {theirs.wall / ours.wall:.1f} | {theirs.cpu / ours.cpu:.1f} | {same} of {len(drawn)} |"
        )


def rescoring(scratch: Path, unit: str, students: int) -> None:
    folder = simulated(scratch / "rescore", unit, students)
    first = grade(folder, unit)
    exercises = folder / "source" / unit / "exercises.py"
    exercises.write_text(exercises.read_text("utf-8").replace("credit=0.5", "credit=0.25"), "utf-8")
    again, theirs = timed(folder, f"regcourse grade {unit}"), stock(folder, unit, 10)
    print(
        f"\n{students} students: {first.wall:.0f} s to grade and {again.wall:.1f} s to rescore after "
        f"a key changes. Stock nbgrader needs {theirs.wall:.1f} s for 10."
    )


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
    parser.add_argument("--rescore", type=int, default=0, metavar="STUDENTS")
    parser.add_argument("--scale", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.students:
            against_stock(Path(folder), options.units, options.students)
        if options.rescore:
            rescoring(Path(folder), options.units[0], options.rescore)
        if options.scale:
            scale(Path(folder))

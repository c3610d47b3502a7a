"""Time every command on a small and a large input.

python benchmarks/commands.py
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

REGCOURSE = Path(sys.executable).parent / "regcourse"
ENVIRONMENT = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
UNIT = "14-interactions"
STEPS = f"""
    --help
    demo trial
    init .
    doctor
    verify
    new extra
    release extra
    release {UNIT}
    exam midterm 100000.csv y~x*z+group
    release midterm
    release --check
    handout students.zip
    simulate {UNIT} --students 1 --seed 5 --out one
    grade {UNIT} one
    simulate {UNIT} --students 100 --seed 6 --out class --no-outputs
    grade {UNIT} class
    grade {UNIT}
    export {UNIT} --gradebook gradebook.csv --finished-only
    term
    analyze 100.csv y~x*z+group --out small.html
    analyze 100000.csv y~x*z+group --out large.docx
    site book
"""


def write_inputs(folder: Path) -> None:
    rng = np.random.default_rng(1)
    for rows in (100, 100_000):
        data = pd.DataFrame(rng.normal(size=(rows, 3)), columns=["x", "z", "y"])
        data.assign(group=rng.choice([*"abc"], rows)).to_csv(folder / f"{rows}.csv", index=False)
    people = (f'"Student {n}","Simulated","sim6-{n:03}",""' for n in range(1, 101))
    header = f'"Last Name","First Name","Username","{UNIT} [Total Pts: 20 Score] |1"'
    extra = '"Student 0","Simulated","sim5-1",""'
    (folder / "gradebook.csv").write_text("\n".join([header, extra, *people]), encoding="utf-8")


if __name__ == "__main__":
    print("| `regcourse ...` | Seconds |\n|---|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        course = Path(scratch, "course")
        course.mkdir()
        for step in map(str.strip, STEPS.strip().splitlines()):
            if step == "doctor":
                write_inputs(course)
            folder = scratch if step.startswith("demo") else course
            started = time.perf_counter()
            done = subprocess.run(
                [REGCOURSE, *step.split()],
                cwd=folder,
                env=ENVIRONMENT,
                capture_output=True,
                text=True,
            )
            if done.returncode:
                sys.exit(f"{step}: {done.stdout}{done.stderr}")
            print(f"| `{step}` | {time.perf_counter() - started:.2f} |", flush=True)

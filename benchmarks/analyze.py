"""How the cost of `regcourse analyze --out report.html` grows with the rows, at 15 predictors.

Usage: python benchmarks/analyze.py (Linux or macOS)
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

SIZES = (1_000, 100_000, 1_000_000)
PREDICTORS = [f"x{number}" for number in range(1, 16)]
COMMAND = Path(sys.executable).with_name("regcourse")
ROWS_AT_ONCE = 1_000
METHODS = (("y", ()), ("y", ("--cluster", "site")), ("ill", ("--logistic",)))


def write_cases(path: Path, rows: int) -> None:
    # A child's peak memory starts from its parent's, so this process must stay small.
    rng = np.random.default_rng(0)
    with path.open("w", encoding="utf-8") as file:
        file.write(",".join(["y", "ill", "site", *PREDICTORS]) + "\n")
        for _ in range(rows // ROWS_AT_ONCE):
            x = rng.normal(size=(ROWS_AT_ONCE, len(PREDICTORS))) + rng.normal(
                size=(ROWS_AT_ONCE, 1)
            )
            y = x @ np.linspace(0, 1, len(PREDICTORS)) + 5 * rng.normal(size=ROWS_AT_ONCE)
            site = rng.integers(rows // 20, size=ROWS_AT_ONCE)
            np.savetxt(file, np.c_[y, y > 0, site, x], fmt="%.4f", delimiter=",")


def measure(
    data: Path, report: Path, outcome: str, options: tuple[str, ...]
) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and peak megabytes of one whole run of the command."""
    arguments = [
        COMMAND,
        "analyze",
        data,
        f"{outcome} ~ {' + '.join(PREDICTORS)}",
        *options,
        "--out",
        report,
    ]
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(arguments, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"The report on {data.name} failed.")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak


def main() -> None:
    print("| Rows | Options | Seconds | CPU seconds | Peak memory (MB) | HTML (MB) |")
    print("|--:|---|--:|--:|--:|--:|")
    with TemporaryDirectory() as folder:
        data, report = Path(folder, "cases.csv"), Path(folder, "report.html")
        for rows in SIZES:
            write_cases(data, rows)
            for outcome, options in METHODS:
                # The better of two runs leaves out the first filling of font and bytecode caches.
                runs = 2 if rows == SIZES[0] else 1
                wall, cpu, peak = min(measure(data, report, outcome, options) for _ in range(runs))
                print(
                    f"| {rows:,} | {' '.join(options)} | {wall:.1f} | {cpu:.1f} | {peak:,.0f} "
                    f"| {report.stat().st_size / 1e6:.1f} |"
                )


if __name__ == "__main__":
    main()

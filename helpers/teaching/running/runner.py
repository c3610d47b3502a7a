"""Run all the cells of one job, starting afresh where a cell takes the kernel with it."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from helpers.errors import UserError
from helpers.teaching import storage
from helpers.teaching.running import forkserver
from helpers.teaching.running.job import CellRun, Job
from helpers.teaching.running.kernel import WORK, Kernel
from helpers.teaching.running.outputs import GRADED_CELL_BYTES, Budget

MAX_KERNELS = 6
NO_CONFINEMENT = (
    "This system cannot confine students' code, which could then read the solutions and change "
    "the gradebook. Grade with `--saved` or on Linux (`regcourse doctor` says what it needs), or "
    "accept that risk by setting `confine = false` under `[grading]` in `course.toml`."
)


def run_job(job: Job) -> list[CellRun]:
    """The one job that a local thread and a cluster's worker both run."""
    if job.version != storage.code_digest():
        raise UserError("A worker has another version of the course. Install this one on each.")
    if job.confined and not forkserver.confinement():
        raise UserError(NO_CONFINEMENT)
    runs: list[CellRun] = []
    budget = Budget(job.limits.output_mb * (1 << 20))
    seconds_left = job.limits.notebook_seconds

    def timed(kernel: Kernel, code: str, budget: Budget) -> CellRun:
        nonlocal seconds_left
        started = kernel.stopwatch.read()
        run = kernel.run(code, min(job.limits.cell_seconds, seconds_left), budget)
        seconds_left -= kernel.stopwatch.read() - started
        return run

    for _ in range(MAX_KERNELS):
        if len(runs) == len(job.cells) or seconds_left <= 0:
            break
        with _scratch(job) as scratch, Kernel(job, scratch) as kernel:
            for at, code in enumerate(job.cells):
                if not kernel.alive or seconds_left <= 0:
                    break
                if at == len(runs):
                    room = Budget(GRADED_CELL_BYTES) if at in job.graded else budget
                    runs.append(timed(kernel, code, room))
                elif runs[at].incident in (None, "exit"):  # rebuild what the lost kernel held
                    timed(kernel, code, Budget(0))
    return runs + [CellRun(incident="not_run") for _ in job.cells[len(runs) :]]


@contextmanager
def _scratch(job: Job) -> Iterator[Path]:
    parent = forkserver.fork_server().folder if forkserver.CAN_FORK else None
    with tempfile.TemporaryDirectory(dir=parent, ignore_cleanup_errors=True) as folder:
        work = Path(folder, WORK)
        work.mkdir()
        for name, data in job.files.items():
            (work / name).parent.mkdir(parents=True, exist_ok=True)
            (work / name).write_bytes(data)
        yield Path(folder)

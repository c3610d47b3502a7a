"""Grade a class's submissions on every core, and store each result as it comes."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager, ExitStack
from functools import partial
from typing import TYPE_CHECKING

from helpers.errors import UserError
from helpers.teaching.autograde.results import Result
from helpers.teaching.autograde.submission import Grader, Submission
from helpers.teaching.collect.attempts import Attempts
from helpers.teaching.running.cores import on_every_core
from helpers.teaching.running.job import CellRun

if TYPE_CHECKING:
    from helpers.teaching.running.pool import Pool

Outcome = tuple[str, Result, bool]  # the student, their result, and whether code had to be run
CLUSTER_LOST = (
    "The connection to the Dask scheduler was lost. What was graded is kept. Run the command "
    "again, with or without `--scheduler`."
)


def grade_all(
    grader: Grader, waiting: Mapping[str, Attempts], jobs: int | None, scheduler: str | None
) -> Iterator[Outcome]:
    def from_saved(student: str) -> Outcome:
        return student, Submission(grader, student, waiting[student]).store(), False

    if grader.saved:
        return on_every_core(from_saved, list(waiting), jobs)
    submissions = (Submission(grader, *each) for each in waiting.items())
    return _through_kernels(submissions, partial(_pool, jobs, scheduler))


def _pool(jobs: int | None, scheduler: str | None) -> AbstractContextManager["Pool"]:
    from helpers.teaching.running.pool import cluster_pool, local_pool  # slow to import

    return cluster_pool(scheduler) if scheduler else local_pool(jobs)


def _through_kernels(
    waiting: Iterable[Submission], open_pool: Callable[[], AbstractContextManager["Pool"]]
) -> Iterator[Outcome]:
    """Keep the pool busy, holding only a few notebooks in memory however large the class is."""
    running: dict[Submission, list[Future[list[CellRun]]]] = {}

    def finished(pool: "Pool") -> Iterator[Outcome]:
        futures = [future for each in running.values() for future in each if not future.done()]
        if not any(all(future.done() for future in each) for each in running.values()):
            wait(futures, timeout=1, return_when=FIRST_COMPLETED)
        for submission, runs in list(running.items()):
            if not pool.is_connected() or any(run.cancelled() for run in runs):
                raise UserError(CLUSTER_LOST)
            if all(run.done() for run in runs):
                del running[submission]
                yield submission.student, submission.store(map(Future.result, runs)), True

    with ExitStack() as stack:
        pool = None
        for submission in waiting:
            if not submission.jobs:
                yield submission.student, submission.store(), False
                continue
            pool = pool or stack.enter_context(open_pool())
            running[submission] = [pool.submit(job) for job in submission.jobs]
            while len(running) >= 2 * pool.size:
                yield from finished(pool)
        while pool and running:
            yield from finished(pool)

"""Share our own work on a class among this computer's cores. No student code runs here."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

from helpers.teaching.running import forkserver

Item = TypeVar("Item")
Made = TypeVar("Made")
FIRST = 4  # are done before the fork, so that every worker inherits the imports and caches
LEAST_FOR_A_WORKER = 16
AT_A_TIME = 4
_work: Callable[[int], Any]  # in a worker


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def on_every_core(
    function: Callable[[Item], Made], items: Sequence[Item], most: int | None = None
) -> Iterator[Made]:
    """Like `map`. Where a process cannot be forked, starting others would cost what they save."""
    workers = min(most or core_count(), len(items) // LEAST_FOR_A_WORKER)
    if workers < 2 or not forkserver.CAN_FORK:
        yield from map(function, items)
        return
    yield from map(function, items[:FIRST])
    context = multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(workers, context, _become_worker, (lambda at: function(items[at]),))
    try:
        yield from pool.map(_do, range(FIRST, len(items)), chunksize=AT_A_TIME)
    finally:
        pool.shutdown(cancel_futures=True)


def _become_worker(work: Callable[[int], Any]) -> None:
    from helpers.teaching.running.confinement.linux import die_with_parent

    global _work
    _work = work
    die_with_parent()  # or it would keep the course locked
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _do(at: int) -> Any:
    return _work(at)

"""Where jobs run: on this machine's cores, or on a Dask cluster."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

from jupyter_core.utils import ensure_event_loop

from helpers.errors import UserError
from helpers.teaching.running import kernel
from helpers.teaching.running.cores import core_count
from helpers.teaching.running.job import CellRun, Job
from helpers.teaching.running.runner import run_job

CONNECT_SECONDS = 10
SECONDS_FOR_FIRST_WORKER = 60


@dataclass(frozen=True)
class Pool:
    submit: Callable[[Job], Future[list[CellRun]]]
    size: int
    is_connected: Callable[[], bool] = lambda: True


@contextmanager
def local_pool(jobs: int | None = None) -> Iterator[Pool]:
    # A kernel waits for its next cell part of the time, so one more than the cores keeps all busy.
    size = jobs or core_count() + 1
    threads = ThreadPoolExecutor(size)
    kernel.interrupted.clear()
    try:
        yield Pool(lambda job: threads.submit(_run_on_thread, job), size)
    except KeyboardInterrupt:  # or Python would wait for an endless loop to time out
        kernel.interrupted.set()
        raise
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


def _run_on_thread(job: Job) -> list[CellRun]:
    # jupyter_client opens an event loop on each thread that it is called from, and leaves it open.
    with closing(ensure_event_loop()):
        return run_job(job)


@contextmanager
def cluster_pool(scheduler: str) -> Iterator[Pool]:
    """Each job carries its own files, so workers need the package but no shared disk."""
    try:
        from distributed import Client
    except ImportError:
        raise UserError(
            '`--scheduler` needs Dask. Install it with `pip install ".[cluster]"` in the project.'
        ) from None
    with ExitStack() as connection:
        try:
            client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
            connection.callback(client.close)
            client.wait_for_workers(1, timeout=SECONDS_FOR_FIRST_WORKER)
        except (OSError, ValueError) as error:
            raise UserError(
                f"No Dask scheduler with a worker answers at `{scheduler}`: {error}"
            ) from error
        executor = client.get_executor(pure=False)
        yield Pool(
            lambda job: executor.submit(run_job, job),
            sum(client.nthreads().values()),
            lambda: client.status == "running",
        )

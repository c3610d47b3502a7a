"""A process that does the slow imports once, then forks a real ipykernel for each notebook.

It runs no student code itself, so every kernel starts from the same state.
"""

import gc
import json
import os
import shutil
import signal
import sys
import tempfile
import traceback
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

from helpers.teaching.running import confinement
from helpers.teaching.running.confinement.view import View, view_for
from helpers.teaching.running.environment import FAILURE, clean_environment
from helpers.teaching.settings import Limits

FOLDER = Path.cwd()
REQUESTS, REPLIES = os.dup(0), os.dup(1)
_children: set[int] = set()


@cache
def mechanisms() -> list[str]:
    return confinement.available(view_for(Path(tempfile.mkdtemp()), ()))


def fork(
    *,
    arguments: list[str],
    scratch: str,
    cwd: str,
    limits: dict[str, Any],
    confined: bool,
    hidden: list[str],
    datasets: list[str],
) -> int:
    from helpers.teaching.running import preload

    for name in datasets:
        preload.dataset(name)
    shared = _view(tuple(hidden))
    view = View(Path(scratch), shared.readable, shared.hidden)
    chosen = mechanisms() if confined else []
    gc.freeze()  # a collection in the child would copy every page that holds an object
    if (pid := os.fork()) == 0:
        _become_kernel(arguments, view, cwd, Limits(**limits), chosen)
    _children.add(pid)
    return pid


def poll(*, pid: int, send: int = 0) -> int | None:
    """Send a signal, if any, then give the exit code of a kernel that has ended."""
    if pid not in _children:
        return -signal.SIGKILL
    os.kill(pid, send)
    if send == signal.SIGKILL:
        with suppress(ProcessLookupError):
            os.killpg(pid, send)
    ended, status = os.waitpid(pid, 0 if send == signal.SIGKILL else os.WNOHANG)
    if not ended:
        return None
    _children.remove(pid)
    return os.waitstatus_to_exitcode(status)


@cache
def _view(hidden: tuple[str, ...]) -> View:
    return view_for(FOLDER, hidden)


def _become_kernel(
    arguments: list[str], view: View, cwd: str, limits: Limits, chosen: list[str]
) -> NoReturn:
    try:
        import numpy as np
        from ipykernel.kernelapp import IPKernelApp

        os.setsid()
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        null = os.open(os.devnull, os.O_RDWR)
        os.dup2(null, 0)
        os.dup2(null, 1)
        for descriptor in (null, REQUESTS, REPLIES):
            os.close(descriptor)
        os.environ.update(clean_environment(view.scratch))
        del os.environ["MPLCONFIGDIR"]
        tempfile.tempdir = None
        np.random.seed()  # or every student would draw the same "random" numbers
        confinement.set_limits(limits)
        confinement.confine(view, chosen)
        os.chdir(cwd)
        os.dup2(1, 2)
        sys.argv = ["ipykernel_launcher", *arguments]
        IPKernelApp.launch_instance()
    except BaseException:
        (view.scratch / FAILURE).write_text(traceback.format_exc(), encoding="utf-8")
    finally:
        os._exit(1)


def serve() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    del sys.path[0]
    replies = os.fdopen(REPLIES, "wb", buffering=0)
    os.dup2(2, 1)
    try:
        mechanisms()
        from helpers.teaching.running import preload

        preload.everything()
        for line in os.fdopen(REQUESTS, "rb"):
            action, arguments = json.loads(line)
            actions: dict[str, Any] = {"mechanisms": mechanisms, "fork": fork, "poll": poll}
            replies.write(json.dumps(actions[action](**arguments)).encode() + b"\n")
    except BrokenPipeError:
        pass
    finally:
        for pid in list(_children):
            poll(pid=pid, send=signal.SIGKILL)
        shutil.rmtree(FOLDER, ignore_errors=True)


if __name__ == "__main__":
    serve()
    os._exit(0)

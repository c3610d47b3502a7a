"""One kernel in a scratch folder: start it, run a cell within its limits, and stop it."""

import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any, Self

import zmq
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_client.manager import KernelManager

from helpers.errors import UserError
from helpers.teaching.running import forkserver
from helpers.teaching.running.environment import FAILURE, clean_environment, font_cache
from helpers.teaching.running.job import GUEST, TEST_REPORT, CellRun, Incident, Job
from helpers.teaching.running.meter import Stopwatch, is_overfull
from helpers.teaching.running.outputs import Budget, Collector
from helpers.teaching.running.provisioner import ForkProvisioner

WORK = "notebook"
WATCH_SECONDS = 0.25
START_SECONDS = 120
SECONDS_TO_HEED_INTERRUPT = 3
MAX_MESSAGE_BYTES = 256 << 20
# Where kernels are not forked, this keeps the time for imports out of the first cell's limit.
PRELOAD = "__import__('helpers.teaching.running.preload', fromlist=['']).libraries()"
interrupted = threading.Event()  # set by Ctrl+C

_context = zmq.Context()
_context.setsockopt(zmq.RECONNECT_IVL, 10)  # we connect before the kernel listens
_context.setsockopt(zmq.MAXMSGSIZE, MAX_MESSAGE_BYTES)
_context.setsockopt(zmq.RCVHWM, 16)


class ThisPython(KernelSpecManager):
    """The grader's own Python, whatever kernel the notebook was saved with."""

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        launcher = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        return KernelSpec(argv=[*launcher, "--HistoryManager.enabled=False"], language="python")


class Kernel:
    def __init__(self, job: Job, scratch: Path) -> None:
        self._job, self._scratch = job, scratch
        self.alive = False

    def __enter__(self) -> Self:
        self._manager = manager = KernelManager(
            kernel_spec_manager=ThisPython(),
            connection_file=str(self._scratch / "kernel.json"),
            context=_context,
            transport="ipc" if forkserver.CAN_FORK else "tcp",
            cache_ports=False,
        )
        if forkserver.CAN_FORK:
            manager.ip = str(self._scratch / "socket")
            manager.provisioner = ForkProvisioner(
                forkserver.fork_server(),
                self._job,
                self._scratch,
                parent=manager,
                kernel_spec=manager.kernel_spec,
            )
        manager.start_kernel(
            cwd=str(self._scratch / WORK),
            env=clean_environment(self._scratch) | font_cache(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self._client = manager.client(context=_context)
        self._client.start_channels(stdin=False, hb=False, control=False)
        try:
            self._wait_until_ready()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self._manager.shutdown_kernel(now=True)
        for channel in (self._client.shell_channel, self._client.iopub_channel):
            channel.stop()

    def _wait_until_ready(self) -> None:
        """Ready is when a message is heard, which spares jupyter_client's fixed waits."""
        deadline = time.monotonic() + START_SECONDS
        while self._next(self._client.iopub_channel) is None:
            if not self._manager.is_alive() or time.monotonic() > deadline:
                why = [path.read_text(encoding="utf-8") for path in self._scratch.glob(FAILURE)]
                raise UserError("\n".join(["A kernel could not be started.", *why]))
            self._client.kernel_info()
        self.alive = True
        self._pid = getattr(self._manager.provisioner, "pid", None) if forkserver.CAN_FORK else None
        self.stopwatch = Stopwatch(self._pid)
        self.run(f"{GUEST}.settle_in(); {PRELOAD}", START_SECONDS, Budget(0), silent=True)

    def run(self, code: str, seconds: float, budget: Budget, *, silent: bool = False) -> CellRun:
        """Run one cell. Afterwards `alive` says whether the kernel can run another."""
        collector = Collector(budget)
        request = self._client.execute(code, silent, allow_stdin=False, stop_on_error=False)
        self._deadline = self.stopwatch.read() + seconds
        self._incident: Incident | None = None
        self._watched = time.monotonic()
        while message := self._answer_to(request, self._client.iopub_channel):
            if message["content"].get("execution_state") == "idle":
                break
            collector.receive(message["msg_type"], message["content"])
        if reply := self._answer_to(request, self._client.shell_channel):
            content = reply["content"]
            # The reply tells of an exception even where the student has turned tracebacks off.
            if content.get("status") != "ok":
                collector.fail(content)
            payloads = content.get("payload")
            for payload in payloads if isinstance(payloads, list) else ():
                source = payload.get("source") if isinstance(payload, dict) else None
                if source == "ask_exit":
                    self._incident = "exit"
                elif source == TEST_REPORT:
                    collector.run.test = {key: payload.get(key) for key in ("assertions", "ending")}
        collector.run.incident = self._incident
        return collector.run

    def _answer_to(self, request: str, channel: Any) -> dict[str, Any] | None:
        while self.alive:
            message = self._next(channel)
            self._watch()
            if message and message["parent_header"].get("msg_id") == request:
                return message
        return None

    def _next(self, channel: Any) -> dict[str, Any] | None:
        # Student code can send anything down the kernel's sockets.
        with suppress(Empty, ValueError, TypeError, KeyError, AttributeError, RecursionError):
            message = channel.get_msg(timeout=WATCH_SECONDS)
            if isinstance(message["content"], dict) and isinstance(message["parent_header"], dict):
                return dict(message)
        return None

    def _watch(self) -> None:
        if time.monotonic() - self._watched < WATCH_SECONDS:
            return
        if interrupted.is_set():
            raise UserError("Grading was interrupted.")
        self._watched, used = time.monotonic(), self.stopwatch.read()
        if not self._manager.is_alive():
            self._incident, self.alive = self._incident or "died", False
        elif is_overfull(self._scratch, self._job, self._pid):
            self._incident, self.alive = "disk", False
        elif used > self._deadline and self._incident:
            self.alive = False
        elif used > self._deadline:
            self._incident, self._deadline = "timeout", used + SECONDS_TO_HEED_INTERRUPT
            self._manager.interrupt_kernel()

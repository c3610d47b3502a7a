"""The grader's handle on the process that forks kernels (`template_process`)."""

import atexit
import json
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

from helpers.errors import UserError
from helpers.teaching.running.environment import clean_environment, font_cache

# macOS cannot safely fork a process that has loaded its system frameworks; Windows cannot fork.
CAN_FORK = sys.platform == "linux"


class ForkServer:
    """A fresh interpreter that never sees a key, an answer or the instructor's environment."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="regcourse-")).resolve()
        self._lock = threading.Lock()
        self._process = subprocess.Popen(
            [sys.executable, "-m", "helpers.teaching.running.template_process"],
            cwd=self.folder,
            env=clean_environment(self.folder) | font_cache(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # it outlives a Ctrl-C or a kill, to clear up
        )
        atexit.register(self.stop)

    def stop(self) -> None:
        """It ends its kernels and removes their folders as it goes."""
        self._process.terminate()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, action: str, **arguments: Any) -> Any:
        assert self._process.stdin and self._process.stdout
        with self._lock:
            self._process.stdin.write(json.dumps([action, arguments]).encode() + b"\n")
            self._process.stdin.flush()
            reply = self._process.stdout.readline()
        if not reply:
            raise UserError("The process that starts kernels has stopped. Run the command again.")
        return json.loads(reply)


_lock = threading.Lock()
_server: ForkServer | None = None


def fork_server() -> ForkServer:
    """This process's server, which starts its imports on the first call."""
    global _server
    with _lock:
        if _server is None or not _server.alive:
            _server = ForkServer()
        return _server


def warm_up() -> None:
    """Let the server do its imports while the caller does its own."""
    if CAN_FORK:
        fork_server()


def confinement() -> list[str]:
    """The mechanisms that will confine student code here; none if they would not be enough."""
    found = fork_server().ask("mechanisms") if CAN_FORK else []
    return found if "seccomp" in found and len(found) > 1 else []

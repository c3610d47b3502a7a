"""The jupyter_client provisioner that gets its kernels from the fork server."""

import signal
from pathlib import Path
from typing import Any

from jupyter_client.connect import KernelConnectionInfo
from jupyter_client.provisioning import LocalProvisioner

from helpers.teaching.running.forkserver import ForkServer
from helpers.teaching.running.job import Job


class ForkedProcess:
    """As much of `subprocess.Popen` as a provisioner uses, for a child of the fork server."""

    stdin = stdout = stderr = None

    def __init__(self, server: ForkServer, pid: int) -> None:
        self._server, self.pid = server, pid
        self.returncode: int | None = None

    def send_signal(self, number: int) -> None:
        if self.returncode is None:
            self.returncode = self._server.ask("poll", pid=self.pid, send=number)

    def poll(self) -> int | None:
        self.send_signal(0)
        return self.returncode

    wait = poll  # the provisioner waits only for a process that it has seen end

    def kill(self) -> None:
        self.send_signal(signal.SIGKILL)


class ForkProvisioner(LocalProvisioner):
    def __init__(self, server: ForkServer, job: Job, scratch: Path, **traits: Any) -> None:
        super().__init__(**traits)
        self._server, self._job, self._scratch = server, job, scratch

    async def launch_kernel(self, cmd: list[str], **options: Any) -> KernelConnectionInfo:
        self.pid = self._server.ask(
            "fork",
            arguments=cmd[cmd.index("-f") :],
            scratch=str(self._scratch),
            cwd=str(options["cwd"]),
            limits=self._job.limits.model_dump(),
            confined=self._job.confined,
            hidden=self._job.hidden,
            datasets=self._job.datasets,
        )
        self.process = ForkedProcess(self._server, self.pid)  # type: ignore[assignment]
        return self.connection_info

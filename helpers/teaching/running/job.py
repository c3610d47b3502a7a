"""What goes to a kernel and what comes back. Both are plain data, and neither holds a key."""

from dataclasses import dataclass, field
from typing import Any, Literal

from helpers.teaching import storage
from helpers.teaching.settings import Limits

GUEST = "__import__('helpers.teaching.running.guest', fromlist=[''])"
SHELL_NOTICE = "Shell commands are not run during grading."
TEST_REPORT = "regcourse_test"
# Why a cell did not simply run to its end or to an exception.
Incident = Literal["timeout", "died", "exit", "disk", "not_run"]


@dataclass(frozen=True)
class Job:
    cells: tuple[str, ...]
    graded: frozenset[int]  # the positions of the cells whose output decides a score
    files: dict[str, bytes]
    limits: Limits
    confined: bool
    hidden: tuple[str, ...] = ()  # folders to keep out of reach wherever they are
    datasets: tuple[str, ...] = ()  # public data to load once, ahead of all kernels
    version: str = field(default_factory=storage.code_digest)

    def digest(self) -> str:
        """Jobs with the same digest give the same run, so only one of them need be run."""
        files, limits = storage.files_digest(self.files), self.limits.model_dump()
        return storage.digest(self.cells, sorted(self.graded), files, limits, self.confined)


@dataclass
class CellRun:
    outputs: list[dict[str, Any]] = field(default_factory=list)
    incident: Incident | None = None
    cut: bool = False  # some output was left out
    test: dict[str, Any] | None = None  # what `guest.run_test` reported

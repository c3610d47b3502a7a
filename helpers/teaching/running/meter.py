"""Measure the time and the disk space that a kernel uses."""

import os
import stat
import time
from contextlib import suppress
from pathlib import Path

import psutil

from helpers.teaching.running.job import Job

MAX_FILES = 5_000
LONGEST_GAP = 0.5  # seconds; a longer gap between two readings is the grader's delay


class Stopwatch:
    """Counts the time that a kernel computes or sleeps, but not its wait for a free processor.

    So a busy machine changes no score. Without a `pid` it counts the time on the clock.
    """

    def __init__(self, pid: int | None) -> None:
        self._process = psutil.Process(pid) if pid else None
        self._seconds, self._computed, self._read_at = 0.0, 0.0, time.monotonic()

    def read(self) -> float:
        passed, self._read_at = time.monotonic() - self._read_at, time.monotonic()
        with suppress(psutil.Error):
            if self._process:
                before, self._computed = self._computed, sum(self._process.cpu_times()[:2])
                wants_processor = self._process.status() == psutil.STATUS_RUNNING
                slept = 0 if wants_processor else min(passed, LONGEST_GAP)
                passed = max(self._computed - before, slept)
        self._seconds += passed
        return self._seconds


def is_overfull(scratch: Path, job: Job, pid: int | None) -> bool:
    room = (job.limits.disk_mb << 20) + sum(map(len, job.files.values()))
    room -= _deleted_but_open(pid) if pid else 0
    folders, entries = [str(scratch)], 0
    try:
        while folders and room >= 0 and entries <= MAX_FILES:
            for entry in os.scandir(folders.pop()):
                entries += 1
                room -= entry.stat(follow_symlinks=False).st_size
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
    except FileNotFoundError:  # the student's code removed it meanwhile
        return False
    except OSError:  # a folder that cannot be measured could hold anything
        return True
    return room < 0 or entries > MAX_FILES


def _deleted_but_open(pid: int) -> int:
    """The bytes in files that no folder lists, such as temporary files."""
    sizes = {}
    with suppress(OSError):
        for link in Path(f"/proc/{pid}/fd").iterdir():
            with suppress(OSError):
                if stat.S_ISREG((file := link.stat()).st_mode) and not file.st_nlink:
                    sizes[file.st_ino] = file.st_size
    return sum(sizes.values())

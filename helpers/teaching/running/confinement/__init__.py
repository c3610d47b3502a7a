"""Shut the calling process in. `docs/safety.md` says what this does and does not guarantee.

Files are guarded by namespaces and by Landlock, either of which is enough. Everything else (the
network, new processes, signals) is guarded by a seccomp filter, which is always needed.
"""

import os
import resource
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from helpers.teaching.running.confinement import landlock, linux, namespaces, seccomp
from helpers.teaching.running.confinement.view import View
from helpers.teaching.settings import Limits

MB = 1 << 20
OPEN_FILES = 256


def available(view: View) -> list[str]:
    """The mechanisms that work here. Each is tried in a child, as a failure may leave it odd."""
    found = []
    for name in ("namespaces", "landlock", "seccomp"):
        if (pid := os.fork()) == 0:
            with suppress(Exception):
                confine(view, [name])
                os._exit(0)
            os._exit(1)
        if os.waitpid(pid, 0)[1] == 0:
            found.append(name)
    return found


def confine(view: View, mechanisms: Sequence[str]) -> None:
    """Call this straight after a fork: namespaces cannot be entered once there is a thread."""
    if "namespaces" in mechanisms:
        namespaces.enter(view)
    if mechanisms:
        linux.drop_privileges()
    linux.die_with_parent()
    if "landlock" in mechanisms:
        landlock.restrict(view)
    if "seccomp" in mechanisms:
        seccomp.restrict()


def set_limits(limits: Limits) -> None:
    # The libraries that are loaded already do not count against the student.
    loaded = int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
    for kind, most in (
        (resource.RLIMIT_AS, loaded + limits.memory_mb * MB),
        (resource.RLIMIT_FSIZE, limits.disk_mb * MB),
        (resource.RLIMIT_NOFILE, OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ):
        hard = resource.getrlimit(kind)[1]
        most = most if hard == resource.RLIM_INFINITY else min(most, hard)
        resource.setrlimit(kind, (most, most))

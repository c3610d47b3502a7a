"""Run in a process of its own: take mechanisms away, then run the cells given on standard input."""

import errno
import json
import os
import sys

from helpers.errors import UserError
from helpers.teaching.running import forkserver
from helpers.teaching.running.confinement import linux, seccomp
from helpers.teaching.running.job import Job
from helpers.teaching.running.runner import run_job
from helpers.teaching.settings import Limits

CALLS = {"namespaces": "unshare", "landlock": "landlock_create_ruleset", "seccomp": "seccomp"}
NEW_USER, PR_SET_SECCOMP, ORDINARY_USER = 0x10000000, 22, 1000


def become_ordinary_user():
    """A user with no privilege, who still owns the files that the real one does."""
    maps = {"setgroups": "deny", "uid_map": f"{ORDINARY_USER} {os.geteuid()} 1"}
    maps["gid_map"] = f"{ORDINARY_USER} {os.getegid()} 1"
    linux.call("unshare", NEW_USER)
    for name, text in maps.items():
        with open(f"/proc/self/{name}", "w") as file:  # noqa: PTH123
            file.write(text)


if __name__ == "__main__":
    missing = [name for name in sys.argv[1:] if name in CALLS]
    if "root" in sys.argv[1:]:
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
        become_ordinary_user()
    refuse = seccomp.ERRNO | errno.EPERM
    rules = [(refuse, CALLS[name], []) for name in missing]
    if "seccomp" in missing:
        rules.append((refuse, "prctl", [seccomp.equals(0, PR_SET_SECCOMP)]))
    seccomp.load(seccomp.ALLOW, rules)
    request = json.load(sys.stdin)
    job = Job(
        tuple(request["cells"]),
        frozenset(),
        {},
        Limits(),
        request["confined"],
        tuple(request["hidden"]),
    )
    try:
        outputs = [run.outputs for run in run_job(job)]
        print(json.dumps({"mechanisms": forkserver.confinement(), "outputs": outputs}))
    except UserError as refusal:
        print(json.dumps({"refusal": str(refusal)}))

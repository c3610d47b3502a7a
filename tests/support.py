"""What tests in every folder share."""

import csv
import os
import subprocess
import sysconfig
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
ASSIGNMENTS = sorted(path.parent.name for path in ROOT.glob("source/*/exercises.py"))
UNITS = [name for name in ASSIGNMENTS if name != "project"]
BIN = Path(sysconfig.get_path("scripts"))


def shared(relative):
    """A third-party reference file that the project does not hold; skip the test without it."""
    path = SHARED / relative
    if not path.exists():
        pytest.skip(f"needs the reference files in ../shared/{relative}")
    return path


def run(program, *arguments, cwd=None, env=None, ok=True):
    """Run an installed command as a user would. `ok` says whether it must succeed or fail."""
    done = subprocess.run(
        [BIN / program, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | {"COLUMNS": "200"} | (env or {}),
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert (done.returncode == 0) == ok, done.stdout + done.stderr
    return done


def regcourse(*arguments, **options):
    done = run("regcourse", *arguments, **options)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def course_with(folder, *units):
    """A copy of the course with only these assignments."""
    from helpers.teaching.course import Course
    from helpers.teaching.distribution.copies import copy_course

    copy_course(folder, units)
    return Course(folder)


class Killed(BaseException):
    pass


@contextmanager
def killed_after(writes):
    """Stop the work inside dead, as a kill would, when it has written so many files."""
    replace, counter = os.replace, count(1)

    def replace_or_die(*paths):
        if writes is not None and next(counter) > writes:
            raise Killed
        replace(*paths)

    with pytest.MonkeyPatch.context() as patch, suppress(Killed):
        patch.setattr(os, "replace", replace_or_die)
        yield


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def read_scores(path):
    return {student: float(row["score"]) for student, row in read_rows(path).items()}

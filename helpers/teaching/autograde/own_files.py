"""The files that a student hands in beside a notebook, under the names that their code uses."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePosixPath, PureWindowsPath

from helpers.teaching.autograde.execution import Runnable

QUOTED_FILE = re.compile(r"""(["'])([^"'\n]{1,300}\.[A-Za-z]\w{1,7})\1""")
COPY_NUMBER = re.compile(r"(-\d{1,2}| ?\(\d{1,2}\))$")  # added by Canvas, or by a browser


def with_files_found(
    run: Runnable, files: Iterable[str], assignment: str
) -> tuple[Runnable, dict[str, str]]:
    """The run with each path that leads nowhere replaced by the one file that it must mean.

    The path may be one on the student's computer, and the LMS may have renamed the file. The
    dictionary gives the file that was taken for each path. A path stays if the text of the
    `assignment` has it, and a file that the code names rightly is not taken for another.
    """
    named = {found[2] for code in run.jobs[0].cells for found in QUOTED_FILE.finditer(code)}
    held, taken = set(files), {}
    unnamed = sorted(held - {str(PurePosixPath(path)) for path in named})

    def mended(found: re.Match[str]) -> str:
        path = found[2]
        stays = str(PurePosixPath(path)) in held or path in assignment
        meant = None if stays else _meant(path, unnamed)
        if meant is None or {*meant} & {*"\"'\\{}"}:
            return found[0]
        taken[path] = meant
        return f"{found[1]}{meant}{found[1]}"

    jobs = [
        replace(job, cells=tuple(QUOTED_FILE.sub(mended, code) for code in job.cells))
        for job in run.jobs
    ]
    return replace(run, jobs=tuple(jobs)), taken


def _meant(path: str, files: list[str]) -> str | None:
    if "://" in path or "{" in path:
        return None
    wanted = PureWindowsPath(path)  # which splits at either kind of slash
    for stem_of in (str, lambda stem: COPY_NUMBER.sub("", stem)):
        alike = [
            name
            for name, held in zip(files, map(PurePosixPath, files), strict=True)
            if _letters(stem_of(held.stem) + held.suffix) == _letters(wanted.name)
        ]
        if alike:
            return alike[0] if len(alike) == 1 else None
    return None


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", name).casefold()))

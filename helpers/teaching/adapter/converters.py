"""Send nbgrader's own commands, and Formgrader's buttons, to `regcourse`.

nbgrader's hooks cannot keep our promises: a hook's exception is swallowed, a refusal from a
preprocessor deletes the last good release, and a renamed notebook never reaches either. So for a
course of ours, three converters hand their whole job to the command that does it.
"""

import os
import subprocess
import sys
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback, NbGraderException
from traitlets.config import Config

from helpers.teaching.adapter.gradebook import database_url

FOLDERS = ("source", "release", "submitted", "autograded", "feedback")


def configure(config: Config, root: Path) -> None:
    """Called from a course's `nbgrader_config.py`, with the folder that it lies in."""
    config.CourseDirectory.root = str(root.resolve())
    config.CourseDirectory.db_url = database_url(root.resolve() / "gradebook.db")
    take_charge()


def take_charge() -> None:
    """The installed `jupyter_config.py` calls this too, whichever folder nbgrader starts in."""
    for converter in (GenerateAssignment, Autograde, GenerateFeedback):
        if converter.start.__module__ != __name__:
            _hand_over(converter)


def reaches_us_from(folder: Path) -> bool:
    """Whether nbgrader, started in this folder with the user's own settings, hands its job over."""
    probe = f"""
from nbgrader.apps import AutogradeApp
from nbgrader.converters import Autograde
AutogradeApp().load_config_file()
raise SystemExit(Autograde.start.__module__ != {__name__!r})"""
    command = [sys.executable, "-c", probe]
    return not subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode


def is_ours(root: Path) -> bool:
    """Other nbgrader courses on the same server are left to nbgrader."""
    return (
        (root / "course.toml").exists() or (root / ".regcourse").exists() or _calls_configure(root)
    )


def _calls_configure(root: Path) -> bool:
    config = root / "nbgrader_config.py"
    return config.exists() and __name__.encode() in config.read_bytes()


def _hand_over(converter_class: Any) -> None:
    stock_start = converter_class.start

    def start(converter: Any) -> None:
        root = Path(converter.coursedir.root).resolve()
        if not is_ours(root):
            return stock_start(converter)
        _require_standard_layout(converter, root)
        command = [
            sys.executable,
            "-m",
            "helpers.cli",
            *_arguments(converter, root),
            f"--course={root}",
        ]
        environment = os.environ | {"PYTHONUTF8": "1", "COLUMNS": "120"}
        done = subprocess.run(
            command, env=environment, capture_output=True, encoding="utf-8", check=False
        )
        if done.returncode:
            _refuse(converter, done.stderr)
        return converter.log.info("%s", done.stderr + done.stdout)

    converter_class.start = start


def _arguments(converter: Any, root: Path) -> list[str]:
    folders = converter.coursedir
    if isinstance(converter, GenerateAssignment):
        return ["release", folders.assignment_id]
    step = "submitted" if isinstance(converter, Autograde) else "autograded"
    found = [path.parent.name for path in (root / step).glob(f"*/{folders.assignment_id}/")]
    chosen = [s for s in found if s == folders.student_id or fnmatchcase(s, folders.student_id)]
    chosen = [s for s in chosen if s not in folders.student_id_exclude.split(",")]
    if not chosen:
        _refuse(
            converter,
            f"There is nothing in `{step}/{folders.student_id}/{folders.assignment_id}/`.",
        )
    everyone = step == "submitted" and len(chosen) == len(found)
    # Those who were graded before are always brought up to date, so feedback need name only one.
    named = [] if everyone else chosen if step == "submitted" else chosen[:1]
    return ["grade", folders.assignment_id, "--as-before", *(f"--student={s}" for s in named)]


def _require_standard_layout(converter: Any, root: Path) -> None:
    folders = converter.coursedir
    moved = [
        f"{name}_directory" for name in FOLDERS if getattr(folders, f"{name}_directory") != name
    ]
    database = Path(folders.db_url.removeprefix("sqlite:///"))
    if (
        folders.db_url != database_url(root / "gradebook.db")
        and database.resolve() != root / "gradebook.db"
    ):
        moved.append("db_url")
    if moved:
        _refuse(
            converter,
            f"This course needs nbgrader's default for `CourseDirectory.{moved[0]}`. "
            "Remove that setting.",
        )


def _refuse(converter: Any, message: str) -> None:
    converter.log.error("%s", message)
    raise NbGraderException(message)

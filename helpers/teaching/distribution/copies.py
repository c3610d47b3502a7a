"""`regcourse init`: a copy of the course to teach from."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from helpers import bundled
from helpers.errors import UserError
from helpers.junk import ignore_junk
from helpers.teaching import storage
from helpers.teaching.course import Course
from helpers.teaching.distribution import original
from helpers.teaching.release.publish import register
from helpers.teaching.unit import Unit

COURSE_FILES = ("conftest.py", "nbgrader_config.py", "course.toml")
NOT_FOR_GIT = """\
# Students' names, work and grades
/submitted/
/autograded/
/feedback/
/grades/
/gradebook.db*
/.regcourse/
/work/
/course.toml
/*.csv
/*.tsv
/*.xls
/*.xlsx
*.zip

__pycache__/
.ipynb_checkpoints/
"""


def copy_course(folder: Path, units: Sequence[str] = ()) -> None:
    """The bundled course in a new folder: all its assignments, or only `units`."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"`{folder}` is not empty. Name a new folder; nothing was changed.")
    assignments = [f"{step}/{unit}" for step in ("source", "release") for unit in units or [""]]
    for name in ("course", *assignments):
        shutil.copytree(
            bundled.ROOT / name, folder / name, ignore=ignore_junk, copy_function=shutil.copyfile
        )
    for name in COURSE_FILES:
        shutil.copyfile(bundled.ROOT / name, folder / name)
    (folder / ".gitignore").write_text(NOT_FOR_GIT, encoding="utf-8")


def start_course(folder: Path, *, on_progress: Callable[[int, int], None]) -> None:
    """`regcourse init`. The gradebook is never committed, so its assignments are registered."""
    copy_course(folder)
    storage.replace_folder(folder / original.FOLDER, original.course_files(folder))
    course = Course(folder)
    for done, name in enumerate(names := course.units()):
        on_progress(done, len(names))
        register(Unit(course, name))

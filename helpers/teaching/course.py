"""A course folder: where everything is, in nbgrader's layout."""

import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from filelock import FileLock, Timeout

from helpers.errors import UserError, did_you_mean
from helpers.teaching.settings import COURSE_FILE, Settings, UnitSettings, read_settings

UNIT_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9 _.-]{0,63}")
UNSAFE_IN_FOLDER_NAME = re.compile(r'[\x00-\x1f/\\:*?"<>|]|^\.|[. ]$')
ESCAPED = re.compile(r"%([01][0-9A-F]|2[02AEF]|3[ACEF]|5C|7C)")
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE)
ERROR_LOG = ".regcourse/errors.log"


def folder_name(student_id: str) -> str:
    """An id as one folder name on any system. The gradebook knows a student by this name."""
    name = UNSAFE_IN_FOLDER_NAME.sub(lambda found: f"%{ord(found[0]):02X}", student_id)
    return f"%{ord(name[0]):02X}{name[1:]}" if WINDOWS_DEVICE.fullmatch(name) else name


def shown_id(student: str) -> str:
    """The id as it was given: the inverse of `folder_name`."""
    if WINDOWS_DEVICE.fullmatch(unquote(student)):
        return unquote(student)
    return ESCAPED.sub(lambda found: chr(int(found[1], 16)), student)


def require_unit_name(name: str) -> None:
    if not UNIT_NAME.fullmatch(name) or folder_name(name) != name:
        raise UserError(
            f"`{name}` will not do as the name of a unit: nbgrader or Windows cannot use it for a "
            "folder. Use letters, digits, `-` and `_`, as in `05-f-tests`."
        )


class Course:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        if not (self.root / "source").is_dir():
            raise UserError(
                f"`{self.root}` is not a course folder: it has no `source/`. Go to your course, "
                "name it with `--course DIR`, or make one with `regcourse init DIR`."
            )
        self.gradebook = self.root / "gradebook.db"
        self.records = self.root / ".regcourse"

    @cached_property
    def settings(self) -> Settings:
        return read_settings(self.root)

    def units(self) -> list[str]:
        folders = (path for path in (self.root / "source").iterdir() if path.is_dir())
        return sorted(path.name for path in folders if not path.name.startswith((".", "__")))

    def unit_named(self, name: str) -> str:
        """The unit that a user means by its name, by its number or by the path of its folder."""
        units, name = self.units(), Path(name).name
        numbered = [unit for unit in units if unit.split("-")[0].lstrip("0") == name.lstrip("0")]
        if name not in units and len(numbered) != 1:
            raise UserError(f"There is no unit `{name}` in `source/`.{did_you_mean(name, units)}")
        return name if name in units else numbered[0]

    def listed_units(self) -> list[str] | None:
        """The units that `[course] units` names, in its order. None if it names none."""
        try:
            names = self.settings.course.units
            return None if names is None else list(dict.fromkeys(map(self.unit_named, names)))
        except UserError as error:
            raise UserError(f"In `course.toml`, `[course] units`: {error}") from error

    def terms(self, unit: str) -> UnitSettings:
        """The unit's section of the course file."""
        found = []
        for name, terms in self.settings.units.items():
            try:
                found += [terms] if self.unit_named(name) == unit else []
            except UserError as error:
                raise UserError(f"In `{COURSE_FILE}`, `[units.{name}]`: {error}") from error
        if len(found) > 1:
            raise UserError(f"`{COURSE_FILE}` has two sections for `{unit}`. Make them one.")
        return found[0] if found else UnitSettings()

    def source(self, unit: str) -> Path:
        return self.root / "source" / unit

    def release(self, unit: str) -> Path:
        return self.root / "release" / unit

    def submitted(self, unit: str, student: str) -> Path:
        return self.root / "submitted" / student / unit

    def autograded(self, unit: str, student: str) -> Path:
        return self.root / "autograded" / student / unit

    def feedback(self, unit: str, student: str) -> Path:
        return self.root / "feedback" / student / unit / f"{unit}.html"

    def grades(self, unit: str) -> Path:
        return self.root / "grades" / f"{unit}.csv"

    def students(self, unit: str, step: str) -> list[str]:
        """Who has a folder for the unit under `submitted`, `autograded` or `feedback`."""
        return sorted(path.parent.name for path in (self.root / step).glob(f"*/{unit}/"))

    def log_error(self, subject: str, error: BaseException) -> None:
        """Keep the traceback of a fault in our code or in the instructor's."""
        self.records.mkdir(exist_ok=True)
        with (self.root / ERROR_LOG).open("a", encoding="utf-8", errors="replace") as log:
            print(f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S %Z} {subject}", file=log)
            traceback.print_exception(error, file=log)

    @contextmanager
    def lock(self) -> Iterator[None]:
        """One command at a time changes a course. The system frees the lock of one that dies."""
        self.records.mkdir(exist_ok=True)
        try:
            held = FileLock(self.records / "lock", is_singleton=True).acquire(timeout=0)
        except Timeout:
            raise UserError(
                "Another release or grading run is changing this course. Wait until it has "
                "finished, then run this again. Nothing was changed."
            ) from None
        with held:
            yield

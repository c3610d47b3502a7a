"""The course file, `course.toml`."""

import re
import tomllib
from datetime import date, datetime, time
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    StringConstraints,
    ValidationError,
)

from helpers.errors import UserError, did_you_mean

COURSE_FILE = "course.toml"
BY_STUDENT = ("extensions", "days_late", "same_person")


class Section(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True
    )


class Limits(Section):
    """What one notebook may use."""

    cell_seconds: PositiveFloat = 30
    notebook_seconds: PositiveFloat = 120
    memory_mb: PositiveInt = 2048
    disk_mb: PositiveInt = 100
    output_mb: PositiveFloat = 4
    notebook_mb: PositiveFloat = 50


class Grading(Limits):
    confine: bool = True

    @property
    def limits(self) -> Limits:
        return Limits(**self.model_dump(exclude={"confine"}))


def _on_the_clock(value: Any) -> datetime:
    """A date alone means the end of that day."""
    example = "write a date and time as in 2027-03-05T17:00:00, or a date alone"
    if isinstance(value, str):
        try:
            value = (datetime if ":" in value else date).fromisoformat(value.strip())
        except ValueError:
            raise ValueError(example) from None
    if not isinstance(value, date):
        raise ValueError(example)
    if not isinstance(value, datetime):
        return datetime.combine(value, time(23, 59))
    return value


Moment = Annotated[datetime, BeforeValidator(_on_the_clock)]
Percent = Annotated[float, Field(ge=0, le=100, strict=True)]
Missing = Literal["blank", "zero"]


class Late(Section):
    percent_off: Percent = 0
    percent_per_day: Percent = 0
    max_percent: Percent = 100
    grace_minutes: NonNegativeInt = 0

    def percent(self, days: int) -> float:
        return min(self.max_percent, self.percent_off + self.percent_per_day * days)


class Override(Section):
    score: Annotated[float, Field(ge=0, strict=True)]
    reason: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class UnitSettings(Section):
    """What holds for one unit. A student is named by any of their ids, or by their name."""

    due: Moment | None = None
    late: Late | None = None
    missing: Missing | None = None
    excused: list[str] = []
    extensions: dict[str, Moment] = {}
    days_late: dict[str, NonNegativeInt] = {}
    overrides: dict[str, Override] = {}
    groups: dict[str, list[str]] = {}
    drop: list[str] = []
    points: dict[str, NonNegativeFloat] = {}

    def points_of(self, names: set[str], in_source: float) -> float:
        """The points of the question that goes by these names."""
        given = [points for name, points in self.points.items() if name in names]
        return 0 if names & set(self.drop) else (given or [in_source])[0]

    @property
    def names_students(self) -> bool:
        return any((self.excused, self.extensions, self.days_late, self.overrides, self.groups))


class GradesSection(Section):
    missing: Missing = "blank"


class CourseSection(Section):
    units: list[str] | None = None
    timezone: ZoneInfo | None = None


class Settings(Section):
    course: CourseSection = CourseSection()
    grading: Grading = Grading()
    grades: GradesSection = GradesSection()
    late: Late = Late()
    units: dict[str, UnitSettings] = {}
    same_person: dict[str, str] = {}

    @property
    def names_students(self) -> bool:
        return bool(self.same_person) or any(terms.names_students for terms in self.units.values())


def _in_words(fault: Any) -> str:
    where, words = fault["loc"], fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "extra_forbidden":
        sections: list[type[Section]] = [*Section.__subclasses__(), Grading]
        known = (name for section in sections for name in section.model_fields)
        hint = did_you_mean(where[-1], known)
        words = (
            "this belongs in another section."
            if f"`{where[-1]}`" in hint
            else f"there is no such setting.{hint}"
        )
    elif fault["type"] == "zoneinfo_str":
        words = 'name a region and a city, as in "America/New_York" or "Europe/Berlin"'
    elif fault["type"] == "missing":
        words = "this is needed"
    if isinstance(fault["input"], dict) and where[-2:-1] and where[-2] in BY_STUDENT:
        words += ". Put quotation marks around an id that holds a full stop"
    return f"`{'.'.join(map(str, where))}`: {words}{'.' * (words[-1] not in '.?')}"


def _line(text: str, error: tomllib.TOMLDecodeError) -> str:
    """The line at fault, which the error names only in its words."""
    found = re.search(r"at line (\d+)", str(error))
    if not found:
        return ""
    line = text.split("\n")[int(found[1]) - 1].strip()
    return (
        f" The line is `{line[:200]}`. Names and words go in straight quotation marks, dates are "
        "written as 2027-03-05, and each section and setting comes once."
    )


def read_settings(root: Path) -> Settings:
    path = root / COURSE_FILE
    try:
        text = path.read_text(encoding="utf-8-sig") if path.exists() else ""
        return Settings.model_validate(tomllib.loads(text))
    except UnicodeDecodeError as error:
        raise UserError(f"`{COURSE_FILE}` cannot be read. Save it again as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"`{COURSE_FILE}` cannot be read: {error}.{_line(text, error)}") from error
    except ValidationError as error:
        raise UserError(
            f"In `{COURSE_FILE}`, {' '.join(map(_in_words, error.errors()))}"
        ) from error

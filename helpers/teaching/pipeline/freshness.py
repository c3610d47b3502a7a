"""Tell quickly whether `grade` would leave a unit's record as it is."""

import os
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from helpers.teaching import storage
from helpers.teaching.course import Course
from helpers.teaching.grades.decisions import Decisions
from helpers.teaching.roster.lateness import in_zone
from helpers.teaching.roster.people import Register

ANY_ZONE = 15 * 60  # no time zone is this many minutes from UTC


def record_inputs(
    course: Course, source: str, register: Register, students: Iterable[str], decisions: Decisions
) -> str:
    """The digest of all that a unit's record is made from. `source` is its outline's `inputs`."""
    unit, deadlines = decisions.tables.unit, decisions.tables.deadlines()
    terms, now = course.terms(unit), datetime.now(UTC)
    times = filter(None, [terms.due, *terms.extensions.values(), *deadlines.values()])
    minutes = ((now - in_zone(time, UTC)) // timedelta(minutes=1) for time in times)
    return storage.digest(
        source,
        repr([terms, *(value for name, value in course.settings if name != "units")]),
        register.model_dump_json(),
        [(student, _listing(f"{course.root}/submitted/{student}/{unit}")) for student in students],
        decisions.digest(),
        repr(deadlines),
        # Missing work can become a zero just because its deadline passes.
        [max(-ANY_ZONE, min(ANY_ZONE, since)) for since in minutes],
    )


def _listing(folder: str) -> list[object]:
    """Size and time of each file. An attempt that is added changes the time of `.attempts`."""
    with os.scandir(folder) as entries:
        return [
            _listing(entry.path)
            if entry.is_dir() and not entry.name.startswith(".")
            else (entry.name, entry.stat().st_size, entry.stat().st_mtime_ns)
            for entry in sorted(entries, key=lambda entry: entry.name)
        ]

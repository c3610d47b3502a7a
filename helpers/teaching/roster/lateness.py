"""How late a submission is, and what that costs. The grading machine's time zone plays no part."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from helpers.messages import counted
from helpers.teaching.lms.names import when
from helpers.teaching.lms.system import Receipt, Timing
from helpers.teaching.notes import Note, note
from helpers.teaching.settings import Late

MINUTES_A_DAY = 1_440
FIRST_ZONE, LAST_ZONE = timezone(timedelta(hours=14)), timezone(timedelta(hours=-12))


@dataclass(frozen=True)
class Deadline:
    """One student's deadline. `days_late` is the instructor's word, and overrules any time."""

    due: datetime | None = None
    extended: bool = False
    days_late: int | None = None
    zone: tzinfo | None = None  # of the times that are written without one

    def minutes_late(self, time: datetime) -> int | None:
        """None if it depends on a time zone that is not known."""
        assert self.due is not None
        if not self.zone and bool(time.tzinfo) != bool(self.due.tzinfo):
            latest = in_zone(time, LAST_ZONE) - in_zone(self.due, FIRST_ZONE)
            return 0 if latest <= timedelta() else None
        zone = self.zone or UTC
        return (in_zone(time, zone) - in_zone(self.due, zone)) // timedelta(minutes=1)

    @property
    def has_passed(self) -> bool:
        return not self.due or in_zone(self.due, self.zone or LAST_ZONE) <= datetime.now(UTC)


def in_zone(time: datetime, zone: tzinfo) -> datetime:
    return time if time.tzinfo else time.replace(tzinfo=zone)


def lateness(
    uploads: Sequence[Receipt], timing: Timing | None, deadline: Deadline, policy: Late
) -> tuple[float, list[Note]]:
    """The percentage of the points that the last of the uploads loses, and what to say of it.

    `timing` is what the gradebook file says, or None if a file that would say it was not given.
    """
    upload = uploads[-1]
    time = upload.time or (timing and timing.time)
    time_text = upload.time_text or (timing and timing.time_text)
    minutes: int | None = timing.minutes_late if timing else 0
    if deadline.days_late is not None:
        minutes = deadline.days_late * MINUTES_A_DAY
    elif time and deadline.due:
        if (minutes := deadline.minutes_late(time)) is None:
            return 0, [note("zone_unknown", time=when(time))]
    elif time_text and deadline.due:
        return 0, [note("time_unread", text=time_text[:60])]
    elif timing is None and deadline.due and policy.percent(1):
        return 0, [note("time_not_given", system=upload.system)]
    elif deadline.extended and (upload.late or minutes):
        return 0, [note("extension_covers", system=upload.system)]
    elif upload.late:
        notes = [note("late", span=""), *_punctual(uploads, deadline, policy)]
        if policy.percent(1) < policy.percent(2):
            notes.append(note("lateness_unknown", system=upload.system))
        return policy.percent(1), notes
    if not minutes or minutes <= policy.grace_minutes:
        return 0, []
    percent = policy.percent(math.ceil((minutes - policy.grace_minutes) / MINUTES_A_DAY))
    return percent, [
        note("late", span=f" by {_span(minutes)}"),
        *_punctual(uploads, deadline, policy),
    ]


def _punctual(uploads: Sequence[Receipt], deadline: Deadline, policy: Late) -> list[Note]:
    """A note on the last attempt that was on time, if there was one."""
    code, last = (
        "punctual_attempt_replaced" if policy.percent(1) else "punctual_attempt",
        uploads[-1],
    )
    for earlier in reversed(uploads[:-1]):
        if earlier.time and deadline.due:
            minutes = deadline.minutes_late(earlier.time)
            if minutes is not None and minutes <= policy.grace_minutes:
                return [note(code, attempt=f"The attempt of {when(earlier.time)}")]
        elif last.late and not earlier.late and earlier.sequence != last.sequence:
            return [note(code, attempt="An earlier attempt")]
    return []


def _span(minutes: int) -> str:
    days, rest = divmod(minutes, MINUTES_A_DAY)
    parts = zip((days, *divmod(rest, 60)), ("day", "hour", "minute"), strict=True)
    return " ".join([counted(count, unit) for count, unit in parts if count][:2])

"""The two files that nbgrader's exchange adds to a submission, and wants beside its feedback."""

import re
from datetime import UTC, datetime

from dateutil import parser, tz

EXCHANGE = "nbgrader"  # as the system that a submission came through
TIMESTAMP_FILE = "timestamp.txt"
EXCHANGE_FILES = (TIMESTAMP_FILE, "submission_secret.txt")


def read_timestamp(text: str) -> datetime | None:
    """A date, a time and perhaps a zone's name or offset. With no zone, nbgrader means UTC."""
    found = re.fullmatch(r"(\d{4}-\d\d-\d\d[ T]\S+)(?: ([A-Za-z]\S*)| ?([-+]\d{4}))?", text.strip())
    zone = tz.gettz(found[2]) if found and found[2] else UTC
    try:
        time = parser.parse(found[1] + (found[3] or "")) if found and zone else None
        return time and time.replace(tzinfo=time.tzinfo or zone).astimezone(UTC)
    except (ValueError, OverflowError):
        return None

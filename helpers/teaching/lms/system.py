"""What a system says about a submission, and what every system must be able to do."""

from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, Self

from helpers.checking.form import PlainData
from helpers.teaching.lms.table import Column, Table
from helpers.teaching.uploads import Unreadable, Upload

MAX_TEXT_BYTES = 20 << 20
MAX_COMMENT = 1_000
FEEDBACK_FILE = "feedback.html"


@dataclass(frozen=True)
class Entry:
    """One file of a download, and what its name says."""

    upload: Upload
    id: str
    name: str
    file: str  # as the student called it; empty for a file that the system wrote
    attempt: str = ""  # its time, as the system writes it
    time: datetime | None = None
    sequence: int = 0  # a number that is higher for a later upload
    late: bool = False
    comment: str = ""
    return_as: str = ""  # what the feedback zip must call this student's page


class Receipt(PlainData):
    """How and when an attempt came. One that was put in by hand has no `system`."""

    format: Literal[2] = 2
    content: str = ""  # the digest of its files
    system: str = ""
    id: str = ""
    name: str = ""
    entries: tuple[str, ...] = ()  # the files' names in the download
    return_as: str = ""
    time: datetime | None = None
    time_text: str = ""
    sequence: int = 0
    late: bool = False
    file_time: float = 0
    arrived: int = 0  # when it was stored, in nanoseconds; it only breaks ties
    follows: str = ""  # for a file put in by hand: the content of the upload that it replaces
    comments: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()  # why files were left out
    exchange_files: dict[str, str] = {}  # noqa: RUF012

    def with_entries(self, system: str, entries: Sequence[Entry]) -> Self:
        comments = dict.fromkeys(entry.comment[:MAX_COMMENT] for entry in entries if entry.comment)
        said = {
            "system": system,
            "id": entries[0].id,
            "name": next((entry.name for entry in entries if entry.name), ""),
            "entries": tuple(entry.upload.name for entry in entries),
            "return_as": next((entry.return_as for entry in entries if entry.return_as), ""),
            "time": entries[0].time,
            "time_text": entries[0].attempt,
            "sequence": max(entry.sequence for entry in entries),
            "late": any(entry.late for entry in entries),
            "comments": tuple(comments),
        }
        return self.model_copy(update=said)


class Timing(PlainData):
    """What a gradebook file says of when a submission came."""

    time: datetime | None = None
    time_text: str = ""
    minutes_late: int = 0
    draft: bool = False
    submitted: bool = False


def text_of(upload: Upload) -> str:
    with suppress(Unreadable):
        if upload.size <= MAX_TEXT_BYTES:
            return upload.read().decode("utf-8-sig", errors="replace")
    return ""


class System:
    """The defaults are those of a plain roster and plain folders."""

    name = ""
    # The kind of identifier in its gradebook that its downloads bear too, if there is one.
    joins_by = ""
    # Whether that is the same for every assignment, so that it can stand for the student.
    lasting_id = False
    # Whether only its gradebook file says when work was handed in.
    times_in_gradebook = False
    # Whether it files a group's work under the id of one member.
    group_under_member = False
    excused = ""
    upload_steps = ""

    def entries(self, files: Sequence[Upload], known_ids: Container[str] = ()) -> Iterator[Entry]:
        """Those of the files that are named as this system names them."""
        return iter(())

    def is_preview(self, entry: Entry) -> bool:
        """Whether the instructor handed it in, to see what students see."""
        return False

    def feedback_name(self, receipt: Receipt) -> str:
        """The name for this student's feedback in the zip. Its ending says which kind of file."""
        return receipt.return_as

    def cautions(self, zeros: Sequence[str], penalised: Sequence[str]) -> list[str]:
        """What to look out for on import, given who has a zero and who has a late penalty."""
        return []

    def wrote(self, table: Table) -> bool:
        return False

    def is_student(self, table: Table, row: int) -> bool:
        return True

    def timing(self, table: Table, row: int) -> Timing | None:
        return None

    def columns(self, table: Table) -> list[Column]:
        return []

    def is_locked(self, table: Table, row: int) -> bool:
        return False

    def summary_column(self, table: Table) -> int | None:
        """Where feedback goes as text, in a system that takes no files."""
        return None

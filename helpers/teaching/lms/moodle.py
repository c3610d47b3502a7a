"""Moodle: `<name>_<participant number>_assignsubmission_file/<file>`, in folders or flat."""

import re
from collections.abc import Container, Iterator, Sequence

from helpers.messages import listed
from helpers.teaching.lms.names import plain_text, read_time
from helpers.teaching.lms.system import FEEDBACK_FILE, Entry, System, Timing, text_of
from helpers.teaching.lms.table import Column, Table, read_number
from helpers.teaching.uploads import Upload

ENTRY = re.compile(
    r"(?P<name>[^/]*?)_(?:(?P<id>\d*)_)?assignsubmission_(?P<plugin>[a-z]+)"
    r"(?P<joint>_?[/\\]|_)(?P<file>.+)",
    re.DOTALL,
)
ITEM = re.compile(r"(?:[^:]+: )?(.*) \(Real\)", re.DOTALL | re.IGNORECASE)
MINUTES = {"year": 525_600, "day": 1_440, "hour": 60, "min": 1, "sec": 0}
SPAN = re.compile(rf"(\d+)\s({'|'.join(MINUTES)})")
LATE = re.compile(r"((?:\d+\s[a-z]+\s)+)late")


class Moodle(System):
    name = "Moodle"
    joins_by = "participant"
    times_in_gradebook = True
    upload_steps = (
        "first the assignment's Upload grading worksheet, with the box ticked that allows updating "
        "records (or Grades > Import for a course export); then, for the zip, Upload multiple "
        "feedback files in a zip."
    )

    def entries(self, files: Sequence[Upload], known_ids: Container[str] = ()) -> Iterator[Entry]:
        for file in files:
            if not (found := ENTRY.fullmatch(file.name)):
                continue
            name, joint = re.sub(r"[_\\]", " ", found["name"]), found["joint"].replace("\\", "/")
            address = f"{name}_{found['id']}_assignsubmission_file{joint}{FEEDBACK_FILE}"
            typed = found["plugin"] == "onlinetext" and file.suffix == ".html"
            yield Entry(
                file,
                id=found["id"] or found["name"],
                name=found["name"],
                file=found["file"],
                comment=plain_text(text_of(file)) if typed else "",
                return_as=address if found["id"] else "",
            )

    def cautions(self, zeros: Sequence[str], penalised: Sequence[str]) -> list[str]:
        if not zeros:
            return []
        return [
            "Some versions of Moodle skip a grade of 0. After the upload, look at "
            f"{listed(zeros, len(zeros))}, and enter the 0 by hand where it is missing."
        ]

    def wrote(self, table: Table) -> bool:
        worksheet = table.has("identifier") and table.has(
            "maximumgrade", "lastmodifiedgrade", "scale"
        )
        return worksheet or any(map(ITEM.fullmatch, table.header))

    def timing(self, table: Table, row: int) -> Timing | None:
        if not table.has("status"):
            return None
        status = " ".join(table.get(row, "status").casefold().split())
        late = LATE.search(status)
        spans = SPAN.findall(late[1]) if late else []
        modified = table.get(row, "lastmodifiedsubmission").strip("-")
        return Timing(
            time=read_time(modified),
            time_text=modified,
            minutes_late=sum(int(count) * MINUTES[unit] for count, unit in spans),
            draft=status.startswith("draft"),
            submitted=status.startswith("submitted"),
        )

    def columns(self, table: Table) -> list[Column]:
        if not table.has("identifier"):
            items = ((at, ITEM.fullmatch(heading)) for at, heading in enumerate(table.header))
            return [Column(at, found[1], None) for at, found in items if found]
        if table.has("scale"):
            raise table.refusal(
                "is graded on a scale of words, so Moodle would skip our points. Set the "
                "assignment's grade type to Point, and download the worksheet again."
            )
        # Moodle writes any number of decimals, and no mark between thousands.
        stated = (read_number(table.get(row, "maximumgrade"), grouped=False) for row in table.body)
        maximum = next(filter(None, stated), None)
        # A worksheet is of one assignment, which it need not name.
        return [
            Column(at, "", maximum)
            for at, heading in enumerate(table.header)
            if re.fullmatch(r"grade( \(.*\))?", heading, re.IGNORECASE)
        ]

    def is_locked(self, table: Table, row: int) -> bool:
        return table.get(row, "gradecanbechanged").casefold() == "no"

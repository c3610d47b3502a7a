"""Canvas: a flat zip of `<name>[_LATE]_<user id>_<attachment id>_<file>`."""

import re
from collections.abc import Container, Iterator, Sequence
from pathlib import PurePath

from helpers.messages import listed
from helpers.teaching.lms.names import name_key, plain_text, squashed
from helpers.teaching.lms.system import FEEDBACK_FILE, Entry, Receipt, System, text_of
from helpers.teaching.lms.table import Column, Table, read_number
from helpers.teaching.uploads import Upload

REST = r"(?:(?P<attachment>\d+)_(?P<file>[^/]+)|(?P<typed>(?:text|link)\.html))"
ANONYMOUS = re.compile(rf"(?P<name>)(?P<late>LATE_|late_)?(?P<id>anon_[^\W_]+)_{REST}")
NAMED = re.compile(rf"(?P<name>[^/]*?)_(?P<late>LATE_|late_)?(?P<id>\d+)_{REST}")
NAME_ENDS_IN_NUMBER = re.compile(rf"(?P<name>[^/]*?_\d+)_(?P<late>LATE_|late_)?(?P<id>\d+)_{REST}")
PREVIEW_STUDENT = "studenttest"
ASSIGNMENT = re.compile(r"(.*\S)\s+\(\d+\)", re.DOTALL)


class Canvas(System):
    name = "Canvas"
    joins_by = "id"
    lasting_id = True
    group_under_member = True
    excused = "EX"
    upload_steps = "Grades > Import; for the zip, the assignment's Re-Upload Submissions."

    def entries(self, files: Sequence[Upload], known_ids: Container[str] = ()) -> Iterator[Entry]:
        for file in files:
            if not (found := ANONYMOUS.fullmatch(file.name) or _named(file.name, known_ids)):
                continue
            # Canvas takes the first two numbers between underscores for the ids.
            lead = re.sub(r"[\W\d_]", "", found["name"]) or "student"
            address = f"{lead}_{found['id']}_{found['attachment']}_{FEEDBACK_FILE}"
            yield Entry(
                file,
                id=found["id"],
                name=found["name"],
                file=found["file"] or found["typed"],
                sequence=int((found["attachment"] or "0")[:18]),
                late=bool(found["late"]),
                comment=plain_text(text_of(file)) if found["typed"] else "",
                return_as="" if found["typed"] else address,
            )

    def is_preview(self, entry: Entry) -> bool:
        return entry.name == PREVIEW_STUDENT

    def feedback_name(self, receipt: Receipt) -> str:
        """Canvas names feedback after the file that was handed in, so it must be that kind."""
        files = (
            name for name in receipt.entries if not name.endswith(("_text.html", "_link.html"))
        )
        return (
            receipt.return_as
            and receipt.return_as.removesuffix(".html") + PurePath(next(files)).suffix.lower()
        )

    def cautions(self, zeros: Sequence[str], penalised: Sequence[str]) -> list[str]:
        if not penalised:
            return []
        return [
            f"The grades of {listed(penalised)} have a late penalty taken off. Canvas takes "
            "its own off an imported grade too. Turn it off first, under Gradebook Settings > "
            "Late Policies."
        ]

    def wrote(self, table: Table) -> bool:
        return table.has("id") and table.has("sisloginid", "sisuserid")

    def is_student(self, table: Table, row: int) -> bool:
        name = table.get(row, "student") or " ".join(table.rows[row][:2])
        preview = name_key(name) == "student test" and not table.get(row, "sisuserid")
        return bool(table.get(row, "id")) and not preview

    def columns(self, table: Table) -> list[Column]:
        points = [
            row for row in table.body[:5] if "pointspossible" in map(squashed, table.rows[row])
        ]
        return [
            Column(at, found[1], read_number(table.at(points[0], at)) if points else None)
            for at, heading in enumerate(table.header)
            if (found := ASSIGNMENT.fullmatch(heading))
        ]


def _named(name: str, known_ids: Container[str]) -> re.Match[str] | None:
    """Canvas takes the first two numbers for the ids, but a name such as `team_2` ends in one."""
    first, second = NAMED.fullmatch(name), NAME_ENDS_IN_NUMBER.fullmatch(name)
    if not first or not second or first["id"] in known_ids:
        return first
    likely = len(first["id"]) == 1 and len(second["id"]) >= 3
    return second if second["id"] in known_ids or likely else first

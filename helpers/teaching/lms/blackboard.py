"""Blackboard: a flat zip of `<title>_<username>_attempt_<time>_<file>`, with a receipt each."""

import re
from collections.abc import Container, Iterator, Sequence

from helpers.teaching.lms.names import plain_text, read_time
from helpers.teaching.lms.system import Entry, System, text_of
from helpers.teaching.lms.table import Column, Table, read_number
from helpers.teaching.uploads import Upload

ENTRY = re.compile(
    r"(?P<lead>[^/]+?_[^/]+?)_attempt_(?P<attempt>(?P<day>\d{4}-\d\d-\d\d)-(?P<clock>\d\d-\d\d-\d\d))"
    r"(?:\.txt|_(?P<file>.+))",
    re.DOTALL,
)
SENDER = re.compile(r"[^:\n]*:\s*(.*?)\s*\(([^()\n]+)\)\s*$", re.MULTILINE)
WRITTEN = re.compile(r"^Submission Field:(.*?)^Comments:(.*)^Files:", re.MULTILINE | re.DOTALL)
STOCK = re.compile(r"There (is|are) no student \w+( text data)? for this assignment\.?")
ASSIGNMENT = re.compile(r"(.*?)\s*(?:\[[^\[\]]*?([\d.,]+)[^\[\]\d]*\])?\s*\|\s*\d+", re.DOTALL)


class Blackboard(System):
    name = "Blackboard"
    joins_by = "username"
    lasting_id = True
    upload_steps = (
        "Grade Centre > Work Offline > Upload, or in Ultra, Gradebook > Upload Gradebook."
    )

    def entries(self, files: Sequence[Upload], known_ids: Container[str] = ()) -> Iterator[Entry]:
        named = [(file, found) for file in files if (found := ENTRY.fullmatch(file.name))]
        receipts = {file.name: text_of(file) for file, found in named if not found["file"]}
        # Title and username may both hold underscores: only a receipt says where they part.
        senders = {
            found["lead"]: (sender[1], sender[2])
            for file, found in named
            if (sender := SENDER.match(receipts.get(file.name, "")[:500]))
        }
        titles = (lead.removesuffix(who) for lead, (_, who) in senders.items() if who in lead)
        title = next(titles, "")
        for file, found in named:
            lead = found["lead"]
            rest = lead.removeprefix(title) if title else lead.rpartition("_")[2]
            name, username = senders.get(lead, ("", rest))
            written = WRITTEN.search(receipts.get(file.name, "")[:100_000])
            parts = map(plain_text, written.groups() if written else ())
            yield Entry(
                file,
                id=username,
                name=name,
                file=found["file"] or "",
                attempt=found["attempt"],
                time=read_time(f"{found['day']} {found['clock'].replace('-', ':')}"),
                comment=" ".join(part for part in parts if part and not STOCK.fullmatch(part)),
            )

    def wrote(self, table: Table) -> bool:
        telling = table.has("lastaccess", "availability") or bool(self.columns(table))
        return table.has("username") and telling

    def is_student(self, table: Table, row: int) -> bool:
        return not table.get(row, "username").endswith("_previewuser")

    def columns(self, table: Table) -> list[Column]:
        return [
            Column(at, found[1], read_number(found[2] or ""))
            for at, heading in enumerate(table.header)
            if (found := ASSIGNMENT.fullmatch(heading))
        ]

    def summary_column(self, table: Table) -> int | None:
        return table.position("feedbacktolearner") if len(self.columns(table)) == 1 else None

"""Brightspace: a folder `<person id>-<assignment id> - <name> - <time>` for each upload."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from datetime import datetime

from helpers.teaching.lms.names import name_key, plain_text, read_time
from helpers.teaching.lms.system import FEEDBACK_FILE, Entry, System, text_of
from helpers.teaching.lms.table import Column, Table, read_number
from helpers.teaching.uploads import Upload

IN_FOLDER = re.compile(
    r"(?P<prefix>(?P<id>\d+)-\d+ - (?P<name>[^/]+) - (?P<time>[^/\\]+?\d[^/\\]*)[/\\])(?P<file>.+)",
    re.DOTALL,
)
FLAT = re.compile(
    r"(?P<prefix>(?P<id>\d+)-\d+ - (?P<name>[^/]+?) - "
    r"(?P<time>[^/-]*\d{4}[^/-]+?) - )(?P<file>[^/]+)"
)
CLOCK = re.compile(r"(?<=\d{4})[,\s]+(\d\d?)[:_ h.]?(\d\d)\s?([AP]\.?\s?M)?\.?$", re.IGNORECASE)
ASSIGNMENT = re.compile(
    r"(.*) Points Grade\s*(?:<.*?Max.?Points:\s*([\d.,]+).*>|<.*>)?", re.DOTALL | re.IGNORECASE
)
INDEX = "index.html"


class Brightspace(System):
    name = "Brightspace"
    upload_steps = (
        "Grades > Import, which shows the grades to students at once; for the zip, the "
        "assignment's Add Feedback Files."
    )

    def entries(self, files: Sequence[Upload], known_ids: Container[str] = ()) -> Iterator[Entry]:
        matches = ((f, IN_FOLDER.fullmatch(f.name) or FLAT.fullmatch(f.name)) for f in files)
        named = [(file, found) for file, found in matches if found]
        index = "".join(text_of(file) for file in files if file.name == INDEX) if named else ""
        # Some sites put the username before the name, in the folders but not in the index.
        spellings = {f["name"]: (f["name"], f["name"].partition(" ")[2]) for _, f in named}
        keys = {name: [name_key(form) for form in forms] for name, forms in spellings.items()}
        comments = _comments(index, {key for both in keys.values() for key in both if key})
        for file, found in named:
            said = next((comments[key] for key in keys[found["name"]] if key in comments), [])
            yield Entry(
                file,
                id=found["id"],
                name=found["name"],
                file=found["file"],
                attempt=found["time"],
                time=_time(found["time"]),
                comment=" ".join(said),
                return_as=re.sub(r"\\(?!$)", " ", found["prefix"]).replace("\\", "/")
                + FEEDBACK_FILE,
            )

    def wrote(self, table: Table) -> bool:
        return table.has("orgdefinedid", "endoflineindicator")

    def columns(self, table: Table) -> list[Column]:
        return [
            Column(at, found[1], read_number(found[2] or ""))
            for at, heading in enumerate(table.header)
            if (found := ASSIGNMENT.fullmatch(heading))
        ]


def _time(text: str) -> datetime | None:
    """`Oct 4, 2026 926 PM` lacks the colon that would make it a time."""
    spelled, found = CLOCK.subn(
        lambda t: f" {t[1]}:{t[2]} " + re.sub(r"\W", "", t[3] or ""), text.strip()
    )
    return read_time(spelled) if found else None


def _comments(index: str, names: set[str]) -> dict[str, list[str]]:
    """The index is a table in which a row names a student, and their uploads follow."""
    comments, student = defaultdict(list), ""
    for row in re.split(r"(?i)(?=<tr\b)", index):
        cells = [plain_text(cell) for cell in re.split(r"(?i)(?=<t[dh]\b)", row)]
        said = re.search(r"\bComments?:(.*)", " ".join(cells))
        named = next((key for key in map(name_key, cells) if key in names), "")
        student = named or (student if said else "")
        if student and said and said[1].strip():
            comments[student].append(said[1].strip())
    return comments

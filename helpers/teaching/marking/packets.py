"""Marking on other computers: the page as offline files, and the marks that come back from them.

What comes back is kept in a table of its own. An answer's mark follows from all that has come
back for it, so the order of the files does not matter.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import Field

from helpers.checking.form import PlainData
from helpers.errors import UserError
from helpers.teaching import storage
from helpers.teaching.grades.decisions import VERSION, Decisions
from helpers.teaching.marking.cases import who
from helpers.teaching.marking.sheet import Entry, Sheet, StudentAnswer

TABLE = f"regcourse_returned_v{VERSION}"


class SentMark(PlainData):
    made_on: str
    entry: Entry
    out_of: float
    revision: int  # grows each time that this marker changes it


class MarksFile(PlainData):
    """What a packet's page saves."""

    format: Literal[1] = 1
    unit: str
    key: str  # tells the same unit of two courses apart
    marker: str  # random, one for each browser
    marks: dict[str, SentMark]


class Returned(PlainData):
    """All that has come back for one answer."""

    by_marker: dict[str, SentMark] = Field(default_factory=dict)
    own_comment: str = ""  # one that was there before the first merge
    written_at: int | None = None  # the `made_at` of the mark that merging wrote last

    @property
    def entries(self) -> list[Entry]:
        return [self.by_marker[marker].entry for marker in sorted(self.by_marker)]

    @property
    def decisions(self) -> list[Entry]:
        """The different marks, without their comments."""
        bare = (Entry(ticked=each.ticked, points=each.points) for each in self.entries)
        return [entry for entry in dict.fromkeys(bare) if entry != Entry()]


@dataclass
class Merged:
    taken: set[str] = field(default_factory=set)  # the ids of the answers
    known: set[str] = field(default_factory=set)
    problems: list[str] = field(default_factory=list)


def shares(sheet: Sheet, packets: int) -> list[list[StudentAnswer]]:
    """The unmarked answers in equal runs, so that few people share a question."""
    waiting = [
        answer
        for answer in sheet.answers().values()
        if answer.question.kind == "manual" and answer.question.name in answer.grade.to_mark
    ]
    if len(waiting) < packets:
        raise UserError(
            f"`{sheet.unit}` has {len(waiting)} answers to mark, too few for {packets} packets."
            if waiting
            else f"Every written answer of `{sheet.unit}` has a mark, so no packet was written."
        )
    cuts = [len(waiting) * number // packets for number in range(packets + 1)]
    return [waiting[cuts[number] : cuts[number + 1]] for number in range(packets)]


def read_returned(decisions: Decisions) -> dict[str, Returned]:
    """By the `made_on` of each answer."""
    columns = "unit TEXT, made_on TEXT PRIMARY KEY, content TEXT"
    decisions.tables.database.execute(f"CREATE TABLE IF NOT EXISTS {TABLE} ({columns})")
    rows = decisions.tables.select(f"SELECT * FROM {TABLE} WHERE unit = ?", decisions.tables.unit)
    return {row["made_on"]: Returned.model_validate_json(row["content"]) for row in rows}


def merge(sheet: Sheet, paths: Sequence[Path]) -> Merged:
    """Take in the files' marks. If one file cannot be used, nothing is changed."""
    files, merged = {path: _read(sheet, path) for path in paths}, Merged()
    with sheet.deciding() as decisions:
        answers, before = sheet.answers(), read_returned(decisions)
        after: dict[str, Returned] = {}
        for path, file in files.items():
            for name, sent in file.marks.items():
                if objection := _objection(answers.get(name), sent):
                    merged.problems.append(f"{path.name}: {objection}")
                    continue
                held = after.get(name) or before.get(sent.made_on) or Returned()
                latest = held.by_marker.get(file.marker)
                if latest is None or sent.revision > latest.revision:
                    held = held.model_copy(
                        update={"by_marker": held.by_marker | {file.marker: sent}}
                    )
                after[name] = held
        for name, held in after.items():
            answer = answers[name]
            is_new = held != before.get(answer.made_on)
            if clash := _clash(answer, held):
                merged.problems.append(clash)
            else:
                (merged.taken if is_new else merged.known).add(name)
            if is_new:
                row = sheet.unit, answer.made_on, _apply(decisions, answer, held).model_dump_json()
                decisions.tables.database.execute(f"REPLACE INTO {TABLE} VALUES (?, ?, ?)", row)
    return merged


def _read(sheet: Sheet, path: Path) -> MarksFile:
    advice = (
        "Nothing was merged. The file to send back is the one that a packet's button "
        "`Save the marks to a file` gives, whose name ends in `.json`."
    )
    if path.suffix.lower() == ".html":
        raise UserError(f"`{path}` is a packet, which holds no marks. {advice}")
    file = storage.read_record(MarksFile, path, if_damaged=advice)
    if file is None:
        raise UserError(f"There is no file `{path}`. Nothing was merged.")
    if file.key != sheet.key:
        where = "another course folder" if file.unit == sheet.unit else f"`{file.unit}`"
        raise UserError(f"`{path}` holds marks for {where}. Nothing was merged.")
    return file


def _objection(answer: StudentAnswer | None, sent: SentMark) -> str | None:
    if answer is None:
        return "one answer is no longer among the submissions. Its mark was not used."
    try:
        if sent.made_on != answer.made_on:
            raise UserError("The answer has changed since the packet was written.")
        if sent.entry.points is not None and sent.out_of != answer.question.points:
            raise UserError("The question's points have changed since the packet was written.")
        answer.require_fit(sent.entry)
    except UserError as error:
        return f"{_named(answer)}: {error} Its mark was not used."
    return None


def _named(answer: StudentAnswer) -> str:
    return f"{answer.question.label} of {who(answer.grade)}"


def _was_marked_here(answer: StudentAnswer, held: Returned) -> bool:
    mark = answer.grade.mark_on(answer.question.name)
    return bool(
        mark and mark.score(answer.question) is not None and mark.made_at != held.written_at
    )


def _clash(answer: StudentAnswer, held: Returned) -> str | None:
    sent = " and ".join(in_words(answer, entry) for entry in held.decisions)
    if not _was_marked_here(answer, held):
        if len(held.decisions) > 1:
            return f"{_named(answer)}: the files give {sent}. It is left for you to mark."
        return None
    here = answer.entry
    if held.decisions == [Entry(ticked=here.ticked, points=here.points)]:
        if _joined([here.comment, *(entry.comment for entry in held.entries)]) == _joined(
            [here.comment]
        ):
            return None
        sent += " with another comment"
    return (
        f"{_named(answer)}: it was given {in_words(answer, here)} here, which stays. "
        f"The files give {sent or 'only a comment'}."
    )


def _apply(decisions: Decisions, answer: StudentAnswer, held: Returned) -> Returned:
    if _was_marked_here(answer, held):
        return held
    mark = answer.grade.mark_on(answer.question.name)
    own = mark.comment if mark and mark.made_at != held.written_at else held.own_comment
    agreed = held.decisions[0] if len(held.decisions) == 1 else Entry()
    comments = (
        [own, *(entry.comment for entry in held.entries)] if len(held.decisions) < 2 else [own]
    )
    written = answer.put(decisions, agreed.model_copy(update={"comment": _joined(comments)}))
    return held.model_copy(update={"own_comment": own, "written_at": written.made_at})


def _joined(comments: Iterable[str]) -> str:
    """Each comment once. One that is part of another is left out."""
    texts = [text for text in dict.fromkeys(map(str.strip, comments)) if text]
    return "\n".join(text for text in texts if sum(text in other for other in texts) == 1)


def in_words(answer: StudentAnswer, entry: Entry) -> str:
    lines = enumerate(answer.question.rubric, start=1)
    items = ", ".join(str(number) for number, line in lines if line.name in (entry.ticked or ()))
    return f"{entry.score(answer.question) or 0:g}" + f" (ticked: {items})" * bool(items)


def other_opinions(answer: StudentAnswer, returned: Mapping[str, Returned]) -> list[str]:
    """The marks that came back, where they clash."""
    held = returned.get(answer.made_on)
    if not (held and _clash(answer, held)):
        return []
    return [f"{in_words(answer, entry)} {entry.comment}".strip() for entry in held.entries]

"""The two ways to get a student's answers: from a run, or from the notebook as it was saved."""

from dataclasses import dataclass, field

from helpers.checking.answers import Blank
from helpers.notebook.record import Record, records_in
from helpers.notebook.saved import saved_checks
from helpers.teaching import cells
from helpers.teaching.cells import Node
from helpers.teaching.notes import Note, note
from helpers.teaching.outline import NotebookOutline
from helpers.teaching.repair.draft import Draft


@dataclass
class Answers:
    records: dict[str, Record] = field(default_factory=dict)  # the one that counts, by exercise
    # Other answers that the student saw checked, by the note to give if one of them is right.
    others: dict[str, list[Record]] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    tests_were_run: bool = True


def from_run(release: NotebookOutline, notebook: Node, as_saved: list[Node]) -> Answers:
    """A question's own check counts. If that saw no answer, the last check that did counts."""
    made = [
        (cells.grade_id(c), r) for c in cells.code_cells(notebook) for r in records_in(c.outputs)
    ]
    saved = [record for cell in as_saved for record in records_in(cell.outputs)]
    answers = Answers(
        others={"right_in_other_check": [r for _, r in made], "right_when_saved": saved}
    )
    for name, question in release.questions.items():
        own = [record for cell, record in made if cell == record.name == name][-1:]
        given = [r for _, r in made if r.name == name and not isinstance(r.answer, Blank)]
        if given and not (own and own[0] in given):
            own = given[-1:]
            answers.notes.append(note("checked_elsewhere", label=question.label))
        if own and question.kind == "exercise":
            answers.records[name] = own[0]
    return answers


def from_saved(draft: Draft, as_saved: list[Node]) -> Answers:
    """No code is run. A person must look at an answer that its check did not see as it is now."""
    checks, answers = saved_checks(as_saved), Answers(tests_were_run=False)
    made = [record for cell in as_saved for record in records_in(cell.outputs)]
    answers.others["right_in_other_check"] = made
    doubts: dict[str, list[str]] = {}
    for slot, cell in enumerate(draft.master):
        name = cells.grade_id(cell) or ""
        question, check, code = draft.release.questions.get(name), checks.get(name), None
        if question and question.kind == "test":
            code = "tests_not_run"
        elif name in draft.exercises and check:
            answers.records[name] = check.record
            code = None if check.current else "changed_after_check"
        elif name in draft.exercises and draft.setters(name, slot - 1):
            code = "never_checked"
        if code and question and question.points and name in draft.seen:
            doubts.setdefault(code, []).append(question.label)
    answers.notes = [note(code, labels=", ".join(labels)) for code, labels in doubts.items()]
    return answers

"""`regcourse draft`: bring a notebook's cells into line with its `exercises.py`."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from nbformat import NotebookNode, v4

from helpers import cell_code
from helpers.checking import Assignment
from helpers.errors import UserError, did_you_mean
from helpers.notebook import unit_files
from helpers.teaching import cells, storage
from helpers.teaching.authoring import wording
from helpers.teaching.course import Course
from helpers.teaching.unit import Unit

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
PART = re.compile(r"## +(Part [ABC])\b")
NUMBER = re.compile(r"\A(#+ +)[ABC]\d+(?=\.)")
Cells = list[NotebookNode]


@dataclass
class Sections:
    """A notebook cut at its headings. `named` has the start of each part, and each question."""

    opening: Cells
    closing: Cells
    named: dict[str, Cells] = field(default_factory=dict)


@dataclass(frozen=True)
class Drafted:
    written: list[str]
    removed: list[str]
    to_edit: list[str]  # those that no template words, and essays on questions that were reworded
    backup: Path | None


def write_notebook(
    folder: Path, *, title: str, essays: Mapping[str, Sequence[str]] | None = None
) -> None:
    """The whole notebook of a new unit."""
    assignment = unit_files.read_assignment(folder)
    sections = Sections(wording.opening(title, assignment), wording.closing())
    notebook = v4.new_notebook(metadata={"kernelspec": KERNEL})
    notebook.cells = list(_laid_out(sections, assignment, folder, essays or {}))
    storage.write(folder / f"{folder.name}.ipynb", v4.writes(notebook) + "\n")


def draft(course: Course, name: str, again: Collection[str] = ()) -> Drafted:
    """Add, remove, order and number the questions. Those in `again` are also worded anew."""
    unit = Unit(course, course.unit_named(name))
    if unit.is_plain:
        raise UserError(f"`source/{unit.name}/` has no `{unit_files.EXERCISES}` to draft from.")
    assignment, notebook = unit.assignment, unit.source
    sections, order = _sections(notebook.cells, assignment), _order(assignment)
    removed = [name for name in sections.named if name not in order]
    chosen = _chosen(again, assignment)
    chosen |= {name for name, essay in assignment.essays.items() if chosen & {*essay.shows}}
    by_hand = [*assignment.essays]
    by_hand += [name for name, e in assignment.exercises.items() if not wording.can_be_worded(e)]
    for each in chosen.difference(by_hand):
        sections.named.pop(each, None)
    written = [name for name in order if name not in sections.named]
    before = v4.writes(notebook)
    notebook.cells = list(_laid_out(sections, assignment, unit.folder, {}))
    notebook.nbformat_minor, backup = max(5, notebook.nbformat_minor), None
    if v4.writes(notebook) != before:
        path = unit.folder / unit.notebook_name
        backups = (course.records / "drafts" / f"{unit.name}-{n}.ipynb" for n in count(1))
        backup = next(each for each in backups if not each.exists())
        storage.write(backup, path.read_bytes())
        storage.write(path, v4.writes(notebook) + "\n")
    to_edit = [name for name in order if name in by_hand and (name in chosen or name in written)]
    return Drafted([name for name in written if name not in by_hand], removed, to_edit, backup)


def _order(assignment: Assignment) -> list[str]:
    """Each question, after the start of its part."""
    pairs = ((f"Part {label[0]}", name) for name, label in assignment.labels.items())
    return list(dict.fromkeys(name for pair in pairs for name in pair))


def _chosen(asked: Collection[str], assignment: Assignment) -> set[str]:
    """A question may be given by its name or its number, and a whole part by its letter."""
    meanings: dict[str, set[str]] = {}
    for name, label in assignment.labels.items():
        meanings.setdefault(label[0], {f"Part {label[0]}"}).add(name)
        meanings[label] = meanings[name] = {name}
    for word in asked:
        if word not in meanings and word.upper() not in meanings:
            raise UserError(
                f"`{unit_files.EXERCISES}` has no question or part `{word}`."
                f"{did_you_mean(word, meanings)} Nothing was changed."
            )
    return {name for word in asked for name in meanings.get(word) or meanings[word.upper()]}


def _sections(notebook: Cells, assignment: Assignment) -> Sections:
    blocks: list[Cells] = [[]]
    for cell in notebook:
        if cells.role(cell) == "text" and cell.source.startswith("##"):
            blocks.append([])
        blocks[-1].append(cell)
    names = [_name_of(block, assignment) for block in blocks]
    last = max((at for at, name in enumerate(names) if name), default=len(blocks) - 1)
    sections = Sections([], [cell for block in blocks[last + 1 :] for cell in block])
    kept = sections.opening
    for name, block in zip(names[: last + 1], blocks, strict=False):
        if name in _order(assignment):
            kept = sections.named.setdefault(name, [])
        elif name:
            sections.named[name] = block
            continue
        kept += block  # a section of the instructor's own stays with the one above it
    return sections


def _name_of(block: Cells, assignment: Assignment) -> str | None:
    names = [
        name
        for cell in block
        if (name := cells.grade_id(cell))
        and (name in assignment.essays or name in cell_code.CHECK_CALL.findall(cell.source))
    ]
    part = PART.match(block[0].source) if block else None
    if names and (len(names) > 1 or part or not block[0].source.startswith("##")):
        raise UserError(
            f"The prompt of `{names[-1]}` does not start with a heading, so its cells cannot be "
            "told from those above. Start it with a line such as `### A1. Title`. Nothing was "
            "changed."
        )
    return part[1] if part else next(iter(names), None)


def _laid_out(
    sections: Sections, assignment: Assignment, folder: Path, essays: Mapping[str, Sequence[str]]
) -> Iterator[NotebookNode]:
    frames = {spec: unit_files.all_rows(spec, folder) for spec in assignment.data.values()}
    setup = "\n".join(cell.source for cell in sections.opening if cell.cell_type == "code")
    kept = [*sections.opening, *sections.closing]
    kept += [cell for name in _order(assignment) for cell in sections.named.get(name, ())]
    taken = {name for cell in kept for name in (cell.get("id"), cells.grade_id(cell)) if name}
    yield from sections.opening
    for name in _order(assignment):
        if block := sections.named.get(name):
            if name in assignment.labels:
                block[0].source = NUMBER.sub(rf"\g<1>{assignment.labels[name]}", block[0].source)
            yield from block
            continue
        if name in assignment.exercises:
            frame = frames[assignment.data[name]]
            block = wording.question(assignment.exercises[name], assignment, frame, setup)
        elif name in assignment.essays:
            label = assignment.labels[name]
            block = wording.essay(assignment.essays[name], label, essays.get(name, ()))
        elif name == "Part A":
            block = wording.part_a({s: f for s, f in frames.items() if not s.rows}, assignment)
        elif name == "Part B":
            block = wording.part_b(*next((s, f) for s, f in frames.items() if s.rows))
        else:
            block = wording.part_c()
        # A notebook with no headings for its parts has the cell that loads its data already.
        yield from (cell for cell in block if cell.id not in taken or name in assignment.labels)
    yield from sections.closing

"""`regcourse update`: bring this version's lessons and questions into a course folder."""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum
from pathlib import Path, PurePosixPath

from helpers import bundled
from helpers.errors import UserError, did_you_mean
from helpers.junk import contents
from helpers.messages import listed
from helpers.teaching import storage
from helpers.teaching.course import Course
from helpers.teaching.distribution import original
from helpers.teaching.distribution.merging import Conflict, merged, same
from helpers.teaching.release.publish import gate, register, staleness
from helpers.teaching.unit import Unit

COPIES = "updates"
Files = dict[str, bytes]


class Outcome(Enum):
    ADDED = "New in this version"
    REPLACED = "Replaced by the new version"
    MERGED = "Merged with your edits"
    REMOVED = "Removed, as in the new version"
    KEPT = "Kept as yours"
    IN_USE = "Not changed, because students have handed in work"
    CONFLICT = "Not changed, because your edits and the new version do not merge"


WAITING = (Outcome.IN_USE, Outcome.CONFLICT)


@dataclass
class Piece:
    """What is updated whole or not at all: one page, or the folder of one assignment."""

    name: str
    outcome: Outcome
    mine: Files
    new: Files
    result: Files
    release: Files | None = None
    remarks: list[str] = field(default_factory=list)

    @property
    def unit(self) -> str | None:
        return self.name.removeprefix("source/") if self.name.startswith("source/") else None


@dataclass(frozen=True)
class Update:
    pieces: list[Piece]
    copies: Path
    # Units that keep their source, but whose release this version writes differently.
    to_release: list[str]


def update(
    course: Course,
    *,
    take: Sequence[str] = (),
    keep: Sequence[str] = (),
    dry_run: bool = False,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Update:
    """`take` and `keep` name pieces for which the new version, or the instructor's, is chosen."""
    if course.root == bundled.ROOT:
        raise UserError(
            "This is the project's own folder, which git updates. `regcourse update` is for a "
            "folder that `regcourse init` made: go there, or name it with `--course DIR`."
        )
    copies = course.root / COPIES / f"{datetime.now():%Y-%m-%d-%H%M%S}"
    with course.lock():
        base = _by_piece(original.read(course.root))
        mine, new = (_by_piece(original.course_files(root)) for root in (course.root, bundled.ROOT))
        names = sorted({*base, *new})
        taken, kept = ({_piece_named(name, names) for name in given} for given in (take, keep))
        if both := taken & kept:
            raise UserError(f"Choose `--take` or `--keep` for {listed(both)}. Nothing was changed.")
        pieces = []
        for done, name in enumerate(names):
            on_progress(done, len(names))
            sides = [side.get(name, {}) for side in (base, mine, new)]
            if piece := _plan(course, name, *sides, take=name in taken, keep=name in kept):
                pieces.append(piece)
        if not dry_run:
            original.record_first_edits(course.root)
            _apply(course, pieces, copies)
            waiting = {piece.name for piece in pieces if piece.outcome in WAITING}
            known = (base.get(name, {}) if name in waiting else new.get(name, {}) for name in names)
            files = {name: content for piece in known for name, content in piece.items()}
            storage.replace_folder(course.root / original.FOLDER, files)
    renewed = {piece.unit for piece in pieces if piece.outcome not in (*WAITING, Outcome.KEPT)}
    others = (name for name in course.units() if name not in renewed)
    return Update(pieces, copies, [name for name in others if _needs_release(course, name)])


def _by_piece(files: Mapping[str, bytes]) -> dict[str, Files]:
    pieces: dict[str, Files] = {}
    for name, content in files.items():
        piece = "/".join(name.split("/")[:2]) if name.startswith("source/") else name
        pieces.setdefault(piece, {})[name] = content
    return pieces


def _piece_named(typed: str, names: Sequence[str]) -> str:
    name = PurePosixPath(typed.replace("\\", "/")).as_posix()
    if name not in names:
        raise UserError(
            f"`{typed}` is nothing that an update brings. Name it as `regcourse update` does, as "
            f"in `source/05-f-tests` or `course/05-f-tests.ipynb`.{did_you_mean(name, names)}"
        )
    return name


def _alike(one: Files, other: Files) -> bool:
    return all(same(name, one.get(name), other.get(name)) for name in {*one, *other})


def _plan(
    course: Course, name: str, base: Files, mine: Files, new: Files, *, take: bool, keep: bool
) -> Piece | None:
    deleted = bool(base) and not mine
    if _alike(mine, new) or (not take and (deleted or _alike(base, new))):
        return None
    piece = Piece(name, Outcome.KEPT, mine, new, result=mine)
    if keep:
        return piece
    if not take and piece.unit and mine and course.students(piece.unit, "submitted"):
        piece.outcome = Outcome.IN_USE
        return piece
    try:
        if take:
            result = {file: mine[file] for file in mine if file not in base} | new
        else:
            files = {*base, *mine, *new}
            results = {f: merged(f, base.get(f), mine.get(f), new.get(f)) for f in files}
            result = {file: content for file, content in results.items() if content is not None}
        if _alike(result, mine):
            return None
        edited = not take and not _alike(result, new)
        if piece.unit and result:
            _prepare_release(course, piece, result, edited=edited)
    except (Conflict, UserError) as fault:
        piece.outcome = Outcome.CONFLICT
        piece.remarks = [f"Merged, {fault}"] if isinstance(fault, UserError) else []
        return piece
    changed = Outcome.MERGED if edited else Outcome.REPLACED
    piece.outcome = Outcome.ADDED if not mine else changed if result else Outcome.REMOVED
    piece.result = result
    return piece


def _prepare_release(course: Course, piece: Piece, source: Files, *, edited: bool) -> None:
    """Work in a scratch course, so that a merge which fails the gate changes nothing."""
    name = piece.unit or ""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for file, content in source.items():
            storage.write(Path(scratch, file), content)
        if (settings := course.root / "course.toml").is_file():
            shutil.copy(settings, scratch)
        unit = Unit(Course(Path(scratch)), name)
        if edited:
            gate(unit)
        if course.release(name).is_dir() or not piece.mine:
            piece.release = unit.release_files
        if piece.mine:
            piece.remarks = list(_question_changes(course, unit))


def _question_changes(course: Course, new: Unit) -> Iterator[str]:
    try:
        before = Unit(course, new.name).questions
    except UserError:  # the instructor's version is broken, and is being replaced
        return
    after = new.questions
    if gone := [name for name in before if name not in after]:
        yield f"Questions that are gone: {listed(gone, 50)}."
    if added := [name for name in after if name not in before]:
        yield f"New questions: {listed(added, 50)}."
    for name in before:
        if name in after and before[name].points != after[name].points:
            yield f"`{name}` goes from {before[name].points:g} to {after[name].points:g} points."
    if course.students(new.name, "submitted"):
        yield f"Scores may change. Run `regcourse grade {new.name}` to see which do."


def _apply(course: Course, pieces: list[Piece], copies: Path) -> None:
    changing = [piece for piece in pieces if piece.outcome not in (*WAITING, Outcome.KEPT)]
    saved = {f"new/{n}": c for p in pieces if p.outcome in WAITING for n, c in p.new.items()}
    for piece in changing:
        saved |= {f"before/{name}": content for name, content in piece.mine.items()}
        if piece.unit:
            saved |= contents(course.release(piece.unit), f"before/release/{piece.unit}/")
    if any(piece.unit for piece in changing) and course.gradebook.exists():
        saved[f"before/{course.gradebook.name}"] = course.gradebook.read_bytes()
    if saved:
        storage.write(copies.parent / ".gitignore", "*\n")  # the gradebook names students
    for name, content in saved.items():
        storage.write(copies / name, content)

    for piece in changing:
        for name in piece.mine.keys() - piece.result.keys():
            (course.root / name).unlink()
        for name, content in piece.result.items():
            storage.write(course.root / name, content)
        if piece.unit and not piece.result:
            for folder in (course.source(piece.unit), course.release(piece.unit)):
                shutil.rmtree(folder, ignore_errors=True)
        elif piece.unit and piece.release:
            storage.replace_folder(course.release(piece.unit), piece.release)
            register(Unit(course, piece.unit))


def _needs_release(course: Course, name: str) -> bool:
    try:
        return course.release(name).is_dir() and staleness(Unit(course, name)) is not None
    except UserError:
        return True

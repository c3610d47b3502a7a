"""Store the attempts in a download or a folder of submissions, as they were handed in."""

import errno
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath, PureWindowsPath

from helpers.errors import UserError
from helpers.junk import is_junk
from helpers.messages import listed
from helpers.teaching import uploads
from helpers.teaching.collect.attempts import Attempts
from helpers.teaching.collect.downloads import Download, open_download
from helpers.teaching.collect.finding import Finder, Found
from helpers.teaching.course import Course
from helpers.teaching.lms.roster import NO_SYSTEM
from helpers.teaching.lms.system import Entry, Receipt
from helpers.teaching.outline import Outline
from helpers.teaching.roster.people import Register
from helpers.teaching.uploads import MAX_ENTRIES, MAX_UNPACKED_BYTES, Unreadable, Upload

STUDENTS_TO_LOOK_AT = 25
MAX_DEPTH = 6
FAULTS_OF_A_NAME = (errno.ENOTDIR, errno.EISDIR, errno.EEXIST, errno.ENAMETOOLONG, errno.EINVAL)


@dataclass
class Incoming:
    """One attempt in a download: its files within the limits, and why any others were left out."""

    entries: list[Entry]
    files: list[Upload] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def collect(
    course: Course, outline: Outline, source: Path, register: Register, warn: Callable[[str], None]
) -> None:
    """Store what `source` holds. A wrong zip or folder changes nothing."""
    if source.resolve() == course.root / "submitted":
        return
    if course.root.is_relative_to(source.resolve()):
        raise UserError(f"`{source}` holds the course itself. Name the folder of submissions.")
    known_ids = {person.ids.get("id", "") for person in register.people}
    with open_download(course, outline.name, source, known_ids) as download:
        incoming = {sender: _attempts_in(entries) for sender, entries in download.senders.items()}
        _require_this_unit(outline, source, Finder(course, outline), incoming.values())
        keys = _keys(course, outline.name, download, register)
        register.save(course)
        for sender, each in incoming.items():
            attempts = Attempts(course.submitted(outline.name, keys[sender]))
            attempts.take_in_visible_files()
            for attempt in each:
                _store(attempts, download.system.name, attempt)
    if strays := download.strays:
        warn(f"Left out, as no student's: {listed((name[:100] for name in strays), 3)}.")


def _store(attempts: Attempts, system: str, attempt: Incoming) -> None:
    files, entries = {}, attempt.entries
    for file in attempt.files:
        try:
            files[file.name] = file.read()
        except Unreadable as problem:
            attempt.problems.append(str(problem))
    dated = [e.upload.modified if system else e.upload.placed or e.upload.modified for e in entries]
    receipt = Receipt(file_time=max(dated, default=0), problems=tuple(attempt.problems[:5]))
    if system:
        receipt = receipt.with_entries(system, entries[:MAX_ENTRIES])
    try:
        attempts.add(files, receipt)
    except OSError as error:
        if error.errno not in FAULTS_OF_A_NAME:
            raise
        problems = (f"The files could not be stored: {error.strerror}.",)
        attempts.add({}, receipt.model_copy(update={"problems": problems}))


def _attempts_in(entries: Sequence[Entry]) -> list[Incoming]:
    by_label = defaultdict(list)
    for entry in entries:
        by_label[entry.attempt].append(entry)
    return [_within_limits(parts) for parts in by_label.values()] or [Incoming([])]


def _within_limits(entries: list[Entry]) -> Incoming:
    # Where there is not room for everything, the notebooks are what matters.
    attempt = Incoming(sorted(entries, key=lambda e: (e.upload.suffix != ".ipynb", e.upload.size)))
    room, taken, too_much = MAX_UNPACKED_BYTES, set[str](), []
    for entry in attempt.entries:
        path = PureWindowsPath(entry.file)  # knows both kinds of slash
        if path.root or ".." in path.parts:
            attempt.problems.append(f"`{entry.file[:100]}` has a path that leaves its folder.")
        elif not path.parts or is_junk(path.as_posix()):
            continue
        elif entry.upload.size > room or len(attempt.files) == MAX_ENTRIES:
            too_much.append(entry.file[:100])
        else:
            room -= entry.upload.size
            attempt.files.append(replace(entry.upload, name=_free_name(path.parts, taken)))
    if too_much:
        attempt.problems.append(
            f"{listed(too_much[:3])} went past the limit of {MAX_ENTRIES:,} files and "
            f"{MAX_UNPACKED_BYTES >> 20} MB for one attempt."
        )
    return attempt


def _free_name(parts: Iterable[str], taken: set[str]) -> str:
    """A path that any system can store, and that differs from the others by more than case."""
    path = PurePosixPath(*[uploads.safe_part(part) for part in parts][-MAX_DEPTH:])
    name, number = str(path), len(taken)
    while name.casefold() in taken:
        name, number = str(path.with_name(f"{path.stem} ({number}){path.suffix}")), number + 1
    taken.add(name.casefold())
    return name


def _keys(course: Course, unit: str, download: Download, register: Register) -> Mapping[str, str]:
    """The folder of each sender of the download."""
    if download.system is not NO_SYSTEM:
        names = {sender: entries[0].name for sender, entries in download.senders.items()}
        return register.keys_for(download.system, unit, names)
    # A folder named by any id of a student on the roster is that student's.
    keys = {sender: uploads.safe_part(sender) for sender in download.senders}
    directory, taken = register.directory(unit), set(keys.values())
    for sender, key in keys.items():
        found = [person.key for person in directory.called(sender)]
        if len(found) == 1 and found[0] not in taken and not course.submitted(unit, key).exists():
            keys[sender] = found[0]
            taken.add(found[0])
    return keys


def _require_this_unit(
    outline: Outline, source: Path, finder: Finder, students: Iterable[list[Incoming]]
) -> None:
    def search(attempt: Incoming) -> Found:
        try:
            return finder.find(attempt.files)
        except Exception:  # grading meets the same fault, and logs it for this student alone
            return Found()

    ours, others, any_notebook = 0, Counter[str](), False
    for looked_at, attempts in enumerate(students):
        if ours and looked_at >= STUDENTS_TO_LOOK_AT:
            break
        found = [search(attempt) for attempt in attempts]
        any_notebook |= any(f.suffix == ".ipynb" for attempt in attempts for f in attempt.files)
        if any(each.notebooks for each in found):
            ours += 1
        else:
            others.update([other for each in found for other in each.others][:1])
    other, times = (others.most_common(1) or [("", 0)])[0]
    if times > ours:
        raise UserError(f"`{source}` holds {other}, not `{outline.name}`. Nothing was changed.")
    if not ours and not any_notebook:
        raise UserError(
            f"`{source}` holds no notebook of `{outline.name}`. It should be the LMS's download, "
            "or have a folder or a notebook for each student. Nothing was changed."
        )

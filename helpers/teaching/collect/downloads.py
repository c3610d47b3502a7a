"""Tell whose each file of a download is. The layout is recognised from the files' names."""

import io
import unicodedata
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path, PurePosixPath

from helpers.errors import UserError
from helpers.junk import is_junk
from helpers.teaching import uploads
from helpers.teaching.course import Course
from helpers.teaching.lms.brightspace import INDEX
from helpers.teaching.lms.roster import NO_SYSTEM, SYSTEMS
from helpers.teaching.lms.system import Entry, System
from helpers.teaching.uploads import Unreadable, Upload

LONE_LEARNER = "me"
MAX_FILES = 200_000
MAX_BYTES = 20 << 30
MAX_INNER_ZIP_BYTES = 2 << 30
HANDED_IN_LOOSE = (".ipynb", ".zip", ".pdf", ".html", ".py", ".docx")
NOT_WORK = (INDEX, "expected.csv")


@dataclass(frozen=True)
class Download:
    system: System
    senders: dict[str, list[Entry]]  # by the id that they have in it
    strays: list[str]  # files that are nobody's


@contextmanager
def open_download(
    course: Course, unit: str, source: Path, known_ids: Container[str]
) -> Iterator[Download]:
    """`known_ids` are those on the roster, which settle a file name that can be read two ways."""
    if not source.exists():
        raise UserError(f"There is no zip or folder `{source}`. Nothing was changed.")
    if own := _own_work(unit, source):
        yield Download(
            NO_SYSTEM, {LONE_LEARNER: [Entry(f, LONE_LEARNER, "", f.name) for f in own]}, []
        )
    elif source.is_dir():
        yield _understood(source, _from_folder(course, unit, source, known_ids))
    else:
        try:
            archive = uploads.open_zip(source, source.name)
        except Unreadable as problem:
            fix = (
                "Download it again" if source.suffix.lower() == ".zip" else "Name a zip or a folder"
            )
            raise UserError(f"{problem} {fix}. Nothing was changed.") from problem
        with archive:
            files = _checked(source, uploads.zip_entries(archive, source.name))
            yield _understood(source, _from_zip(course, unit, source, files, known_ids))


def _own_work(unit: str, source: Path) -> list[Upload]:
    """Someone who studies alone names their notebook, or their `work` folder."""
    if source.is_file() and source.suffix.lower() == ".ipynb":
        return [uploads.from_file(source, source.name)]
    folder = source / "release" / unit
    files = list(uploads.from_folder(folder)) if folder.is_dir() else []
    named = any(file.name == f"{unit}.ipynb" for file in files)
    return [f for f in files if not named or f.suffix != ".ipynb" or f.name == f"{unit}.ipynb"]


def _from_zip(
    course: Course, unit: str, source: Path, files: list[Upload], known_ids: Container[str]
) -> Download:
    _refuse_the_course(unit, source, files)
    if download := _from_system(files, known_ids) or _in_inner_zip(
        course, unit, source, files, known_ids
    ):
        return download
    return _plain(course, unit, _unwrapped(course, unit, files), zipped=True)


def _in_inner_zip(
    course: Course, unit: str, source: Path, files: list[Upload], known_ids: Container[str]
) -> Download | None:
    """If the download holds just one zip, the class in it. One student's zip is not a class."""
    if len(files) == 1 and files[0].suffix == ".zip" and files[0].size <= MAX_INNER_ZIP_BYTES:
        with suppress(Unreadable):
            archive = uploads.open_zip(io.BytesIO(files[0].read()), files[0].name)
            inner = _checked(source, uploads.zip_entries(archive, files[0].name))
            plain = _plain(course, unit, _unwrapped(course, unit, inner), zipped=True)
            with_notebooks = {
                e.id
                for entries in plain.senders.values()
                for e in entries
                if e.upload.suffix == ".ipynb"
            }
            is_class = len(with_notebooks) > 1 and "/" not in files[0].name
            return _from_system(inner, known_ids) or (plain if is_class else None)
    return None


def _from_folder(course: Course, unit: str, source: Path, known_ids: Container[str]) -> Download:
    found = uploads.from_folder(source, skip=lambda name: _is_junk(name) and _is_junk(f"{name}/_"))
    files = _checked(source, list(islice(found, MAX_FILES + 1)))
    if download := _from_system(files, known_ids) or _in_inner_zip(
        course, unit, source, files, known_ids
    ):
        return download
    download = _plain(course, unit, files, zipped=False)
    with_files = {file.name.partition("/")[0] for file in files}
    for path in sorted(source.iterdir()):
        name = _tidy(path.name)
        if path.is_dir() and not (name in with_files or is_junk(name) or path.is_symlink()):
            download.senders[name] = []
    return download


def _refuse_the_course(unit: str, source: Path, files: Sequence[Upload]) -> None:
    """The handout and its like hold notebooks of the unit, in folders that are no student's."""
    for level in (files, _below_top(files)):
        paths = [file.name.split("/") for file in level]
        beside = {parts[0] for parts in paths} >= {"course", "release"}
        if beside and any(
            parts[0] == "release" and parts[-1].endswith(".ipynb") for parts in paths
        ):
            raise UserError(
                f"`{source}` is a copy of the course, such as the students' download. Name the "
                f"submissions for `{unit}`. If one student sent it, put it in a folder "
                "`resent/<their id>/` and grade `resent`. Nothing was changed."
            )


def _is_junk(path: str) -> bool:
    """Junk, unless a system named the file. A student with one name may start with a dot."""
    parts = path.split("/")
    for at, part in enumerate(parts):
        if part != ".." and is_junk(part):
            named = [Upload(name, 0, bytes) for name in (path, "/".join(parts[at:]))]
            return part.startswith("._") or not any(any(s.entries(named)) for s in SYSTEMS.values())
    return False


def _tidy(name: str) -> str:
    """macOS takes accents apart, and a name on disk may be in no encoding at all."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def _checked(source: Path, files: list[Upload]) -> list[Upload]:
    # A file past a student's own limit is never unpacked, so it does not count here.
    size = sum(file.size for file in files if file.size <= uploads.MAX_UNPACKED_BYTES)
    if len(files) > MAX_FILES or size > MAX_BYTES:
        raise UserError(
            f"`{source}` holds more than {MAX_FILES:,} files or {MAX_BYTES >> 30} GB, the limit. "
            "Download the class in parts, and grade each. Nothing was changed."
        )
    return [replace(file, name=_tidy(file.name)) for file in files if not _is_junk(file.name)]


def _understood(source: Path, download: Download) -> Download:
    if download.strays and not download.senders:
        example = min(download.strays, key=lambda name: not name.endswith(".ipynb"))
        raise UserError(
            f"It is unclear whose files `{source}` holds. One is called `{example[:200]}`, which "
            f"is not how {', '.join(SYSTEMS)} name them. Give the LMS's download as it came, or a "
            "folder for each student. Nothing was changed."
        )
    return download


def _below_top(files: Sequence[Upload]) -> list[Upload]:
    """The files as named within the one folder that holds them all, if there is one."""
    parts = [file.name.partition("/") for file in files]
    if len({top for top, _, _ in parts}) != 1 or not all(rest for _, _, rest in parts):
        return []
    return [replace(file, name=rest) for file, (_, _, rest) in zip(files, parts, strict=True)]


def _from_system(files: Sequence[Upload], known_ids: Container[str]) -> Download | None:
    if not files:
        return None
    work = [file.name for file in files if file.name not in NOT_WORK]
    for system in SYSTEMS.values():
        entries = list(system.entries(files, known_ids))
        named = {entry.upload.name for entry in entries}
        strays = [name for name in work if name not in named]
        if entries and len(named) >= len({name.partition("/")[0] for name in strays}):
            return Download(
                system, _by_sender([e for e in entries if not system.is_preview(e)]), strays
            )
    return _from_system(_below_top(files), known_ids)


def _by_sender(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    senders = defaultdict(list)
    for entry in entries:
        senders[entry.id].append(entry)
    return dict(senders)


def _unwrapped(course: Course, unit: str, files: list[Upload]) -> list[Upload]:
    """Zipping a folder of students puts that folder around them."""
    if not any("/" in file.name for file in files):  # some Windows programs write backslashes
        files = [replace(file, name=file.name.replace("\\", "/")) for file in files]
    inner = _below_top(files)
    return inner if len(_plain(course, unit, inner, zipped=True).senders) > 1 else files


def _plain(course: Course, unit: str, files: Sequence[Upload], *, zipped: bool) -> Download:
    """`<student>/...`, nbgrader's `<student>/<unit>/...`, or `<student>.ipynb`."""
    units, entries, strays = set(course.units()), [], []
    paths = [(file, file.name.split("/")) for file in files if file.name not in NOT_WORK]
    by_unit = {parts[0] for _, parts in paths if len(parts) > 2 and parts[1] in units}
    for file, (top, *below) in paths:
        stem = PurePosixPath(top).stem
        if top in ("", "..") or top in units:
            strays.append(file.name)
        elif is_junk(top):
            continue
        elif top in by_unit:
            if below[0] == unit:
                entries.append(Entry(file, top, "", "/".join(below[1:])))
        elif below:
            entries.append(Entry(file, top, "", "/".join(below)))
        # A longer name is some system's, in which the student's id could only be guessed.
        elif file.suffix not in HANDED_IN_LOOSE or unit in stem or (zipped and stem.count("_") > 1):
            strays.append(file.name)
        else:
            entries.append(
                Entry(file, stem, "", f"{unit}.ipynb" if file.suffix == ".ipynb" else top)
            )
    return Download(NO_SYSTEM, _by_sender(entries), strays)

"""The files that one student handed in, from a folder or a zip, within stated limits."""

import hashlib
import io
import stat
import time
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Protocol

from helpers.junk import is_junk
from helpers.teaching.course import folder_name

MAX_ENTRIES = 2_000
MAX_UNPACKED_BYTES = 200 << 20
MAX_NESTING = 2
MAX_NAME_BYTES = 100
ENCRYPTED = 1  # a zip entry's flag
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, NotImplementedError, EOFError, ValueError, OSError)


class Unreadable(Exception):
    """A file cannot be used. The message is a sentence that names it."""


class Reader(Protocol):
    def __call__(self) -> bytes: ...


@dataclass(frozen=True)
class Upload:
    name: str  # a relative path, with forward slashes
    size: int
    read: Reader
    modified: float = 0  # the file's own date, in seconds
    placed: float = 0  # when it was put into its folder; 0 in a zip

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()


def safe_part(name: str) -> str:
    """One file or folder name that any system can store. A long one keeps its ending."""
    safe = folder_name(name) or "_"
    if len(safe.encode()) <= MAX_NAME_BYTES:
        return safe
    start = safe.encode()[: MAX_NAME_BYTES // 2].decode(errors="ignore")
    return (
        f"{start}~{hashlib.sha256(name.encode()).hexdigest()[:8]}{PurePosixPath(safe).suffix[:8]}"
    )


def from_file(path: Path, name: str) -> Upload:
    def read() -> bytes:
        try:
            return path.read_bytes()
        except OSError as error:
            raise Unreadable(f"`{name}` cannot be read: {error.strerror}.") from error

    facts = path.stat()
    return Upload(name, facts.st_size, read, facts.st_mtime, max(facts.st_mtime, facts.st_ctime))


def from_folder(
    folder: Path, prefix: str = "", skip: Callable[[str], bool] = is_junk
) -> Iterator[Upload]:
    """Links are not followed: they could lead to the solutions, or to a classmate's work."""
    for path in sorted(folder.iterdir()):
        if path.is_symlink() or skip(path.name):
            continue
        if path.is_dir():
            yield from from_folder(path, f"{prefix}{path.name}/", skip)
        elif path.is_file():
            yield from_file(path, prefix + path.name)


def open_zip(archive: Path | io.BytesIO, name: str) -> zipfile.ZipFile:
    try:
        # Many programs write names in UTF-8 without saying so.
        with suppress(UnicodeDecodeError):
            return zipfile.ZipFile(archive, metadata_encoding="utf-8")
        return zipfile.ZipFile(archive)
    except ZIP_ERRORS as error:
        raise Unreadable(f"`{name}` is not a complete zip file.") from error


def zip_entries(opened: zipfile.ZipFile, name: str) -> list[Upload]:
    """The files, under the names that the zip gives them. Nothing is unpacked until it is read."""

    def read(entry: zipfile.ZipInfo) -> bytes:
        called = PureWindowsPath(entry.filename).name[-100:]
        if entry.flag_bits & ENCRYPTED:
            raise Unreadable(f"`{called}` is protected by a password.")
        try:
            with opened.open(entry) as packed:
                return packed.read(entry.file_size + 1)  # to its end, where its checksum is tested
        except ZIP_ERRORS as error:
            raise Unreadable(f"`{called}` in `{name}` is damaged.") from error

    return [
        Upload(
            entry.filename,
            entry.file_size,
            partial(read, entry),
            time.mktime((*entry.date_time, 0, 0, -1)),
        )
        for entry in opened.infolist()
        if entry.filename[-1:] not in "/\\" and not stat.S_ISLNK(entry.external_attr >> 16)
    ]


def from_zip(archive: Path | io.BytesIO, name: str) -> list[Upload]:
    """The files in a zip that a student handed in."""
    opened = open_zip(archive, name)
    entries = zip_entries(opened, name)
    if len(entries) > MAX_ENTRIES or sum(entry.size for entry in entries) > MAX_UNPACKED_BYTES:
        raise Unreadable(
            f"`{name}` holds more than {MAX_ENTRIES:,} files or {MAX_UNPACKED_BYTES >> 20} MB, "
            "the limit."
        )
    if any(entry.flag_bits & ENCRYPTED for entry in opened.infolist()):
        raise Unreadable(f"`{name}` is protected by a password.")
    paths = [PureWindowsPath(entry.name) for entry in entries]  # knows both kinds of slash
    if any(path.anchor or ".." in path.parts for path in paths):
        raise Unreadable(f"`{name}` has a path that leaves its folder.")
    return [
        Upload(path.as_posix(), entry.size, entry.read)
        for entry, path in zip(entries, paths, strict=True)
        if not is_junk(path.as_posix())
    ]


def unzipped(uploads: Iterable[Upload], problems: list[str]) -> list[Upload]:
    """Each zip replaced by its entries. Why one could not be opened is added to `problems`."""
    found: list[Upload] = []
    pending, room = [(upload, 0) for upload in uploads], MAX_UNPACKED_BYTES
    while pending:
        upload, depth = pending.pop(0)
        try:
            if upload.suffix != ".zip":
                found.append(upload)
            elif depth == MAX_NESTING:
                raise Unreadable(
                    f"`{upload.name}` is a zip within {MAX_NESTING} others, the limit."
                )
            elif upload.size > room or len(found) > MAX_ENTRIES:
                raise Unreadable(
                    f"`{upload.name}` is past the limit of {MAX_UNPACKED_BYTES >> 20} MB."
                )
            else:
                inside = from_zip(io.BytesIO(upload.read()), upload.name)
                room -= sum(entry.size for entry in inside if entry.suffix != ".zip") + upload.size
                pending += [
                    (Upload(f"{upload.name}/{e.name}", e.size, e.read), depth + 1) for e in inside
                ]
        except Unreadable as problem:
            problems.append(str(problem))
    return found

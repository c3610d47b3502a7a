"""Read and write the course's files. An interrupted write leaves the old file or the new one."""

import csv
import hashlib
import io
import json
import shutil
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from helpers import bundled
from helpers.errors import UserError
from helpers.junk import files_in

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
Record = TypeVar("Record", bound=BaseModel)


def write(path: Path, content: str | bytes) -> None:
    """A file that already has this content is left alone."""
    data = content.encode(errors="replace") if isinstance(content, str) else content
    if path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data:
        return
    draft = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(data)
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error  # not the draft's name


def replace_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Make the folder hold exactly these files. Its hidden files stay.

    An existing folder is changed file by file, because Windows cannot rename one that is in use.
    """
    target = folder if folder.exists() else folder.with_name(f".{folder.name}.part")
    if target != folder:
        shutil.rmtree(target, ignore_errors=True)
        target.mkdir(parents=True)
    for name, path in list(files_in(target)):
        if name not in files:
            path.unlink()
    for name, content in files.items():
        write(target / name, content)
    if target != folder:
        target.rename(folder)


def remove_folder(folder: Path) -> None:
    """Delete a student's folder for one unit, and the student's own if that leaves it empty."""
    shutil.rmtree(folder)
    if not any(folder.parent.iterdir()):
        folder.parent.rmdir()


def digest(*parts: Any) -> str:
    """A short digest of values that JSON can hold."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def files_digest(files: Mapping[str, bytes]) -> str:
    parts = (hashlib.sha256(name.encode() + files[name]).digest() for name in sorted(files))
    return hashlib.sha256(b"".join(parts)).hexdigest()[:16]


@cache
def code_digest() -> str:
    """Identifies this version of the package, so that what another version made is made again."""
    files = files_in(bundled.PACKAGE)
    return files_digest({n: p.read_bytes() for n, p in files if not n.startswith("_bundled/")})


def too_new(what: str) -> UserError:
    return UserError(
        f"{what} was written by a newer version of the course. Install that version, and run "
        "this again. Do not delete the file."
    )


class _Versioned(BaseModel):
    format: int


def read_record(kind: type[Record], path: Path, *, if_damaged: str | None = None) -> Record | None:
    """Read a JSON file of ours. `kind` has a field `format`, whose default is today's version.

    Gives None if there is no such file. A file that we can make again has no `if_damaged` advice,
    and also gives None if it is damaged or of an older format.
    """
    try:
        content = path.read_bytes()
        return kind.model_validate_json(content)
    except FileNotFoundError:
        return None
    except ValidationError as error:
        if _format_of(content) > kind.model_fields["format"].default:
            raise too_new(f"`{path}`") from error
        if if_damaged:
            raise UserError(f"`{path}` is damaged. {if_damaged}") from error
        return None


def _format_of(content: bytes) -> int:
    try:
        return _Versioned.model_validate_json(content).format
    except ValidationError:
        return 0


def csv_bytes(rows: Iterable[Iterable[Any]]) -> bytes:
    """Text that starts like a formula gets an apostrophe, so that a spreadsheet does not run it."""

    def as_text(value: Any) -> Any:
        return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(as_text, row) for row in rows)
    # Excel reads accents correctly only after a byte order mark.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig", "replace")

"""Where a table or a report may be written, and what is said when it cannot be."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from helpers.errors import UserError

SEAL_BYTES = 64
_BITS_AS_SPACES = bytes.maketrans(b"01", b" \t")


def destination(
    path: str | Path, endings: Sequence[str], *, overwrite: bool, keep: Path | None = None
) -> Path:
    """The path of a file that can be written in one of these formats with no loss.

    It is never `keep`. Without `overwrite`, it is new, empty or just as `write_sealed` left it.
    """
    path = Path(path).expanduser()
    if keep and path.exists() and keep.exists() and path.samefile(keep):
        raise UserError(f"`{path.name}` is the data file. Write to another name.")
    if path.suffix.lower() not in endings:
        raise UserError(f"Cannot write `{path.name}`. End its name in one of {', '.join(endings)}.")
    if not path.parent.is_dir():
        raise UserError(f"Cannot write `{path.name}`: the folder `{path.parent}` does not exist.")
    if not overwrite and _holds_other_work(path):
        raise UserError(
            f"`{path.name}` has been edited, or was not written by this version of the course. "
            "Choose another name, or give `overwrite=True` to replace it. Nothing was changed."
        )
    return path


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(
            f"Cannot write `{path}` ({error.strerror or error}). If it is open in Word or "
            "another program, close it; or choose another name."
        ) from None


def _seal(digest: bytes) -> bytes:
    """A digest written in spaces and tabs, which may follow text, HTML and JSON unseen."""
    bits = f"{int.from_bytes(digest[: SEAL_BYTES // 8]):0{SEAL_BYTES}b}"
    return bits.encode().translate(_BITS_AS_SPACES)


def write_sealed(path: Path, pieces: Iterable[bytes]) -> None:
    """Write a file that ends in a digest of itself. An old one stays until the new one is whole."""
    digest, unfinished = hashlib.sha256(), path.with_name(f"{path.name}.unfinished")
    with _writing(path):
        try:
            with unfinished.open("wb") as file:
                for piece in pieces:
                    digest.update(piece)
                    file.write(piece)
                file.write(_seal(digest.digest()))
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)


def _holds_other_work(path: Path) -> bool:
    with _writing(path):
        held = memoryview(path.read_bytes() if path.is_file() else b"")
    return bool(held) and held[-SEAL_BYTES:] != _seal(hashlib.sha256(held[:-SEAL_BYTES]).digest())

"""Files that systems and editors leave behind. They are never copied, released or graded."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath

JUNK = {"__macosx", "__pycache__", "venv", "site-packages", "thumbs.db", "desktop.ini"}


def is_junk(path: str) -> bool:
    """Whether a relative path, with forward slashes, is a hidden or junk file or lies in one."""
    return any(
        part.casefold() in JUNK or part.startswith((".", "~$"))
        for part in PurePosixPath(path).parts
    )


def files_in(folder: Path) -> Iterator[tuple[str, Path]]:
    """Each file below the folder that is not junk, with its relative path, in sorted order."""
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        if is_junk(path.name):
            continue
        if path.is_dir():
            yield from ((f"{path.name}/{name}", file) for name, file in files_in(path))
        elif path.is_file():
            yield path.name, path


def ignore_junk(folder: str, names: list[str]) -> list[str]:
    """The `ignore` argument of `shutil.copytree`."""
    return [name for name in names if is_junk(name)]


def contents(folder: Path, prefix: str = "") -> dict[str, bytes]:
    """What each file below the folder holds, by its relative path after `prefix`."""
    return {f"{prefix}{name}": path.read_bytes() for name, path in files_in(folder)}

"""The course's data as files, so that a lesson can start from `pd.read_csv` in any folder."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from helpers import datasets


def csv_file(name: str) -> str:
    """Save a data set of the course as a temporary CSV file, and give the file's path."""
    return text_file(f"{name}.csv", datasets.load(name).to_csv(index=False))


def text_file(name: str, text: str) -> str:
    """Save text as a temporary file, and give the file's path."""
    path = Path(_folder().name, name)
    path.write_text(text, encoding="utf-8", newline="")
    return str(path)


@cache
def _folder() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="regcourse-")

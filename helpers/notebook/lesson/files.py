"""The course's data as files, so that a lesson can start from `pd.read_csv` in any folder."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from helpers import datasets


def csv_file(name: str) -> str:
    """Save a data set of the course as a temporary CSV file, and give the file's path."""
    path = Path(_folder().name, f"{name}.csv")
    datasets.load(name).to_csv(path, index=False)
    return str(path)


@cache
def _folder() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="regcourse-")

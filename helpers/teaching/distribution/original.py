"""The course's files as we wrote them, by which `update` tells what an instructor has edited."""

import tarfile
from pathlib import Path

from helpers import bundled
from helpers.junk import contents
from helpers.teaching import storage
from helpers.workspace import work_folder

FOLDER = ".original"
# Version 0.1.0 kept no such folder. This is `git archive` of the same files in that version.
# It holds solutions, so it lies in `source/`, which no student gets and no graded code can read.
FIRST_VERSION = bundled.ROOT / "source" / ".originals" / "0.1.0.tar.xz"
SINGLE_FILES = ("conftest.py", "nbgrader_config.py")


def course_files(root: Path) -> dict[str, bytes]:
    """All that a new version may bring. `release/` is made from these."""
    single = {name: (root / name).read_bytes() for name in SINGLE_FILES if (root / name).is_file()}
    return contents(root / "course", "course/") | contents(root / "source", "source/") | single


def read(root: Path) -> dict[str, bytes]:
    if (root / FOLDER).is_dir():
        return course_files(root / FOLDER)
    with tarfile.open(FIRST_VERSION) as archive:
        files = ((member.name, archive.extractfile(member)) for member in archive)
        return {name: file.read() for name, file in files if file}


def record_first_edits(root: Path) -> None:
    """Version 0.1.0 left students no record of what they were given. Without one, a cell that the
    instructor wrote would pass for the student's own, and stay beside its new version."""
    record = root / work_folder.OWN_FIRST_RECORD
    if (root / FOLDER).is_dir() or record.exists():
        return
    ours = read(root)
    edited = {
        name: work_folder.entry(name, content)
        for name, content in contents(root / "course", "course/").items()
        if content != ours.get(name)
    }
    if edited:
        storage.write(record, work_folder.record_bytes(edited))

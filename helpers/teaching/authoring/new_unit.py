"""`regcourse new`: a working assignment of one question, to edit."""

from pathlib import Path

import nbformat

from helpers.errors import UserError
from helpers.teaching import storage
from helpers.teaching.course import Course, require_unit_name

STARTER = Path(__file__).with_name("starter")


def new_unit(course: Course, name: str) -> Path:
    require_unit_name(name)
    # On Windows and macOS, two names that differ only in case are one folder.
    for taken in (course.root / "source").iterdir():
        if taken.name.casefold() == name.casefold():
            raise UserError(
                f"`source/{taken.name}` exists already. Choose another name; nothing was changed."
            )
    notebook = nbformat.read(STARTER / "notebook.json", 4)
    notebook.cells[0].source = f"# {name}"
    files = {
        f"{name}.ipynb": f"{nbformat.writes(notebook)}\n".encode(),
        "exercises.py": (STARTER / "exercises.py").read_bytes(),
    }
    storage.replace_folder(course.source(name), files)
    return course.source(name)

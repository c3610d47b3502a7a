"""`regcourse new`: a working assignment of three questions, to edit."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from helpers.errors import UserError
from helpers.junk import contents
from helpers.notebook.unit_files import EXERCISES
from helpers.teaching import storage
from helpers.teaching.authoring.drafting import write_notebook
from helpers.teaching.course import Course, require_unit_name

STARTER = Path(__file__).with_name("starter") / EXERCISES


def new_unit(course: Course, name: str, *, keys: bool = False) -> Path:
    with unit_in_the_making(course, name) as folder:
        declared = STARTER.read_text(encoding="utf-8").replace("UNIT", name)
        storage.write(folder / EXERCISES, declared.replace("keys=False", f"keys={keys}"))
        write_notebook(folder, title=name)
    return course.source(name)


@contextmanager
def unit_in_the_making(course: Course, name: str) -> Iterator[Path]:
    """A unit's folder in a temporary course. It becomes `source/NAME/` unless there is an error."""
    require_unit_name(name)
    # On Windows and macOS, two names that differ only in case are one folder.
    for taken in (course.root / "source").iterdir():
        if taken.name.casefold() == name.casefold():
            raise UserError(
                f"`source/{taken.name}` exists already. Choose another name; nothing was changed."
            )
    with TemporaryDirectory() as root:
        folder = Path(root, "source", name)
        folder.mkdir(parents=True)
        yield folder
        storage.replace_folder(course.source(name), contents(folder))

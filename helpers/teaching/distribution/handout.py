"""`regcourse handout`: what students download. It installs by itself, and holds no solution."""

import io
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path

from helpers.errors import UserError
from helpers.teaching import storage
from helpers.teaching.course import Course
from helpers.teaching.distribution import colab, package
from helpers.teaching.distribution.edition import SIGNS_OF_A_SOLUTION, Edition, edition
from helpers.teaching.release.publish import staleness
from helpers.teaching.unit import Unit

__all__ = ["SIGNS_OF_A_SOLUTION", "make_handout"]


def make_handout(
    course: Course,
    out: Path,
    names: Sequence[str] = (),
    *,
    colab_address: str | None = None,
    wheel_only: bool = False,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Edition:
    """Write a folder, or a zip if `out` is named like one."""
    out = out.resolve()
    _require_new(course, out)
    address = None if colab_address is None else colab.wheel_address(colab_address)
    made = edition(course.root, list(dict.fromkeys(map(course.unit_named, names))) or None)
    _require_current(course, made.assignments, on_progress)
    if address:
        files = colab.files(made.files, address)
    elif wheel_only:
        files = {package.WHEEL: package.wheel(made.files)}
    else:
        readme = package.templates.get_template("handout_readme.md").render(units=made.assignments)
        files = package.project(made.files, with_jupyterlab=True) | {"README.md": readme.encode()}
    if out.suffix.lower() == ".zip":
        storage.write(out, _zipped(files, out.stem))
    else:
        storage.replace_folder(out, files)
    return made


def _require_new(course: Course, out: Path) -> None:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise UserError(f"`{out}` exists already. Choose a new name; nothing was changed.")
    for folder in ("source", "release", "course"):
        if out.is_relative_to(course.root / folder):
            raise UserError(f"The handout cannot go inside `{folder}/`. Choose another place.")


def _require_current(
    course: Course, names: Sequence[str], on_progress: Callable[[int, int], None]
) -> None:
    faults = []
    for done, name in enumerate(names):
        on_progress(done, len(names))
        if stale := staleness(Unit(course, name)):
            faults.append(f"{stale} Run `regcourse release {name}`.")
    if faults:
        raise UserError("\n".join([*faults, "No handout was made."]))


def _zipped(files: dict[str, bytes], folder: str) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in sorted(files.items()):
            archive.writestr(f"{folder}/{name}", data)
    return content.getvalue()

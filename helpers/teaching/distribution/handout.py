"""`regcourse handout`: what students download. It installs by itself, and holds no solution."""

import io
import json
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from importlib import metadata
from pathlib import Path

from jinja2 import Environment, PackageLoader

from helpers import bundled
from helpers.errors import UserError
from helpers.junk import files_in
from helpers.teaching import storage
from helpers.teaching.course import Course
from helpers.teaching.release.publish import staleness
from helpers.teaching.unit import Unit

templates = Environment(loader=PackageLoader(__package__), trim_blocks=True)
DISTRIBUTION = "regression-course"
# Students get all of `helpers` but these folders, and of those only the files named below.
FOR_INSTRUCTORS = ("_bundled/", "teaching/", "cli/")
ALSO_FOR_STUDENTS = (
    "cli/__init__.py",
    "cli/terminal.py",
    *(f"cli/commands/{name}.py" for name in ("__init__", "lab", "analyze", "verify")),
)
INSTRUCTORS_REQUIREMENTS = re.compile(
    r"(alembic|filelock|latex2mathml|mdit-py-plugins|nbgrader|nbval|nh3|sqlalchemy)\b|.*extra =="
)
SIGNS_OF_A_SOLUTION = (b"BEGIN SOLUTION", b"BEGIN HIDDEN TESTS", b"ASSIGNMENT = Assignment(")


def make_handout(
    course: Course,
    out: Path,
    names: Sequence[str] = (),
    *,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[str]:
    """Write a folder, or a zip if `out` is named like one. Give the units that it holds."""
    out = out.resolve()
    _require_new(course, out)
    names = sorted({course.unit_named(name) for name in names}) or course.units()
    files = {
        **_releases(course, names, on_progress),
        **_lessons(course),
        **{f"data/{name}": content for name, content in _files_in(bundled.DATA)},
        **_package(),
        "README.md": templates.get_template("handout_readme.md").render(units=names).encode(),
    }
    if out.suffix.lower() == ".zip":
        storage.write(out, _zipped(files, out.stem))
    else:
        storage.replace_folder(out, files)
    return names


def _require_new(course: Course, out: Path) -> None:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise UserError(f"`{out}` exists already. Choose a new name; nothing was changed.")
    for folder in ("source", "release", "course"):
        if out.is_relative_to(course.root / folder):
            raise UserError(f"The handout cannot go inside `{folder}/`. Choose another place.")


def _releases(
    course: Course, names: Sequence[str], on_progress: Callable[[int, int], None]
) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    faults = []
    for done, name in enumerate(names):
        on_progress(done, len(names))
        unit = Unit(course, name)
        if stale := staleness(unit):
            faults.append(f"{stale} Run `regcourse release {name}`.")
        else:
            files |= {f"release/{name}/{file}": data for file, data in unit.release_files.items()}
    if faults:
        raise UserError("\n".join([*faults, "No handout was made."]))
    return files


def _lessons(course: Course) -> dict[str, bytes]:
    """The instructor's own copy of the lessons, or ours in a course that has none."""
    root = course.root if (course.root / "course").is_dir() else bundled.ROOT
    files = {f"course/{name}": content for name, content in _files_in(root / "course")}
    for name, content in files.items():
        if sign := next((sign for sign in SIGNS_OF_A_SOLUTION if sign in content), None):
            raise UserError(
                f"`{name}` holds `{sign.decode()}`, so it may give away answers. Move it out of "
                "`course/`, which goes to students whole. No handout was made."
            )
    return files


def _package() -> dict[str, bytes]:
    installed = metadata.distribution(DISTRIBUTION)
    needs = [need for need in installed.requires or [] if not INSTRUCTORS_REQUIREMENTS.match(need)]
    project = templates.get_template("handout_project.toml").render(
        about=installed.metadata, dependencies=json.dumps(needs, indent=4)
    )
    return {
        f"helpers/{name}": content
        for name, content in _files_in(bundled.PACKAGE)
        if name in ALSO_FOR_STUDENTS or not name.startswith(FOR_INSTRUCTORS)
    } | {
        "pyproject.toml": project.encode(),
        "LICENSE": (installed.read_text("licenses/LICENSE") or "").encode(),
    }


def _files_in(folder: Path) -> Iterator[tuple[str, bytes]]:
    return ((name, path.read_bytes()) for name, path in files_in(folder))


def _zipped(files: dict[str, bytes], folder: str) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in sorted(files.items()):
            archive.writestr(f"{folder}/{name}", data)
    return content.getvalue()

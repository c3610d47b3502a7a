"""Run the lessons, then hand them to Sphinx. The book holds only what students are handed."""

import io
import os
import shutil
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

import nbformat

from helpers.errors import UserError
from helpers.teaching import storage
from helpers.teaching.book import pages
from helpers.teaching.book.reference import reference_pages
from helpers.teaching.distribution.edition import edition
from helpers.workspace.lab import START_PAGE

CONTENTS = ".regcourse-book"  # lists the book's files, so that a rebuild removes only those
START = Path(START_PAGE).name
FRONT_NOTE = (
    "This book is the course for reading. To run the code, check your answers to the exercises "
    "and move the explorers, open the course in JupyterLab with `regcourse lab`."
)
SETTINGS = {
    "project": "Multiple regression",
    "extensions": [
        "myst_nb",
        "sphinx.ext.autodoc",
        "sphinx.ext.githubpages",
        "sphinx.ext.napoleon",
        "helpers.teaching.book.mathml",
        "helpers.teaching.book.search",
    ],
    "root_doc": Path(START).stem,
    "html_title": "Multiple regression",
    "html_theme": "furo",
    "html_math_renderer": "mathml",
    "html_static_path": [str(Path(__file__).with_name("theme"))],
    "html_css_files": ["book.css"],
    "html_copy_source": False,
    "html_show_copyright": False,
    "nb_execution_mode": "off",
    "nb_merge_streams": True,
    "nb_render_image_options": {"alt": "The figure that the code above draws"},
    "myst_enable_extensions": ["dollarmath", "amsmath"],
    "myst_dmath_double_inline": True,
    "myst_heading_anchors": 3,
    "default_role": "literal",
    "autodoc_typehints": "none",
    "autodoc_inherit_docstrings": False,
    "add_module_names": False,
}


def build_book(
    root: Path, out: Path, *, on_progress: Callable[[int, int], None] = lambda done, total: None
) -> list[str]:
    """Write the book, replacing an earlier one, and give any warnings."""
    if not all(map(find_spec, ("sphinx", "myst_nb", "furo"))):
        raise UserError(
            'The book needs Sphinx. Install it with `pip install ".[site]"` in the project.'
        )
    _require_course(root)
    _require_room(out, root / "course")
    course = edition(root)
    with tempfile.TemporaryDirectory() as scratch:
        folder, html = Path(scratch, "pages"), Path(scratch, "html")
        lessons: dict[Path, nbformat.NotebookNode] = {}
        for name, content in course.files.items():
            path, is_notebook = folder / pages.place_of(name), name.endswith(".ipynb")
            if name.startswith("course/"):
                storage.write(path, content)
                lessons |= {path: pages.read(name, content)} if is_notebook else {}
            elif is_notebook:
                pages.write_assignment(path, pages.read(name, content), course.files)
        warnings = list(course.remarks)
        with ThreadPoolExecutor(os.cpu_count()) as threads:
            runs = threads.map(pages.write_lesson, lessons, lessons.values())
            for done, found in enumerate(runs, 1):
                warnings += found
                on_progress(done, len(lessons) + 1)
        _add_navigation(folder, course.units)
        warnings += _run_sphinx(folder, html)
        shutil.copyfile(html / f"{SETTINGS['root_doc']}.html", html / "index.html")
        _publish(html, out)
    return warnings


def _require_course(root: Path) -> None:
    if not root.is_dir():
        raise UserError(f"There is no folder `{root}`.")
    if (root / "course").is_dir() and not (root / START_PAGE).is_file():
        raise UserError(
            f"`{root / 'course'}` has no `{START}`, which is the book's front page. Restore it, "
            "or save a notebook with a title under that name."
        )


def _require_room(out: Path, folder: Path) -> None:
    if out.resolve().is_relative_to(folder.resolve()):
        raise UserError(f"`{out}` is among the lessons. Name a folder outside `course/`.")
    if out.exists() and not (out / CONTENTS).exists() and (out.is_file() or any(out.iterdir())):
        raise UserError(f"`{out}` holds something other than the book. Name a new folder.")


def _add_navigation(folder: Path, units: Sequence[str]) -> None:
    start, reference = folder / START, reference_pages()
    for name, text in reference.items():
        storage.write(folder / f"{name}.rst", text)
    paths = [path.relative_to(folder) for path in folder.rglob("*.ipynb") if path != start]
    paths.sort(key=lambda path: (_place_in_course(path.stem, units), path.stem))
    sections: dict[str, list[str]] = {
        caption: [] for caption in ("Lessons", "Assignments", "Reference", "Replications")
    }
    for path in paths:
        sections[_section_of(path, units)].append(path.with_suffix("").as_posix())
    sections["The helpers package"] = list(reference)
    notebook = nbformat.read(start, as_version=4)
    notebook.cells.insert(1, pages.note(FRONT_NOTE))
    for caption, entries in sections.items():
        tree = "\n".join(["```{toctree}", ":hidden:", f":caption: {caption}", *entries, "```"])
        notebook.cells += [nbformat.v4.new_markdown_cell(tree)] if entries else []
    nbformat.write(notebook, start)


def _place_in_course(page: str, units: Sequence[str]) -> int:
    """A unit's sequel comes with the unit. A page of no unit, such as the primer, comes first."""
    unit = page if page in units else page.removesuffix("-sequel")
    return units.index(unit) if unit in units else -1


def _section_of(path: Path, units: Sequence[str]) -> str:
    if len(path.parts) > 1:
        return "Assignments" if path.parts[0] == pages.ASSIGNMENTS else "Replications"
    return "Lessons" if path.stem in units or path.stem[0].isdigit() else "Reference"


def _run_sphinx(folder: Path, html: Path) -> list[str]:
    from sphinx.application import Sphinx
    from sphinx.util.console import nocolor
    from sphinx.util.docutils import docutils_namespace

    storage.write(
        folder / "conf.py", "".join(f"{name} = {value!r}\n" for name, value in SETTINGS.items())
    )
    warnings = io.StringIO()
    nocolor()
    with docutils_namespace():
        Sphinx(
            folder, folder, html, folder.parent / "trees", "html", status=None, warning=warnings
        ).build()
    return warnings.getvalue().replace(f"{folder}{os.sep}", "").splitlines()


def _publish(html: Path, out: Path) -> None:
    """Replace an earlier book. What someone has put beside it, such as `.git`, stays."""
    contents, new = out / CONTENTS, _files_in(html)
    old = set(contents.read_text(encoding="utf-8").splitlines()) if contents.exists() else set()
    for name in (old & _files_in(out)) - new:
        (out / name).unlink()
    storage.write(contents, "\n".join(sorted(new)))
    shutil.copytree(html, out, dirs_exist_ok=True)


def _files_in(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}

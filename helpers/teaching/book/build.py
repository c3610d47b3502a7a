"""Run the lessons, then hand them to Sphinx. Of a course folder, only `course/` is read."""

import io
import os
import shutil
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

import nbformat

from helpers import bundled
from helpers.errors import UserError
from helpers.junk import ignore_junk
from helpers.teaching import storage
from helpers.teaching.book import lessons
from helpers.teaching.book.reference import reference_pages
from helpers.workspace.lab import START_PAGE

CONTENTS = ".regcourse-book"  # lists the book's files, so that a rebuild removes only those
START = Path(START_PAGE).name
FRONT_NOTE = (
    "```{note}\nThis book is the course for reading, with every cell already run. To run the "
    "code, move the explorers and do the assignments, open the course in JupyterLab with "
    "`regcourse lab`.\n```"
)
SETTINGS = {
    "project": "Multiple regression",
    "extensions": [
        "myst_nb",
        "sphinx.ext.autodoc",
        "sphinx.ext.githubpages",
        "sphinx.ext.napoleon",
        "helpers.teaching.book.mathml",
    ],
    "root_doc": Path(START).stem,
    "html_title": "Multiple regression",
    "html_theme": "furo",
    "html_math_renderer": "mathml",
    "html_static_path": ["_static"],
    "html_css_files": ["book.css"],
    "html_copy_source": False,
    "html_show_copyright": False,
    # A summary is fetched from the page found, which browsers forbid for a book opened from disk.
    "html_show_search_summary": False,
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
    folder = _lessons_of(root)
    _require_room(out, folder)
    with tempfile.TemporaryDirectory() as scratch:
        pages, html = Path(scratch, "pages"), Path(scratch, "html")
        shutil.copytree(folder, pages, ignore=ignore_junk, copy_function=shutil.copyfile)
        paths, warnings = sorted(pages.rglob("*.ipynb")), list[str]()
        notebooks = [lessons.read(path) for path in paths]
        with ThreadPoolExecutor(os.cpu_count()) as threads:
            for done, found in enumerate(threads.map(lessons.make_page, paths, notebooks), 1):
                warnings += found
                on_progress(done, len(paths) + 1)
        _add_navigation(pages, paths)
        warnings += _run_sphinx(pages, html)
        shutil.copyfile(html / f"{SETTINGS['root_doc']}.html", html / "index.html")
        _publish(html, out)
    return warnings


def _lessons_of(root: Path) -> Path:
    if not root.is_dir():
        raise UserError(f"There is no folder `{root}`.")
    folder = (root if (root / "course").is_dir() else bundled.ROOT) / "course"
    if not (folder / START).is_file():
        raise UserError(
            f"`{folder}` has no `{START}`, which is the book's front page. Restore it, or save a "
            "notebook with a title under that name."
        )
    return folder


def _require_room(out: Path, folder: Path) -> None:
    if out.resolve().is_relative_to(folder.resolve()):
        raise UserError(f"`{out}` is among the lessons. Name a folder outside `course/`.")
    if out.exists() and not (out / CONTENTS).exists() and (out.is_file() or any(out.iterdir())):
        raise UserError(f"`{out}` holds something other than the book. Name a new folder.")


def _add_navigation(pages: Path, paths: list[Path]) -> None:
    start, reference = pages / START, reference_pages()
    names = [path.relative_to(pages).with_suffix("").as_posix() for path in paths if path != start]
    for name, text in reference.items():
        storage.write(pages / f"{name}.rst", text)
    top = [name for name in names if "/" not in name]
    sections = {
        "Lessons": [name for name in top if name[0].isdigit()],
        "Reference": [name for name in top if not name[0].isdigit()],
        "Replications": [name for name in names if name not in top],
        "The helpers package": list(reference),
    }
    notebook = nbformat.read(start, as_version=4)
    notebook.cells.insert(1, nbformat.v4.new_markdown_cell(FRONT_NOTE))
    for caption, entries in sections.items():
        tree = "\n".join(["```{toctree}", ":hidden:", f":caption: {caption}", *entries, "```"])
        notebook.cells += [nbformat.v4.new_markdown_cell(tree)] if entries else []
    nbformat.write(notebook, start)


def _run_sphinx(pages: Path, html: Path) -> list[str]:
    from sphinx.application import Sphinx
    from sphinx.util.console import nocolor
    from sphinx.util.docutils import docutils_namespace

    storage.write(pages / "_static" / "book.css", Path(__file__).with_name("book.css").read_bytes())
    storage.write(
        pages / "conf.py", "".join(f"{name} = {value!r}\n" for name, value in SETTINGS.items())
    )
    warnings = io.StringIO()
    nocolor()
    with docutils_namespace():
        Sphinx(
            pages, pages, html, pages.parent / "trees", "html", status=None, warning=warnings
        ).build()
    return warnings.getvalue().replace(f"{pages}{os.sep}", "").splitlines()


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

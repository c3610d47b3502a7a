"""`regcourse doctor`: the usual troubles of an installation or a course folder."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager, NoSuchKernel
from jupyter_core.paths import jupyter_path
from jupyterlab_server.config import get_page_config

from helpers import bundled
from helpers.errors import UserError
from helpers.teaching.course import Course
from helpers.teaching.release.publish import staleness
from helpers.teaching.running import forkserver
from helpers.teaching.unit import Unit

EXTENSIONS = {
    "@jupyter-widgets/jupyterlab-manager": "jupyterlab_widgets",
    "@jupyter/nbgrader": "nbgrader",
}
MODULES = ("helpers", "pandas", "numpy", "scipy", "seaborn", "statsmodels", "matplotlib", "random")
NOTEBOOK_FOLDERS = (".", "course", "work", "work/course", "work/release/*", "release/*", "source/*")


@dataclass(frozen=True)
class Finding:
    subject: str
    troubles: list[str]


def examine(root: Path) -> Iterator[Finding]:
    if not root.is_dir():
        raise UserError(f"There is no folder `{root}`.")
    checks: dict[str, Callable[[Path], Iterator[str]]] = {
        "The notebook kernel is this Python": _kernel,
        "No file hides a package": _hiding_files,
        "JupyterLab's extensions are on": _extensions,
    }
    if (root / "source").is_dir():
        checks |= {
            "nbgrader is set up for this course": _configuration,
            "The releases are current": _releases,
            "Students' code can be confined": _confinement,
        }
    for subject, check in checks.items():
        try:
            yield Finding(subject, list(check(root)))
        except UserError as error:
            yield Finding(subject, [str(error)])


def _kernel(root: Path) -> Iterator[str]:
    fix = f"Run `{sys.executable} -m ipykernel install --sys-prefix`."
    try:
        spec = KernelSpecManager().get_kernel_spec("python3")
    except NoSuchKernel:
        yield f"There is no kernel called `python3`. {fix}"
        return
    program = spec.argv[0]
    # Jupyter starts a bare `python` as its own. Links stay unresolved: a venv's leads out of it.
    own = ("python", "python3", f"python3.{sys.version_info.minor}")
    if (
        program not in own
        and Path(shutil.which(program) or program).parent != Path(sys.executable).parent
    ):
        yield (
            f"The kernel `python3` runs `{program}`, which may not have the course. "
            f"Delete `{spec.resource_dir}`. {fix}"
        )


def _hiding_files(root: Path) -> Iterator[str]:
    for folder in (path for pattern in NOTEBOOK_FOLDERS for path in _matching(root, pattern)):
        for module in MODULES:
            for path in (folder / f"{module}.py", folder / module / "__init__.py"):
                if path.is_file() and path.resolve().parent != bundled.PACKAGE:
                    yield f"`{path}` hides the package `{module}` from notebooks. Rename it."


def _matching(root: Path, pattern: str) -> list[Path]:
    return sorted(root.glob(pattern)) if "*" in pattern else [root / pattern]


def _extensions(root: Path) -> Iterator[str]:
    lab = os.environ.get("JUPYTERLAB_DIR") or Path(sys.prefix, "share", "jupyter", "lab")
    page = get_page_config(jupyter_path("labextensions"), str(Path(lab, "settings")))
    installed = {extension["name"] for extension in page["federated_extensions"]}
    for name, package in EXTENSIONS.items():
        if name not in installed:
            yield f"`{name}` is missing. Run `pip install --force-reinstall --no-deps {package}`."
        elif name in page["disabledExtensions"]:
            yield f"`{name}` is turned off. Run `jupyter labextension enable {name}`."


def _configuration(root: Path) -> Iterator[str]:
    Course(root).settings  # noqa: B018 (reading it is the check)
    for name in ("nbgrader_config.py", "conftest.py"):
        if not (root / name).is_file():
            yield f"`{name}` is missing. Copy it from `{bundled.ROOT / name}`."


def _releases(root: Path) -> Iterator[str]:
    course = Course(root)
    for name in course.units():
        if why := staleness(Unit(course, name)):
            yield f"{why} Run `regcourse release {name}`."


def _confinement(root: Path) -> Iterator[str]:
    if not Course(root).settings.grading.confine:
        yield "`course.toml` turns confinement off, so students' code can read the solutions."
    elif not forkserver.confinement():
        yield (
            "Grading will refuse to run here. It needs Linux with libseccomp, and either Landlock "
            "(kernel 6.2) or user namespaces (5.12)."
        )

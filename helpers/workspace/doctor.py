"""`regcourse doctor`: the usual troubles of an installation."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from helpers import bundled
from helpers.errors import UserError
from helpers.junk import files_in

WIDGETS = "@jupyter-widgets/jupyterlab-manager"
MODULES = ("helpers", "pandas", "numpy", "scipy", "seaborn", "statsmodels", "matplotlib", "random")
NOTEBOOK_FOLDERS = (".", "course", "work", "work/course", "work/release/*", "release/*", "source/*")
TRIAL = """
import statsmodels.formula.api as smf
from helpers import check, datasets, explore, plots
smf.ols("salary ~ time", datasets.load("profs")).fit()
"""


class Remark(str):
    """Worth knowing, but no fault."""


Check = Callable[[Path], Iterator[str]]


@dataclass(frozen=True)
class Finding:
    subject: str
    troubles: list[str]
    remarks: list[str]


def examine(root: Path, more: Mapping[str, Check] | None = None) -> Iterator[Finding]:
    if not root.is_dir():
        raise UserError(f"There is no folder `{root}`.")
    checks: dict[str, Check] = {
        "The libraries load": _libraries,
        "No file hides a package": _hiding_files,
    }
    if (root / "helpers" / "bundled.py").is_file():
        checks["The installed course is the one in this folder"] = not_installed
    if find_spec("jupyterlab"):
        checks["The notebook kernel is this Python"] = _kernel
        checks["JupyterLab can show the explorers"] = lambda root: extension(
            WIDGETS, "jupyterlab_widgets"
        )
    for subject, check in (checks | dict(more or {})).items():
        try:
            said = list(check(root))
        except UserError as error:
            said = [str(error)]
        remarks: list[str] = [words for words in said if isinstance(words, Remark)]
        yield Finding(subject, [words for words in said if words not in remarks], remarks)


def _libraries(root: Path) -> Iterator[str]:
    trial = subprocess.run(
        [sys.executable, "-P", "-c", TRIAL], capture_output=True, text=True, errors="replace"
    )
    if trial.returncode:
        cause = (trial.stderr.strip().splitlines() or ["Python stopped"])[-1]
        yield f"A small regression failed with `{cause}`. Install the course again."


def not_installed(root: Path) -> Iterator[str]:
    """A newer handout was copied here, and its package has not been installed."""
    here = root / "helpers"
    if not (here / "bundled.py").is_file() or here.resolve() == bundled.PACKAGE:
        return
    for name, path in files_in(here):
        installed = bundled.PACKAGE / name
        if installed.is_file() and installed.read_bytes() != path.read_bytes():
            yield (
                "This folder holds another version of the course than the one that is installed. "
                f"In `{root.resolve()}`, run `{sys.executable} -m pip install .`"
            )
            return


def _kernel(root: Path) -> Iterator[str]:
    from jupyter_client.kernelspec import KernelSpecManager, NoSuchKernel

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
                if path.is_file() and not (folder / module / "bundled.py").is_file():
                    yield f"`{path}` hides the package `{module}` from notebooks. Rename it."


def _matching(root: Path, pattern: str) -> list[Path]:
    return sorted(root.glob(pattern)) if "*" in pattern else [root / pattern]


def extension(name: str, package: str) -> Iterator[str]:
    from jupyter_core.paths import jupyter_path
    from jupyterlab_server.config import get_page_config

    lab = os.environ.get("JUPYTERLAB_DIR") or Path(sys.prefix, "share", "jupyter", "lab")
    page = get_page_config(jupyter_path("labextensions"), str(Path(lab, "settings")))
    if name not in {installed["name"] for installed in page["federated_extensions"]}:
        yield f"`{name}` is missing. Run `pip install --force-reinstall --no-deps {package}`."
    elif name in page["disabledExtensions"]:
        yield f"`{name}` is turned off. Run `jupyter labextension enable {name}`."

"""`regcourse lab`: the student's `work/` folder, and JupyterLab on it."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from helpers import bundled
from helpers.errors import UserError
from helpers.junk import contents
from helpers.workspace.work_folder import START_PAGE, refresh

__all__ = [
    "JUPYTER_SETTINGS",
    "START_PAGE",
    "fill_work_folder",
    "handed_out",
    "open_formgrader",
    "open_lab",
]
# Turns off the menus of nbgrader and nbdime, which can only fail in a learner's folder.
JUPYTER_SETTINGS = Path(__file__).with_name("jupyter")


def handed_out(root: Path) -> dict[str, bytes]:
    """The lessons and assignments of a handout in this folder, or else of the installed package."""
    if not root.is_dir():
        raise UserError(f"There is no folder `{root}`.")
    origin = root if (root / "release").is_dir() else bundled.ROOT
    return contents(origin / "course", "course/") | contents(origin / "release", "release/")


def fill_work_folder(root: Path) -> Path:
    refresh(root / "work", handed_out(root))
    return root / "work"


def open_lab(folder: Path, page: str, options: Sequence[str] = ()) -> int:
    """A learner's JupyterLab, on this page."""
    return _run_lab(folder, f"/lab/tree/{page}", options, [str(JUPYTER_SETTINGS), *_settings()])


def open_formgrader(folder: Path, options: Sequence[str] = ()) -> int:
    """Formgrader, and a JupyterLab with nbgrader's menus, even from a learner's terminal."""
    return _run_lab(folder, "/formgrader", options, _settings())


def _settings() -> list[str]:
    """The user's own folders of Jupyter settings."""
    folders = os.environ.get("JUPYTER_CONFIG_PATH", "").split(os.pathsep)
    return [folder for folder in folders if folder not in ("", str(JUPYTER_SETTINGS))]


def _run_lab(folder: Path, url: str, options: Sequence[str], settings: Sequence[str]) -> int:
    """Run JupyterLab in the folder until it is stopped, and give its exit code."""
    if not find_spec("jupyterlab"):
        raise UserError(f"JupyterLab is missing. Run `{sys.executable} -m pip install jupyterlab`.")
    command = [sys.executable, "-m", "jupyterlab", f"--LabApp.default_url={url}"]
    style = JUPYTER_SETTINGS / "custom"
    command += ["--custom-css", f"--ServerApp.tornado_settings=static_custom_path={style}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")
    # So that `regcourse` is found in JupyterLab's terminal, although no environment is active.
    programs = [str(Path(sys.executable).parent), *os.get_exec_path()]
    paths = {"PATH": os.pathsep.join(programs), "JUPYTER_CONFIG_PATH": os.pathsep.join(settings)}
    server = subprocess.Popen([*command, *options], cwd=folder, env=os.environ | paths)
    signal.signal(signal.SIGTERM, lambda *_: server.terminate())
    while True:
        try:
            return server.wait()
        except KeyboardInterrupt:  # JupyterLab got it too, and asks whether to stop
            continue

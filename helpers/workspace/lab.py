"""`regcourse lab`: the student's `work/` folder, and JupyterLab on it."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from helpers import bundled
from helpers.errors import UserError
from helpers.junk import ignore_junk

START_PAGE = "course/00-start.ipynb"


def fill_work_folder(root: Path) -> Path:
    """Add to `work/` the lessons and assignments that it lacks. Nothing is ever overwritten."""
    if not root.is_dir():
        raise UserError(f"There is no folder `{root}`.")
    origin, work = root if (root / "release").is_dir() else bundled.ROOT, root / "work"

    def copy_if_missing(source: str, target: str) -> None:
        if not Path(target).exists():
            shutil.copyfile(source, target)

    for name in ("course", "release"):
        shutil.copytree(
            origin / name,
            work / name,
            ignore=ignore_junk,
            copy_function=copy_if_missing,
            dirs_exist_ok=True,
        )
    return work


def open_lab(folder: Path, page: str, options: Sequence[str] = ()) -> int:
    """Run JupyterLab in the folder until it is stopped, and give its exit code."""
    command = [sys.executable, "-m", "jupyterlab", f"--LabApp.default_url=/lab/tree/{page}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")
    # nbgrader's extensions start commands of this environment, which may not be active.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    server = subprocess.Popen([*command, *options], cwd=folder, env=os.environ | {"PATH": path})
    signal.signal(signal.SIGTERM, lambda *_: server.terminate())
    while True:
        try:
            return server.wait()
        except KeyboardInterrupt:  # JupyterLab got it too, and asks whether to stop
            continue

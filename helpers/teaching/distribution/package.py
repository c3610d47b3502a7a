"""The students' package: `helpers` without the instructor's part, as a project or as a wheel."""

import json
import re
import tempfile
import tomllib
from collections.abc import Mapping
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder
from jinja2 import Environment, PackageLoader

from helpers import bundled
from helpers.junk import contents
from helpers.teaching import storage

templates = Environment(loader=PackageLoader(__package__), trim_blocks=True)
WHEEL = f"regression_course-{bundled.VERSION}-py3-none-any.whl"
# Students get all of `helpers` but these folders, and of those only the files named below.
FOR_INSTRUCTORS = ("helpers/_bundled/", "helpers/teaching/", "helpers/cli/")
COMMANDS = ("__init__", "analyze", "doctor", "lab", "verify")
ALSO_FOR_STUDENTS = (
    "helpers/cli/__init__.py",
    "helpers/cli/data_options.py",
    "helpers/cli/failures.py",
    "helpers/cli/terminal.py",
    *(f"helpers/cli/commands/{name}.py" for name in COMMANDS),
)


def project(pages: Mapping[str, bytes], *, with_jupyterlab: bool) -> dict[str, bytes]:
    """The files of a folder that `pip install .` installs."""
    whole = tomllib.loads((bundled.ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    groups = whole["tool"]["regcourse"]
    wanted = groups["students"] + (groups["laptop"] if with_jupyterlab else [])
    bounds = {re.split(r"[^\w.-]", need)[0]: need for need in whole["project"]["dependencies"]}
    code = {
        name: content
        for name, content in contents(bundled.PACKAGE, "helpers/").items()
        if name in ALSO_FOR_STUDENTS or not name.startswith(FOR_INSTRUCTORS)
    }
    files = {**pages, **contents(bundled.DATA, "data/"), **code}
    description = templates.get_template("handout_project.toml").render(
        project=whole["project"],
        version=bundled.VERSION,
        dependencies=json.dumps([bounds[name] for name in wanted], indent=4),
        code=json.dumps(sorted(code), indent=4),
        folders=sorted({name.split("/")[0] for name in files} - {"helpers"}),
    )
    licence = (bundled.ROOT / "LICENSE").read_bytes()
    return files | {"pyproject.toml": description.encode(), "LICENSE": licence}


def wheel(pages: Mapping[str, bytes]) -> bytes:
    """For Colab or a hub. It leaves their Jupyter and their kernel alone."""
    with tempfile.TemporaryDirectory() as scratch:
        for name, content in project(pages, with_jupyterlab=False).items():
            storage.write(Path(scratch, name), content)
        (built,) = WheelBuilder(scratch).build(directory=scratch, versions=["standard"])
        return Path(built).read_bytes()

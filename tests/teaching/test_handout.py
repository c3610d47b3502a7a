import ast
import json
import os
import re
import shutil
import sys
import tomllib
import zipfile
from importlib import metadata

import nbformat
import pytest
from nbclient import NotebookClient
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from helpers import bundled
from helpers.errors import UserError
from helpers.teaching.distribution.handout import make_handout
from helpers.teaching.distribution.package import WHEEL
from tests.small_course import UNIT, cell, edit_exercises
from tests.support import ROOT, regcourse, run

SECRETS = ("BEGIN SOLUTION", "hush-hush", "Mentions skew", "A long tail", 'mine["salary"].std()')


@pytest.fixture(scope="module")
def handout(released_once, tmp_path_factory):
    """The zip, unpacked as a student would."""
    folder = tmp_path_factory.mktemp("handout")
    regcourse("handout", folder / "week 1.zip", UNIT, "--course", released_once.root)
    shutil.unpack_archive(folder / "week 1.zip", folder)
    return folder / "week 1"


def files_of(folder):
    found = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in found if p.is_file()}


def test_it_holds_lessons_releases_and_data_and_nothing_of_any_source(handout):
    files = files_of(handout)
    wanted = {f"release/{UNIT}/{UNIT}.ipynb", "course/05-f-tests.ipynb", "data/profs.sav"}
    assert wanted <= set(files) and b"MIT" in files["LICENSE"]
    assert f"work/release/{UNIT}/{UNIT}.ipynb" in files["README.md"].decode()
    assert not [
        name for name in files if re.search(r"^source/|^release/.*exercises\.py|gradebook", name)
    ]
    assert not [(n, s) for n, content in files.items() for s in SECRETS if s.encode() in content]
    assert set(json.loads(files[f"release/{UNIT}/keys.json"])["keys"]) == {"mean_time"}
    assert not set(files.values()) & set(files_of(ROOT / "source").values())


def test_made_from_an_installed_wheel_it_is_the_same(handout, released_once, tmp_path, monkeypatch):
    package = shutil.copytree(bundled.PACKAGE, tmp_path / "site-packages" / "helpers")
    for name in ("course", "source", "release", "data"):
        shutil.copytree(ROOT / name, package / "_bundled" / name)
    for name in ("pyproject.toml", "LICENSE"):
        shutil.copy(ROOT / name, package / "_bundled")
    monkeypatch.setattr(bundled, "PACKAGE", package)
    monkeypatch.setattr(bundled, "ROOT", package / "_bundled")
    monkeypatch.setattr(bundled, "DATA", package / "_bundled" / "data")
    make_handout(released_once, tmp_path / "out", [UNIT])
    assert files_of(tmp_path / "out").keys() == files_of(handout).keys()


def test_its_package_imports_only_what_it_holds_or_requires(handout):
    project = tomllib.loads((handout / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    waiting, required = list(map(Requirement, project["dependencies"])), set()
    while waiting:
        need = waiting.pop()
        name = canonicalize_name(need.name)
        if name not in required and (not need.marker or need.marker.evaluate({"extra": ""})):
            required.add(name)
            waiting += map(Requirement, metadata.requires(name) or [])
    assert "jupyterlab" in required and "nbgrader" not in required
    providers = metadata.packages_distributions()
    for path in (handout / "helpers").rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_bytes())))
        modules = [n.module for n in nodes if isinstance(n, ast.ImportFrom)]
        modules += [alias.name for n in nodes if isinstance(n, ast.Import) for alias in n.names]
        for module in modules:
            top, own = module.split(".")[0], handout / module.replace(".", "/")
            if module.startswith("helpers.teaching"):
                assert "if bundled.CAN_TEACH" in path.read_text("utf-8"), (path, module)
            elif top == "helpers":
                assert own.is_dir() or own.with_suffix(".py").exists(), (path, module)
            elif top not in sys.stdlib_module_names:
                assert required & set(map(canonicalize_name, providers[top])), (path, module)


def test_a_check_and_the_command_run_on_its_own_package(handout):
    code = """
import sys, helpers
from helpers import check, datasets
from helpers.cli import main
print(helpers.__file__)
check("mean_time", datasets.load("profs")["time"].median())
sys.argv = ["regcourse", "--help"]
main()"""
    env = {"PYTHONPATH": str(handout)}
    printed = run("python", "-c", code, cwd=handout / "release" / UNIT, env=env).stdout
    assert str(handout) in printed and "This is the median." in printed
    assert "  lab " in printed and "  doctor " in printed and "  grade " not in printed


def test_only_the_chosen_units_go_and_only_they_must_be_current(course, tmp_path):
    shutil.copytree(course.source(UNIT), course.source("week-2"))
    (course.source("week-2") / f"{UNIT}.ipynb").rename(course.source("week-2") / "week-2.ipynb")
    with pytest.raises(UserError, match="`week-2` has not been released"):
        make_handout(course, tmp_path / "all", [UNIT, "week-2"])
    make_handout(course, tmp_path / "one.ZIP", [UNIT])
    assert not [
        name for name in zipfile.ZipFile(tmp_path / "one.ZIP").namelist() if "week-2" in name
    ]
    assert not (tmp_path / "all").exists()


def test_a_stale_release_is_refused(course, tmp_path):
    edit_exercises(course, "decimals=2", "decimals=3")
    with pytest.raises(UserError, match=f"regcourse release {UNIT}"):
        make_handout(course, tmp_path / "out", [UNIT])


@pytest.mark.parametrize("name", ["exercises.py", f"{UNIT}.ipynb"])
def test_a_solution_left_among_the_lessons_is_refused(course, tmp_path, name):
    (course.root / "course").mkdir()
    shutil.copy(course.source(UNIT) / name, course.root / "course" / "backup")
    with pytest.raises(UserError, match="course/backup"):
        make_handout(course, tmp_path / "out")


def test_nothing_is_written_over_or_into_the_course(course):
    before = files_of(course.root)
    for out in (course.root, course.root / "conftest.py", course.root / "source" / "handout"):
        with pytest.raises(UserError):
            make_handout(course, out)
    assert files_of(course.root) == before


def test_the_students_doctor_runs_without_the_instructors_part(handout):
    code = "import sys; from helpers.cli import main; sys.argv = ['regcourse', 'doctor']; main()"
    printed = run("python", "-c", code, cwd=handout, env={"PYTHONPATH": str(handout)}).stdout
    assert "ok       The libraries load" in printed and "nbgrader" not in printed


@pytest.fixture(scope="module")
def for_colab(released_once, tmp_path_factory):
    out = tmp_path_factory.mktemp("colab") / "out"
    make_handout(released_once, out, [UNIT], colab_address="https://example.edu/stats/")
    return out


def test_the_wheel_leaves_jupyter_alone_and_admits_colabs_versions(for_colab):
    with zipfile.ZipFile(for_colab / WHEEL) as wheel:
        files = {name: wheel.read(name) for name in wheel.namelist()}
    assert not [(n, s) for n, content in files.items() for s in SECRETS if s.encode() in content]
    assert not [name for name in files if "teaching" in name or "source/" in name]
    assert not [name for name in files if "etc/jupyter" in name]
    about = next(content for name, content in files.items() if name.endswith("/METADATA"))
    needs = {
        canonicalize_name(need.name): need.specifier
        for need in map(Requirement, re.findall(r"Requires-Dist: (.*)", about.decode()))
    }
    assert "statsmodels" in needs and not {"jupyterlab", "ipykernel", "nbgrader"} & set(needs)
    pins = re.findall(r"^(\S+)==(\S+)$", (ROOT / ".ci/colab-versions.txt").read_text(), re.M)
    assert len(pins) > 20
    assert [name for name, version in pins if name in needs and version not in needs[name]] == []


def test_colabs_notebooks_install_the_wheel_first_and_link_to_no_neighbour(for_colab):
    for name in (f"assignments/{UNIT}.ipynb", "lessons/05-f-tests.ipynb"):
        notebook = nbformat.read(for_colab / name, 4)
        nbformat.validate(notebook)
        first = notebook.cells[0].source
        assert first.endswith(f"%pip install --quiet https://example.edu/stats/{WHEEL}")
        assert not [cell for cell in notebook.cells if ".ipynb)" in cell.source]


def test_with_the_wheel_a_notebook_works_alone_and_renamed(for_colab, tmp_path):
    shutil.unpack_archive(for_colab / WHEEL, tmp_path / "site", "zip")
    notebook = nbformat.read(for_colab / "assignments" / f"{UNIT}.ipynb", 4)
    notebook.cells = notebook.cells[: notebook.cells.index(cell(notebook, "mean_time")) + 1]
    notebook.cells[0].source = "import helpers; print(helpers.__file__)"
    cell(notebook, "mean_time_answer").source = 'mean_time = profs["time"].median()'
    (tmp_path / "empty").mkdir()
    env = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    NotebookClient(notebook, kernel_name="python3").execute(cwd=tmp_path / "empty", env=env)
    assert str(tmp_path / "site") in notebook.cells[0].outputs[0].text
    assert "This is the median." in str(notebook.cells[-1].outputs)


@pytest.mark.parametrize(
    "address",
    [
        "example.edu/stats",
        "https://example.edu/my files",
        "https://example.edu/a;b",
        "https://example.edu/course.whl",
        "https://drive.google.com/file/d/abc/view",
        "https://github.com/someone/course/blob/main",
    ],
)
def test_an_address_that_pip_cannot_use_is_refused(released_once, tmp_path, address):
    with pytest.raises(UserError, match="No handout was made"):
        make_handout(released_once, tmp_path / "out", [UNIT], colab_address=address)

"""`regcourse doctor` is quiet about a sound course, and finds each usual trouble."""

import json

from helpers.teaching import storage
from helpers.teaching.distribution.doctor import CHECKS
from helpers.teaching.running import forkserver
from helpers.workspace.doctor import not_installed
from tests.small_course import UNIT, edit_exercises
from tests.support import regcourse


def test_a_sound_course_has_no_trouble(course):
    report = regcourse("doctor", "--course", course.root).stdout
    assert "ok       The releases are current" in report and "PROBLEM" not in report


def test_each_trouble_is_named_with_its_fix(course, tmp_path):
    kernel = {"argv": ["/opt/other/bin/python"], "display_name": "Other", "language": "python"}
    storage.write(tmp_path / "data/kernels/python3/kernel.json", json.dumps(kernel))
    disabled = {"disabledExtensions": {"@jupyter-widgets/jupyterlab-manager": True}}
    storage.write(tmp_path / "config/labconfig/page_config.json", json.dumps(disabled))
    storage.write(course.root / "work" / "release" / UNIT / "helpers.py", "")
    (course.root / "nbgrader_config.py").unlink()
    edit_exercises(course, "the median", "a median")
    jupyter = {
        "JUPYTER_PATH": str(tmp_path / "data"),
        "JUPYTER_CONFIG_PATH": str(tmp_path / "config"),
    }

    report = regcourse("doctor", "--course", course.root, env=jupyter, ok=False).stdout
    for words in (
        "runs `/opt/other/bin/python`",
        "hides the package `helpers`",
        "jupyter labextension enable @jupyter-widgets",
        "`nbgrader_config.py` is missing",
        f"Run `regcourse release {UNIT}`",
    ):
        assert words in report


def test_an_nbgrader_that_would_not_hand_grading_over_is_reported(course, monkeypatch):
    monkeypatch.setenv("JUPYTER_NO_CONFIG", "1")
    assert "would not hand grading over" in next(
        CHECKS["nbgrader is set up for this course"](course.root)
    )


def test_a_system_without_confinement_is_reported(course, monkeypatch):
    monkeypatch.setattr(forkserver, "CAN_FORK", False)
    assert "reads their saved answers" in next(CHECKS["Grading is safe"](course.root))


def test_a_handout_that_was_copied_but_not_installed_is_noticed(tmp_path):
    storage.write(tmp_path / "helpers" / "bundled.py", 'VERSION = "9"')
    assert "pip install ." in next(not_installed(tmp_path))

"""What every command shares, and the first two that a newcomer runs."""

import errno
import os
import re
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from helpers.cli import app
from helpers.cli.failures import in_words
from tests.support import ASSIGNMENTS, ROOT, read_scores, regcourse

COMMANDS = [command.name for command in app.registered_commands]


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example_and_the_course_option(name):
    text = " ".join(CliRunner().invoke(app, [name, "--help"]).output.split())
    assert f"Example: regcourse {name}" in text
    assert "--course DIR" in text


def test_help_loads_nothing_heavy():
    code = "import sys, helpers.cli; print({'numpy', 'nbgrader', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_the_student_side_needs_nothing_that_windows_or_macos_lacks():
    unix = {"fcntl", "resource", "termios", "pwd", "grp"}
    for path in (ROOT / "helpers").rglob("*.py"):
        imported = set(
            re.findall(r"^\s*(?:import|from) (\w+)", path.read_text("utf-8"), re.MULTILINE)
        )
        assert "confinement" in path.parts or not imported & unix, path
    modules = "helpers.notebook, helpers.teaching.distribution.doctor"
    code = f"import sys, {modules}; print([m for m in sys.modules if 'confinement' in m])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_demo_prints_the_scores_and_where_the_feedback_is(tmp_path):
    printed = regcourse("demo", "trial", cwd=tmp_path).stdout
    expected = read_scores(tmp_path / "trial" / "simulated" / "expected.csv")
    for student, score in expected.items():
        assert re.search(rf"{student} +graded +{score:g} / 20", printed)
    pages = re.findall(r"^Feedback: +(.+)$", printed, re.MULTILINE)
    assert len(pages) == len(expected) == 12
    assert all((tmp_path / page).is_file() for page in pages)
    assert "is not empty" in regcourse("demo", "trial", cwd=tmp_path, ok=False).stderr


def test_init_makes_a_course_whose_releases_are_current(tmp_path):
    regcourse("init", "mine", cwd=tmp_path)
    assert sorted(path.name for path in tmp_path.glob("mine/release/*")) == ASSIGNMENTS
    checked = regcourse("release", "--check", "project", cwd=tmp_path / "mine").stdout
    assert checked == "project is current.\n"
    assert (tmp_path / "mine" / "gradebook.db").exists()
    assert "/gradebook.db" in (tmp_path / "mine" / ".gitignore").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["grade", "05-f-test", "--course", ROOT], "Did you mean `05-f-tests`?"),
        (["release"], "is not a course folder"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(tmp_path, arguments, cause):
    assert cause in regcourse(*arguments, cwd=tmp_path, ok=False).stderr
    assert list(tmp_path.iterdir()) == []


def test_the_version_is_the_changelogs_newest():
    printed = CliRunner().invoke(app, ["--version"]).output
    assert re.fullmatch(r"regcourse \d+\.\d+\.\d+\n", printed)
    assert (
        printed.split()[1]
        == re.search(r"^## (\S+)", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.M)[1]
    )


def test_output_redirected_to_an_old_code_page_keeps_every_letter(tmp_path):
    done = subprocess.run(
        [
            sys.executable,
            "-c",
            "from helpers.cli import main; main()",
            "doctor",
            "--course",
            "Łódź ✗",
        ],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        cwd=tmp_path,
        capture_output=True,
    )
    assert "There is no folder `Łódź ✗`." in done.stderr.decode()


def test_a_full_disk_and_a_file_open_in_excel_are_said_in_words():
    assert in_words(OSError(errno.ENOSPC, "No space left")).startswith("The disk is full")
    held = in_words(PermissionError(errno.EACCES, "Access is denied", ".week-1.csv.part"))
    assert "`week-1.csv`" in held and "open in Excel" in held

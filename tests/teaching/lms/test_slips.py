"""What a tired instructor does, and what they are told."""

import shutil
import subprocess
from dataclasses import replace

import pytest

from helpers.cli.scores import print_scores
from helpers.errors import UserError
from helpers.teaching.course import Course
from helpers.teaching.notes import note
from helpers.teaching.pipeline.grading import grade
from tests.small_course import UNIT, hand_in
from tests.support import read_rows
from tests.teaching.lms import downloads as sim

OVERRIDE = f'[units.{UNIT}]\noverrides.tvellori = {{ score = 3, reason = "Oral" }}\n'


def with_settings(course, text, encoding="utf-8"):
    (course.root / "course.toml").write_text(text, encoding=encoding)
    return Course(course.root)


def warnings_of(course):
    said = []
    grade(course, UNIT, warn=said.append)
    return " ".join(said)


@pytest.mark.parametrize("around", ["", "regression-course/"])
def test_the_students_download_is_not_taken_for_a_class(course, tmp_path, around):
    released = course.release(UNIT).iterdir()
    files = {f"release/{UNIT}/{path.name}": path.read_bytes() for path in released}
    files |= {"course/00-start.ipynb": "{}", "helpers/__init__.py": "", "README.md": ""}
    handout = sim.write_zip(tmp_path / "students.zip", {around + n: c for n, c in files.items()})
    with pytest.raises(UserError, match="is a copy of the course"):
        grade(course, UNIT, handout)
    assert not (course.root / "submitted").exists()

    inside = {f"ann/{around}{name}": content for name, content in files.items()}
    inside["bo/week-1.ipynb"] = sim.notebook(course, "bo")
    graded = grade(course, UNIT, sim.write_zip(tmp_path / "class.zip", inside))
    assert [row.student for row in graded.grades] == ["ann", "bo"]


def test_a_zip_in_place_of_the_roster_is_named(course, tmp_path):
    download = sim.write_zip(tmp_path / "submissions.zip", {"ann.ipynb": "{}"})
    with pytest.raises(UserError, match="is a zip, where the gradebook file is wanted"):
        grade(course, UNIT, sim.write_gradebook(tmp_path, "canvas"), roster=download)


def test_a_mistyped_student_can_be_taken_out(marked, tmp_path):
    grade(marked, UNIT)
    before = read_rows(marked.grades(UNIT))
    hand_in(marked, tmp_path / "resent", "tvelori")
    grade(marked, UNIT, tmp_path / "resent")
    shutil.rmtree(marked.submitted(UNIT, "tvelori"))
    assert "the work of `tvelori`" in warnings_of(marked)
    assert not list(marked.root.glob("*/tvelori/*"))
    assert warnings_of(marked) == ""
    assert read_rows(marked.grades(UNIT)) == before


@pytest.mark.parametrize(
    "line", ["extensions.Bo Chen = 2027-03-08", "due = 5/3/2027", "missing = “zero”"]
)
def test_a_line_that_is_not_toml_is_shown(course, line):
    with pytest.raises(UserError, match=f"The line is `{line}`.*quotation marks"):
        grade(with_settings(course, f"[units.{UNIT}]\n{line}\n"), UNIT)


def test_a_course_file_in_another_encoding_says_how_to_save_it(course):
    with pytest.raises(UserError, match="Save it again as UTF-8"):
        grade(with_settings(course, "# Zoë\n", "cp1252"), UNIT)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_course_file_with_names_is_pointed_out_until_git_leaves_it_alone(marked):
    def git(*arguments):
        subprocess.run(["git", *arguments], cwd=marked.root, check=True, capture_output=True)

    assert warnings_of(with_settings(marked, OVERRIDE)) == ""  # no repository
    git("init")
    assert warnings_of(with_settings(marked, "[late]\npercent_off = 5\n")) == ""
    named = with_settings(marked, OVERRIDE)
    assert "git does not ignore it" in warnings_of(named)
    git("add", "course.toml")
    (marked.root / ".gitignore").write_text("/course.toml\n", encoding="utf-8")
    assert "git rm --cached course.toml" in warnings_of(named)
    git("rm", "--cached", "course.toml")
    assert warnings_of(named) == ""


def test_the_terminal_names_who_changed_and_cuts_only_long_lists_of_repairs(marked, capsys):
    graded = grade(with_settings(marked, OVERRIDE), UNIT)
    notes = [
        note("unreadable", problem="@" * 300),
        *(note("renamed", file=f"Mended{n}") for n in range(30)),
    ]
    graded.grades[1] = replace(graded.grades[1], other_notes=notes)
    print_scores(graded)
    printed = capsys.readouterr().out
    assert "Changed: Tamsin Vellori (48201), 8 to 3" in printed
    assert printed.count("@") == 300
    assert printed.count("Mended") == 3
    assert "27 more repairs" in " ".join(printed.split())

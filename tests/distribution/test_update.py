"""`regcourse update`, with a small course in the place of the one that is installed."""

import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from helpers import bundled
from helpers.errors import UserError
from helpers.junk import contents
from helpers.teaching import storage
from helpers.teaching.course import Course
from helpers.teaching.distribution import original
from helpers.teaching.distribution.edition import edition
from helpers.teaching.distribution.update import update
from helpers.teaching.distribution.update_report import in_words
from helpers.teaching.pipeline.grading import grade
from helpers.teaching.release.publish import check_releases
from helpers.workspace.work_folder import refresh
from tests.small_course import UNIT, edit_exercises, edit_source, hand_in

LESSON, SOURCE = "course/lesson.ipynb", f"source/{UNIT}"


def write_lesson(course, first="# Means", code="x = 1\ny = 2\nz = 3", outputs=()):
    cells = [new_markdown_cell(first, id="a"), new_code_cell(code, id="b", outputs=list(outputs))]
    storage.write(course.root / LESSON, nbformat.writes(new_notebook(cells=cells)))


def lesson(course):
    return [cell.source for cell in nbformat.read(course.root / LESSON, 4).cells]


def outcomes(done):
    return {piece.name: piece.outcome.name for piece in done.pieces}


@pytest.fixture
def upstream(course, tmp_path, monkeypatch):
    write_lesson(course)
    newer = shutil.copytree(course.root, tmp_path / "newer")
    storage.replace_folder(course.root / original.FOLDER, original.course_files(course.root))
    monkeypatch.setattr(bundled, "ROOT", newer)
    return Course(newer)


def test_what_was_only_run_or_saved_on_windows_is_replaced_and_released(course, upstream):
    write_lesson(course, outputs=[new_output("stream", text="1")])
    declaration = course.source(UNIT) / "exercises.py"
    declaration.write_bytes(declaration.read_bytes().replace(b"\n", b"\r\n"))
    before = (course.root / LESSON).read_bytes()
    write_lesson(upstream, first="# Averages")
    edit_exercises(upstream, "decimals=1, points=2", "decimals=1, points=5")

    untouched = contents(course.root)
    planned = update(course, dry_run=True)
    assert contents(course.root) == untouched
    done = update(course)
    assert outcomes(done) == outcomes(planned) == {LESSON: "REPLACED", SOURCE: "REPLACED"}
    assert "      `spread` goes from 2 to 5 points." in in_words(done, dry_run=False)
    assert lesson(course)[0] == "# Averages" and check_releases(course) == [UNIT]
    assert (done.copies / "before" / LESSON).read_bytes() == before
    assert update(course).pieces == []


def test_edits_in_different_places_are_merged(course, upstream):
    write_lesson(course, first="# My means", code="x = 10\ny = 2\nz = 3")
    write_lesson(upstream, code="x = 1\ny = 2\nz = 30")
    edit_exercises(course, "This is the median.", "That is the median.")
    edit_exercises(upstream, "Mentions skew.", "Mentions the skew.")
    assert outcomes(update(course)) == {LESSON: "MERGED", SOURCE: "MERGED"}
    assert lesson(course) == ["# My means", "x = 10\ny = 2\nz = 30"]
    nbformat.validate(nbformat.read(course.root / LESSON, 4))
    declared = (course.source(UNIT) / "exercises.py").read_text()
    assert "That is the median." in declared and "Mentions the skew." in declared
    assert check_releases(course) == [UNIT]


@pytest.mark.parametrize(("choice", "title"), [("take", "# Ours"), ("keep", "# Mine")])
def test_a_clash_is_listed_until_the_instructor_chooses(course, upstream, choice, title):
    write_lesson(course, first="# Mine")
    write_lesson(upstream, first="# Ours")
    for _ in range(2):
        done = update(course)
        assert outcomes(done) == {LESSON: "CONFLICT"} and lesson(course)[0] == "# Mine"
    assert b"# Ours" in (done.copies / "new" / LESSON).read_bytes()
    update(course, **{choice: [LESSON]})
    assert lesson(course)[0] == title and update(course).pieces == []


def test_a_clean_merge_that_fails_the_gate_changes_nothing(course, upstream):
    edit_exercises(course, 'data["salary"].std()', 'data["salary"].var()')
    edit_source(upstream, lambda notebook: notebook.cells[0].update(source="# Week one"))
    before = contents(course.source(UNIT))
    done = update(course)
    assert (
        outcomes(done) == {SOURCE: "CONFLICT"} and "cannot be released" in done.pieces[0].remarks[0]
    )
    assert contents(course.source(UNIT)) == before


def test_a_unit_with_submissions_changes_only_when_it_is_named(course, upstream, tmp_path):
    hand_in(course, tmp_path / "in", "ann")
    grade(course, UNIT, tmp_path / "in")
    edit_exercises(upstream, "decimals=1, points=2", "decimals=1, points=5")
    before = course.grades(UNIT).read_bytes(), contents(course.source(UNIT))
    assert outcomes(update(course)) == {SOURCE: "IN_USE"}
    assert (course.grades(UNIT).read_bytes(), contents(course.source(UNIT))) == before

    done = update(course, take=[SOURCE])
    assert any("Scores may change" in line for line in in_words(done, dry_run=False))
    assert (done.copies / "before" / "gradebook.db").is_file()


def test_what_the_instructor_deleted_or_added_stays_so_and_new_pages_come(course, upstream):
    (course.root / LESSON).unlink()
    storage.write(course.root / "course" / "mine.md", "mine")
    write_lesson(upstream, first="# Averages")
    storage.write(upstream.root / "course" / "new.md", "new")
    assert outcomes(update(course)) == {"course/new.md": "ADDED"}
    assert contents(course.root / "course") == {"mine.md": b"mine", "new.md": b"new"}


def test_a_name_that_is_no_piece_changes_nothing(course, upstream):
    with pytest.raises(UserError, match=f"Did you mean `{SOURCE}`"):
        update(course, take=["sorce/week-1"])


def test_a_folder_made_by_the_first_version_gets_todays_files(tmp_path):
    first = original.read(tmp_path)
    for name, content in first.items():
        storage.write(tmp_path / name, content)
    kept = {name: content for name, content in first.items() if name.startswith("source/05")}
    storage.replace_folder(
        tmp_path / "source", {n.removeprefix("source/"): c for n, c in kept.items()}
    )
    done = update(
        Course(tmp_path),
        keep=[f"source/{p.name}" for p in bundled.ROOT.glob("source/[!.]*/") if p.name[:2] != "05"],
    )
    assert "CONFLICT" not in outcomes(done).values()
    for folder in ("course", "source/05-f-tests"):
        assert contents(tmp_path / folder) == contents(bundled.ROOT / folder)


@pytest.mark.parametrize("handed_out", ["before the edits", "after the edits"])
def test_an_instructors_edits_of_the_first_version_do_not_pass_for_the_students(
    tmp_path, handed_out
):
    root, work, name = tmp_path / "course", tmp_path / "work", "course/05-f-tests.ipynb"
    first = original.read(root)[name].decode()
    edited = nbformat.reads(first, 4)
    edited.cells[0].source += " We did this on Tuesday."
    edited.cells.insert(3, new_markdown_cell("Bring a calculator."))
    storage.write(root / name, nbformat.writes(edited))
    (root / "source").mkdir()
    students = edited if handed_out == "after the edits" else nbformat.reads(first, 4)
    students.cells.append(new_markdown_cell("My note"))
    storage.write(work / name, nbformat.writes(students))

    new_units = [f"source/{path.name}" for path in bundled.ROOT.glob("source/[!.]*/")]
    update(Course(root), take=[name], keep=new_units)
    files = edition(root).files
    refresh(work, files)
    kept = [cell.source for cell in nbformat.read(work / name, 4).cells]
    kept.remove("My note")
    assert kept == [cell.source for cell in nbformat.reads(files[name].decode(), 4).cells]
    assert not list(work.glob("course/*.json"))

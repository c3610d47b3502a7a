"""A week on each system: the download is graded, marked and exported."""

import zipfile

import pytest

from helpers.errors import UserError
from helpers.teaching.pipeline.export import export
from helpers.teaching.pipeline.grading import grade
from tests.small_course import UNIT
from tests.support import read_rows, regcourse
from tests.teaching.deciding import tick
from tests.teaching.lms import downloads as sim

STUDENTS = {
    "canvas": ["48201", "48202", "48203", "48204", "48205"],
    "moodle": [student.name for student in sim.CLASS],
    "blackboard": [student.login for student in sim.CLASS],
    "brightspace": [student.name for student in sim.CLASS],
}
PAGE_OF_THE_LATE_STUDENT = {
    "canvas": "núñezkestrelzoë_48202_9900402_feedback.ipynb",
    "moodle": "Zoë Núñez-Kestrel_310442_assignsubmission_file/feedback.html",
    "brightspace": "70402-288190 - Zoë Núñez-Kestrel - Oct 5, 2026 104 AM/feedback.html",
}


@pytest.mark.parametrize("system", STUDENTS)
def test_a_class_goes_from_the_download_back_into_the_gradebook(course, tmp_path, system):
    (course.root / "course.toml").write_text("[late]\npercent_off = 25\n" + sim.DUE)
    download = sim.write_zip(tmp_path / "download.zip", sim.class_download(course, system))
    gradebook = sim.write_gradebook(tmp_path, system)
    given, keys = gradebook.read_bytes(), STUDENTS[system]
    grade(course, UNIT, download, roster=gradebook)
    with pytest.raises(UserError, match=r"^4 answers are still to be marked\. Run"):
        export(course, UNIT, gradebook)
    if system == "moodle":
        (tmp_path / "other").mkdir()
        other = sim.write_gradebook(tmp_path / "other", system, sim.gradebook_rows(system, base=9))
        with pytest.raises(UserError, match="the worksheet of another assignment"):
            export(course, UNIT, other)
    for key in keys[:4]:
        tick(course, key, comment=f"Well put, {key}.")
    done = export(course, UNIT, gradebook, lms=system)

    rows = read_rows(course.grades(UNIT))
    assert {key: (row["status"], row["score"]) for key, row in rows.items()} == {
        keys[0]: ("graded", "8"),
        keys[1]: ("graded", "8"),
        keys[2]: ("repaired", "7.5"),
        keys[3]: ("repaired", "8"),
        keys[4]: ("missing", ""),
    }
    assert [rows[key]["recorded"] for key in keys] == ["8", "6", "7.5", "8", ""]
    assert [key for key in keys if "Late" in rows[key]["note"]] == [keys[1]]
    wanted, first = sim.gradebook_rows(system), 3 if system == "canvas" else 1
    for row, points in enumerate(["8.00", "6.00", "7.50", "8.00"], first):
        wanted[row][sim.COLUMN[system]] = points
    assert done.gradebook.read_bytes() == sim.as_bytes(wanted, **sim.SAVED_AS[system])
    assert gradebook.read_bytes() == given

    page = course.feedback(UNIT, keys[1]).read_text(encoding="utf-8")
    for words in ('class="score">6 ', "<li>Mentions skew.</li>", f"Well put, {keys[1]}."):
        assert words in page
    if system in ("blackboard", "brightspace"):
        assert [key for key in keys if "They wrote" in rows[key]["note"]] == [keys[1]]
        assert "My bus broke down." in rows[keys[1]]["note"]
        assert len(list(course.submitted(UNIT, keys[3]).glob(".attempts/*/*.ipynb"))) == 2
    if system == "blackboard":
        assert done.feedback is None
    else:
        with zipfile.ZipFile(done.feedback) as pages:
            assert len(pages.namelist()) == 4
            returned = pages.read(PAGE_OF_THE_LATE_STUDENT[system]).decode()
        assert returned == page or (system == "canvas" and f"Well put, {keys[1]}." in returned)


def test_the_commands_take_an_unpacked_download_and_say_what_they_left_out(marked, tmp_path):
    with zipfile.ZipFile(
        sim.write_zip(tmp_path / "a.zip", sim.class_download(marked, "canvas"))
    ) as z:
        z.extractall(tmp_path / "unpacked" / "submissions")
    gradebook = sim.write_gradebook(tmp_path, "canvas")
    said = regcourse("grade", UNIT, tmp_path / "unpacked", "--roster", gradebook, cwd=marked.root)
    assert "1 missing. 0 of 4 notebooks had to be run." in said.stdout
    assert "Changed" not in said.stdout
    assert f"grades/{UNIT}.html" in said.stdout
    said = regcourse("export", UNIT, "--lms", "canvas", "--gradebook", gradebook, cwd=marked.root)
    assert "4 grades in the column `Week 1 (7731)`." in said.stdout
    assert "Not entered (nothing handed in): Pia Marrow" in said.stdout

"""What we export, given to stand-ins that follow each vendor's rules for an import."""

import csv
import re
import zipfile
from pathlib import PurePosixPath

import nbformat
import pytest

from helpers.errors import UserError
from helpers.teaching.pipeline.export import export
from helpers.teaching.pipeline.grading import grade
from tests.small_course import UNIT
from tests.teaching.deciding import tick
from tests.teaching.lms import downloads as sim


def canvas_attaches(feedback, download):
    """The first two numbers in a name are the user and their upload, whose name the file gets."""

    def ids(name):
        return tuple(part for part in name.split("_") if part.isdigit())[:2]

    uploads = {ids(name): name.split(f"{ids(name)[1]}_")[1] for name in download}
    with zipfile.ZipFile(feedback) as archive:
        names = [name for name in archive.namelist() if not name.split("_")[-1].startswith("link")]
        return {ids(n)[0]: (uploads[ids(n)], archive.read(n)) for n in names if ids(n) in uploads}


def moodle_imports(worksheet, maximum):
    """A grade that is blank, zero, out of range or locked is skipped."""
    with worksheet.open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["Grade can be changed"] == "Yes"]
    given = {row["Identifier"].split()[1]: float(row["Grade"] or 0) for row in rows}
    return {number: points for number, points in given.items() if 0 < points <= maximum}


def moodle_attaches(feedback):
    """A folder's name has four or five parts between underscores: the second is the participant."""
    with zipfile.ZipFile(feedback) as archive:
        paths = map(PurePosixPath, archive.namelist())
        folders = (path.parts[0].split("_", 4) for path in paths if path.name[0] not in ".~")
        return [parts[1] for parts in folders if parts[2:4] == ["assignsubmission", "file"]]


def test_every_canvas_student_gets_a_file_that_opens_under_the_name_of_their_upload(
    marked, tmp_path
):
    (marked.root / "course.toml").write_text("[late]\npercent_off = 25")
    tick(marked, "48203", "Good <script>x</script>")
    said = []
    done = export(marked, UNIT, sim.write_gradebook(tmp_path, "canvas"), warn=said.append)
    attached = canvas_attaches(done.feedback, sim.class_download(marked, "canvas"))
    assert list(attached) == ["48201", "48202", "48203", "48204"]
    for (name, content), points in zip(attached.values(), [8, 6, 7.5, 8], strict=True):
        notebook = nbformat.reads(content.decode(), nbformat.NO_CONVERT)
        nbformat.validate(notebook)
        assert name.endswith(".ipynb") and f"## {points} out of 8" in notebook.cells[0].source
        assert not re.search(b"hush|<script", content)
    assert b"This is the median." in attached["48203"][1]
    assert re.search("Zoë Núñez-Kestrel.*Canvas takes its own off", " ".join(said))


@pytest.fixture
def on_moodle(course, tmp_path):
    (course.root / "course.toml").write_text('[grades]\nmissing = "zero"')
    grade(course, UNIT, sim.write_zip(tmp_path / "in.zip", sim.class_download(course, "moodle")))
    for student in sim.CLASS[:4]:
        tick(course, student.name.replace("'", ""))
    return course


def test_moodle_takes_every_grade_and_page_and_a_zero_is_pointed_out(on_moodle, tmp_path):
    rows, said = (
        [[cell.replace("8.00", "16.000") for cell in row] for row in sim.gradebook_rows("moodle")],
        [],
    )
    done = export(
        on_moodle,
        UNIT,
        sim.write_gradebook(tmp_path, "moodle", rows),
        rescale=True,
        warn=said.append,
    )
    imported = moodle_imports(done.gradebook, 16)
    assert imported == {"310441": 16, "310442": 16, "310443": 15, "310444": 16}
    assert sorted(moodle_attaches(done.feedback)) == list(imported)
    assert re.search("skip a grade of 0.*Pia Marrow", " ".join(said))
    assert re.match("first .*worksheet.*updating records.*then.*zip", done.system.upload_steps)

    rows[0][5] = "Scale"
    with pytest.raises(UserError, match="graded on a scale of words"):
        export(on_moodle, UNIT, sim.write_gradebook(tmp_path, "moodle", rows))


def test_blackboard_ultras_gradebook_keeps_the_number_that_an_upload_is_matched_on(
    marked, tmp_path
):
    rows = [[*row[:6], row[7]] for row in sim.gradebook_rows("blackboard")]
    given = tmp_path / "ultra.csv"
    given.write_bytes(sim.as_bytes(rows, "utf-8-sig", quoting=csv.QUOTE_ALL))
    done = export(marked, UNIT, given)
    header, *body = csv.reader(done.gradebook.read_text("utf-8-sig").splitlines())
    at = next(at for at, heading in enumerate(header) if heading.endswith("|552901"))
    assert {row[2]: row[at] for row in body}["j.ombray"] == "7.50"
    assert "Ultra" in done.system.upload_steps

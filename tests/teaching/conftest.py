import shutil

import pytest

from helpers.teaching.course import Course
from helpers.teaching.pipeline.grading import grade
from tests.small_course import UNIT
from tests.teaching.deciding import tick
from tests.teaching.lms.downloads import class_download, write_gradebook, write_zip


@pytest.fixture(scope="session")
def marked_once(released_once, tmp_path_factory):
    folder = tmp_path_factory.mktemp("canvas")
    course = Course(shutil.copytree(released_once.root, folder / "course"))
    download = write_zip(folder / "submissions.zip", class_download(course, "canvas"))
    for row in grade(course, UNIT, download, roster=write_gradebook(folder, "canvas")).grades:
        if row.to_mark:
            tick(course, row.student)
    return course


@pytest.fixture
def marked(marked_once, tmp_path):
    """The simulated class on Canvas, graded and marked: 8, 8 (late), 7.5, 8 and one missing."""
    return Course(shutil.copytree(marked_once.root, tmp_path / "course"))

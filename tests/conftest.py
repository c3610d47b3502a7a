import shutil
import sys

import matplotlib
import pytest

from helpers.teaching.course import Course
from tests.small_course import make_course

matplotlib.use("agg")  # on a laptop, a figure would open a window


@pytest.fixture(scope="session")
def released_once(tmp_path_factory):
    return make_course(tmp_path_factory.mktemp("small"))


@pytest.fixture
def course(released_once, tmp_path):
    """The small course, released, in a folder whose name has what patterns and URLs trip on."""
    return Course(shutil.copytree(released_once.root, tmp_path / "my course [2027]+"))


@pytest.fixture(autouse=True)
def no_figure_left_open():
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")

"""nbgrader's own Formgrader, whose buttons go through our pipeline."""

import shutil

import pytest

from helpers.teaching.course import Course
from helpers.teaching.marking.sheet import Entry, Sheet
from tests.small_course import UNIT, hand_in
from tests.support import read_scores

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture
def course(released_once, tmp_path):
    """Formgrader lists nothing in a folder whose path holds square brackets."""
    return Course(shutil.copytree(released_once.root, tmp_path / "my course"))


def test_the_autograde_button_gives_our_score_and_formgrader_shows_our_mark(lab, course, tmp_path):
    # Half of 1 for the named mistake, 0 of 2, and 3 of 3. Stock nbgrader would give all 6.
    wrong = {
        "mean_time_answer": 'mean_time = profs["time"].median()',
        "spread_answer": "spread = 1",
    }
    notebook = hand_in(course, tmp_path, "ann", **wrong)
    course.submitted(UNIT, "ann").mkdir(parents=True)
    notebook.rename(course.submitted(UNIT, "ann") / notebook.name)
    lab.start("jupyter-lab", cwd=course.root)
    page = lab.page
    page.route(lambda url: not url.startswith(lab.url), lambda route: route.abort())
    lab.visit("api/me")  # logs in, as opening JupyterLab does
    page.goto(f"{lab.url}/formgrader/manage_submissions/{UNIT}")

    page.locator("td.autograde a").click()
    told = page.locator(".modal-body").inner_text()
    assert "Successfully autograded" in told, told
    expect(page.locator("td.score")).to_have_text("3.5 / 8")
    assert read_scores(course.grades(UNIT)) == {"ann": 3.5}

    sheet = Sheet(course, UNIT)
    with sheet.deciding() as decisions:
        (answer,) = sheet.answers().values()
        answer.put(decisions, Entry(ticked=("skew",)))
    page.reload()
    expect(page.locator("td.score")).to_have_text("5.5 / 8")
    expect(page.locator("td.status")).to_have_text("graded")

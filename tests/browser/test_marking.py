"""Marking in a real browser: served by `regcourse mark`, in a packet, and in a notebook."""

import urllib.error
import urllib.request

import nbformat
import pytest

from helpers.teaching.marking.page import write_packets
from helpers.teaching.marking.sheet import Sheet
from helpers.teaching.pipeline.grading import grade
from tests.marking_course import graded_course, in_formgrader  # noqa: F401
from tests.small_course import UNIT, hand_in
from tests.support import read_rows, regcourse

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture
def course(graded_course):  # noqa: F811
    return graded_course


def open_answer(page, words):
    work = page.get_by_label("The student's answer")
    for _ in range(5):
        expect(work).not_to_contain_text("Loading")
        if words in work.inner_text():
            return
        page.get_by_role("button", name="Next", exact=True).click()
    raise AssertionError(f"no answer holds {words}")


def test_the_served_page_says_what_is_saved_and_loses_nothing(lab, course, tmp_path):
    page = lab.page
    page.on("dialog", lambda dialog: dialog.accept())
    lab.start("regcourse", "mark", UNIT, "--course", course.root, "--")
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(f"{lab.url}/mark", data=b"{}")
    assert "Gamma" not in urllib.request.urlopen(f"{lab.url}/mark").read().decode()
    lab.visit()
    status, points = page.locator("#status"), page.get_by_label("Points", exact=True)
    open_answer(page, "Beta")
    assert page.evaluate("window.ran") is None

    points.fill("7")
    page.get_by_role("button", name="Next", exact=True).click()
    expect(page.get_by_role("alert").filter(has_text="from 0 to 2")).to_be_visible()
    page.get_by_label("1. Mentions skew.").check()
    expect(points).to_have_value("1.5")
    expect(status).to_have_text("✓ Saved")
    assert in_formgrader(course, "student-bob") == (1.5, None)

    # The server stops answering. A comment is typed, and the page is reloaded from within its box.
    page.route("**/mark", lambda r: r.abort() if r.request.method == "POST" else r.continue_())
    page.get_by_label("Comment", exact=True).press_sequentially("Say which tail.")
    expect(status).to_have_text("! Not saved: 1")
    page.reload()
    expect(page.get_by_role("alert").filter(has_text="does not answer")).to_be_visible()
    page.unroute("**/mark")
    page.reload()
    expect(status).to_have_text("✓ Saved")
    assert in_formgrader(course, "student-bob") == (1.5, "Say which tail.")

    # Someone else marks the open answer first.
    open_answer(page, "Alpha")
    page.route("**/mark", lambda route: route.abort())
    page.get_by_label("The student's answer").click()
    page.keyboard.type("2a\n")
    in_formgrader(course, "student-ann", manual_score=1)
    page.unroute("**/mark")
    expect(page.get_by_role("alert").filter(has_text="Someone else")).to_be_visible()
    assert in_formgrader(course, "student-ann") == (1, None)
    page.get_by_role("button", name="Use mine").click()
    expect(status).to_have_text("✓ Saved")
    assert in_formgrader(course, "student-ann") == (0.5, "Say which tail.")

    page.get_by_label("Keys").focus()
    page.keyboard.type("12\n" + "3,5\n" * 4 + "1\n" * 4)
    expect(page.get_by_text("Every answer has a mark")).to_be_visible()
    hand_in(course, tmp_path / "late", "student-cat", why="Delta", plain="print(6 * 7)")
    grade(course, UNIT, tmp_path / "late")
    expect(page.locator("#progress")).to_contain_text("2 in all")

    page.get_by_role("button", name="Needs attention").click()
    case = page.get_by_role("region", name="student-eve")
    with page.expect_popup() as opened:
        case.get_by_role("link", name="Feedback page").click()
    expect(opened.value.get_by_text("Feedback for Evelyn Simulated")).to_be_visible()
    case.get_by_label("Total").fill("3")
    case.get_by_label("Reason").fill("Shown in person.")
    case.get_by_role("button", name="Give this total").click()
    expect(case.get_by_role("button", name="Reopen")).to_be_visible()
    grade(course, UNIT)
    scores = {student[-3:]: row["score"] for student, row in read_rows(course.grades(UNIT)).items()}
    assert (scores["ann"], scores["bob"], scores["eve"]) == ("9", "12", "3")


def test_a_packet_is_marked_offline_by_keyboard_alone_and_merged(page, course, tmp_path):
    (packet,) = write_packets(Sheet(course, UNIT), 1)
    page.context.set_offline(True)
    page.goto(packet.as_uri())
    for line in ("4", "10", "1=3", "1z", "1.5", "1,2", "=nan"):
        page.keyboard.type(f"{line}\n")
        expect(page.get_by_label("Keys")).to_have_value(line)
        expect(page.locator("#refusal")).not_to_be_empty()
    page.keyboard.type("12\n" * 3 + "2.5\n" * 2, delay=0)
    page.reload()
    expect(page.locator("#progress")).to_have_text("2 to mark here, 6 in all")
    page.keyboard.type("2.5\n" * 2 + "=1\n" * 4, delay=0)
    expect(page.get_by_text("Every answer has a mark")).to_be_visible()
    assert page.evaluate("window.ran") is None
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save the marks to a file").press("Enter")
    saved.value.save_as(tmp_path / "marks.json")

    said = regcourse("mark", UNIT, "--course", course.root, "--merge", tmp_path / "marks.json")
    assert "Took in 11 marks" in said.stdout
    scores = [row["score"] for row in read_rows(course.grades(UNIT)).values()]
    assert scores == ["9.5", "11.5", "11.5", "9.5", ""]


def test_in_a_notebook_the_keys_mark_and_do_not_reach_jupyterlab(lab, course):
    code = f"from helpers.teaching.marking.page import marking_page\n\nmarking_page({UNIT!r})"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, course.root / "mark.ipynb")
    lab.start("jupyter-lab", cwd=course.root)
    lab.open_notebook("mark.ipynb")
    lab.command("notebook:run-cell")
    page = lab.page.frame_locator("iframe[title=Marking]")
    open_answer(page, "Gamma")
    page.get_by_label("The student's answer").click()
    lab.page.keyboard.type("13\nab")
    expect(page.locator("#progress")).to_contain_text("2 to mark")
    expect(page.locator("#status")).to_have_text("✓ Saved")
    assert in_formgrader(course, "student-cat") == (0.5, None)
    assert lab.page.locator(".jp-Cell").count() == 1

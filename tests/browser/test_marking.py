"""An instructor's marking, in the page that `regcourse mark` opens."""

import pytest

from helpers.teaching.pipeline.grading import grade
from tests.small_course import UNIT, hand_in
from tests.support import read_rows

expect = pytest.importorskip("playwright.sync_api").expect
HOSTILE = '<img src="data:image/png," onerror="window.ran = 1"><script>window.ran = 1</script>'


def test_marks_by_mouse_and_keyboard_survive_a_reload_and_a_restart(lab, course, tmp_path):
    for student in ("student-ann", "student-bob", "student-cat"):
        hand_in(course, tmp_path / "in", student, why=f"A long tail. {HOSTILE}")
    hand_in(course, tmp_path / "in", "student-dan").write_text("", encoding="utf-8")
    grade(course, UNIT, tmp_path / "in")
    lab.start("regcourse", "mark", UNIT, "--course", course.root, "--")
    lab.visit()  # no cell is run
    page = lab.page.locator(".marking-page")
    tick, points = page.get_by_label("1. Mentions skew."), page.get_by_label("Points")
    comment, keys = page.get_by_placeholder("Comment."), page.get_by_label("Keys")

    points.fill("7")
    points.press("Enter")
    expect(page.get_by_role("alert").filter(has_text="from 0 to 2")).to_be_visible()
    tick.check()
    expect(points).to_have_value("2")
    comment.fill("Say which tail.")
    page.get_by_role("button", name="Next unmarked").click()
    expect(comment).to_have_value("")
    for left in (1, 0):  # the same line twice
        keys.press_sequentially("a=0.5")
        keys.press("Enter")
        expect(page.get_by_text(f"{left} to mark")).to_be_visible()
        expect(keys).to_have_value("")
    expect(keys).to_be_focused()
    assert "student-" not in page.inner_text()
    assert lab.page.evaluate("window.ran") is None

    page.get_by_role("tab", name="Needs attention (1)").click()
    page.get_by_label("Total").fill("3")
    page.get_by_label("Reason").fill("Shown in person.")
    page.get_by_role("button", name="Give this total").click()
    expect(page.get_by_role("tab", name="Needs attention (0)")).to_be_visible()

    # A new kernel knows only what the gradebook holds.
    lab.page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    lab.page.reload()
    expect(page.get_by_text("0 to mark")).to_be_visible()
    expect(tick).to_be_checked()
    expect(comment).to_have_value("Say which tail.")
    page.get_by_role("button", name="Next", exact=True).click()
    expect(points).to_have_value("0.5")

    grade(course, UNIT)
    rows = read_rows(course.grades(UNIT))
    assert sorted(row["why"] for row in rows.values()) == ["", "0.5", "0.5", "2"]
    assert "Say which tail." in course.feedback(UNIT, "student-bob").read_text(encoding="utf-8")

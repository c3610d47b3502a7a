"""The marking page, driven through its widgets as the browser drives them."""

import shutil
import threading
from dataclasses import replace

import ipywidgets as widgets
import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.api import Gradebook

from helpers.teaching.adapter import marks
from helpers.teaching.adapter.gradebook import database_url, open_gradebook
from helpers.teaching.course import Course
from helpers.teaching.marking.comments import CommentBank
from helpers.teaching.marking.page import marking_page
from helpers.teaching.marking.sheet import Pile, Sheet
from helpers.teaching.pipeline.grading import grade
from helpers.teaching.release.publish import release
from tests.small_course import (
    UNIT,
    cell,
    edit_exercises,
    edit_source,
    graded,
    hand_in,
    make_course,
)
from tests.support import read_rows, regcourse

RUBRIC = """RubricItem("skew", "Mentions skew.", 1.5), RubricItem("tail", "Names the tail.", 0.5),
    RubricItem("cause", "Claims a cause.", -1)"""
PROSE = {
    "student-ann": "Alpha: a long tail. I am STUDENT-ANN.",
    "student-bob": "Beta <script>alert(1)</script><img src=x onerror=alert(2)> $x^2$",
    "student-cat": "Gamma",
    "student-dan": "YOUR ANSWER HERE",
}


@pytest.fixture(scope="module")
def graded_once(tmp_path_factory):
    course = make_course(tmp_path_factory.mktemp("marking"), released=False)
    edit_exercises(course, 'RubricItem("skew", "Mentions skew.", 2)', RUBRIC)
    plain = graded(new_code_cell("print(1)"), "plain", grade=True, solution=True, points=4)
    plain.source = "### BEGIN SOLUTION\nprint(1)\n### END SOLUTION"
    task = graded(new_markdown_cell("Show off."), "show_off", task=True, locked=True, points=1)
    edit_source(course, lambda notebook: notebook.cells.extend([plain, task]))
    release(course)
    folder = tmp_path_factory.mktemp("handed-in")
    plot = 'spread = 123.4\nmine["salary"].plot.hist()'
    for student, prose in PROSE.items():
        own = {"spread_answer": plot} if student == "student-ann" else {}
        path = hand_in(course, folder, student, why=prose, plain="print(6 * 7)", **own)
        notebook = nbformat.read(path, 4)
        notebook.cells.append(new_markdown_cell("My party piece."))
        if student == "student-cat":
            cell(notebook, "student-id").source = 'STUDENT_ID = "your-id-here"'
        nbformat.write(notebook, path)
    hand_in(course, folder, "student-eve").write_text('{"cells": [', encoding="utf-8")
    grade(course, UNIT, folder)
    return course


@pytest.fixture
def course(graded_once, tmp_path):
    return Course(shutil.copytree(graded_once.root, tmp_path / "course"))


class Marker:
    def __init__(self, course):
        self.tabs = marking_page(UNIT, course.root).children[1]

    def visible(self, widget=None):
        widget = widget or self.tabs.children[self.tabs.selected_index]
        if widget.layout.display != "none":
            yield widget
            for child in getattr(widget, "children", ()):
                yield from self.visible(child)

    def __getitem__(self, label):
        return next(w for w in self.visible() if getattr(w, "description", "").startswith(label))

    def only(self, kind):
        return next(w for w in self.visible() if isinstance(w, kind))

    @property
    def html(self):
        return "\n".join(w.value for w in self.visible() if isinstance(w, widgets.HTML))

    def go_to(self, words):
        for _ in range(self["Answer"].max):
            if words in self.html:
                return self
            self["Next"].click()
        raise AssertionError(f"no answer holds {words}")

    def enter(self, line):
        self["Keys"]._handle_custom_msg({"event": "submit"}, [])
        self["Keys"].value = line

    def open_case(self, student):
        self.tabs.selected_index = 1
        self.only(widgets.Select).value = student


def stored(course, student, question="why"):
    """What Formgrader shows, read through nbgrader's own interface."""
    with Gradebook(database_url(course.gradebook)) as book:
        found = book.find_grade(question, UNIT, UNIT, student)
        comment = book.find_comment(question, UNIT, UNIT, student).manual_comment
        return found.manual_score, found.needs_manual_grade, comment


def type_in_formgrader(course, student, score):
    with Gradebook(database_url(course.gradebook)) as book:
        found = book.find_grade("why", UNIT, UNIT, student)
        found.manual_score, found.needs_manual_grade = score, False
        book.db.commit()


def read(course, what):
    with open_gradebook(course.gradebook, UNIT) as book:
        return what(book)


def test_ticks_and_comments_reach_nbgraders_tables(course):
    marker = Marker(course).go_to("Alpha")
    assert "3 to mark" in marker.html
    marker["1."].value = marker["2."].value = True
    marker.only(widgets.Textarea).value = "Well put."
    assert stored(course, "student-ann") == (2, False, "Well put.")
    assert read(course, marks.ticks) == {"student-ann": {"why": ["skew", "tail"]}}
    assert "2 to mark" in marker.html

    again = Marker(course).go_to("Alpha")
    assert [again[f"{key}."].value for key in "1230"] == [True, True, False, False]


def test_a_zero_is_a_decision_and_a_deduction_stops_at_zero(course):
    marker = Marker(course).go_to("Gamma")
    marker["1."].value = True
    marker["1."].value = False
    assert stored(course, "student-cat") == (None, True, None)
    marker["0."].value = True
    assert stored(course, "student-cat") == (0, False, None)
    marker["2."].value = marker["3."].value = True
    assert stored(course, "student-cat")[0] == 0
    assert not marker["0."].value


def test_the_keyboard_marks_the_pile_and_reuses_a_comment(course):
    marker = Marker(course).go_to("Alpha")
    marker.only(widgets.Textarea).value = "Name the tail."
    for line in ("13", "13a", "13 a"):
        marker.enter(line)
    for student in ("student-ann", "student-bob", "student-cat"):
        assert stored(course, student) == (0.5, False, "Name the tail.")
    assert stored(course, "student-dan") == (None, False, None)  # a blank is not queued
    assert "has a mark. Still to mark, under Question: plain, show_off." in marker.html


@pytest.mark.parametrize(
    ("box", "typed"),
    [("Points", text) for text in ("2.5", "-1", "nan", "inf", "two", "1e0", "<b>")]
    + [("Keys", text) for text in ("4", "10", "1=3", "1z", "1.5", "1,2")],
)
def test_a_bad_mark_is_refused_on_entry(graded_once, box, typed):
    marker = Marker(graded_once).go_to("Alpha")
    marker[box].value = typed
    marker["Next"].click()  # the click that left the box must not wipe the refusal
    assert 'role="alert"' in marker.html
    assert stored(graded_once, "student-ann") == (None, True, None)


def test_an_answer_comes_with_its_own_numbers_and_plot_and_no_name(graded_once):
    marker = Marker(graded_once).go_to("Alpha")
    assert "123.4" in marker.html and "Not right" in marker.html
    assert '<img src="data:image/png' in marker.html
    for _ in PROSE:
        assert "student-" not in marker.html.lower()
        marker["Next"].click()
    html = marker.go_to("Beta").html
    assert "<math" in html and "123.4" not in html
    assert "<script" not in html and "onerror" not in html


def test_cells_without_a_rubric_take_typed_points(course):
    marker = Marker(course)
    marker["Question"].value = "plain"
    assert "42" in marker.html
    for line in ("3,5", "3.5", "=3.5", "3.50"):
        marker.enter(line)
    assert {stored(course, student, "plain") for student in PROSE} == {(3.5, False, None)}
    marker["Question"].value = "show_off"
    assert "My party piece." in marker.html
    marker["Points"].value = "1"
    assert "3 to mark" in marker.html


def test_changed_points_change_the_marks_that_came_from_ticks(course):
    marker = Marker(course)
    for words in ("Alpha", "Beta", "Gamma"):
        marker.go_to(words)["1."].value = True
    marker["Points"].value = "1.25"
    type_in_formgrader(course, "student-bob", 0.25)
    edit_exercises(course, '"Mentions skew.", 1.5', '"Speaks of skew.", 1')
    marker["Next"].click()
    assert marker["1."].description == "1. Speaks of skew. (+1)"
    assert [stored(course, student)[0] for student in PROSE] == [1, 0.25, 1.25, None]
    assert set(read(course, marks.ticks)) == {"student-ann", "student-cat"}


def test_ticks_of_an_item_that_left_the_rubric_return_with_it(course):
    Marker(course).go_to("Alpha").enter("12")
    edit_exercises(course, '"tail"', '"tails"')
    assert "has left the rubric" in Marker(course).go_to("Alpha").html
    assert stored(course, "student-ann")[0] == 1.5
    edit_exercises(course, '"tails"', '"tail"')
    Marker(course)
    assert stored(course, "student-ann")[0] == 2


def test_a_second_marker_is_stopped_until_they_have_seen_the_first_mark(course):
    first, second = Marker(course).go_to("Alpha"), Marker(course).go_to("Alpha")
    first["1."].value = True
    second.only(widgets.Textarea).value = "My long comment."
    second["2."].value = True  # the click that left the comment box
    assert stored(course, "student-ann") == (1.5, False, None)
    assert "changed elsewhere" in second.html and "My long comment." in second.html
    assert second["1."].value and not second["2."].value
    second["I have seen this"].click()
    second["2."].value = True
    assert stored(course, "student-ann")[0] == 2


def test_of_markers_who_save_at_the_same_instant_exactly_one_wins(course):
    piles = [Pile(Sheet(course, UNIT), "why") for _ in range(4)]
    together, won = threading.Barrier(len(piles)), []

    def save(pile, score):
        together.wait()
        try:
            pile.save(replace(pile.mark, score=score, typed=True))
            won.append(score)
        except marks.Conflict:
            won.append(None)

    threads = [threading.Thread(target=save, args=(p, at / 2)) for at, p in enumerate(piles, 1)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(won) == len(piles)
    assert list(filter(None, won)) == [stored(course, piles[0].student)[0]]


def test_a_regrade_keeps_marks_and_queues_changed_prose_again(course, tmp_path):
    marker = Marker(course)
    marker.go_to("Alpha").enter("1")
    marker.go_to("Gamma")["2."].value = True
    hand_in(course, tmp_path / "late", "student-cat", why="Delta, a better answer.")
    edit_exercises(course, "decimals=2,", "decimals=1,")
    grade(course, UNIT, tmp_path / "late", warn=lambda text: None)
    assert stored(course, "student-ann") == (1.5, False, None)
    assert stored(course, "student-cat") == (0.5, True, None)

    marker["1."].value = True  # still looking at the old prose
    assert stored(course, "student-cat") == (0.5, True, None)
    assert "Delta" in marker.html and "has changed since it got this mark" in marker.html
    marker["I have seen this"].click()
    marker["Keep this mark"].click()
    assert stored(course, "student-cat") == (0.5, False, None)


def test_cases_are_listed_with_reasons_and_settled(course):
    marker = Marker(course)
    assert marker.tabs.titles[1] == "Needs attention (2)"
    marker.open_case("student-cat")
    assert "placeholder" in marker.html
    marker["Accept"].click()

    marker.open_case("student-eve")
    marker["Accept"].click()
    assert "no score to accept" in marker.html
    for total, reason, refusal in (("14", "Oral.", "from 0 to 13"), ("7", " ", "Give a reason")):
        marker["Total"].value, marker["Reason"].value = total, reason
        marker["Give this total"].click()
        assert refusal in marker.html
    marker["Reason"].value = "Shown in person."
    marker["Give this total"].click()
    found = {s: (case.score, case.reason) for s, case in read(course, marks.settlements).items()}
    assert found == {"student-cat": (None, ""), "student-eve": (7, "Shown in person.")}
    assert marker.tabs.titles[1] == "Needs attention (0)"
    marker["Reopen"].click()
    assert set(read(course, marks.settlements)) == {"student-cat"}


def test_a_zero_for_missing_work_lapses_when_the_work_comes_in(course, tmp_path):
    listed = [f"{student},Simulated {student[-3:]}" for student in [*PROSE, "student-fay"]]
    (tmp_path / "roster.csv").write_text("\n".join(["id,name", *listed]), encoding="utf-8")
    grade(course, UNIT, roster=tmp_path / "roster.csv")
    marker = Marker(course)
    marker.open_case("student-fay")
    marker["Total"].value, marker["Reason"].value = "0", "No word from them."
    marker["Give this total"].click()
    assert "Settled with a total of 0" in marker.html

    hand_in(course, tmp_path / "late", "student-fay", why="Epsilon, by Simulated Fay.")
    grade(course, UNIT, tmp_path / "late")
    assert read_rows(course.grades(UNIT))["student-fay"]["score"] == "6"
    assert "Epsilon, by [hidden]." in Marker(course).go_to("Epsilon").html


def test_a_settlement_is_not_overwritten_by_someone_who_has_not_seen_it(course):
    first, second = Marker(course), Marker(course)
    first.open_case("student-cat")
    second.open_case("student-cat")
    first["Accept"].click()
    second["Total"].value, second["Reason"].value = "0", "No id."
    second["Give this total"].click()
    assert "Someone else changed" in second.html
    assert read(course, marks.settlements)["student-cat"].score is None


def test_a_new_reason_reopens_a_case_and_an_entered_total_lapses_with_its_reason():
    accepted, entered = (marks.Settlement(("a", "b"), score, "") for score in (None, 0))
    assert [accepted.covers(now) for now in ("ab", "a", "abc")] == [True, True, False]
    assert [entered.covers(now) for now in ("ab", "a", "", "abc")] == [True, False, False, False]


def test_comments_keep_their_letters_as_more_are_written():
    bank, written = CommentBank(), ["Rare.", "Common.", "Common."]
    bank.update(written)
    assert bank.by_letter == {"a": "Common.", "b": "Rare."}
    written += ["Rare."] * 5
    for number in range(40):
        written.append(f"Only once {number}.")
        bank.update(written)
    assert (bank.by_letter["a"], bank.by_letter["b"]) == ("Common.", "Rare.")
    assert "Only once 39." in bank.by_letter.values()


def test_mark_says_what_to_do_before_anything_is_graded(released_once):
    done = regcourse("mark", UNIT, "--course", released_once.root, ok=False)
    assert f"regcourse grade {UNIT}" in done.stderr

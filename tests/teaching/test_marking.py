"""Marking, through the requests that the page sends and the files that a packet saves."""

import json
import re
import shutil
import threading
from itertools import permutations

import pytest

from helpers.errors import UserError
from helpers.teaching.course import Course
from helpers.teaching.marking.packets import merge
from helpers.teaching.marking.page import write_packets
from helpers.teaching.marking.requests import respond
from helpers.teaching.marking.sheet import Sheet
from helpers.teaching.pipeline.grading import grade
from tests.marking_course import graded_course, in_formgrader  # noqa: F401
from tests.small_course import UNIT, edit_exercises, hand_in
from tests.support import read_rows, regcourse

NO_MARK = {"ticked": None, "points": None, "comment": ""}


@pytest.fixture
def course(graded_course):  # noqa: F811
    return graded_course


class Marker:
    def __init__(self, course):
        self.sheet = Sheet(course, UNIT)
        self.look()

    def ask(self, **request):
        return json.loads(json.dumps(respond(self.sheet, {"key": self.sheet.key, **request})))

    def look(self, **request):
        response = self.ask(**request)
        self.page = self.page if "error" in response else response
        return response

    def view(self, answer):
        return self.ask(view=answer["id"], made_on=answer["made_on"])["html"]

    def answer(self, words, question="why"):
        answers = next(q["answers"] for q in self.page["questions"] if q["name"] == question)
        return next(answer for answer in answers if words in self.view(answer))

    def save(self, answer, **entry):
        """Give the reason for a refusal."""
        change = {"made_on": answer["made_on"], "seen": answer["entry"], "entry": NO_MARK | entry}
        return self.look(changes={answer["id"]: change})["refused"].get(answer["id"])

    def rule(self, *students, **ruling):
        cases = {case["student"]: case["state"] for group in self.page["cases"] for case in group}
        return self.look(ruling={"seen": {s: cases[s] for s in students}, **ruling}).get("error")


def exported(course, column="why"):
    grade(Course(course.root), UNIT)
    return {student[-3:]: row[column] for student, row in read_rows(course.grades(UNIT)).items()}


def test_marks_reach_formgrader_at_once_and_the_feedback_next(course):
    marker = Marker(course)
    marker.save(marker.answer("Alpha"), ticked=["skew", "tail"], comment="Well *put*.")
    marker.save(marker.answer("Beta"), ticked=["tail", "cause"])  # a deduction stops at 0
    assert in_formgrader(course, "student-ann") == (2, "Well *put*.")
    assert exported(course) == {"ann": "2", "bob": "0", "cat": "", "dan": "0", "eve": ""}
    assert "Well <em>put</em>." in course.feedback(UNIT, "student-ann").read_text(encoding="utf-8")


def test_what_is_not_a_mark_is_refused(course):
    marker = Marker(course)
    alpha = marker.answer("Alpha")
    assert "from 0 to 2" in marker.save(alpha, points=2.5)
    assert "from 0 to 2" in marker.save(alpha, points=-1)
    assert "`nothing`" in marker.save(alpha, ticked=["nothing"])
    assert in_formgrader(course, "student-ann") == (None, None)


def test_an_answer_comes_with_its_own_numbers_code_and_plot_and_no_name(course):
    marker = Marker(course)
    alpha = marker.view(marker.answer("Alpha"))
    assert "I am [hidden]. Regards, [hidden]." in alpha
    assert "123.4" in alpha and "Not right" in alpha and "hist" in alpha
    assert '<img src="data:image/png' in alpha
    beta = marker.view(marker.answer("Beta"))
    assert "<math" in beta and "123.4" not in beta and "<script" not in beta
    assert marker.answer("42", "plain") and marker.answer("My party piece.", "show_off")
    assert "student-" not in json.dumps(marker.page["questions"])


def test_the_page_shows_what_was_typed_in_formgrader_and_keeps_its_extra_credit(course):
    marker = Marker(course)
    marker.save(marker.answer("Alpha"), ticked=["skew"])
    in_formgrader(course, "student-ann", manual_score=1.25, extra_credit=1)
    marker.look()
    alpha = marker.answer("Alpha")
    assert alpha["entry"] == {"ticked": ["skew"], "points": 1.25, "comment": ""}
    assert "1 of extra credit" in alpha["remarks"][0]
    marker.save(alpha, ticked=["tail"])
    assert exported(course)["ann"] == "1.5"


def test_an_open_page_follows_an_edited_rubric_and_a_resubmission(course, tmp_path):
    marker = Marker(course)
    marker.save(marker.answer("Alpha"), ticked=["skew"])
    marker.save(marker.answer("Beta"), ticked=["skew"], points=1.25)
    marker.save(marker.answer("Gamma"), ticked=["tail"])
    gamma = marker.answer("Gamma")
    edit_exercises(course, '"Mentions skew.", 1.5', '"Mentions skew.", 1')
    assert marker.look()["questions"][0]["points"] == 1.5
    assert [in_formgrader(course, f"student-{s}")[0] for s in ("ann", "bob")] == [1, 1.25]

    hand_in(course, tmp_path / "late", "student-cat", why="Delta, a better answer.")
    grade(course, UNIT, tmp_path / "late")
    assert "answer has changed" in marker.save(gamma, ticked=["skew"])
    delta = marker.answer("Delta")
    assert delta["entry"] == NO_MARK and "it was given 0.5" in delta["remarks"][0]


def test_a_mark_is_saved_while_the_source_is_broken(course):
    marker = Marker(course)
    alpha = marker.answer("Alpha")
    edit_exercises(course, "ASSIGNMENT = ", "ASSIGNMENT = = ")
    assert marker.save(alpha, ticked=["skew"]) is None
    assert "exercises.py" in marker.page["out_of_date"]
    (course.source(UNIT) / "exercises.py").write_text(
        (course.source(UNIT) / "exercises.py").read_text().replace("= = ", "= ")
    )
    assert exported(course)["ann"] == "1.5"


def test_of_markers_who_save_at_the_same_instant_exactly_one_wins(course):
    markers = [Marker(course) for _ in range(4)]
    alpha, together, won = markers[0].answer("Alpha"), threading.Barrier(4), []

    def save(marker, points):
        together.wait()
        won.append(None if marker.save(alpha, points=points) else points)

    threads = [threading.Thread(target=save, args=(m, at / 2)) for at, m in enumerate(markers, 1)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    winners = list(filter(None, won))
    assert len(won) == 4 and winners == [in_formgrader(course, "student-ann")[0]]
    assert markers[0].save(alpha, points=winners[0]) is None  # as when a reply was lost


def test_cases_with_one_reason_are_settled_together_or_not_at_all(course):
    marker, other = Marker(course), Marker(course)
    groups = [[case["student"][-3:] for case in group] for group in marker.page["cases"]]
    assert groups == [["cat", "dan"], ["eve"]]
    assert "no score to accept" in marker.rule("student-cat", "student-eve", action="accept")
    assert "from 0 to 13" in marker.rule("student-eve", action="total", total=14, reason="Oral")
    assert "Give a reason" in marker.rule("student-eve", action="total", total=7, reason=" ")
    assert exported(course, "status")["cat"] == "needs-attention"

    assert marker.rule("student-cat", "student-dan", action="accept") is None
    assert marker.rule("student-eve", action="total", total=7, reason="Oral") is None
    assert "has changed" in other.rule("student-cat", action="total", total=0, reason="No id")
    assert "needs-attention" not in exported(course, "status").values()
    assert exported(course, "score")["eve"] == "7"
    marker.rule("student-dan", action="reopen")
    assert exported(course, "status")["dan"] == "needs-attention"
    assert (
        "no longer there"
        in marker.ask(student="student-eve", file="../../../gradebook.db")["error"]
    )


def sent_back(course, folder, marker_name, revision=1, **entries):
    """The file that a packet saves, for the answers that hold these words."""
    marker = Marker(course)
    marks = {
        answer["id"]: {
            "made_on": answer["made_on"],
            "entry": NO_MARK | entry,
            "out_of": 2,
            "revision": revision,
        }
        for words, entry in entries.items()
        for answer in [marker.answer(words)]
    }
    path = folder / f"{marker_name}-{revision}.json"
    path.write_text(
        json.dumps(
            {
                "format": 1,
                "unit": UNIT,
                "key": marker.sheet.key,
                "marker": marker_name,
                "marks": marks,
            }
        )
    )
    return path


def test_packets_share_the_unmarked_answers_and_hold_no_name_grade_or_source(course):
    marker = Marker(course)
    marker.save(marker.answer("Gamma"), ticked=["skew"], comment="A private remark.")
    write_packets(marker.sheet, 2)
    paths = write_packets(marker.sheet, 3)
    assert sorted(next(iter(paths)).parent.iterdir()) == list(paths)
    pages = [path.read_text(encoding="utf-8") for path in paths]
    given = [json.loads(re.search('id="given">(.*)</script>', page)[1]) for page in pages]
    ids = [list(each["packet"]["views"]) for each in given]
    assert list(map(len, ids)) == [3, 3, 4] and len(set().union(*ids)) == 10
    secrets = "student-|annabel|simulated|the model answer|hush-hush|not right|private remark|gamma"
    assert not re.findall(secrets, "".join(pages).lower())
    with pytest.raises(UserError, match="10 answers to mark, too few for 11"):
        write_packets(marker.sheet, 11)


def test_files_are_merged_in_any_order_and_twice_with_the_same_result(course, tmp_path):
    skew, tail = {"ticked": ["skew"]}, {"ticked": ["tail"]}
    files = [
        sent_back(course, tmp_path, "one", Alpha=skew | {"comment": "First thought."}, Beta=skew),
        sent_back(course, tmp_path, "one", 2, Alpha=tail, Beta=skew),
        sent_back(course, tmp_path, "two", Beta=tail, Gamma={"points": 1.75}),
    ]
    for at, order in enumerate(permutations(files)):
        copy = Course(shutil.copytree(course.root, tmp_path / f"copy-{at}"))
        sheet = Sheet(copy, UNIT)
        for path in order:
            merge(sheet, [path])
        again = merge(sheet, order)
        assert not again.taken and len(again.known) == 2
        assert again.problems == [
            "C1 of Robert Simulated (student-bob): the files give 1.5 (ticked: 1) and 0.5 "
            "(ticked: 2). It is left for you to mark."
        ]
        marks = [in_formgrader(copy, f"student-{s}") for s in ("ann", "bob", "cat")]
        assert marks == [(0.5, None), (None, None), (1.75, None)]
    assert len(Marker(copy).answer("Beta")["remarks"]) == 2


def test_a_merge_lists_what_has_changed_since_and_leaves_it_alone(course, tmp_path):
    skew = {"ticked": ["skew"]}
    file = sent_back(course, tmp_path, "one", Alpha=skew, Beta={"ticked": ["renamed"]}, Gamma=skew)
    in_formgrader(course, "student-ann", manual_score=0.25)
    hand_in(course, tmp_path / "late", "student-cat", why="Delta, a better answer.")
    grade(course, UNIT, tmp_path / "late")
    said = regcourse("mark", UNIT, "--merge", file, "--course", course.root).stdout
    assert "(student-ann): it was given 0.25 here, which stays. The files give 1.5" in said
    assert "(student-bob): The rubric no longer has the item `renamed`" in said
    assert "(student-cat): The answer has changed" in said and "Took in 0 marks" in said
    assert [exported(course)[s] for s in ("ann", "bob", "cat")] == ["0.25", "", ""]


def test_one_unusable_file_stops_the_whole_merge(course, tmp_path):
    sheet, good = Sheet(course, UNIT), sent_back(course, tmp_path, "one", Alpha={"points": 1})
    text = good.read_text()
    for name, content, cause in [
        ("cut.json", text[:40], "is damaged"),
        ("packet.html", "<!doctype html>", "is a packet"),
        ("other.json", text.replace(sheet.key, "0"), "another course"),
        ("newer.json", text.replace('"format": 1', '"format": 2'), "newer version"),
    ]:
        (tmp_path / name).write_text(content)
        with pytest.raises(UserError, match=cause):
            merge(sheet, [good, tmp_path / name])
    assert in_formgrader(course, "student-ann") == (None, None)


def test_mark_says_what_to_do_before_anything_is_graded(released_once):
    done = regcourse("mark", UNIT, "--course", released_once.root, ok=False)
    assert f"regcourse grade {UNIT}" in done.stderr

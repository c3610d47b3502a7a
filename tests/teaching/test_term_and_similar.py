"""What shows only across a class or a term: similar work, and `regcourse term`."""

import random
import re
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from helpers.teaching.course import Course
from helpers.teaching.grades import similarity
from helpers.teaching.grades.record import AnswerRecord, StudentRecord, UnitRecord
from helpers.teaching.grades.similarity import CODE, PROSE
from helpers.teaching.pages import similar
from helpers.teaching.pipeline import freshness
from helpers.teaching.pipeline.grading import grade
from helpers.teaching.roster import lateness
from helpers.teaching.term import page, summary
from tests import simulated_writing
from tests.marking_course import graded_course, in_formgrader  # noqa: F401
from tests.small_course import UNIT, edit_exercises, edit_source, hand_in
from tests.support import read_rows, regcourse
from tests.teaching import deciding

COPIED = """The meen is dragged upwards by a handfull of ancient professors who finished there
    doctorates before the flood, whereas the medium only cares about who stands in the middle <b>."""
MODEL = """Time since the degree is skewed to the right, and a few long careers pull the mean above
    the median, which depends only on the rank of each value."""
ODD_CODE = """def wobble(column):  # my own trick, squares first
    middle_bit = sum(list(column)) / len(list(column))
    leftovers = [(entry - middle_bit) * (entry - middle_bit) for entry in column]
    tally = 0
    for leftover in leftovers:
        tally = tally + leftover
    return (tally / (len(leftovers) - 1)) ** 0.5
the_pay = mine.loc[:, "salary"].astype(float).tolist()
spread = round(wobble(the_pay), 4)"""


def test_the_report_shows_copies_and_pasted_solutions_and_nothing_else(
    course, tmp_path, monkeypatch
):
    edit_source(course, lambda notebook: notebook.cells[-1].update(source=MODEL))
    marked = '### BEGIN SOLUTION\nspread = mine["salary"].std()\n### END SOLUTION'
    work = {
        "ann": {"why": COPIED, "spread_answer": ODD_CODE},
        "bob": {"why": COPIED.replace("ancient", "old"), "spread_answer": ODD_CODE},
        "cat": {"why": MODEL, "spread_answer": marked},
        "dan": {"why": "The distribution has a long tail on the right."},
        "eve": {"why": "The distribution has a long tail on the right."},
    }
    for student, sources in work.items():
        hand_in(course, tmp_path / "in", student, **sources)
    graded = grade(course, UNIT, tmp_path / "in")
    found = similar.similar_work(course, graded.outline, graded.grades)
    assert {(each.is_code, each.of_solution, *each.students) for each in found} == {
        (False, False, "ann", "bob"), (True, False, "ann", "bob"), (False, True, "cat"), (True, True, "cat"),
    }  # fmt: skip
    report = course.grades(UNIT).with_suffix(".html")
    assert "handfull of </mark>old <mark>professors" in report.read_text(encoding="utf-8")
    assert "&lt;b&gt;" in report.read_text(encoding="utf-8")
    assert {(g.status, g.score, g.note) for g in graded.grades} == {("graded", 6, "To mark: C1.")}

    with monkeypatch.context() as patch:  # with nothing changed, nothing is compared again
        patch.delattr(similarity, "alike")
        grade(course, UNIT)
    shutil.rmtree(course.submitted(UNIT, "bob"))
    grade(course, UNIT)
    assert "handfull" not in report.read_text(encoding="utf-8")


def test_an_honest_class_raises_nothing_and_an_essay_that_many_share_does():
    chance = random.Random(1)
    essays = [simulated_writing.essays(chance) for _ in range(120)]
    code = {
        str(n): CODE.runs("\n".join(simulated_writing.code(chance).values())) for n in range(120)
    }
    assert similarity.alike(code, set(), CODE) == []
    for name in essays[0]:
        texts = {str(n): PROSE.runs(each[name]) for n, each in enumerate(essays)}
        assert similarity.alike(texts, set(), PROSE) == []
    ring = {f"ring-{n}": PROSE.runs(f"{COPIED} {MODEL}") for n in range(25)}
    assert similarity.alike(texts | ring, set(), PROSE) == [list(ring)]
    assert similarity.alike(texts | ring, set(ring["ring-0"]), PROSE) == []


def test_term_grades_again_exactly_when_something_has_changed(graded_course, tmp_path, monkeypatch):  # noqa: F811
    course, graded = graded_course, []
    monkeypatch.setattr(
        page, "grade", lambda *given, **named: graded.append(grade(*given, **named))
    )

    def term(student):
        graded.clear()
        page.write_term(Course(course.root))
        page.write_term(Course(course.root))
        return read_rows(course.grades("term"))[f"student-{student}"][UNIT], len(graded)

    assert term("ann")[0] == "4" and term("ann") == ("4", 0)  # 1 + 0 + 3
    deciding.tick(course, "student-ann")
    assert term("ann") == ("5.5", 1)
    in_formgrader(course, "student-ann", manual_score=2)
    assert term("ann") == ("6", 1)
    edit_exercises(course, "decimals=1, points=2", "decimals=1, points=4")
    assert term("bob") == ("8", 1)
    notebook = hand_in(course, tmp_path, "student-eve")
    shutil.copy(notebook, course.submitted(UNIT, "student-eve"))
    assert term("eve") == ("8", 1)

    due = datetime.now(UTC) + timedelta(days=3)
    (course.root / "course.toml").write_text(
        f'[units.{UNIT}]\nmissing = "zero"\ndue = {due.isoformat()}'
    )
    shutil.rmtree(course.submitted(UNIT, "student-eve"))
    assert term("eve") == ("", 1)

    class NextWeek(datetime):
        @classmethod
        def now(cls, tz=None):
            return due + timedelta(days=4)

    for module in (freshness, lateness):
        monkeypatch.setattr(module, "datetime", NextWeek)
    assert term("eve") == ("0", 1)


def test_the_terms_files_go_when_a_grade_changes_but_an_edited_one_is_kept(graded_course):  # noqa: F811
    course, table = graded_course, graded_course.grades("term")
    regcourse("term", "--course", course.root)
    assert re.search(
        r"Annabel Simulated.*?67%\*", table.with_suffix(".html").read_text(encoding="utf-8")
    )  # 4 of 6
    assert read_rows(table)["student-ann"]["unfinished"] == UNIT
    grade(course, UNIT)
    table.write_text("my own sums")
    deciding.tick(course, "student-ann")
    grade(course, UNIT)
    assert [path.name for path in table.parent.glob("term*")] == ["term-edited-1.csv"]


def test_term_says_what_to_do_before_anything_is_graded(released_once):
    assert "regcourse grade" in regcourse("term", "--course", released_once.root, ok=False).stderr


def test_who_is_behind_and_on_what():
    def row(points):
        if points is None:
            return StudentRecord(status="missing", score=None, max_score=10, recorded=None)
        answer = AnswerRecord(
            points=points,
            out_of=10,
            idea="slope",
            outcome="wrong",
            mistake="sign" if points == 7 else None,
        )
        return StudentRecord(
            status="graded", score=points, max_score=10, recorded=points, answers={"q": answer}
        )

    term = {
        "steady": [9, 9, 9, 9, 9], "also": [9, 9, 9, 9, 9], "third": [9, 9, 9, 9, 9],
        "low": [5, 5, 5, 4, 6], "fell": [10, 10, 7, 7, 7], "gone": [9, 9, 9, None, None],
        "once": [7, 9, 9, None, 9],
    }  # fmt: skip
    records = {
        f"u{at}": UnitRecord(students={s: row(p[at]) for s, p in term.items()}) for at in range(5)
    }
    (idea,) = summary.ideas(records)
    assert idea.mastery == pytest.approx((0.9 * 4 + 0.5 + 0.82 + 0.85) / 7) and idea.is_thin
    behind = {each.student: each for each in summary.falling_behind(records, term, [idea])}
    assert list(behind) == ["gone", "low", "fell"]
    assert behind["gone"].missing == ["u3", "u4"] and behind["low"].weak == [("slope", 0.5, 5)]
    assert behind["fell"].fall == pytest.approx(0.3)
    (mistake,) = summary.persistent_mistakes(records)
    assert (mistake.made, mistake.again) == (2, {"fell": ["u2", "u3", "u4"]})
    # Wilson's interval for 8 of 10 is .4902 to .9433.
    eight_of_ten = summary.Idea("", {str(n): [n < 8] for n in range(10)}, 2, [])
    assert eight_of_ten.interval == pytest.approx((0.4902, 0.9433), abs=1e-4)

"""The class report, on classes whose results are written out here."""

import re
from html import unescape

import pytest

from helpers.checking import Verdict
from helpers.checking.answers.number import Number
from helpers.teaching.autograde.results import QuestionResult, Result
from helpers.teaching.course import folder_name
from helpers.teaching.grades.student_grade import StudentGrade
from helpers.teaching.notes import note
from helpers.teaching.pages.class_statistics import histogram
from helpers.teaching.pages.report import write_report
from helpers.teaching.roster.class_list import StudentDetails
from helpers.teaching.unit import Unit
from tests.small_course import UNIT

# Points for mean_time (of 1), spread (2), double (3) and why (2).
POINTS = [(1, 2, 3, 2), (1, 2, 3, 0), (1, 0, 3, 1), (0, 2, 0, 1), (1, 0, 0, 0), (0, 0, 0, 2)]


@pytest.fixture
def unit(course):
    return Unit(course, UNIT)


def graded(unit, student, points=(0, 0, 0, 0), notes=(), **answers):
    questions = {
        name: answers.get(name) or QuestionResult(score=score, prose="Words.")
        for name, score in zip(unit.questions, points, strict=False)
    }
    result = Result(attempt="a", questions=questions, notes=notes)
    return StudentGrade(unit.outline, folder_name(student), result)


def gave(value, mistake=None):
    verdict = Verdict(
        outcome="mistake" if mistake else "wrong", message=f"Not the {mistake}.", mistake=mistake
    )
    return QuestionResult(score=0, verdict=verdict, answer=Number(value=value))


def page(unit, rows):
    return write_report(unit.course, unit.outline, rows).read_text(encoding="utf-8")


def words(html, start="<body>", end="</body>"):
    part = html.split(start)[1].split(end)[0]
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", part)).split())


def item(html, name):
    return words(html, f'<g id="item-{name}">', "</g>")


def test_difficulty_and_discrimination_agree_with_r(unit):
    html = page(unit, [graded(unit, f"s{at}", points) for at, points in enumerate(POINTS)])
    # From R: colMeans(x) / c(1, 2, 3, 2), and cor(x[, j], rowSums(x[, -j])).
    expected = ["67% .32", "50% .26", "50% .53", "50% −.09"]
    for name, figures in zip(unit.questions, expected, strict=True):
        assert item(html, name).endswith(figures)
    assert "Median 4 of 8" in words(html)


def test_untouched_notebooks_and_half_marked_prose_do_not_bend_the_statistics(unit):
    rows = [graded(unit, f"s{at}", (*points[:3], None)) for at, points in enumerate(POINTS)]
    rows[0] = graded(unit, "s0", POINTS[0])
    blank = QuestionResult(score=0, prose="")
    rows += [graded(unit, "blank", **dict.fromkeys(unit.questions, blank))]
    html = page(unit, rows)
    assert item(html, "why").endswith("5 to mark")
    assert item(html, "double").endswith("50% .60")  # from R, on the first three columns
    assert "Scores so far" in html and "the 6 who attempted" in html


def test_mistakes_are_counted_and_shared_wrong_answers_found_in_part_a_only(unit):
    part_a = [gave(6, "median")] * 3 + [gave(-6.79, "sign"), gave(7.5), gave(7.5013), gave(9)]
    rows = [graded(unit, f"s{at}", mean_time=a, spread=gave(55)) for at, a in enumerate(part_a)]
    html = page(unit, rows)
    named = words(html, "named mistakes</h3>", "<h3>")
    assert re.search(r"3 of 7 A1.* median Not the median\. 1 of 7 A1.* sign", named)
    unnamed = words(html, "no mistake names</h3>", "</table>")
    assert unnamed.endswith("Their answer 2 of 7 A1. The mean of time 7.50")


def test_who_needs_attention_comes_first_and_their_text_stays_text(unit):
    hostile = '<script>alert("x")</script> #1?'
    rows = [
        graded(
            unit, hostile, points=(), notes=(note("unreadable", problem="`<img src=x>` is cut."),)
        ),
        graded(unit, "mended", notes=(note("renamed", file="hw"),)),
    ]
    html = page(unit, rows)
    first = words(html, "Who needs attention", "What to teach again")
    assert f"{hostile} <img src=x> is cut. It must be handed in again. – / 8" in first
    assert "mended The notebook was found as hw" in first
    assert "<script" not in html and "<img" not in html
    assert all(
        re.fullmatch(r"\.\./feedback/[\w%/.-]+", to) for to in re.findall('href="(.*?)"', html)
    )


def test_missing_students_are_named_and_not_counted_as_zeros(unit):
    absent = StudentGrade(unit.outline, "s9", details=StudentDetails("O'Néill <b>", missing=True))
    html = page(unit, [graded(unit, "s0", POINTS[0]), absent])
    assert "1 handed in, 1 missing" in words(html) and "Median 8 of 8" in words(html)
    assert "Nothing handed in: O'Néill <b> (s9)" in words(html) and "feedback/s9" not in html


@pytest.mark.parametrize("size", [0, 1, 6])
def test_a_tiny_or_uniform_class_gets_no_made_up_figure(unit, size):
    html = page(unit, [graded(unit, f"s{at}", POINTS[0]) for at in range(size)])
    assert "<circle" not in html and not re.search(r"\b(nan|inf|None)\b(?!\.)", html)


def test_the_histogram_counts_everyone_once():
    assert histogram([0, 0.4, 0.5, 3, 4], 3) == (1, [2, 1, 0, 1, 1])  # extra credit goes past 3
    width, counts = histogram([0, 52, 100], 100)
    assert (width, len(counts), counts[10], sum(counts)) == (5, 21, 1, 3)

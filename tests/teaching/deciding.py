"""A marker's decisions, made as the marking page and Formgrader make them."""

from contextlib import contextmanager

from nbgrader.api import Gradebook

from helpers.teaching.adapter.gradebook import database_url, open_gradebook
from helpers.teaching.autograde.results import read_result
from helpers.teaching.course import Course
from helpers.teaching.grades.decisions import Decisions, Mark, Settlement
from helpers.teaching.pipeline.grading import grade
from tests.small_course import UNIT


def grades(course, source=None, unit=UNIT, **options):
    """Grade with the course file as it is now, and give each student's grade."""
    options = {"warn": lambda text: None, "way": "run" if source else "as before"} | options
    return {row.student: row for row in grade(Course(course.root), unit, source, **options).grades}


@contextmanager
def _decisions(course, unit):
    with open_gradebook(course.gradebook, unit) as tables:
        decisions = Decisions(tables)
        decisions.take_in_formgrader()
        yield decisions


def mark(course, student, question="why", unit=UNIT, **fields):
    result, cell = read_result(course, unit, student), f"{unit}/{question}"
    made = Mark(made_on=result.answer_digests[cell], attempt=result.attempt, **fields)
    with _decisions(course, unit) as decisions:
        decisions.put_mark(student, cell, made)


def tick(course, student, comment=""):
    """Tick the one item of the small course's essay, worth 2 points."""
    mark(course, student, ticked=("skew",), comment=comment)


def settle(course, student, total=None, reason="", unit=UNIT):
    row = grades(course, unit=unit)[student]
    made = Settlement(
        reasons=row.reason_codes, work=row.work, total=total, out_of=row.max_score, reason=reason
    )
    with _decisions(course, unit) as decisions:
        decisions.put_settlement(student, made)


def in_formgrader(course, student, score, comment=None, question="why"):
    with Gradebook(database_url(course.gradebook)) as book:
        row = book.find_grade(question, UNIT, UNIT, student)
        row.manual_score, row.needs_manual_grade = score, False
        if comment is not None:
            book.find_comment(question, UNIT, UNIT, student).manual_comment = comment
        book.db.commit()

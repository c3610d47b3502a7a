"""The class report: who needs attention, what to teach again, and how the questions did."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

import numpy as np

from helpers.teaching import storage
from helpers.teaching.course import Course, shown_id
from helpers.teaching.grades.student_grade import StudentGrade
from helpers.teaching.outline import Outline
from helpers.teaching.pages import class_statistics, templates
from helpers.teaching.pages.similar import similar_work


def write_report(course: Course, unit: Outline, grades: Sequence[StudentGrade]) -> Path:
    """Write `grades/<unit>.html`, one page that needs no network."""
    # Untouched notebooks would make every question look harder, and more discriminating.
    took_part = [row for row in grades if class_statistics.attempted(row)]
    scores = [score for row in took_part if (score := row.score) is not None]
    out_of = unit.points

    def feedback_link(student: str) -> str:
        return "../" + quote(
            course.feedback(unit.name, student).relative_to(course.root).as_posix()
        )

    page = templates.get_template("report.html").render(
        unit=unit,
        handed_in=[row for row in grades if row.status != "missing"],
        missing=[row for row in grades if row.status == "missing"],
        attention=[row for row in grades if row.status == "needs-attention"],
        noted=[row for row in grades if row.status in ("graded", "repaired") and row.notes],
        mistakes=class_statistics.named_mistakes(unit, took_part),
        unnamed=class_statistics.unnamed_answers(unit, took_part),
        items=class_statistics.items(unit, took_part),
        similar=similar_work(course, unit, grades),
        by_student={row.student: row for row in grades},
        scores=scores,
        out_of=out_of,
        quartiles=np.quantile(scores, [0.25, 0.5, 0.75]).tolist() if scores else None,
        histogram=class_statistics.histogram(scores, out_of),
        titles={name: question.title for name, question in unit.questions.items()},
        shown_id=shown_id,
        feedback_link=feedback_link,
    )
    path = course.grades(unit.name).with_suffix(".html")
    storage.write(path, page)
    return path

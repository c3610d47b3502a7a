"""A student's feedback page: the grade, each verdict in words, and their own work."""

from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from helpers.messages import counted
from helpers.notebook.cards import LOOKS, Look
from helpers.teaching import cells, storage
from helpers.teaching.cells import Node
from helpers.teaching.course import Course, shown_id
from helpers.teaching.grades.student_grade import StudentGrade
from helpers.teaching.outline import Question
from helpers.teaching.pages import templates

FINAL_LOOKS = LOOKS | {
    "mistake": replace(LOOKS["mistake"], words="Not right"),
    "wrong": replace(LOOKS["wrong"], words="Not right"),
    "unattempted": replace(LOOKS["unattempted"], words="Not answered"),
    "partly": replace(LOOKS["malformed"], sign="◐", words="Partly right"),
    "to_mark": replace(LOOKS["recorded"], sign="…", words="To be marked"),
    "marked": replace(LOOKS["recorded"], words="Marked"),
}


@dataclass(frozen=True)
class Row:
    """One question on the page."""

    title: str
    look: Look
    points: float | None
    out_of: float
    answer: str
    message: str
    advice: str
    comment: str
    ticked: list[str]


def write_feedback(course: Course, grade: StudentGrade) -> str:
    """Write the page, unless the one there is still true. Give the digest of what it says."""
    said = {
        "title": grade.outline.title,
        "student": grade.name or shown_id(grade.student),
        "headline": headline(grade),
        "notes": [note.text for note in grade.notes if not note.private],
        "rows": question_rows(grade),
        "comments": {cell: mark.comment for cell, mark in sorted(grade.marks.items())},
        "saved": grade.result.saved,
    }
    path, stamps = course.feedback(grade.outline.name, grade.student), grade.upload.exchange_files
    digest = storage.digest(repr(said), grade.result.notebooks_digest, stamps)
    seal = f"<!-- {digest} {storage.code_digest()} -->\n"
    if not _ends_with(path, seal):
        from helpers.teaching.pages import rendering  # slow to import

        template = templates.get_template("feedback.html")
        html = template.render(
            **said, notebooks=graded_notebooks(course, grade), cells=cells, render=rendering
        )
        page = f"{html}\n{seal}".encode(errors="replace")
        # nbgrader's exchange returns a page under the name of each notebook that was handed in.
        handed_in = (
            course.submitted(grade.outline.name, grade.student).glob("*.ipynb") if stamps else ()
        )
        files = {str(PurePosixPath(file.name).with_suffix(".html")): page for file in handed_in}
        files |= {name: text.encode() for name, text in stamps.items()}
        files.pop(path.name, None)
        storage.replace_folder(path.parent, files | {path.name: page})
    return digest


def _ends_with(path: Path, seal: str) -> bool:
    if not path.exists():
        return False
    with path.open("rb") as page:
        page.seek(max(0, path.stat().st_size - len(seal)))
        return page.read() == seal.encode()


def graded_notebooks(course: Course, grade: StudentGrade) -> dict[str, list[Node]]:
    """The cells of each notebook as it was graded, without the list of progress."""
    folder = course.autograded(grade.outline.name, grade.handed_in_by)
    paths = (folder / notebook.file_name for notebook in grade.outline.notebooks)
    return {
        path.stem: [c for c in cells.read_notebook(path).cells if c.source.strip() != "progress()"]
        for path in paths
        if path.exists()
    }


def headline(grade: StudentGrade) -> tuple[str, str]:
    """The grade that is recorded, and the words after it."""
    if grade.recorded is None:
        return "Excused" if grade.details.excused else "Not scored yet", ""
    words = f"out of {round(grade.outline.points, 2):g} points"
    if grade.penalty:
        words += f", after a late penalty of {grade.penalty:g}"
    if grade.to_mark:
        words += f", with {counted(len(grade.to_mark), 'answer')} still to be marked"
    return f"{grade.recorded:g}", words


def question_rows(grade: StudentGrade) -> dict[str, Row]:
    """By the place of each question's cell."""
    questions = grade.outline.questions.values()
    return {q.place: _row(grade, q) for q in questions if q.name in grade.result.questions}


def summary(grade: StudentGrade) -> list[str]:
    """The page's grade, verdicts and comments as lines of text."""
    lines = [" ".join(headline(grade)).strip() + "."]
    lines += [note.text for note in grade.notes if not note.private]
    for row in question_rows(grade).values():
        points = "" if row.points is None else f" {row.points:g} of {row.out_of:g}."
        said = [f"{row.title}:{points}", row.message, row.advice, *row.ticked, row.comment]
        lines.append(" ".join(filter(None, said)))
    return [line.replace("`", "") for line in lines]


def _row(grade: StudentGrade, question: Question) -> Row:
    result, mark = grade.result.questions[question.name], grade.mark_on(question.name)
    verdict, form = result.verdict, grade.outline.forms.get(question.name)
    if grade.hand_score(question.name) is not None:
        state = "marked"
    elif verdict:
        state = "partly" if 0 < verdict.credit < 1 else verdict.outcome
    else:
        state = "to_mark" if result.score is None else "unattempted"
    answer = (
        result.answer if result.answer and result.answer.kind not in ("blank", "unusable") else None
    )
    ticked = (mark and mark.ticked) or ()
    return Row(
        title=question.title,
        look=FINAL_LOOKS[state],
        points=grade.points[question.name],
        out_of=question.points,
        answer=answer.text(form) if answer and form else "",
        message=verdict.message if verdict else "",
        advice=_advice(question) if verdict and verdict.outcome in ("mistake", "wrong") else "",
        comment=mark.comment if mark else "",
        ticked=[line.text for line in question.rubric if line.name in ticked],
    )


def _advice(question: Question) -> str:
    if not (question.idea and question.taught_in):
        return ""
    lesson = f"lesson {question.taught_in.lstrip('0')}"
    where = f"“{question.section}” in {lesson}" if question.section else lesson
    return f'To learn this, read {where}. Then run `practice("{question.idea}")`.'

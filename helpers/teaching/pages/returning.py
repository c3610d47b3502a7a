"""Feedback as the kind of file that an LMS will return to the student."""

import io
import re
import zipfile
from typing import Any

from helpers.teaching import cells
from helpers.teaching.course import Course
from helpers.teaching.grades.student_grade import StudentGrade
from helpers.teaching.pages.feedback import Row, graded_notebooks, headline, question_rows, summary

# Outputs that any notebook viewer shows without running a script.
INERT = ("text/plain", "image/png", "image/jpeg")


def feedback_file(course: Course, grade: StudentGrade, ending: str) -> bytes | None:
    """None for a kind of file that we cannot write."""
    page = course.feedback(grade.outline.name, grade.student)
    if ending == ".html":
        return page.read_bytes()
    if ending == ".ipynb":
        return cells.notebook_bytes(_notebook(course, grade))
    if ending in (".txt", ".py", ".md", ".json"):
        return "\n\n".join(summary(grade)).encode(errors="replace")
    if ending == ".zip":
        with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
            archive.write(page, "feedback.html")
        return content.getvalue()
    return None


def _notebook(course: Course, grade: StudentGrade) -> dict[str, Any]:
    """The grade and a table of the questions, then the work with each verdict in place."""
    rows = question_rows(grade)
    table = [
        f"| {_text(r.title)} | {r.look.sign} {r.look.words} | {_points(r)} |" for r in rows.values()
    ]
    made = [
        _markdown(
            f"# Feedback: {_text(grade.outline.title)}",
            f"## {' '.join(headline(grade))}",
            *(_text(note.text) for note in grade.notes if not note.private),
            "\n".join(["| Question | Result | Points |", "|:--|:--|--:|", *table]) if table else "",
            "Your work follows, with the feedback below each answer. You need not run anything."
            if table
            else "",
        )
    ]
    for name, notebook in graded_notebooks(course, grade).items():
        for cell in notebook:
            place = f"{name}/{cells.grade_id(cell)}"
            row, mark = rows.get(place), grade.marks.get(place)
            if not (row and place.split("/")[-1] in grade.outline.forms):
                made.append(_copy(cell))
            if row:
                said = [row.answer and f"You gave {row.answer}.", row.message, row.advice]
                lines = [
                    f"**{row.look.sign} {row.look.words}: {_points(row)}**",
                    *map(_text, filter(None, said)),
                ]
                made.append(
                    _quoted([*lines, *(f"- {_text(t)}" for t in row.ticked), _comment(row.comment)])
                )
            elif mark and mark.comment:
                made.append(_quoted([_comment(mark.comment)]))
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    numbered = [cell | {"id": f"cell-{number}"} for number, cell in enumerate(made)]
    return {
        "cells": numbered,
        "metadata": {"kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def _points(row: Row) -> str:
    return (
        f"{'–' if row.points is None else f'{round(row.points, 2):g}'} / {round(row.out_of, 2):g}"
    )


def _text(words: str) -> str:
    """Words with code in backticks, as Markdown in which nothing else has a meaning."""
    parts = " ".join(words.split()).split("`")
    parts[::2] = [
        re.sub(r"[<>&*_\[\]|#\\]", lambda c: f"&#{ord(c[0])};", part) for part in parts[::2]
    ]
    return "`".join(parts).replace("$", r"\\$")


def _comment(comment: str) -> str:
    """A marker may use Markdown, but no HTML."""
    return re.sub(r"<(?=[a-zA-Z/!])", "&lt;", comment).replace("\n", "  \n")


def _markdown(*paragraphs: str) -> dict[str, Any]:
    return {
        "cell_type": "markdown",
        "metadata": {},
        "source": "\n\n".join(filter(None, paragraphs)),
    }


def _quoted(paragraphs: list[str]) -> dict[str, Any]:
    lines = "\n\n".join(filter(None, paragraphs)).splitlines()
    return _markdown("\n".join(f"> {line}" for line in lines))


def _copy(cell: cells.Node) -> dict[str, Any]:
    if cell.cell_type != "code":
        return _markdown(cell.source) | {key: cell[key] for key in cell if key == "attachments"}
    outputs = [
        output
        | {
            "data": {k: v for k, v in output["data"].items() if k in INERT and isinstance(v, str)},
            "metadata": {},
        }
        if "data" in output
        else output
        for output in cell.outputs
    ]
    return {
        "cell_type": "code",
        "metadata": {},
        "source": cell.source,
        "outputs": outputs,
        "execution_count": cell.execution_count,
    }

"""The marking page: one HTML file, which a server, a notebook or a packet gives its data."""

import base64
import hashlib
from collections.abc import Iterable, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

from markupsafe import Markup

from helpers.messages import inline_html
from helpers.teaching import storage
from helpers.teaching.course import Course
from helpers.teaching.marking import packets, templates
from helpers.teaching.marking.evidence import evidence
from helpers.teaching.marking.sheet import Entry, Sheet, StudentAnswer
from helpers.teaching.outline import Question
from helpers.teaching.pages import rendering

SCRIPTS = ("keys.js", "store.js", "answers.js", "cases.js", "start.js")


def marking_page(unit: str, course: str | Path = ".") -> Any:
    """The marking page, for a notebook on a JupyterHub."""
    from helpers.teaching.marking.widget import MarkingWidget

    return MarkingWidget(Sheet(Course(Path(course)), unit))


def page_html(sheet: Sheet, **given: Any) -> str:
    """Only our own script may run in it, and a packet can reach no address."""
    folder = Path(__file__).with_name("templates")
    script = "\n".join((folder / name).read_text(encoding="utf-8") for name in SCRIPTS)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return templates.get_template("marking.html").render(
        title=sheet.outline.title,
        given={"unit": sheet.unit, "key": sheet.key, **given},
        script=Markup(script),
        allowed=Markup(
            f"; script-src 'sha256-{digest}'" + "; connect-src 'self'" * ("xsrf" in given)
        ),
    )


def write_packets(sheet: Sheet, count: int) -> dict[Path, list[StudentAnswer]]:
    """Write `grades/<unit>-packets/`, in place of any earlier packets."""
    folder = sheet.course.grades(sheet.unit).with_name(f"{sheet.unit}-packets")
    written = {}
    for number, answers in enumerate(packets.shares(sheet, count), start=1):
        name = f"{sheet.unit}-packet-{number}-of-{count}"
        packet = {
            "name": name,
            "questions": questions(answers, None),
            "views": {answer.id: evidence(sheet, answer, verdicts=False) for answer in answers},
        }
        storage.write(folder / f"{name}.html", page_html(sheet, packet=packet))
        written[folder / f"{name}.html"] = answers
    for old in set(folder.glob("*-packet-*-of-*.html")) - set(written):
        old.unlink()
    return written


def questions(
    answers: Iterable[StudentAnswer], returned: Mapping[str, packets.Returned] | None
) -> list[dict[str, Any]]:
    """Without `returned` they are for a packet, which holds no mark and no model answer."""
    return [
        {
            "name": question.name,
            "title": question.title.replace("`", ""),
            "points": question.points,
            "prompt": rendering.prose(question.prompt),
            "model_answer": "" if returned is None else _model_answer(question),
            "rubric": [dict(line, text=inline_html(line.text)) for line in question.rubric],
            "answers": [_answer(answer, returned) for answer in each],
        }
        for question, each in groupby(answers, key=lambda answer: answer.question)
    ]


def _model_answer(question: Question) -> str:
    text = question.model_answer
    return rendering.prose(f"````\n{text}\n````" if "### BEGIN SOLUTION" in text else text)


def _answer(
    answer: StudentAnswer, returned: Mapping[str, packets.Returned] | None
) -> dict[str, Any]:
    grade, question = answer.grade, answer.question
    shown = {
        "id": answer.id,
        "made_on": answer.made_on,
        "entry": Entry().model_dump(),
        "remarks": [],
    }
    if returned is None:
        return shown
    remarks = [
        f"Sent back from a packet: {text}" for text in packets.other_opinions(answer, returned)
    ]
    if lapsed := grade.lapsed_marks.get(question.name):
        was = packets.in_words(answer, Entry.of(lapsed, question))
        remarks.append(
            f"The answer or its points have changed since it was given {was}. {lapsed.comment}"
        )
    if (mark := grade.mark_on(question.name)) and mark.extra_credit:
        remarks.append(
            f"It also has {mark.extra_credit * question.weight:g} of extra credit from Formgrader."
        )
    if grade.details.excused or grade.set_total is not None:
        shown["optional"] = "This needs no mark, since the student's total is set or excused."
    elif (score := grade.result.questions[question.name].score) is not None:
        shown["optional"] = f"This has {score:g} unless you mark it."
    return shown | {"entry": answer.entry.model_dump(), "remarks": remarks}

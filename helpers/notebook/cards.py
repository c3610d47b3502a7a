"""How verdicts, hints and progress look, in HTML and in plain text.

Each state has its own sign and word, so colour is never the only cue. Text takes the colour of
the page and backgrounds are translucent, which suits JupyterLab's light and dark themes alike.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from helpers.checking import Answer, Form, Verdict
from helpers.messages import inline_html


@dataclass(frozen=True)
class Look:
    sign: str
    words: str
    colour: str


LOOKS = {
    "correct": Look("✓", "Correct", "#009e73"),
    "mistake": Look("✗", "Not right yet", "#d55e00"),
    "wrong": Look("✗", "Not right yet", "#d55e00"),
    "malformed": Look("!", "Not in the form asked for", "#e69f00"),
    "unattempted": Look("○", "Not answered yet", "#8a8a8a"),
    "recorded": Look("●", "Recorded", "#3c8fd4"),
    "changed": Look("!", "Changed after its check", "#e69f00"),
    "unchecked": Look("!", "Not checked yet", "#e69f00"),
    "written": Look("●", "Written", "#3c8fd4"),
    "hint": Look("?", "Hint", "#cc79a7"),
    "notice": Look("!", "Please note", "#e69f00"),
    "data": Look("●", "Your sample", "#3c8fd4"),
}
FONT = "font-family:var(--jp-content-font-family,sans-serif);line-height:1.5;text-align:left"


def look_of(verdict: Verdict | None) -> Look:
    return LOOKS[verdict.outcome if verdict else "recorded"]


def card(look: Look, subject: str, paragraphs: Sequence[str]) -> dict[str, str]:
    heading = f"{look.sign} {look.words}"
    body = "".join(f'<div style="margin-top:.2em">{inline_html(p)}</div>' for p in paragraphs if p)
    return {
        "text/plain": "\n".join([f"{heading}  {subject}".strip(), *filter(None, paragraphs)]),
        "text/html": (
            f'<div role="status" style="{FONT};max-width:52em;padding:.5em .9em;border-radius:4px;'
            f'border-left:5px solid {look.colour};background:{look.colour}1f">'
            f'<strong>{heading}</strong>&emsp;<span style="opacity:.8">'
            f"{inline_html(subject)}</span>{body}</div>"
        ),
    }


def subject_of(form: Form) -> str:
    return f"{form.label} `{form.name}`"


def check_card(
    form: Form, answer: Answer, verdict: Verdict | None, warnings: Sequence[str] = ()
) -> dict[str, str]:
    """What a check shows. With no verdict, the answer is judged after it is handed in."""
    if verdict is None:
        words = (
            f"Your answer ({answer.text(form)}) has the right form. It is judged after you hand in."
        )
    elif verdict.outcome == "unattempted":
        words = f"{verdict.message} Put your answer there, run that cell, then run this one again."
    elif verdict.outcome == "wrong" and form.hints:
        words = f'{verdict.message} Read the question again, or try `hint("{form.name}")`.'
    else:
        words = verdict.message
    return card(look_of(verdict), subject_of(form), [words, *warnings])


def checklist(
    rows: Sequence[tuple[str, str, Look]], summary: str, notes: Sequence[str] = ()
) -> dict[str, str]:
    """Rows of (question, points, state) under one sentence, and notes on what to do next."""
    cell = '<td style="text-align:left;padding:.2em .9em{}">{}</td>'
    body = "".join(
        "<tr>"
        + cell.format(f";border-left:5px solid {look.colour}", f"{look.sign} {look.words}")
        + cell.format("", inline_html(question))
        + cell.format("", points)
        + "</tr>"
        for question, points, look in rows
    )
    lines = [
        f"{look.sign} {look.words:26}{question}{f' ({points})' * bool(points)}"
        for question, points, look in rows
    ]
    advice = "".join(f'<div style="margin-top:.4em">{inline_html(note)}</div>' for note in notes)
    return {
        "text/plain": "\n".join([summary, *lines, *notes]),
        "text/html": (
            f'<div style="{FONT};max-width:52em"><strong>{escape(summary)}</strong>'
            f'<table style="margin:.5em 0;font-size:inherit">{body}</table>{advice}</div>'
        ),
    }


def points_text(points: float) -> str:
    return f"{points:g} point{'' if points == 1 else 's'}"

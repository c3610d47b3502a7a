"""What the marker sees of one answer: the prose, and the student's own numbers, code and plots."""

import html
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

import pandas as pd
from markupsafe import Markup

from helpers.checking import Answer, Form, precision
from helpers.checking.answers import Model
from helpers.checking.answers.table import Table
from helpers.notebook.cards import Look
from helpers.teaching import cells
from helpers.teaching.autograde.digests import work_after
from helpers.teaching.cells import Node
from helpers.teaching.course import shown_id
from helpers.teaching.grades.student_grade import StudentGrade
from helpers.teaching.marking import figures, own_results, templates
from helpers.teaching.marking.sheet import Sheet, StudentAnswer
from helpers.teaching.pages import rendering
from helpers.teaching.pages.feedback import FINAL_LOOKS, graded_notebooks

MOST_ROWS = 30
SHORTEST_WORD, SHORTEST_NUMBER = 3, 5  # a shorter name or id would blot out ordinary text
READABLE = re.compile(r'(?<=>)[^<]+|(?:(?<= alt=")|(?<= href=")|(?<= title="))[^"]+')


@dataclass(frozen=True)
class Shown:
    """One of the student's automatically judged answers."""

    title: str
    look: Look
    mistake: str | None
    text: str
    table: pd.DataFrame | None


def evidence(sheet: Sheet, answer: StudentAnswer, *, verdicts: bool) -> dict[str, object]:
    """Inert HTML with the student's name and ids blotted out, and advice on rubric items."""
    question, grade, outline = answer.question, answer.grade, sheet.outline
    notebook = graded_notebooks(sheet.course, grade).get(question.notebook, [])
    sections = _sections(
        notebook,
        {q.cell: q.name for q in outline.questions.values() if q.notebook == question.notebook},
    )
    work = _work(question.kind, notebook, sections[question.name])
    shows = question.shows or [question.name] * (question.kind == "exercise")
    dealt = [c for c in notebook if cells.role(c) == "given" and "my_data(" in c.source]
    # In a project, the whole analysis is the evidence.
    around = [c for name in (*shows, question.name) for c in sections[name]]
    around = [c for c in (notebook if outline.own_files else around) if c not in work]
    theirs = [c for c in around if _is_their_own(c, all_prose=outline.own_files)]
    plotted = [c for c in around + dealt * bool(shows) if not (outline.own_files and c in theirs)]

    own = [q.name for q in outline.questions.values() if q.own_sample or q.name in shows]
    printed = (
        notebook if outline.own_files else [c for n in (*own, question.name) for c in sections[n]]
    )
    text = "\n".join(cell.source for cell in work if cell.cell_type != "code")
    checked = figures.check(text, own_results.of(grade, own, printed), question)
    page = templates.get_template("answer.html").render(
        blank=grade.result.questions[question.name].prose == "",
        work=work,
        checked=checked,
        numbers=[_shown(grade, name) for name in shows if name in grade.result.questions],
        verdicts=verdicts,
        plots=dict.fromkeys(plot for cell in plotted for plot in _plots(cell)),
        analysis=theirs,
        project=outline.own_files,
        render=rendering,
    )
    return {"html": _without_names(grade, page), "advice": figures.advice(checked, question)}


def _sections(notebook: list[Node], names: dict[str, str]) -> dict[str, list[Node]]:
    """By question, the cells that lead up to its graded cell, with that cell last."""
    found: dict[str, list[Node]] = defaultdict(list)
    start = 0
    for at, cell in enumerate(notebook):
        if cells.is_scored(cell):
            found[names.get(cells.grade_id(cell) or "", "")], start = (
                notebook[start : at + 1],
                at + 1,
            )
    return found


def _work(kind: str, notebook: list[Node], section: list[Node]) -> list[Node]:
    """The cells to be marked."""
    if kind != "manual":
        return [cell for cell in section if cells.role(cell) == "answer"]
    if section and cells.flag(section[-1], "task"):
        return work_after(notebook, notebook.index(section[-1]))
    return section[-1:]


def _is_their_own(cell: Node, *, all_prose: bool) -> bool:
    if not (cells.is_students(cell) and cell.source.strip()) or "STUDENT_ID =" in cell.source:
        return False
    return all_prose or cells.role(cell) != "manual"


def _plots(cell: Node) -> list[Markup]:
    outputs = cell.get("outputs", [])
    drawn = (o for o in outputs if any(kind in cells.PICTURES for kind in o.get("data", {})))
    return [rendering.output(output) for output in drawn]


def _shown(grade: StudentGrade, name: str) -> Shown:
    found, form = grade.result.questions[name], grade.outline.forms.get(name)
    table, text = None, "nothing"
    if found.answer and form:
        table, text = _table(found.answer, form), found.answer.text(form)
    if isinstance(found.answer, Model) and found.answer.centered_tss:
        linear = found.answer.family == "linear"
        text += f", {'R²' if linear else 'McFadden R²'} = {found.answer.rsquared:.3f}"
    return Shown(
        title=grade.outline.questions[name].title,
        look=FINAL_LOOKS[found.verdict.outcome if found.verdict else "to_mark"],
        mistake=found.verdict.mistake if found.verdict else None,
        text="" if isinstance(found.answer, Table) and table is not None else text,
        table=table,
    )


def _table(answer: Answer, form: Form) -> pd.DataFrame | None:
    if isinstance(answer, Model):
        columns = {"b": answer.params, "SE": answer.bse}
        return pd.concat(columns, axis=1).head(MOST_ROWS).map("{:.6g}".format)
    if isinstance(answer, Table) and form.rows and not answer.objection(form):
        table = pd.DataFrame(answer.python(form)).rename(columns={0: ""}).head(MOST_ROWS)
        return table.map(lambda value: precision.shown(value, form), na_action="ignore").fillna("")
    return None


def _without_names(grade: StudentGrade, page: str) -> str:
    """A word of a name stays if the assignment has it too, as it has Cook or Pearson."""
    people = grade.details.people
    names = {grade.name, *(person.name for person in people)}
    ids = {shown_id(grade.student), *grade.result.sample_ids}
    ids |= {each for person in people for each in person.known_as}
    parts = {part for name in names for part in re.findall(r"\w+", name) if part[0].isupper()}
    released = _words(
        "\n".join(c.source for n in grade.outline.notebooks for c in n.released.cells)
    )

    def pattern(texts: set[str]) -> str:
        hidden = (
            spelling
            for text in texts
            if len(text) >= (SHORTEST_NUMBER if text.isdigit() else SHORTEST_WORD)
            and text.lower() not in released
            for spelling in {text, html.escape(text, quote=False), Markup.escape(text)}
        )
        return "|".join(map(re.escape, sorted(hidden, key=len, reverse=True))) or "(?!)"

    found = re.compile(rf"(?<![\w&])(?<!\d\.)((?i:{pattern(names | ids)})|{pattern(parts)})(?!\w)")
    return READABLE.sub(lambda text: found.sub("[hidden]", text[0]), page)


@lru_cache(maxsize=1)
def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))

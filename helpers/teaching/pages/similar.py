"""The report's list of similar work, kept in `.regcourse/similar/` until a notebook changes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import groupby
from pathlib import Path
from typing import Literal

from helpers.checking.form import PlainData
from helpers.teaching import cells, storage
from helpers.teaching.course import Course
from helpers.teaching.grades import similarity
from helpers.teaching.grades.similarity import CODE, PROSE, Language, Run
from helpers.teaching.grades.student_grade import StudentGrade
from helpers.teaching.outline import Outline
from helpers.teaching.pages.feedback import graded_notebooks

ALL_CODE, SOLUTION = "The code", ""
MARKER = re.compile(r"BEGIN SOLUTION|END SOLUTION|BEGIN HIDDEN TESTS")
MARKER_LINE = re.compile(rf"^.*({MARKER.pattern}).*", re.MULTILINE)
NOT_THEIRS = re.compile(r"data:image/[\w.+-]+;base64,[A-Za-z0-9+/=]+|\n# hint\(.*|STUDENT_ID = .*")
MOST_SIDE_BY_SIDE, MOST_SHOWN = 3, 6_000
Passages = list[tuple[str, bool]]  # the pieces of a text, and whether each is shared


class Finding(PlainData):
    title: str  # of the question
    is_code: bool
    of_solution: bool
    students: list[str]
    texts: dict[str, Passages]  # of the first few students, and of the solution


class Findings(PlainData):
    format: Literal[1] = 1
    inputs: str
    found: list[Finding]


def similar_work(course: Course, outline: Outline, grades: Sequence[StudentGrade]) -> list[Finding]:
    graded = [grade for grade in grades if grade.result.questions]
    lessons = sorted((course.root / "course").glob("*.ipynb"))
    inputs = storage.digest(
        outline.inputs,
        [(grade.student, grade.result.notebooks_digest, grade.details.group) for grade in graded],
        [(path.name, path.stat().st_mtime_ns) for path in lessons],
    )
    path = course.records / "similar" / f"{outline.name}.json"
    kept = storage.read_record(Findings, path)
    if kept is None or kept.inputs != inputs:
        # Students may use what the lessons and the release say.
        given = [cell for notebook in outline.notebooks for cell in notebook.released.cells]
        given += [cell for lesson in lessons for cell in _cells_of(lesson)]
        kept = Findings(inputs=inputs, found=list(_compare(course, outline, graded, given)))
        storage.write(path, kept.model_dump_json())
    return kept.found


def _cells_of(path: Path) -> list[cells.Node]:
    try:
        return cells.read_notebook(path).cells
    except (ValueError, AttributeError):  # a damaged lesson must not stop grading
        return []


def _texts(outline: Outline, notebooks: Mapping[str, Sequence[cells.Node]]) -> dict[str, str]:
    """Each written answer by its question's title, and all the code together."""
    titles, found = {q.place: q.title for q in outline.questions.values()}, defaultdict(list)
    for name, notebook in notebooks.items():
        for cell in filter(cells.is_students, notebook):
            title = titles.get(f"{name}/{cells.grade_id(cell)}", "Other text")
            found[ALL_CODE if cell.cell_type == "code" else title].append(cell.source.strip())
    return {title: NOT_THEIRS.sub("", "\n\n".join(each)) for title, each in found.items()}


def _compare(
    course: Course, outline: Outline, grades: Sequence[StudentGrade], given: Sequence[cells.Node]
) -> Iterator[Finding]:
    work = {grade.student: _texts(outline, graded_notebooks(course, grade)) for grade in grades}
    teams = {grade.student: grade.details.group or grade.student for grade in grades}
    paths = (course.source(outline.name) / notebook.file_name for notebook in outline.notebooks)
    solutions = _texts(outline, {path.stem: _cells_of(path) for path in paths})
    common = {
        language: {run for cell in given for run in language.runs(cell.source)}
        for language in (PROSE, CODE)
    }
    for title in dict.fromkeys(title for each in work.values() for title in each):
        language, solution = CODE if title == ALL_CODE else PROSE, solutions.get(title, "")
        texts = {student: each[title] for student, each in work.items() if title in each}
        runs = {student: language.runs(text) for student, text in texts.items()}
        bare = set(language.runs(MARKER_LINE.sub("", solution)))
        solved = bare | set(language.runs(solution))
        pasted = set(similarity.with_solution(runs, bare - common[language], language))
        pasted |= {student for student, text in texts.items() if MARKER.search(text)}
        if pasted:
            first = sorted(pasted)[: MOST_SIDE_BY_SIDE - 1]
            shown = {student: texts[student] for student in first} | {SOLUTION: solution}
            yield _finding(title, sorted(pasted), shown, common[language], language)
        for group in similarity.alike(runs, common[language] | solved, language):
            if len({teams[student] for student in group}) > 1:
                shown = {student: texts[student] for student in group[:MOST_SIDE_BY_SIDE]}
                yield _finding(title, group, shown, common[language] | solved, language)


def _finding(
    title: str, students: list[str], texts: Mapping[str, str], given: Set[Run], language: Language
) -> Finding:
    runs, passages = {name: language.runs(text) for name, text in texts.items()}, {}
    for name, text in texts.items():
        others = {run for other in texts if other != name for run in runs[other]} - given
        shared, tokens = similarity.covered(runs[name], others, language.run), language.tokens(text)
        cuts = [0, *(token.start() for token in tokens[1:]), len(text)]
        pieces = groupby(range(len(tokens)), key=shared.__contains__)
        spans = ((list(places), is_shared) for is_shared, places in pieces)
        passages[name] = [
            (text[cuts[p[0]] : cuts[p[-1] + 1]][:MOST_SHOWN], same) for p, same in spans
        ]
    return Finding(
        title=title,
        is_code=language is CODE,
        of_solution=SOLUTION in texts,
        students=students,
        texts=passages,
    )

"""`grade`: the one function that brings a unit's scores, pages and files up to date.

`regcourse grade`, `mark`, `export` and `term` all call it, and so does nbgrader.
"""

import shutil
import subprocess
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Literal

from helpers.errors import UserError
from helpers.messages import listed
from helpers.teaching import cells, storage
from helpers.teaching.adapter.gradebook import open_gradebook
from helpers.teaching.autograde.batch import grade_all
from helpers.teaching.autograde.digests import answer_digests
from helpers.teaching.autograde.results import Result, read_result, result_inputs
from helpers.teaching.autograde.submission import Grader
from helpers.teaching.collect.attempts import Attempts
from helpers.teaching.collect.intake import collect
from helpers.teaching.course import Course
from helpers.teaching.grades.class_grades import class_grades, show_in_nbgrader
from helpers.teaching.grades.decisions import ANY_TEXT, Decisions
from helpers.teaching.grades.record import Change, changes, read_unit_record
from helpers.teaching.grades.student_grade import StudentGrade, by_person
from helpers.teaching.lms.roster import Roster
from helpers.teaching.outline import Outline
from helpers.teaching.pipeline import upgrade
from helpers.teaching.pipeline.freshness import record_inputs
from helpers.teaching.pipeline.outputs import write_outputs
from helpers.teaching.release.currency import current_outline
from helpers.teaching.roster.class_list import ClassList, require_sound_terms
from helpers.teaching.roster.people import Register
from helpers.teaching.running import forkserver
from helpers.teaching.settings import COURSE_FILE

Warn = Callable[[str], None]
# run: by running the notebooks, where that can be confined. as before: the way of the last `grade`.
Way = Literal["run", "saved", "as before"]
SAVED_BY_DEFAULT = (
    "This computer cannot confine students' code, so none is run. The answers that each notebook "
    "was saved with are graded."
)


@dataclass(frozen=True)
class Graded:
    course: Course
    outline: Outline
    grades: list[StudentGrade]
    run: int  # how many submissions had to be run
    saved: bool  # whether any was graded from saved answers
    changed: dict[str, Change]
    digest: str  # of all that an export would hold


def grade(
    course: Course,
    name: str,
    source: Path | None = None,
    *,
    roster: Path | None = None,
    way: Way = "run",
    students: Collection[str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    rerun: bool = False,
    warn: Warn = print,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Graded:
    """Store the attempts in `source`, if given, and make again whatever is out of date.

    With `students`, nobody else is graded for the first time.
    """
    listed_students = Roster(roster) if roster else None
    with course.lock():
        outline, register = open_unit(course, name, warn), Register.read(course)
        unit = outline.name
        if listed_students:
            register.take_in(listed_students, unit, whole_class=True)
        if source is not None:
            collect(course, outline, source, register, warn)
        attempts, before = stored_attempts(course, unit), read_unit_record(course, unit)
        if not attempts and not before.students:
            raise UserError(
                f"Nothing has been handed in for `{unit}`. Name the submissions, as in "
                f"`regcourse grade {unit} submissions.zip`."
            )
        register.save(course)
        if gone := set(course.students(unit, "autograded")) - set(attempts):
            warn(f"Taken out, since it has left `submitted/`: the work of {listed(sorted(gone))}.")
        with open_gradebook(course.gradebook, unit) as tables:  # before the graded notebooks change
            Decisions(tables).take_in_formgrader(_graded_elsewhere(course, unit, attempts))
        if way != "as before" and before.saved != (way == "saved"):
            before = before.model_copy(update={"saved": way == "saved"})
            before.save(course, unit)

        results, waiting = _stored_results(course, outline, attempts, way, scheduler, rerun)
        if students is not None:
            waiting = [s for s in waiting if s in students or course.autograded(unit, s).exists()]
        confined = course.settings.grading.confine
        grader = Grader(course, outline, before.saved, rerun, confined, [source] if source else [])
        if waiting:
            grader.key.shared  # noqa: B018 (made now, while the kernels' process is still importing)
        if waiting and not grader.saved and not _can_run(course, scheduler):
            warn(SAVED_BY_DEFAULT)
            grader.saved = True
        run, stopped = 0, None
        try:
            outcomes = grade_all(grader, {s: attempts[s] for s in waiting}, jobs, scheduler)
            for done, (student, results[student], was_run) in enumerate(outcomes, start=1):  # noqa: B007
                run += was_run
                on_progress(done, len(waiting))
        except UserError as error:  # what has been graded is still written
            stopped = error

        for student, stored in attempts.items():
            stored.show(results[student].attempt if student in results else stored.contents[0])
        grades, inputs = _decide(course, outline, register, attempts, results, warn)
        digest = write_outputs(course, outline, grades, before, inputs, warn)
    if stopped:
        raise stopped
    saved = any(result.saved for result in results.values())
    changed = changes(before, by_person(grades))
    for student, scores in changed.items() if way == "as before" else ():
        # `export`, `mark` and `term` print no scores, and no grade may change unannounced.
        old, new = ("no score" if score is None else f"{score:g}" for score in scores)
        warn(f"In `{unit}`, the score of {student} changed from {old} to {new}.")
    return Graded(course, outline, grades, run, saved, changed, digest)


def open_unit(course: Course, name: str, warn: Warn) -> Outline:
    """The unit as its source is now, in today's formats. A fault here stops before any change."""
    outline = current_outline(course, course.unit_named(name), warn)
    require_sound_terms(course, outline)
    upgrade.from_version_1(course, outline.name, partial(_graded_elsewhere, course, outline.name))
    _warn_if_names_could_be_committed(course, warn)
    return outline


def stored_attempts(course: Course, unit: str) -> dict[str, Attempts]:
    found = {}
    for student in course.students(unit, "submitted"):
        attempts = Attempts(course.submitted(unit, student))
        attempts.take_in_visible_files()
        if attempts.receipts:
            found[student] = attempts
        else:
            storage.remove_folder(attempts.folder)
    return found


def _stored_results(
    course: Course,
    outline: Outline,
    attempts: Mapping[str, Attempts],
    way: Way,
    scheduler: str | None,
    rerun: bool,
) -> tuple[dict[str, Result], list[str]]:
    """The results that are still true, and the students whose results must be made."""
    results, waiting = {}, []
    for student, stored in attempts.items():
        result = None if rerun else read_result(course, outline.name, student)
        current = (
            result and not result.failed and result.inputs == result_inputs(course, outline, stored)
        )
        if result and current and way != "as before" and result.saved != (way == "saved"):
            current = way == "run" and not _can_run(course, scheduler)
        if result and current:
            results[student] = result
        else:
            waiting.append(student)
    return results, waiting


def _can_run(course: Course, scheduler: str | None) -> bool:
    return bool(scheduler or not course.settings.grading.confine or forkserver.confinement())


def _decide(
    course: Course,
    outline: Outline,
    register: Register,
    attempts: Mapping[str, Attempts],
    results: Mapping[str, Result],
    warn: Warn,
) -> tuple[list[StudentGrade], str]:
    """Work out the grades, and show them in nbgrader's tables, in one transaction.

    Also gives the digest of their inputs, or nothing if a submission is still to be graded.
    """
    with open_gradebook(course.gradebook, outline.name) as tables:
        decisions = Decisions(tables)
        decisions.take_in_formgrader()
        uploads = {student: stored.uploads()[-1] for student, stored in attempts.items()}
        class_list = ClassList(course, outline.name, register, uploads, tables.deadlines())
        grades = class_grades(outline, class_list, attempts, results, decisions)
        show_in_nbgrader(outline, grades, decisions)
        inputs = record_inputs(course, outline.inputs, register, attempts, decisions)
    for entry in class_list.unclear:
        warn(f"{entry} That entry was not applied.")
    return grades, inputs if all(s in results and not results[s].failed for s in attempts) else ""


def _graded_elsewhere(
    course: Course, unit: str, attempts: Mapping[str, Attempts]
) -> Callable[[str, str], tuple[str, str]]:
    """For marks made after grading by nbgrader itself or by version 1: what they were made on."""

    @cache
    def digests(student: str) -> dict[str, str]:
        paths = course.autograded(unit, student).glob("*.ipynb")
        return {
            c: d for p in paths for c, d in answer_digests(p.stem, cells.read_notebook(p)).items()
        }

    def made_on(student: str, cell: str) -> tuple[str, str]:
        attempt = attempts[student].contents[0] if student in attempts else ""
        return attempt, digests(student).get(cell, ANY_TEXT)

    return made_on


def _warn_if_names_could_be_committed(course: Course, warn: Warn) -> None:
    if not (course.settings.names_students and shutil.which("git")):
        return
    command = ["git", "check-ignore", "--quiet", COURSE_FILE]
    asked = subprocess.run(command, cwd=course.root, capture_output=True, check=False)
    if asked.returncode == 1:  # 0: ignored. 128: not in a repository
        warn(
            f"`{COURSE_FILE}` names students, and git does not ignore it. Add it to "
            f"`.gitignore`, and run `git rm --cached {COURSE_FILE}` if it is tracked."
        )

"""Measure the search for similar work, and `regcourse term`, on simulated classes.

    python -m benchmarks.class_views [FOLDER]

No notebook is run: the graded notebooks and the scores are written directly. Times are CPU seconds.
"""

import random
import resource
import sys
import tempfile
import time
from pathlib import Path

from helpers.checking import Verdict
from helpers.teaching import cells, storage
from helpers.teaching.autograde.results import QuestionResult, Result, result_inputs
from helpers.teaching.course import Course
from helpers.teaching.distribution.copies import copy_course
from helpers.teaching.grades.student_grade import StudentGrade
from helpers.teaching.pages.similar import similar_work
from helpers.teaching.pipeline.grading import grade, open_unit, stored_attempts
from helpers.teaching.unit import Unit
from tests import simulated_writing
from tests.support import UNITS, regcourse

UNIT, COPIES, STUDENTS = "05-f-tests", 10, 200


def similar(course: Course, students: int) -> None:
    """Ten students copy a write-up and change its numbers, and ten more also one word in twenty."""
    outline, chance = open_unit(course, UNIT, print), random.Random(students)
    work = [
        simulated_writing.essays(chance) | simulated_writing.code(chance) for _ in range(students)
    ]
    for at in range(2 * COPIES):
        work[-at - 1]["write_up"] = simulated_writing.disguised(
            work[at]["write_up"], chance, 0.05 * (at >= COPIES)
        )
    grades = []
    for at, written in enumerate(work):
        notebook = cells.node(outline.notebooks[0].as_released)
        for cell in notebook.cells:
            cell.source = written.get(cells.grade_id(cell), cell.source)
        storage.write(
            course.autograded(UNIT, str(at)) / f"{UNIT}.ipynb", cells.notebook_bytes(notebook)
        )
        result = Result(questions={"write_up": QuestionResult(score=None)})
        grades.append(StudentGrade(outline, str(at), result, handed_in_by=str(at)))
    seconds = []
    for _ in range(2):
        start = time.process_time()
        found = [set(map(int, each.students)) for each in similar_work(course, outline, grades)]
        seconds.append(time.process_time() - start)
    planted = [{at, students - at - 1} for at in range(2 * COPIES)]
    caught = [pair in found for pair in planted]
    false = sum(group not in planted for group in found)
    print(
        f"| {students} | {sum(caught[:COPIES])} | {sum(caught[COPIES:])} | {false} | {seconds[0]:.2f} | {seconds[1]:.3f} |"
    )


def term(course: Course) -> None:
    chance = random.Random(0)
    abilities = {
        f"sim-{n:03}": (chance.uniform(0.65, 0.98), chance.random() < 0.04) for n in range(STUDENTS)
    }
    for week, name in enumerate(course.units()):
        outline, exercises = open_unit(course, name, print), Unit(course, name).assignment.exercises
        for student, (_, fades) in abilities.items():
            if chance.random() > 0.01 + fades * week / 30:
                storage.write(course.submitted(name, student) / f"{name}.ipynb", student)
        for student, attempts in stored_attempts(course, name).items():
            (ability, fades), results = abilities[student], {}
            for question in outline.questions.values():
                verdict = Verdict(outcome="correct", message="", credit=1)
                if question.name in exercises and chance.random() > ability - fades * week / 40:
                    verdict = Verdict(outcome="wrong", message="")
                    if mistakes := list(exercises[question.name].mistakes):
                        slip = chance.choice(mistakes)
                        verdict = Verdict(
                            outcome="mistake", message=slip.message, mistake=slip.name
                        )
                results[question.name] = QuestionResult(
                    score=question.points * verdict.credit, verdict=verdict
                )
            inputs = result_inputs(course, outline, attempts)
            Result(inputs=inputs, attempt=attempts.contents[0], questions=results).save(
                course, name, student
            )
        grade(course, name, way="as before")
    for _ in range(3):
        before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
        regcourse("term", cwd=course.root)
        cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])
        print(
            f"term, {STUDENTS} students and {len(course.units())} units: {cpu:.2f} s ({time.perf_counter() - start:.2f} s by the clock)"
        )


def main(folder: Path) -> None:
    copy_course(folder / "similar", [UNIT])
    print(
        "| Class | Copies found, of 10 | Reworded, of 10 | Others listed | First time (s) | Unchanged (s) |"
    )
    for students in (120, 500, 1000, 2000):
        similar(Course(folder / "similar"), students)
    copy_course(folder / "term", UNITS[:18])
    term(Course(folder / "term"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))

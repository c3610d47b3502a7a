"""Any order of uploads, marks, edits and kills, against a simple model of what is right.

`REGCOURSE_WEEKS=200 pytest tests/teaching/test_any_order.py` tries that many new random weeks.
"""

import os
import re
import shutil
import tempfile
import zipfile
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from helpers.teaching import storage
from helpers.teaching.course import Course
from helpers.teaching.pipeline.export import export
from tests.small_course import EXERCISES, UNIT
from tests.support import killed_after
from tests.teaching import deciding
from tests.teaching.lms import downloads as sim

CLASS = sim.CLASS[:2]
ANSWERS = {
    "right": 'mean_time = profs["time"].mean()',
    "median": sim.MEDIAN,
    "wrong": "mean_time = 99",
}
students = st.sampled_from(CLASS)
work = {
    "who": students,
    "answer": st.sampled_from([*ANSWERS, "damaged"]),
    "essay": st.integers(0, 2),
}


def key(who):
    return str(48200 + who.number)


@dataclass(frozen=True)
class Attempt:
    answer: str
    essay: int
    number: int  # a later one has a higher number
    late: bool = False


@dataclass
class StudentModel:
    uploaded: Attempt | None = None  # the latest in the LMS
    in_folder: Attempt | None = None  # in `resent/`
    uploads_seen: set = field(default_factory=set)
    resent_seen: dict = field(default_factory=dict)  # the number of the upload that each follows
    marks: dict = field(default_factory=dict)  # by essay
    accepted: tuple = ()

    def attempts(self):
        """In order: a resent file comes right after the latest upload that was known then."""
        places = {upload: (upload.number, 0) for upload in self.uploads_seen}
        places |= {file: (follows, file.number) for file, follows in self.resent_seen.items()}
        return sorted(places, key=places.get)

    def counted(self):
        return next((each for each in reversed(self.attempts()) if each.answer != "damaged"), None)

    def case(self):
        """What a person must look at: the latest attempt is damaged."""
        attempts = self.attempts()
        return (
            (self.counted(), attempts[-1]) if attempts and attempts[-1].answer == "damaged" else ()
        )

    def is_late(self):
        before = self.attempts()[: self.attempts().index(self.counted()) + 1]
        return ([each.late for each in before if each in self.uploads_seen] or [False])[-1]


class MessyWeek(RuleBasedStateMachine):
    def __init__(self, released):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.course = Course(shutil.copytree(released.root, self.folder / "course"))
        self.released, self.numbers = released, count(1)
        self.model = {who: StudentModel() for who in CLASS}
        self.downloads, self.overrides = [], {}
        self.median_credit, self.skew_points, self.percent_off = 0.5, 2, 0
        self.gradebook = sim.write_gradebook(
            self.folder, "canvas", sim.gradebook_rows("canvas", CLASS)
        )

    def teardown(self):
        shutil.rmtree(self.folder)

    def content(self, who, attempt):
        if attempt.answer == "damaged":
            return b'{"cells": [%d' % attempt.number
        sources = {
            "mean_time_answer": ANSWERS[attempt.answer],
            "why": f"Essay {attempt.essay} of-{key(who)}",
        }
        return sim.notebook(self.released, who.login, **sources) + b" " * attempt.number

    def take_download(self):
        latest = {who: model.uploaded for who, model in self.model.items() if model.uploaded}
        entries = {
            sim.canvas(
                who, sim.FILE, sim.NEXT_DAY if a.late else sim.EVENING, a.number
            ): self.content(who, a)
            for who, a in latest.items()
        }
        self.downloads.append(
            (sim.write_zip(self.folder / f"{len(self.downloads)}.zip", entries), latest)
        )

    def grade(self, source, take_in, writes):
        """After a kill, each grade is the old one or the new one. Then the command is repeated."""
        before = self.expected() if writes is not None else None
        take_in()
        if before is not None:
            with killed_after(writes):
                deciding.grades(self.course, source)
            found, after = self.exported(), self.expected()
            for student in map(key, CLASS):
                assert found.get(student) in (None, before.get(student), after.get(student))
        deciding.grades(self.course, source, roster=self.gradebook)

    @initialize()
    def everyone_hands_in_and_is_marked(self):
        for who in CLASS:
            self.model[who].uploaded = Attempt("right", 0, next(self.numbers))
        self.take_download()
        self.grade_a_download(0, None)
        for who in CLASS:
            self.mark(who, "tick", in_formgrader=False)

    @rule(**work, late=st.booleans(), graded=st.booleans(), writes=st.none() | st.integers(0, 14))
    def upload(self, who, answer, essay, late, graded, writes):
        self.model[who].uploaded = Attempt(answer, essay, next(self.numbers), late)
        self.take_download()
        if graded:
            self.grade_a_download(len(self.downloads) - 1, writes)

    @rule(which=st.integers(0, 50), writes=st.none() | st.integers(0, 14))
    def grade_a_download(self, which, writes):
        path, latest = self.downloads[which % len(self.downloads)]
        self.grade(
            path, lambda: [self.model[who].uploads_seen.add(a) for who, a in latest.items()], writes
        )

    @rule(**work, writes=st.none() | st.integers(0, 14))
    def resend(self, who, answer, essay, writes):
        self.model[who].in_folder = file = Attempt(answer, essay, next(self.numbers))
        storage.write(self.folder / "resent" / who.login / sim.FILE, self.content(who, file))

        def take_in():
            model = self.model[who]
            model.resent_seen[file] = max(upload.number for upload in model.uploads_seen)

        self.grade(self.folder / "resent", take_in, writes)

    @rule(who=students, given=st.sampled_from(["tick", 0, 0.75]), in_formgrader=st.booleans())
    def mark(self, who, given, in_formgrader):
        model = self.model[who]
        comment = f"Comment {next(self.numbers)} of-{key(who)}"
        if given == "tick":
            deciding.tick(self.course, key(who), comment)
        elif in_formgrader:
            deciding.in_formgrader(self.course, key(who), given, comment)
        else:
            deciding.mark(self.course, key(who), points=given, comment=comment)
        model.marks[model.counted().essay] = given

    @precondition(lambda self: any(model.case() for model in self.model.values()))
    @rule()
    def accept_the_cases(self):
        for who, model in self.model.items():
            if model.case() and who not in self.overrides:
                deciding.settle(self.course, key(who))
                model.accepted = model.case()

    @rule(median_credit=st.sampled_from([0, 0.25, 0.5]), skew_points=st.sampled_from([1, 2]))
    def edit_the_key_and_the_rubric(self, median_credit, skew_points):
        self.median_credit, self.skew_points = median_credit, skew_points
        rubric = f'"Mentions skew.", {skew_points})' + ', RubricItem("more", "More.", 1)' * (
            skew_points == 1
        )
        text = EXERCISES.replace('median.", 0.5', f'median.", {median_credit}').replace(
            '"Mentions skew.", 2)', rubric
        )
        storage.write(self.course.source(UNIT) / "exercises.py", text)

    @rule(
        percent_off=st.sampled_from([0, 25]),
        overrides=st.dictionaries(students, st.integers(0, 8), max_size=1),
    )
    def edit_the_course_file(self, percent_off, overrides):
        self.percent_off, self.overrides = percent_off, overrides
        lines = [
            f'overrides.{who.login} = {{score = {n}, reason = "Oral"}}'
            for who, n in overrides.items()
        ]
        storage.write(
            self.course.root / "course.toml",
            "\n".join([f"[late]\npercent_off = {percent_off}\n[units.{UNIT}]", *lines]),
        )

    def expected(self):
        """What the LMS must get. A student who waits for a person is left out."""
        found = {key(who): score for who, score in self.overrides.items()}
        for who, model in self.model.items():
            counted = model.counted()
            if (
                who in self.overrides
                or counted.essay not in model.marks
                or model.case() not in ((), model.accepted)
            ):
                continue
            mark = model.marks[counted.essay]
            score = {"right": 1, "median": self.median_credit, "wrong": 0}[counted.answer] + 5
            score += self.skew_points if mark == "tick" else mark
            found[key(who)] = score - 8 * self.percent_off / 100 * model.is_late()
        return found

    def exported(self):
        self.done = export(
            Course(self.course.root),
            UNIT,
            self.gradebook,
            finished_only=True,
            warn=lambda text: None,
        )
        rows = (
            line.split(",") for line in self.done.gradebook.read_text("utf-8").splitlines()[3:-1]
        )
        return {row[2]: float(row[7]) for row in rows if row[7]}

    @invariant()
    def the_export_is_the_models_and_no_page_holds_anothers_text(self):
        found, expected = self.exported(), self.expected()
        waiting = {
            row.student
            for row in deciding.grades(self.course).values()
            if row.status == "needs-attention"
        }
        assert found == {
            student: score for student, score in expected.items() if student not in waiting
        }
        # A punctual attempt that a late one replaced is the one further case for a person.
        assert all(
            self.percent_off and self.model[who].is_late()
            for who in CLASS
            if key(who) in waiting & expected.keys()
        )
        pages = [(key(who), self.course.feedback(UNIT, key(who)).read_bytes()) for who in CLASS]
        if self.done.feedback:
            with zipfile.ZipFile(self.done.feedback) as archive:
                pages += [(name.split("_")[1], archive.read(name)) for name in archive.namelist()]
        for student, page in pages:
            assert set(re.findall(rb"of-(\d{5})", page)) == {student.encode()}


def test_no_order_of_events_gives_a_wrong_grade(released_once):
    weeks = int(os.environ.get("REGCOURSE_WEEKS", 0))
    options = settings(
        max_examples=weeks or 3,
        stateful_step_count=25 if weeks else 10,
        derandomize=not weeks,
        phases=[Phase.generate],
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: MessyWeek(released_once), settings=options)

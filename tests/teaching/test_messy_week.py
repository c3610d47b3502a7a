"""Resent files, old zips, misplaced work and edits: which work counts, and whose mark it is."""

import errno
import json
import os
import shutil
import tracemalloc
import zipfile
from pathlib import Path

import pytest

from helpers.cli.failures import in_words
from helpers.errors import UserError
from helpers.teaching import notes, storage
from helpers.teaching.course import Course
from helpers.teaching.pipeline.export import export
from helpers.teaching.release.publish import release
from tests.small_course import UNIT, edit_exercises, hand_in
from tests.support import ROOT, killed_after, read_rows
from tests.teaching.deciding import grades, in_formgrader, mark, settle, tick
from tests.teaching.lms import downloads as sim
from tests.teaching.lms.downloads import EVENING, FILE, MEDIAN, PLAIN

WRONG = "mean_time = 99"


@pytest.fixture
def week(marked, tmp_path):
    return Week(marked, tmp_path)


class Week:
    """The class of `marked`, in which 48201 has 8 of 8 and 48205 has handed in nothing."""

    def __init__(self, course, folder):
        self.course, self.folder, self.resent = course, folder, folder / "resent"

    def download(self, upload, content=None, who=PLAIN, **sources):
        entries = sim.class_download(self.course, "canvas")
        if upload > 1:
            del entries[sim.canvas(who, FILE, EVENING)]
            content = content or sim.notebook(self.course, who.login, **sources)
            entries[sim.canvas(who, FILE, EVENING, upload)] = content
        return sim.write_zip(self.folder / f"{upload}.zip", entries)

    def settings(self, text):
        (self.course.root / "course.toml").write_text(text, encoding="utf-8")

    def exported(self, **options):
        gradebook = sim.write_gradebook(self.folder, "canvas")
        done = export(Course(self.course.root), UNIT, gradebook, warn=lambda text: None, **options)
        return {row.student: row.recorded for row in done.filled}

    def everything_about(self, student):
        paths = self.course.root.glob(f"*/{student}/**/*")
        return b"".join(path.read_bytes() for path in paths if path.is_file())


def test_a_file_still_lying_in_a_folder_does_not_displace_a_later_upload(week):
    hand_in(week.course, week.resent, "tvellori", mean_time_answer=WRONG)
    assert grades(week.course, week.resent)["48201"].score == 7
    later = week.download(2, mean_time_answer=MEDIAN)
    assert grades(week.course, later)["48201"].score == 7.5
    hand_in(week.course, week.resent, "iquill")
    assert grades(week.course, week.resent)["48201"].score == 7.5
    assert grades(week.course, later)["48201"].score == 7.5


def test_last_weeks_notebook_or_an_empty_folder_displaces_nothing(week):
    hand_in(week.course, week.resent, "z_nunez")
    (week.resent / "iquill").mkdir()
    (week.resent / "tvellori").mkdir()
    shutil.copy(ROOT / "release/05-f-tests/05-f-tests.ipynb", week.resent / "tvellori")
    grades(week.course, week.resent)
    assert week.exported() == {"48201": 8, "48202": 8, "48203": 7.5, "48204": 8}


def test_an_older_download_does_not_bring_older_work_back(week):
    grades(week.course, week.download(2, mean_time_answer=WRONG))
    row = grades(week.course, week.download(1))["48201"]
    assert (row.score, row.status) == (7, "graded")


@pytest.mark.parametrize(("login", "student"), [("iquill", "48204"), ("pmarrow", "48205")])
def test_a_misplaced_file_is_taken_out_by_one_deletion_and_leaves_nothing(week, login, student):
    misplaced = hand_in(week.course, week.folder, "tvellori", why="Words of another.")
    storage.write(week.resent / login / FILE, misplaced.read_bytes())
    grades(week.course, week.resent)
    tick(week.course, student, "Comment for another.")
    grades(week.course)
    assert b"Comment for another" in week.everything_about(student)

    (week.course.submitted(UNIT, student) / FILE).unlink()
    row = grades(week.course)[student]
    assert (row.recorded, row.status) == (
        (8, "repaired") if login == "iquill" else (None, "missing")
    )
    assert b"another" not in week.everything_about(student)
    assert week.exported().get(student) == row.recorded


def test_a_mark_does_not_pass_to_new_text_through_a_damaged_upload(week):
    grades(week.course, week.download(2, why="todo"))
    mark(week.course, "48201", points=0)
    assert (
        grades(week.course, week.download(3, content=b'{"cells": [{'))["48201"].status
        == "needs-attention"
    )
    assert grades(week.course, week.download(4, why="A full answer."))["48201"].to_mark == ["why"]
    with pytest.raises(UserError, match="1 answer is still to be marked"):
        week.exported()


def test_export_follows_a_file_that_was_replaced_by_hand(week):
    new = hand_in(week.course, week.folder, "tvellori", mean_time_answer=WRONG)
    shutil.copy(new, week.course.submitted(UNIT, "48201"))
    assert week.exported()["48201"] == 7


def test_export_follows_a_file_that_was_stored_just_before_a_kill(week):
    week.exported()
    later = week.download(2, mean_time_answer=WRONG)
    for writes in range(20):
        with killed_after(writes):
            grades(week.course, later)
        if len(list(week.course.submitted(UNIT, "48201").glob(".attempts/*.json"))) == 2:
            break
    assert read_rows(week.course.grades(UNIT))["48201"]["score"] == "8"
    assert week.exported()["48201"] == 7


def test_an_export_that_is_no_longer_true_is_removed(week):
    week.exported()
    assert len(list(week.course.root.glob("grades/*canvas*"))) == 2
    grades(week.course)
    assert len(list(week.course.root.glob("grades/*canvas*"))) == 2
    tick(week.course, "48201", "One more word.")
    grades(week.course)
    assert not list(week.course.root.glob("grades/*canvas*"))


def test_a_total_holds_through_rewording_and_lapses_aloud_with_its_reason(week, monkeypatch):
    daily = "[late]\npercent_per_day = 10\n"
    week.settings(daily)
    settle(week.course, "48202", total=7.75)
    monkeypatch.setitem(notes._KINDS, "lateness_unknown", ("attention", "Other words.", True))
    assert week.exported()["48202"] == 7.75
    week.settings(f"{daily}[units.week-1]\ndays_late.z_nunez = 3")
    with pytest.raises(UserError, match="1 case needs attention"):
        week.exported()
    assert "You gave a total of 7.75" in read_rows(week.course.grades(UNIT))["48202"]["note"]


def test_no_mark_ends_above_a_maximum_that_was_lowered(week):
    mark(week.course, "48204", points=1.5, out_of=2)
    edit_exercises(week.course, '"Mentions skew.", 2', '"Mentions skew.", 1')
    rows = grades(week.course)
    assert (rows["48201"].score, rows["48201"].max_score) == (7, 7)
    assert (rows["48204"].to_mark, rows["48204"].score) == (["why"], 6)


def test_a_mark_by_hand_on_an_exercise_that_was_answered_again_can_be_settled(week):
    in_formgrader(week.course, "48201", 0.25, question="mean_time")
    assert week.exported()["48201"] == 7.25
    row = grades(week.course, week.download(2, mean_time_answer=MEDIAN))["48201"]
    assert (row.status, row.to_mark) == ("needs-attention", [])
    settle(week.course, "48201")
    assert week.exported()["48201"] == 7.5


def test_a_mark_typed_in_formgrader_stays_with_the_text_that_it_showed(week):
    in_formgrader(week.course, "48201", 0.5, "On the first text.")
    assert grades(week.course, week.download(2, why="Another text."))["48201"].to_mark == ["why"]
    assert b"On the first text" not in week.everything_about("48201")
    assert grades(week.course, week.download(3))["48201"].score == 6.5


def test_what_was_typed_into_the_grade_file_is_kept_aside_and_pointed_out(week):
    path, said = week.course.grades(UNIT), []
    path.write_bytes(typed := path.read_bytes().replace(b"48201,graded,6", b"48201,graded,1"))
    assert grades(week.course, warn=said.append)["48201"].score == 8
    assert "what is typed there does not count" in said[0]
    assert path.with_name(f"{UNIT}-edited-1.csv").read_bytes() == typed


def test_millions_of_empty_cells_are_refused_before_they_fill_the_memory(week):
    with zipfile.ZipFile(week.folder / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(f"pmarrow/{FILE}", '{"cells": [' + "{}," * 3_000_000 + "{}]}")
    tracemalloc.start()
    try:
        row = grades(week.course, week.folder / "bomb.zip")["48205"]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert "more than 2,000 cells" in row.note
    assert peak < 100 << 20


def test_a_full_disk_is_named_and_the_next_run_finishes_the_job(week, monkeypatch):
    def no_room(path, data):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    later = week.download(2, mean_time_answer=WRONG)
    with monkeypatch.context() as patch, pytest.raises(OSError) as failure:
        patch.setattr(Path, "write_bytes", no_room)
        grades(week.course, later)
    assert in_words(failure.value).startswith("The disk is full, so `")
    assert grades(week.course, later)["48201"].score == 7


def test_each_final_result_is_a_plain_record(week):
    grades(week.course)
    shutil.rmtree(week.course.source(UNIT))
    record = json.loads((week.course.records / "graded" / f"{UNIT}.json").read_bytes())
    juno = record["students"]["48203"]
    assert (juno["recorded"], juno["answers"]["mean_time"]["mistake"]) == (7.5, "median")


def test_a_reworded_prompt_flags_nobody_and_keeps_every_mark(week):
    path = week.course.source(UNIT) / FILE
    path.write_text(
        path.read_text("utf-8")
        .replace("The mean of", "The average of")
        .replace("Why do", "Why might"),
        "utf-8",
    )
    release(week.course)
    assert week.exported() == {"48201": 8, "48202": 8, "48203": 7.5, "48204": 8}

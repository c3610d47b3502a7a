"""Whose work it is, which attempt counts and how late it is. No notebook is run here."""

import random
import unicodedata
from datetime import datetime
from time import tzset

import pytest

from helpers.errors import UserError
from helpers.teaching import storage
from helpers.teaching.autograde.results import Result
from helpers.teaching.collect.choosing import choose, notes_on
from helpers.teaching.collect.finding import Finder
from helpers.teaching.collect.intake import collect
from helpers.teaching.course import Course
from helpers.teaching.grades.class_checks import compare_class
from helpers.teaching.lms.roster import Roster
from helpers.teaching.outline import read_outline
from helpers.teaching.pipeline.grading import stored_attempts
from helpers.teaching.roster.class_list import ClassList, require_sound_terms
from helpers.teaching.roster.people import Register
from tests.small_course import UNIT
from tests.support import ROOT
from tests.teaching.lms import downloads as sim
from tests.teaching.lms.downloads import EVENING, FILE, LATE, MORNING, NEXT_DAY, PLAIN

SAM, OTHER_SAM = sim.Student("Sam", "Lee", "slee", 6), sim.Student("Sam", "Lee", "slee2", 7)


class Intake:
    """The steps of `grade` that come before any notebook is run."""

    def __init__(self, course, folder):
        self.course, self.folder, self.warnings = course, folder, []
        self.outline, self.work = read_outline(course, UNIT), sim.notebook(course, "x")

    def roster(self, system, students=sim.CLASS, unit=UNIT, **options):
        rows = sim.gradebook_rows(system, students, **options)
        self.roster_file(sim.write_gradebook(self.folder, system, rows), unit)

    def roster_file(self, path, unit=UNIT):
        register = Register.read(self.course)
        register.take_in(Roster(path), unit, whole_class=True)
        register.save(self.course)

    def hand_in(self, *names, files=None):
        self.collect(
            sim.write_zip(self.folder / "in.zip", dict.fromkeys(names, self.work) | (files or {}))
        )

    def collect(self, source):
        collect(self.course, self.outline, source, Register.read(self.course), self.warnings.append)

    def class_list(self, settings=""):
        (self.course.root / "course.toml").write_text(settings, encoding="utf-8")
        course = Course(self.course.root)
        require_sound_terms(course, self.outline)
        latest = {key: each.uploads()[-1] for key, each in stored_attempts(course, UNIT).items()}
        return ClassList(course, UNIT, Register.read(course), latest)

    def _counted(self, key):
        attempts = stored_attempts(self.course, UNIT)[key]
        content, _, passed_over = choose(attempts, Finder(self.course, self.outline))
        return attempts, content, passed_over

    def details(self, key, settings=""):
        attempts, content, _ = self._counted(key)
        return self.class_list(settings).details(key, attempts.uploads(content))

    def owners(self, settings=""):
        return {
            key: [p.handle.split("@")[0] for p in self.details(key, settings).people]
            for key in self.course.students(UNIT, "submitted")
        }

    def notes(self, key, settings="", level="attention"):
        notes = [*self.details(key, settings).notes, *notes_on(*self._counted(key))]
        return " ".join(note.text for note in notes if note.level == level)

    def files(self, key):
        attempts, content, _ = self._counted(key)
        return [file.name for file in attempts.files(content)]


@pytest.fixture
def intake(course, tmp_path):
    return Intake(course, tmp_path)


@pytest.fixture
def in_zone(monkeypatch):
    def set_zone(name):
        monkeypatch.setenv("TZ", name)
        tzset()

    yield set_zone
    monkeypatch.undo()
    tzset()


@pytest.mark.parametrize(
    ("entry", "key", "file"),
    [
        ("team_2_48211_9900417_a_b.ipynb", "48211", "a_b.ipynb"),
        ("lee_12_345_05_f.ipynb", "12", "05_f.ipynb"),
        ("lee_late_48211_9900417_2026_10.ipynb", "48211", "2026_10.ipynb"),
        ("name_42_1234_20231234_hw5.ipynb", "42", "20231234_hw5.ipynb"),
        (". Sol_310443_assignsubmission_file/a.ipynb", "%2E Sol", "a.ipynb"),
        ("LATE_anon_q7Xk2_9900610_a.ipynb", "anon_q7Xk2", "a.ipynb"),
        ("Sam Lee_310443_assignsubmission_file_/unit/a.ipynb", "Sam Lee", "unit/a.ipynb"),
        ("outer/Sam Lee_310444_assignsubmission_file_a.ipynb", "Sam Lee", "a.ipynb"),
        ("F tests_DOM\\007_attempt_2026-10-04-23-41-07_a.ipynb", "DOM%5C007", "a.ipynb"),
        ("70412-288190 - Sam Lee - Oct 4, 2026 9:26 PM/a.ipynb", "Sam Lee", "a.ipynb"),
        ("70412-288190 - Sam Lee - Oct 4, 2026 926 PM - a - b.ipynb", "Sam Lee", "a - b.ipynb"),
        (unicodedata.normalize("NFD", "Zoë/week-1/a.ipynb"), "Zoë", "a.ipynb"),
        ("007\\a.ipynb", "007", "a.ipynb"),
    ],
)
def test_each_way_of_naming_an_entry_is_read(intake, entry, key, file):
    intake.hand_in(entry)
    assert intake.course.students(UNIT, "submitted") == [key]
    assert intake.files(key) == [file]


def test_a_zipped_folder_of_students_is_unwrapped(intake):
    intake.hand_in(f"class/ann/{FILE}", f"class/bo/{FILE}", "__MACOSX/class/._ann")
    assert intake.course.students(UNIT, "submitted") == ["ann", "bo"]


def test_the_download_inside_another_zip_is_unwrapped(intake, tmp_path):
    inner = sim.write_zip(tmp_path / "submissions.zip", sim.class_download(intake.course, "canvas"))
    intake.hand_in(files={inner.name: inner.read_bytes()})
    assert list(intake.owners()) == ["48201", "48202", "48203", "48204"]


def test_a_one_word_name_in_an_unzipped_moodle_download_is_not_litter(intake, tmp_path):
    storage.write(tmp_path / "in" / ". Sol_310443_assignsubmission_file" / FILE, intake.work)
    intake.collect(tmp_path / "in")
    assert intake.files("%2E Sol") == [FILE]


def test_canvass_test_student_is_left_out(intake):
    intake.hand_in(sim.canvas(PLAIN, FILE, EVENING), f"studenttest_99999_9900499_{FILE}")
    assert list(intake.owners()) == ["48201"]


def test_a_wrong_download_stops_before_any_change(intake, tmp_path):
    with pytest.raises(UserError, match=r"One is called `ann~881~week-1\.ipynb`"):
        intake.hand_in("ann~881~week-1.ipynb", "bo~882~week-1.ipynb")
    other = (ROOT / "release" / "05-f-tests" / "05-f-tests.ipynb").read_bytes()
    with pytest.raises(UserError, match="holds the assignment `05-f-tests`"):
        intake.hand_in(files={sim.moodle(PLAIN, FILE, EVENING): other})
    (tmp_path / "cut.zip").write_bytes((tmp_path / "in.zip").read_bytes()[:200])
    with pytest.raises(UserError, match=r"not a complete zip file\. Download it again"):
        intake.collect(tmp_path / "cut.zip")
    assert not list(intake.course.root.glob("submitted")) + list(
        intake.course.root.rglob("students.json")
    )


def test_one_bad_entry_stops_no_other(intake, tmp_path, monkeypatch):
    monkeypatch.setattr("helpers.teaching.collect.intake.MAX_UNPACKED_BYTES", 100_000)
    folder = "{}_{}_assignsubmission_file/".format
    entries = {
        folder("Damaged", 1) + FILE: b"rot here",
        folder("Huge", 2) + "film.mp4": bytes(200_000),
        folder("Huge", 2) + FILE: intake.work,
        folder("Leaves", 3) + "../../../out.ipynb": intake.work,
        folder("Long", 4) + "é" * 300 + ".ipynb": intake.work,
        folder("Forges", 5) + ".receipt.json": b"{",
        folder("Clash", 6) + "a": b"1",
        folder("Clash", 6) + "a/b": b"2",
        folder("N" * 400, 7) + FILE: intake.work,
        folder("..", 8) + FILE: intake.work,
        "../stray.txt": b"",
    }
    path = sim.write_zip(tmp_path / "in.zip", entries)
    path.write_bytes(path.read_bytes().replace(b"rot here", b"rot HERE"))
    intake.collect(path)
    assert len(intake.owners()) == 8
    assert "is damaged" in intake.notes("Damaged")
    assert ("`film.mp4` went past the limit" in intake.notes("Huge"), intake.files("Huge")) == (
        True,
        [FILE],
    )
    assert "leaves its folder" in intake.notes("Leaves")
    assert "could not be stored" in intake.notes("Clash")
    assert intake.files("Long")[0].endswith(".ipynb")
    assert not list(tmp_path.rglob("out.ipynb"))
    assert intake.warnings == ["Left out, as no student's: `../stray.txt`."]


@pytest.mark.parametrize("system", sim.ENTRY)
@pytest.mark.parametrize("roster_first", [True, False])
def test_a_student_is_the_same_whichever_came_first(intake, system, roster_first):
    if roster_first:
        intake.roster(system)
    intake.hand_in(files=sim.class_download(intake.course, system))
    intake.roster(system)
    intake.hand_in(files=sim.class_download(intake.course, system))
    owners = intake.owners()
    assert sorted(owners.values()) == sorted([student.login] for student in sim.CLASS[:4])
    assert len(intake.class_list().missing()) == 1
    assert {"canvas": "48202", "blackboard": "z_nunez"}.get(system, LATE.name) in owners


def test_moodle_keeps_namesakes_apart_although_their_numbers_change(intake):
    intake.roster("moodle", [SAM, OTHER_SAM], unit="week-0", base=100)
    intake.roster("moodle", [OTHER_SAM, SAM])
    intake.hand_in(sim.moodle(SAM, FILE, EVENING), sim.moodle(OTHER_SAM, FILE, EVENING))
    assert intake.owners() == {
        "Sam Lee (slee2@example.edu)": ["slee2"],
        "Sam Lee (slee@example.edu)": ["slee"],
    }
    assert len(Register.read(intake.course).people) == 2


def test_namesakes_on_brightspace_wait_for_the_instructor(intake):
    intake.roster("brightspace", [SAM, OTHER_SAM])
    intake.hand_in(sim.brightspace(SAM, FILE, EVENING))
    assert intake.owners() == {"Sam Lee (70406)": []}
    assert "`slee` or `slee2`" in intake.notes("Sam Lee (70406)")
    assert not any(
        p.zero for p in intake.class_list('[grades]\nmissing = "zero"').missing().values()
    )
    assert intake.owners('[same_person]\n"Sam Lee (70406)" = "slee"') == {
        "Sam Lee (70406)": ["slee"]
    }


def test_a_stranger_is_kept_and_never_taken_for_a_namesake(intake):
    intake.roster("moodle", [PLAIN, SAM])
    intake.hand_in(sim.moodle(PLAIN, FILE, EVENING), sim.moodle(OTHER_SAM, FILE, EVENING))
    stranger = next(key for key, owners in intake.owners().items() if not owners)
    assert "Not on the roster" in intake.notes(stranger)
    intake.hand_in(sim.moodle(SAM, FILE, EVENING))
    assert intake.owners()["Sam Lee"] == ["slee"]


def test_work_that_came_after_the_download_is_not_given_zero(intake):
    intake.roster("moodle", [PLAIN, LATE, sim.MISSING])
    intake.hand_in(sim.moodle(PLAIN, FILE, EVENING))
    missing = intake.class_list('[grades]\nmissing = "zero"').missing()
    assert {key: place.zero for key, place in missing.items()} == {
        LATE.name: False,
        "Pia Marrow": True,
    }


def test_without_a_roster_a_later_namesake_replaces_nobody(intake):
    for student in (SAM, OTHER_SAM):
        intake.hand_in(sim.brightspace(student, FILE, EVENING))
    assert list(intake.owners()) == ["Sam Lee", "Sam Lee (70407)"]
    assert "Two students have this name" in intake.notes("Sam Lee (70407)")


def test_a_groups_work_goes_to_its_members_or_is_flagged(intake, tmp_path):
    intake.roster("canvas")
    intake.hand_in(f"teamalder_48201_9900401_{FILE}")
    assert "If that is a group" in intake.notes("48201")
    members = '[units.week-1]\ngroups."Team Alder" = ["tvellori", "iquill"]'
    assert intake.owners(members) == {"48201": ["tvellori", "iquill"]}
    assert intake.notes("48201", members) == ""
    (tmp_path / "groups.csv").write_text("username,group\npmarrow,Birch\nz_nunez,Birch\n")
    intake.roster_file(tmp_path / "groups.csv")
    intake.hand_in(f"Birch_87_assignsubmission_file/{FILE}")
    assert intake.owners()["Birch"] == ["z_nunez", "pmarrow"]


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("tvellori", []),
        ("4181", []),
        ("tvelori", ["The id `tvelori` is none of this student's ids on the roster."]),
        ("pmarrow", ["The id `pmarrow` is a classmate's: Pia Marrow."]),
    ],
)
def test_a_typed_id_is_checked_against_the_roster(intake, typed, said):
    intake.roster("canvas")
    intake.hand_in(sim.canvas(PLAIN, FILE, EVENING))
    results, details = {"48201": Result(sample_ids=(typed,))}, {"48201": intake.details("48201")}
    notes = compare_class(intake.outline, results, details, intake.class_list().directory)
    assert [note.text for note in notes["48201"]] == said


def test_the_latest_notebook_counts_in_whatever_order_the_downloads_come(intake):
    times = [MORNING, datetime(2026, 10, 4, 12, 5), EVENING, datetime(2026, 10, 10, 0, 30)]
    for time in random.Random(3).sample(times, len(times)):
        intake.hand_in(sim.brightspace(PLAIN, f"{time.hour}.ipynb", time))
    assert intake.files(PLAIN.name) == ["0.ipynb"]
    assert len(list(intake.course.root.glob("submitted/*/*/.attempts/*/*.ipynb"))) == 4
    policy = "[late]\npercent_off = 5\n" + sim.DUE
    assert "The attempt of 4 Oct 2026, 23:41 was on time" in intake.notes(PLAIN.name, policy)


def test_a_damaged_last_attempt_is_pointed_out(intake):
    cut = {sim.blackboard(PLAIN, FILE, EVENING): intake.work[:99]}
    intake.hand_in(sim.blackboard(PLAIN, "first.ipynb", MORNING), files=cut)
    assert intake.files("tvellori") == ["first.ipynb"]
    assert "A later attempt has no usable notebook" in intake.notes("tvellori")


def test_lateness_follows_the_course_file(intake):
    intake.hand_in(sim.blackboard(PLAIN, FILE, NEXT_DAY))
    for late, terms, percent in [
        ("", "due = 2026-10-04", 10),
        ("grace_minutes = 65", "due = 2026-10-04", 0),
        ("", "due = 2026-10-05T01:04:00", 0),
        ("", "due = 2026-10-04T01:03:00", 20),
        ("max_percent = 25", "due = 2026-09-01", 25),
        ("", "due = 2026-10-01\nextensions.TVellori = 2026-10-05", 0),
    ]:
        settings = f"[late]\npercent_per_day = 10\n{late}\n[units.week-1]\n{terms}"
        assert intake.details("tvellori", settings).late_percent == percent


DAILY = "[late]\npercent_per_day = 10\n"


@pytest.mark.parametrize(
    ("time", "percent"),
    [("Oct 5, 2026 104 a.m.", 10), ("Oct 4, 2026 2341", 0), ("5 Oct 2026 0104", 10), ("4 oct. 2026 23h41", 0)],
)  # fmt: skip
def test_brightspaces_other_clocks_are_read(intake, time, percent):
    intake.hand_in(f"70412-288190 - Sam Lee - {time}/{FILE}")
    details = intake.details("Sam Lee", DAILY + sim.DUE)
    assert (details.late_percent, intake.notes("Sam Lee", DAILY + sim.DUE)) == (percent, "")


def test_a_time_that_cannot_be_read_is_not_taken_as_punctual(intake):
    intake.hand_in(f"70412-288190 - Sam Lee - 5 de octubre de 2026 104/{FILE}")
    assert "`5 de octubre de 2026 104`, could not be read" in intake.notes("Sam Lee", sim.DUE)


@pytest.mark.parametrize("machine", ["UTC", "Asia/Tokyo"])
@pytest.mark.parametrize(
    ("stamp", "percent"),
    [("21:30:00.0 UTC", 0), ("22:30:00.0 UTC", 10), ("16:30:00.0 America/New_York", 0), ("22:30:00 +0100", 0)],
)  # fmt: skip
def test_a_deadline_has_a_zone_and_the_machines_plays_no_part(
    intake, in_zone, machine, stamp, percent
):
    in_zone(machine)
    intake.hand_in(f"ann/{FILE}", files={"ann/timestamp.txt": f"2027-03-05 {stamp}"})
    due = f"{DAILY}[units.week-1]\ndue = 2027-03-05T17:00:00"
    for settings in (f"{due}-05:00", f'[course]\ntimezone = "America/New_York"\n{due}'):
        assert intake.details("ann", settings).late_percent == percent
    assert "the deadline has no time zone" in intake.notes("ann", due)


def test_a_moodle_group_is_as_late_as_its_members_rows_say(intake, tmp_path):
    rows = sim.gradebook_rows("moodle", [LATE])
    intake.roster_file(
        sim.write_gradebook(tmp_path, "moodle", [[*rows[0], "Group"], [*rows[1], "Birch"]])
    )
    intake.hand_in(f"Birch_87_assignsubmission_file/{FILE}")
    assert intake.details("Birch", DAILY + sim.DUE).late_percent == 10


def test_a_file_sent_by_mail_takes_the_place_of_the_download_and_keeps_its_ids(intake):
    intake.roster("canvas")
    intake.hand_in(sim.canvas(LATE, "cut.ipynb", NEXT_DAY))
    intake.hand_in(f"z_nunez/{FILE}")
    receipt = intake.class_list().receipts["48202"]
    assert (intake.files("48202"), receipt.late, receipt.id) == ([FILE], True, "48202")
    intake.hand_in(sim.canvas(LATE, "cut.ipynb", NEXT_DAY))
    assert intake.files("48202") == [FILE]
    intake.hand_in(sim.canvas(LATE, "again.ipynb", NEXT_DAY, upload=2))
    assert intake.files("48202") == ["again.ipynb"]


def test_an_anonymous_worksheet_places_by_number_and_leaves_the_roster_alone(intake, tmp_path):
    intake.roster("moodle", unit="week-0", base=100)
    intake.hand_in(f"Participant_310441_assignsubmission_file/{FILE}")
    rows = [[row[0], *row[3:]] for row in sim.gradebook_rows("moodle", [PLAIN, LATE])]
    intake.roster_file(sim.write_gradebook(tmp_path, "moodle", rows))
    assert list(intake.owners().values()) == [["Participant (310441)"]]
    assert list(intake.class_list().missing()) == ["Participant (310442)"]
    assert [p.name for p in Register.read(intake.course).people] == [s.name for s in sim.CLASS]


def test_a_group_needs_no_roster(intake):
    intake.hand_in(f"ann/{FILE}", f"cy/{FILE}")
    owners = intake.owners('[units.week-1]\ngroups.Alder = ["ann", "bo"]')
    assert owners == {"ann": ["ann", "bo"], "cy": ["cy"]}


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("[late]\npercent_per_dy = 1", "Did you mean `percent_per_day`"),
        ("[late]\npercent_off = 110", "less than or equal to 100"),
        ("[units.week-2]\ndue = 2026-10-04", "no unit `week-2`"),
        ('[units.week-1]\ndue = "4/10/2026"', "write a date and time as in"),
        ('[course]\ntimezone = "Eastern"', "name a region and a city"),
        ("[units.week-1]\nextensions.j.ombray = 2026-10-04", "quotation marks"),
        ("[units.week-1]\noverrides.ann = {score = 1}", "ann.reason`: this is needed"),
        ('[units.week-1]\noverrides.ann = {score = 9, reason = "x"}', "has 8 points"),
    ],
)
def test_a_fault_in_the_course_file_is_named(intake, settings, cause):
    with pytest.raises(UserError, match=cause):
        intake.class_list(settings)

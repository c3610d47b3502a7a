"""`regcourse exam`, on a file as an instructor would have it."""

import re
import zipfile

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import statsmodels.formula.api as smf
from typer.testing import CliRunner

from helpers import datasets
from helpers.checking import capture
from helpers.checking.answer_sheet import AnswerSheet
from helpers.cli import app
from helpers.errors import UserError
from helpers.junk import contents
from helpers.notebook.keys_file import read_keys
from helpers.teaching.authoring.exam import set_exam
from helpers.teaching.authoring.exam_data import exam_data
from helpers.teaching.course import Course
from helpers.teaching.distribution.handout import make_handout
from helpers.teaching.pipeline.grading import grade
from helpers.teaching.release.publish import release
from helpers.teaching.simulation import simulate
from helpers.teaching.unit import Unit

FORMULA = "stress ~ hours + sleep + job"
LABELS = {"stress": "Stress score", "hours": "Work ($ a week)", "sleep": "Sleep", "job": "Job"}


def survey(n=300):
    draw = np.random.default_rng(1)
    hours, job = draw.normal(40, 8, n).round(), draw.integers(1, 4, n)
    sleep = (10 - hours / 15 + draw.normal(0, 1, n)).round(1)
    stress = (40 + hours / 2 - 2 * sleep + 3 * job + draw.normal(0, 5, n)).round(1)
    frame = pd.DataFrame({"stress": stress, "hours": hours, "sleep": sleep, "job": job})
    return frame.assign(postcode=[f"ZX{row} 9QQ" for row in range(n)])


def empty_course(folder):
    (folder / "source").mkdir()
    frame = survey()
    frame.loc[:9, "sleep"] = np.nan
    jobs = {"job": {1: "Nurse", 2: "Doctor", 3: "Porter"}}
    pyreadstat.write_sav(frame, folder / "s.sav", column_labels=LABELS, variable_value_labels=jobs)
    return Course(folder)


@pytest.fixture
def empty(tmp_path):
    return empty_course(tmp_path)


@pytest.fixture(scope="module")
def midterm(tmp_path_factory):
    course = empty_course(tmp_path_factory.mktemp("exam"))
    options = ["--units", "4-5,16,19", "--questions", "6"]
    command = ["exam", "midterm", "s.sav", FORMULA, *options, "--course", str(course.root)]
    said = CliRunner().invoke(app, command, catch_exceptions=False).output
    release(course, ["midterm"])
    return course, Unit(course, "midterm"), said


def test_the_paper_is_in_the_files_own_words_and_says_what_was_left_out(midterm):
    _, unit, said = midterm
    text = "\n".join(cell.source for cell in unit.released.cells)
    assert [e.unit for e in unit.assignment.exercises.values()] == sorted(["04", "05", "16"] * 2)
    assert "`stress` (stress score)" in text
    assert r"| `hours` | Work (\$ a week) |" in text and "Job: Nurse, Doctor, Porter" in text
    assert len(unit.assignment.essays["explanation"].rubric) == 4
    assert "needs an outcome with two values: all of unit 19" in said
    assert "10 of 300 rows" in said


def test_nothing_private_leaves(midterm, tmp_path):
    course, unit, _ = midterm
    released = read_keys(course.release("midterm"))
    assert set(contents(course.release("midterm"))) == {"keys.json", "midterm.ipynb"}
    assert released.keys == {} and not any(form.hints for form in released.forms.values())
    assert not re.search(r"smf\.ols|hint\(", "".join(c.source for c in unit.released.cells))
    pool = released.pool.frame()
    assert (list(pool), len(pool)) == (list(LABELS), 290)
    assert pool["stress"].tolist() == survey()["stress"][10:].tolist()
    for listing in ("", '[course]\nunits = ["midterm"]\n'):
        (course.root / "course.toml").write_text(listing)
        make_handout(Course(course.root), out := tmp_path / f"{len(listing)}.zip")
        assert not any("midterm" in name for name in zipfile.ZipFile(out).namelist())
    (course.root / "course.toml").unlink()


def test_simulated_students_get_the_scores_of_their_plans(midterm, tmp_path):
    course, *_ = midterm
    planned = simulate(course, "midterm", tmp_path / "class", students=3, seed=1, outputs=False)
    graded = grade(course, "midterm", tmp_path / "class").grades
    assert {each.student: each.score for each in graded} == pytest.approx(planned)


def test_an_answer_that_follows_from_a_wrong_model_earns_its_points(empty):
    set_exam(empty, "resit", empty.root / "s.sav", "stress ~ hours + sleep", units="4", count=5)
    unit, followed = Unit(empty, "resit"), []
    data, sheet = unit.data("fit_model", "ann"), AnswerSheet(unit.assignment)
    logged = data.assign(stress=np.log(data["stress"]))
    wrong_model = smf.ols("stress ~ hours + sleep", logged).fit()
    sheet.judge("fit_model", capture(wrong_model, unit.key("fit_model").form), data)
    for name, exercise in unit.assignment.exercises.items():
        if "fit_model" in exercise.builds_on:
            exec(exercise.solution_code, variables := {"data": logged})
            answer = capture(variables["answer"], unit.key(name).form)
            followed.append(sheet.judge(name, answer, data).followed)
    assert any(followed)  # the others also use the outcome itself, which the model does not give


def test_a_seed_gives_one_paper_and_another_seed_another(empty):
    def paper(name, seed):
        exam = set_exam(empty, name, empty.root / "s.sav", FORMULA, units="1", count=2, seed=seed)
        return [(item.name, item.roles) for item in exam.items]

    assert paper("one", 1) == paper("same", 1) != paper("other", 2)


def test_the_curve_in_the_formula_is_the_one_that_is_asked_about(empty):
    formula = "stress ~ hours + sleep + I(sleep**2)"
    (item,) = set_exam(empty, "curve", empty.root / "s.sav", formula, units="13", count=1).items
    assert re.search(r"sleep\)? ?\*\* ?2", item.exercise.solution_code)


def table(frame, formula, tmp_path, **options):
    frame.to_csv(tmp_path / "data.csv", index=False)
    data = exam_data(
        tmp_path / "data.csv", formula, **{"rows": None, "event": None} | options, reading={}
    )
    data.save(tmp_path / "data.sav")
    return data, datasets.read(tmp_path / "data.sav")


def test_awkward_names_and_calculations_become_plain_columns(tmp_path):
    frame = survey().rename(
        columns={"stress": "Stress (0-1,000)", "hours": "class", "sleep": "2nd"}
    )
    frame["job"] = np.where(frame["job"] == 1, "no", "yes")
    formula = "log(`Stress (0-1,000)`) ~ `class` * job + `2nd` + I(`2nd`**2)"
    data, saved = table(frame, formula, tmp_path)
    assert [data.outcome, *data.predictors] == ["log_stress_0_1000", "class1", "job_yes", "x2nd"]
    assert {("class1", "job_yes"), ("x2nd", "x2nd")} <= set(data.products)
    assert saved["log_stress_0_1000"].to_numpy() == pytest.approx(np.log(frame["Stress (0-1,000)"]))
    assert saved["job_yes"].tolist() == (frame["job"] == "yes").tolist()
    assert saved.attrs["labels"]["job_yes"] == "job: 1 = yes, 0 = no"


def test_what_is_too_rare_for_every_sample_is_left_out_with_the_reason(tmp_path):
    frame = survey().assign(twin=np.arange(300) < 3)
    frame.loc[10:13, "job"] = 9
    data, saved = table(frame, "stress ~ hours + twin + C(job)", tmp_path)
    assert (list(saved), len(saved)) == (["stress", "hours", "job"], 296)
    assert len(data.notes) == 2 and "`twin`" in data.notes[0] and "`9` of `job`" in data.notes[1]


def test_an_outcome_in_two_words_gets_logistic_questions(empty):
    frame = survey().assign(ill=lambda d: np.where(d["stress"] > 52, "ill", "well"))
    frame.to_excel(empty.root / "s.xlsx", index=False)
    exam = set_exam(empty, "odds", empty.root / "s.xlsx", "ill ~ hours", count=1, event="ill")
    assert exam.items[0].exercise.unit == "19"
    saved = datasets.read(exam.folder / "data.sav")
    assert saved.iloc[:, 0].tolist() == (frame["ill"] == "ill").tolist()


@pytest.mark.parametrize(
    ("formula", "options", "said"),
    [
        ("stress ~ huors", {}, "Did you mean `hours`"),
        ("stress ~ postcode", {}, "If it is an id"),
        ("stress ~ hours + I(hours * 2)", {}, "worked out exactly"),
        (FORMULA, {"units": "4-99"}, "numbers from 1 to"),
        (FORMULA, {"units": "four"}, "`four`"),
        (FORMULA, {"rows": 290}, "from 20 to 261"),
        (FORMULA, {"event": "1"}, "two values"),
        ("stress ~ hours", {"units": "19"}, "No question suits"),
    ],
)
def test_bad_input_is_refused_with_its_cause_and_leaves_nothing(empty, formula, options, said):
    with pytest.raises(UserError, match=said):
        set_exam(empty, "midterm", empty.root / "s.sav", formula, **options)
    assert list((empty.root / "source").iterdir()) == []

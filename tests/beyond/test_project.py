"""The project: figures are judged against the student's own model, on the student's own file."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from helpers.checking import Assignment, OwnModel, capture
from helpers.checking.answer_sheet import AnswerSheet
from helpers.notebook.open_assignment import OpenAssignment
from helpers.teaching import cells
from helpers.teaching.autograde.execution import Runnable
from helpers.teaching.autograde.own_files import with_files_found
from helpers.teaching.marking.requests import respond
from helpers.teaching.marking.sheet import Sheet
from helpers.teaching.pipeline.grading import grade
from helpers.teaching.running.job import Job
from helpers.teaching.simulation import run_as_student, solved
from helpers.teaching.unit import Unit
from tests.support import ROOT, course_with, read_rows, regcourse
from tests.teaching.lms import downloads
from tests.teaching.lms.downloads import LATE, MORNING, PLAIN, RENAMED

pytestmark = pytest.mark.filterwarnings("ignore")


def clinic(seed=0, n=160):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame({"dose": rng.normal(5, 2, n), "age": rng.normal(50, 9, n)})
    data["ward"] = rng.integers(20, size=n)
    data["pain"] = 9 - 0.6 * data.dose + 0.05 * data.age + rng.normal(size=n)
    return data.assign(cured=(data.pain + rng.normal(size=n) < 8.5) * 1)


DATA = clinic()
OLS = smf.ols("pain ~ dose + age", DATA)
CLUSTERED = {"cov_type": "cluster", "cov_kwds": {"groups": DATA.ward}}


def verdicts(**answers):
    """The mistake, or else the outcome, which the grader and the released checks must agree on."""
    assignment, release = Assignment(OwnModel()), OpenAssignment(ROOT / "release" / "project")
    sheet, found = AnswerSheet(assignment), {}
    for name, value in answers.items():
        answer = capture(value, release.form(name))
        verdict = sheet.judge(name, answer, pd.DataFrame())
        assert verdict == release.verdict(answer, release.form(name))
        found[name] = verdict.mistake or verdict.outcome
    return found


@pytest.mark.parametrize(
    ("fit", "scale"),
    [
        (OLS.fit(), float),
        (OLS.fit(cov_type="HC3"), float),
        (OLS.fit(**CLUSTERED, use_t=True), float),
        (smf.wls("pain ~ dose + age", DATA, weights=DATA.age).fit(), float),
        (smf.ols("pain ~ dose + age", DATA.eval("dose = dose * 1e7")).fit(), float),
        (smf.ols("pain ~ dose + age", DATA.eval("pain = pain * 1e6")).fit(), float),
        (smf.logit("cured ~ dose + age", DATA).fit(disp=0), float),
        (smf.logit("cured ~ dose + age", DATA).fit(disp=0, **CLUSTERED), np.exp),
    ],
)
def test_what_statsmodels_prints_is_right_and_a_little_more_is_not(fit, scale):
    values = (fit.params["dose"], *fit.conf_int().loc["dose"])
    exact = dict(zip(["estimate", "lower", "upper"], map(scale, values), strict=True))
    r2 = fit.rsquared if hasattr(fit, "rsquared") else fit.prsquared
    typed = {name: float(f"{value:.3g}") for name, value in exact.items()}
    assert set(verdicts(model=fit, cases=160, r2=round(r2, 3), **typed).values()) == {"correct"}
    more = 1.05 if fit.cov_type == "cluster" else 1.015  # past the gap between t(19) and z
    for name, value in exact.items():
        assert verdicts(model=fit, **{name: value * more})[name] == "wrong"


def test_figures_copied_from_the_summary_are_right():
    model = OLS.fit()
    _, b, _, _, _, lower, upper = model.summary().tables[1].data[3]
    copied = {"estimate": float(b), "lower": float(lower), "upper": float(upper)}
    assert abs(copied["lower"]) < 0.1  # so it has only two significant digits
    assert set(verdicts(model=model, **copied).values()) == {"correct"}


def test_figures_from_elsewhere_are_named():
    model, simpler = OLS.fit(), smf.ols("pain ~ dose", DATA).fit()
    assert verdicts(
        model=model,
        simpler=simpler,
        cases=model.df_resid,
        r2=model.rsquared_adj,
        estimate=model.params["age"],
        lower=model.conf_int().loc["dose", 0],
        upper=model.conf_int().loc["age", 0],
    ) == {
        "model": "correct",
        "simpler": "correct",
        "cases": "df_for_n",
        "r2": "adjusted_for_r2",
        "estimate": "correct",
        "lower": "other_coefficient",
        "upper": "other_limit",
    }
    for value, mistake in {
        simpler.params["dose"]: "other_model",
        model.params["Intercept"]: "intercept_for_slope",
        round(model.params["dose"], 1): "too_few_decimals",
    }.items():
        assert verdicts(model=model, simpler=simpler, estimate=value)["estimate"] == mistake
    assert verdicts(model=..., cases=160)["cases"] == "malformed"


@pytest.mark.parametrize(
    ("name", "formula", "rows", "mistake"),
    [
        ("model", "pain ~ dose", 160, "too_few_predictors"),
        ("model", "pain ~ dose + age", 30, "too_few_rows"),
        ("model", "pain ~ dose + age - 1", 160, "no_intercept"),
        ("model", "pain ~ dose + I(2 * pain)", 160, "perfect_fit"),
        ("model", "pain ~ dose + age + I(dose + age)", 160, "exact_collinearity"),
        ("simpler", "pain ~ dose", 150, "other_rows"),
        ("simpler", "age ~ dose", 160, "other_outcome"),
        ("simpler", "pain ~ dose + age", 160, "not_simpler"),
    ],
)
def test_a_model_that_will_not_do_is_named(name, formula, rows, mistake):
    answers = {"model": OLS.fit(), name: smf.ols(formula, DATA.head(rows)).fit()}
    assert verdicts(**answers)[name] == mistake


def project_on(unit, file, content):
    """A notebook on the student's own file, as saved after Run All, with the figures typed in."""
    fit = smf.logit("cured ~ dose + age", clinic(7).iloc[2:]).fit(disp=0)
    lower, upper = np.exp(fit.conf_int().loc["dose"])
    sources = {
        "read_and_clean": f'ward = pd.read_excel("{file}", na_values="?").dropna()',
        "look": 'sns.boxplot(ward, x="cured", y="dose");',
        "model_answer": 'model = smf.logit("cured ~ dose + age", ward).fit()\nmodel.summary()',
        "simpler_answer": 'simpler = smf.logit("cured ~ age", ward).fit()',
        "cases_answer": "cases = 158",
        "r2_answer": f"r2 = {fit.prsquared:.3f}",
        "estimate_answer": f"estimate = {np.exp(fit.params['dose']):.3g}",
        "lower_answer": f"lower = {lower:.3g}",
        "upper_answer": f"upper = {1.2 * upper:.3g}",  # left over from an earlier model
        "diagnose": "",
    }
    notebook = solved(unit, "")
    for cell in notebook.cells:
        cell.source = sources.get(cells.grade_id(cell), cell.source)
    unit.release_files[file] = content
    run_as_student(unit, [notebook])
    return cells.notebook_bytes(notebook)


def test_a_project_on_an_unseen_file_goes_from_hand_in_to_export(tmp_path):
    course, workbook, file = (
        course_with(tmp_path / "course", "project"),
        io.BytesIO(),
        "my ward.xlsx",
    )
    untidy = clinic(7).astype({"age": object})
    untidy.loc[:1, "age"] = "?"
    untidy.to_excel(workbook, index=False)
    notebook = project_on(Unit(course, "project"), file, workbook.getvalue())
    together = downloads.write_zip(
        io.BytesIO(), {"work/project.ipynb": notebook, f"work/{file}": workbook.getvalue()}
    )
    handed_in = {
        (PLAIN, "project-1.ipynb"): notebook,
        (PLAIN, "my ward-1.xlsx"): workbook.getvalue(),  # Canvas numbers a second upload
        (LATE, "all.zip"): together.getvalue(),
        (RENAMED, "project.ipynb"): notebook,
    }
    entries = {
        downloads.canvas(who, name, MORNING): data for (who, name), data in handed_in.items()
    }
    archive = downloads.write_zip(tmp_path / "submissions.zip", entries)
    gradebook = tmp_path / "canvas.csv"
    gradebook.write_bytes(downloads.as_bytes(downloads.gradebook_rows("canvas")))
    grade(course, "project", archive)
    rows = read_rows(course.grades("project"))
    assert {student: (row["status"], row["score"]) for student, row in rows.items()} == {
        "48201": ("repaired", "9"),  # of the checks' 10 points, that of `upper` is lost
        "48202": ("repaired", "9"),
        "48203": ("needs-attention", "0"),
    }
    assert "No such file or directory: 'my ward.xlsx'" in rows["48203"]["note"]

    sheet = Sheet(course, "project")
    changes = {}
    for question in respond(sheet, {"key": sheet.key})["questions"]:
        for answer in question["answers"]:
            entry = {"ticked": None, "points": 1, "comment": ""}
            changes[answer["id"]] = {
                "made_on": answer["made_on"],
                "seen": answer["entry"],
                "entry": entry,
            }
    views = [
        respond(sheet, {"key": sheet.key, "view": answer["id"], "made_on": answer["made_on"]})[
            "html"
        ]
        for answer in question["answers"]
    ]
    assert (
        sum("Logit Regression Results" in v and "<img" in v and "read_excel" in v for v in views)
        == 2
    )
    assert respond(sheet, {"key": sheet.key, "changes": changes})["refused"] == {}

    options = ["--gradebook", gradebook, "--column", "Week 1", "--rescale", "--finished-only"]
    regcourse("export", "project", *options, cwd=course.root)
    with (course.root / "grades" / "project-canvas.csv").open(encoding="utf-8-sig") as file:
        exported = {row["ID"]: row["Week 1 (7731)"] for row in csv.DictReader(file)}
    assert [float(exported[student]) for student in ("48201", "48202")] == pytest.approx(
        [(9 + 5) / 30 * 8] * 2, abs=0.01
    )
    assert not exported.get("48203")


@pytest.mark.parametrize(
    ("path", "files", "meant"),
    [
        (r"C:\\Users\\me\\Desktop\\Study.csv", ["study.csv"], "study.csv"),
        ("/content/drive/MyDrive/my study.sav", ["my+study.sav", "notes.txt"], "my+study.sav"),
        ("data/wave-1.csv", ["wave-1.csv", "wave-2.csv"], "wave-1.csv"),
        ("study.csv", ["study (1).csv"], "study (1).csv"),
        ("./study.csv", ["study.csv"], None),
        ("wave.csv", ["wave-1.csv", "wave-2.csv"], None),
        ("study.csv", ["study.xlsx"], None),
        ("out/table.csv", ["table.csv"], None),
        ("https://example.org/study.csv", ["study.csv"], None),
    ],
)
def test_a_path_is_mended_only_if_one_file_can_be_meant(path, files, meant):
    job = Job(
        cells=(f'pd.read_csv("{path}")',), graded=frozenset(), files={}, limits=None, confined=True
    )
    run, taken = with_files_found(Runnable(None, (job,)), files, "Save out/table.csv")
    assert run.jobs[0].cells == (f'pd.read_csv("{meant or path}")',)
    assert taken == ({path: meant} if meant else {})

"""Mark a simulated class of 120 in Chromium, in three packets, and check every total.

    python -m benchmarks.marking [FOLDER]

Each essay reports figures that statsmodels gives on that student's sample; a third have a slip.
"""

import random
import re
import shutil
import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import statsmodels.formula.api as smf
from playwright.sync_api import Page, sync_playwright

from helpers.teaching import cells, storage
from helpers.teaching.course import Course
from helpers.teaching.distribution.copies import copy_course
from helpers.teaching.marking.evidence import evidence
from helpers.teaching.marking.sheet import Sheet
from helpers.teaching.pipeline.grading import grade
from helpers.teaching.simulation import SimulatedStudent
from helpers.teaching.unit import Unit
from tests import simulated_writing
from tests.browser.conftest import Lab
from tests.support import read_scores, regcourse

UNIT, STUDENTS, PACKETS, MS_A_KEY = "05-f-tests", 120, 3, 40
STYLES = [
    "ΔR² = {gain:.2f}, F({df1}, {df2}) = {f:.2f}, p {p}",
    "$\\Delta R^2 = {gain:.3f}$, $F({df1},{df2})={f:.1f}$, $p {p}$",
    "Δ*R*² = {gain:.2f}, *F*({df1}, {df2}) = {f:.2f}, *p* {p}",
    "R2 change = {gain:.3f} (F = {f:.3f} on {df1} and {df2} df, p-value {p})",
]
SLIPS = {"none": {}, "df": {"df2": 146}, "swapped df": {"df1": 145, "df2": 3}, "p": {"p": "= .40"}}
# From Enter until the next answer is there and a frame is drawn.
TIME_A_MARK = """async () => {
    const frame = () => new Promise(requestAnimationFrame), start = performance.now();
    $("keys").value = "1";
    $("keys-form").requestSubmit();
    do await frame(); while (!$("work").querySelector(".written"));
    const shown = performance.now();
    while ($("status").textContent !== "✓ Saved") await frame();
    return [(shown - start) / 1000, (performance.now() - start) / 1000];
}"""


def write_class(course: Course, folder: Path) -> tuple[dict[str, float], dict[str, str]]:
    """Give each student's planned automatic score, and the slip in their essay."""
    unit, scores, slips = Unit(course, UNIT), {}, {}
    for number in range(STUDENTS):
        student, chance = SimulatedStudent(unit, f"sim-{number:03}"), random.Random(number)
        data = unit.data("f_block", student.id)
        full = smf.ols("score ~ colgpa + actmth + calculus + mathscr", data).fit()
        reduced = smf.ols("score ~ colgpa", data).fit()
        f, p, _ = full.compare_f_test(reduced)
        right = {"gain": full.rsquared - reduced.rsquared, "f": f, "df1": 3, "df2": 145}
        right["p"] = "< .001" if p < 0.001 else f"= {p:.3f}"
        wrong = SLIPS | {"F": {"f": f * 1.3}, "R² for ΔR²": {"gain": full.rsquared}}
        slip = chance.choice([*wrong][1:]) if number % 3 == 0 else "none"
        essays = simulated_writing.essays(
            chance, chance.choice(STYLES).format(**right | wrong[slip])
        )
        for cell in student.notebook.cells:
            if cells.grade_id(cell) in essays:
                cell.source = f"{essays[cells.grade_id(cell)]} (Script {number}.)"
        storage.write(folder / student.id / f"{UNIT}.ipynb", cells.notebook_bytes(student.notebook))
        scores[student.id], slips[student.id] = student.score, slip
    return scores, slips


def count_advice(sheet: Sheet, slips: dict[str, str]) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    for answer in sheet.answers().values():
        results = answer.grade.result.questions
        own = all(results[n].verdict.credit == 1 for n in ("full", "r2_gain", "f_block"))
        if answer.question.name == "write_up" and own:
            advice = evidence(sheet, answer, verdicts=True)["advice"].get("reports_test")
            said = "no advice" if advice is None else "suggested" if advice[0] else "not suggested"
            counts[slips[answer.grade.student], said] += 1
    print(
        "Advice by slip, where the student's own results are right:", dict(sorted(counts.items()))
    )


def mark_packet(page: Page, packet: Path, totals: dict[str, float]) -> Path:
    """Read the packet, then type all its marks without a pause, with one reload halfway."""
    page.goto(packet.as_uri())
    chance, lines = random.Random(packet.name), []
    for at, question in enumerate(page.locator("#question option").all_inner_texts()):
        page.get_by_label("Question", exact=False).first.select_option(index=at)
        for _ in range(int(page.locator("#count").inner_text().split()[1])):
            number = int(re.search(r"Script (\d+)", page.locator(".written").inner_text())[1])
            items = chance.sample(
                "123" if question.startswith("C1") else "12", chance.randint(0, 2)
            )
            typed = chance.random() < 0.1
            lines.append("=1.5\n" if typed else f"{''.join(items) or 0}\n")
            totals[f"sim-{number:03}"] += 1.5 if typed else len(items)  # each item is worth 1
            page.get_by_role("button", name="Next", exact=True).click()
    for half in (lines[: len(lines) // 2], lines[len(lines) // 2 :]):
        page.reload()
        page.keyboard.type("".join(half), delay=MS_A_KEY)
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save the marks to a file").click()
    saved.value.save_as(path := packet.with_name(saved.value.suggested_filename))
    return path


def time_served_page(page: Page, course: Course) -> None:
    lab = Lab(page, course.root / ".jupyter")
    try:
        lab.start("regcourse", "mark", UNIT, "--course", course.root, "--")
        lab.visit()
        page.locator(".written").wait_for()
        times = [page.wait_for_timeout(1000) or page.evaluate(TIME_A_MARK) for _ in range(20)]
    finally:
        lab.stop()
    for what, seconds in zip(
        ("the next answer shows", "it is saved"), zip(*times, strict=True), strict=True
    ):
        print(
            f"From Enter until {what}: median {statistics.median(seconds):.3f} s, slowest {max(seconds):.3f} s"
        )


def main(folder: Path) -> None:
    copy_course(folder / "course", [UNIT])
    course = Course(folder / "course")
    totals, slips = write_class(course, folder / "in")
    grade(course, UNIT, folder / "in")
    count_advice(Sheet(course, UNIT), slips)
    served = Course(shutil.copytree(course.root, folder / "served"))
    start = time.perf_counter()
    regcourse("mark", UNIT, "--packets", PACKETS, cwd=course.root)
    packets = sorted(course.root.glob("grades/*-packets/*.html"))
    print(
        f"--packets: {time.perf_counter() - start:.1f} s, MB: {[round(p.stat().st_size / 1e6, 1) for p in packets]}"
    )
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        files = [mark_packet(browser.new_page(offline=True), packet, totals) for packet in packets]
        print(
            regcourse("mark", UNIT, "--merge", *reversed(files), files[0], cwd=course.root).stdout
        )
        scores = read_scores(course.grades(UNIT))
        equal = sum(abs(scores[student] - total) < 1e-6 for student, total in totals.items())
        print(f"Totals equal to the planned sums: {equal} of {STUDENTS}")
        assert equal == STUDENTS
        time_served_page(browser.new_page(), served)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))

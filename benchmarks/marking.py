"""Time the marking page in Chromium, and the class report, on a class of 200.

    python -m benchmarks.marking

Twenty simulated students are run, and each is copied ten times.
"""

import shutil
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from helpers.teaching.course import Course
from helpers.teaching.distribution.copies import copy_course
from helpers.teaching.pages.report import write_report
from helpers.teaching.pipeline.grading import Graded, grade
from helpers.teaching.simulation import simulate
from tests.browser.conftest import Lab

UNIT = "05-f-tests"
DISTINCT, COPIES, MOVES = 20, 10, 40
# From the marker's action until the next answer's number has changed and a frame is drawn.
TIME_A_MOVE = """async line => {
    const box = label => [...document.querySelectorAll('.marking-page label')]
        .find(found => found.textContent === label).control;
    const frame = () => new Promise(requestAnimationFrame);
    const before = box('Answer').value, start = performance.now();
    if (line) {
        box('Keys').value = line;
        box('Keys').dispatchEvent(new KeyboardEvent('keypress', {keyCode: 13, bubbles: true}));
        box('Keys').dispatchEvent(new Event('change', {bubbles: true}));
    } else {
        [...document.querySelectorAll('button')].find(b => b.textContent === 'Next').click();
    }
    while (box('Answer').value === before) await frame();
    await frame();
    return (performance.now() - start) / 1000;
}"""


def graded_class(folder: Path) -> Graded:
    copy_course(folder, [UNIT])
    course = Course(folder)
    students = simulate(course, UNIT, folder / "simulated", students=DISTINCT, seed=1)
    grade(course, UNIT, folder / "simulated")
    for student in students:
        for copy in range(1, COPIES):
            for place in (course.submitted, course.autograded):
                shutil.copytree(place(UNIT, student), place(UNIT, f"{student}-{copy}"))
    return grade(course, UNIT)


def time_report(graded: Graded) -> list[float]:
    seconds = []
    for _ in range(10):
        start = time.perf_counter()
        write_report(graded.unit, graded.standings)
        seconds.append(time.perf_counter() - start)
    return seconds


def time_page(course: Course) -> dict[str, list[float]]:
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        lab = Lab(page, course.root / ".jupyter")
        try:
            lab.start("regcourse", "mark", UNIT, "--course", course.root, "--", "--log-level=50")
            lab.visit()
            page.get_by_label("Keys").wait_for(timeout=120_000)
            seconds = {}
            for action, line in {"Next answer": "", "Save a mark and go on": "13"}.items():
                seconds[action] = []
                for _ in range(MOVES):
                    page.wait_for_timeout(200)  # a marker reads
                    seconds[action].append(page.evaluate(TIME_A_MOVE, line))
            return seconds
        finally:
            lab.stop()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        graded = graded_class(Path(folder) / "course")
        timings = time_page(graded.unit.course) | {"Write the class report": time_report(graded)}
    print(f"| Class of {len(graded.standings)} | Median (s) | Slowest (s) |\n|---|---:|---:|")
    for action, seconds in timings.items():
        print(f"| {action} | {statistics.median(seconds):.3f} | {max(seconds):.3f} |")


if __name__ == "__main__":
    main()

"""A week on a hub, through Formgrader's and the Assignment List's own buttons."""

import shutil
from contextlib import suppress
from functools import partial

import pytest

from helpers.workspace.lab import JUPYTER_SETTINGS
from tests.small_course import UNIT
from tests.support import read_rows
from tests.teaching.hub import Hub

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect


def enter(field, text):
    field.fill(text)
    field.dispatch_event("change")


def test_a_week_through_formgrader_and_the_exchange(lab, released_once, tmp_path):
    hub, page, urls = Hub(released_once, tmp_path), lab.page, {}
    for user in ("instructor", "ann"):
        lab.start("jupyter-lab", cwd=hub.home(user), env=hub.environment(user))
        lab.visit("api/me")  # logs in, as opening JupyterLab does
        urls[user] = lab.url
    page.route(lambda url: not url.startswith("http://127.0.0.1"), lambda route: route.abort())

    def sent(action, method, path=""):
        """Act until the page sends its request: it shows its controls before they work."""
        for _ in range(12):
            with suppress(playwright.TimeoutError):
                wanted = lambda request: request.method == method and path in request.url  # noqa: E731
                with page.expect_request(wanted, timeout=10_000) as request:
                    action()
                return request.value.response()
        raise AssertionError(f"The page sent no {method} request.")

    def press(where, button):
        page.goto(f"{urls['instructor']}/formgrader/{where}")
        answer = sent(page.locator(f"td.{button} a").click, "POST")
        assert answer.json()["success"], answer.text()

    def as_student(button):
        lab.visit("lab")
        page.wait_for_function(
            "window.jupyterapp?.commands.hasCommand('nbgrader:open-assignment-list')"
        )
        page.evaluate("async () => { await jupyterapp.restored }")
        lab.command("nbgrader:open-assignment-list")
        answer = sent(
            page.get_by_role("button", name=button, exact=True).click, "POST", "/assignments/"
        )
        assert answer.json()["success"], answer.text()

    press("manage_assignments", "release")
    as_student("Fetch")
    # Half of 1 for the named mistake, 0 of 2, and 3 of 3. Stock nbgrader would give all 6.
    hub.solve(
        "ann", mean_time_answer='mean_time = profs["time"].median()', spread_answer="spread = 1"
    )
    as_student("Submit")
    press("manage_assignments", "collect")
    submissions = f"manage_submissions/{UNIT}"
    press(submissions, "autograde")
    expect(page.locator("td.score")).to_have_text("3.5 / 8")

    page.goto(f"{urls['instructor']}/formgrader/gradebook/{UNIT}/{UNIT}")
    page.locator("td.name a.name-hidden").click()
    page.wait_for_load_state("networkidle")
    for field, text in (("input.score#why", "1.5"), ("textarea#why-comment", "Which tail?")):
        assert sent(partial(enter, page.locator(field), text), "PUT").ok
    press(submissions, "generate-feedback")
    expect(page.locator("td.score")).to_have_text("5 / 8")
    expect(page.locator("td.status")).to_have_text("graded")
    assert [row["recorded"] for row in read_rows(hub.course.grades(UNIT)).values()] == ["5"]
    press(submissions, "release-feedback")
    as_student("Fetch Feedback")
    (returned,) = hub.home("ann").glob(f"{UNIT}/feedback/*/{UNIT}.html")
    page.unroute_all()
    page.goto(returned.as_uri())
    expect(page.locator("body")).to_contain_text("Which tail?")
    expect(page.locator(".score")).to_contain_text("5 out of 8")


def test_the_command_opens_formgrader_even_from_a_learners_terminal(lab, course, tmp_path):
    root = shutil.copytree(course.root, tmp_path / "plain")  # Formgrader cannot list `[2027]`
    learners = {"JUPYTER_CONFIG_PATH": str(JUPYTER_SETTINGS)}
    lab.start("regcourse", "formgrader", "--course", root, "--", env=learners)
    lab.page.route(lambda url: not url.startswith(lab.url), lambda route: route.abort())
    lab.visit()
    expect(lab.page.locator("td.name")).to_have_text(UNIT)
    lab.visit("lab")
    expect(lab.page.get_by_role("menuitem", name="Nbgrader")).to_be_visible()

"""The book, opened from disk by a browser that has no network."""

import pytest

from helpers.teaching.book.build import build_book
from tests.teaching.test_book import write_small_course

expect = pytest.importorskip("playwright.sync_api").expect
# Sphinx warns about how its own extensions call it.
pytestmark = pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")


def test_the_book_can_be_read_and_searched_offline(page, tmp_path):
    write_small_course(tmp_path)
    build_book(tmp_path, tmp_path / "book")
    faults = []
    page.route(lambda url: not url.startswith("file:"), lambda route: route.abort())
    page.on("requestfailed", lambda request: faults.append(request.url))
    page.on("pageerror", lambda error: faults.append(error))

    page.goto((tmp_path / "book" / "index.html").as_uri())
    page.locator(".sidebar-search").fill("test a block of predictors")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    best = page.locator("#search-results li").first
    expect(best).to_contain_text("A block of m predictors is added together.")
    with page.expect_navigation():
        best.get_by_role("link", name="1. Lines › Testing a block").click()
    assert page.url.endswith("01-lines.html#testing-a-block")

    # Both at once, since the page is still scrolling to the section.
    boxes = "parts => parts.map(part => part.getBoundingClientRect().toJSON())"
    expect(page.locator("mfrac > *")).to_have_count(2)
    top, bottom = page.locator("mfrac > *").evaluate_all(boxes)
    assert top["y"] + top["height"] <= bottom["y"]
    assert page.locator(".cell_output img").evaluate("image => image.naturalWidth") > 500
    expect(page.get_by_text("6.79")).to_be_hidden()
    page.get_by_text("Show a solution").click()
    expect(page.get_by_text("6.79")).to_be_visible()
    with page.expect_navigation():
        page.locator(".sidebar-tree").get_by_role("link", name="formulas").click()
    expect(page.locator("article")).to_contain_text("partial_f(r2_reduced, r2_full")
    assert faults == []

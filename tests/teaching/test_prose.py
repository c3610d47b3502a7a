"""The marker and the student see every word and picture of an answer."""

import base64
import re
from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.teaching.pages.prose import prose
from tests.small_course import UNIT, hand_in
from tests.teaching.damage import PIXEL
from tests.teaching.deciding import grades

MARKUP = ["<", ">", "</", "$", "$$", "|", "\n", "\n\n", "|-|", " ", "<!--", "-->", "<script>", "<style>", "[", "]: ", "](", ")", "`", "%", "\\", "<b ", "<textarea>"]  # fmt: skip


def shown(text):
    return unescape(re.sub(r"<[^>]*>", "", prose(text))).strip()


@pytest.mark.parametrize(
    "text",
    [
        "If F<Fcrit we keep H0 and if F>Fcrit we reject",
        "<the slope is not zero>",
        "It falls by $1,900 at first, and then by only $300.",
    ],
)
def test_signs_and_prices_are_text(text):
    assert shown(text) == text


def test_maths_beside_prices_and_aligned_maths_are_set_as_maths():
    page = prose("It falls by $1,900, not $300. With $R^2 = .6$ that is a lot.")
    assert page.count("<math") == 1 and "$1,900, not $300." in page
    assert prose(r"$$\begin{aligned} a &= 1 \\ b &= 2 \end{aligned}$$").count("<mtr>") == 2


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.lists(st.sampled_from(MARKUP), min_size=1, max_size=8))
def test_no_markup_hides_a_word_or_runs_a_script(marks):
    words = [f"word{'abcdefghi'[at]}" for at in range(len(marks) + 1)]
    page = prose("".join(f"{word} {mark}" for word, mark in zip(words, [*marks, ""], strict=True)))
    visible = "".join(unescape(re.sub(r"<[^>]*>", "", page)).split())
    assert [word for word in words if word not in visible] == []
    assert "<script" not in page


def test_a_picture_beside_the_notebook_is_shown_and_a_missing_one_is_named(course, tmp_path):
    answer = "![](working.png) and ![my plot](lost.png)"
    notebook = hand_in(course, tmp_path / "in", "ann", why=answer)
    notebook.with_name("Working.PNG").write_bytes(base64.b64decode(PIXEL))
    assert "Not used" not in grades(course, tmp_path / "in")["ann"].note
    page = course.feedback(UNIT, "ann").read_text(encoding="utf-8")
    assert f"data:image/png;base64,{PIXEL}" in page
    assert re.search(
        r"A picture is missing here, because it was not handed in.*my plot lost\.png", page
    )

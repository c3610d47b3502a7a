"""A new handout reaches a student who has begun, and takes nothing of theirs."""

import json
import random
import tarfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from helpers.errors import UserError
from helpers.teaching.distribution.original import FIRST_VERSION
from helpers.workspace.lab import handed_out
from helpers.workspace.work_folder import COPIES, NEWS, RECORD, refresh
from tests.small_course import cell
from tests.support import ROOT

NAME = "release/week/week.ipynb"


def assignment(**sources):
    locked = {"editable": False}
    answer = {"nbgrader": {"grade_id": "mean_answer", "solution": True}}
    notebook = new_notebook(
        cells=[
            new_markdown_cell("### A1. The mean\n\nFind the maen.", id="prompt", metadata=locked),
            new_code_cell("mean = ...", id="answer", metadata=answer),
            new_code_cell("check('mean', mean)", id="check", metadata=locked),
        ]
    )
    for name, source in sources.items():
        cell(notebook, name).source = source
    return notebook


def hand_out(work, notebook, name=NAME):
    return refresh(work, {name: nbformat.writes(notebook).encode()})


def read(path):
    nbformat.validate(json.loads(path.read_bytes()))
    return nbformat.read(path, 4)


def sources(path):
    return [cell.source for cell in read(path).cells]


@pytest.fixture
def begun(tmp_path):
    hand_out(tmp_path, assignment())
    mine = assignment(answer="mean = 4.5")
    mine.cells.insert(2, new_code_cell("print('my own')"))
    cell(mine, "check").outputs = [new_output("stream", text="Right")]
    nbformat.write(mine, tmp_path / NAME)
    return tmp_path


def test_a_prompt_is_corrected_and_answers_outputs_and_own_cells_stay(begun):
    before, prompt = (begun / NAME).read_bytes(), "### A1. The mean\n\nFind the mean."
    assert hand_out(begun, assignment(prompt=prompt)) == {NAME: ["Corrected: A1. The mean"]}
    assert sources(begun / NAME) == [prompt, "mean = 4.5", "print('my own')", "check('mean', mean)"]
    assert cell(read(begun / NAME), "check").outputs[0].text == "Right"
    assert "Corrected: A1. The mean" in sources(begun / NEWS)[0]
    assert [path.read_bytes() for path in (begun / COPIES).rglob("*.ipynb")] == [before]

    after = (begun / NAME).read_bytes()
    assert hand_out(begun, assignment(prompt=prompt)) == {}
    assert (begun / NAME).read_bytes() == after


def test_an_answer_outlives_a_new_stub_and_the_removal_of_its_question(begun):
    hand_out(begun, assignment(answer="mean = ...  # your answer"))
    assert sources(begun / NAME)[1] == "mean = 4.5"
    hand_out(begun, new_notebook(cells=[new_markdown_cell("# Week", id="title")]))
    assert sorted(sources(begun / NAME)) == ["# Week", "mean = 4.5", "print('my own')"]
    assert not any(cell.metadata for cell in read(begun / NAME).cells)


def test_text_typed_into_a_prompt_is_kept_below_its_correction(begun):
    nbformat.write(assignment(prompt="Find the maen. I think 4.5"), begun / NAME)
    hand_out(begun, assignment(prompt="Find the mean."))
    assert sources(begun / NAME)[:2] == ["Find the mean.", "Find the maen. I think 4.5"]


def test_an_editor_that_drops_ids_and_metadata_loses_no_answer(begun):
    mine = new_notebook(cells=[new_code_cell(c.source) for c in read(begun / NAME).cells])
    nbformat.write(mine, begun / NAME)
    hand_out(begun, assignment(prompt="Find the mean."))
    expected = ["Find the mean.", "mean = 4.5", "print('my own')", "check('mean', mean)"]
    assert sorted(sources(begun / NAME)) == sorted(expected)


def test_a_damaged_notebook_and_an_edited_data_file_are_copied_before_they_are_replaced(begun):
    refresh(begun, {"release/week/data.csv": b"1"})
    for name in (NAME, "release/week/data.csv"):
        (begun / name).write_bytes(b"mine")
    refresh(
        begun,
        {"release/week/data.csv": b"2", NAME: nbformat.writes(assignment(prompt="New")).encode()},
    )
    assert sources(begun / NAME)[0] == "New"
    assert [path.read_bytes() for path in (begun / COPIES).rglob("*.*")] == [b"mine"] * 2


def test_a_folder_of_a_newer_version_is_left_alone(begun):
    (begun / RECORD).write_text('{"format": 2, "files": {}}')
    with pytest.raises(UserError, match="newer version"):
        hand_out(begun, assignment(prompt="New"))


@pytest.mark.parametrize("seed", range(40))
def test_any_edits_on_both_sides_keep_all_the_student_wrote_and_bring_all_that_is_new(
    tmp_path, seed
):
    chance, name = random.Random(seed), "course/lesson.ipynb"

    def edited(who):
        cells = [new_code_cell(f"given {n}", id=f"c{n}") for n in range(8)]
        for step in range(5 if who else 0):
            at, new = chance.randrange(len(cells)), f"{who} {step}"
            match chance.choice(["edit", "add", "delete", "move"]):
                case "edit":
                    cells[at].source = new
                case "add":
                    cells.insert(at, new_code_cell(new))
                case "delete":
                    del cells[at]
                case "move":
                    cells.insert(chance.randrange(len(cells)), cells.pop(at))
        return new_notebook(cells=cells)

    hand_out(tmp_path, edited(""), name)
    mine, new = edited("student"), edited("teacher")
    nbformat.write(mine, tmp_path / name)
    hand_out(tmp_path, new, name)
    kept = sources(tmp_path / name)
    for who, notebook in (("student", mine), ("teacher", new)):
        written = [cell.source for cell in notebook.cells if who in cell.source]
        assert sorted(text for text in kept if who in text) == sorted(written)
    ours = [text for text in kept if "student" not in text]
    assert ours == [cell.source for cell in new.cells if cell.source in ours]


def test_lessons_in_a_work_folder_of_the_first_version_become_todays(tmp_path):
    with tarfile.open(FIRST_VERSION) as archive:
        for name in ("course/05-f-tests.ipynb", "course/14-interactions.ipynb"):
            notebook = nbformat.read(archive.extractfile(name), 4)
            notebook.cells[1].source += "\n# my note"
            (tmp_path / "course").mkdir(exist_ok=True)
            nbformat.write(notebook, tmp_path / name)
    refresh(tmp_path, handed_out(ROOT))
    for name in ("course/05-f-tests.ipynb", "course/14-interactions.ipynb"):
        kept, today = sources(tmp_path / name), sources(ROOT / name)
        (noted,) = [text for text in kept if text.endswith("# my note")]
        others = [text for text in today if text != noted.removesuffix("\n# my note")]
        assert [text for text in kept if text != noted] == others

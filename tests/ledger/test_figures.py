import csv
import dataclasses
import re
import sys

import numpy as np
import pandas as pd
import pytest

from helpers import confirm, ledger
from helpers.errors import UserError
from helpers.ledger.recipes import RECIPES
from helpers.ledger.vocabulary import QUANTITIES
from tests.support import ROOT, run, shared


def test_a_figure_says_what_and_where_it_is():
    figure = ledger.figure("c5-0014")
    assert figure.printed == "14.047"
    assert figure.source == "Multiple Regression Analysis, section 5.1.2"
    assert figure.description == "F of the gain over salary ~ time, in salary ~ time + cits"
    assert ledger.figure("dm-046").source == "Regression with Social Data, Table 4.5"
    with pytest.raises(dataclasses.FrozenInstanceError):
        figure.printed = "15"


@pytest.mark.parametrize(
    ("id", "right", "wrong"),
    [
        ("c5-0014", [14.0466, 14.0474], [14.0464, 14.0476, -14.047]),
        ("c5-0020", [1.5964e-8], [1.597e-8, 0]),  # 1.596e-08
        ("c5-0029", [13185.4e6], [13186e6]),  # 1.3185e+10
        ("c5-0049", [0.0009, 0.0], [0.001, -3]),  # <.001
        ("c5-0398", [0.38], [0.05]),  # >.05
        ("c5-0390", [70.125], [70.1249]),  # a tie, rounded up
        ("c5-0432", [70.125], [70.1251]),  # the same tie, rounded down
        ("c5-0068", [68783.78], [68783]),  # an erratum
        ("c5-0339", [49703.0333], [49703.04]),  # from rounded inputs
        ("c5-0129", [6, [6]], [[], [6, 8]]),
        ("c5-0102", [["cits", "time"], "salary ~ cits + time"], [["time"], 2]),
        ("mq-0016", [90697.3], [90690]),  # 90700, to four digits
        ("mq-0335", [("X5", "X4", "X2"), "X2 X4 X5"], [["X2", "X4"], ["X2", "X2", "X4", "X5"]]),
        ("dm-031", [0.0009], [0.002]),  # ***
        ("dm-033", [0.2], [0.04]),  # ns
        ("dm-089", [41851.27], [41851.0]),  # good to half a dollar
        ("dm-131", [8.6e-9, 0.00011], [0.0002]),  # the table's floor
    ],
)
def test_agreement_is_to_half_a_unit_of_the_last_digit(id, right, wrong):
    figure = ledger.figure(id)
    assert all(figure.agrees(value) for value in right)
    assert not any(figure.agrees(value) for value in wrong)


def test_any_container_of_one_number_counts_and_nothing_else_does():
    one = ledger.figure("c5-0016")
    for value in (1, np.float32(1), np.int64(1), np.array([[1.0]]), pd.Series([1.0], index=["x"])):
        assert one.agrees(value)
    for value in (True, np.True_, None, ..., np.nan, np.inf, "one", [1, 1], pd.Series([1, 1])):
        assert not one.agrees(value)


def test_any_number_agrees_with_its_own_rounding_and_not_with_the_next():
    rng = np.random.default_rng(3)
    for value in rng.normal(size=200) * 10.0 ** rng.integers(-3, 7, size=200):
        for decimals in (0, 2, 5):
            figure = ledger.independent(f"{value:.{decimals}f}", by="Python")
            assert figure.agrees(value)
            assert not figure.agrees(value + 1.01 * 10**-decimals)


def test_bad_input_is_named():
    for id in ("c5-14", "c6-0001", 14):
        with pytest.raises(UserError, match="c5-0001 to c5-0432"):
            ledger.figure(id)
    for printed in (12.34, "12,34"):
        with pytest.raises(UserError, match="number in quotes"):
            ledger.independent(printed, by="R")
    with pytest.raises(UserError, match="figures and their values"):
        confirm({})


@pytest.mark.parametrize(
    ("values", "line"),
    [
        (
            {"c5-0014": 14.0472, "c5-0015": 0.00040780},
            "14.047 and 0.0004078, as printed in Multiple Regression Analysis, section 5.1.2",
        ),
        (
            {"c5-0068": 68783.78},
            "68784 (corrected from 68783) in Multiple Regression Analysis, section 5.4",
        ),
        (
            {"c5-0068": 68783.78, "c5-0070": 73382},
            "73382, as printed in Multiple Regression Analysis, section 5.4; "
            "also 68784 (corrected from 68783)",
        ),
        (
            {"dm-029": 725},
            "725, as printed in Regression with Social Data, Table 4.5 (reconstructed data)",
        ),
        (
            {ledger.independent("1.20", by="R 4.2.2"): 1.204},
            "1.20, as computed independently by R 4.2.2",
        ),
    ],
)
def test_confirm_shows_one_line(values, line):
    assert repr(confirm(values)) == f"✓ {line}"


def test_confirm_keeps_text_as_text_in_html():
    html = confirm({"c5-0049": 0, ledger.independent("1", by="<b>R"): 1})._repr_html_()
    assert "&lt;.001" in html and "&lt;b&gt;R" in html
    assert "<cite>Multiple Regression Analysis</cite>" in html


def test_confirm_names_every_miss():
    with pytest.raises(AssertionError) as caught:
        confirm({"c5-0014": 28.43, "c5-0016": 1, "c5-0068": 68783})
    first, second = str(caught.value).splitlines()
    assert all(part in first for part in ("c5-0014", "14.047", "28.43"))
    assert "corrected to 68784" in second


def test_a_look_up_loads_no_numerical_library():
    code = "import sys; from helpers import ledger; ledger.figure('mq-0001'); print(*sys.modules)"
    loaded = run(sys.executable, "-c", code).stdout.split()
    assert "helpers.ledger" in loaded
    assert not {"numpy", "scipy", "pandas", "helpers.formulas"} & set(loaded)


def test_the_vocabulary_is_exactly_what_the_ledger_uses():
    assert len(ledger.figures()) == 1663
    assert {figure.quantity for figure in ledger.figures()} == set(QUANTITIES) == set(RECIPES)


def test_the_errata_page_has_every_wrong_figure_and_quotes_the_ledger():
    page = (ROOT / "docs" / "errata.md").read_text(encoding="utf-8")
    listed = set(re.findall(r"`(\w\w-\d+)`", page))
    assert listed >= {figure.id for figure in ledger.figures() if figure.status == "erratum"}
    for figure in map(ledger.figure, listed):
        [row] = [row for row in page.splitlines() if figure.id in row and row.startswith("|")]
        assert f"| {figure.printed} | {figure.corrected} |" in row


def test_ids_and_printed_figures_are_those_of_the_reference_ledger():
    reference = {}
    for path in shared("ledger").glob("*.csv"):
        with path.open(encoding="utf-8") as file:
            reference |= {row["id"]: row["printed"] for row in csv.DictReader(file)}
    assert {figure.id: figure.printed for figure in ledger.figures()} == reference

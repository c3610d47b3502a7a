"""Interactions with groups: separate slopes, gaps at chosen values, and two factors."""

from helpers import questions
from helpers.checking import (
    Assignment,
    Essay,
    Explain,
    Reproduce,
    RubricItem,
    YourData,
)
from helpers.ledger import figure, independent

R = "R 4.2.2"

# Part A: the reconstructed faculty, and the professors

FACULTY = {"outcome": "salary", "factor": "college", "decimals": 0}
GENDERS = {"outcome": "salary", "predictor": "time", "factor": "gender"}

GRAD_IN_OTHER = questions.group_slopes(
    "grad_in_other", **FACULTY, predictor="grad", level="other", documented=figure("dm-014")
)
CELL_MISS = questions.cell_miss(
    "cell_miss",
    **FACULTY,
    other="grad",
    cell=["other", 1],
    documented=independent("-1927.78", by=R),
)
F_GENDER = questions.type_3_f(
    "f_gender",
    outcome="salary",
    factor="gender",
    other="dept",
    decimals=3,
    documented=independent("21.02464", by=R),
)
SLOPE_WOMEN = questions.group_slopes(
    "slope_women", **GENDERS, level=1, decimals=1, documented=independent("1027.206", by=R)
)
SE_GAP = questions.group_gap_se(
    "se_gap",
    **GENDERS,
    first=1,
    second=0,
    at=10,
    decimals=0,
    documented=independent("2497.029", by=R),
)

# Part B: penguins

MASS, FLIPPER = "body_mass_g", "flipper_length_mm"
LINES = {"outcome": MASS, "predictor": FLIPPER, "factor": "species", "points": 2}

SEPARATE_MODEL = questions.separate_lines_model("separate", **LINES)
LINES_PLOT = questions.separate_lines_plot("lines_plot", **LINES, follows=SEPARATE_MODEL)
SLOPES = questions.group_slopes("slopes", **LINES, follows=SEPARATE_MODEL)
GAP_208 = questions.group_gap(
    "gap_208",
    **LINES,
    first="Gentoo",
    second="Chinstrap",
    at=208,
    decimals=1,
    follows=SEPARATE_MODEL,
)
SLOPES_DIFFER = questions.slopes_differ("slopes_differ", **LINES, follows=SEPARATE_MODEL)

# Part C

WRITE_UP = Essay(
    "write_up",
    shows=["slopes", "slopes_differ"],
    rubric=[
        RubricItem("reports_test", "Reports the F of the products, with df (2, 164) and p."),
        RubricItem("slopes_in_units", "Gives the three slopes in grams per millimetre."),
        RubricItem(
            "advice",
            "Keeps the planned model whatever the test says, and says what is left open: which "
            "slopes differ, or that a difference may have been missed.",
        ),
    ],
)

DUMMY_AT_ZERO = Essay(
    "dummy_at_zero",
    rubric=[
        RubricItem("at_zero", "Says that it is the gap at a flipper length of 0, beyond the data."),
        RubricItem("recentres", "Moves the zero to a length that both species reach, and refits."),
    ],
)

ASSIGNMENT = Assignment(
    Reproduce("faculty_reconstructed", [GRAD_IN_OTHER, CELL_MISS], called="faculty"),
    Reproduce("profs", [F_GENDER, SLOPE_WOMEN, SE_GAP]),
    YourData(
        "penguins",
        [SEPARATE_MODEL, LINES_PLOT, SLOPES, GAP_208, SLOPES_DIFFER],
        rows=170,
        columns=[MASS, FLIPPER, "species"],
        called="penguins",
    ),
    Explain([WRITE_UP, DUMMY_AT_ZERO]),
)

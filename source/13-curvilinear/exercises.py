"""Curvilinear relations: fitting a quadratic, reading it, choosing its degree, and logarithms."""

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

# Part A: the professors

TIME = {"outcome": "salary", "curved": "time", "controls": ["cits"]}

UNCENTRED = questions.quadratic_model(
    "uncentred",
    **TIME,
    raw=True,
    documented={"rsquared": figure("c5-0180"), "I(time ** 2)": figure("c5-0169")},
)
SLOPE_AT_MEAN = questions.curve_slope(
    "slope_at_mean",
    **TIME,
    at="mean",
    follows=UNCENTRED,
    documented=figure("c5-0161"),
    hints=["Print `uncentred.params` to see the exact names, spaces included."],
)
TURNING_POINT = questions.turning_point_function("turning_point")
PERCENT_RISE = questions.percent_difference(
    "percent_rise",
    logged="salary",
    predictor="time",
    by=5,
    controls=["cits"],
    documented=independent("9.7335", by=R),
)
SAME_CURVE = questions.same_curve("same_curve", outcome="salary", curved="time")

# Part B: earnings over a working life

EXPERIENCE = {"outcome": "lwage", "curved": "exper", "points": 2}
CURVE = {**EXPERIENCE, "controls": ["educ"]}
DESCRIBED = {"mean": 2}  # the notebook prints `describe()` to 2 decimals

PICTURE = questions.curve_plot("picture", **EXPERIENCE)
CURVE_MODEL = questions.quadratic_model("curve", **CURVE)
PEAK = questions.turning_point("peak", **CURVE, printed=DESCRIBED, follows=CURVE_MODEL)
SLOPES = questions.curve_slope(
    "slopes",
    **CURVE,
    at={"early": 5, "late": 35},
    decimals=4,
    printed=DESCRIBED,
    follows=CURVE_MODEL,
)
DEGREE = questions.cubic_or_quadratic("degree", **CURVE, follows=CURVE_MODEL)

# Part C

WRITE_UP = Essay(
    "write_up",
    shows=["peak", "slopes", "degree"],
    rubric=[
        RubricItem("reports_tests", "Reports the square's and the cube's tests, with df and p."),
        RubricItem("reads_curve", "Gives both slopes as rough percentages, and the peak in years."),
        RubricItem(
            "limits",
            "Says that different workers are compared, or that a quadratic must fall after its "
            "peak, and so claims no fall in a worker's own pay.",
        ),
    ],
)

CENTRING = Essay(
    "centring",
    shows=["peak"],
    rubric=[
        RubricItem(
            "slope_at_centre", "Says that it is the same curve's slope at 29 years, near the peak."
        ),
        RubricItem("block_test", "Tests experience and its square together."),
    ],
)

ASSIGNMENT = Assignment(
    Reproduce("profs", [UNCENTRED, SLOPE_AT_MEAN, TURNING_POINT, PERCENT_RISE, SAME_CURVE]),
    YourData(
        "wage1",
        [PICTURE, CURVE_MODEL, PEAK, SLOPES, DEGREE],
        rows=250,
        columns=["lwage", "exper", "educ"],
        called="workers",
    ),
    Explain([WRITE_UP, CENTRING]),
)

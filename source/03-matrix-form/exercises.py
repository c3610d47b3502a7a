"""Regression in matrix form: the normal equations, leverage, and the covariance of estimates."""

import numpy as np

from helpers import questions
from helpers.checking import (
    Assignment,
    Essay,
    Explain,
    Reproduce,
    RubricItem,
    YourData,
)
from helpers.ledger import Figure, figure, independent

R = "R 4.2.2"


def from_r(entries: list) -> dict[tuple[int, ...], Figure]:
    """A vector or a matrix as R printed it."""
    return {at: independent(str(entry), by=R) for at, entry in np.ndenumerate(entries)}


# Part A: the professors

SALARY = {"outcome": "salary", "predictors": ["time", "cits"]}

PRODUCT = questions.matrix_product(
    "product", left=[[2, 1], [0, 3]], right=[[4, -1], [5, 2]], documented=from_r([[13, 0], [15, 6]])
)
XTX = questions.cross_products(
    "xtx",
    **SALARY,
    decimals=0,
    documented=from_r([[62, 421, 2494], [421, 3975, 18606], [2494, 18606, 118310]]),
)
B_SALARY = questions.coefficient_vector(
    "b_salary",
    **SALARY,
    decimals=1,
    follows=XTX,
    documented={0: independent("39073.675", by=R), 1: figure("c5-0050"), 2: figure("c5-0059")},
)
RESIDUAL_VARIANCE = questions.residual_variance(
    "residual_variance", **SALARY, decimals=0, follows=B_SALARY, documented=figure("c5-0028")
)
SE_SALARY = questions.standard_errors(
    "se_salary",
    **SALARY,
    decimals=2,
    follows=[XTX, RESIDUAL_VARIANCE],
    documented=from_r(["2396.4736", "227.1756", "56.5939"]),
)

# Part B: mathematics scores and family background

PUPILS = 250
FAMILY = {"motheduc": 12, "fatheduc": 12, "lfaminc": 10}
MATHS = {"outcome": "math12", "predictors": list(FAMILY), "points": 2}
BY_NUMPY = {"covariances": 4}  # the notebook sets NumPy to print 4 decimals
SERVED = {"outcome": "math12", "at": FAMILY, "points": 2}

B_MATHS = questions.coefficient_vector("b_maths", **MATHS)
TOP_LEVERAGE = questions.largest_leverage("top_leverage", **MATHS)
SE_GAP = questions.difference_se(
    "se_gap", **MATHS, first="motheduc", second="fatheduc", printed=BY_NUMPY
)
SE_SERVED = questions.mean_se("se_served", **SERVED, printed=BY_NUMPY)
DIFFERS = questions.mean_differs("differs", **SERVED, value=50, follows=[B_MATHS, SE_SERVED])

# Part C

PARENTS = Essay(
    "parents",
    shows=["b_maths", "se_gap"],
    rubric=[
        RubricItem(
            "conclusion",
            "Weighs the difference against its standard error, and concludes no more than that "
            "allows.",
        ),
        RubricItem(
            "why_negative", "Traces the negative covariance to the parents' similar schooling."
        ),
        RubricItem("effect_on_gap", "Says that it makes the difference less precise."),
    ],
)

TOTAL_COLUMN = Essay(
    "total_column",
    rubric=[
        RubricItem(
            "no_inverse",
            "Explains that the column is the sum of two others, so X'X has no inverse.",
        ),
        RubricItem("remedy", "Says that more cases cannot help, and that a column must go."),
    ],
)

ASSIGNMENT = Assignment(
    Reproduce("profs", [PRODUCT, XTX, B_SALARY, RESIDUAL_VARIANCE, SE_SALARY]),
    YourData(
        "catholic",
        [B_MATHS, TOP_LEVERAGE, SE_GAP, SE_SERVED, DIFFERS],
        rows=PUPILS,
        columns=["math12", "motheduc", "fatheduc", "lfaminc"],
        called="pupils",
    ),
    Explain([PARENTS, TOTAL_COLUMN]),
)

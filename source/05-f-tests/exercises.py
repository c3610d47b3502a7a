"""F tests: all predictors together, one added predictor, and an added block."""

from helpers import questions
from helpers.checking import (
    Assignment,
    Essay,
    Explain,
    Mistake,
    Reproduce,
    RubricItem,
    YourData,
    model,
)
from helpers.ledger import figure

# Part A: the professors

TIME_ADDED = {"outcome": "salary", "keep": ["cits"], "add": ["time"]}

OVERALL_F = questions.overall_f(
    "overall_f",
    outcome="salary",
    predictors=["time", "cits"],
    printed={"r2": 3},
    documented=figure("c5-0048"),
)
PARTIAL_F = questions.partial_f_function("partial_f", documented=figure("c5-0014"))
F_TIME = questions.block_f("f_time", **TIME_ADDED, documented=figure("c5-0035"))
# At 6 decimals, the neighbouring degrees of freedom give the same p.
P_TIME = questions.block_p(
    "p_time", **TIME_ADDED, decimals=7, follows=F_TIME, documented=figure("c5-0036")
)
SS_IN_ORDER = questions.sequential_ss(
    "ss_in_order",
    outcome="salary",
    predictors=["cits", "time"],
    decimals=0,
    documented={"cits": figure("c5-0099"), "time": figure("c5-0097")},
)

# Part B: marks in an economics course

MATHS = ["actmth", "calculus", "mathscr"]
FULL = {"outcome": "score", "predictors": ["colgpa", *MATHS], "points": 2}
BLOCK = {"outcome": "score", "keep": ["colgpa"], "add": MATHS, "points": 2}

FULL_MODEL = questions.fit_model(
    "full",
    **FULL,
    mistakes=[
        Mistake(
            "reduced_model",
            model("score ~ colgpa"),
            "This is the reduced model. The full one adds the three maths measures to it.",
        )
    ],
)
R2_GAIN = questions.r2_gain("r2_gain", **BLOCK, follows=FULL_MODEL)
F_BLOCK = questions.block_f("f_block", **BLOCK, follows=[FULL_MODEL, R2_GAIN])
F_LAST = questions.added_last_f("f_last", **FULL, follows=FULL_MODEL)
CALCULUS_ADDS = questions.predictor_adds(
    "calculus_adds", **FULL, term="calculus", follows=[FULL_MODEL, F_LAST]
)

# Part C

WRITE_UP = Essay(
    "write_up",
    shows=["r2_gain", "f_block", "f_last", "calculus_adds"],
    rubric=[
        RubricItem("reports_test", "Reports ΔR², F with both degrees of freedom (3, 145), and p."),
        RubricItem("in_context", "Says what the block adds beyond GPA, in words and in size."),
        RubricItem("limits", "Concludes on calculus from its own test, and claims no cause."),
    ],
)

ORDER = Essay(
    "order_of_entry",
    shows=["f_last"],
    rubric=[
        RubricItem(
            "shared_variance",
            "Explains that a predictor entered first is credited with the variance that it shares "
            "with the others.",
        ),
        RubricItem("right_test", "Picks the added-last test for this question, and says why."),
    ],
)

ASSIGNMENT = Assignment(
    Reproduce("profs", [OVERALL_F, PARTIAL_F, F_TIME, P_TIME, SS_IN_ORDER]),
    YourData(
        "econmath",
        [FULL_MODEL, R2_GAIN, F_BLOCK, F_LAST, CALCULUS_ADDS],
        rows=150,
        columns=["score", "colgpa", "actmth", "calculus", "mathscr"],
        called="students",
    ),
    Explain([WRITE_UP, ORDER]),
)

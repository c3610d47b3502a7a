"""Checking a model's assumptions, and mending its standard errors."""

from helpers import questions
from helpers.checking import Assignment, Essay, Explain, Mistake, Reproduce, RubricItem, YourData
from helpers.ledger import figure, independent

R = "R 4.2.2"

# Part A: the professors

SALARIES = {"outcome": "salary", "predictors": ["time", "cits"]}
RECORD = {"outcome": "salary", "predictors": ["time", "cits", "pubs"]}

ORIGINAL_BP = questions.original_bp(
    "original_bp", **SALARIES, decimals=4, documented=figure("c5-0105")
)
DW = questions.durbin_watson_function("dw")
D_BY_ORDER = questions.durbin_watson_sorted(
    "d_by_order",
    **SALARIES,
    by="case",
    documented={"loaded": figure("c5-0123"), "sorted": independent("2.14186", by=R)},
)
P_NORMAL = questions.shapiro_p("p_normal", **RECORD, documented=independent("0.33742", by=R))
BEST_POWER = questions.box_cox_power(
    "best_power",
    **RECORD,
    documented=independent("0.3438", by=R),
    mistakes=[
        Mistake(
            "other_model",
            questions.box_cox_power(**SALARIES).reference,
            "This is the power for `salaries`. Which model does the question name?",
        )
    ],
)

# Part B: spending and results in schools

ANALYST = {"outcome": "math4", "predictors": ["lunch", "lexppp"], "points": 2}

RESIDUAL_PLOT = questions.residual_plot("residual_plot", **ANALYST)
# No school is exactly at 39, so > and >= agree.
SD_RATIO = questions.spread_ratio("sd_ratio", **ANALYST, by="lunch", above=39)
STUDENTISED_BP = questions.studentised_bp("studentised_bp", **ANALYST)
ROBUST_SE = questions.hc3_errors("robust_se", **ANALYST)
SPENDING_MATTERS = questions.robust_decision(
    "spending_matters", **ANALYST, term="lexppp", follows=ROBUST_SE
)

# Part C

REPORT = Essay(
    "report",
    shows=["sd_ratio", "studentised_bp", "robust_se", "spending_matters"],
    rubric=[
        RubricItem(
            "evidence", "Says where the spread is larger, and cites the ratio and the test."
        ),
        RubricItem("consequence", "Says that standard errors and tests suffer, but not slopes."),
        RubricItem("conclusion", "Concludes on spending from the HC3 test, and claims no cause."),
    ],
)

INDEPENDENCE = Essay(
    "independence",
    rubric=[
        RubricItem(
            "rebuttal",
            "Explains that the rows have no order in time, and that HC3 assumes independence.",
        ),
        RubricItem("clusters", "Names clustering by district, and a way to look for it."),
    ],
)

ASSIGNMENT = Assignment(
    Reproduce("profs", [ORIGINAL_BP, DW, D_BY_ORDER, P_NORMAL, BEST_POWER]),
    YourData(
        "meap01",
        [RESIDUAL_PLOT, SD_RATIO, STUDENTISED_BP, ROBUST_SE, SPENDING_MATTERS],
        rows=150,
        columns=["math4", "lunch", "lexppp", "dcode"],
        called="schools",
    ),
    Explain([REPORT, INDEPENDENCE]),
)

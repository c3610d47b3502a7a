"""Simple regression: least squares, tests, intervals, and the line through the origin."""

from helpers import questions
from helpers.checking import Assignment, Essay, Explain, Reproduce, RubricItem, YourData
from helpers.ledger import figure, independent

R = "R 4.2.2"

# Part A: the professors and the houses

BY_CITS = {"outcome": "salary", "predictors": ["cits"]}

CITS_LINE = questions.line_coefficients(
    "cits_line",
    outcome="salary",
    predictor="cits",
    decimals=1,
    documented={"Intercept": independent("42315.707", by=R), "cits": independent("310.747", by=R)},
)
SS_RESIDUAL = questions.residual_ss(
    "ss_residual", **BY_CITS, decimals=0, follows=CITS_LINE, documented=figure("c5-0086")
)
TYPICAL_MISS = questions.residual_se(
    "typical_miss",
    **BY_CITS,
    decimals=1,
    follows=SS_RESIDUAL,
    documented=independent("8174.904", by=R),
)
PUBS_PER_YEAR = questions.slope_through_origin(
    "pubs_per_year", outcome="pubs", predictor="time", documented=independent("2.52327", by=R)
)
INTERCEPT_LIMITS = questions.coefficient_interval(
    "intercept_limits",
    outcome="Price",
    predictors=["Block_Size"],
    term="Intercept",
    decimals=0,
    documented={0: figure("mq-0035"), 1: figure("mq-0036")},
)

# Part B: air fares

ROUTES = 80
FARE = {"outcome": "fare", "predictor": "dist", "points": 2}
RULE = {"outcome": "fare", "predictors": ["dist"], "term": "dist", "value": 0.10, "points": 2}

FARE_MODEL = questions.fit_line("fare_model", **FARE)
FARE_PLOT = questions.line_plot("fare_plot", **FARE, follows=FARE_MODEL)
T_RULE = questions.slope_t("t_rule", **RULE, follows=FARE_MODEL)
REJECT_RULE = questions.slope_differs("reject_rule", **RULE, follows=[FARE_MODEL, T_RULE])
NEW_ROUTE = questions.prediction_interval(
    "new_route", outcome="fare", at={"dist": 1500}, points=2, follows=FARE_MODEL
)

# Part C

REPORT = Essay(
    "report",
    shows=["t_rule", "reject_rule"],
    rubric=[
        RubricItem("slope", "Gives the slope and its confidence interval in money per mile."),
        RubricItem(
            "test",
            "Concludes from the test of 0.10, without taking a retained hypothesis as proved.",
        ),
        RubricItem("residuals", "Says what the residual plots show, and what follows from it."),
    ],
)

PER_MILE = Essay(
    "per_mile",
    shows=["fare_model"],
    rubric=[
        RubricItem(
            "r2_not_comparable",
            "Explains that the two R² values have different baselines, or compares s instead.",
        ),
        RubricItem("short_routes", "Sees that the proposal budgets too little for short routes."),
    ],
)

ASSIGNMENT = Assignment(
    Reproduce("profs", [CITS_LINE, SS_RESIDUAL, TYPICAL_MISS, PUBS_PER_YEAR]),
    Reproduce("houses", [INTERCEPT_LIMITS]),
    YourData(
        "airfare",
        [FARE_MODEL, FARE_PLOT, T_RULE, REJECT_RULE, NEW_ROUTE],
        rows=ROUTES,
        columns=["fare", "dist"],
        called="routes",
    ),
    Explain([REPORT, PER_MILE]),
)

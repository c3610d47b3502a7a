"""Two predictors: partial and standardised slopes, R, adjusted R², intervals and prediction."""

from helpers import questions
from helpers.checking import Assignment, Essay, Explain, Reproduce, RubricItem, YourData
from helpers.ledger import figure, independent

R = "R 4.2.2"

# Part A: the professors

TABLE = {"r": 3, "sd": 2}  # the decimals of the prompt's table
FROM_TABLE = {
    "outcome": "salary",
    "predictors": ["pubs", "time"],
    "by_correlations": True,
    "printed": TABLE,
}

BETA_WEIGHT = questions.beta_function("beta_weight", documented=figure("c5-0005"))
B_PUBS = questions.slope_from_correlations(
    "b_pubs",
    outcome="salary",
    term="pubs",
    control="time",
    decimals=1,
    printed=TABLE,
    documented=independent("132.998", by=R),
)
MULTIPLE_R = questions.multiple_r(
    "multiple_r", **FROM_TABLE, documented=independent("0.62512", by=R)
)
ADJUSTED_R2 = questions.adjusted_r2(
    "adjusted_r2", **FROM_TABLE, follows=MULTIPLE_R, documented=independent("0.37012", by=R)
)
CITS_LIMITS = questions.coefficient_interval(
    "cits_limits",
    outcome="salary",
    predictors=["time", "cits"],
    term="cits",
    decimals=1,
    documented={0: figure("c5-0062"), 1: figure("c5-0063")},
)

# Part B: schooling, test scores and earnings

PREDICTORS = ["educ", "IQ"]
EARNINGS = {"outcome": "wage", "predictors": PREDICTORS, "points": 2}

EDUC_SLOPE = questions.partial_slope("educ_slope", **EARNINGS, term="educ")
BETAS = questions.standardised_slopes("betas", **EARNINGS, follows=EDUC_SLOPE)
STRONGER = questions.stronger_predictor("stronger", **EARNINGS, follows=BETAS)
FIT_PLOT = questions.fitted_plot("fit_plot", **EARNINGS)
GRADUATES = questions.mean_interval(
    "graduates", outcome="wage", at={"educ": 16, "IQ": 110}, points=2
)

# Part C

WRITE_UP = Essay(
    "write_up",
    shows=["educ_slope", "betas"],
    rubric=[
        RubricItem("fit", "Gives n and R² or adjusted R², each under its right name."),
        RubricItem("slopes", "Gives both slopes in their units, with intervals and β."),
        RubricItem("held_constant", "Says what is held constant, in the language of association."),
    ],
)

SCEPTIC = Essay(
    "sceptic",
    shows=["educ_slope"],
    rubric=[
        RubricItem(
            "overlap", "Traces the change in the slope to the correlation of schooling with IQ."
        ),
        RubricItem(
            "limits",
            "Says what remains of the slope, and that other differences were not held constant.",
        ),
    ],
)

ASSIGNMENT = Assignment(
    Reproduce("profs", [BETA_WEIGHT, B_PUBS, MULTIPLE_R, ADJUSTED_R2, CITS_LIMITS]),
    YourData(
        "wage2",
        [EDUC_SLOPE, BETAS, STRONGER, FIT_PLOT, GRADUATES],
        rows=200,
        columns=["wage", *PREDICTORS],
        called="workers",
    ),
    Explain([WRITE_UP, SCEPTIC]),
)

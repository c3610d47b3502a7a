"""Coding: two groups, dummy codes, plain and weighted effect codes, and the one-way ANOVA."""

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

# Part A: the professors, and the four religions

RELIGION = {"outcome": "ata", "factor": "religion"}

POINT_BISERIAL = questions.point_biserial_function("point_biserial", documented=figure("c5-0290"))
PLUS_MINUS = questions.plus_minus_model(
    "plus_minus",
    outcome="salary",
    dummy="gender",
    documented={
        "rsquared": figure("c5-0312"),
        "Intercept": independent("54655.985", by=R),
        "I(2 * gender - 1)": independent("-4952.952", by=R),
    },
)
JEWISH_MEAN = questions.mean_from_dummies(
    "jewish_mean",
    **RELIGION,
    intercept=70.125,
    slopes={"catholic": -9.458, "jewish": 33.375, "protestant": 23.183},
    level="jewish",
    documented=figure("c5-0389"),
)
P_PAIR = questions.pair_p(
    "p_pair", **RELIGION, first="J", second="O", documented=independent("0.012741", by=R)
)
T_EFFECTS = questions.effect_t_values(
    "t_effects",
    **RELIGION,
    documented={
        "C": figure("c5-0414"),
        "J": figure("c5-0418"),
        "O": figure("c5-0422"),
        "P": independent("1.86203", by=R),
    },
)

# Part B: the price of fries

CHAINS = {"outcome": "pfries", "factor": "chain", "points": 2}

DUMMY_CODED = questions.dummy_model("dummy_coded", **CHAINS, reference="Roy Rogers")
F_CHAIN = questions.factor_f("f_chain", **CHAINS, follows=DUMMY_CODED)
EFFECTS = questions.group_effects("effects", **CHAINS, decimals=4)
BASE_CODES = questions.weighted_codes("base_codes", **CHAINS, base="Wendy's")
CLAIM_HOLDS = questions.pair_differs("claim_holds", **CHAINS, first="Wendy's", second="Burger King")

# Part C

WRITE_UP = Essay(
    "write_up",
    shows=["f_chain", "effects", "claim_holds"],
    rubric=[
        RubricItem("reports_test", "Reports F with both degrees of freedom (3, 146), and p."),
        RubricItem("differences", "Reads the slopes as differences from Roy Rogers, in cents."),
        RubricItem(
            "the_claim",
            "Judges the claim by the right interval, and does not take a large p for equality.",
        ),
    ],
)

TWO_TABLES = Essay(
    "two_tables",
    shows=["effects"],
    rubric=[
        RubricItem(
            "comparisons",
            "Says that one compares with Roy Rogers, and the other with the mean of the means.",
        ),
        RubricItem("same_fit", "Says that the fitted values, R² or F are the same."),
    ],
)

ASSIGNMENT = Assignment(
    Reproduce("profs", [POINT_BISERIAL, PLUS_MINUS]),
    Reproduce("religion", [JEWISH_MEAN, P_PAIR, T_EFFECTS], called="people"),
    YourData(
        "discrim",
        [DUMMY_CODED, F_CHAIN, EFFECTS, BASE_CODES, CLAIM_HOLDS],
        rows=150,
        columns=["pfries", "chain"],
        called="outlets",
    ),
    Explain([WRITE_UP, TWO_TABLES]),
)

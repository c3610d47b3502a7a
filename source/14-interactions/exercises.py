"""Interactions: simple slopes, their tests, the Johnson-Neyman region and lower-order terms."""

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

# Part A: the reconstructed endurance data

EXERCISE = {"outcome": "endurance", "focal": "years", "moderator": "age"}

EXERCISE_SLOPE = questions.simple_slope(
    "exercise_slope", **EXERCISE, at="mean", decimals=4, documented=figure("c5-0193")
)
SIMPLE_SE = questions.simple_se_function("simple_se")
AGE_BOUND = questions.johnson_neyman_bound(
    "age_bound", **EXERCISE, bound="upper", documented=independent("36.9988", by=R)
)
F_AGE = questions.type_2_f(
    "f_age",
    outcome="endurance",
    focal="age",
    moderator="years",
    documented=independent("16.127", by=f"{R} with car"),
)
MUST_KEEP = questions.terms_to_keep("must_keep", product=["age", "years", "weight"], other="sleep")

# Part B: house prices and crowded schools

CROWDING = {"outcome": "price", "focal": "stratio", "moderator": "rooms", "points": 2}
DOLLARS = {"decimals": 1, "printed": {"mean": 2, "sd": 2}}  # as the notebook prints them
MODEST = 5.75

CENTRED = questions.interaction_model("centred", **CROWDING)
SLOPES = questions.simple_slopes("slopes", **CROWDING, **DOLLARS, follows=CENTRED)
PICTURE = questions.simple_slopes_plot("picture", **CROWDING, follows=CENTRED)
SE_MODEST = questions.simple_slope_se(
    "se_modest", **CROWDING, **DOLLARS, at=MODEST, follows=CENTRED
)
MATTERS = questions.simple_slope_matters(
    "matters", **CROWDING, at=MODEST, follows=[CENTRED, SE_MODEST]
)

# Part C

WRITE_UP = Essay(
    "write_up",
    shows=["slopes", "se_modest", "matters"],
    rubric=[
        RubricItem("reports_test", "Reports the product's test, with its df and p."),
        RubricItem("simple_slopes", "Says how the slope changes with house size, in dollars."),
        RubricItem(
            "limits",
            "Concludes on 5.75 rooms from that slope's own test, and claims neither a cause nor "
            "that a slope is proved to be zero.",
        ),
    ],
)

CEILING = Essay(
    "ceiling",
    shows=["slopes"],
    rubric=[
        RubricItem(
            "locates", "Describes their own top-coded cases, and the line that they affect."
        ),
        RubricItem("direction", "Reasons from higher true prices to the change in that line."),
    ],
)

ASSIGNMENT = Assignment(
    Reproduce(
        "endurance_reconstructed",
        [EXERCISE_SLOPE, SIMPLE_SE, AGE_BOUND, F_AGE, MUST_KEEP],
        called="adults",
    ),
    YourData(
        "hprice2",
        [CENTRED, SLOPES, PICTURE, SE_MODEST, MATTERS],
        rows=200,
        columns=["price", "stratio", "rooms"],
        called="places",
    ),
    Explain([WRITE_UP, CEILING]),
)

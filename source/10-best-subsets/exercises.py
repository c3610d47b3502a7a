"""Best subsets: the size of a search, Cp, BIC, PRESS, and criteria that disagree."""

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

PAIR, FOUR = ["time", "cits"], ["time", "pubs", "cits", "gender"]

N_SUBSETS = questions.subset_count(
    "n_subsets", columns=12, required=2, block=4, documented=independent("128", by=R)
)
MALLOWS = questions.cp_function("mallows", documented=figure("mq-0326"))
CP_PAIR = questions.mallows_cp(
    "cp_pair",
    outcome="salary",
    candidates=FOUR,
    subset=PAIR,
    documented=independent("16.33241", by=R),
    hints=["Pass them to your function from A2."],
)
BIC_CHANGE = questions.criterion_change(
    "bic_change",
    outcome="salary",
    keep=[*PAIR, "gender"],
    add="pubs",
    criterion="BIC",
    documented=independent("1.554765", by=R),
)
PRESS = questions.press(
    "press", outcome="salary", predictors=PAIR, per=1e6, documented=independent("3297.1077", by=R)
)

# Part B: a basketball player's going rate

CANDIDATES = ["points", "rebounds", "assists", "avgmin", "exper", "age", "coll", "allstar"]
SEARCH = {"outcome": "wage", "candidates": CANDIDATES, "points": 2}

BEST_THREE = questions.best_subset("best_three", **SEARCH, size=3)
CP_THREE = questions.mallows_cp("cp_three", **SEARCH, subset=3, follows=BEST_THREE)
SIZE_ADJUSTED = questions.best_size("size_adjusted", **SEARCH, criterion="adjusted R²")
SIZE_BIC = questions.best_size("size_bic", **SEARCH, criterion="BIC")
R2_PREDICTED = questions.predicted_r2(
    "r2_predicted", outcome="wage", predictors=CANDIDATES, best_by="BIC", points=2, follows=SIZE_BIC
)

# Part C

TELL_EDITOR = Essay(
    "tell_editor",
    shows=["best_three", "cp_three", "size_adjusted", "size_bic", "r2_predicted"],
    rubric=[
        RubricItem("cp", "Recommends a subset, and judges the Cp of three predictors against 4."),
        RubricItem("charges", "Explains that BIC charges more for a predictor than adjusted R²."),
        RubricItem("new_players", "Quotes predicted R², not R², as the guide for other players."),
    ],
)

HEADLINE = Essay(
    "headline",
    shows=["best_three"],
    rubric=[
        RubricItem(
            "one_reason", "Gives a sound reason: near ties, another sample, overlap or cause."
        ),
        RubricItem("second_reason", "Gives a second sound reason, distinct from the first."),
    ],
)

ASSIGNMENT = Assignment(
    Reproduce("profs", [N_SUBSETS, MALLOWS, CP_PAIR, BIC_CHANGE, PRESS]),
    YourData(
        "nbasal",
        [BEST_THREE, CP_THREE, SIZE_ADJUSTED, SIZE_BIC, R2_PREDICTED],
        rows=120,
        columns=["wage", *CANDIDATES],
        called="players",
    ),
    Explain([TELL_EDITOR, HEADLINE]),
)

"""Stepwise selection: ways of entering predictors, searches, and an honest test of the result."""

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

FIVE = ["time", "pubs", "cits", "gender", "dept"]

METHOD = questions.entry_method("method", method="hierarchical")
STEP_AIC = questions.aic_function("step_aic", documented=figure("c5-0074"))
AIC_WITHOUT = questions.aic_without_each(
    "aic_without",
    outcome="salary",
    candidates=["time", "pubs", "cits"],
    documented={"time": figure("c5-0080"), "pubs": figure("c5-0078"), "cits": figure("c5-0082")},
)
ENTRY_ORDER = questions.forward_order("entry_order", outcome="salary", candidates=FIVE)
FALSE_ENTRY = questions.false_entry_risk(
    "false_entry", tests=12, alpha=0.15, documented=independent("0.857758", by=R)
)

# Part B: how far young men go in school

OTHERS = ["motheduc", "fatheduc", "sibs", "brkhme14", "urban18", "south18", "tuit18"]
CANDIDATES = ["abil", *OTHERS]
SEARCH = {"outcome": "educ", "candidates": CANDIDATES, "p_remove": 0.1, "points": 2}

F_TO_ENTER = questions.f_to_enter(
    "f_to_enter", outcome="educ", entered="abil", candidates=OTHERS, split=True, points=2
)
KEPT = questions.backward_kept("kept", **SEARCH, split=True)
CHOSEN = questions.searched_model("chosen", **SEARCH, follows=KEPT)
R2_HOLDOUT = questions.holdout_r2("r2_holdout", **SEARCH, follows=CHOSEN)
CONFIRMED = questions.confirmed_in_holdout("confirmed", **SEARCH, follows=KEPT)

# Part C

REPORT = Essay(
    "report",
    shows=["kept", "r2_holdout", "confirmed"],
    rubric=[
        RubricItem(
            "discloses", "States the split, the number of candidates and the search's rule."
        ),
        RubricItem("results", "Names the predictors kept and confirmed, and gives both R² values."),
        RubricItem("holdout", "Relies on the holdout R², as those cases did not shape the model."),
    ],
)

CLASSMATE = Essay(
    "classmate",
    shows=["kept"],
    rubric=[
        RubricItem("unstable", "Explains that chance picks among weak or overlapping candidates."),
        RubricItem("p_values", "Explains that the search itself produced the small p values."),
    ],
)

ASSIGNMENT = Assignment(
    Reproduce("profs", [METHOD, STEP_AIC, AIC_WITHOUT, ENTRY_ORDER, FALSE_ENTRY]),
    YourData(
        "htv",
        [F_TO_ENTER, KEPT, CHOSEN, R2_HOLDOUT, CONFIRMED],
        rows=240,
        columns=["educ", *CANDIDATES],
        called="men",
    ),
    Explain([REPORT, CLASSMATE]),
)

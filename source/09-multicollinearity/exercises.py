"""Multicollinearity: tolerance, VIF, exact overlap, condition numbers, and what overlap costs."""

from helpers import questions
from helpers.checking import (
    Assignment,
    Essay,
    Exercise,
    Explain,
    Mistake,
    Reproduce,
    RubricItem,
    YourData,
)
from helpers.ledger import figure, independent

R = "R 4.2.2"


def from_lesson(exercise: Exercise) -> Mistake:
    message = "This is from the lesson's model, with `time`, `pubs` and `cits`. Use the one here."
    return Mistake("lessons_model", exercise.reference, message)


# Part A: the professors

PAIR = {"outcome": "salary", "predictors": ["time", "cits"]}
THREE = {"outcome": "salary", "predictors": ["time", "pubs", "cits"]}
FOUR = {"outcome": "salary", "predictors": ["time", "pubs", "cits", "gender"]}
PROPOSED = {
    "months": "12 * time",
    "log_time": "np.log(time)",
    "output": "pubs + cits",
    "pubs_per_year": "pubs / time",
    "phd_year": "2000 - time",
    "male": "1 - gender",
}

VIF_PAIR = questions.vif(
    "vif_pair",
    **PAIR,
    term="time",
    documented=figure("c5-0125"),
    mistakes=[from_lesson(questions.vif(**THREE, term="cits"))],
)
TOLERANCE_CITS = questions.tolerance(
    "tolerance_cits",
    **FOUR,
    term="cits",
    documented=independent("0.7898821", by=R),
    mistakes=[from_lesson(questions.tolerance(**THREE, term="cits"))],
)
SE_FACTOR = questions.se_inflation(
    "se_factor", **FOUR, term="time", documented=independent("1.368582", by=R)
)
IMPOSSIBLE = questions.exact_collinearity(
    "impossible", predictors=FOUR["predictors"], proposed=PROPOSED
)
CONDITION = questions.condition_number(
    "condition", **PAIR, documented=independent("5.910306", by=R)
)

# Part B: what baseball clubs pay for

PREDICTORS = ["years", "gamesyr", "hrunsyr", "rbisyr"]
FULL = {"outcome": "lsalary", "predictors": PREDICTORS, "points": 2}
HITTING = {"outcome": "lsalary", "keep": PREDICTORS[:2], "add": PREDICTORS[2:], "points": 2}

OVERLAP_PLOT = questions.overlap_plot("overlap_plot", **FULL, term="rbisyr")
VIFS = questions.vifs("vifs", **FULL, printed={"correlations": 2})
SE_RATIO = questions.se_ratio("se_ratio", **FULL, term="hrunsyr", dropped="rbisyr")
F_HITTING = questions.block_f("f_hitting", **HITTING)
EVIDENCE = questions.joint_evidence("evidence", **HITTING, follows=F_HITTING)

# Part C

TELL_AGENT = Essay(
    "tell_agent",
    shows=["vifs", "f_hitting", "evidence"],
    rubric=[
        RubricItem("overlap", "Cites the VIFs, and links them to imprecise separate slopes."),
        RubricItem("two_questions", "Reports the t tests and the block test, and what each asks."),
        RubricItem("not_no_effect", "Does not read a non-significant slope as no effect."),
    ],
)

QUICK_FIX = Essay(
    "quick_fix",
    shows=["se_ratio"],
    rubric=[
        RubricItem("precision", "Notes from B3 that the standard error shrinks."),
        RubricItem("meaning", "Explains that the slope then carries runs batted in as well."),
    ],
)

ASSIGNMENT = Assignment(
    Reproduce("profs", [VIF_PAIR, TOLERANCE_CITS, SE_FACTOR, IMPOSSIBLE, CONDITION]),
    YourData(
        "mlb1",
        [OVERLAP_PLOT, VIFS, SE_RATIO, F_HITTING, EVIDENCE],
        rows=100,
        columns=["lsalary", *PREDICTORS],
        called="players",
    ),
    Explain([TELL_AGENT, QUICK_FIX]),
)

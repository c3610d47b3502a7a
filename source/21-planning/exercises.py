"""Planning: effect size, power, sample size, reliability and randomising."""

from helpers import questions
from helpers.checking import Assignment, Essay, Explain, Reproduce, RubricItem, YourData
from helpers.ledger import independent

CLASSES = {"outcome": "final", "keep": ["priGPA", "ACT"], "add": ["atndrte"]}
F2_ATTEND = questions.effect_size_f2(
    "f2_attend", **CLASSES, documented=independent("0.0075003", by="R")
)

ON_POWER = [
    F2_ATTEND,
    questions.block_power(
        "power_attend",
        **CLASSES,
        n=150,
        follows=F2_ATTEND,
        documented=independent("0.18369", by="R"),
    ),
    questions.planned_cases(
        "n_planned",
        r2_full=0.3,
        r2_reduced=0.25,
        k=6,
        tested=2,
        documented=independent("139", by="R"),
    ),
]
ON_DESIGN = [
    questions.cronbach_alpha(
        "alpha_lonely",
        items=["lonely1", "lonely2", "lonely3", "lonely4"],
        reverse=["lonely3"],
        documented=independent("0.72970", by="R"),
    ),
    questions.why_adjust_in_a_trial("why_baseline", order=1),
]

PARENTS = {"outcome": "read12", "keep": ["lfaminc", "female"], "add": ["motheduc", "fatheduc"]}
F2_PARENTS = questions.effect_size_f2("f2_parents", **PARENTS, points=2)

PART_B = [
    F2_PARENTS,
    questions.block_power("power_small", **PARENTS, n=60, follows=F2_PARENTS, points=2),
    questions.cases_needed("n_parents", **PARENTS, target=0.9, follows=F2_PARENTS, points=2),
    questions.enough_cases("enough", **PARENTS, n=140, follows=F2_PARENTS, points=2),
    questions.corrected_correlation(
        "r_true", x="read12", y="math12", reliabilities=(0.85, 0.9), points=2
    ),
]

PART_C = [
    Essay(
        "proposal",
        shows=["f2_parents", "n_parents"],
        rubric=[
            RubricItem("test", "Names the test: a block of 2 among 4 predictors."),
            RubricItem("figures", "Gives f² and its source, alpha, the power and the number."),
            RubricItem(
                "margin", "Gives a reason to recruit more, such as the pilot's uncertainty."
            ),
        ],
    ),
    Essay(
        "larger",
        rubric=[
            RubricItem("not_size", "Says that size gives precision, and leaves confounding."),
            RubricItem("randomise", "Proposes a randomised study, and says why it would help."),
        ],
    ),
]

ASSIGNMENT = Assignment(
    Reproduce("attend", ON_POWER),
    Reproduce("questionnaire_simulated", ON_DESIGN, called="answers"),
    YourData(
        "catholic",
        PART_B,
        rows=250,
        columns=["read12", "math12", "lfaminc", "female", "motheduc", "fatheduc"],
        called="pupils",
    ),
    Explain(PART_C),
)

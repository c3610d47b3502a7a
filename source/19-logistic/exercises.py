"""Logistic regression: odds ratios, predicted probabilities and the likelihood-ratio test."""

from helpers import questions
from helpers.checking import Assignment, Essay, Explain, Reproduce, RubricItem, YourData
from helpers.ledger import independent

DEATH = {"outcome": "death", "predictors": ["age", "qsmk", "smokeintensity", "school"]}

PART_A = [
    questions.odds_ratio(
        "or_cigarettes",
        **DEATH,
        term="smokeintensity",
        rise=10,
        documented=independent("1.148796", by="R"),
    ),
    questions.odds_ratio_interval(
        "quit_limits",
        **DEATH,
        term="qsmk",
        documented={0: independent("0.731034", by="R"), 1: independent("1.370914", by="R")},
    ),
    questions.likelihood_ratio(
        "chi2_smoking",
        outcome="death",
        keep=["age", "school"],
        add=["qsmk", "smokeintensity"],
        documented=independent("5.1431", by="R"),
    ),
    questions.probability_function("probability"),
    questions.odds_ratio_meaning(
        "meaning", outcome="death", term="smokeintensity", ratio=1.2, order=3
    ),
]

GROUPS = {"outcome": "unem78", "group": "train"}
BACKGROUND = ["age", "educ", "unem75"]
COEFFICIENTS = questions.logit_coefficients(
    "coefficients", outcome="unem78", predictors=["train", *BACKGROUND], points=2
)

PART_B = [
    questions.risk_ratio("risk_ratio", **GROUPS, points=2),
    questions.crude_odds_ratio("odds_ratio", **GROUPS, points=2),
    COEFFICIENTS,
    questions.predicted_probability(
        "p_trained",
        outcome="unem78",
        at={"train": 1, "age": 30, "educ": 9, "unem75": 1},
        follows=COEFFICIENTS,
        points=2,
    ),
    questions.logit_block_helps(
        "training_adds", outcome="unem78", keep=BACKGROUND, add=["train"], points=2
    ),
]

PART_C = [
    Essay(
        "write_up",
        shows=["coefficients", "training_adds"],
        rubric=[
            RubricItem("reports_ratio", "Reports the odds ratio of `train` with its interval."),
            RubricItem("in_odds", "Explains it as a change in the odds, not in the probability."),
            RubricItem(
                "cause", "Says that randomising allows a claim of cause, within the interval."
            ),
        ],
    ),
    Essay(
        "newspaper",
        shows=["risk_ratio", "odds_ratio"],
        rubric=[
            RubricItem(
                "two_ratios", 'Says that "times as likely" is a risk ratio, not an odds ratio.'
            ),
            RubricItem("exaggerates", "Uses B1 and B2 to show that the effect looks too large."),
        ],
    ),
]

ASSIGNMENT = Assignment(
    Reproduce("nhefs", PART_A, called="smokers"),
    YourData("jtrain2", PART_B, rows=300, columns=["unem78", "train", *BACKGROUND], called="men"),
    Explain(PART_C),
)

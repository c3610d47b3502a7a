"""Leverage, discrepancy and influence, and whether a finding rests on one case."""

import pandas as pd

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


def typed(data: pd.DataFrame) -> pd.DataFrame:
    return data.set_index("case")


def corrected(data: pd.DataFrame) -> pd.DataFrame:
    return typed(data).replace({"time": {60: 6}})


def other_data(exercise: Exercise, used: str) -> Mistake:
    message = f"This is the answer for `{used}`. Which data frame does the question name?"
    return Mistake("other_data", exercise.reference, message, credit=0.5)


# Part A: fifteen professors

PUBS = {"outcome": "pubs", "predictors": ["time"]}

CUTOFF = questions.leverage_cutoff("cutoff", n=100, k=2, decimals=2, documented=figure("mq-0846"))
T_CASE_8 = questions.studentised_residual(
    "t_case_8",
    **PUBS,
    case=8,
    on=typed,
    documented=figure("c5-0137"),
    mistakes=[
        other_data(questions.studentised_residual(**PUBS, case=8, on=corrected), "corrected")
    ],
)
COOKS_D = questions.cooks_function("cooks_d", documented=figure("c5-0154"))
FAR_OUT = questions.high_leverage(
    "far_out",
    **PUBS,
    on=corrected,
    mistakes=[other_data(questions.high_leverage(**PUBS, on=typed), "typed")],
)
P_OUTLIER = questions.outlier_p(
    "p_outlier",
    **PUBS,
    on=corrected,
    documented=independent("0.24175", by=R),
    mistakes=[other_data(questions.outlier_p(**PUBS, on=typed), "typed")],
)

# Part B: what chief executives are paid

PAY = {"outcome": "salary", "predictors": ["lsales", "roe"], "points": 2}

CASE_PLOT = questions.influence_plot("case_plot", **PAY)
TOP_FIRM = questions.most_influential("top_firm", **PAY)
PULL_ON_ROE = questions.dfbetas(
    "pull_on_roe", **PAY, term="roe", printed={"coefficient": 3, "se": 3}, follows=TOP_FIRM
)
PAY_WITHOUT = questions.fit_without("pay_without", **PAY, follows=TOP_FIRM)
HANGS_ON_IT = questions.conclusion_changes("hangs_on_it", **PAY, term="roe", follows=PAY_WITHOUT)

# Part C

ADVICE = Essay(
    "advice",
    shows=["top_firm", "pull_on_roe", "pay_without", "hangs_on_it"],
    rubric=[
        RubricItem("why", "Traces the influence to leverage, discrepancy or both, with evidence."),
        RubricItem("both_ways", "Gives the slope of roe with and without the firm, in its units."),
        RubricItem("disclose", "Rejects a silent deletion of a real case, and reports both fits."),
    ],
)

LOGARITHM = Essay(
    "logarithm",
    shows=["top_firm"],
    rubric=[
        RubricItem("long_tail", "Says what happened to Cook's D, and links it to the long tail."),
        RubricItem("meaning", "Gives a reasoned choice, and reads the new slope as a proportion."),
    ],
)

ASSIGNMENT = Assignment(
    Reproduce("outliers", [CUTOFF, T_CASE_8, COOKS_D, FAR_OUT, P_OUTLIER]),
    YourData(
        "ceosal1",
        [CASE_PLOT, TOP_FIRM, PULL_ON_ROE, PAY_WITHOUT, HANGS_ON_IT],
        rows=80,
        columns=["salary", "lsales", "roe"],
        called="firms",
    ),
    Explain([ADVICE, LOGARITHM]),
)

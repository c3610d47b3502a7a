"""The questions of this assignment. Students never get this file.

After a change here, `regcourse draft UNIT` brings the notebook's cells into line.
"""

from helpers import questions
from helpers.checking import Assignment, Reproduce, YourData

# A question is a template, the variable that students set, and the columns to ask about.
SLOPE = questions.partial_slope(
    "slope", outcome="salary", predictors=["time", "cits"], term="time", decimals=1, points=2
)

FULL = questions.fit_model("full", outcome="score", predictors=["colgpa", "actmth"], points=2)
F_ADDED = questions.block_f(
    "f_added", outcome="score", keep=["colgpa"], add=["actmth"], points=2, follows=[FULL]
)

# "profs" and "econmath" are data sets of the course. For your own, name a file in this folder.
ASSIGNMENT = Assignment(
    Reproduce("profs", [SLOPE], called="data"),
    YourData(
        "econmath",
        [FULL, F_ADDED],
        rows=100,
        columns=["score", "colgpa", "actmth"],
        called="sample",
    ),
    release_keys=False,  # True: part A's checks say at once whether an answer is right
)

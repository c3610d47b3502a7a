
from helpers.checking import *

MEAN = Exercise(
    "mean_time",
    reference=lambda data: data["time"].mean(),
    decimals=2,
    mistakes=[Mistake("median", lambda data: data["time"].median(), "This is the median.", 0.5)],
)
SPREAD = Exercise("spread", reference=lambda data: data["salary"].std(), decimals=1, points=2)
ASSIGNMENT = Assignment(
    Reproduce("profs", [MEAN]),
    YourData("profs", [SPREAD], rows=30, called="mine"),
    Explain([Essay("why", rubric=[RubricItem("skew", "Mentions skew.", 2)], shows=["spread"])]),
)

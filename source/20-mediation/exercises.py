"""Mediation: the paths, the three effects, Sobel's test and the bootstrap."""

from helpers import questions
from helpers.checking import Assignment, Essay, Explain, Reproduce, RubricItem, YourData
from helpers.ledger import independent

CLASSES = {"x": "priGPA", "mediator": "atndrte", "outcome": "termGPA", "covariates": ["ACT"]}
PATHS = questions.mediation_paths(
    "paths",
    **CLASSES,
    documented={"a": independent("17.260591", by="R"), "b": independent("0.017412", by="R")},
)

PART_A = [
    PATHS,
    questions.indirect_effect(
        "indirect", **CLASSES, follows=PATHS, documented=independent("0.300538", by="R")
    ),
    questions.total_and_direct(
        "effects",
        **CLASSES,
        documented={
            "total": independent("0.875274", by="R"),
            "direct": independent("0.574736", by="R"),
        },
    ),
    questions.sobel_z("sobel", **CLASSES, follows=PATHS, documented=independent("10.0922", by="R")),
    questions.bootstrap_lower_limit(
        "lower", **CLASSES, documented=independent("0.232±0.004", by="R")
    ),
]

SMOKING = {"x": "meduc", "mediator": "cigs", "outcome": "bwght", "covariates": ["mage"]}
MY_PATHS = questions.mediation_paths("my_paths", **SMOKING, decimals=3, points=2)

PART_B = [
    MY_PATHS,
    questions.indirect_effect("my_indirect", **SMOKING, follows=MY_PATHS, decimals=2, points=2),
    questions.total_and_direct("my_effects", **SMOKING, decimals=2, points=2),
    questions.bootstrap_lower_limit("my_lower", **SMOKING, decimals=2, points=2),
    questions.indirect_supported(
        "supported",
        **SMOKING,
        follows=lambda data, my_lower: "yes" if my_lower > 0 else "no",
        points=2,
    ),
]

PART_C = [
    Essay(
        "write_up",
        shows=["my_paths", "my_indirect", "my_lower", "supported"],
        rubric=[
            RubricItem("paths", "Reports both paths, with their signs and units."),
            RubricItem("interval", "Reports the indirect effect with its bootstrap interval."),
            RubricItem(
                "concludes", "Concludes from that interval, and claims no proof of the chain."
            ),
        ],
    ),
    Essay(
        "confounder",
        shows=["my_paths"],
        rubric=[
            RubricItem(
                "common_cause", "Names a cause of both smoking and birth weight, and its bias."
            ),
            RubricItem("not_size", "Says that a larger sample would not remove the bias."),
        ],
    ),
]

ASSIGNMENT = Assignment(
    Reproduce("attend", PART_A),
    YourData(
        "bwght2", PART_B, rows=700, columns=["meduc", "cigs", "bwght", "mage"], called="births"
    ),
    Explain(PART_C),
)

"""Declare questions and judge answers. Nothing here reads a file or shows anything.

An `Exercise` evaluated on data gives a `Key`; a student's value becomes an `Answer`;
`judge(answer, key)` gives the `Verdict` that every score and message comes from.
"""

from helpers.checking.answers import Answer, Chart, capture
from helpers.checking.assignment import (
    Assignment,
    Essay,
    Explain,
    Reproduce,
    RubricItem,
    YourData,
)
from helpers.checking.exercise import Exercise, Mistake
from helpers.checking.fits import fit, model
from helpers.checking.form import Form
from helpers.checking.judging import Key, Verdict, judge
from helpers.checking.own_model import OwnModel
from helpers.checking.ties import AnyOf, Conventions, decide, largest, smallest

__all__ = [
    "Answer",
    "AnyOf",
    "Assignment",
    "Chart",
    "Conventions",
    "Essay",
    "Exercise",
    "Explain",
    "Form",
    "Key",
    "Mistake",
    "OwnModel",
    "Reproduce",
    "RubricItem",
    "Verdict",
    "YourData",
    "capture",
    "decide",
    "fit",
    "judge",
    "largest",
    "model",
    "smallest",
]

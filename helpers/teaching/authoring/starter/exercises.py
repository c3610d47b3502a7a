"""The questions of this assignment. Students never get this file."""

from helpers.checking import Assignment, Exercise, Mistake, Reproduce, fit

SLOPE = Exercise(
    "slope",  # the variable that students set, and the id of the cell that checks it
    reference=lambda data: fit("salary ~ time + cits", data).params["time"],
    decimals=1,
    points=2,
    mistakes=[
        Mistake(
            "not_adjusted",  # how the class report calls it
            lambda data: fit("salary ~ time", data).params["time"],  # what the student does
            "This is the slope of `time` alone. What does the question hold constant?",
        ),
    ],
    hints=["Both predictors go into one model."],
)

# "profs" is a data set of the course. For your own data, name a file in this folder.
ASSIGNMENT = Assignment(Reproduce("profs", [SLOPE], called="data"))

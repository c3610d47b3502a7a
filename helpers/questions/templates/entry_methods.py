"""Unit 11: the ways of entering predictors."""

from helpers.questions import Question, Slip, template

WHO_CHOSE = Slip("who_chose_the_order", "In that method {}. Is that what the paper describes?")


# What a paper says, and what marks the method.
METHODS = {
    "standard": (
        "All five predictors were entered together, and each was tested with the others held "
        "constant.",
        "all the predictors enter at once, and each is judged as if it came last",
    ),
    "hierarchical": (
        "As planned in our protocol, age and sex were entered first and income second. We tested "
        "each change in R².",
        "the researcher sets the order before seeing the data",
    ),
    "forward": (
        "We began with no predictor and kept adding the one with the smallest p, while that was "
        "below .05. None was removed.",
        "the sample sets the order, and predictors only enter",
    ),
    "backward": (
        "We began with all the predictors and kept removing the one with the largest p, while that "
        "was above .10.",
        "the sample sets the order, and predictors only leave",
    ),
    "stepwise": (
        "At each step the strongest candidate entered, and any predictor whose p had risen above "
        ".10 was removed.",
        "the sample sets the order, and predictors can both enter and leave",
    ),
}


@template(
    idea="methods of entry",
    unit="11",
    section="Who decides the order?",
    suits=lambda v: {"method": v.random.choice(list(METHODS))},
)
def entry_method(method: str) -> Question:
    """Name the way in which a paper entered its predictors."""
    quoted = ", ".join(f'`"{name}"`' for name in METHODS)
    return Question(
        lambda s: method,
        given=f"A paper says: “{METHODS[method][0]}”",
        ask=f"the name of this method, which is one of {quoted}",
        solution=f'# Here {METHODS[method][1]}.\nanswer = "{method}"',
        options=list(METHODS),
        mistakes=[WHO_CHOSE.about(mark)(name) for name, (_, mark) in METHODS.items()],
        hints=["Ask who chose the order, and when."],
    )

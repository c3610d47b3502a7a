"""The project: from an untidy file to a model that the student chooses and defends."""

from helpers.checking import Assignment, Essay, Explain, OwnModel, RubricItem

PART_C = [
    Essay(
        "question",
        shows=["model"],
        rubric=[
            RubricItem("asks", "Asks one question that names the outcome and the main predictor."),
            RubricItem("source", "Says who the cases are, and how the data were collected."),
        ],
    ),
    Essay(
        "cleaning",
        shows=["cases"],
        rubric=[
            RubricItem("clean_code", "The code mends every fault in the columns that are used.", 2),
            RubricItem("described", "Lists each change, with its reason."),
            RubricItem("rows_lost", "Counts the rows lost, and says whether that could bias."),
        ],
    ),
    Essay(
        "choice",
        shows=["model", "simpler"],
        rubric=[
            RubricItem("kind", "The kind of model and of standard errors suits the data.", 2),
            RubricItem(
                "predictors", "Gives a reason for each predictor, other than its p value.", 2
            ),
            RubricItem("compares", "Compares the two models with a test that suits their errors."),
        ],
    ),
    Essay(
        "assumptions",
        shows=["model"],
        rubric=[
            RubricItem("plots", "Shows labelled plots that suit this kind of model."),
            RubricItem("reads", "Reads them rightly, and considers unusual cases.", 2),
            RubricItem("acts", "Acts on any fault, or shows that the conclusion survives it."),
        ],
    ),
    Essay(
        "results",
        shows=["model", "cases", "r2", "estimate", "lower", "upper"],
        rubric=[
            RubricItem("reports", "Reports n, R², and the estimate with its interval and p.", 2),
            RubricItem("in_units", "Answers the question in the variables' own units.", 2),
            RubricItem("limits", "Names a real limit, and claims no more than the design allows."),
        ],
    ),
]

ASSIGNMENT = Assignment(
    OwnModel(fewest_slopes=2, fewest_rows=50),
    Explain(PART_C),
    files=["student_survey_simulated.csv"],
)

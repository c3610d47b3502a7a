"""Correlation: covariance, Pearson's r, and why to plot first."""

from helpers import questions
from helpers.checking import Assignment, Essay, Explain, Reproduce, RubricItem, YourData
from helpers.ledger import figure, independent

R = "R 4.2.2"

# Part A: the professors, and Anscombe's sets

COV_TIME = questions.covariance(
    "cov_time",
    outcome="salary",
    predictor="time",
    decimals=1,
    documented=independent("25240.080", by=R),
)
PEARSON_R = questions.pearson_r_function("pearson_r", documented=figure("mq-0027"))
R_SALARY = questions.correlations_with(
    "r_salary",
    outcome="salary",
    predictors=["time", "cits"],
    documented={"time": figure("c5-0001"), "cits": figure("c5-0002")},
)
R_WITHOUT = questions.correlation_without_outlier(
    "r_without",
    outcome="y3",
    predictor="x3",
    decimals=6,
    documented=independent("0.99999655", by=R),
)
LINEAR_MODELS = questions.linear_models("linear_models")

# Part B: birth weight

PREDICTORS = ["cigs", "faminc", "motheduc"]
SMOKING = {"outcome": "bwght", "predictor": "cigs", "points": 2}
ALL_THREE = {"outcome": "bwght", "predictors": PREDICTORS, "points": 2}
GRAMS_PER_OUNCE, CIGARETTES_PER_PACK = 28.35, 20

SMOKING_PLOT = questions.scatter_plot("smoking_plot", **SMOKING)
COV_OUNCES = questions.covariance("cov_ounces", **SMOKING, decimals=3)
COV_GRAMS = questions.rescaled_covariance(
    "cov_grams",
    **SMOKING,
    outcome_times=GRAMS_PER_OUNCE,
    predictor_times=1 / CIGARETTES_PER_PACK,
    follows=COV_OUNCES,
)
R_WEIGHT = questions.correlations_with("r_weight", **ALL_THREE)
STRONGEST = questions.strongest_correlation("strongest", **ALL_THREE, follows=R_WEIGHT)

# Part C

DESCRIBE = Essay(
    "describe",
    shows=["cov_ounces", "cov_grams", "r_weight"],
    rubric=[
        RubricItem("reports_r", "Reports r and n, with the direction and strength in words."),
        RubricItem("units", "Prefers r because a covariance depends on the units."),
        RubricItem(
            "reads_plot",
            "Names something that only the plot shows, such as the many non-smokers or an outlier.",
        ),
    ],
)

LEAFLET = Essay(
    "leaflet",
    shows=["r_weight"],
    rubric=[
        RubricItem(
            "third_variable",
            "Explains that smokers may differ in other ways that bear on birth weight.",
        ),
        RubricItem(
            "evidence", "Gives a relevant correlation, such as smoking with income or education."
        ),
    ],
)

ASSIGNMENT = Assignment(
    Reproduce("profs", [COV_TIME, PEARSON_R, R_SALARY]),
    Reproduce("anscombe", [R_WITHOUT, LINEAR_MODELS]),
    YourData(
        "bwght",
        [SMOKING_PLOT, COV_OUNCES, COV_GRAMS, R_WEIGHT, STRONGEST],
        rows=300,
        columns=["bwght", *PREDICTORS],
        called="births",
    ),
    Explain([DESCRIBE, LEAFLET]),
)

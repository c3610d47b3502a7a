"""Interactions with groups: separate slopes, gaps at chosen values, and two factors."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from statsmodels.stats.anova import anova_lm

from helpers import formulas
from helpers.checking import (
    AnyOf,
    Assignment,
    Chart,
    Essay,
    Exercise,
    Explain,
    Mistake,
    Reproduce,
    RubricItem,
    YourData,
    decide,
    fit,
    model,
)
from helpers.ledger import figure, independent

R = "R 4.2.2"


# Part A: the reconstructed faculty

SATURATED, MAIN_EFFECTS = "salary ~ college * grad", "salary ~ college + grad"


def terms(*names: str) -> Callable[[pd.DataFrame], float]:
    """The sum of these coefficients of the saturated model."""
    return lambda data: fit(SATURATED, data).params[list(names)].sum()


DUMMY, PRODUCT = "college[T.other]", "college[T.other]:grad"

GRAD_IN_OTHER = Exercise(
    "grad_in_other",
    reference=terms("grad", PRODUCT),
    documented=figure("dm-014"),
    decimals=0,
    mistakes=[
        Mistake(
            "product_only",
            terms(PRODUCT),
            "This is the product's coefficient. Is that an effect, or a difference of effects?",
        ),
        Mistake(
            "reference_college",
            terms("grad"),
            "This is the coefficient of `grad`. In which college does it hold?",
        ),
        Mistake(
            "gap_between_colleges",
            terms(DUMMY, PRODUCT),
            "This compares `other` with arts and sciences, among graduate faculty. Which two "
            "cells does the question compare?",
        ),
        Mistake(
            "dummy_included",
            terms("grad", DUMMY, PRODUCT),
            "This includes the college's own dummy. Both cells are in that college, so what "
            "happens to it when you subtract?",
        ),
        Mistake(
            "no_products",
            lambda data: fit(MAIN_EFFECTS, data).params["grad"],
            "This is the one effect that the model without products gives to every college.",
        ),
    ],
    hints=[
        "Write the prediction for this college twice, with `grad` at 1 and at 0, and subtract.",
        "Two coefficients are left. The difference of two cell means must give the same number.",
    ],
)


def miss(data: pd.DataFrame, formula: str = MAIN_EFFECTS, grad: int = 1) -> float:
    return fit(formula, data).resid[(data["college"] == "other") & (data["grad"] == grad)].mean()


CELL_MISS = Exercise(
    "cell_miss",
    reference=miss,
    documented=independent("-1927.78", by=R),
    decimals=0,
    mistakes=[
        Mistake(
            "saturated_model",
            lambda data: miss(data, SATURATED),
            "No miss at all is what a saturated model gives. Which model does the question name?",
        ),
        Mistake(
            "other_cell",
            lambda data: miss(data, grad=0),
            "This is the miss for those who are not on the graduate faculty.",
        ),
        Mistake(
            "whole_college",
            lambda data: (
                miss(data)
                + data.query("college == 'other'")["salary"].mean()
                - data.query("college == 'other' and grad == 1")["salary"].mean()
            ),
            "This starts from the mean of the whole college. Which of its members are meant?",
        ),
    ],
    hints=[
        "You need the mean of one cell, and a prediction from a model without products.",
        "Select the rows with two conditions. The prediction is the sum of three coefficients.",
    ],
)


# Part A: the professors

TWO_WAY, LINES = "salary ~ C(gender) * C(dept)", "salary ~ time * gender"

F_GENDER = Exercise(
    "f_gender",
    reference=lambda data: formulas.anova_type3(fit(TWO_WAY, data)).f["C(gender)"],
    documented=independent("21.02464", by=R),
    decimals=3,
    within=(0, None),
    mistakes=[
        Mistake(
            "dummy_codes",
            lambda data: anova_lm(fit(TWO_WAY, data), typ=3).F["C(gender)"],
            "This is the Type III F with dummy codes for `dept`. In which department is gender "
            "being tested then?",
            credit=0.5,
        ),
        Mistake(
            "department_as_number",
            lambda data: anova_lm(fit("salary ~ gender * dept", data), typ=3).F["gender"],
            "This treats `dept` as a number, and so tests gender in a department 0 that does not "
            "exist. How should both factors be coded?",
        ),
        Mistake(
            "type_2",
            lambda data: formulas.anova_type2(fit(TWO_WAY, data)).f["C(gender)"],
            "This is gender adjusted for department but not for the product, as in Type II.",
        ),
        Mistake(
            "type_1",
            lambda data: formulas.anova_type1(fit(TWO_WAY, data)).f["C(gender)"],
            "This is gender entered first, as in Type I. The keyword of `anova_lm` is `typ`.",
        ),
    ],
    hints=[
        "Added last, gender is tested where the code for department is zero. Which coding puts "
        "zero midway between the departments?",
        "Wrap each factor in `C(..., Sum)`, and ask `anova_lm` for `typ=3`.",
    ],
)

SLOPE_WOMEN = Exercise(
    "slope_women",
    reference=lambda data: formulas.simple_slopes(fit(LINES, data), "time", "gender").slope[1],
    documented=independent("1027.206", by=R),
    decimals=1,
    mistakes=[
        Mistake(
            "product_only",
            lambda data: fit(LINES, data).params["time:gender"],
            "This is the product's coefficient. Is that a slope, or a difference between slopes?",
        ),
        Mistake(
            "reference_slope",
            lambda data: fit(LINES, data).params["time"],
            "This is the coefficient of `time`, the slope where `gender` is 0. Whose is that?",
        ),
        Mistake(
            "common_slope",
            lambda data: fit("salary ~ time + gender", data).params["time"],
            "This is the common slope of two parallel lines. Which term lets the slopes differ?",
        ),
    ],
    hints=["Write the equation with `gender` set to 1, and collect what multiplies `time`."],
)


def gap_error(data: pd.DataFrame, at: float) -> float:
    return formulas.linear_combination(fit(LINES, data), {"gender": 1, "time:gender": at}).se


SE_GAP = Exercise(
    "se_gap",
    reference=lambda data: gap_error(data, 10),
    documented=independent("2497.029", by=R),
    decimals=0,
    within=(0, None),
    mistakes=[
        Mistake(
            "at_zero",
            lambda data: gap_error(data, 0),
            "This is the standard error of the dummy. At which `time` is that the gap?",
        ),
        Mistake(
            "at_the_mean",
            lambda data: gap_error(data, data["time"].mean()),
            "This belongs to the gap at the mean of `time`. Where should the zero be moved to?",
            credit=0.5,
        ),
        Mistake(
            "shifted_the_wrong_way",
            lambda data: gap_error(data, -10),
            "This belongs to the gap at −10 years. Check the sign of your shift, or of the "
            "covariance term.",
            credit=0.5,
        ),
        Mistake(
            "parallel_lines",
            lambda data: fit("salary ~ time + gender", data).bse["gender"],
            "This belongs to the one gap between two parallel lines. Does your model let the gap "
            "change with `time`?",
        ),
        Mistake(
            "no_covariance",
            lambda data: np.hypot(gap_error(data, 0), 10 * fit(LINES, data).bse["time:gender"]),
            "This leaves out the covariance. Are the two estimates independent?",
            credit=0.5,
        ),
    ],
    hints=[
        "The dummy's row describes the gap where the other predictor is zero.",
        "Refit with `time` measured from 10 years, or use the formula with `.cov_params()`.",
    ],
)


# Part B: penguins

MASS, FLIPPER = "body_mass_g", "flipper_length_mm"
SEPARATE, PARALLEL = f"{MASS} ~ {FLIPPER} * species", f"{MASS} ~ {FLIPPER} + species"
ONE_INTERCEPT = f"{MASS} ~ {FLIPPER} + {FLIPPER}:species"
SPECIES = ["Adelie", "Chinstrap", "Gentoo"]

SEPARATE_MODEL = Exercise(
    "separate",
    reference=model(SEPARATE),
    points=2,
    mistakes=[
        Mistake(
            "parallel_lines",
            model(PARALLEL),
            "This model has three intercepts but one slope. Which terms let the slopes differ?",
        ),
        Mistake(
            "one_intercept",
            model(ONE_INTERCEPT),
            "This model has three slopes but one intercept: it holds the products without the "
            "dummies. How does `*` differ from `:`?",
            credit=0.5,
        ),
    ],
    hints=["You need flipper length, the species' dummies and their products: six coefficients."],
)


def lines(data: pd.DataFrame, formula: str = SEPARATE) -> pd.DataFrame:
    """Each species' intercept and slope."""
    b = fit(formula, data).params
    return pd.DataFrame(
        [
            {
                "intercept": b["Intercept"] + b.get(f"species[T.{name}]", 0),
                "slope": b[FLIPPER] + b.get(f"{FLIPPER}:species[T.{name}]", 0),
            }
            for name in SPECIES
        ],
        index=SPECIES,
    )


def own_formula(data: pd.DataFrame, separate: Any) -> str:
    """The formula of the student's model, if it is one of the two foreseen wrong ones."""
    wrong = (f for f in (PARALLEL, ONE_INTERCEPT) if np.isclose(fit(f, data).ssr, separate.ssr))
    return next(wrong, SEPARATE)


def chart(data: pd.DataFrame, formula: str = SEPARATE) -> Chart:
    drawn = [np.polynomial.Polynomial(line) for line in lines(data, formula).to_numpy()]
    return Chart(data[FLIPPER], data[MASS], lines=drawn)


LINES_PLOT = Exercise(
    "lines_plot",
    reference=chart,
    follows=lambda data, separate: chart(data, own_formula(data, separate)),
    points=2,
    mistakes=[
        Mistake(
            "parallel_lines",
            lambda data: chart(data, PARALLEL),
            "These lines are parallel. Which model's predictions did you draw?",
            credit=0.5,
        ),
        Mistake(
            "one_line",
            lambda data: chart(data, f"{MASS} ~ {FLIPPER}"),
            "This is one line through all the penguins. The model has a line for each species.",
        ),
    ],
    hints=[
        "Within a species, the model's fitted values lie on that species' line.",
        "`plots.group_lines` returns the axes. `sns.lmplot` with `hue=` draws the same lines.",
    ],
)

SLOPES = Exercise(
    "slopes",
    reference=lambda data: lines(data).slope,
    follows=lambda data, separate: lines(data, own_formula(data, separate)).slope,
    decimals=2,
    points=2,
    mistakes=[
        Mistake(
            "products_as_slopes",
            lambda data: lines(data).slope - np.array([0, 1, 1]) * lines(data).slope["Adelie"],
            "The Adelie slope is right, but the other two are the products' coefficients. Is "
            "each of those a slope, or a difference between slopes?",
        ),
        Mistake(
            "common_slope",
            lambda data: lines(data, PARALLEL).slope,
            "This is the common slope of the parallel model, three times. Use the model of B1.",
        ),
    ],
    hints=[
        "The coefficient of flipper length is the slope of the reference species only.",
        "Add each product's coefficient to it, or use `formulas.simple_slopes`.",
    ],
)


def gap(
    data: pd.DataFrame, at: float = 208, versus: str = "Chinstrap", formula: str = SEPARATE
) -> float:
    heights = lines(data, formula) @ [1, at]
    return heights["Gentoo"] - heights[versus]


GAP_208 = Exercise(
    "gap_208",
    reference=gap,
    follows=lambda data, separate: gap(data, formula=own_formula(data, separate)),
    decimals=1,
    points=2,
    mistakes=[
        Mistake(
            "at_zero",
            lambda data: gap(data, at=0),
            "This is the difference of the dummies, the gap at a flipper length of 0. What do "
            "the products add at 208 mm?",
        ),
        Mistake(
            "against_reference",
            lambda data: gap(data, versus="Adelie"),
            "This compares Gentoos with Adelies, the reference. Which two species are meant?",
            credit=0.5,
        ),
        Mistake(
            "at_the_mean",
            lambda data: gap(data, at=data[FLIPPER].mean()),
            "This is the gap at the mean flipper length. Where does the question compare them?",
        ),
        Mistake(
            "parallel_lines",
            lambda data: gap(data, formula=PARALLEL),
            "This is the one gap of the parallel model. Use the model of B1.",
        ),
    ],
    hints=[
        "Predict the mass of each of the two penguins, and subtract.",
        "Give `.predict` a data frame of two rows, or use `formulas.group_gaps` with `at=`.",
    ],
)


def products_p(data: pd.DataFrame, formula: str = SEPARATE) -> float:
    return formulas.block_test(fit(formula, data), [f"{FLIPPER}:species"]).pvalue


def verdict_from_own(data: pd.DataFrame, separate: Any) -> str | AnyOf:
    formula = own_formula(data, separate)
    return decide(products_p(data, SEPARATE if formula == PARALLEL else formula))


SLOPES_DIFFER = Exercise(
    "slopes_differ",
    reference=lambda data: decide(products_p(data)),
    follows=verdict_from_own,
    options=["yes", "no"],
    points=2,
    mistakes=[
        Mistake(
            "not_the_block_test",
            lambda data: decide(fit(SEPARATE, data).f_pvalue),
            "The F test of the two products does not reach the 5% level in your sample. Did you "
            "go by the model's overall F, or by the t of one product?",
        ),
        Mistake(
            "one_product",
            lambda data: decide(fit(SEPARATE, data).pvalues[f"{FLIPPER}:species[T.Chinstrap]"]),
            "That is the answer for Chinstraps against Adelies, but not for all three species. "
            "Did you test the two products as a block?",
        ),
    ],
    hints=["Which model says that the slopes are equal? Compare it with that of B1."],
)


# Part C

WRITE_UP = Essay(
    "write_up",
    shows=["slopes", "slopes_differ"],
    rubric=[
        RubricItem("reports_test", "Reports the F of the products, with df (2, 164) and p."),
        RubricItem("slopes_in_units", "Gives the three slopes in grams per millimetre."),
        RubricItem(
            "advice",
            "Keeps the planned model whatever the test says, and says what is left open: which "
            "slopes differ, or that a difference may have been missed.",
        ),
    ],
)

DUMMY_AT_ZERO = Essay(
    "dummy_at_zero",
    rubric=[
        RubricItem("at_zero", "Says that it is the gap at a flipper length of 0, beyond the data."),
        RubricItem("recentres", "Moves the zero to a length that both species reach, and refits."),
    ],
)

ASSIGNMENT = Assignment(
    Reproduce("faculty_reconstructed", [GRAD_IN_OTHER, CELL_MISS], called="faculty"),
    Reproduce("profs", [F_GENDER, SLOPE_WOMEN, SE_GAP]),
    YourData(
        "penguins",
        [SEPARATE_MODEL, LINES_PLOT, SLOPES, GAP_208, SLOPES_DIFFER],
        rows=170,
        columns=[MASS, FLIPPER, "species"],
        called="penguins",
    ),
    Explain([WRITE_UP, DUMMY_AT_ZERO]),
)

"""Unit 3: the standard error and the test of a weighted sum of coefficients."""

from helpers.checking import decide
from helpers.questions import Fit, Question, Sample, Slip, Variables, template
from helpers.questions import ingredients as the
from helpers.questions.ingredients.predictions import row_at, se_of_sum, weighted_sum
from helpers.questions.roles import YES_OR_NO, all_predictors, fitted, predicts
from helpers.questions.template import Names, Roles, Topic
from helpers.questions.templates.inference import AGAINST_ZERO, p_of
from helpers.questions.templates.prediction import (
    Values,
    a_new_case,
    cases_with,
    predicted,
    prediction_error,
)

SUMS: Topic = {
    "idea": "weighted sums",
    "unit": "03",
    "section": "The standard error of any weighted sum",
}

DECIDED_FOR_ONE_CASE = Slip(
    "decided_for_one_case",
    "That is the answer with the standard error for one new case. Did you use the one for the "
    "mean, and the size of t without its sign?",
)
WEIGHTS_SHIFTED = Slip(
    "positions_shifted", "Each position is one too low here. Position 0 is the intercept.", 0.5
)
DIFFERENCE_ITSELF = Slip(
    "estimate_for_se", "This is the estimate itself. The question asks for its standard error."
)


def _two_slopes(v: Variables) -> Roles:
    return all_predictors(v) | {"first": v.slopes[0], "second": v.slopes[1]}


@template(**SUMS, suits=_two_slopes)
def difference_se(outcome: str, predictors: Names, first: str, second: str) -> Question:
    """The standard error of the difference between two slopes."""
    weights = {first: 1, second: -1}
    return Question(
        lambda s: se_of_sum(the.model(s, outcome, predictors), weights),
        given=predicts(outcome, predictors),
        ask=f"the standard error of the slope of `{first}` minus the slope of `{second}`",
        solution=fitted(
            outcome,
            predictors,
            "V = fit.cov_params()",
            f'a, b = "{first}", "{second}"',
            "answer = np.sqrt(V.loc[a, a] + V.loc[b, b] - 2 * V.loc[a, b])",
        ),
        decimals=3,
        in_units=True,
        within=(0, None),
        mistakes=[
            DIFFERENCE_ITSELF(lambda s: weighted_sum(s.fit(outcome, predictors), weights)),
            WEIGHTS_SHIFTED(
                lambda s: se_of_sum(s.fit(outcome, predictors), _shifted(weights, predictors))
            ),
        ],
        hints=[
            "A difference is a weighted sum of the coefficients. What is the weight of each one?",
            "You need the whole covariance matrix of the estimates, not only its diagonal.",
        ],
    )


def _shifted(weights: Values, predictors: Names) -> dict[str, float]:
    earlier = dict(zip(predictors, ["Intercept", *predictors], strict=False))
    return {earlier[name]: weight for name, weight in weights.items()}


def _mean_se(fit: Fit, at: Values, *, one_case: bool = False) -> float:
    return prediction_error(fit, row_at(fit, at), one_case=one_case)


@template(**SUMS, suits=a_new_case)
def mean_se(outcome: str, at: Values) -> Question:
    """The standard error of an estimated mean."""

    def estimate(s: Sample) -> float:
        fit = s.fit(outcome, list(at))
        return weighted_sum(fit, row_at(fit, at))

    return Question(
        lambda s: _mean_se(the.model(s, outcome, list(at)), at),
        given=predicts(outcome, list(at)),
        ask=f"the standard error of the estimated mean of cases with {cases_with(at)}",
        solution=predicted(outcome, at, "fit.get_prediction(new).se_mean[0]"),
        decimals=3,
        in_units=True,
        within=(0, None),
        mistakes=[DIFFERENCE_ITSELF(estimate)],
        hints=["Write such a case as a row of the design matrix. That row holds your weights."],
    )


def _a_benchmark(v: Variables) -> Roles:
    roles = a_new_case(v)
    fit, at = v.sample.fit(v.outcome, list(roles["at"])), roles["at"]
    value = weighted_sum(fit, row_at(fit, at)) + v.random.choice([-3, -1, 1, 3]) * _mean_se(fit, at)
    return roles | {"value": float(f"{value:.3g}")}


@template(**SUMS, suits=_a_benchmark)
def mean_differs(outcome: str, at: Values, value: float) -> Question:
    """Decide whether an estimated mean differs from a benchmark."""

    def test(s: Sample, tested: float = value, one_case: bool = False) -> tuple[float, float]:
        fit = the.model(s, outcome, list(at))
        estimate = weighted_sum(fit, row_at(fit, at))
        return (estimate - tested) / _mean_se(fit, at, one_case=one_case), fit.df_resid

    return Question(
        lambda s: decide(p_of(*test(s))),
        given=f"{predicts(outcome, list(at))} Estimate the mean of cases with {cases_with(at)}.",
        ask=f'`"yes"` if it differs from {value:g} in a two-sided test at the 5% level, and to '
        '`"no"` if not',
        solution=fitted(
            outcome,
            list(at),
            f"test = fit.t_test(({[1, *at.values()]}, {value}))",
            'answer = "yes" if test.pvalue < 0.05 else "no"',
        ),
        options=YES_OR_NO,
        mistakes=[
            DECIDED_FOR_ONE_CASE(lambda s: decide(p_of(*test(s, one_case=True)))),
            AGAINST_ZERO(lambda s: decide(p_of(*test(s, 0)))),
        ],
        hints=[
            "How many standard errors is the estimated mean away from the benchmark?",
            "The critical value comes from `stats.t.ppf`, with n − k − 1 degrees of freedom.",
        ],
    )

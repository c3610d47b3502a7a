"""What formulas are made of, each with the things that students take in its place.

Import it as `the`, and write `the.r2(full) / the.residual_df(n, k)`.
"""

from helpers.questions.ingredients.arithmetic import (
    centred,
    complement,
    difference,
    exp,
    log,
    per_df,
    product,
    ratio,
    root,
    square,
    total,
)
from helpers.questions.ingredients.descriptives import correlation, mean, sd, variance
from helpers.questions.ingredients.distributions import (
    chi2_tail,
    critical_t,
    f_tail,
    interval,
    t_tails,
)
from helpers.questions.ingredients.fits import (
    coefficient,
    coefficient_count,
    df_of,
    error_variance,
    model,
    model_mistakes,
    predictor_count,
    r2,
    r_squared,
    residual_df,
    residual_sd,
    ss_residual,
    standard_error,
)

__all__ = [
    "centred",
    "chi2_tail",
    "coefficient",
    "coefficient_count",
    "complement",
    "correlation",
    "critical_t",
    "df_of",
    "difference",
    "error_variance",
    "exp",
    "f_tail",
    "interval",
    "log",
    "mean",
    "model",
    "model_mistakes",
    "per_df",
    "predictor_count",
    "product",
    "r2",
    "r_squared",
    "ratio",
    "residual_df",
    "residual_sd",
    "root",
    "sd",
    "square",
    "ss_residual",
    "standard_error",
    "t_tails",
    "total",
    "variance",
]

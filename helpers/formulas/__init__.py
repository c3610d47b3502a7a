"""The statistics of the course.

Functions take a fitted statsmodels result or the textbook's numbers, and return a small frozen
result or a labelled data frame. n counts cases and k predictors, the intercept not among them.
"""

from helpers.formulas.ancova import adjusted_means, equal_slopes_test, pairwise
from helpers.formulas.anova import anova_table, anova_type1, anova_type2, anova_type3
from helpers.formulas.coding import (
    apply_codes,
    as_contrast,
    dummy_codes,
    effect_codes,
    weighted_effect_codes,
)
from helpers.formulas.collinearity import condition_indices, gvif, vif
from helpers.formulas.correlation import (
    CorrelationTest,
    correlation_matrix,
    correlation_pvalues,
    correlation_test,
    r_test,
)
from helpers.formulas.criteria import compare_models, mallows_cp
from helpers.formulas.curves import (
    curvature_test,
    orthogonal_polynomial,
    turning_point,
    turning_points,
)
from helpers.formulas.descriptives import (
    SumsOfSquares,
    centre,
    describe,
    five_numbers,
    standardise,
    sums_of_squares,
)
from helpers.formulas.f_tests import (
    Comparison,
    FChange,
    block_test,
    compare,
    critical_f,
    hierarchical,
    overall_f,
    partial_eta_squared,
    partial_f,
    partial_f_from_ss,
)
from helpers.formulas.fitting import complete_cases, formula_columns, ols, ols_model
from helpers.formulas.imputation import Pooled, impute, pool, pool_fits
from helpers.formulas.independence import DurbinWatson, durbin_watson
from helpers.formulas.indirect import Mediation, SobelTest, mediation, sobel_test
from helpers.formulas.inference import TTest, critical_t, linear_combination, slope_test, t_test
from helpers.formulas.interactions import (
    JohnsonNeyman,
    group_gaps,
    johnson_neyman,
    simple_slopes,
    slope_differences,
)
from helpers.formulas.logit import LogisticModel, logistic, read_logistic
from helpers.formulas.matrix_form import LeastSquares, hat_matrix, least_squares
from helpers.formulas.model import Model
from helpers.formulas.multiplicity import bonferroni, familywise_error, holm
from helpers.formulas.normality import NormalityTest, normality_tests, qq_points, shapiro_wilk
from helpers.formulas.odds import (
    BlockChiSquare,
    LogisticSummary,
    likelihood_ratio_test,
    logistic_block_test,
    logistic_summary,
    odds_ratios,
)
from helpers.formulas.outliers import (
    Cutoffs,
    OutlierTest,
    dfbetas,
    influence,
    influence_cutoffs,
    outlier_test,
)
from helpers.formulas.partialling import (
    added_variable,
    betas_from_matrix,
    component_residual,
    partial_correlations,
    r2_from_matrix,
    slope_changes,
    variance_shares,
)
from helpers.formulas.planning import f_squared, power, sample_size
from helpers.formulas.prediction import predict, predict_grid
from helpers.formulas.probabilities import marginal_effects, predicted_probabilities
from helpers.formulas.reading import read_fit, refit, terms_of
from helpers.formulas.reliability import (
    Reliability,
    attenuated_r,
    cronbach_alpha,
    disattenuated_r,
    spearman_brown,
)
from helpers.formulas.results import Table
from helpers.formulas.robust import (
    Clustering,
    clustering,
    wald_test,
    with_clustered_errors,
    with_robust_errors,
)
from helpers.formulas.search import Selection, stepwise
from helpers.formulas.separation import SeparationError
from helpers.formulas.subsets import all_subsets, best_subsets
from helpers.formulas.summaries import (
    FitSummary,
    adjusted_r2,
    b_from_beta,
    beta_from_b,
    coefficients,
    fit_summary,
    slope_se,
    z_scored_coefficients,
)
from helpers.formulas.transformations import BoxCox, box_cox, box_cox_profile
from helpers.formulas.two_predictors import (
    Association,
    BetaWeights,
    association_pattern,
    beta_weights,
    partial_r,
    r2_from_correlations,
    semipartial_r,
)
from helpers.formulas.variance import (
    ChiSquareTest,
    SpreadLevel,
    breusch_pagan,
    ncv_test,
    spread_level,
)

__all__ = [
    "Association",
    "BetaWeights",
    "BlockChiSquare",
    "BoxCox",
    "ChiSquareTest",
    "Clustering",
    "Comparison",
    "CorrelationTest",
    "Cutoffs",
    "DurbinWatson",
    "FChange",
    "FitSummary",
    "JohnsonNeyman",
    "LeastSquares",
    "LogisticModel",
    "LogisticSummary",
    "Mediation",
    "Model",
    "NormalityTest",
    "OutlierTest",
    "Pooled",
    "Reliability",
    "Selection",
    "SeparationError",
    "SobelTest",
    "SpreadLevel",
    "SumsOfSquares",
    "TTest",
    "Table",
    "added_variable",
    "adjusted_means",
    "adjusted_r2",
    "all_subsets",
    "anova_table",
    "anova_type1",
    "anova_type2",
    "anova_type3",
    "apply_codes",
    "as_contrast",
    "association_pattern",
    "attenuated_r",
    "b_from_beta",
    "best_subsets",
    "beta_from_b",
    "beta_weights",
    "betas_from_matrix",
    "block_test",
    "bonferroni",
    "box_cox",
    "box_cox_profile",
    "breusch_pagan",
    "centre",
    "clustering",
    "coefficients",
    "compare",
    "compare_models",
    "complete_cases",
    "component_residual",
    "condition_indices",
    "correlation_matrix",
    "correlation_pvalues",
    "correlation_test",
    "critical_f",
    "critical_t",
    "cronbach_alpha",
    "curvature_test",
    "describe",
    "dfbetas",
    "disattenuated_r",
    "dummy_codes",
    "durbin_watson",
    "effect_codes",
    "equal_slopes_test",
    "f_squared",
    "familywise_error",
    "fit_summary",
    "five_numbers",
    "formula_columns",
    "group_gaps",
    "gvif",
    "hat_matrix",
    "hierarchical",
    "holm",
    "impute",
    "influence",
    "influence_cutoffs",
    "johnson_neyman",
    "least_squares",
    "likelihood_ratio_test",
    "linear_combination",
    "logistic",
    "logistic_block_test",
    "logistic_summary",
    "mallows_cp",
    "marginal_effects",
    "mediation",
    "ncv_test",
    "normality_tests",
    "odds_ratios",
    "ols",
    "ols_model",
    "orthogonal_polynomial",
    "outlier_test",
    "overall_f",
    "pairwise",
    "partial_correlations",
    "partial_eta_squared",
    "partial_f",
    "partial_f_from_ss",
    "partial_r",
    "pool",
    "pool_fits",
    "power",
    "predict",
    "predict_grid",
    "predicted_probabilities",
    "qq_points",
    "r2_from_correlations",
    "r2_from_matrix",
    "r_test",
    "read_fit",
    "read_logistic",
    "refit",
    "sample_size",
    "semipartial_r",
    "shapiro_wilk",
    "simple_slopes",
    "slope_changes",
    "slope_differences",
    "slope_se",
    "slope_test",
    "sobel_test",
    "spearman_brown",
    "spread_level",
    "standardise",
    "stepwise",
    "sums_of_squares",
    "t_test",
    "terms_of",
    "turning_point",
    "turning_points",
    "variance_shares",
    "vif",
    "wald_test",
    "weighted_effect_codes",
    "with_clustered_errors",
    "with_robust_errors",
    "z_scored_coefficients",
]

"""Figures of a fitted regression. Each draws the fit that it is given.

A single plot takes `ax=` and returns it. A plot with several panels takes `figure=` and returns
its axes.
"""

from helpers.plots.cases import cooks_distance, influence, residuals_vs_leverage
from helpers.plots.effects import (
    adjusted_means,
    cell_means,
    fitted_curve,
    group_lines,
    johnson_neyman,
    simple_slopes,
)
from helpers.plots.probabilities import binned_residuals, predicted_probabilities
from helpers.plots.residuals import (
    added_variable,
    added_variables,
    component_residual,
    component_residuals,
    diagnostics,
    qq,
    residual_histogram,
    residuals_vs_fitted,
    residuals_vs_order,
    residuals_vs_predictor,
    residuals_vs_predictors,
    scale_location,
    spread_level,
)
from helpers.plots.theme import LINESTYLES, MARKERS, PALETTE, label, use_theme
from helpers.plots.variance import r2_steps, subset_criteria, variance_shares

__all__ = [
    "LINESTYLES",
    "MARKERS",
    "PALETTE",
    "added_variable",
    "added_variables",
    "adjusted_means",
    "binned_residuals",
    "cell_means",
    "component_residual",
    "component_residuals",
    "cooks_distance",
    "diagnostics",
    "fitted_curve",
    "group_lines",
    "influence",
    "johnson_neyman",
    "label",
    "predicted_probabilities",
    "qq",
    "r2_steps",
    "residual_histogram",
    "residuals_vs_fitted",
    "residuals_vs_leverage",
    "residuals_vs_order",
    "residuals_vs_predictor",
    "residuals_vs_predictors",
    "scale_location",
    "simple_slopes",
    "spread_level",
    "subset_criteria",
    "use_theme",
    "variance_shares",
]

"""The lessons' explorers, each in the module of its name."""

from helpers.notebook.explore.adjusting_means import adjusting_means
from helpers.notebook.explore.coding_schemes import coding_schemes
from helpers.notebook.explore.collinearity import collinearity
from helpers.notebook.explore.degree_and_centring import degree_and_centring
from helpers.notebook.explore.fit_a_line import fit_a_line
from helpers.notebook.explore.logistic_curve import logistic_curve
from helpers.notebook.explore.lurking_group import lurking_group
from helpers.notebook.explore.moved_point import moved_point
from helpers.notebook.explore.moving_gaps import moving_gaps
from helpers.notebook.explore.moving_moderator import moving_moderator
from helpers.notebook.explore.noise_search import noise_search
from helpers.notebook.explore.order_of_entry import order_of_entry
from helpers.notebook.explore.piling_resamples import piling_resamples
from helpers.notebook.explore.power_and_reliability import power_and_reliability
from helpers.notebook.explore.three_correlations import three_correlations
from helpers.notebook.explore.violations import violations

__all__ = [
    "adjusting_means",
    "coding_schemes",
    "collinearity",
    "degree_and_centring",
    "fit_a_line",
    "logistic_curve",
    "lurking_group",
    "moved_point",
    "moving_gaps",
    "moving_moderator",
    "noise_search",
    "order_of_entry",
    "piling_resamples",
    "power_and_reliability",
    "three_correlations",
    "violations",
]

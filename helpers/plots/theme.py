"""The look of every figure in the course."""

import warnings
from contextlib import AbstractContextManager
from typing import Any

import matplotlib as mpl
import pandas as pd
import seaborn as sns
from matplotlib.rcsetup import cycler

from helpers.plots.fonts import families

# Okabe and Ito's colours, ordered so that the first few also differ in lightness.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#333333", "#8C8C8C")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
LINESTYLES = ("-", "--", "-.", ":")
GREY = "#555555"

STYLE: dict[Any, Any] = {
    **sns.axes_style("ticks"),
    **sns.plotting_context("paper", font_scale=1.05),
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    # An opaque background keeps dark text legible in JupyterLab's dark theme.
    "figure.facecolor": "white",
    "figure.constrained_layout.use": True,
    "figure.dpi": 100,
    "figure.figsize": (6.0, 3.8),
    # This font comes with Matplotlib, so figures look the same on every system.
    "font.sans-serif": ["DejaVu Sans"],
    "font.family": families(),
    "legend.frameon": False,
    "lines.linewidth": 1.8,
    "lines.markersize": 5.5,
    "savefig.facecolor": "white",
}


def use_theme() -> None:
    """Give all later figures the course's look. Call it once, at the top of a notebook."""
    mpl.rcParams.update(STYLE)
    # seaborn's grids, and `plt.tight_layout()`, switch from our layout to their own. No harm done.
    warnings.filterwarnings("ignore", "The figure layout has changed to tight")
    # `sns.boxplot` still passes an option that Matplotlib is retiring. A student cannot mend that.
    warnings.filterwarnings("ignore", "vert: bool was deprecated")


def themed() -> AbstractContextManager[None]:
    """The course's look, within a `with` block only."""
    return mpl.rc_context(STYLE)


def label(data: pd.DataFrame, column: str) -> str:
    """The variable label of a column, for an axis; its name where it has none."""
    return str(data.attrs.get("labels", {}).get(column) or column)

"""What the plots share: axes, names, and marks that stay legible at any number of cases."""

import math
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, ScalarFormatter
from numpy.typing import ArrayLike

from helpers.errors import UserError, did_you_mean
from helpers.plots.fonts import can_draw
from helpers.plots.theme import GREY, LINESTYLES, MARKERS, PALETTE

# With more cases than this, single points hide each other and are slow to draw.
MOST_POINTS = 2000
_SMOOTHER_POINTS = 200
_DENSITY = LinearSegmentedColormap.from_list("density", ["#A9CFE8", "#5AA5D3", "#14608F"])
_BACKING = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 1}


class Panels(tuple[Axes, ...]):
    """The axes of a figure with several panels, in reading order."""

    @property
    def figure(self) -> Any:
        return self[0].figure

    def _ipython_display_(self) -> None:
        """The notebook shows the figure by itself."""


def axes(ax: Axes | None) -> Axes:
    """The axes given, or those of a new figure."""
    ax = ax or _new_figure().subplots()
    # A cell that ends in a plot then shows the picture alone, without `<Axes: ...>` above it.
    ax._ipython_display_ = _show_nothing  # type: ignore[attr-defined]
    return ax


def panels(count: int, figure: Figure | None) -> Panels:
    columns = 2 if count == 4 else min(count, 3)
    rows = math.ceil(count / columns)
    figure = figure or _new_figure()
    if count > 1:
        figure.set_size_inches(7.2, rows * (2.8 if count <= 4 else 2.3 if count <= 9 else 1.8))
    made = Panels(figure.add_subplot(rows, columns, place + 1) for place in range(count))
    for ax in made:
        ax.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        ax.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    return made


def finish(ax: Axes, x: str, y: str) -> Axes:
    """Name the axes, wrapping long labels to the room that they have."""
    width, height = ax.bbox.width / ax.figure.dpi, ax.bbox.height / ax.figure.dpi
    ax.set_xlabel(literal(x, max(20, int(width * 13))))
    ax.set_ylabel(literal(y, max(20, int(height * 14))))
    for axis in (ax.xaxis, ax.yaxis):
        formatter = axis.get_major_formatter()
        if isinstance(formatter, ScalarFormatter):
            formatter.set_useOffset(False)
    return ax


def literal(words: object, width: int = 40) -> str:
    """Users' text, wrapped, in which Matplotlib will not take dollar signs for mathematics."""
    words = f"{words:g}" if isinstance(words, float) else str(words)
    if not can_draw(words):
        words = "".join(letter if can_draw(letter) else "?" for letter in words)
    wrapped = textwrap.fill(words, width, max_lines=3, placeholder="…")
    return wrapped.replace("$", r"\$") if wrapped.count("$") > 1 else wrapped


def name(model: Any, term: str) -> str:
    """A variable, term or design column in the words of the data's labels.

    Where no font has the letters of a label, the column's name stands in, or else its place.
    """
    for words in (model.label_of(term), term):
        if can_draw(words):
            return words
    if term in model.variables:
        return f"Predictor {model.variables.index(term) + 1}"
    return "Outcome" if term == model.outcome else "Predictor"


def _level_names(levels: Iterable[object]) -> list[object]:
    return [each if can_draw(each) else f"Group {place}" for place, each in enumerate(levels, 1)]


def values(model: Any, variable: str) -> pd.Series:
    data = model.data
    if variable not in data:
        nearest = did_you_mean(variable, map(str, data.columns))
        raise UserError(f"The model's data have no column `{variable}`.{nearest}")
    return data[variable]


def span(model: Any, variable: str) -> np.ndarray:
    """Evenly spaced values across the observed range of a numeric variable."""
    observed = values(model, variable)
    if variable in model.factors or not pd.api.types.is_numeric_dtype(observed):
        raise UserError(f"`{variable}` is categorical, but the horizontal axis needs a number.")
    return np.linspace(observed.min(), observed.max(), 100)


def cloud(ax: Axes, x: ArrayLike, y: ArrayLike) -> None:
    """A scatter plot; for many cases, hexagons shaded by count. A lone case still shows."""
    x, y = _finite(x, y)
    if len(x) <= MOST_POINTS:
        size, alpha = (22, 0.75) if len(x) <= 200 else (10, 0.45)
        ax.scatter(x, y, s=size, alpha=alpha, color=PALETTE[0], linewidths=0)
    else:
        ax.hexbin(x, y, gridsize=40, mincnt=1, norm=LogNorm(), cmap=_DENSITY, linewidths=0.2)
        remark(ax, "Darker: more cases")


def smoother(ax: Axes, x: ArrayLike, y: ArrayLike, **style: Any) -> None:
    """A lowess curve. Many cases are first averaged in narrow slices of x."""
    from statsmodels.nonparametric.smoothers_lowess import lowess

    x, y = _finite(x, y)
    if len(x) < 10:
        return
    order = np.argsort(x)
    x, y = x[order], y[order]
    if np.count_nonzero(np.diff(x)) < 7:
        # Lowess needs neighbours at other values; with few values, join their means.
        curve = pd.Series(y).groupby(x).mean().reset_index().to_numpy()
    else:
        if len(x) > 2 * _SMOOTHER_POINTS:
            x, y = (
                np.array([piece.mean() for piece in np.array_split(each, _SMOOTHER_POINTS)])
                for each in (x, y)
            )
        with np.errstate(invalid="ignore", divide="ignore"):
            curve = lowess(y, x, frac=0.8, it=0, is_sorted=True)
    ax.plot(*curve.T, color=PALETTE[1], **style)


def reference(ax: Axes, height: float = 0) -> None:
    ax.axhline(height, color=GREY, linestyle="--", linewidth=1)


def remark(ax: Axes, words: str) -> None:
    ax.set_title(words, loc="right", fontsize="x-small", color=GREY, pad=2)


def name_extremes(ax: Axes, x: ArrayLike, y: ArrayLike, size: pd.Series, count: int = 3) -> None:
    """Write the row labels of the cases with the largest `size` beside their points."""
    x, y = np.asarray(x), np.asarray(y)
    middle = np.mean(ax.get_xlim())
    low, high = ax.get_ylim()
    ax.set_ylim(low, high + 0.04 * (high - low))
    written: list[np.ndarray] = []
    for place in size.reset_index(drop=True).dropna().nlargest(count).index:
        where = ax.transLimits.transform((x[place], y[place]))
        side = -1 if x[place] > middle else 1
        crowding = sum(bool(np.all(abs(where - other) < (0.15, 0.06))) for other in written)
        written.append(where)
        ax.annotate(
            literal(size.index[place], 20),
            (x[place], y[place]),
            xytext=(4 * side, 1 - 9 * crowding),
            textcoords="offset points",
            ha="left" if side > 0 else "right",
            fontsize="x-small",
            bbox=_BACKING,
        ).set_in_layout(False)


def sample(count: int) -> np.ndarray:
    """The positions of all cases, or of a fixed random choice of them when there are many."""
    if count <= MOST_POINTS:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, MOST_POINTS, replace=False))


def look(place: int) -> dict[str, Any]:
    """Colour, line and marker for one group, so that none is told by colour alone."""
    return {
        "color": PALETTE[place % len(PALETTE)],
        "linestyle": LINESTYLES[place % len(LINESTYLES)],
        "marker": MARKERS[(place + place // len(MARKERS)) % len(MARKERS)],
    }


def legend(ax: Axes, handles: Sequence[Any], names: Iterable[object], title: str = "") -> None:
    """A key beside the plot, where it hides no case."""
    ax.legend(
        handles,
        [literal(each, 22) for each in _level_names(names)],
        title=literal(title, 22),
        loc="upper left",
        bbox_to_anchor=(1, 1),
        alignment="left",
        handlelength=2.8,
        frameon=False,
    )


def legend_above(ax: Axes) -> None:
    """A key in one row above the plot, which keeps its full width."""
    place: dict[str, Any] = {"loc": "lower left", "bbox_to_anchor": (0, 1.03), "borderaxespad": 0}
    ax.legend(ncols=3, frameon=False, fontsize="small", columnspacing=1.2, **place)


def level_ticks(ax: Axes, levels: Sequence[object]) -> None:
    levels = _level_names(levels)
    room = ax.bbox.width / ax.figure.dpi * 13 / len(levels)
    tilted = any(len(word) > room for level in levels for word in str(level).split())
    style: dict[str, Any] = (
        {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if tilted else {}
    )
    ticks = [literal(level, 24 if tilted else max(int(room), 1)) for level in levels]
    ax.set_xticks(range(len(levels)), ticks, **style)
    ax.set_xlim(-0.5, len(levels) - 0.5)


def _finite(x: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    keep = np.isfinite(x) & np.isfinite(y)
    return x[keep], y[keep]


def _new_figure() -> Figure:
    # Pyplot picks a window system when first used, which a report written to a file never needs.
    import matplotlib.pyplot as plt

    return plt.figure(layout="constrained")


def _show_nothing() -> None:
    pass

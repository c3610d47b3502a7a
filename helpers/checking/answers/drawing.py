"""What is drawn on a student's plot, from whichever object they give for it."""

import sys
from collections import deque
from typing import Any

import numpy as np

from helpers.checking.answers import numerals
from helpers.checking.answers.base import NotUsable, wrong_kind

MAX_PARTS = 300
TICK = 0.05  # as a share of the width of the plot
NAME_IT = "Start the plot with `fig, ax = plt.subplots()`, draw on `ax`, and give `ax`."
_latest_figures: deque[Any] = deque(maxlen=3)


def remember_figures() -> None:
    """A notebook closes its figures after each cell, so `plt` has none when the check runs."""
    if matplotlib := sys.modules.get("matplotlib"):
        matplotlib.rcParams["figure.hooks"] += [f"{__name__}:_remember"]


def _remember(figure: Any) -> None:
    _latest_figures.append(figure)


def axes_of(value: Any) -> Any:
    """The one panel behind an Axes, a Figure, `plt`, a seaborn grid or something drawn."""
    if value is None:
        raise NotUsable(f"is `None`. `plt.show()` shows a plot, but gives nothing back. {NAME_IT}")
    if getattr(value, "__name__", None) == "matplotlib.pyplot":
        figures = [value.gcf()] if value.get_fignums() else []
        drawn_on = [f for f in (*_latest_figures, *figures) if any(map(_has_data, f.axes))]
        if not drawn_on:
            raise NotUsable(f"is `plt` itself, which holds no plot now. {NAME_IT}")
        value = drawn_on[-1]
    panels = list(dict.fromkeys(_panels(value)))
    if not panels:
        raise wrong_kind(value, "the axes of a plot, such as `ax` from `fig, ax = plt.subplots()`")
    filled = list(filter(_has_data, panels)) or panels[:1]
    if len(filled) > 1:
        raise NotUsable(
            f"has {len(filled)} panels, but the question asks for one. Give the axes of that panel."
        )
    return filled[0]


def _panels(value: Any) -> list[Any]:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import FigureBase

    if isinstance(value, list | tuple | np.ndarray) and len(value) <= MAX_PARTS:
        # What `ax.plot(...)`, `ax.set(...)` or `plt.subplots()` returned.
        parts = value.ravel()[:MAX_PARTS] if isinstance(value, np.ndarray) else value
        artists = [part for part in parts if isinstance(part, Artist)]
        placed = [part for part in artists if isinstance(part.axes, Axes)]
        return [panel for part in placed or artists for panel in _panels(part)]
    if type(value).__module__ == "seaborn._core.plot":  # seaborn.objects
        value = (value.plot() if type(value).__name__ == "Plot" else value)._figure
    if isinstance(value, FigureBase):
        panels: Any = value.axes
        return [axes for axes in panels if axes.get_label() != "<colorbar>"]
    for owner in ("ax_joint", "axes", "figure"):  # an axis label knows only its figure
        if isinstance(found := getattr(value, owner, None), Axes | FigureBase):
            return [found] if isinstance(found, Axes) else _panels(found)
    return []


def _has_data(axes: Any) -> bool:
    return bool(axes.collections or axes.lines)


def axis_labels(axes: Any) -> tuple[str, str]:
    x = axes.get_xlabel() or axes.figure.get_supxlabel()
    y = axes.get_ylabel() or axes.figure.get_supylabel()
    return x.strip()[:200], y.strip()[:200]


def points_and_lines(axes: Any) -> tuple[list[Any], list[Any]]:
    """In the units of the data."""
    from matplotlib.collections import LineCollection, PathCollection

    _require_number_lines(axes)
    points = [c.get_offsets() for c in axes.collections if isinstance(c, PathCollection)]
    left, right = axes.get_xlim()  # this settles the limits, on which `axhline` depends
    lines = []
    for bundle in (c for c in axes.collections if isinstance(c, LineCollection)):
        segments = [_in_data(s, bundle, axes) for s in bundle.get_segments() if len(s)]
        # The ticks of a rug, error bars and stems are no lines that a question asks for.
        lines += [s for s in segments if np.ptp(s[:, 0]) > TICK * abs(right - left)]
    for line in axes.lines:
        if len(vertices := line.get_xydata()):
            unjoined = line.get_linestyle() == "None" or not line.get_linewidth()
            (points if unjoined or len(vertices) == 1 else lines).append(
                _in_data(vertices, line, axes)
            )
    if "bottom" in axes.spines and axes.spines["bottom"].get_position() in ("zero", ("data", 0)):
        lines.append(np.array([[left, 0], [right, 0]]))
    return points, lines


def _in_data(vertices: Any, artist: Any, axes: Any) -> Any:
    if artist.get_transform() is axes.transData:
        return vertices
    return axes.transData.inverted().transform(artist.get_transform().transform(vertices))


def _require_number_lines(axes: Any) -> None:
    """`sns.stripplot` puts 0, 5 and 40 at equal distances, as if they were names."""
    for name, axis in (("x", axes.xaxis), ("y", axes.yaxis)):
        labels = axis.get_ticklabels() if type(axis.get_units()).__name__ == "UnitData" else []
        ticks = [numerals.readings(label.get_text()) for label in labels]
        if len(ticks) > 2 and all(ticks) and ticks != [[at] for at in range(len(ticks))]:
            raise NotUsable(
                f"treats the numbers on its {name} axis as names, so their distances are wrong. "
                "Draw it with `sns.scatterplot` or `ax.scatter`, from numbers."
            )

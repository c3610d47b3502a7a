"""Fitting a table to the width of a page. Lengths are in points."""

from collections.abc import Iterator
from dataclasses import replace

from helpers.apa.grid import Grid
from helpers.apa.styled import STOP_SPACE, Text

# The text is this wide on A4 paper, and a little wider on US Letter.
TEXT_WIDTH = 450
SMALLEST_UNSPLIT = 9
LONGEST_UNBROKEN_TABLE = 30  # rows
_CELL_MARGINS = 7
_NARROWEST_STUB = 95
_FONT_SIZES = (11, 10, 9, 8, 7, 6)
_CONTINUED = " (Continued)"


def parts(table: Grid) -> Iterator[Grid]:
    """The table; or, if it is too wide for the page, its columns in several tables with stubs."""
    # Columns under shared headings are read together, so smaller type is the lesser harm.
    smallest = SMALLEST_UNSPLIT - 2 * bool(table.spanners)
    count = len(table.columns)
    width = count if fit_to_page(table)[0] >= smallest else 2
    while width < count and fit_to_page(table.only(range(width + 1)))[0] >= smallest:
        width += 1
    if width >= count:
        yield table
        return
    yield replace(table.only(range(width)), note="")
    title = table.title if table.title.endswith(_CONTINUED) else table.title + _CONTINUED
    yield from parts(replace(table.only([0, *range(width, count)]), title=title))


def fit_to_page(table: Grid) -> tuple[int, list[float]]:
    """The largest font in which no number wraps, and the width of each column."""
    lines = [list(map(Text, table.columns)), *table.aligned()]
    stub, *ems = [max(map(_ems, column)) for column in zip(*lines, strict=True)]
    for size in _FONT_SIZES:
        widths = [em * size + _CELL_MARGINS for em in ems]
        wanted = (stub + 1) * size + _CELL_MARGINS
        left = TEXT_WIDTH - sum(widths)
        if left >= min(wanted, _NARROWEST_STUB + 8 * (size - 9)):
            break
    first = max(min(wanted, left), _NARROWEST_STUB / 2)
    spare = max(left - first, 0) / (len(widths) + 1)
    return size, [width + spare for width in (first, *widths)]


def _ems(words: str) -> float:
    """About how wide the words are in Times New Roman, in multiples of the font size."""
    narrow = f" .,ijltfr()[]{STOP_SPACE}"
    return 0.2 + sum(
        0.28
        if sign in narrow
        else 1
        if sign in "—MW%" or sign > "\u2e7f"
        else 0.7
        if sign.isupper()
        else 0.52
        for sign in words
    )

"""Fonts for labels in any script, so that no figure shows boxes in place of letters."""

from functools import cache

import matplotlib as mpl
from matplotlib import font_manager

# What Windows, macOS and Linux have for the scripts that Matplotlib's own font lacks.
_OTHER_SCRIPTS = (
    *("Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "Nirmala UI", "Leelawadee UI"),
    *("Arial Unicode MS", "Hiragino Sans GB"),
    *("Noto Sans CJK JP", "Noto Sans CJK SC", "WenQuanYi Zen Hei", "WenQuanYi Micro Hei"),
    *("Droid Sans Fallback", "Noto Sans Devanagari", "Noto Sans Thai"),
)


def families() -> list[str]:
    """The fonts in which Matplotlib looks for each letter in turn."""
    installed = set(font_manager.get_font_names())
    return ["sans-serif", *(name for name in _OTHER_SCRIPTS if name in installed)]


def can_draw(words: object) -> bool:
    """Whether the fonts in use have every letter of these words."""
    text = "".join(str(words).split())
    in_use = (tuple(mpl.rcParams["font.family"]), tuple(mpl.rcParams["font.sans-serif"]))
    return text.isascii() or set(map(ord, text)) <= _letters(*in_use)


@cache
def _letters(names: tuple[str, ...], _sans_serif: tuple[str, ...]) -> set[int]:
    files = (font_manager.findfont(font_manager.FontProperties(family=[name])) for name in names)
    return set().union(*(font_manager.get_font(file).get_charmap() for file in files))

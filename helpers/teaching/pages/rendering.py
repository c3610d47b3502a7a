"""Turn a notebook's code and outputs into inert HTML that needs no network."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from helpers.teaching.pages.prose import clean, cut, maths, picture_uri, prose

__all__ = ["code", "maths", "output", "prose"]

MAX_TEXT = 50_000
MAX_HTML = 500_000
ANSI_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")

_formatter, _lexer = HtmlFormatter(nowrap=True), PythonLexer()


@lru_cache(maxsize=512)
def code(source: str) -> Markup:
    return Markup(highlight(cut(source, MAX_TEXT), _lexer, _formatter))


def output(shown: Mapping[str, Any]) -> Markup:
    """One output of a cell, in its richest form that is safe."""
    if shown["output_type"] == "error":
        return _text(f"{shown['ename']}: {shown['evalue']}", "error")
    if shown["output_type"] == "stream":
        return _text(shown["text"], "warning" if shown["name"] == "stderr" else "")
    data = {kind: value for kind, value in shown["data"].items() if isinstance(value, str)}
    if uri := picture_uri(data):
        return Markup('<img src="{}" alt="A plot from the notebook">').format(uri)
    if len(data.get("text/html", " " * MAX_HTML)) < MAX_HTML:
        cleaned = clean(data["text/html"])
        if "<img" in cleaned or re.sub(r"<[^>]*>", "", cleaned).strip():
            return Markup(cleaned)
    if text := data.get("text/markdown") or data.get("text/latex"):
        return prose(text)
    return _text(
        data.get("text/plain") or "[This output needs Jupyter, and cannot be shown here.]", ""
    )


def _text(text: str, style: str) -> Markup:
    return Markup('<pre class="{}">{}</pre>').format(style, ANSI_CODE.sub("", cut(text, MAX_TEXT)))

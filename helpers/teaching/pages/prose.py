"""Turn a student's Markdown into inert HTML that needs no network, and that loses no word."""

import base64
import html
import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import PureWindowsPath
from typing import Any
from urllib.parse import unquote

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from helpers.teaching.cells import PICTURES

MAX_TEXT = 200_000
MAX_FORMULA = 2_000
MAX_PICTURES = 30 << 20
MATHML = """math mi mn mo ms mtext mspace mrow mfrac msqrt mroot mstyle mpadded mphantom msub msup
    msubsup munder mover munderover mtable mtr mtd menclose"""
MATHML_ATTRIBUTES = """display mathvariant stretchy fence form accent accentunder width displaystyle
    linethickness columnalign minsize maxsize lspace rspace"""
# Anything else in angle brackets is text, as in `if a<b and c>d`.
TAG = re.compile(r"""</?(\w+)(?:\s+[\w-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+))*\s*/?>""")
STYLING_TAGS = {"font"}  # the cleaner drops these and keeps their text
PICTURE = re.compile(r"<img\b[^>]*>")
PICTURE_LINK = re.compile(r"(!\[[^\]\n]*\])\(([^<>()\n\"]*(?:\([^()\n]*\))?[^<>()\n\"]*)\)")
INLINE_DATA = re.compile(r"data:image/[\w.+-]+;base64,[A-Za-z0-9+/=]+")
WORD = re.compile(r"[^\W\d_]{2,}|\d+\.\d+")
# Browsers set a prime too high and small, the converter leaves no room around two signs, and it
# knows `align*` but not its twins.
_RESPELT = {"'": r"\text{′}", r"\ln": r"\,\ln\,", r"\pm": r"\:\pm\:"}
_RESPELT |= dict.fromkeys(["{aligned}", "{gathered}", "{eqnarray}", "{eqnarray*}"], "{align*}")
_PIECE = re.compile(r"\\text\{[^}]*\}|\\[a-zA-Z]+|'|\{[a-z]+\*?\}")


def maths(latex: str, options: Mapping[str, Any] = {"display_mode": True}) -> str:
    try:
        if len(latex) <= MAX_FORMULA:
            respelt = _PIECE.sub(lambda piece: _RESPELT.get(piece[0], piece[0]), latex)
            mathml = convert(respelt, display="block" if options["display_mode"] else "inline")
            # The converter lets `<` through in `\text`, and reads `%` as the start of a comment.
            tags = set(re.findall(r"</?(\w*)", mathml))
            if tags <= set(MATHML.split()) and not re.search(r"(?<!\\)%", latex):
                return mathml.replace("<math ", f'<math alttext="{escape(latex)}" ', 1)
    except Exception:  # it raises many kinds of error on faulty LaTeX
        pass
    return f"<code>{escape(latex)}</code>"


def _tag_or_text(renderer: Any, tokens: Any, at: int, *options: Any) -> str:
    tag = TAG.fullmatch(tokens[at].content)
    known = tag and tag[1].lower() in nh3.ALLOWED_TAGS | STYLING_TAGS
    return tokens[at].content if known else html.escape(tokens[at].content)


def _safe_attribute(tag: str, attribute: str, value: str) -> str | None:
    starts = {"src": ("data:image/",), "href": ("https://", "http://")}
    return value if value.startswith(starts.get(attribute, "")) else None


_markdown = (
    MarkdownIt("commonmark")
    .enable(["table", "strikethrough"])
    .disable("html_block")
    # Pandoc's rule tells prices from maths: no space inside either `$`, and no digit after.
    .use(
        dollarmath_plugin, renderer=maths, double_inline=True, allow_digits=False, allow_space=False
    )
    .use(amsmath_plugin, renderer=maths)
)
_markdown.add_render_rule("html_inline", _tag_or_text)
_markdown.validateLink = lambda url: True  # type: ignore[method-assign]  # the cleaner decides
clean = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | set(MATHML.split()),
    attributes={
        **nh3.ALLOWED_ATTRIBUTES,
        **{tag: set(MATHML_ATTRIBUTES.split()) for tag in MATHML.split()},
    },
    attribute_filter=_safe_attribute,
    url_schemes={"data", "http", "https"},
).clean


def prose(text: str, attachments: Mapping[str, Mapping[str, str]] = {}) -> Markup:
    if attachments or len(text) > MAX_TEXT:
        return _prose(text, attachments)
    return _plain_prose(text)


@lru_cache(maxsize=512)  # every student's notebook holds the same prompts
def _plain_prose(text: str) -> Markup:
    return _prose(text, {})


def _prose(text: str, attachments: Mapping[str, Mapping[str, str]]) -> Markup:
    pictures = {name.casefold(): picture_uri(data) for name, data in attachments.items()}
    unshown, room = dict.fromkeys(pictures), MAX_PICTURES

    def set_aside(found: re.Match[str]) -> str:
        pictures[name := f"pasted-{len(pictures)}"] = found[0]
        return name

    def shown(source: str, alt: str = "") -> str:
        nonlocal room
        whole = source.removeprefix("attachment:").casefold()
        name = whole if whole in pictures else PureWindowsPath(whole).name
        unshown.pop(name, None)
        room -= len(uri := pictures.get(name) or "")
        if uri and room >= 0:
            return f'<img src="{escape(uri)}" alt="{escape(alt or "A picture in the answer")}">'
        why = "it is too large to show" if uri else "it was not handed in, or cannot be shown"
        called = escape(f"{alt} {source}"[:200].strip())
        return f"<mark>[A picture is missing here, because {why}: {called}]</mark>"

    def embed(tag: re.Match[str]) -> str:
        fields = dict(re.findall(r"""(src|alt)\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)""", tag[0]))
        source, alt = (html.unescape(fields.get(name, "").strip("\"'")) for name in ("src", "alt"))
        return shown(unquote(source), alt)

    text = cut(INLINE_DATA.sub(set_aside, text), MAX_TEXT)
    # Editors leave spaces in the name of a pasted picture, which Markdown does not allow.
    page = _markdown.render(PICTURE_LINK.sub(r"\1(<\2>)", text))
    lost = set(WORD.findall(html.unescape(text))) - set(WORD.findall(unquote(html.unescape(page))))
    page = PICTURE.sub(embed, page) + "".join(f"<p>{shown(name)}</p>" for name in list(unshown))
    if lost:  # Markdown drops some text, such as the extra cells in a row of a table
        page += f"<p><small>As it was typed:</small></p><pre>{escape(text)}</pre>"
    return Markup(clean(page))


def picture_uri(data: Mapping[str, str]) -> str | None:
    for kind in PICTURES:
        if content := data.get(kind):
            if content.lstrip().startswith("<"):  # in an <img>, an SVG's scripts never run
                content = base64.b64encode(content.encode(errors="replace")).decode()
            return f"data:{kind};base64,{''.join(content.split())}"
    return None


def cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}\n\n[The rest is too long to show.]"

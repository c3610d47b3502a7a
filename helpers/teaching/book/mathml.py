"""A Sphinx extension that sets maths as MathML, since MathJax would come from the network."""

import re
from typing import Any

from docutils import nodes
from sphinx.util import logging

from helpers.teaching.pages.rendering import maths


def _typeset(node: nodes.Element, *, display: bool) -> str:
    markup = maths(node.astext(), {"display_mode": display})
    # An unknown command is not an error to the converter, which leaves it as text.
    if not markup.startswith("<math") or "\\" in re.sub("<[^>]*>", "", markup):
        logging.getLogger(__name__).warning("cannot typeset %s", node.astext(), location=node)
    return markup


def _inline(writer: Any, node: nodes.Element) -> None:
    writer.body.append(_typeset(node, display=False))
    raise nodes.SkipNode


def _block(writer: Any, node: nodes.Element) -> None:
    writer.body.append(f'<div class="formula">{_typeset(node, display=True)}</div>')
    raise nodes.SkipNode


def setup(app: Any) -> dict[str, bool]:
    app.add_html_math_renderer("mathml", (_inline, None), (_block, None))
    return {"parallel_read_safe": True}

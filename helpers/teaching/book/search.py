"""A Sphinx extension that indexes the book by section, for `theme/searchtools.js`.

Sphinx's own search ranks whole pages, and fetches its excerpts, which browsers forbid for a book
opened from disk.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes

from helpers.teaching import storage

ENTRIES = (nodes.section, addnodes.desc)  # a heading with its text, or one function's description
UNSEARCHED = (nodes.title, nodes.raw, nodes.math_block, nodes.image, nodes.comment)


def _own_text(node: nodes.Element) -> Iterator[str]:
    """The words of an entry, without those of the entries inside it, its formulas and its code."""
    for child in node.children:
        if isinstance(child, nodes.Text):
            yield child.astext()
        elif isinstance(child, nodes.math):
            yield child.astext() if child.astext().isalnum() else "…"
        elif isinstance(child, nodes.Element) and not isinstance(child, ENTRIES + UNSEARCHED):
            if child.get("nb_element") != "cell_code":
                yield from _own_text(child)
            yield "" if isinstance(child, nodes.Inline) else " "


def _sections(app: Any, page: str) -> Iterator[dict[str, str]]:
    for entry in app.env.get_doctree(page).findall(lambda node: isinstance(node, ENTRIES)):
        heading = entry[0]
        is_section = isinstance(entry, nodes.section)
        if anchors := (entry if is_section else heading)["ids"]:
            yield {
                "page": app.env.titles[page].astext(),
                "heading": heading.astext() if is_section else heading["fullname"],
                "link": f"{app.builder.get_target_uri(page)}#{anchors[0]}",
                "text": re.sub(r"\s+", " ", "".join(_own_text(entry))).strip(),
            }


def _write_index(app: Any, error: Exception | None) -> None:
    if error is None:
        found = [entry for page in sorted(app.env.found_docs) for entry in _sections(app, page)]
        storage.write(Path(app.outdir, "searchindex.js"), f"const SECTIONS = {json.dumps(found)};")


def setup(app: Any) -> dict[str, bool]:
    app.connect("build-finished", _write_index)
    return {"parallel_read_safe": True}

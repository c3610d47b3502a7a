"""Links between the course's pages. One that would lead nowhere becomes plain text."""

import posixpath
import re
from collections.abc import Callable
from urllib.parse import unquote

from helpers.workspace import notebooks

# The first two alternatives pass over code, where `a[i](x)` is no link.
LINK = re.compile(
    r"```.*?```|`[^`\n]*`"
    r"|(?<!!)\[(?P<text>[^\[\]]*)\]\((?P<path>[^):#\s]+\.\w+)(?:#[^)\s]*)?\)",
    re.DOTALL,
)


def reworded(name: str, content: bytes, plain: Callable[[str, str], str | None]) -> bytes:
    """The file, with each link replaced by `plain(text, target)` unless that is None."""
    notebook = notebooks.parse(content) if name.endswith(".ipynb") else None
    if not notebook:
        return content

    def replace(link: re.Match[str]) -> str:
        if not link["path"]:
            return link[0]
        target = posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(link["path"])))
        return plain(link["text"], target) or link[0]

    texts = [cell for cell in notebook["cells"] if cell["cell_type"] == "markdown"]
    before = [cell["source"] for cell in texts]
    for cell in texts:
        cell["source"] = LINK.sub(replace, cell["source"])
    unchanged = before == [cell["source"] for cell in texts]
    return content if unchanged else notebooks.to_bytes(notebook)

"""Where a lesson keeps an exercise's solution: folded, in the Markdown cell after its check."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

_CHECK = re.compile(r"""^check\(\s*["'](\w+)["']""", re.MULTILINE)
_FOLDED_CODE = re.compile(
    r"<details>.*?^```python\n(.*?)^```.*?</details>", re.MULTILINE | re.DOTALL
)


def proofs(cells: Sequence[Mapping[str, Any]]) -> dict[str, str]:
    """By the id of each exercise's cell, code that fails unless the folded solution passes.

    A missing solution is run as an empty one, which fails.
    """
    found = {}
    for cell, following in zip(cells, [*cells[1:], {"source": ""}], strict=True):
        names = _CHECK.findall("".join(cell["source"])) if cell["cell_type"] == "code" else []
        folded = _FOLDED_CODE.search("".join(following["source"]))
        solution = folded[1] if folded else ""
        if names:
            calls = [f"prove({name!r}, {solution!r}, globals())" for name in names]
            found[cell["id"]] = "\n".join(
                ["from helpers.notebook.lesson.exercises import prove", *calls]
            )
    return found

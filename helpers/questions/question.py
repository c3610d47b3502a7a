"""What a template says of its question, once its roles are filled."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from textwrap import dedent
from typing import Any

from helpers.checking import Mistake

IMPORTS = {
    "plt": "import matplotlib.pyplot as plt",
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "sns": "import seaborn as sns",
    "sm": "import statsmodels.api as sm",
    "smf": "import statsmodels.formula.api as smf",
    "special": "from scipy import special",
    "stats": "from scipy import stats",
    "anova_lm": "from statsmodels.stats.anova import anova_lm",
}


@dataclass(frozen=True)
class Question:
    """A question on named columns. The fields not described here are those of `Exercise`.

    Parameters
    ----------
    formula : callable
        Takes a `Sample` and gives the answer from ingredients. With `inputs`, it takes those.
    ask : str
        What is wanted. It continues "Set `name` to ...", or "... a function that returns ...".
    given, then : str
        Sentences before and after that one. A column in backticks gets its label.
    solution : str
        Plain pandas and statsmodels that take `data` and set `answer`. `IMPORTS` are added.
    mistakes : sequence of Mistake
        Wrong ways that no ingredient offers, each called like `formula`. One that gives the right
        value on these data, or no value, is left out.
    in_units : bool
        The size of the answer depends on the variables' units, so `Template.pose` sets `decimals`.
    costly : bool
        The formula takes more than a millisecond or two, so it is not run again on other columns.
    """

    formula: Callable[..., Any]
    _: KW_ONLY
    ask: str
    solution: str
    given: str = ""
    then: str = ""
    mistakes: Sequence[Mistake] = ()
    hints: Sequence[str] = ()
    decimals: int | None = None
    in_units: bool = False
    costly: bool = False
    pvalue: bool = False
    within: tuple[float | None, float | None] = (None, None)
    options: Sequence[str] = ()
    inputs: Sequence[Sequence[Any]] = ()
    same_coefficients: bool = False

    @property
    def steps(self) -> str:
        """The solution without its imports."""
        return dedent(self.solution).strip()


def imports_for(code: str) -> list[str]:
    return [line for name, line in IMPORTS.items() if re.search(rf"(?<![\w.]){name}[.(]", code)]


def named(names: str | Iterable[str]) -> str:
    """`a`, `b` and `c`."""
    quoted = [f"`{name}`" for name in ([names] if isinstance(names, str) else names)]
    return " and ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))


def with_labels(text: str, labels: Mapping[str, str]) -> str:
    """The text with each column's label after its first mention."""
    unused = {name: label for name, label in labels.items() if label and label != name}

    def label_once(found: re.Match[str]) -> str:
        if found[1] not in unused:
            return found[0]
        label = re.sub(r"\s*\((.*)\)$", r", \1", " ".join(unused.pop(found[1]).split()))
        if label[1:2].islower():
            label = label[0].lower() + label[1:]
        return f"{found[0]} ({as_text(label)})"

    return re.sub(r"`([^`]+)`", label_once, text)


def as_text(words: str) -> str:
    """Someone's words, written so that Markdown shows them as they are."""
    return re.sub(r"([\\`*_$<>\[\]|])", r"\\\1", words)

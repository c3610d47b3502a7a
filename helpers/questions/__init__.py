"""Questions written once over roles, and asked of any data.

`questions.block_f("f_block", outcome="score", keep=["colgpa"], add=["actmth"])` gives an ordinary
`Exercise`. Each module in `templates/` adds its templates by being there.
"""

import pkgutil
from functools import cache
from importlib import import_module

from helpers.errors import did_you_mean
from helpers.questions.posed import Posed
from helpers.questions.question import Question
from helpers.questions.sample import Fit, Sample
from helpers.questions.template import Template, template
from helpers.questions.variables import Unsuitable, Variables
from helpers.questions.working import Slip, pick, step


@cache
def catalogue() -> dict[str, Template]:
    """Every template by its name, in the order of the units."""
    folder = import_module(f"{__name__}.templates")
    found: dict[str, Template] = {}
    for entry in pkgutil.iter_modules(folder.__path__):
        for value in vars(import_module(f"{folder.__name__}.{entry.name}")).values():
            if isinstance(value, Template) and found.setdefault(value.name, value) is not value:
                raise TypeError(f"Two templates are called `{value.name}`.")
    return dict(sorted(found.items(), key=lambda item: item[1].unit))


def __getattr__(name: str) -> Template:
    # `from helpers.questions import ingredients` asks here before it imports the module.
    if name.startswith("_") or name in {entry.name for entry in pkgutil.iter_modules(__path__)}:
        raise AttributeError(name)
    if name not in catalogue():
        raise AttributeError(f"There is no template `{name}`.{did_you_mean(name, catalogue())}")
    return catalogue()[name]


__all__ = [
    "Fit",
    "Posed",
    "Question",
    "Sample",
    "Slip",
    "Template",
    "Unsuitable",
    "Variables",
    "catalogue",
    "pick",
    "step",
    "template",
]

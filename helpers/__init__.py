"""Everything that a notebook of the course imports.

Each name is loaded when it is first used, so that the `regcourse` command starts at once.
"""

from importlib import import_module
from typing import Any

_PACKAGES = {
    "apa": "helpers.apa",
    "datasets": "helpers.datasets",
    "explore": "helpers.notebook.explore",
    "formulas": "helpers.formulas",
    "ledger": "helpers.ledger",
    "plots": "helpers.plots",
}
_FUNCTIONS = {
    "analyze": "helpers.analysis",
    "check": "helpers.notebook",
    "confirm": "helpers.ledger",
    "hint": "helpers.notebook",
    "mastery": "helpers.practising",
    "my_data": "helpers.notebook",
    "practice": "helpers.practising",
    "progress": "helpers.notebook",
}
__all__ = [*_PACKAGES, *_FUNCTIONS]


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return import_module(_PACKAGES[name])
    if name in _FUNCTIONS:
        return getattr(import_module(_FUNCTIONS[name]), name)
    raise AttributeError(f"module 'helpers' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)

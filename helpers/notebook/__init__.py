"""What a student calls in an assignment.

The calls are loaded when first used, so that a grader can read records without IPython.
"""

from importlib import import_module
from typing import Any

__all__ = ["check", "hint", "my_data", "progress"]


def __getattr__(name: str) -> Any:
    if name in __all__:
        return getattr(import_module("helpers.notebook.student"), name)
    raise AttributeError(f"module 'helpers.notebook' has no attribute {name!r}")

"""The course's data sets, each student's own sample, and the reader of users' files.

Each name is loaded when it is first used, so that importing this package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from helpers.datasets.codebooks import Codebook, Variable, codebook, names
    from helpers.datasets.download import DataUnavailable
    from helpers.datasets.files.cells import Cells, read_cells
    from helpers.datasets.files.reading import read
    from helpers.datasets.files.request import ReadNote
    from helpers.datasets.files.text import Layout
    from helpers.datasets.hashing import deal, fingerprint, normalise_id
    from helpers.datasets.loading import load

_MODULES = {
    "codebooks": ("Codebook", "Variable", "codebook", "names"),
    "download": ("DataUnavailable",),
    "files.cells": ("Cells", "read_cells"),
    "files.reading": ("read",),
    "files.request": ("ReadNote",),
    "files.text": ("Layout",),
    "hashing": ("deal", "fingerprint", "normalise_id"),
    "loading": ("load",),
}
__all__ = [
    "Cells",
    "Codebook",
    "DataUnavailable",
    "Layout",
    "ReadNote",
    "Variable",
    "codebook",
    "deal",
    "fingerprint",
    "load",
    "names",
    "normalise_id",
    "read",
    "read_cells",
]


def __getattr__(name: str) -> Any:
    for module, held in _MODULES.items():
        if name in held:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__

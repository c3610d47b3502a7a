"""nbgrader's checksum of a cell."""

from typing import Any


def as_released(cell: Any) -> bool:
    """Whether a cell still matches the checksum of whichever release it came from."""
    try:
        stored = cell.metadata.nbgrader.checksum
        from nbgrader.utils import compute_checksum  # slow to import, and seldom needed

        return bool(stored == compute_checksum(cell))
    except (AttributeError, KeyError, TypeError, ValueError):
        return False

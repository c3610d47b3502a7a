"""Least squares by QR, without ever forming X'X.

The triangle R of [X y] has the same sums of squares and cross-products as the data. So once it
is known, every smaller model can be fitted to its few rows in place of the n cases.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy.linalg import lapack

# A column is aliased if unit-length columns before it reproduce it this closely. Exact aliases
# reach 1e-15; the hardest full-rank design that NIST certifies stays above 1e-10.
ALIAS_TOLERANCE = 1e-12
_ROWS_AT_ONCE = 2048  # a block that stays in the processor's cache


def triangle(*parts: np.ndarray, scale: np.ndarray | None = None) -> np.ndarray:
    """The square R of these columns side by side, each row first multiplied by its `scale`."""
    parts = tuple(part.reshape(len(part), -1) for part in parts)
    edges = np.cumsum([0, *(part.shape[1] for part in parts)])
    n, width = len(parts[0]), edges[-1]
    r = np.zeros((width, width))
    for start in range(0, n, _ROWS_AT_ONCE):
        rows = slice(start, min(start + _ROWS_AT_ONCE, n))
        size = rows.stop - start
        block = np.empty((size + width, width), order="F")
        for part, left, right in zip(parts, edges, edges[1:], strict=False):
            block[:size, left:right] = part[rows]
        if scale is not None:
            block[:size] *= scale[rows, None]
        block[size:] = r
        r = _upper(block)
    return r


def _upper(matrix: np.ndarray) -> np.ndarray:
    """R of a matrix that is not needed afterwards."""
    top = lapack.dgeqrf(matrix, overwrite_a=True)[0][: matrix.shape[1]]
    return np.where(_on_or_above_diagonal(*top.shape), top, 0)


@lru_cache(maxsize=256)
def _on_or_above_diagonal(rows: int, columns: int) -> np.ndarray:
    return ~np.tri(rows, columns, -1, dtype=bool)


def solve(r: np.ndarray, columns: Sequence[int]) -> tuple[list[int], np.ndarray]:
    """Regress the last column of `r` on `columns`, dropping any that earlier ones reproduce.

    Returns the columns kept and the triangle of [kept, y]. The square of its last entry is
    SS_residual.
    """
    kept = list(columns)
    while True:
        small = _upper(r[:, [*kept, -1]])
        aliased = _first_aliased(small[:-1, :-1]) if kept else None
        if aliased is None:
            return kept, small
        del kept[aliased]


def _first_aliased(r: np.ndarray) -> int | None:
    lengths = np.sqrt(np.einsum("ij,ij->j", r, r))
    unit = r / np.where(lengths > 0, lengths, 1)
    if not unit.diagonal().all():
        np.fill_diagonal(unit, np.where(unit.diagonal() == 0, 1e-30, unit.diagonal()))
    # Judging by the inverse, not the diagonal, also catches a small difference of large columns.
    sound = np.abs(inverse(unit)).max(axis=0) < 1 / ALIAS_TOLERANCE
    return None if sound.all() else int(sound.argmin())


def inverse(r: np.ndarray) -> np.ndarray:
    """The inverse of an upper triangle."""
    return lapack.dtrtri(r)[0]


def without(r: np.ndarray, direction: np.ndarray) -> np.ndarray:
    """What is left of each column of `r` after regressing it on one vector."""
    return r - np.outer(direction, direction @ r) / (direction @ direction)

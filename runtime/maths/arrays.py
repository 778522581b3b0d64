"""Array types. Components come first and characters (or frames) last, so `x, y, z = vector` works."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Number = float | Floats  # one value for everyone, or one each
# Multiplications under which BLAS starts no threads.
ONE_THREAD_MATRIX, ONE_THREAD_ROW = 200_000, 9_000


def clamp(values: Number, low: Number, high: Number) -> Floats:
    """As `np.clip`, which takes several times as long on a few values."""
    return np.minimum(np.maximum(values, low), high)


def anyone(values: Bools | Floats | Ints) -> bool:
    """As `values.any()`, in a third of the time on a few values."""
    return bool(np.count_nonzero(values))


def which(values: Bools | Floats) -> Ints:
    """As `np.flatnonzero` on one axis, in a fifth of the time on a few values."""
    return values.nonzero()[0]


def picked(number: Number, who: Ints) -> Number:
    """The values of some characters."""
    return number[who] if isinstance(number, np.ndarray) else number


def smoothstep(fraction: Number) -> Floats:
    """Ease from 0 to 1 with no speed at either end. Clamps outside 0..1."""
    clamped = clamp(fraction, 0.0, 1.0)
    return clamped * clamped * (3.0 - 2.0 * clamped)


def spans(mask: Bools) -> list[tuple[int, int]]:
    """The (first, last) index, both included, of each run of True in a 1-D mask."""
    padded = np.zeros(mask.size + 2, bool)
    padded[1:-1] = mask
    edges = (padded[1:] != padded[:-1]).nonzero()[0].tolist()
    return [(first, end - 1) for first, end in zip(edges[::2], edges[1::2], strict=True)]


def weighted(table: Floats, weights: Floats) -> Floats:
    """`table @ weights`, in pieces too small for BLAS to start threads, which cost far more than such sums do."""
    most = ONE_THREAD_MATRIX if table.ndim > 1 and table.shape[-2] > 1 else ONE_THREAD_ROW
    count, piece = weights.shape[-1], max(most // max(table.size, 1), 1)
    if count <= piece:
        return table @ weights
    return np.concatenate([table @ weights[..., first : first + piece] for first in range(0, count, piece)], axis=-1)

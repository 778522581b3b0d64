"""Distances to straight bones."""

import numpy as np

from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import TINY, dot, length


def segment_distance(offset: Floats, axis: Floats) -> Floats:
    """From points at `offset` from a segment's start to that segment, which ends at `axis`. Both are `(3, ...)`."""
    return length(offset - axis * np.clip(dot(offset, axis) / np.maximum(dot(axis, axis), TINY), 0, 1))

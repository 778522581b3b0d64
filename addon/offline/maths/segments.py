"""Distances to straight bones, and between points."""

import numpy as np

from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import TINY, dot, length


def segment_distance(offset: Floats, axis: Floats) -> Floats:
    """From points at `offset` from a segment's start to that segment, which ends at `axis`. Both are `(3, ...)`."""
    return length(offset - axis * np.clip(dot(offset, axis) / np.maximum(dot(axis, axis), TINY), 0, 1))


def spread_points(points: Floats, count: int) -> Floats:
    """Some of the points, each the farthest from those before."""
    chosen, gaps = [], length(points)
    for _ in range(count):
        chosen.append(points[:, gaps.argmax()])
        gaps = np.minimum(gaps, length(points - chosen[-1][:, None]))
    return np.column_stack(chosen)

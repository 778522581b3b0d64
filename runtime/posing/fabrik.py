"""FABRIK: forward and backward reaching inverse kinematics, on a chain of points."""

import numpy as np

from ..maths.arrays import Floats
from ..maths.vectors import length, unit


def fabrik(points: Floats, target: Floats, tolerance: float = 1e-4, passes: int = 10) -> Floats:
    """Move the last of `(3, P, N)` points toward `target`. The first stays, and so does every link's length.

    Each chain stops once it is within `tolerance`, so its result does not depend on the others.
    """
    links = length(np.diff(points, axis=1))
    result = points.copy()
    for _ in range(passes):
        unsettled = length(result[:, -1] - target) > tolerance
        if not unsettled.any():
            break
        moved = result.copy()
        moved[:, -1] = target
        for link in range(len(links) - 1, 0, -1):
            moved[:, link] = moved[:, link + 1] + unit(moved[:, link] - moved[:, link + 1]) * links[link]
        for link in range(len(links)):
            moved[:, link + 1] = moved[:, link] + unit(moved[:, link + 1] - moved[:, link]) * links[link]
        result = np.where(unsettled, moved, result)
    return result

"""Which of the four directions' clips to play."""

import numpy as np

from ..maths.arrays import Bools, Floats, Ints

FORWARD, BACKWARD, LEFT, RIGHT = range(4)  # in the order of `CARDINAL_YAWS`
NO_DIRECTION = -1
DEAD_ZONE = 10.0
# With no clips for a side, forward and backward share it. A plain strafe stays as it was.
LEAVE_FORWARD, LEAVE_BACKWARD = 115.0, 80.0


def cardinal_of(angle: Floats, previous: Ints, has_side: Bools | bool = True) -> Ints:
    """The direction for travel at `angle` degrees to the right. Forward and backward have a wider range once chosen."""
    size, was_backward = abs(angle), previous == BACKWARD
    forward = size <= 45 + DEAD_ZONE + DEAD_ZONE * (previous == FORWARD)
    backward = size >= 135 - DEAD_ZONE - DEAD_ZONE * was_backward
    of_four = np.where(forward, FORWARD, np.where(backward, BACKWARD, LEFT + (angle > 0)))
    of_two = size > np.where(was_backward, LEAVE_BACKWARD, LEAVE_FORWARD)
    return np.where(has_side, of_four, of_two)

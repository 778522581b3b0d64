"""The push of a jump and the give of a landing. The movement starts and ends its flight at once; a body cannot."""

import numpy as np

from ..maths.arrays import Floats, anyone
from ..maths.vectors import TINY
from ..model.body import REFERENCE_LEG
from .entering import push_time
from .locomotion import TickContext

CATCH_UP, EASING = 0.3, 1.3  # seconds after its push in which the body rejoins the movement, and by what power
CARRIED_FALL, LONGEST_FLIGHT = 0.25, 0.9  # the share of a fall that the pelvis keeps, and seconds that count at most


def takeoff_lag(flight: Floats, now: TickContext) -> Floats:
    """Metres that the body is shown under the movement's height, `flight` seconds after that left the ground."""
    if not anyone(flight):
        return flight
    gravity, push = now.movement.gravity, np.minimum(flight, push_time(now))
    aloft = np.maximum(2 * (now.move.velocity[2] / gravity + flight) - push, TINY)  # seconds left after the push
    # It leaves at its fastest, since a body gains no speed in the air.
    behind = np.maximum(1 - (flight - push) / np.minimum(aloft, CATCH_UP), 0.0) ** EASING
    return np.minimum(gravity / 2 * push * aloft * behind, now.move.height).astype(np.float32)


def landing_speed(flight: Floats, now: TickContext) -> Floats:
    """How fast the pelvis goes on sinking, for those who land in this tick after `flight` seconds."""
    speed = CARRIED_FALL * now.movement.gravity / 2 * np.minimum(flight, LONGEST_FLIGHT)
    return speed * ~now.move.airborne * min(now.clip_table.leg_length / REFERENCE_LEG, 1.0)

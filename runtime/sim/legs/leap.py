"""Opens the stride that a jump left from into a leap, whatever its clips do."""

import numpy as np

from ...maths.angles import ground_direction
from ...maths.arrays import Floats, clamp, which
from ..locomotion import TickContext
from ..movement.probe import along

LEADING, TRAILING, KICK = 0.39, -0.44, 0.1  # of the leg: each foot ahead of the body, and the trailing one up
BACKWARD = 0.5  # the share of that for a jump backward
LOOK_AHEAD = 0.15  # seconds: the foot that will then be ahead leads


def leap_offsets(feet: Floats, change: Floats, own: Floats, now: TickContext) -> Floats:
    """For the four channels of these `feet`, whose clip has them at the places `own`."""
    who, leg, leap = which(now.move.airborne & (now.flight.lag > 0)), now.clip_table.leg_length, np.zeros_like(feet)
    forward, soon = ground_direction(now.aim_yaw[who]), feet[:2, :, who] + change[:2, :, who] * (LOOK_AHEAD / now.dt)
    pace = clamp(along(now.move.velocity[:, who], forward) / now.movement.jog_speed, -BACKWARD, 1.0)
    (left, right), ahead = along(soon, forward) * pace, along(own[..., who] - now.move.position[:2, None, who], forward)
    leads = np.array([left > right, left <= right])
    leap[:2, :, who] = forward[:, None] * (np.where(leads, LEADING, TRAILING) * leg * pace - ahead * abs(pace))
    leap[-1][:, who] = KICK * leg * np.maximum(pace, 0.0) * ~leads
    return leap

"""Opens the stride that a jump left from into a leap, whatever its clips do."""

import numpy as np

from ...maths.angles import ground_direction
from ...maths.arrays import Floats, clamp
from ..locomotion import TickContext

LEADING, TRAILING, KICK = 0.39, -0.44, 0.1  # of the leg: each foot ahead of the body, and the trailing one up
BACKWARD = 0.5  # the share of that for a jump backward
LOOK_AHEAD = 0.15  # seconds: the foot that will then be ahead leads


def leap_offsets(place: Floats, change: Floats, own: Floats, now: TickContext) -> Floats:
    """For the four channels of feet that are at `place` in the world, and at `own` in their clip."""
    forward, leg = ground_direction(now.aim_yaw)[:, None], now.clip_table.leg_length
    pace = clamp((now.move.velocity[:2, None] * forward).sum(axis=0) / now.movement.jog_speed, -BACKWARD, 1.0)
    pace *= now.move.airborne & (now.flight.lag > 0)
    left, right = ((place + change * (LOOK_AHEAD / now.dt)) * forward).sum(axis=0) * pace
    leads, ahead = np.array([left > right, left <= right]), ((own - now.move.position[:2, None]) * forward).sum(axis=0)
    shift = forward * (np.where(leads, LEADING, TRAILING) * leg * pace - ahead * abs(pace))
    return np.array([*shift, 0 * ahead, KICK * leg * np.maximum(pace, 0.0) * ~leads])

"""How quickly the pelvis rises and sinks: toward its height in the clips, through a jump's push, and in a landing."""

import numpy as np

from ...maths.arrays import Floats, clamp
from ...model.body import REFERENCE_LEG
from ..clip_table import ClipLegs
from ..locomotion import TickContext
from ..states import JUMP_START

ACCELERATION, IN_FLIGHT = 34.0, 4.0  # m/s². The second is under gravity, since a body gains no speed in the air
BRAKING = 0.5  # the share of that with which it plans to reach its height
TOE_OFF = 0.06  # of the leg: how much further it reaches as it pushes off
HARDEST_LANDING = 2.2  # m/s of a fall that it keeps, for the reference leg


def following(velocity: Floats, drift: Floats, gaps: Floats, now: TickContext) -> Floats:
    """It follows a height that moves at `drift` exactly if that is gentle enough, or else closes in with no overshoot.

    `gaps` are the metres up to that height, and to the lowest and the highest at which it must be able to stop.
    """
    most = np.where(now.move.airborne, np.float32(IN_FLIGHT), np.float32(ACCELERATION))
    closing = np.minimum(abs(gaps) / now.dt, np.sqrt(2 * BRAKING * most * abs(gaps))) * np.sign(gaps)
    speed = clamp(drift + closing[0], np.minimum(closing[1], 0.0), np.maximum(closing[2], 0.0))
    return velocity + clamp(speed - velocity, -most * now.dt, most * now.dt)


def in_jump(height: Floats, last: Floats, velocity: Floats, highest: Floats, now: TickContext) -> tuple[Floats, Floats]:
    """The height to go on from and the velocity, in place of `following`'s, for those who push, leave or land.

    `highest` is the height from which a planted foot is just in reach, or infinite with none.
    """
    flight, before, airborne, dt = now.flight, now.before, now.move.airborne, now.dt
    # As it leaves, the whole body takes over the pelvis's speed. As it lands, the pelvis takes over the body's.
    leaves, lands = airborne & ~before.airborne & (flight.lag > 0), before.airborne & ~airborne
    fall = clamp(-before.velocity[2], 0.0, HARDEST_LANDING * min(now.clip_table.leg_length / REFERENCE_LEG, 1.0))
    changed = np.select([flight.pushing, leaves, lands], [_push(height, last, highest, now), 0, last - fall], velocity)
    pushed, fallen = last * np.maximum(dt + flight.push - flight.time, 0.0), np.minimum(before.height, fall * dt)
    return (height + pushed * leaves + fallen * lands).astype(height.dtype), changed.astype(velocity.dtype)


def _push(height: Floats, velocity: Floats, highest: Floats, now: TickContext) -> Floats:
    """It falls, and then evenly gathers the speed that the body is to leave with, as high as the jump's clip does."""
    table, flight, gravity, dt = now.clip_table, now.flight, now.movement.gravity, now.dt
    clip = table.clips[:, JUMP_START, 0, 0]
    top = ClipLegs.of(table.leg_rows(table.frame(clip, table.entry[clip]))).hips[2, 2, now.linked]
    top = np.minimum(top, highest + TOE_OFF * table.leg_length)
    seconds = np.maximum(flight.push - flight.time, 0.0)
    leaving = gravity / 2 * (flight.to_go - seconds)
    speed = (top - height - leaving * seconds / 2) / (dt + seconds / 2)
    speed = np.where(highest < np.inf, speed, np.minimum(speed, np.maximum(velocity, 0.0)))  # no foot, no push
    falling = np.where(height > highest, ACCELERATION, gravity)  # to reach the ground
    return velocity + clamp(speed - velocity, -falling * dt, ACCELERATION * dt)

"""Keeps each leg on its own side, where locked feet and a turning pelvis would take one through the other.

Feet that are far apart hold the pelvis back, and one that swings close by goes round the other.
"""

from dataclasses import replace

import numpy as np

from ...maths.angles import turned, wrap
from ...maths.arrays import Floats, anyone, clamp, which
from ...maths.vectors import length
from ..clip_table import ClipLegs
from ..foot_locking import FeetState, held_back
from ..locomotion import LocomotionState, TickContext
from ..states import IDLE
from ..warping import WarpState

FASTEST_PELVIS, TWISTING = 500.0, 40.0  # degrees a second: against the body, and of a stance that is being warped
STIFF_WAIST = 80.0  # degrees of the pelvis's yaw at which it gives half as readily
UNSETTLED = 0.45  # seconds after a change of clip. Legs that have settled into a clip may cross as it does
# Shares of the leg.
ASTRAY = 0.1  # between both feet and their clip
GAP, ABREAST, OPENING = 0.22, 0.2, 0.4  # between ankles that are about abreast, and what is let off as they part
LEVER = 0.45  # ankles that are this far apart, fore and aft, turn the pelvis as readily as they move a lifted foot
STIFFNESS = 0.3  # keeps planted feet that are abreast from spinning it
OUTWARD = np.array([[1.0, -1.0], [0.0, 0.0]])[..., None]


def uncrossed(
    feet: FeetState, warp: WarpState, clips: ClipLegs, body_yaw: Floats, loco: LocomotionState, now: TickContext
) -> tuple[FeetState, WarpState]:
    leg, facing, most = now.clip_table.leg_length, clips.facing + warp.hips, FASTEST_PELVIS * now.dt
    asked, recent = wrap(facing - warp.facing), now.now - loco.inertia.began < UNSETTLED
    turning, astray = (abs(asked) > most) | (abs(warp.twist_velocity) > TWISTING), length(feet.offset[:2]).sum(axis=0)
    if not anyone(unsettled := (recent | turning | (astray > ASTRAY * leg)) & now.clip_table.leg_bones.all()):
        return feet, replace(warp, facing=facing)
    turn = np.where(unsettled, clamp(asked, -most, most), asked)
    ankles = feet.place + turned(clips.ankles[:2], feet.yaw.astype(np.float32))
    yaw = (body_yaw + warp.facing + turn).astype(np.float32)
    apart = turned((ankles[:, 0] - ankles[:, 1]).astype(np.float32), -yaw) / leg
    if len(who := which(unsettled & (_lack(apart) > 0))):
        (side, back), last, free = (apart := apart[:, who]), warp.facing[who], feet.freedom[:, who]
        own = apart - turned(feet.offset[:2, 0, who] - feet.offset[:2, 1, who], -yaw[who]) / leg
        lack = np.maximum(_lack(apart) - _lack(own) * (loco.state[who] == IDLE), 0.0)  # a narrow idle may be reached
        lever = back * (OPENING * side / np.hypot(back, ABREAST) - 1) / LEVER
        give = lever / (1 + np.maximum(last * np.sign(lever) / STIFF_WAIST, 0.0) ** 4)
        push = lack / (free.sum(axis=0) + give * lever + STIFFNESS)  # the least move of the pelvis and the lifted feet
        turn[who] = clamp(turn[who] + np.degrees(push * give / LEVER), -most, most)
        feet = held_back(feet, who, turned(OUTWARD * (free * push * leg), body_yaw[who] + last + turn[who]))
    held = turn - asked
    return feet, replace(warp, twist=warp.twist + held, hips=warp.hips + held, facing=facing + held)


def _lack(apart: Floats) -> Floats:
    """Of the gap, for ankles that are this far apart as the pelvis sees them."""
    return np.maximum(GAP - OPENING * (np.sqrt(apart[1] ** 2 + ABREAST**2) - ABREAST) - apart[0], 0.0)

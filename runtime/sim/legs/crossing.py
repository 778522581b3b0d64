"""Keeps each leg on its own side, where locked feet and a turning pelvis would take one through the other.

Feet that are far apart hold the pelvis back, and one that swings close by goes round the other.
"""

from dataclasses import replace

import numpy as np

from ...maths.angles import turned, wrap
from ...maths.arrays import Floats, clamp, which
from ..clip_table import ClipLegs
from ..foot_locking import FeetState, held_back
from ..locomotion import LocomotionState, TickContext
from ..states import IDLE
from ..warping import WarpState

FASTEST_PELVIS, TWISTING = 500.0, 40.0  # degrees a second: against the body, and of a stance that is being warped
STIFF_WAIST = 80.0  # degrees of the pelvis's yaw at which it gives half as readily
UNSETTLED = 0.45  # seconds after a change of clip. Legs that have settled into a clip may cross as it does
# Shares of the leg.
GAP, ABREAST, OPENING = 0.22, 0.2, 0.4  # between ankles that are about abreast, and what is let off as they part
LEVER = 0.45  # ankles that are this far apart, fore and aft, turn the pelvis as readily as they move a lifted foot
STIFFNESS = 0.3  # keeps planted feet that are abreast from spinning it
OUTWARD = np.array([[1.0, -1.0], [0.0, 0.0]])[..., None]


def uncrossed(
    feet: FeetState, warp: WarpState, clips: ClipLegs, body_yaw: Floats, loco: LocomotionState, now: TickContext
) -> tuple[FeetState, WarpState]:
    leg, facing, most = now.clip_table.leg_length, clips.facing + warp.hips, FASTEST_PELVIS * now.dt
    asked, recent = wrap(facing - warp.facing), now.now - loco.inertia.began < UNSETTLED
    turning = (abs(asked) > most) | (abs(warp.twist_velocity) > TWISTING)
    who, held = which(recent | turning | feet.astray(leg)), np.zeros_like(asked)
    if len(who) and now.clip_table.leg_bones.all():
        last, turn, free = warp.facing[who], clamp(asked[who], -most, most), feet.freedom[:, who]
        ankles, yaw = feet.place[..., who] + turned(clips.ankles[:2, :, who], feet.yaw[:, who]), body_yaw[who] + last
        both = np.stack([ankles, ankles - feet.offset[:2, :, who]], axis=2)  # as they are, and as their clip has them
        side, back = turned(both[:, 0] - both[:, 1], -yaw - turn) / leg
        parted = np.hypot(back, ABREAST)
        lack, own = np.maximum(GAP - OPENING * (parted - ABREAST) - side, 0.0)
        lack = np.maximum(lack - own * (loco.state[who] == IDLE), 0.0)  # or a narrow stance could never be reached
        lever = (back * (OPENING * side / parted - 1))[0] / LEVER
        give = lever / (1 + np.maximum(last * np.sign(lever) / STIFF_WAIST, 0.0) ** 4)
        push = lack / (free.sum(axis=0) + give * lever + STIFFNESS)  # the least move of the pelvis and the lifted feet
        turn = clamp(turn + np.degrees(push * give / LEVER), -most, most)
        feet, held[who] = held_back(feet, who, turned(OUTWARD * (free * push * leg), yaw + turn)), turn - asked[who]
    return feet, replace(warp, twist=warp.twist + held, hips=warp.hips + held, facing=facing + held)

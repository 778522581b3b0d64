"""Rolls a foot onto its ball where its leg folds further than in the clips, and the ankle could not flex that far."""

import math

import numpy as np

from ...maths.angles import ground_direction
from ...maths.arrays import Floats, Ints, clamp, smoothstep
from ...maths.vectors import length
from ..clip_table import ClipLegs
from ..foot_locking import FeetState
from ..locomotion import TickContext

MOST_FLEXION, LEEWAY = math.radians(40.0), math.radians(6.0)  # beyond standing, and beyond the clips in any case
STEEPEST, SHORT_FOOT = math.radians(60.0), 0.17  # of the leg: a longer foot rolls less, or it would throw the knee
HANGING = 0.2  # of the leg: a foot this high is flexed no more than in its clip
SPEED = 30.0  # 1/s


def ankle_flexion(shins: Floats, ankles: Floats, yaws: Floats) -> Floats:
    """Radians by which each shin tips over its foot, less the foot's own slope. `ankles` are those of `ClipLegs`."""
    return np.arctan2((shins[:2] * ground_direction(yaws)).sum(axis=0), shins[2]) - np.arctan2(ankles[2], ankles[1])


def raised_heels(
    heels: Floats, who: Ints, shins: Floats, clips: ClipLegs, feet: FeetState, body_yaw: Floats, now: TickContext
) -> Floats:
    """The radians that each heel is raised by, a tick on. Only those of `who` change, whose `shins` these are."""
    leg, standing = now.clip_table.leg_length, now.clip_table.legs[0, -2:, None]  # the first clip is the standing pose
    heel, ankles, own, lift = (each.take(who, axis=-1) for each in (heels, clips.ankles, clips.flexion, feet.lift))
    spare = np.maximum(standing + MOST_FLEXION - LEEWAY - own, 0.0) * (1 - smoothstep(lift / (HANGING * leg)))
    excess = ankle_flexion(shins, ankles, feet.yaw[:, who] - body_yaw[who]) - heel - own - LEEWAY - spare
    steepest, heels = STEEPEST / np.maximum(length(ankles) / (SHORT_FOOT * leg), 1.0) ** 2, heels.copy()
    heels[:, who] = clamp(heel + excess * (1 - math.exp(-SPEED * now.dt)), 0.0, steepest)
    return heels


def rolled(ankles: Floats, heel: Floats) -> Floats:
    (x, y, z), cosine, sine = ankles, np.cos(heel), np.sin(heel)
    return np.array([x, y * cosine - z * sine, y * sine + z * cosine])

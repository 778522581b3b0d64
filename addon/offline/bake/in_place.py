"""Tells a clip that treads as on a treadmill from one whose feet shuffle through a punch or a dance."""

import numpy as np

from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import length
from ....runtime.model.clip import Kind
from ..maths.signals import changes, spread
from ..posing.feet import ANKLE
from .foot_timing import STEP_RISE
from .footing import Footing, TreadmillSpeed, find_footing
from .motion import Motion
from .path import extent, turning_point
from .root_track import HIPS_TRAVEL, HIPS_TURN, TOPPLED, cut_in_stride
from .treadmill import guess_treadmill

UNDER_WAY = 0.15  # metres a second
STRAIGHT = 0.9  # a path's chord, over its length
STOPPED = 0.1  # of its first speed, under which the ground is at rest
PIVOT_REACH = 1.5  # times HIPS_TRAVEL, that the ground must run each way in a pivot
PIVOT_ENDS = 0.4  # of its usual speed, that a pivot has at both ends


def treadmill_to_expect(motion: Motion, hint: Kind | None, closed: bool) -> TreadmillSpeed:
    """Whether the ground under a clip that does not travel should stand still, or roll steadily or unevenly."""
    if motion.hips.tilts.max() > TOPPLED:
        return "none"
    if hint in ("start", "stop", "pivot"):
        return "changing"
    turns = abs(motion.head.yaws[-1] - motion.head.yaws[0]) > HIPS_TURN
    may_tread = hint == "cycle" or (not turns and (hint is None or (hint == "other" and closed)))
    return "unknown" if may_tread else "none"


def strides(motion: Motion) -> bool:
    """A cheap first look: the body stays up, and its feet swing well apart and take turns to lift."""
    if not motion.has_feet or motion.hips.tilts.max() > TOPPLED:
        return False
    apart = motion.feet[:, ANKLE, 0] - motion.feet[:, ANKLE, 1]
    lifts = min(apart[2].max(), -apart[2].min()) > STEP_RISE * motion.size
    return bool(lifts and length(spread(apart[:2], axis=1)) > HIPS_TRAVEL * motion.size)


def walks_in_place(motion: Motion, footing: Footing, hint: Kind | None) -> bool:
    """The less the name promises, the more the feet must show."""
    if footing.treadmill is None:
        return False
    if hint in ("start", "stop", "pivot", "cycle"):
        return bool(footing.landings()) or hint != "cycle"
    if hint == "other" and footing.flies:  # treading water, say
        return False
    steps = length(changes(footing.treadmill))
    under_way = steps[[0, -1]].max() * motion.rate > UNDER_WAY * motion.size
    far = extent(footing.treadmill) > (2 if hint else 1) * HIPS_TRAVEL * motion.size
    stepping = {each.side for each in footing.stances if np.isfinite([each.down, each.up]).any()}
    lifts = spread(motion.sole_heights, axis=-1).min() > STEP_RISE * motion.size
    return bool(
        _is_straight(footing.treadmill) and under_way and far and lifts and len(stepping) == 2 and footing.landings()
    )


def stops_in_place(motion: Motion) -> bool:
    """For a clip whose name says nothing: the ground runs under its first frames, and is soon at rest."""
    if not motion.has_feet or motion.frames < 3:
        return False
    treadmill = guess_treadmill(motion, steady=False)
    steps = length(changes(treadmill))
    return bool(steps[steps.size // 2 :].max() < STOPPED * steps[0] and cut_in_stride(motion, treadmill))


def pivot_in_place(motion: Motion) -> Footing | None:
    """For a clip whose name says nothing: the ground runs one way under its feet, and then the other."""
    footing = find_footing(motion, False, "changing")
    treadmill, size = footing.treadmill, motion.size
    if treadmill is None or not (footing.landings(0) and footing.landings(1)):
        return None
    frame = turning_point(treadmill, size, PIVOT_REACH * HIPS_TRAVEL * size)
    if frame is None or not (_is_straight(treadmill[:, : frame + 1]) and _is_straight(treadmill[:, frame:])):
        return None
    steps = length(changes(treadmill))
    return footing if steps[[0, -1]].min() > PIVOT_ENDS * np.median(steps) else None


def _is_straight(treadmill: Floats) -> bool:
    return bool(length(treadmill[:, -1] - treadmill[:, 0]) > STRAIGHT * length(changes(treadmill)).sum())

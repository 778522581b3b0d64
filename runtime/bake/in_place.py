"""Tells a clip that treads as on a treadmill from one whose feet shuffle through a punch or a dance."""

import numpy as np

from ..maths.vectors import length
from ..model.clip import Kind
from .footing import BeltSpeed, Footing
from .motion import Motion
from .path import extent
from .root_track import HIPS_TRAVEL, HIPS_TURN, TOPPLED

UNDER_WAY = 0.15  # metres a second


def belt_to_expect(motion: Motion, hint: Kind | None, closed: bool) -> BeltSpeed:
    """For a clip that does not travel."""
    if motion.hips.tilts.max() > TOPPLED:
        return "none"
    if hint in ("start", "stop", "pivot"):
        return "changing"
    turns = abs(motion.head.yaws[-1] - motion.head.yaws[0]) > HIPS_TURN
    may_tread = hint == "cycle" or (not turns and (hint is None or (hint == "other" and closed)))
    return "unknown" if may_tread else "none"


def walks_in_place(motion: Motion, footing: Footing, hint: Kind | None) -> bool:
    """The less the name promises, the more the feet must show."""
    if footing.belt is None:
        return False
    if hint in ("start", "stop", "pivot", "cycle"):
        return bool(footing.landings()) or hint != "cycle"
    if hint == "other" and footing.airborne().mean() > 0.1:  # treading water, say
        return False
    steps = length(np.diff(footing.belt))
    straight = length(footing.belt[:, -1]) > 0.9 * steps.sum()
    under_way = steps[[0, -1]].max() * motion.rate > UNDER_WAY * motion.size
    far = extent(footing.belt) > (2 if hint else 1) * HIPS_TRAVEL * motion.size
    return bool(straight and under_way and far and footing.landings(0) and footing.landings(1))

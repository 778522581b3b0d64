"""Stairs, slopes and ladders: height that is gained or lost step by step."""

import numpy as np

from ....runtime.maths.arrays import Floats
from ..maths.signals import changes, smoothed
from .motion import Motion
from .path import extent

LEAST_RISE = 0.1  # metres
LEAST_SLOPE = 0.08  # rise over run: anything less is a captured floor's drift
LADDER_SLOPE = 2.0  # rise over run
FLOWN_SHARE = 0.6  # of the rise, that a run up stairs may make with both feet off them
STEP_SECONDS = 0.6  # over which the hips' bob evens out


def rise_of(motion: Motion) -> float:
    """Metres climbed, or 0. In a jump or a fall both feet go together, and in a crouch neither does."""
    if not motion.has_feet:
        return 0.0
    heights = np.array([motion.hips.positions[2], *motion.sole_heights])
    rises = heights[:, -1] - heights[:, 0]
    rise = sorted(rises.tolist())[1]  # the median of the hips and both feet
    if (rises * np.sign(rise)).min() < LEAST_RISE * motion.size:
        return 0.0
    steps = changes(motion.soles[2]).reshape(4, -1)
    flown = np.take_along_axis(steps, abs(steps).argmin(axis=0)[None], axis=0).sum()
    return rise if flown / rise < FLOWN_SHARE and abs(rise) > LEAST_SLOPE * extent(motion.hips.positions[:2]) else 0.0


def is_ladder(motion: Motion) -> bool:
    return abs(rise_of(motion)) > LADDER_SLOPE * extent(motion.hips.positions[:2])


def climbed(motion: Motion, closed: bool) -> Floats:
    """The height gained by each frame, without the hips' bob."""
    rise = rise_of(motion)
    if closed:
        return np.linspace(0, rise, motion.frames)
    hips, reach = motion.hips.positions[2], round(STEP_SECONDS * motion.rate)
    even = smoothed(np.pad(hips, reach, "reflect", reflect_type="odd"), reach)[reach:-reach]
    return np.clip(even - even[0], min(rise, 0), max(rise, 0))

"""What the source's feet do: when each is planted, how high it is, and how far it slips."""

from dataclasses import dataclass

import numpy as np

from ....runtime.maths.arrays import Bools, Floats, spans
from ....runtime.maths.vectors import length
from ....runtime.model.body import REFERENCE_LEG, SIDES, Body
from ....runtime.model.clip import Clip
from ....runtime.model.pose import ModelPose
from ....runtime.posing.proportions import standing_model
from ..bake.motion import measure_motion
from ..bake.stances import find_stances, frames_of
from ..maths.signals import changes, ramp
from ..posing.feet import ANKLE, BALL, HEEL, foot_points

# In metres on a person.
TOUCHING = 0.015  # above its planted height, within which a captured sole is on the ground
RAISED = (0.05, 0.08)  # a foot that is planted lower than the first is on the floor, and above the second on a step
SUNKEN = (0.12, 0.16)  # likewise below the floor, where keyed feet often stray
DEEP = 0.25  # under the floor: a clip whose feet go further, as in a swim, has no floor there
STILL = 0.09  # a second
ANKLE_RADIUS = 0.4  # of its standing height: a kneeling or lying body rests on its ankles


@dataclass(frozen=True, eq=False)
class Footsteps:
    """Arrays hold both feet, left then right, on their second-last axis."""

    planted: Bools  # (2, F)
    grounds: Floats  # (2, F): the height of what each foot stands on. The floor is exactly 0
    clearances: Floats  # (2, F): of each sole above that
    drifts: Floats  # (2, F): how far the captured floor is from where it should be
    slips: Floats  # (2 components, 2, F - 1): how the stiller end of each sole moves over the ground
    heel_stiller: Bools  # (2, F - 1)
    treadmill: Floats  # (2, F)


def sole_ends(body: Body, model: ModelPose) -> Floats:
    """`(3, heel and ball, 2 feet, F)`."""
    return np.stack([foot_points(body, model, side)[:, [HEEL, BALL]] for side in SIDES], axis=2)


def lowest_points(body: Body, model: ModelPose) -> Floats:
    """The height of each foot's underside, whichever way up it is, `(2, F)`."""
    heights = np.array([foot_points(body, model, side)[2] for side in SIDES])
    heights[:, ANKLE] -= ANKLE_RADIUS * standing_model(body).positions[2, body.humanoid.either("foot")]
    return heights.min(axis=1)


def find_footsteps(body: Body, clip: Clip, model: ModelPose, treadmill: Floats) -> Footsteps:
    size, ends = body.leg_length / REFERENCE_LEG, sole_ends(body, model)
    heights, frames = lowest_points(body, model), np.arange(clip.frames)
    moves = changes(ends[:2] + treadmill[:, None, None])
    heel_stiller = length(moves[:, 0]) < length(moves[:, 1])
    slips = np.where(heel_stiller, moves[:, 0], moves[:, 1])
    planted = np.zeros((2, clip.frames), bool)
    for stance in find_stances(measure_motion(body, clip), treadmill):
        planted[stance.side, frames_of(stance, clip.frames)] = True
    planted |= _still_on_floor(heights, slips, size, clip.rate)
    levels, grounds = np.zeros((2, 2, clip.frames))
    for side in range(2):
        if steps := spans(planted[side]):
            level = np.repeat([np.percentile(heights[side, first : last + 1], 30) for first, last in steps], 2)
            levels[side] = np.interp(frames, np.ravel(steps), level)
            off_floor = ramp(level / size, RAISED) + ramp(-level / size, SUNKEN)
            grounds[side] = np.interp(frames, np.ravel(steps), level * off_floor)
    if (heights - levels).min() < -DEEP * size:
        levels = grounds = np.minimum(grounds, heights)
    clearances = np.maximum(heights - levels, 0.0)
    for clearance, down in zip(clearances, planted, strict=True):
        if down.any():  # what a planted foot loses, it loses through the swing too, or the knee would jump
            clearance -= np.interp(frames, frames[down], np.minimum(clearance[down], TOUCHING * size))
    clearances = np.maximum(clearances, 0.0)
    return Footsteps(planted, grounds, clearances, levels - grounds, slips, heel_stiller, treadmill)


def _still_on_floor(heights: Floats, slips: Floats, size: float, rate: float) -> Bools:
    """The frames on both sides of an interval in which a foot lies still on the floor. A bake may time these as air."""
    low = abs(heights) < TOUCHING * size / 2
    still = low[:, 1:] & low[:, :-1] & (length(slips) * rate < STILL * size)
    return np.pad(still, ((0, 0), (1, 0))) | np.pad(still, ((0, 0), (0, 1)))

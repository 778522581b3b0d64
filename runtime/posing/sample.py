"""Poses between frames, and between poses."""

import numpy as np

from ..maths import quaternions
from ..maths.arrays import Floats, Number
from ..model.clip import Clip
from ..model.pose import Pose


def blend(a: Pose, b: Pose, weight: Number) -> Pose:
    """`weight` is b's share: one value, `(N,)`, or `(J, N)` for a bone mask."""
    share = np.asarray(weight, a.rotations.dtype)
    return Pose(quaternions.nlerp(a.rotations, b.rotations, share), a.positions + (b.positions - a.positions) * share)


def sample(clip: Clip, times: Number) -> Pose:
    """A column for each time, clamped to the clip."""
    frames = np.clip(np.atleast_1d(times) * clip.rate, 0, clip.frames - 1)
    before = frames.astype(int)
    return blend(clip.pose.take(before), clip.pose.take(np.minimum(before + 1, clip.frames - 1)), frames - before)


def closed_loop(frames: Pose) -> Pose:
    """With the difference between the last frame and the first spread evenly over all of them."""
    share: Floats = np.linspace(0, 1, frames.count, dtype=frames.rotations.dtype)
    gap = quaternions.multiply(frames.rotations[..., :1], quaternions.inverse(frames.rotations[..., -1:]))
    rotations = quaternions.multiply(quaternions.partial(gap, share), frames.rotations)
    return Pose(rotations, frames.positions + (frames.positions[..., :1] - frames.positions[..., -1:]) * share)

"""Clips whose travel and footsteps are known exactly. The feet hang from the object, so no IK stands between."""

import math

import numpy as np

from aimstride.runtime.model.body import Body, HumanoidMap, Sole
from aimstride.runtime.model.clip import Clip
from aimstride.runtime.model.pose import Pose
from aimstride.runtime.model.skeleton import Skeleton

NAMES = ("", "root", "left_foot", "right_foot", "hips", "head")
OBJECT, ROOT, LEFT, RIGHT, HIPS, HEAD = range(6)
_REST = np.array([(0, 0, 0), (0, 0, 0), (0.1, 0, 0.08), (-0.1, 0, 0.08), (0, 0, 0.93), (0, 0, 0.7)]).T
EASINGS = {
    "linear": lambda share: share,
    "smooth": lambda share: share**2 * (3 - 2 * share),
    "smoother": lambda share: share**3 * (10 - 15 * share + 6 * share**2),
}


def _pose(size, frames):
    rotations = np.zeros((4, len(NAMES), frames))
    rotations[0] = 1
    return Pose(rotations, np.repeat(_REST[..., None] * size, frames, axis=2))


def body(size=1.0):
    skeleton = Skeleton(NAMES, np.array([-1, 0, 0, 0, 1, 4]), _pose(size, 1), np.zeros((3, len(NAMES))))
    sole = Sole(np.array([0, 0.05, -0.08]) * size, np.array([0, -0.14, -0.08]) * size)
    roles = HumanoidMap({name: joint for joint, name in enumerate(NAMES) if name})
    return Body(skeleton, roles, skeleton.rest, {"left": sole, "right": sole}, 0.85 * size)


def way(degrees):
    """On the ground, to the right of ahead."""
    return np.array([-math.sin(math.radians(degrees)), -math.cos(math.radians(degrees)), 0])[:, None]


def turned_right(degrees):
    half = np.radians(degrees) / 2
    return np.array([np.cos(half), 0 * half, 0 * half, -np.sin(half)])


def _clip(name, pose, rate):
    return Clip(name, Pose(pose.rotations.astype(np.float32), pose.positions.astype(np.float32)), rate)


def glide(path, *, on=ROOT, yaws=None, rate=30.0, name="Take", hips=0.0):
    """The standing pose carried along a `(3, F)` path, with the hips moved by `hips` on top."""
    pose = _pose(1.0, path.shape[1])
    yaws = np.zeros(path.shape[1]) if yaws is None else yaws
    pose.positions[:, on] += path
    pose.rotations[:, on] = turned_right(yaws)
    pose.positions[:, HIPS] += hips
    for foot in (LEFT, RIGHT) if on != OBJECT else ():
        x, y = _REST[0, foot] * np.cos(np.radians(yaws)), -_REST[0, foot] * np.sin(np.radians(yaws))
        pose.positions[:, foot] = path + np.array([x, y, 0 * x + 0.08])
        pose.rotations[:, foot] = turned_right(yaws)
    return _clip(name, pose, rate)


def walk(
    *, size=1.0, speed=1.4, stride_seconds=1.0, strides=2.0, stance=0.6, phase=0.0, direction=0.0, on=ROOT, rate=30.0,
    lift=0.08, easing="smooth", crouch=0.0, sway=0.03, slope=0.0, noise=0.0, name="Take",
):  # fmt: skip
    """The clip and its (foot, down, up) contacts, uncut. The left foot lands at `phase` of a stride.

    `on=None` walks in place. Lengths and speeds are for size 1. `slope` tilts the floor; `noise` shakes every joint.
    """
    times = np.arange(round(strides * stride_seconds * rate) + 1) / rate
    pose, ahead, stride = _pose(size, times.size), way(direction) * size, speed * stride_seconds
    travel = ahead * speed * times
    contacts = []
    for foot, joint, offset in (("L", LEFT, phase), ("R", RIGHT, phase + 0.5)):
        laps, share = np.divmod(times / stride_seconds - offset + 1e-9, 1)
        swing = np.clip((share - stance) / (1 - stance), 0, 1)
        along = (laps + offset + stance / 2 + EASINGS[easing](swing)) * stride
        pose.positions[:, joint] += ahead * along - (travel if on in (None, OBJECT) else 0)
        pose.positions[2, joint] += size * (lift * np.sin(np.pi * swing) + slope * along)
        downs = (np.arange(-2, math.ceil(strides) + 1) + offset) * stride_seconds
        contacts += [(foot, down, down + stance * stride_seconds) for down in downs]
    beat = 2 * np.pi * (times / stride_seconds - phase)
    pose.positions[:, HIPS] += way(direction + 90) * size * sway * np.sin(beat)
    pose.positions[2, HIPS] += size * (-0.02 * np.cos(2 * beat) - 0.03 - crouch + slope * speed * times)
    if on is not None:
        pose.positions[:, on] += travel
    pose.positions[:, LEFT:] += np.random.default_rng(1).normal(0, noise * size, pose.positions[:, LEFT:].shape)
    return _clip(name, pose, rate), contacts

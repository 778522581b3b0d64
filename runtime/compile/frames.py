"""Joins every clip's frames into one table of named channels."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..maths import quaternions
from ..maths.angles import RIGHT, pitch_of, unwrap, yaw_of
from ..maths.arrays import Floats
from ..maths.vectors import unit
from ..model.body import Body
from ..model.pose import ModelPose, Pose
from ..model.slots import MOVES
from ..play.frames import Frames
from ..posing.kinematics import to_model
from .clips import PlayClip
from .rig import chest_of

STILL = 2e-5  # metres: sampling in 32 bits alone shifts a joint by up to half of this
STRIDE = 0.8  # seconds
MOST_SWAY = 8.0  # degrees, approached softly: a weapon steadies the chest


def frame_table(body: Body, clips: Sequence[PlayClip]) -> Frames:
    pose, joints = Pose.joined([clip.pose for clip in clips]), body.humanoid.joints
    model, still = to_model(body.skeleton, pose), pose.positions[..., :1].astype(np.float32)
    moving = np.flatnonzero(abs(pose.positions - still).max(axis=(0, 2)) > STILL)
    top = joints.get("neck", joints.get("head", chest_of(body)))
    lean = np.degrees(unit(model.positions[:, top] - model.positions[:, joints.get("hips", top)])[:2])
    channels = {
        "rotations": _one_sided(pose.rotations),  # (4, J), local
        "positions": pose.positions[:, moving],  # (3, moving), local
        "chest": _one_sided(model.rotations[:, [chest_of(body)]])[:, 0],  # (4,), in model space
        "tilt": _one_sided(np.concatenate([clip.feet.tilt for clip in clips], axis=-1)),  # (4, 2 feet): from flat
        "base": np.concatenate([clip.feet.base for clip in clips], axis=-1),  # (2 feet,): clearance while standing
        "lean": lean,  # (2,): degrees by which the torso tips toward X and Y
        "upper_lean": lean,  # as `lean`, but an upper-body layer replaces it
        "sway": _sway(body, model, clips),  # (2,): degrees of twist and roll that the stride gives the chest
    }
    rows = {name: np.ascontiguousarray(np.moveaxis(each, -1, 0), np.float32) for name, each in channels.items()}
    return Frames(rows, moving, still, np.cumsum([clip.pose.count for clip in clips]) - 1)


def _sway(body: Body, model: ModelPose, clips: Sequence[PlayClip]) -> Floats:
    """The chest's turn to the right and the rise of its right side, less what it keeps over a stride."""
    chest, standing = chest_of(body), to_model(body.skeleton, body.standing)
    turn = quaternions.multiply(model.rotations[:, chest], quaternions.inverse(standing.rotations[:, chest]))
    right = quaternions.rotate(turn, RIGHT[:, None])
    angles = np.array([unwrap(yaw_of(right)), pitch_of(right)])
    parts = np.split(angles, np.cumsum([clip.pose.count for clip in clips[:-1]]), axis=1)
    sway = np.hstack([(own - _usual(own, clip)) * (clip.kind in MOVES) for own, clip in zip(parts, clips, strict=True)])
    return sway * MOST_SWAY / np.hypot(sway, MOST_SWAY)


def _usual(angles: Floats, clip: PlayClip) -> Floats:
    if clip.loops:
        return angles.mean(axis=1, keepdims=True)
    reach = round(STRIDE * clip.rate / 2)
    return sliding_window_view(np.pad(angles, ((0, 0), (reach, reach)), "edge"), 2 * reach + 1, axis=1).mean(axis=2)


def _one_sided(turns: Floats) -> Floats:
    """Flip each of `(4, J, F)` toward its joint's mean rotation."""
    _, axes = np.linalg.eigh(np.einsum("ajf,bjf->jab", turns, turns))
    return unit(turns * np.copysign(1, np.einsum("ajf,ja->jf", turns, axes[..., -1])))

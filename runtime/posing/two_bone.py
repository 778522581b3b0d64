"""Analytic IK for an arm or a leg."""

import numpy as np

from ..maths import quaternions
from ..maths.arrays import Floats
from ..maths.vectors import TINY, cross, dot, flattened, length, perpendicular, unit
from ..model.body import Limb
from ..model.pose import ModelPose
from ..model.skeleton import Skeleton
from .kinematics import turn_joints

STRAIGHT = 1e-3  # a middle joint nearer than this share of the bone to the limb's line shows no bend direction


def two_bone_turns(
    root: Floats, middle: Floats, end: Floats, target: Floats, bend: Floats | None = None, pole: Floats | None = None
) -> tuple[Floats, Floats]:
    """Model-space turns for the upper and the lower bone that bring `end` as near to `target` as it can go.

    `bend` is the way the middle joint points now, needed only where the limb may be straight. `pole` is the way it
    should point afterwards; without one, the limb swings by the shortest arc and so cannot flip. All are `(3, N)`.
    """
    upper, lower = middle - root, end - middle
    upper_length, lower_length = length(upper), length(lower)
    line, new_line = unit(end - root), unit(target - root)

    outward = flattened(upper, line)
    fallback = perpendicular(line) if bend is None else flattened(bend, line)
    outward = unit(np.where(length(outward) > STRAIGHT * upper_length, outward, fallback))
    swing = quaternions.between(line, new_line)
    if pole is not None:
        swung = quaternions.rotate(swing, outward)
        swivel = np.arctan2(dot(cross(swung, pole), new_line), dot(swung, pole))
        swing = quaternions.multiply(quaternions.about(new_line, np.degrees(swivel)), swing)

    span = np.clip(length(target - root), abs(upper_length - lower_length), upper_length + lower_length)
    along = (span * span + upper_length * upper_length - lower_length * lower_length) / np.maximum(2 * span, TINY)
    new_upper = line * along + outward * np.sqrt(np.maximum(upper_length * upper_length - along * along, 0))
    return (
        quaternions.multiply(swing, quaternions.between(upper, new_upper)),
        quaternions.multiply(swing, quaternions.between(lower, line * span - new_upper)),
    )


def reach(
    skeleton: Skeleton,
    model: ModelPose,
    limb: Limb,
    target: Floats,
    rotation: Floats | None = None,
    bend: Floats | None = None,
    pole: Floats | None = None,
) -> None:
    """Bring a limb's end to `target`, in place. The end takes the model-space `rotation`, or keeps the one it has."""
    root, middle, end = (model.positions[:, joint].copy() for joint in (limb.upper, limb.lower, limb.end))
    upper_turn, lower_turn = two_bone_turns(root, middle, end, target, bend, pole)
    new_middle = root + quaternions.rotate(upper_turn, middle - root)
    new_end = new_middle + quaternions.rotate(lower_turn, end - middle)

    end_joints = skeleton.subtree(limb.end)
    lower_joints = np.setdiff1d(skeleton.subtree(limb.lower), end_joints, assume_unique=True)
    upper_joints = np.setdiff1d(skeleton.subtree(limb.upper), [*lower_joints, *end_joints], assume_unique=True)
    turn_joints(model, upper_joints, upper_turn, root)
    turn_joints(model, lower_joints, lower_turn, middle)
    model.positions[:, lower_joints] += (new_middle - middle)[:, None]
    if rotation is not None:
        end_turn = quaternions.multiply(rotation, quaternions.inverse(model.rotations[:, limb.end]))
        turn_joints(model, end_joints, end_turn, end)
    model.positions[:, end_joints] += (new_end - end)[:, None]

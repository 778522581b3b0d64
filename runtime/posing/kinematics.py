"""Between local and model space."""

from collections.abc import Sequence

import numpy as np

from ..maths import quaternions
from ..maths.arrays import Floats, Ints
from ..maths.vectors import unit
from ..model.body import ALONG, Attachment
from ..model.pose import AdditivePose, ModelPose, Pose
from ..model.skeleton import Skeleton

_FEW_TRANSFORMS = 4000  # under this many, numpy's cost a call outweighs that of a miss in the cache


def to_model(skeleton: Skeleton, pose: Pose) -> ModelPose:
    if pose.count * len(skeleton) < _FEW_TRANSFORMS:
        return _to_model_in_few_calls(skeleton, pose)
    rotations, positions = pose.rotations.copy(), pose.positions.copy()
    for level in skeleton.levels:
        parents = skeleton.parents[level]
        above = rotations.take(parents, axis=1)
        positions[:, level] = positions.take(parents, axis=1) + quaternions.rotate(above, positions[:, level])
        rotations[:, level] = quaternions.multiply(above, rotations[:, level])
    return ModelPose(rotations, positions)


def _to_model_in_few_calls(skeleton: Skeleton, pose: Pose) -> ModelPose:
    """Once all rotations are known, every joint's offset can be turned in one go."""
    rotations, positions = pose.rotations.copy(), pose.positions.copy()
    levels = [(level, skeleton.parents[level]) for level in skeleton.levels]
    for level, parents in levels:
        rotations[:, level] = quaternions.multiply(rotations.take(parents, axis=1), rotations[:, level])
    positions[:, 1:] = quaternions.rotate(rotations.take(skeleton.parents[1:], axis=1), positions[:, 1:])
    for level, parents in levels:
        positions[:, level] += positions.take(parents, axis=1)
    return ModelPose(rotations, positions)


def to_local(skeleton: Skeleton, model: ModelPose) -> Pose:
    rotations, positions = model.rotations.copy(), model.positions.copy()
    parents = skeleton.parents[1:]
    undo = quaternions.inverse(model.rotations[:, parents])
    rotations[:, 1:] = quaternions.multiply(undo, model.rotations[:, 1:])
    positions[:, 1:] = quaternions.rotate(undo, model.positions[:, 1:] - model.positions[:, parents])
    return Pose(rotations, positions)


def local_rotations(skeleton: Skeleton, rotations: Floats) -> Floats:
    """`to_local`, for model-space rotations that come without positions."""
    return to_local(skeleton, ModelPose(rotations, np.zeros_like(rotations[1:]))).rotations


def turn_joints(model: ModelPose, joints: Ints | Sequence[int], turn: Floats, pivot: Floats) -> None:
    """Turn joints as one rigid piece, in place, by `turn` `(4, N)` about the point `pivot` `(3, N)`."""
    turn, pivot = turn[:, None], pivot[:, None]
    model.positions[:, joints] = pivot + quaternions.rotate(turn, model.positions[:, joints] - pivot)
    model.rotations[:, joints] = quaternions.multiply(turn, model.rotations[:, joints])


def point_on(model: ModelPose, joint: int, offset: Floats) -> Floats:
    """Where a point that is fixed in a joint's frame is, `(3, N)`."""
    return model.positions[:, joint] + quaternions.rotate(model.rotations[:, joint], offset)


def ray_of(model: ModelPose, attachment: Attachment) -> tuple[Floats, Floats]:
    """Where an attachment is and which way it points, `(3, N)` each."""
    along = quaternions.rotate(attachment.rotation, ALONG)
    origin = point_on(model, attachment.joint, attachment.position)
    return origin, quaternions.rotate(model.rotations[:, attachment.joint], along)


def make_additive(skeleton: Skeleton, pose: Pose, base: Pose) -> AdditivePose:
    """In mesh space, so each turn is the same whatever it is added to. `base` has one column, or all of them."""
    undo = quaternions.inverse(to_model(skeleton, base).rotations)
    return AdditivePose(quaternions.multiply(to_model(skeleton, pose).rotations, undo), pose.positions - base.positions)


def apply_additive(skeleton: Skeleton, pose: Pose, additive: AdditivePose) -> Pose:
    """Either pose may have a single column."""
    rotations = quaternions.multiply(unit(additive.rotations), to_model(skeleton, pose).rotations)
    return Pose(local_rotations(skeleton, rotations), pose.positions + additive.positions)

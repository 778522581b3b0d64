"""Mesh-space additive poses: a joint's turn is the same in character space, whatever it is applied to."""

from ..maths import quaternions
from ..maths.vectors import unit
from ..model.pose import AdditivePose, Pose
from ..model.skeleton import Skeleton
from .kinematics import local_rotations, to_model


def make_additive(skeleton: Skeleton, pose: Pose, base: Pose) -> AdditivePose:
    """`base` has one column, or as many as `pose`."""
    undo = quaternions.inverse(to_model(skeleton, base).rotations)
    return AdditivePose(quaternions.multiply(to_model(skeleton, pose).rotations, undo), pose.positions - base.positions)


def apply_additive(skeleton: Skeleton, pose: Pose, additive: AdditivePose) -> Pose:
    """Either pose may have a single column."""
    rotations = quaternions.multiply(unit(additive.rotations), to_model(skeleton, pose).rotations)
    return Pose(local_rotations(skeleton, rotations), pose.positions + additive.positions)

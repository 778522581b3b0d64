"""Measures of a body that no bone gives directly, such as where its eyes are."""

import numpy as np

from ....runtime.maths import quaternions
from ....runtime.maths.angles import FORWARD, UP
from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import length, lined_up
from ....runtime.model.body import Body, Side
from ....runtime.model.pose import ModelPose
from ....runtime.posing.proportions import head_height, standing_model

ARM_PER_LEG = 0.65  # for an arm with a joint missing
EYES = 0.15 * (UP + FORWARD)  # in arm lengths, from the head's joint


def arm_length(body: Body, model: ModelPose, side: Side) -> float:
    arm = body.humanoid.arm(side)
    if arm is None:
        return ARM_PER_LEG * body.leg_length
    return float(length(np.diff(model.positions[:, [arm.upper, arm.lower, arm.end], 0], axis=1)).sum())


def from_standing(body: Body, model: ModelPose, joints: int | list[int]) -> Floats:
    """How joints are turned from standing and facing straight ahead, `(4, ..., N)`."""
    undo = quaternions.inverse(standing_model(body).rotations[:, joints])
    return quaternions.multiply(model.rotations[:, joints], undo)


def in_joint(model: ModelPose, joint: int, points: Floats) -> Floats:
    """Points `(3, ...)` in a joint's own frame: the inverse of `point_on`, for the first column."""
    offsets = np.subtract(*lined_up(points, model.positions[:, joint, 0]))
    return quaternions.rotate(quaternions.inverse(model.rotations[:, joint, 0]), offsets)


def eye_point(body: Body, model: ModelPose, side: Side = "right") -> Floats:
    """Between the eyes of a body that has a head, `(3, N)`. That side's arm gives the scale."""
    head, offset = body.humanoid.joints["head"], EYES * arm_length(body, model, side)
    return model.positions[:, head] + quaternions.rotate(from_standing(body, model, head), offset)


def eye_height(body: Body) -> float:
    return float(eye_point(body, standing_model(body))[2, 0]) if "head" in body.humanoid.joints else head_height(body)


def waist_up(body: Body) -> tuple[int, ...]:
    """The spine joints that can bend. A Biped's thighs hang from its first one, which so belongs to the pelvis."""
    bearing = {joint for leg in body.humanoid.legs() for joint in body.skeleton.ancestors(leg.upper)}
    return tuple(joint for joint in body.humanoid.spine if joint not in bearing)


def neck_up(body: Body, chest: int | None, head: int | None) -> list[int]:
    """The joints from above the chest to the head; the head alone if it does not hang from that chest."""
    line = [] if head is None else body.skeleton.line_to(head)
    return line[line.index(chest) + 1 :] if chest is not None and chest in line else line[-1:]

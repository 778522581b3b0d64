"""Measures of a body that no bone gives directly, such as where its eyes are."""

import numpy as np

from ....runtime.maths import quaternions
from ....runtime.maths.angles import FORWARD, UP
from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import length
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


def turn_from_standing(body: Body, model: ModelPose, role: str) -> Floats:
    """How a joint is turned from standing and facing straight ahead, `(4, N)`."""
    joint = body.humanoid.joints[role]
    return quaternions.multiply(
        model.rotations[:, joint], quaternions.inverse(standing_model(body).rotations[:, joint])
    )


def eye_point(body: Body, model: ModelPose, side: Side = "right") -> Floats:
    """Between the eyes of a body that has a head, `(3, N)`. That side's arm gives the scale."""
    offset = quaternions.rotate(turn_from_standing(body, model, "head"), EYES * arm_length(body, model, side))
    return model.positions[:, body.humanoid.joints["head"]] + offset


def eye_height(body: Body) -> float:
    return float(eye_point(body, standing_model(body))[2, 0]) if "head" in body.humanoid.joints else head_height(body)


def waist_up(body: Body) -> tuple[int, ...]:
    """The spine joints that can bend. A Biped's thighs hang from its first one, which so belongs to the pelvis."""
    bearing = {joint for leg in body.humanoid.legs() for joint in body.skeleton.ancestors(leg.upper)}
    return tuple(joint for joint in body.humanoid.spine if joint not in bearing)

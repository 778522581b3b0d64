"""Measures of a body that no bone gives directly, such as where its eyes are."""

from functools import lru_cache

import numpy as np

from ..maths import quaternions
from ..maths.angles import FORWARD, UP
from ..maths.arrays import Floats
from ..maths.vectors import length
from ..model.body import Body, Side
from ..model.pose import ModelPose
from .kinematics import to_model

ARM_PER_LEG = 0.65  # for an arm with a joint missing
EYES = 0.15 * (UP + FORWARD)  # in arm lengths, from the head's joint
LEAST_HEIGHT = 0.1  # metres


@lru_cache(maxsize=8)
def _standing(body: Body) -> ModelPose:
    return to_model(body.skeleton, body.standing)


def arm_length(body: Body, model: ModelPose, side: Side) -> float:
    arm = body.humanoid.arm(side)
    if arm is None:
        return ARM_PER_LEG * body.leg_length
    return float(length(np.diff(model.positions[:, [arm.upper, arm.lower, arm.end], 0], axis=1)).sum())


def turn_from_standing(body: Body, model: ModelPose, role: str) -> Floats:
    """How a joint is turned from standing and facing straight ahead, `(4, N)`."""
    joint = body.humanoid.joints[role]
    return quaternions.multiply(model.rotations[:, joint], quaternions.inverse(_standing(body).rotations[:, joint]))


def eye_point(body: Body, model: ModelPose, side: Side = "right") -> Floats:
    """Between the eyes of a body that has a head, `(3, N)`. That side's arm gives the scale."""
    offset = quaternions.rotate(turn_from_standing(body, model, "head"), EYES * arm_length(body, model, side))
    return model.positions[:, body.humanoid.joints["head"]] + offset


def head_height(body: Body) -> float:
    """Standing. With no head, the highest joint stands in for it."""
    heights = _standing(body).positions[2, :, 0]
    return max(float(heights[body.humanoid.joints.get("head", int(heights.argmax()))]), LEAST_HEIGHT)


def eye_height(body: Body) -> float:
    return float(eye_point(body, _standing(body))[2, 0]) if "head" in body.humanoid.joints else head_height(body)

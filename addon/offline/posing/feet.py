"""Where the feet are."""

from functools import lru_cache

import numpy as np

from ....runtime.maths.arrays import Floats
from ....runtime.model.body import SIDES, Body, Side
from ....runtime.model.pose import ModelPose
from ....runtime.posing.kinematics import point_on, to_model

HEEL, ANKLE, BALL = range(3)


def foot_points(body: Body, model: ModelPose, side: Side) -> Floats:
    """Heel, ankle and ball, as `(3 components, 3 points, N)`. Standing, heel and ball are on the floor.

    A foot with a toe bone rolls about the toe joint, so its ball is the point straight below that joint.
    """
    joints, sole = body.humanoid.joints, body.soles[side]
    foot, toe = joints[f"{side}_foot"], joints.get(f"{side}_toe")
    if toe is None:
        ball = point_on(model, foot, sole.ball)
    else:
        ball = model.positions[:, toe].copy()
        ball[2] -= _toe_heights(body)[side]
    return np.array([point_on(model, foot, sole.heel), model.positions[:, foot], ball]).swapaxes(0, 1)


@lru_cache(maxsize=8)
def _toe_heights(body: Body) -> dict[Side, float]:
    heights, joints = to_model(body.skeleton, body.standing).positions[2, :, 0], body.humanoid.joints
    return {side: float(heights[joints[f"{side}_toe"]]) for side in SIDES if f"{side}_toe" in joints}

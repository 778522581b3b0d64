"""Where the feet are."""

import numpy as np

from ..maths.arrays import Floats
from ..model.body import Body, Side
from ..model.pose import ModelPose
from .kinematics import point_on

HEEL, ANKLE, BALL = range(3)


def foot_points(body: Body, model: ModelPose, side: Side) -> Floats:
    """Heel, ankle and ball, as `(3 components, 3 points, N)`."""
    foot, sole = body.humanoid.joints[f"{side}_foot"], body.soles[side]
    points = point_on(model, foot, sole.heel), model.positions[:, foot], point_on(model, foot, sole.ball)
    return np.stack(points, axis=1)

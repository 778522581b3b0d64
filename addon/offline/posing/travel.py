"""Puts travel into a pose that is in place."""

import numpy as np

from ....runtime.maths import quaternions
from ....runtime.maths.angles import yaw_rotation
from ....runtime.model.body import Body
from ....runtime.model.clip import RootTrack
from ....runtime.model.pose import Pose
from ....runtime.model.skeleton import OBJECT
from ....runtime.posing.kinematics import to_local, to_model, turn_joints


def travelling(body: Body, pose: Pose, root: RootTrack, carrier: int | None = None) -> Pose:
    """An in-place pose moved along a root track, which is keyed on `carrier`: by default the root bone or the hips."""
    joints = body.humanoid.joints
    if carrier is None:
        carrier = joints.get("root", joints.get("hips", OBJECT))
    still = body.skeleton.ancestors(carrier)
    model = to_model(body.skeleton, pose)
    carried = np.setdiff1d(np.arange(len(body.skeleton)), still)
    turn_joints(model, carried, yaw_rotation(root.yaws), np.zeros((3, 1)))
    model.positions[:, carried] += root.positions[:, None]
    result = to_local(body.skeleton, model)
    return Pose(quaternions.continuous(result.rotations), result.positions)

"""Takes travel out of a pose."""

import numpy as np

from ..maths.angles import yaw_rotation
from ..model.body import Body
from ..model.clip import RootTrack
from ..model.pose import Pose
from ..model.skeleton import OBJECT
from .kinematics import to_local, to_model, turn_joints


def in_place(body: Body, pose: Pose, root: RootTrack) -> Pose:
    """The pose as seen from the root track, with everything above the hips at rest.

    Clips that key their travel on different joints all come out alike, so they can be blended.
    """
    model = to_model(body.skeleton, pose)
    model.positions[:] -= root.positions[:, None]
    turn_joints(model, np.arange(len(body.skeleton)), yaw_rotation(-root.yaws), np.zeros((3, 1)))
    above = body.skeleton.ancestors(body.humanoid.joints.get("hips", OBJECT))
    rest = to_model(body.skeleton, body.skeleton.rest)
    model.rotations[:, above], model.positions[:, above] = rest.rotations[:, above], rest.positions[:, above]
    return to_local(body.skeleton, model)

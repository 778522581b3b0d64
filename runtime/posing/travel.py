"""Takes travel out of a pose, and puts it back in."""

import numpy as np

from ..maths import quaternions
from ..maths.angles import yaw_rotation
from ..model.body import Body
from ..model.clip import RootTrack
from ..model.pose import ModelPose, Pose
from ..model.skeleton import OBJECT
from .kinematics import to_local, to_model, turn_joints


def in_place(body: Body, pose: Pose, root: RootTrack) -> Pose:
    """The pose as seen from the root track, with everything above the hips at rest.

    Clips that key their travel on different joints all come out alike, so they can be blended.
    """
    model = to_model(body.skeleton, pose)
    model.positions[:] -= root.positions[:, None]
    turn_joints(model, np.arange(len(body.skeleton)), yaw_rotation(-root.yaws), np.zeros((3, 1)))
    _rest(body, model, body.skeleton.ancestors(body.humanoid.joints.get("hips", OBJECT)))
    return to_local(body.skeleton, model)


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


def _rest(body: Body, model: ModelPose, joints: list[int]) -> None:
    rest = to_model(body.skeleton, body.skeleton.rest)
    model.rotations[:, joints] = rest.rotations[:, joints]
    model.positions[:, joints] = rest.positions[:, joints]

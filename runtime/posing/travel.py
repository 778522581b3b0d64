"""Takes travel out of a pose, and puts it back."""

from dataclasses import dataclass

import numpy as np

from ..maths import quaternions
from ..maths.angles import yaw_rotation
from ..maths.arrays import Bools, Floats, Ints
from ..model.body import Body
from ..model.clip import RootTrack
from ..model.pose import ModelPose, Pose
from ..model.skeleton import OBJECT
from .followers import to_parents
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


@dataclass(frozen=True, eq=False)
class TravelWriter:
    """Adds a character's position and yaw to an in-place pose, on the topmost joints that travel."""

    rig: Body  # in its own hierarchy
    travels: Bools  # (J,): false above the root bone
    tops: Ints  # the topmost joints that travel
    rotations: Floats  # (4, tops, 1): their parents at rest, in model space
    positions: Floats  # (3, tops, 1)

    def carried(self, pose: Pose, yaw: Floats, position: Floats) -> Pose:
        """From a pose of the rehung body, as Play composes it, to a new pose of the rig."""
        pose, undo = to_parents(self.rig, pose), quaternions.inverse(self.rotations)
        result, turn = pose.copy(), yaw_rotation(yaw)[:, None]
        own_turn = quaternions.multiply(undo, quaternions.multiply(turn, self.rotations))
        shift = quaternions.rotate(turn, self.positions) + position[:, None] - self.positions
        result.rotations[:, self.tops] = quaternions.multiply(own_turn, pose.rotations[:, self.tops])
        turned = quaternions.rotate(own_turn, pose.positions[:, self.tops])
        result.positions[:, self.tops] = turned + quaternions.rotate(undo, shift)
        return result

    def in_world(self, pose: Pose, yaw: Floats, position: Floats) -> ModelPose:
        """The position is added last, in 64 bits, since 32 cannot tell millimetres 10 km from the origin."""
        model = to_model(self.rig.skeleton, self.carried(pose, yaw, np.zeros((3, 1))))
        return ModelPose(model.rotations, model.positions + position[:, None] * self.travels[:, None])

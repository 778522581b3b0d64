"""A pose, with what later stages need to know about its chest and feet. Those ride along as three more joints."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..maths.arrays import Floats
from ..model.body import Body
from ..model.pose import Pose
from ..model.skeleton import OBJECT
from ..posing.kinematics import to_model
from .takes import Take


@dataclass(frozen=True, slots=True, eq=False)
class Sampled:
    pose: Pose
    chest: Floats  # (4, N), in model space
    tilt: Floats  # (4, 2 feet, N)
    base: Floats  # (2 feet, N)

    @classmethod
    def of(cls, extended: Pose) -> Self:
        rotations, positions = extended.rotations, extended.positions
        pose = Pose(np.ascontiguousarray(rotations[:, :-3]), np.ascontiguousarray(positions[:, :-3]))
        return cls(pose, rotations[:, -3], rotations[:, -2:], positions[2, -2:])


def chest_of(body: Body) -> int:
    return body.humanoid.spine[-1] if body.humanoid.spine else body.humanoid.joints.get("hips", OBJECT)


def extended(body: Body, take: Take) -> Pose:
    chest = to_model(body.skeleton, take.pose).rotations[:, [chest_of(body)]]
    bases = np.zeros((3, 3, take.pose.count))
    bases[2, 1:] = take.feet.base
    return Pose(np.hstack([take.pose.rotations, chest, take.feet.tilt]), np.hstack([take.pose.positions, bases]))

"""What a set of aim poses really does, whoever made them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ....runtime.maths import quaternions
from ....runtime.maths.angles import direction
from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import angle_between, length
from ....runtime.model.aim_grid import AimGrid
from ....runtime.model.body import Body, other
from ....runtime.model.pose import Pose
from ....runtime.posing.kinematics import point_on, ray_of, to_model
from ..wording import first_few

ON_TARGET = 0.1  # degrees
ON_GRIP = 0.005  # metres
PLANTED = 0.001  # metres
LISTED = 6  # poses named in one message


@dataclass(frozen=True, eq=False)
class PoseErrors:
    """How far a grid's poses miss. Each field has one value a pose."""

    miss: Floats  # degrees between the barrel and the pose's angles
    grip: Floats  # metres between the support hand and its grip
    feet: Floats  # metres that a foot has moved
    turn: Floats  # degrees that any one joint has turned from the base pose


def measure(body: Body, grid: AimGrid, poses: Pose) -> PoseErrors:
    joints, none = body.humanoid.joints, np.zeros(poses.count)
    model, base = to_model(body.skeleton, poses), to_model(body.skeleton, grid.base)
    miss = angle_between(ray_of(model, grid.muzzle)[1].astype(float), direction(*grid.angles))
    grip: Floats = none
    if grid.grip and grid.side:
        hand = model.positions[:, joints[f"{other(grid.side)}_hand"]]
        grip = length(hand - point_on(model, grid.grip.joint, grid.grip.position))
    feet = body.humanoid.either("foot")
    moved = length(model.positions[:, feet] - base.positions[:, feet]).max(axis=0) if feet else none
    return PoseErrors(miss, grip, moved, quaternions.angle_between(poses.rotations, grid.base.rotations).max(axis=0))


def shortfalls(measured: PoseErrors, codes: Sequence[str], among: Sequence[int]) -> list[str]:
    """A phrase for each promise that some of these poses break."""
    promises = (
        (measured.miss, ON_TARGET, "the barrel misses in", 1, "°"),
        (measured.grip, ON_GRIP, "the support hand is off its grip in", 1000, " mm"),
        (measured.feet, PLANTED, "a foot moves in", 1000, " mm"),
    )
    phrases = []
    for values, allowed, what, scale, unit in promises:
        broken = [pose for pose in np.argsort(-values) if pose in among and values[pose] > allowed]
        misses = [f"{codes[pose]} ({values[pose] * scale:.1f}{unit})" for pose in broken]
        phrases += [f"{what} {first_few(misses, LISTED)}"] if broken else []
    return phrases

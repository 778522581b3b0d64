"""Two-bone IK on both legs at once. Each knee folds about its own hinge, so no blend can bend it backward."""

import numpy as np

from ..maths import quaternions
from ..maths.arrays import Floats
from ..maths.vectors import cross, length, unit
from ..model.body import STRAIGHTEST, Body, Limb
from ..model.pose import ModelPose
from .two_bone import joints_under, solve


class Legs:
    """Arrays hold both legs, left then right, on their second-last axis."""

    def __init__(self, body: Body, limbs: tuple[Limb, Limb], hinges: Floats) -> None:
        """`hinges` `(3, 2, 1)` are the knees' axes in their thighs' frames. A positive turn about one folds the leg."""
        self.thighs, self.shins, self.feet = (
            np.array([getattr(limb, part) for limb in limbs]) for part in ("upper", "lower", "end")
        )
        self._joints, self._parts = joints_under(body.skeleton, *self.thighs, *self.shins, *self.feet)
        self._hinges = hinges

    def solve(self, model: ModelPose, ankles: Floats, soles: Floats, poles: Floats) -> Floats:
        """The model-space rotations that put the feet at `ankles`, turned as `soles`, with knees toward `poles`."""
        hips, knees, feet = (model.positions.take(joints, axis=1) for joints in (self.thighs, self.shins, self.feet))
        upper, lower, line = knees - hips, feet - knees, ankles - hips
        hinge = quaternions.rotate(model.rotations.take(self.thighs, axis=1), self._hinges)
        way, longest = unit(line), np.maximum(length(feet - hips), STRAIGHTEST * (length(upper) + length(lower)))
        turns = solve(upper, lower, way * np.minimum(length(line), longest), cross(feet - hips, hinge), poles)
        tip = quaternions.multiply(soles, quaternions.inverse(model.rotations.take(self.feet, axis=1)))
        turns = np.concatenate([turns[:, 0], turns[:, 1], tip], axis=1).take(self._parts, axis=1)
        rotations = model.rotations.copy()
        rotations[:, self._joints] = quaternions.multiply(turns, rotations.take(self._joints, axis=1))
        return rotations

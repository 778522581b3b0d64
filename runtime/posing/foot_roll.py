"""A foot as a footprint and a tilt. While it rolls from heel to ball, its footprint does not move."""

import numpy as np

from ..maths import quaternions
from ..maths.angles import UP, turned, unwrap, yaw_of, yaw_rotation
from ..maths.arrays import Floats, clamp
from ..maths.vectors import cross, unit
from ..model.body import SIDES, Body
from ..model.pose import ModelPose
from .kinematics import point_on, to_model

CHANGEOVER = 0.004  # metres of height between heel and ball, over which the weight passes from one to the other


class FootRoll:
    """Arrays hold both feet, left then right, on their second-last axis."""

    def __init__(self, body: Body) -> None:
        joints, standing = body.humanoid.joints, to_model(body.skeleton, body.standing)
        self.joints = [joints[f"{side}_foot"] for side in SIDES]
        self._flat = standing.rotations[:, self.joints].astype(np.float32)
        ankles = standing.positions[:, self.joints]
        pivots = np.stack([self._pivots(body, standing, number) for number in range(2)], axis=2)
        self._arms = (pivots - ankles[:, None]).astype(np.float32)  # (3, heel and ball, 2 feet, 1), from the ankle
        self._heights = pivots[2].astype(np.float32)
        self._from_ball = self._arms[:2] - self._arms[:2, 1:]
        along = self._arms[:, 1] - self._arms[:, 0]
        along[1] -= 1e-6  # a foot of no length still points forward
        self._across = unit(cross(UP[:, None, None], along))

    def _pivots(self, body: Body, standing: ModelPose, number: int) -> Floats:
        """Heel and ball. A foot with a toe bone rolls about that joint."""
        sole, toe = body.soles[SIDES[number]], body.humanoid.joints.get(f"{SIDES[number]}_toe")
        heel, ball = (point_on(standing, self.joints[number], point) for point in (sole.heel, sole.ball))
        return np.stack([heel, ball if toe is None else standing.positions[:, toe]], axis=1)

    def measure(self, model: ModelPose) -> tuple[Floats, Floats, Floats, Floats]:
        """The place `(2, 2 feet, F)`, yaw, clearance above the floor and tilt `(4, 2 feet, F)` on each frame."""
        turn = quaternions.multiply(model.rotations[:, self.joints], quaternions.inverse(self._flat))
        # The axis across the foot gives a steady yaw, even while the toes point straight down.
        yaw = unwrap(yaw_of(quaternions.rotate(turn, self._across)) - yaw_of(self._across))
        yaw -= 360 * np.round(np.median(yaw, axis=-1, keepdims=True) / 360)
        tilt = quaternions.multiply(yaw_rotation(-yaw), turn)
        ankle, above = model.positions[:, self.joints], self._ankle_above(tilt)
        return ankle[:2] - turned(above[:2], yaw), yaw, ankle[2] - above[2], tilt

    def ankles(self, place: Floats, yaw: Floats, clearance: Floats, tilt: Floats) -> tuple[Floats, Floats]:
        """The way back: the foot joints' positions and model-space rotations."""
        above = self._ankle_above(tilt)
        position = np.concatenate([place + turned(above[:2], yaw), (clearance + above[2])[None]])
        return position, quaternions.multiply(yaw_rotation(yaw), quaternions.multiply(tilt, self._flat))

    def _ankle_above(self, tilt: Floats) -> Floats:
        """From the place to the ankle, for a foot at yaw 0 that touches the floor."""
        arms = quaternions.rotate(tilt[:, None], self._arms)
        ground, (over_heel, over_ball) = self._from_ball - arms[:2], self._heights - arms[2]
        on_ball = clamp((over_ball - over_heel) / (2 * CHANGEOVER) + 0.5, 0.0, 1.0)
        # A foot that is kicked upside down keeps to its ball, where a changeover would throw it two lengths.
        on_ball = np.maximum(on_ball, clamp(2 - 4 * tilt[0] ** 2, 0.0, 1.0))
        flat = ground[:, 0] + (ground[:, 1] - ground[:, 0]) * on_ball
        return np.concatenate([flat, np.maximum(over_heel, over_ball)[None]])

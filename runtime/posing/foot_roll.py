"""A foot as a footprint and a tilt. While it rolls from heel to ball, its footprint does not move."""

from dataclasses import dataclass

import numpy as np

from ..maths import quaternions
from ..maths.angles import turned, unwrap, yaw_of, yaw_rotation
from ..maths.arrays import Floats, Ints, clamp
from ..model.pose import ModelPose

CHANGEOVER = 0.004  # metres of height between heel and ball, over which the weight passes from one to the other


@dataclass(frozen=True, eq=False)
class FootRoll:
    """Arrays hold both feet, left then right, on their second-last axis. All are measured standing."""

    joints: Ints  # (2 feet,)
    flat: Floats  # (4, 2 feet, 1): model-space rotations
    arms: Floats  # (3, heel and ball, 2 feet, 1): from the ankle to each pivot
    heights: Floats  # (heel and ball, 2 feet, 1): of each pivot above the floor
    across: Floats  # (3, 2 feet, 1): the level axis about which a foot rolls
    toes: Ints  # (2 feet,), or empty
    toe_hinges: Floats  # (3, 2 feet, 1): that axis, in each toe's own frame

    def measure(self, model: ModelPose) -> tuple[Floats, Floats, Floats, Floats]:
        """The place `(2, 2 feet, F)`, yaw, clearance above the floor and tilt `(4, 2 feet, F)` on each frame."""
        turn = quaternions.multiply(model.rotations[:, self.joints], quaternions.inverse(self.flat))
        # The axis across the foot gives a steady yaw, even while the toes point straight down.
        yaw = unwrap(yaw_of(quaternions.rotate(turn, self.across)) - yaw_of(self.across))
        yaw -= 360 * np.round(np.median(yaw, axis=-1, keepdims=True) / 360)
        tilt = quaternions.multiply(yaw_rotation(-yaw), turn)
        ankle, above = model.positions[:, self.joints], self._ankle_above(tilt)
        return ankle[:2] - turned(above[:2], yaw), yaw, ankle[2] - above[2], tilt

    def ankles(self, place: Floats, yaw: Floats, clearance: Floats, tilt: Floats) -> tuple[Floats, Floats]:
        """The inverse of `measure`: the foot joints' positions and model-space rotations."""
        above = self._ankle_above(tilt)
        position = np.concatenate([place + turned(above[:2], yaw), (clearance + above[2])[None]])
        return position, quaternions.multiply(yaw_rotation(yaw), quaternions.multiply(tilt, self.flat))

    def _ankle_above(self, tilt: Floats) -> Floats:
        """From the place to the ankle, for a foot at yaw 0 that touches the floor."""
        arms = quaternions.rotate(tilt[:, None], self.arms)
        ground, (over_heel, over_ball) = self.arms[:2] - self.arms[:2, 1:] - arms[:2], self.heights - arms[2]
        on_ball = clamp((over_ball - over_heel) / (2 * CHANGEOVER) + 0.5, 0.0, 1.0)
        # A foot that is kicked upside down keeps to its ball, where a changeover would throw it two lengths.
        on_ball = np.maximum(on_ball, clamp(2 - 4 * tilt[0] ** 2, 0.0, 1.0))
        flat = ground[:, 0] + (ground[:, 1] - ground[:, 0]) * on_ball
        return np.concatenate([flat, np.maximum(over_heel, over_ball)[None]])

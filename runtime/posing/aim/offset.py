"""Plays aim grids over any number of poses. The grids give the look, and a last correction gives the precision."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...maths import quaternions
from ...maths.arrays import Floats, Number, anyone, weighted
from ...maths.vectors import TINY, unit
from ...model.aim_grid import Blending, Space
from ...model.body import ALONG, SIDES, Attachment, Side
from ...model.pose import ModelPose, Pose
from ..kinematics import local_rotations, to_model, turn_joints
from ..two_bone import reach
from .correction import ELBOW, KNEE, exact_turn, hold_grip, turn_to_point
from .joints import AimJoints
from .weights import axis_weights

ROTATION, POSITION, SHARE = slice(0, 4), slice(4, 7), -1  # rows of the tables of `PlayGrid`


@dataclass(frozen=True, eq=False)
class PlayGrid:
    """An aim grid as tables. Joints are those of `AimTables.joints`, J in all."""

    yaws: Floats  # pose `row * columns + column` aims at `yaws[column]` and `pitches[row]`
    pitches: Floats
    poses: Mapping[Space, Floats]  # (7, J, poses): each joint's additive rotation, then its shift
    sight: Mapping[Space, Floats]  # (4,): the head's place in the weapon hand's frame, and 1; zeros unless in ADS
    grip: Floats  # (8,): the support hand's rotation and position in that frame, and 1; zeros if it is free
    shares: Floats  # (J,): of the final correction
    pivot: int  # the joint that turns to aim at a point
    muzzle: Attachment
    has_muzzle: bool  # false if `muzzle` only stands for straight ahead
    side: Side | None  # the weapon hand


@dataclass(frozen=True, eq=False)
class AimTables:
    joints: AimJoints
    grids: tuple[PlayGrid, ...]
    moves_legs: bool  # some pose moves a leg, so the feet are planted again afterwards


class Aimer:
    """A body's grids, made ready to play. Call `apply`, then any of `sight`, `point_at` and `hold`.

    Everything is in the frame of the legs: the pose faces -Y, and yaw counts from there. `mix` is `(grids, N)`: each
    character's share of each grid. Two shares cross-fade, and shares that sum to under 1 fade the aim out.
    The pose is one of `self.body`, which has only the joints that matter. `joints.write` puts it back in the rig's.
    """

    def __init__(self, tables: AimTables, blending: Blending = "bilinear", space: Space = "mesh") -> None:
        self.grids, self.blending, self.space = tables.grids, blending, space
        self.joints, self.body, self._moves_legs = tables.joints, tables.joints.body, tables.moves_legs
        grids = tables.grids
        self._tables = [grid.poses[space].reshape(-1, grid.poses[space].shape[-1]) for grid in grids]
        self._shares = np.array([grid.shares for grid in grids]).T
        self._pivots = self._grouped([grid.pivot for grid in grids])

        # Grids on one joint add up to one muzzle, so that a cross-fade costs nothing more.
        carriers = self._grouped([grid.muzzle.joint for grid in grids])
        self._carriers, self._carried = np.array(list(carriers)), np.array(list(carriers.values()))
        barrels = np.array([quaternions.rotate(grid.muzzle.rotation, ALONG) for grid in grids], np.float32).T
        self._barrels = barrels[:, None] * self._carried
        self._muzzles = np.array([grid.muzzle.position for grid in grids], np.float32).T[:, None] * self._carried
        self._sights = self._by_side([grid.sight[space] for grid in grids])
        self._grips = self._by_side([grid.grip for grid in grids])

    def apply(self, pose: Pose, mix: Floats, yaw: Floats, pitch: Floats, correction: Number = 1.0) -> ModelPose:
        """Apply the grids to `pose`. `correction` runs from 0, what an engine shows, to 1, an exact barrel."""
        total = mix.sum(axis=0)
        mix = self._whole(mix, total)
        rotations, offsets = self.joints.split(pose)
        if not anyone(total):
            return self.joints.join(rotations, offsets)
        blended = sum(
            weighted(table, axis_weights(grid.yaws, grid.pitches, yaw, pitch, self.blending) * share)
            for grid, table, share in zip(self.grids, self._tables, mix, strict=True)
            if anyone(share)
        )
        parts = np.asarray(blended).reshape(7, -1, pose.count)
        turns, shifts = unit(parts[ROTATION]), parts[POSITION]
        if self.space == "local":
            local = quaternions.multiply(local_rotations(self.body.skeleton, rotations), turns)
            posed = to_model(self.body.skeleton, Pose(local, offsets))
            turns = quaternions.multiply(posed.rotations, quaternions.inverse(rotations))
        if np.count_nonzero(correction):
            turns = quaternions.multiply(self._corrections(rotations, turns, mix, yaw, pitch, correction), turns)
        if total.min() < 1 - 1e-6:
            fade = total.astype(np.float32)
            turns, shifts = quaternions.nlerp(quaternions.identity(1, 1), turns, fade), shifts * fade
        model = self.joints.join(quaternions.multiply(turns, rotations), offsets + shifts)
        if self._moves_legs:
            self._replant(model, self.joints.join(rotations, offsets))
        return model

    def sight(self, model: ModelPose, mix: Floats) -> None:
        """Bring sights back to the eye, in place. A blend of poses that have them there does not."""
        humanoid = self.body.humanoid
        for side, table in self._sights.items():
            sight = weighted(table, mix.astype(np.float32))
            place, share = sight[:SHARE], sight[SHARE]
            if anyone(share) and (arm := humanoid.arm(side)):
                hand, head = model.positions[:, arm.end], model.positions[:, humanoid.joints["head"]]
                astray = (head - hand) * share - quaternions.rotate(model.rotations[:, arm.end], place)
                # By the share again, so that a weapon that is still being raised is hardly pulled.
                reach(self.body.skeleton, model, arm, hand + astray * share, bend=ELBOW[:, None])

    def point_at(self, model: ModelPose, mix: Floats, point: Floats) -> None:
        """Send the barrel's own line through `point` `(3, N)`, in place."""
        for joint, members in self._pivots.items():
            pivot = model.positions[:, joint].copy()
            turn = turn_to_point(pivot, *self.ray(model, mix), point)
            turn = quaternions.nlerp(quaternions.identity(1), turn, weighted(members, mix))
            turn_joints(model, self.body.skeleton.subtree(joint), turn, pivot)

    def hold(self, model: ModelPose, mix: Floats) -> None:
        """Put support hands on their grips, in place. Do this last, after any kick. A free hand is left alone."""
        for side, table in self._grips.items():
            grip = weighted(table, mix.astype(np.float32))
            if anyone(held := grip[SHARE] > 0):
                rotation, position = unit(grip[ROTATION]), grip[POSITION] / np.maximum(grip[SHARE], TINY)
                hold_grip(self.body, model, side, (rotation, position), self._barrel(model.rotations, mix), held)

    def ray(self, model: ModelPose, mix: Floats) -> tuple[Floats, Floats]:
        """Where each muzzle is, and which way it points."""
        mix = self._whole(mix, mix.sum(axis=0))
        offsets = quaternions.rotate(model.rotations[:, self._carriers], weighted(self._muzzles, mix))
        origin = (model.positions[:, self._carriers] * weighted(self._carried, mix) + offsets).sum(axis=1)
        return origin, self._barrel(model.rotations, mix)

    def _whole(self, mix: Floats, total: Floats) -> Floats:
        """Shares that sum to 1. A character with none gets the first grid, which is then faded out."""
        whole = (mix / np.maximum(total, TINY)).astype(np.float32)
        whole[0] += total <= 0
        return whole

    def _barrel(self, rotations: Floats, mix: Floats) -> Floats:
        return unit(
            quaternions.rotate(rotations.take(self._carriers, axis=1), weighted(self._barrels, mix)).sum(axis=1)
        )

    def _corrections(
        self, rotations: Floats, turns: Floats, mix: Floats, yaw: Floats, pitch: Floats, weight: Number
    ) -> Floats:
        """Each joint's part of the turn that the grids leave undone."""
        given = unit((turns.take(self._carriers, axis=1) * weighted(self._carried, mix)).sum(axis=1))
        lacking = quaternions.multiply(exact_turn(self._barrel(rotations, mix), yaw, pitch), quaternions.inverse(given))
        shares = (weighted(self._shares, mix) * weight).astype(np.float32)
        parts = (lacking * np.copysign(1, lacking[0])).astype(np.float32)[:, None] * shares
        parts[0] += 1 - shares
        return unit(parts)

    def _replant(self, model: ModelPose, before: ModelPose) -> None:
        """A blend of poses with planted feet does not itself keep them planted."""
        for leg in self.body.humanoid.legs():
            reach(self.body.skeleton, model, leg, before.positions[:, leg.end], before.rotations[:, leg.end], KNEE)

    def _by_side(self, columns: Sequence[Floats]) -> dict[Side, Floats]:
        """For each weapon hand, a column a grid, which is zero for the other hand's grids."""
        tables = {side: np.array(columns).T * np.array([grid.side == side for grid in self.grids]) for side in SIDES}
        return {side: table for side, table in tables.items() if table.any()}

    @staticmethod
    def _grouped(joints: Sequence[int]) -> dict[int, Floats]:
        """For each joint named, 1 for the grids that name it."""
        return {joint: np.equal(joints, joint).astype(np.float32) for joint in dict.fromkeys(joints)}

"""How far the barrel is off between a grid's poses, when an engine blends them with no correction."""

from dataclasses import dataclass
from functools import reduce
from typing import Literal

import numpy as np

from ....runtime.maths import quaternions
from ....runtime.maths.angles import direction
from ....runtime.maths.arrays import Floats, weighted
from ....runtime.maths.vectors import angle_between, unit
from ....runtime.model.aim_grid import AimGrid, Blending, Space, pose_angles
from ....runtime.model.body import ALONG
from ....runtime.model.pose import Pose
from ....runtime.model.skeleton import Skeleton
from ....runtime.posing.aim.weights import aligned, axis_weights
from .layout import subdivided
from .settings import Engine

# "stacked" is local space with no averaging: each pose's share of its turn from rest is applied after the last one's.
Mixing = Space | Literal["stacked"]
ENGINE_BLENDS: dict[Engine, tuple[Blending, Mixing]] = {
    "unreal": ("triangulated", "mesh"),
    "unreal_grid": ("bilinear", "mesh"),
    "godot": ("triangulated", "stacked"),
    "unity": ("bilinear", "local"),
}
ENGINE_LABELS: dict[Engine, str] = {
    "unreal": "Unreal",
    "unreal_grid": "Unreal with Use Grid",
    "godot": "Godot",
    "unity": "Unity",
}
SAMPLES = 60  # along each axis at least, and always an even number in each cell, so that its middle is one
BATCH = 2048  # samples weighed at a time


@dataclass(frozen=True, eq=False)
class ErrorMap:
    yaws: Floats
    pitches: Floats
    errors: Floats  # (pitches, yaws), degrees

    @property
    def worst(self) -> float:
        return float(self.errors.max())

    @property
    def mean(self) -> float:
        return float(self.errors.mean())

    @property
    def worst_at(self) -> tuple[float, float]:
        row, column = np.unravel_index(self.errors.argmax(), self.errors.shape)
        return float(self.yaws[column]), float(self.pitches[row])


def error_map(
    skeleton: Skeleton, grid: AimGrid, blending: Blending, space: Mixing, over: Pose | None = None
) -> ErrorMap:
    """The barrel's error between the poses, with the grid applied to its base pose or to `over`.

    An engine may cut a cell along either diagonal, so a triangulated map shows the worse of the two.
    """
    yaws, pitches = _samples(grid.yaws), _samples(grid.pitches)
    line = skeleton.line_to(grid.muzzle.joint)
    table = _differences(grid, line, "mesh" if space == "mesh" else "local")
    under = (over or grid.base).rotations[:, line]
    if space == "mesh":
        under = _down_the_line(under)[:, -1:]
    elif space == "stacked":
        to_rest = quaternions.multiply(
            quaternions.inverse(grid.base.rotations[:, line]), skeleton.rest.rotations[:, line]
        )
        table, under = quaternions.multiply(quaternions.inverse(to_rest), table), quaternions.multiply(under, to_rest)
    barrel = quaternions.rotate(grid.muzzle.rotation.astype(float), ALONG)

    def misses(yaw: Floats, pitch: Floats, crossed: bool) -> Floats:
        weights = axis_weights(grid.yaws, grid.pitches, yaw, pitch, blending, crossed)
        turns = _stacked(table, weights) if space == "stacked" else unit(weighted(table, weights))
        parts = quaternions.multiply(turns, under) if space == "mesh" else quaternions.multiply(under, turns)
        pointing = quaternions.rotate(reduce(quaternions.multiply, parts.swapaxes(0, 1)), barrel)
        return angle_between(pointing, direction(yaw, pitch))

    angles = pose_angles(yaws, pitches)
    batches = np.array_split(angles, angles.shape[1] // BATCH + 1, axis=1)
    cuts = (False, True) if blending == "triangulated" else (False,)
    errors = np.max(
        [np.concatenate([misses(yaw, pitch, crossed) for yaw, pitch in batches]) for crossed in cuts], axis=0
    )
    return ErrorMap(yaws, pitches, errors.reshape(len(pitches), len(yaws)))


def engine_errors(skeleton: Skeleton, grid: AimGrid) -> dict[Engine, ErrorMap]:
    return {engine: error_map(skeleton, grid, *blend) for engine, blend in ENGINE_BLENDS.items()}


def _stacked(table: Floats, weights: Floats) -> Floats:
    """A triangle's three corners, in the order of the poses."""
    corners = np.sort(np.argpartition(-weights, min(2, len(weights) - 1), axis=0)[:3], axis=0)
    shares = np.take_along_axis(weights, corners, axis=0)
    turns = (quaternions.partial(table[:, :, corner], share) for corner, share in zip(corners, shares, strict=True))
    return reduce(quaternions.multiply, turns)


def _samples(axis: Floats) -> Floats:
    return subdivided(axis, 2 * max(-(-SAMPLES // (2 * max(len(axis) - 1, 1))), 2))


def _differences(grid: AimGrid, line: list[int], space: Space) -> Floats:
    """What an engine blends, `(4, joints, poses)`. In mesh space only the muzzle's own joint matters."""
    if space == "mesh":
        return aligned(grid.additive.rotations[:, line[-1:]].astype(float), len(grid.yaws))
    base = grid.base.rotations[:, line].astype(float)
    posed = quaternions.multiply(grid.additive.rotations[:, line], _down_the_line(base))
    posed[:, 1:] = quaternions.multiply(quaternions.inverse(posed[:, :-1]), posed[:, 1:])
    return aligned(quaternions.multiply(quaternions.inverse(base), posed), len(grid.yaws))


def _down_the_line(local: Floats) -> Floats:
    turns = local.copy()
    for joint in range(1, turns.shape[1]):
        turns[:, joint] = quaternions.multiply(turns[:, joint - 1], local[:, joint])
    return turns

"""Turns aim grids into the tables that `Aimer` plays, in both spaces."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..maths import quaternions
from ..maths.arrays import Floats
from ..maths.vectors import length
from ..model.aim_grid import AimGrid, Space
from ..model.body import Body
from ..posing.aim.joints import AimJoints
from ..posing.aim.offset import ROTATION, Aimer, AimTables, PlayGrid
from ..posing.aim.weights import aligned
from ..posing.kinematics import local_rotations
from .joints import aim_joints, leg_joints, upper_body

SPACES: tuple[Space, ...] = ("mesh", "local")
STILL_DEGREES = 0.01
STILL_METRES = 1e-5


def aim_tables(body: Body, grids: Sequence[AimGrid]) -> AimTables:
    driven = {joint for grid in grids for joint in _driven(body, grid)}
    moves_legs = not driven.isdisjoint(leg_joints(body))
    wanted = [*driven, *upper_body(body), *(joint for grid in grids for joint in (grid.muzzle.joint, *grid.chain))]
    wanted += leg_joints(body) if moves_legs else []
    joints = aim_joints(body, wanted, [(grid.muzzle.joint, grid.side) for grid in grids])
    played: list[PlayGrid] = []
    for grid in grids:
        grip = np.zeros(8, np.float32)
        if grid.grip:  # on the same side of the sphere as the grips that it is blended with
            others = (each.grip[ROTATION] for each in played if each.side == grid.side)
            sign = np.copysign(1, sum(other @ grid.grip.rotation for other in others))
            grip[:] = *grid.grip.rotation * sign, *grid.grip.position, 1
        unsighted = PlayGrid(
            grid.yaws,
            grid.pitches,
            poses={space: _poses(joints, grid, space) for space in SPACES},
            sight=dict.fromkeys(SPACES, np.zeros(4, np.float32)),
            grip=grip,
            shares=chain_shares(joints, grid.chain),
            pivot=joints.index[grid.chain[-1]],
            muzzle=joints.attachment(grid.muzzle),
            has_muzzle=grid.has_muzzle,
            side=grid.side,
        )
        alone = AimTables(joints, (unsighted,), moves_legs)
        played.append(replace(unsighted, sight={space: _sight(alone, grid, space) for space in SPACES}))
    return AimTables(joints, tuple(played), moves_legs)


def chain_shares(joints: AimJoints, chain: Sequence[int]) -> Floats:
    """Each joint's share of a turn that is spread evenly up a chain of the rig's joints."""
    shares = np.zeros(len(joints.joints), np.float32)
    for step, joint in enumerate(chain, 1):
        shares[joints.body.skeleton.subtree(joints.index[joint])] = step / len(chain)
    return shares


def _poses(joints: AimJoints, grid: AimGrid, space: Space) -> Floats:
    turns, skeleton = grid.additive.rotations[:, joints.joints], joints.body.skeleton
    if space == "local":
        base = joints.split(grid.base)[0]
        posed = local_rotations(skeleton, quaternions.multiply(turns, base))
        turns = quaternions.multiply(quaternions.inverse(local_rotations(skeleton, base)), posed)
    shifts = grid.additive.positions[:, joints.joints]
    shifts[:, joints.riders] = 0
    return np.concatenate([aligned(turns, len(grid.yaws)), shifts]).astype(np.float32)


def _sight(tables: AimTables, grid: AimGrid, space: Space) -> Floats:
    humanoid, level = tables.joints.body.humanoid, np.zeros(1, np.float32)
    if not (grid.ads and grid.side and "head" in humanoid.joints and (arm := humanoid.arm(grid.side))):
        return np.zeros(4, np.float32)
    model = Aimer(tables, space=space).apply(grid.base, np.ones((1, 1)), level, level, correction=0.0)
    gap = model.positions[:, humanoid.joints["head"], 0] - model.positions[:, arm.end, 0]
    return np.array([*quaternions.rotate(quaternions.inverse(model.rotations[:, arm.end, 0]), gap), 1], np.float32)


def _driven(body: Body, grid: AimGrid) -> list[int]:
    """The joints that some pose moves against their parents."""
    turns = grid.additive.rotations
    turned = quaternions.angle_between(turns, turns[:, np.maximum(body.skeleton.parents, 0)]) > STILL_DEGREES
    return np.flatnonzero((turned | (length(grid.additive.positions) > STILL_METRES)).any(axis=1)).tolist()

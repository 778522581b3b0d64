"""The mannequin's aim grids, and poses to play them over."""

from functools import cache

import numpy as np

from aimstride.addon.offline.aiming.settings import AimSettings
from aimstride.addon.offline.aiming.solve import solve_grid
from aimstride.addon.offline.mannequin.holds import hold_pose
from aimstride.addon.offline.mannequin.skeleton import mannequin_body, mannequin_eye
from aimstride.runtime.maths import quaternions
from aimstride.runtime.posing.kinematics import apply_additive, to_local, to_model, turn_joints
from tests.mannequin import mannequin_muzzle
from tests.oracles import aim_blending as oracle

BODY = mannequin_body()
SKELETON, JOINTS = BODY.skeleton, BODY.humanoid.joints


def solved(hold="rifle", ads=False, base=None, **settings):
    settings = AimSettings(**{"hands": "two", "stance": "ads" if ads else "hip"} | settings)
    return solve_grid(BODY, base or hold_pose(hold, ads), settings, mannequin_muzzle(hold))


grid = cache(solved)


def poses_of(grid):
    return apply_additive(SKELETON, grid.base, grid.additive)


def bent(pose, joint, axis, degrees):
    """A copy, with the joint and all below it turned about an axis of character space."""
    model = to_model(SKELETON, pose)
    turn = quaternions.about(np.array(axis, float), np.broadcast_to(degrees, pose.count))
    turn_joints(model, SKELETON.subtree(joint), turn, model.positions[:, joint].copy())
    return to_local(SKELETON, model)


def miss(grid, pose, column, yaw, pitch):
    barrel = oracle.ray(oracle.world(SKELETON, pose, column), grid.muzzle)[1]
    return oracle.degrees_between(barrel, oracle.direction(yaw, pitch))


def eye_gap(grid, pose, column):
    """From the barrel's line to the eye, turned a right angle about that line, in the weapon's frame."""
    world = oracle.world(SKELETON, pose, column)
    muzzle, barrel = oracle.ray(world, grid.muzzle)
    return world[grid.muzzle.joint][:3, :3].T @ np.cross(oracle.ray(world, mannequin_eye())[0] - muzzle, barrel)


def offset(pose, column, role, within):
    """Where one joint is in the frame of another."""
    world = oracle.world(SKELETON, pose, column)
    return np.linalg.solve(world[JOINTS[within]], world[JOINTS[role]][:, 3])[:3]


def grip_gap(grid, pose, column):
    return np.linalg.norm(
        offset(pose, column, "left_hand", "right_hand") - offset(grid.base, 0, "left_hand", "right_hand")
    )


def elbow_hinge(pose, column, side):
    """The axis that the elbow bends about, in the upper arm's frame. A flip reverses it."""
    axis = np.cross(
        offset(pose, column, f"{side}_forearm", f"{side}_upper_arm"),
        offset(pose, column, f"{side}_hand", f"{side}_upper_arm"),
    )
    return axis / np.linalg.norm(axis)

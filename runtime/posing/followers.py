"""Joints that move with a limb, but that the rig hangs elsewhere: helper bones, and hands or feet under the root.

Blending and posing are done on `rehung(body)`, where each hangs from the joint that it moves with, its leader.
`to_leaders` takes a pose there, and `to_parents` brings it back. Joints have the same numbers in both.
"""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..maths import quaternions
from ..maths.vectors import unit
from ..model.aim_grid import AimGrid
from ..model.body import Body
from ..model.clip import Clip
from ..model.pose import Pose
from ..model.skeleton import Skeleton
from .kinematics import apply_additive, make_additive, to_model


def to_leaders(body: Body, pose: Pose) -> Pose:
    """From the rig's hierarchy to that of `rehung(body)`, with helper bones at their offsets."""
    result = _reparented(pose, body.skeleton, body.leader_hierarchy)
    for follower in body.followers:
        result.positions[:, follower.joint] = follower.position[:, None]
        if follower.rotation is not None:
            result.rotations[:, follower.joint] = follower.rotation[:, None]
    return result


def to_parents(body: Body, pose: Pose) -> Pose:
    """Take a pose from the hierarchy of `rehung(body)` to the rig's."""
    return _reparented(pose, body.leader_hierarchy, body.skeleton)


def rehung(body: Body) -> Body:
    """The body with every such joint hung from its leader. Where it has none, the body itself."""
    return body if body.leader_hierarchy is body.skeleton else _rehung(body)


def rehung_clip(body: Body, clip: Clip) -> Clip:
    return replace(clip, pose=to_leaders(body, clip.pose))


def rehung_grid(body: Body, grid: AimGrid) -> AimGrid:
    poses = apply_additive(body.skeleton, grid.base, grid.additive)
    base = to_leaders(body, grid.base)
    return replace(grid, base=base, additive=make_additive(body.leader_hierarchy, to_leaders(body, poses), base))


@lru_cache(maxsize=8)
def _rehung(body: Body) -> Body:
    skeleton = replace(body.leader_hierarchy, rest=to_leaders(body, body.skeleton.rest))
    return replace(body, skeleton=skeleton, standing=to_leaders(body, body.standing), followers=())


def _reparented(pose: Pose, source: Skeleton, target: Skeleton) -> Pose:
    """The same pose in model space, under other parents."""
    if source is target:
        return pose
    model, result = to_model(source, pose), pose.copy()
    joints = np.flatnonzero(source.parents != target.parents)
    parents = target.parents[joints]
    undo = quaternions.inverse(model.rotations[:, parents])
    result.rotations[:, joints] = unit(quaternions.multiply(undo, model.rotations[:, joints]))
    result.positions[:, joints] = quaternions.rotate(undo, model.positions[:, joints] - model.positions[:, parents])
    return result

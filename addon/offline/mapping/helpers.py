"""Finds helper bones, such as Unreal's `ik_foot_l`: they lie on a hand or foot, but do not hang from it."""

from collections.abc import Sequence

import numpy as np

from ....runtime.maths import quaternions
from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import length, unit
from ....runtime.model.body import Body, Follower
from ....runtime.model.pose import ModelPose
from ....runtime.model.skeleton import OBJECT
from .bones import Bones

NEAR = 0.012  # leg lengths from its leader: 1 cm on a person
SAME_TURN = 3.0  # degrees by which a helper that turns with its leader may stray
STILL = 1e-4  # leg lengths


def find_helpers(bones: Bones, body: Body, scale: float) -> tuple[Follower, ...]:
    """The bones that only follow a hand or a foot, such as IK targets. `scale` is metres a unit of `bones`."""
    leaders = [joint for part in ("hand", "foot", "toe") for joint in body.humanoid.either(part)]
    leg = body.leg_length / scale
    found = []
    for joint in _candidates(bones, body, leaders, NEAR * leg):
        for leader in leaders:
            if shown := _frames_on(bones, joint, leader, leg):
                rotation, position = _offset(ModelPose.joined(shown), joint, leader)
                found.append(Follower(joint, leader, (position * scale).astype(np.float32), rotation))
                break
    return tuple(found)


def _candidates(bones: Bones, body: Body, leaders: Sequence[int], near: float) -> list[int]:
    """Bones that carry no part of the body, and are either outside it or on a leader of another limb at rest."""
    skeleton, humanoid = body.leader_hierarchy, body.humanoid
    parts = {*humanoid.spine, *(joint for role, joint in humanoid.joints.items() if role != "root")}
    bearing = {OBJECT, *(above for joint in parts for above in skeleton.line_to(joint))}
    found = []
    for joint in sorted(set(range(len(skeleton))) - bearing) if leaders else ():
        above = parts.intersection(skeleton.ancestors(joint))
        on = [leader for leader in leaders if bones.distance(joint, leader) < near] if above else []
        if not above or (on and not any(_limb_of(body, leader) & above for leader in on)):
            found.append(joint)
    return found


def _limb_of(body: Body, end: int) -> set[int]:
    """The mapped joints of the arm or leg that has this hand, foot or toe."""
    joints = body.humanoid.joints
    side, _, part = next(role for role, joint in joints.items() if joint == end).partition("_")
    parts = ("upper_arm", "forearm", "hand") if part == "hand" else ("thigh", "shin", "foot", "toe")
    return {joints[role] for each in parts if (role := f"{side}_{each}") in joints}


def _frames_on(bones: Bones, joint: int, leader: int, leg: float) -> list[ModelPose]:
    """The clips in which the joint lies on the leader, or none if some clip says that it is no helper.

    A clip that never moves the joint may just not key it, so that counts for nothing where another clip does.
    """
    on: list[ModelPose] = []
    off: list[ModelPose] = []
    for clip in bones.clips or [bones.rest]:
        near = length(clip.positions[:, joint] - clip.positions[:, leader]).max() < NEAR * leg
        (on if near else off).append(clip)
    if not (on and off):
        return on
    top = max(set(bones.skeleton.ancestors(joint)) & set(bones.skeleton.ancestors(leader)))
    rest = _positions_in(bones.rest, joint, top)

    def keyed(clip: ModelPose) -> bool:
        return bool(length(_positions_in(clip, joint, top) - rest).max() > STILL * leg)

    return on if any(map(keyed, on)) and not any(map(keyed, off)) else []


def _positions_in(model: ModelPose, joint: int, frame: int) -> Floats:
    gap = model.positions[:, joint] - model.positions[:, frame]
    return quaternions.rotate(quaternions.inverse(model.rotations[:, frame]), gap)


def _offset(model: ModelPose, joint: int, leader: int) -> tuple[Floats | None, Floats]:
    """The usual rotation and position in the leader's frame. No rotation for a joint that turns by itself."""
    turns = quaternions.multiply(quaternions.inverse(model.rotations[:, leader]), model.rotations[:, joint])
    usual = unit(np.median(turns * np.copysign(1, turns[:, 0] @ turns), axis=1))
    rigid = quaternions.angle_between(turns, usual[:, None]).max() < SAME_TURN
    return usual.astype(np.float32) if rigid else None, np.median(_positions_in(model, joint, leader), axis=1)

"""The weapon's kick in the hands."""

import numpy as np

from ..maths import quaternions
from ..maths.angles import UP
from ..maths.arrays import Floats
from ..maths.vectors import cross, length, unit
from ..model.body import Attachment, Body, Limb, Side
from ..model.pose import ModelPose
from .kinematics import ray_of, turn_joints
from .two_bone import reach

PITCH = 2  # its row in a kick
MAX_LEAN = 12.0  # degrees; a short spine cannot take a long push


def apply_kick(body: Body, model: ModelPose, kick: Floats, muzzle: Attachment, side: Side | None = "right") -> None:
    """Push the weapon back and up, in place. Call it on the pose that already aims, and `hold_grip` after it.

    `kick` is `(4, N)`: metres back, metres up, degrees of pitch, and metres back at the shoulders.
    """
    kicked = np.flatnonzero(kick.any(axis=0))
    if not len(kicked):
        return
    part = model if len(kicked) == model.count else model.take(kicked)
    _kick(body, part, kick[:, kicked].astype(model.positions.dtype), muzzle, side)
    if part is not model:
        model.put(kicked, part)


def _kick(body: Body, model: ModelPose, kick: Floats, muzzle: Attachment, side: Side | None) -> None:
    back, up, pitch, shoulders = kick
    barrel = ray_of(model, muzzle)[1]
    right = _right_of(barrel, body, model)
    turn = quaternions.about(right, pitch)
    push = cross(right, barrel) * up - barrel * back
    arm = body.humanoid.arm(side) if side else None
    if arm is None:  # a turret: the part that carries the muzzle kicks by itself
        _move(body, model, muzzle.joint, turn, model.positions[:, muzzle.joint].copy(), push)
        return
    pivot, ends = model.positions[:, arm.end].copy(), [arm.end, *_loose_weapon(body, arm, muzzle)]
    places = [pivot + push + quaternions.rotate(turn, model.positions[:, end] - pivot) for end in ends]
    rotations = [quaternions.multiply(turn, model.rotations[:, end]) for end in ends]
    _lean(body, model, arm, barrel, shoulders)
    reach(body.skeleton, model, arm, places[0], rotations[0], bend=-UP[:, None])
    for weapon in ends[1:]:
        at = model.positions[:, weapon].copy()
        change = quaternions.multiply(rotations[1], quaternions.inverse(model.rotations[:, weapon]))
        _move(body, model, weapon, change, at, places[1] - at)


def _right_of(barrel: Floats, body: Body, model: ModelPose) -> Floats:
    """Level and across the barrel. Near the vertical the barrel cannot tell, so the shoulders do."""
    level = cross(barrel, UP)
    left, right = body.humanoid.arm("left"), body.humanoid.arm("right")
    if left is None or right is None:
        return unit(level)
    across = unit(model.positions[:, right.upper] - model.positions[:, left.upper])
    across = cross(barrel, cross(across, barrel))
    trust = np.clip(length(level) * 8 - 1, 0, 1)  # 0 within 7° of the vertical, 1 beyond 14°
    return unit(unit(level) * trust + across * (1 - trust))


def _loose_weapon(body: Body, arm: Limb, muzzle: Attachment) -> list[int]:
    """A weapon bone that does not hang from the hand has to be moved along with it."""
    carried = muzzle.joint in body.skeleton.subtree(arm.end)
    return [] if carried or muzzle.joint in body.skeleton.ancestors(arm.end) else [muzzle.joint]


def _lean(body: Body, model: ModelPose, arm: Limb, barrel: Floats, distance: Floats) -> None:
    """Turn the upper spine so that the weapon's shoulder goes back, while the head keeps looking ahead."""
    spine, joints = body.humanoid.spine, body.humanoid.joints
    if not spine:
        return
    joint = spine[(len(spine) - 1) // 2]
    pivot = model.positions[:, joint].copy()
    lever = model.positions[:, arm.upper] - pivot
    turn = np.degrees(cross(barrel, lever) * distance / np.maximum(length(lever), 0.01) ** 2)
    lean = quaternions.about(unit(turn), np.minimum(length(turn), MAX_LEAN))
    turn_joints(model, body.skeleton.subtree(joint), lean, pivot)
    if (neck := joints.get("neck", joints.get("head"))) is not None and neck not in body.skeleton.ancestors(arm.end):
        turn_joints(model, body.skeleton.subtree(neck), quaternions.inverse(lean), model.positions[:, neck].copy())


def _move(body: Body, model: ModelPose, joint: int, turn: Floats, pivot: Floats, shift: Floats) -> None:
    joints = body.skeleton.subtree(joint)
    turn_joints(model, joints, turn, pivot)
    model.positions[:, joints] += shift[:, None]

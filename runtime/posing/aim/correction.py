"""What makes an aim exact: the last turn of the barrel, and the support hand on its grip."""

import numpy as np

from ...maths import quaternions
from ...maths.angles import FORWARD, aim_rotation
from ...maths.arrays import Bools, Floats, anyone
from ...maths.vectors import dot, length, unit
from ...model.body import Body, Limb, Side, other
from ...model.pose import ModelPose
from ..fabrik import fabrik
from ..kinematics import turn_joints
from ..two_bone import reach

ELBOW = np.array([0, 0.7, -0.7], np.float32)  # back and down: where a dead straight arm bends
KNEE = FORWARD[:, None]  # and a dead straight leg
SHOULDER_GIVE = 0.06  # of the arm's length: how far the collar bone may follow a grip that is out of reach
WEAPON_GIVE = 0.5  # of the arm's length: how far the weapon may then be drawn in
ON_GRIP = 1e-4  # metres


def exact_turn(barrel: Floats, yaw: Floats, pitch: Floats) -> Floats:
    """The turn that takes a barrel to the aim, and keeps whatever cant the animation gives it."""
    return quaternions.multiply(aim_rotation(yaw, pitch), quaternions.between(barrel, FORWARD[:, None]))


def turn_to_point(pivot: Floats, muzzle: Floats, barrel: Floats, point: Floats) -> Floats:
    """The turn about `pivot` that sends the barrel's line through `point`, although the muzzle moves with it.

    It takes the spot on that line which is as far from the pivot as the point is, and swings it onto the point.
    """
    arm, wanted = muzzle - pivot, point - pivot
    nearest = arm - barrel * dot(arm, barrel)
    ahead = np.sqrt(np.maximum(dot(wanted, wanted) - dot(nearest, nearest), 0))
    return quaternions.between(nearest + barrel * ahead, wanted)


def hold_grip(
    body: Body, model: ModelPose, side: Side, grip: tuple[Floats, Floats], barrel: Floats, held: Bools | bool = True
) -> None:
    """Put the other hand on `grip`, a rotation and a position in the frame of the weapon hand on `side`. In place.

    If the arm is too short, FABRIK brings its shoulder forward, and then the weapon slides back along its own barrel.
    """
    arm, support = body.humanoid.arm(side), body.humanoid.arm(other(side))
    if arm is None or support is None:
        return
    hand = model.rotations[:, arm.end]
    rotation = quaternions.multiply(hand, grip[0])
    target = model.positions[:, arm.end] + quaternions.rotate(hand, grip[1])
    shoulder, elbow, wrist = (model.positions[:, joint] for joint in (support.upper, support.lower, support.end))
    span = length(elbow - shoulder) + length(wrist - elbow)
    rotation, target = np.where(held, rotation, model.rotations[:, support.end]), np.where(held, target, wrist)

    if anyone(length(target - shoulder) > span + ON_GRIP):
        _lean_shoulder(body, model, other(side), support, target, span)
        slide = barrel * _slide_to_reach(target - model.positions[:, support.upper], barrel, span)
        reach(body.skeleton, model, arm, model.positions[:, arm.end] - slide, bend=ELBOW[:, None])
        target = target - slide
    reach(body.skeleton, model, support, target, rotation, bend=ELBOW[:, None])


def _lean_shoulder(body: Body, model: ModelPose, side: Side, arm: Limb, target: Floats, span: Floats) -> None:
    collar = body.humanoid.joints.get(f"{side}_shoulder")
    if collar is None:
        return
    root, shoulder = model.positions[:, collar].copy(), model.positions[:, arm.upper]
    line = unit(target - shoulder)
    lacking = np.clip(length(target - shoulder) - span, 0, SHOULDER_GIVE * span)
    stretched = np.stack([root, shoulder, shoulder + line * span], axis=1)
    leaned = fabrik(stretched, shoulder + line * (span + lacking))[:, 1]
    turn_joints(model, body.skeleton.subtree(collar), quaternions.between(shoulder - root, leaned - root), root)


def _slide_to_reach(gap: Floats, barrel: Floats, span: Floats) -> Floats:
    """How far back along the barrel a grip at `gap` from the shoulder must come to be within `span`."""
    along = dot(gap, barrel)
    allowed = np.sqrt(np.maximum(span * span - dot(gap, gap) + along * along, 0))
    return np.clip(along - allowed, 0, WEAPON_GIVE * span)

"""Moves the pelvis, spine and head of a model-space pose, in place. Every argument has a column a frame."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from ....runtime.maths import quaternions
from ....runtime.maths.angles import FORWARD, yaw_rotation
from ....runtime.maths.arrays import Floats, Number
from ....runtime.maths.vectors import TINY, length, unit
from ....runtime.model.body import Limb, Side
from ....runtime.model.pose import ModelPose
from ....runtime.posing.kinematics import turn_joints
from ....runtime.posing.two_bone import reach
from ..maths.rotations import pitch_rotation
from .anatomy import Anatomy

PELVIS_SHARE = 0.6  # of a lean; the spine bends by the rest
EASED_REACH = (0.88, 0.98)  # of an arm's length: where its straightening slows, and ends. A straight elbow snaps.


def tilt(yaw: Number = 0.0, forward: Number = 0.0, right: Number = 0.0) -> Floats:
    """Turn by `yaw`, then tip toward the character's front and right, in degrees. Always `(4, N)`."""
    yaws, forwards, rights = np.atleast_1d(yaw, forward, right)
    tip = quaternions.multiply(pitch_rotation(-forwards), quaternions.about(FORWARD, rights))
    return quaternions.multiply(tip, yaw_rotation(yaws))


def turn_joint(anatomy: Anatomy, model: ModelPose, joint: int, turn: Floats) -> None:
    turn_joints(model, anatomy.body.skeleton.subtree(joint), turn, model.positions[:, joint].copy())


def move_pelvis(anatomy: Anatomy, model: ModelPose, offset: Floats, turn: Floats | None = None) -> None:
    """Carry the whole body, turning it about the middle of the hip joints."""
    if turn is not None:
        turn_joints(model, anatomy.carried, turn, anatomy.hip_centre(model))
    model.positions[:, anatomy.carried] += offset[:, None]


def bend_spine(anatomy: Anatomy, model: ModelPose, turn: Floats) -> None:
    """Turn the chest, with each spine joint taking an equal share."""
    share = quaternions.partial(turn, 1 / max(len(anatomy.spine), 1))
    for joint in anatomy.spine:
        turn_joint(anatomy, model, joint, share)


def carry(anatomy: Anatomy, model: ModelPose, offset: Floats, pelvis: Floats, chest: Floats) -> None:
    """Turn the pelvis and the chest each by its own turn, with the spine taking up the difference."""
    move_pelvis(anatomy, model, offset, pelvis)
    bend_spine(anatomy, model, quaternions.multiply(chest, quaternions.inverse(pelvis)))


def ride(anatomy: Anatomy, model: ModelPose, turn: Floats) -> None:
    """Turn the chest, with the head and the hands, about the lowest spine joint. With no spine, nothing turns."""
    if anatomy.spine:
        turn_joint(anatomy, model, anatomy.spine[0], turn)


def turn_head(anatomy: Anatomy, model: ModelPose, turn: Floats) -> None:
    roles = anatomy.body.humanoid.joints
    joints = [roles[role] for role in ("neck", "head") if role in roles]
    for joint in joints:
        turn_joint(anatomy, model, joint, quaternions.partial(turn, 1 / len(joints)))


@contextmanager
def steadied(anatomy: Anatomy, model: ModelPose, hands: tuple[Side, ...]) -> Iterator[None]:
    """After the block has moved the trunk, restore the head's rotation, and these hands' offset from the head."""
    humanoid, before = anatomy.body.humanoid, model.copy()
    yield
    anchor = humanoid.joints.get("head", (anatomy.hips, *anatomy.spine)[-1])
    turn_head(
        anatomy,
        model,
        quaternions.multiply(before.rotations[:, anchor], quaternions.inverse(model.rotations[:, anchor])),
    )
    moved = model.positions[:, anchor] - before.positions[:, anchor]
    arms = [arm for side in hands if (arm := humanoid.arm(side))]
    for arm in arms:  # where one hand falls short, the other comes back with it, so that a grip holds
        span = before.positions[:, arm.end] + moved - model.positions[:, arm.upper]
        moved[:2] -= _beyond_reach(before, arm, span)[:2]  # level, so that the sights stay before the eye
    for arm in arms:
        reach(anatomy.body.skeleton, model, arm, before.positions[:, arm.end] + moved, before.rotations[:, arm.end])


def _beyond_reach(model: ModelPose, arm: Limb, span: Floats) -> Floats:
    """The part of `span`, from shoulder to wrist, that the arm gives up. It gives up none of the reach that it has."""
    shoulder, elbow, wrist = (model.positions[:, joint] for joint in (arm.upper, arm.lower, arm.end))
    easy, most = (share * (length(elbow - shoulder) + length(wrist - elbow)) for share in EASED_REACH)
    easy = np.maximum(easy, length(wrist - shoulder))
    room, over = np.maximum(most - easy, TINY), np.maximum(length(span) - easy, 0)
    return unit(span) * (over - room * np.tanh(over / room))

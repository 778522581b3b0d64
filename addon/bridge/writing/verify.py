"""Measures what was written against what Blender makes of it."""

from dataclasses import dataclass

import bpy
import numpy as np

from ....runtime.errors import AimstrideError
from ....runtime.maths import quaternions
from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import length
from ....runtime.model.body import SIDES
from ....runtime.model.clip import Clip
from ....runtime.model.pose import Pose
from ....runtime.posing.kinematics import to_model
from ..actions.curves import clip_range, rig_actions
from ..reading.clips import ClipReader
from ..rig.rig import Rig
from .mechanism import Mechanism
from .posing import mapped_joints

# How far a joint may be out before a rig is refused: as a share of a leg's length, and in degrees.
_ENDS = (0.006, 1.0)
_OTHERS = (0.03, 5.0)
_LIMB_MIDDLES = (0.08, 180.0)  # IK chooses their twist
_SAME = (0.001, 0.1)  # between two copies of a clip


@dataclass(frozen=True, eq=False)
class Mismatch:
    """Each joint's worst error over the frames."""

    metres: Floats
    degrees: Floats


def mismatch(rig: Rig, wanted: Pose, got: Pose) -> Mismatch:
    a, b = to_model(rig.body.skeleton, wanted), to_model(rig.body.skeleton, got)
    turns = quaternions.angle_between(a.rotations.astype(float), b.rotations.astype(float))
    return Mismatch(length(a.positions - b.positions).max(axis=1), turns.max(axis=1))


def holds_clip(rig: Rig, action: bpy.types.Action, clip: Clip) -> bool:
    """Whether the action plays this motion on the rig, and no more."""
    if action not in rig_actions(rig.object):
        return False
    first, last = clip_range(action, rig.object)
    if abs(last - first - clip.duration * rig.rate) >= 1:
        return False
    with ClipReader(rig) as reader:
        found = mismatch(rig, clip.pose, reader.poses(action, first + clip.times * rig.rate))
    return bool(found.metres.max() < _SAME[0] * rig.body.leg_length and found.degrees.max() < _SAME[1])


def require_match(rig: Rig, mechanism: Mechanism, wanted: Pose, got: Pose, what: str) -> None:
    found = mismatch(rig, wanted, got)
    limits = _limits(rig, mechanism)
    over = (found.metres > limits[:, 0] * rig.body.leg_length) | (found.degrees > limits[:, 1])
    if over.any():
        joint = int(np.argmax(over))
        raise AimstrideError(
            f'{what} cannot be put on "{rig.object.name}": its constraints or drivers leave bone '
            f'"{rig.body.skeleton.names[joint] or rig.object.name}" {found.metres[joint] * 100:.1f} cm and '
            f"{found.degrees[joint]:.1f}° from where it should be. Name the control that moves that bone in "
            "rig.controls, mute the constraint that holds it, or use a copy of the rig without constraints."
        )


def _limits(rig: Rig, mechanism: Mechanism) -> Floats:
    """The error allowed for each joint. Twist bones, pistons and the like may go where their constraints put them."""
    rows, humanoid = rig.binding.joint_rows, rig.body.humanoid
    limits = np.full((len(rows), 2), np.inf)
    if len(rows) == len(rig.binding.names):
        limits[[mechanism.deforms[row] and not _is_helper(rig, mechanism, row) for row in rows]] = _OTHERS
    limits[[0, *mapped_joints(rig)]] = _OTHERS
    for side in SIDES:
        for parts, limit in ((("upper_arm", "forearm", "thigh", "shin"), _LIMB_MIDDLES), (("hand", "foot"), _ENDS)):
            limits[[humanoid.joints[role] for part in parts if (role := f"{side}_{part}") in humanoid.joints]] = limit
    return limits


def _is_helper(rig: Rig, mechanism: Mechanism, row: int) -> bool:
    obeyed = any(row in (each.target, each.pole) for own in mechanism.constraints for each in own)
    return obeyed or bool(rig.object.pose.bones[row - 1].constraints)  # type: ignore[union-attr]

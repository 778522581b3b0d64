"""An aim offset: poses at known angles, as differences from one base pose."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..maths.arrays import Floats
from .body import Attachment, Side
from .pose import AdditivePose, Pose

Blending = Literal["bilinear", "triangulated"]
Space = Literal["mesh", "local"]  # in which an additive pose is applied


@dataclass(frozen=True, eq=False)
class AimGrid:
    """Pose `row * columns + column` aims at `yaws[column]`, `pitches[row]`. So the lower left comes first."""

    yaws: Floats  # (columns,), rising
    pitches: Floats  # (rows,), rising
    base: Pose  # one column: the additive reference. It differs from the centre pose if its barrel is crooked.
    additive: AdditivePose  # a column a pose
    muzzle: Attachment
    chain: tuple[int, ...]  # the joints that share the final correction, from the lowest up
    side: Side | None = "right"  # the hand that holds the weapon; None on a turret
    grip: Attachment | None = None  # the other hand, in the weapon hand's frame; None if it is free
    clips: tuple[str, ...] = ()  # each pose's action; all the same for a strip, and empty if never written
    frames: tuple[int, ...] = ()  # each pose's frame within its action, counted from 0
    base_clip: str = ""  # the action that holds the base pose
    base_time: float = 0.0  # seconds into it
    ads: bool = False  # down the sights
    has_muzzle: bool = False  # else `muzzle` only stands for straight ahead from the hand

    def __post_init__(self) -> None:
        if any(axis.ndim != 1 or not len(axis) or not np.all(np.diff(axis) > 0) for axis in (self.yaws, self.pitches)):
            raise ValueError("an aim grid's yaws and pitches must rise")
        joints = self.base.rotations.shape[1]
        if self.base.count != 1 or self.additive.rotations.shape[1:] != (joints, len(self)):
            raise ValueError("an aim grid needs one base pose, and one additive pose for each yaw and pitch")
        named = [self.muzzle.joint, *self.chain, *([self.grip.joint] if self.grip else [])]
        if not self.chain or not all(0 <= joint < joints for joint in named):
            raise ValueError("an aim grid's muzzle, grip and chain must be joints of its base pose")

    def __len__(self) -> int:
        return len(self.yaws) * len(self.pitches)

    @property
    def angles(self) -> Floats:
        """Each pose's yaw and pitch, `(2, poses)`."""
        return pose_angles(self.yaws, self.pitches)


def pose_angles(yaws: Floats, pitches: Floats) -> Floats:
    return np.array([np.tile(yaws, len(pitches)), np.repeat(pitches, len(yaws))])

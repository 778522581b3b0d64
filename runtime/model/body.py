"""A skeleton together with what its joints are."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from ..maths.arrays import Floats
from .pose import Pose
from .skeleton import Skeleton

Side = Literal["left", "right"]
SIDES: tuple[Side, Side] = ("left", "right")
LIMB_PARTS = ("shoulder", "upper_arm", "forearm", "hand", "thigh", "shin", "foot", "toe")
ROLES = ("root", "hips", "neck", "head", *(f"{side}_{part}" for side in SIDES for part in LIMB_PARTS))
ALONG = np.array([0, 1, 0], np.float32)  # the way that an attachment points, in its own frame
REFERENCE_LEG = 0.85  # metres: lengths and speeds are given for a person with such a leg, and scale with the body
STRAIGHTEST = 0.99  # of its length: a leg is not stretched past this, unless its clip is


def other(side: Side) -> Side:
    return "right" if side == "left" else "left"


@dataclass(frozen=True, slots=True)
class Limb:
    """An arm or a leg. Twist bones may lie between these joints, and `end` may hang from the root instead."""

    upper: int
    lower: int
    end: int


@dataclass(frozen=True, slots=True, eq=False)
class Sole:
    """The ends of a foot's underside, `(3,)` each, in the foot joint's frame. Standing, both are on the floor."""

    heel: Floats
    ball: Floats


@dataclass(frozen=True, slots=True, eq=False)
class Follower:
    """A helper bone that stays on a hand or foot, its leader, without hanging from it."""

    joint: int
    leader: int
    position: Floats  # (3,), in the leader's frame
    rotation: Floats | None = None  # (4,), likewise; None if it turns by itself


@dataclass(frozen=True, eq=False)
class HumanoidMap:
    """Which joint plays which role. Any role may be missing."""

    joints: Mapping[str, int]  # by a name in ROLES; "root" is a bone above the hips that stays on the ground
    spine: tuple[int, ...] = ()  # from above the hips up to the chest
    reasons: Mapping[str, str] = field(default_factory=dict)  # why each guess was made, for the panel
    upright: bool = True  # built like a person. An animal or a machine is not, though its feet may be named.

    def arm(self, side: Side) -> Limb | None:
        return self._limb(side, "upper_arm", "forearm", "hand")

    def leg(self, side: Side) -> Limb | None:
        return self._limb(side, "thigh", "shin", "foot")

    def legs(self) -> list[Limb]:
        """The legs that have all three joints, left first."""
        return [leg for side in SIDES if (leg := self.leg(side))]

    def either(self, part: str) -> list[int]:
        """The joints that play a limb's part on either side, left first."""
        return [self.joints[role] for side in SIDES if (role := f"{side}_{part}") in self.joints]

    def _limb(self, side: Side, *parts: str) -> Limb | None:
        roles = [f"{side}_{part}" for part in parts]
        return Limb(*(self.joints[role] for role in roles)) if all(role in self.joints for role in roles) else None


@dataclass(frozen=True, eq=False)
class Body:
    """A rig in character space."""

    skeleton: Skeleton
    humanoid: HumanoidMap
    standing: Pose  # upright over the origin, feet flat on the floor, facing -Y. A rest pose need be none of these.
    soles: Mapping[Side, Sole]  # for each mapped foot
    leg_length: float  # thigh plus shin, in metres; an estimate from the rig's size where it has no legs
    followers: tuple[Follower, ...] = ()

    @cached_property
    def leader_hierarchy(self) -> Skeleton:
        """The skeleton with each follower under its leader, and each hand and foot under its limb.

        It is `skeleton` itself where that changes nothing. Only its parents count: see `posing.followers`.
        """
        limbs = [limb for side in SIDES for limb in (self.humanoid.arm(side), self.humanoid.leg(side)) if limb]
        skeleton = self.skeleton
        links = [(limb.end, limb.lower) for limb in limbs if limb.lower not in skeleton.ancestors(limb.end)]
        for joint, leader in (*links, *((each.joint, each.leader) for each in self.followers)):
            if joint not in skeleton.line_to(leader):
                skeleton = replace(
                    skeleton, parents=np.where(np.arange(len(skeleton)) == joint, leader, skeleton.parents)
                )
        return skeleton


@dataclass(frozen=True, slots=True, eq=False)
class Attachment:
    """Something rigid that a joint carries, such as a muzzle. It points along its own +Y."""

    joint: int
    rotation: Floats  # (4,), in the joint's frame
    position: Floats  # (3,), in the joint's frame

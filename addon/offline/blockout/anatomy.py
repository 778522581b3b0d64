"""What the generator measures on a body once. All of it comes from the standing pose, so bone axes never matter."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ....runtime.maths import quaternions
from ....runtime.maths.angles import RIGHT, yaw_of
from ....runtime.maths.arrays import Floats, Ints
from ....runtime.maths.vectors import length, unit
from ....runtime.model.body import SIDES, Body, Limb, Side
from ....runtime.model.pose import ModelPose, Pose
from ....runtime.posing.kinematics import point_on, to_model, turn_joints
from ..posing.measures import waist_up

GRAVITY = 9.81
OUTWARD: dict[Side, float] = {"left": -1.0, "right": 1.0}  # along the character's right
SHORTEST_FOOT, NARROWEST_HIP = 0.05, 0.08  # leg lengths: from heel to ball, and from the middle to a hip joint
MOST_SPLAY = 45.0  # degrees of a standing foot's yaw that are taken for splay
LONG_TRUNK = 0.9  # leg lengths from the hips to the head
PRE_BEND = 30.0  # degrees that a thigh comes forward before its leg is solved


@dataclass(frozen=True, eq=False)
class Leg:
    limb: Limb
    toe: int | None
    joints: Ints  # everything that moves with the leg
    length: float
    thigh: float  # its part of that length
    ankle_height: float
    heel: Floats  # (3,) from the ankle to the point that the foot rocks back on
    ball: Floats  # (3,) from the ankle to the point that it rolls forward on: the toe joint, if it has one
    splay: float  # the yaw of the standing foot

    @property
    def foot_length(self) -> float:
        return max(float(length((self.ball - self.heel)[:2])), SHORTEST_FOOT * self.length)

    @property
    def evenness(self) -> float:
        """1, or less for a thigh that is shorter than its shin, and so swings further for the same bend of the knee."""
        return min(1.0, 2 * self.thigh / self.length)

    def bend_at(self, span: Floats) -> Floats:
        """The knee's degrees from straight, with the ankle `span` metres from the hip."""
        shin = self.length - self.thigh
        return np.degrees(np.arccos(np.clip((span**2 - self.thigh**2 - shin**2) / (2 * self.thigh * shin), -1, 1)))

    def span_at(self, bend: Floats) -> Floats:
        shin = self.length - self.thigh
        return np.sqrt(np.maximum(self.thigh**2 + shin**2 + 2 * self.thigh * shin * np.cos(np.radians(bend)), 0))


@dataclass(frozen=True, eq=False)
class Anatomy:
    """Of a body whose hips and legs are mapped."""

    body: Body

    @cached_property
    def standing(self) -> ModelPose:
        return self.model_of(self.body.standing)

    @cached_property
    def legs(self) -> dict[Side, Leg]:
        return {side: self._leg(side) for side in SIDES}

    @property
    def hips(self) -> int:
        return self.body.humanoid.joints["hips"]

    @cached_property
    def size(self) -> float:
        """The length of a leg, which all distances scale with."""
        return min(leg.length for leg in self.legs.values())

    @cached_property
    def evenness(self) -> float:
        return min(leg.evenness for leg in self.legs.values())

    @cached_property
    def beat(self) -> float:
        """The leg's time scale as a pendulum, in seconds, which all durations scale with."""
        return float(np.sqrt(self.size / GRAVITY))

    @cached_property
    def stoop(self) -> float:
        """The share of a person's stoop that keeps the head over the feet: less than 1 for a long trunk."""
        head, thigh = (self.body.humanoid.joints.get(role) for role in ("head", "left_thigh"))
        if head is None or thigh is None:
            return 1.0
        trunk = float(np.ptp(self.standing.positions[2, [head, thigh], 0])) / self.body.leg_length
        return LONG_TRUNK / max(trunk, LONG_TRUNK)

    @cached_property
    def half_width(self) -> float:
        left, right = (self.standing.positions[0, leg.limb.upper, 0] for leg in self.legs.values())
        return max(abs(float(left - right)) / 2, NARROWEST_HIP * self.size)

    @property
    def spine(self) -> tuple[int, ...]:
        return waist_up(self.body)

    @property
    def has_root(self) -> bool:
        """Without a root bone the hips mark the game's place, so they must stay over it."""
        return "root" in self.body.humanoid.joints

    @cached_property
    def carried(self) -> Ints:
        """Everything that the pelvis carries, wherever the rig parents it."""
        roles = self.body.humanoid.joints
        return self.below(*(joint for role, joint in roles.items() if role != "root"), *self.body.humanoid.spine)

    @cached_property
    def bent_legs(self) -> ModelPose:
        """Standing with both knees bent forward, since IK cannot tell which way a straight knee folds."""
        model = self.standing.copy()
        for leg in self.legs.values():
            hip, knee, ankle = (model.positions[:, joint] for joint in (leg.limb.upper, leg.limb.lower, leg.limb.end))
            turn_joints(model, leg.joints, quaternions.about(RIGHT, np.array([PRE_BEND])), hip.copy())
            turn_joints(
                model,
                self.below(leg.limb.lower, leg.limb.end),
                quaternions.about(RIGHT, np.array([-2 * PRE_BEND])),
                knee.copy(),
            )
            turn_joints(model, self.below(leg.limb.end), quaternions.about(RIGHT, np.array([PRE_BEND])), ankle.copy())
        return model

    def model_of(self, pose: Pose) -> ModelPose:
        """In double precision: turn upon turn would grow single precision's error to millimetres."""
        exact = Pose(unit(pose.rotations.astype(float)), pose.positions.astype(float))
        return to_model(self.body.skeleton, exact)

    def below(self, *joints: int) -> Ints:
        return np.unique(np.concatenate([self.body.skeleton.subtree(joint) for joint in joints]))

    def hip_centre(self, model: ModelPose) -> Floats:
        return model.positions[:, [leg.limb.upper for leg in self.legs.values()]].mean(axis=1)

    def turn_of(self, model: ModelPose, joint: int) -> Floats:
        """How far a joint has turned from standing, `(4, N)`."""
        return quaternions.multiply(model.rotations[:, joint], quaternions.inverse(self.standing.rotations[:, joint]))

    def _leg(self, side: Side) -> Leg:
        limb = self.body.humanoid.leg(side)
        if limb is None:
            raise ValueError(f"the {side} leg is not mapped")
        hip, knee, ankle = (self.standing.positions[:, joint, 0] for joint in (limb.upper, limb.lower, limb.end))
        sole, toe = self.body.soles[side], self.body.humanoid.joints.get(f"{side}_toe")
        ends = (sole.heel, sole.ball, self.body.skeleton.tails[:, limb.end])
        heel, ball, tip = (point_on(self.standing, limb.end, end)[:, 0] - ankle for end in ends)
        if toe is not None:
            ball = self.standing.positions[:, toe, 0] - ankle
        elif length((tip - ball)[:2]) < 1e-3:  # a rigid foot rolls between its bone's end and the sole under it
            ball = (ball + tip) / 2
        splay = float(np.clip(yaw_of(ball - heel), -MOST_SPLAY, MOST_SPLAY))
        reach = float(length(knee - hip) + length(ankle - knee))
        joints = self.below(limb.upper, limb.lower, limb.end)
        return Leg(limb, toe, joints, reach, float(length(knee - hip)), float(ankle[2]), heel, ball, splay)

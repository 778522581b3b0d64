"""One way for a body to aim, for given angles and a few adjustments. The barrel is exact whatever those are."""

import numpy as np

from ....runtime.compile.joints import aim_joints, leg_joints, upper_body
from ....runtime.maths import quaternions
from ....runtime.maths.angles import FORWARD, UP, aim_rotation, direction, pitch_of, wrap, yaw_of, yaw_rotation
from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import TINY, angle_between, cross, length, pelvis_drop, unit
from ....runtime.model.body import SIDES, Body, Limb, other
from ....runtime.model.pose import ModelPose, Pose
from ....runtime.posing.aim.correction import ELBOW, KNEE
from ....runtime.posing.kinematics import ray_of
from ....runtime.posing.two_bone import reach
from ..posing.measures import arm_length, from_standing, neck_up
from .base_pose import BaseAim
from .settings import AimSettings
from .shares import Trunk, check_bones, joint_limits, named_shares, turn_by, within

# The adjustments, a row each: more trunk yaw and pitch; the weapon's shift in its own frame; each elbow's swing.
TRUNK, SHIFT, SWING = slice(0, 2), slice(2, 5), slice(5, 7)
ADJUSTMENTS = 7

COLLAR_SHARE = 0.35  # of what the trunk leaves
HEAD_PITCH = 0.8  # from the hip, the eyes do the rest
HEAD_ASTRAY = 30.0  # degrees that the head may look away from the aim
HEAD_OWN = 20.0  # degrees from the base pose's aim, within which it may look further away
TRUNK_ROOM, NECK_ROOM, COLLAR_ROOM = 0.999, 0.95, 0.9  # the share of its limit that each may use
NO_YAW_PITCH, YAW_FADE = 85.0, 15.0  # degrees: a barrel this steep has no yaw, and it fades out over this many before
TRUNK_LEVELS = np.array([45.0, 10.0])  # how much of a crooked barrel's yaw and pitch the trunk helps to put right
WEAPON_SHOULDER = 0.7  # a two-handed weapon turns about a point this near to the shoulder that it rests on


class AimPosture:
    """Makes aim poses from angles and adjustments, on `self.joints.body`. A column is one try at one pose."""

    def __init__(
        self, body: Body, base: Pose, settings: AimSettings, base_aim: BaseAim, trunk: Trunk, aimed: Floats | None
    ) -> None:
        """`aimed` is the yaw and pitch that the base pose stands for, if it is not meant to aim straight ahead."""
        wanted = [*upper_body(body), *leg_joints(body), *trunk.joints, base_aim.muzzle.joint]
        self.joints = joints = aim_joints(body, wanted, [(base_aim.muzzle.joint, base_aim.side)])
        self.body, self.base_aim = joints.body, base_aim
        self.rotations, self.offsets = (part.astype(float) for part in joints.split(base))
        self.base = joints.join(self.rotations, self.offsets)
        self.limits = joint_limits(body, settings)[joints.joints]
        self.muzzle = joints.attachment(base_aim.muzzle)
        self.trunk = [joints.index[joint] for joint in trunk.joints]
        self._shares, self._stoop, self._pelvis_turns = trunk.shares, trunk.stoop, trunk.pelvis is not None
        self._find_parts()
        check_bones(body, settings, joints.joints[[*self.trunk, *self._neck, *self._collars]].tolist())
        self._neck_shares = named_shares(self.body, settings, self._neck)
        self._collar_shares = named_shares(self.body, settings, self._collars)

        barrel = ray_of(self.base, self.muzzle)[1][:, 0]
        self.start = barrel_angles(barrel) if aimed is None else aimed
        self._level = levelling(barrel, self.start)
        self._trunk_start = np.clip(self.start, -TRUNK_LEVELS, TRUNK_LEVELS) if aimed is None else aimed
        self._head_start, self._look = self._head_in_base(aimed)

    def pose(self, angles: Floats, adjustments: Floats) -> tuple[ModelPose, Floats]:
        """The pose, and how far each wrist was asked to be from its shoulder, `(arms, N)`."""
        aim = aim_rotation(angles[0], angles[1])
        weapon = quaternions.multiply(aim, self._level)
        turns = quaternions.identity(len(self.body.skeleton), angles.shape[1], dtype=float)
        chest = self._turn_trunk(turns, angles, adjustments[TRUNK])
        self._turn_neck(turns, angles, chest, weapon)
        self._turn_collars(turns, angles, chest)
        self._set(turns, self._weapon_arm, weapon)
        arm_turns = [self._swung(arm, weapon, swing) for arm, swing in zip(self.arms, adjustments[SWING], strict=False)]
        for arm, turn in zip(self.arms, arm_turns, strict=True):
            self._set(turns, arm.upper, turn)
            self._set(turns, arm.end, weapon)
        model = self.joints.join(quaternions.multiply(turns, self.rotations), self.offsets.repeat(len(aim[0]), axis=2))
        self._stand(model)

        shift = adjustments[SHIFT] * (abs(FORWARD)[:, None] if self.base_aim.ads else 1)
        pivot = self._pivot(model) + quaternions.rotate(aim, shift) + self._off_the_belly(angles, chest, weapon)
        spans = []
        for arm, turn in zip(self.arms, arm_turns, strict=True):
            wrist = pivot + quaternions.rotate(weapon, self.base.positions[:, arm.end] - self._pivot(self.base))
            spans.append(length(wrist - model.positions[:, arm.upper]))
            reach(self.body.skeleton, model, arm, wrist, bend=quaternions.rotate(turn, ELBOW))
        return model, np.reshape(spans, (len(self.arms), angles.shape[1]))

    def _find_parts(self) -> None:
        humanoid, skeleton, side = self.body.humanoid, self.body.skeleton, self.base_aim.side or "right"
        sides = [side, other(side)] if self.base_aim.grip else [side]
        self.size = arm_length(self.body, self.base, side)
        self._weapon_arm = humanoid.joints[f"{side}_upper_arm"]
        arm = humanoid.arm(side)
        # An arm with no hand, or with a cannon on its forearm, turns as one piece.
        in_hand = arm is not None and self.muzzle.joint in skeleton.subtree(arm.end)
        self.arms = [limb for each in sides if in_hand and (limb := humanoid.arm(each))]
        self._collars = [humanoid.joints[role] for each in sides if (role := f"{each}_shoulder") in humanoid.joints]
        self.head, self._legs = humanoid.joints.get("head"), humanoid.legs()
        line = [] if self.head is None else skeleton.line_to(self.head)
        self._neck = neck_up(self.body, max(set(self.trunk) & set(line), default=None), self.head)

    def _head_in_base(self, aimed: Floats | None) -> tuple[Floats, Floats | None]:
        """The angles that the head turns from, and the way it looks if that is ours to correct."""
        if self.head is None or self.base_aim.ads or aimed is not None:
            return self.start, None
        look = quaternions.rotate(from_standing(self.body, self.base, self.head), FORWARD)
        # Putting a crooked barrel right turns the head only as far as it was crooked the same way.
        return np.median([np.zeros(2), self.start, barrel_angles(look[:, 0])], axis=0), look

    def _set(self, turns: Floats, joint: int, turn: Floats) -> None:
        turns[:, self.body.skeleton.subtree(joint)] = turn[:, None]

    def _turn_trunk(self, turns: Floats, angles: Floats, more: Floats) -> Floats:
        """Returns the chest's yaw and pitch."""
        total = self._shares.sum(axis=1, keepdims=True)
        wanted = (angles - self._trunk_start[:, None]) * total
        wanted = np.array([wanted[0], np.minimum(wanted[1], wanted[1] * self._stoop)]) + more
        steps = (self._shares / np.maximum(total, 1e-9))[:, :, None] * wanted[:, None]
        reached = np.cumsum(within(steps, self.limits[self.trunk] * TRUNK_ROOM), axis=1)
        each = turn_by(reached, self._trunk_start[0])
        for place, joint in enumerate(self.trunk):
            self._set(turns, joint, each[:, place])
        if self._pelvis_turns:
            for leg in self._legs:
                self._set(turns, leg.upper, yaw_rotation(reached[0, 0] / 2))
                self._set(turns, leg.end, quaternions.identity(1))
        return reached[:, -1] if self.trunk else np.zeros_like(angles)

    def _turn_neck(self, turns: Floats, angles: Floats, chest: Floats, weapon: Floats) -> None:
        if self.head is None:
            return
        wanted = (angles - self._head_start[:, None]) * np.array([[1], [1 if self.base_aim.ads else HEAD_PITCH]])
        unnamed = np.isnan(self._neck_shares)[:, :, None]
        steps: Floats = np.nan_to_num(self._neck_shares)[:, :, None] * angles[:, None]
        rest = (wanted - chest - steps.sum(axis=1)) / np.maximum(unnamed.sum(axis=1), 1)
        limits = self.limits[self._neck] * NECK_ROOM
        steps = within(steps + unnamed * rest[:, None], limits)
        each = turn_by(chest[:, None] + np.cumsum(steps, axis=1), self._head_start[0])
        if self._look is not None:
            below = np.concatenate([turn_by(chest, self._trunk_start[0])[:, None], each[:, :-1]], axis=1)
            room = np.maximum(limits[:, None] - quaternions.angle_between(each, below), 0) * unnamed.any(axis=0)
            look = quaternions.rotate(each[:, -1], self._look)
            each = quaternions.multiply(_glance(look, angles, room * self._departure(angles)), each)
        # Some rigs hang the collar bones from the neck. They keep the chest's turn.
        carried = np.concatenate([self.body.skeleton.subtree(top) for top in self._arm_tops()])
        kept = turns[:, carried]
        for place, joint in enumerate(self._neck):
            self._set(turns, joint, each[:, place])
        if self.base_aim.ads:
            self._set(turns, self.head, weapon)
        turns[:, carried] = kept

    def _departure(self, angles: Floats) -> Floats:
        """A weight for the head's correction: 0 at the base pose's own aim, rising to 1 away from it."""
        return np.minimum(np.hypot(*(angles - self.start[:, None])) / HEAD_OWN, 1)

    def _turn_collars(self, turns: Floats, angles: Floats, chest: Floats) -> None:
        whole = (angles - self._trunk_start[:, None])[:, None]
        named = self._collar_shares[:, :, None]
        steps = np.where(np.isnan(named), (whole - chest[:, None]) * COLLAR_SHARE, named * whole)
        each = turn_by(chest[:, None] + within(steps, self.limits[self._collars] * COLLAR_ROOM), self._trunk_start[0])
        for place, joint in enumerate(self._collars):
            self._set(turns, joint, each[:, place])

    def _arm_tops(self) -> list[int]:
        joints = self.body.humanoid.joints
        tops = [joints.get(f"{side}_shoulder", joints.get(f"{side}_upper_arm")) for side in SIDES]
        return [top for top in tops if top is not None]

    def _swung(self, arm: Limb, weapon: Floats, swing: Floats) -> Floats:
        """The arm's rotation before IK: the weapon's, plus the elbow's swing, so that the elbow cannot flip."""
        line = unit(self.base.positions[:, arm.end] - self.base.positions[:, arm.upper])
        return quaternions.multiply(weapon, quaternions.about(line, swing))

    def _pivot(self, model: ModelPose) -> Floats:
        """The point that the weapon turns about: between the shoulders, or the head when aiming down the sights."""
        if self.base_aim.ads and self.head is not None:
            return model.positions[:, self.head].copy()
        far = self.arms[-1].upper if self.arms else self._weapon_arm
        return model.positions[:, self._weapon_arm] * WEAPON_SHOULDER + model.positions[:, far] * (1 - WEAPON_SHOULDER)

    def _off_the_belly(self, angles: Floats, chest: Floats, weapon: Floats) -> Floats:
        """The shift that keeps a low weapon from swinging back into the body as it tips down."""
        if self.base_aim.ads or not self.arms:
            return np.zeros((3, 1))
        low = UP * min(self.base.positions[2, self.arms[0].end, 0] - self._pivot(self.base)[2, 0], 0)
        carried = quaternions.rotate(turn_by(chest, self._trunk_start[0]), low)
        return (carried - quaternions.rotate(weapon, low)) * (angles[1] < self.start[1])

    def _stand(self, model: ModelPose) -> None:
        """Keep the feet where they were, or on first-person arms the point of view."""
        skeleton, before = self.body.skeleton, self.base.positions
        if not self._legs and self.trunk and skeleton.parents[self.trunk[0]] == 0 and not self.body.soles:
            view = [self.head] if self.head is not None else self._arm_tops()
            moved = (model.positions[:, view] - before[:, view]).mean(axis=1, keepdims=True)
            model.positions[:, skeleton.subtree(self.trunk[0])] -= moved
        if not self._pelvis_turns:
            return
        hips, feet = [leg.upper for leg in self._legs], before[:, [leg.end for leg in self._legs]]
        no_straighter = length(feet - before[:, hips])
        drop = pelvis_drop(feet - model.positions[:, hips], no_straighter).max(axis=0, initial=0)
        model.positions[2, skeleton.subtree(self.trunk[0])] -= drop
        for leg in self._legs:
            reach(skeleton, model, leg, before[:, leg.end].repeat(model.count, axis=1), bend=KNEE)


def _glance(look: Floats, angles: Floats, room: Floats) -> Floats:
    """Each neck joint's turn that brings the look near enough to the aim, within the degrees that each has left."""
    aim = direction(angles[0], angles[1])
    needed = np.maximum(angle_between(look, aim) - HEAD_ASTRAY, 0)
    degrees = np.cumsum(room, axis=0) * np.minimum(needed / np.maximum(room.sum(axis=0), TINY), 1)
    return quaternions.about(unit(cross(look, aim))[:, None], degrees)


def barrel_angles(barrel: Floats) -> Floats:
    """The yaw and pitch of one direction. Near the vertical, where yaw means little, it fades to 0."""
    pitch = float(pitch_of(barrel))
    return np.array([float(wrap(yaw_of(barrel))) * np.clip((NO_YAW_PITCH - abs(pitch)) / YAW_FADE, 0, 1), pitch])


def levelling(barrel: Floats, angles: Floats) -> Floats:
    """The turn that brings a barrel from about these angles to straight ahead, and adds no roll."""
    onto = quaternions.between(barrel, direction(angles[0], angles[1]))
    return quaternions.multiply(quaternions.inverse(aim_rotation(angles[0], angles[1])), onto)

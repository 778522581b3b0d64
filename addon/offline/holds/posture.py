"""The upper body round a gun, for given adjustments. Both hands are on the gun whatever those are, if they reach."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ....runtime.maths import quaternions
from ....runtime.maths.angles import FORWARD, RIGHT, UP, aim_rotation
from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import angle_between, cross, flattened, length, unit
from ....runtime.model.body import SIDES, Attachment, Side, other
from ....runtime.model.pose import ModelPose, Pose
from ....runtime.posing.followers import to_parents
from ....runtime.posing.kinematics import local_rotations, to_local, to_model, turn_joints
from ....runtime.posing.two_bone import reach
from ..blockout.anatomy import OUTWARD
from ..blockout.torso import tilt, turn_joint
from ..guns.gun import Gun
from ..maths.rotations import heading_of, twist_angle
from ..posing.measures import waist_up
from .build import Build
from .fingers import Curls
from .hands import Handguard, Placed, X, Y, Z, frame_rotation, measure_hand, on_grip


class Row(IntEnum):
    """The adjustments, in degrees and in metres for the reference arm. "Out" is toward the weapon hand's side."""

    BLADE = 0  # the chest's turn outward
    LEAN = 1
    COLLAR_AHEAD = 2  # the weapon arm's
    COLLAR_UP = 3
    FAR_COLLAR_AHEAD = 4  # the support arm's
    NECK_AHEAD = 5
    NECK_OUT = 6
    HEAD_YAW = 7  # the head's own angles, from looking straight ahead
    HEAD_DOWN = 8
    HEAD_OUT = 9
    OUT = 10  # the grip's place, from midway between the shoulders
    AHEAD = 11
    UP = 12
    YAW = 13  # the gun's angles
    PITCH = 14
    ROLL = 15
    ELBOW = 16  # out from straight down
    FAR_ELBOW = 17
    SLIDE = 18  # the support hand's place: see `Handguard.place`
    PALM_ROLL = 19
    PALM_SKEW = 20
    AT_MAGAZINE = 21  # from 0 to 1: how far the support hand has gone there
    PULL = 22  # and from there, down
    AT_BELT = 23


LEVEL = frame_rotation(FORWARD, UP)[:, None]  # a gun that points straight ahead
FOREARM_TWIST = 0.6  # the share of the hand's twist that the forearm takes
CLEAR_BEND, FIRST_BEND = 15.0, 40.0  # degrees: an elbow's bend that shows its hinge, and the bend given to others


@dataclass(frozen=True, eq=False)
class Posed:
    model: ModelPose
    gun: Placed
    spans: Floats  # (2, N) in arm lengths, from each shoulder to where its wrist should be; the weapon arm first
    twists: Floats  # (2, N) degrees of each hand about its forearm


class HoldPosture:
    def __init__(self, build: Build, gun: Gun, side: Side, socket: Attachment | None = None) -> None:
        self.build, self.gun, self.sides, self.out = build, gun, (side, other(side)), OUTWARD[side]
        self.hands = [measure_hand(build, each) for each in self.sides]
        self.arms = [build.arms[each] for each in self.sides]
        self.grip = on_grip(gun, self.hands[0], build.size)
        if side in build.handless:  # the gun lies along the forearm
            self.grip = self.hands[0].on_handle(frame_rotation(Y, self.out * X)[:, None], gun.grip[:, None], 0.0)
        if socket is not None:
            joint = Placed(build.standing.rotations[:, socket.joint], build.at([socket.joint]))
            standing = joint.of(Placed(socket.rotation[:, None], socket.position[:, None]))
            self.grip = standing.inverse().of(Placed(self.hands[0].frame, build.at([self.arms[0].end])))
        self.handguard = Handguard(gun, self.hands[1], build.size)
        self.mount = Placed(self.hands[0].in_joint, np.zeros((3, 1))).of(self.grip.inverse())  # in the hand's joint
        self._ready = self._with_bent_elbows()
        roles = build.body.humanoid.joints
        self._collars = [roles.get(f"{each}_shoulder") for each in self.sides]
        belt = build.waist[1]
        flank = build.at(self.arms[1].upper)[0]
        self._pouch = build.front(belt[0] + 0.7 * (flank - belt[0]), belt[2]) + FORWARD * 0.035 * build.size

    def pose(self, legs: Pose, values: Floats) -> Posed:
        """`legs` gives the pelvis and the legs. `values` has a row for each of `Row`, and a column for each pose."""
        build, out = self.build, self.out
        model = self._trunk(legs, values)
        middle = model.positions[:, [arm.upper for arm in self.arms]].mean(axis=1)
        offset = np.array([-out * values[Row.OUT], -values[Row.AHEAD], values[Row.UP]]) * build.size
        aim = quaternions.multiply(aim_rotation(out * values[Row.YAW], values[Row.PITCH]), LEVEL)
        rotation = quaternions.multiply(aim, quaternions.about(Y, out * values[Row.ROLL]))
        wanted = Placed(rotation, middle + offset - quaternions.rotate(rotation, self.gun.grip))
        first = self._reach(model, 0, wanted.of(self.grip), values[Row.ELBOW])
        gun = Placed(model.rotations[:, self.arms[0].end], model.positions[:, self.arms[0].end]).of(self.mount)
        second = self._reach(model, 1, self._support(model, gun, values), values[Row.FAR_ELBOW])
        return Posed(model, gun, *np.stack([first, second], axis=1))

    def on_handguard(self, values: Floats) -> Placed:
        return self.handguard.place(values[Row.SLIDE] * self.build.size, values[Row.PALM_ROLL], values[Row.PALM_SKEW])

    def finished(self, model: ModelPose, curls: list[Curls]) -> Pose:
        """With each hand's fingers curled, and on the rig's own joints."""
        build, rotations = self.build, model.rotations.copy()
        for hand, arm, turns in zip(self.hands, self.arms, curls, strict=True):
            frame = quaternions.multiply(model.rotations[:, arm.end], hand.in_joint)
            for joint, turn in turns.items():
                below = build.body.skeleton.subtree(joint)
                change = quaternions.multiply(quaternions.multiply(frame, turn), quaternions.inverse(hand.frame))
                rotations[:, below] = quaternions.multiply(change[:, None], build.standing.rotations[:, below])
        skeleton, count = build.body.skeleton, len(build.rig.skeleton)
        local = quaternions.continuous(unit(local_rotations(skeleton, rotations)))
        pose = Pose(local[:, :count], to_local(skeleton, model).positions[:, :count])
        return to_parents(build.rig, pose.astype(np.float32))

    def _trunk(self, legs: Pose, values: Floats) -> ModelPose:
        build, out, skeleton = self.build, self.out, self.build.body.skeleton
        under = build.anatomy.model_of(legs)
        spine = [joint for joint in waist_up(build.body) if joint in skeleton.line_to(build.chest)]
        rotations = under.rotations.repeat(values.shape[1], axis=2)

        def turn(joint: int, by: Floats) -> None:
            below = skeleton.subtree(joint)
            rotations[:, below] = quaternions.multiply(by[:, None], self._ready.rotations[:, below])

        chest = pelvis = build.anatomy.turn_of(under, skeleton.parents[spine[0]] if spine else build.chest)
        top = tilt(out * values[Row.BLADE], values[Row.LEAN])
        for number, joint in enumerate(spine, 1):
            turn(joint, chest := quaternions.nlerp(pelvis, top, number / len(spine)))
        neck = tilt(heading_of(chest) / 2, values[Row.LEAN] + values[Row.NECK_AHEAD], out * values[Row.NECK_OUT])
        for joint in build.neck_up[:-1][:1]:
            turn(joint, neck)
        if build.head is not None:
            turn(build.head, tilt(out * values[Row.HEAD_YAW], values[Row.HEAD_DOWN], out * values[Row.HEAD_OUT]))
        shrugs = (
            tilt(-out * values[Row.COLLAR_AHEAD], right=-out * values[Row.COLLAR_UP]),
            tilt(out * values[Row.FAR_COLLAR_AHEAD]),
        )
        for collar, arm, shrug in zip(self._collars, self.arms, shrugs, strict=True):
            turn(*((arm.upper, chest) if collar is None else (collar, quaternions.multiply(chest, shrug))))
        positions = legs.positions.repeat(values.shape[1], axis=2).astype(float)
        return to_model(skeleton, Pose(local_rotations(skeleton, rotations), positions))

    def _support(self, model: ModelPose, gun: Placed, values: Floats) -> Placed:
        hand, size, near = self.hands[1], self.build.size, -self.out * X
        place = self.on_handguard(values)
        if values[Row.AT_MAGAZINE].any():
            under = self.gun.kind == "pistol"
            rotation = frame_rotation(Y - 0.5 * near + 0.3 * Z, near - (1.5 if under else 0.2) * Z)[:, None]
            middle = self.gun.magazine[:, None] - Z[:, None] * values[Row.PULL] * size
            place = place.toward(hand.on_handle(rotation, middle, 0.016 * size), values[Row.AT_MAGAZINE])
        place = gun.of(place)
        if values[Row.AT_BELT].any():
            hips, away = self.build.waist[0], -self.out * RIGHT
            rotation = frame_rotation(0.75 * FORWARD - 0.7 * UP - 0.45 * away, away + 0.3 * FORWARD)
            pouch = self.build.carried(model, hips, self._pouch + 0.02 * size * (FORWARD + away))
            belt = hand.on_handle(
                quaternions.multiply(self.build.anatomy.turn_of(model, hips), rotation), pouch, 0.03 * size
            )
            place = place.toward(belt, values[Row.AT_BELT])
        return place

    def _reach(self, model: ModelPose, which: int, place: Placed, flare: Floats) -> Floats:
        """Bring a hand to its place. Returns the arm's span and the hand's twist."""
        build, arm, hand = self.build, self.arms[which], self.hands[which]
        line = place.position - model.positions[:, arm.upper]
        # Measured round the arm's own line, so that it holds for a hand that is low or across the body.
        down = unit(flattened(-(UP + 0.1 * FORWARD)[:, None], unit(line)))
        outward = OUTWARD[hand.side] * cross(down, unit(line))
        pole = down * np.cos(np.radians(flare)) + outward * np.sin(np.radians(flare))
        rotation = quaternions.multiply(place.rotation, quaternions.inverse(hand.in_joint))
        reach(build.body.skeleton, model, arm, place.position, rotation, pole=pole)

        along = unit(model.positions[:, arm.end] - model.positions[:, arm.lower])
        turns = [build.anatomy.turn_of(model, joint) for joint in (arm.lower, arm.end)]
        wrist = quaternions.multiply(turns[1], quaternions.inverse(turns[0]))
        twist, elbow = twist_angle(wrist, along), model.positions[:, arm.lower].copy()
        forearm = np.setdiff1d(build.body.skeleton.subtree(arm.lower), build.body.skeleton.subtree(arm.end))
        if hand.side not in build.handless:
            turn_joints(model, forearm, quaternions.about(along, FOREARM_TWIST * twist), elbow)
        elif which:
            turn_joints(model, forearm, quaternions.about(along, twist), elbow)
        else:  # with no wrist, the forearm takes the hand's whole turn
            turn_joints(model, forearm, wrist, elbow)
            model.positions[:, arm.end] = build.carried(model, arm.lower, build.at(arm.end))
        return np.array([length(line) / build.arm_lengths[hand.side], twist])

    def _with_bent_elbows(self) -> ModelPose:
        """Standing, with elbows that show IK which way they fold."""
        model = self.build.standing.copy()
        for side in SIDES:
            arm = self.build.arms[side]
            upper, lower = np.diff(self.build.at([arm.upper, arm.lower, arm.end])).T
            if angle_between(upper, lower) < CLEAR_BEND:
                hinge = unit(cross(upper, FORWARD + 0.3 * abs(unit(upper)[1]) * UP))
                bent = quaternions.rotate(quaternions.about(hinge, FIRST_BEND), upper)
                turn_joint(self.build.anatomy, model, arm.lower, quaternions.between(lower, bent)[:, None])
        return model

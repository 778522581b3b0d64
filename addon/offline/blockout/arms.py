"""Hangs and swings free arms, and lowers a held weapon."""

from typing import NamedTuple

import numpy as np

from ....runtime.maths import quaternions
from ....runtime.maths.angles import FORWARD, RIGHT, UP, aim_rotation, yaw_rotation
from ....runtime.maths.arrays import Number
from ....runtime.maths.vectors import angle_between, cross, flattened, length, unit
from ....runtime.model.body import SIDES, Side
from ....runtime.model.pose import ModelPose
from ....runtime.posing.two_bone import reach
from ..maths.rotations import heading_of
from .anatomy import OUTWARD, Anatomy
from .torso import bend_spine, steadied, tilt, turn_joint

HANGING_ELBOW = 18.0  # degrees; an elbow that is bent further has that much less left to fold
RESTING_CURL = 30.0  # degrees at each joint of a finger
THUMB_IN = 0.55  # the share of its spread that a resting thumb gives up
SHRUG = 9.0  # degrees that a T-pose raises the collar bones
UNSHRUGGED = 0.7  # the sine of the droop at which an arm has no shrug
HAND_ROOM = 2.7  # half widths of the hips, from the middle to a hanging hand
ARM_SPREADS = (0.17, 0.7)  # the least and the most that a hanging arm slopes outward
UPPER_ARM_BACK, FOREARM_AHEAD = 0.08, 0.25  # slopes
FOREARM_SPREAD = 0.7  # of the upper arm's
KNUCKLES_FROM = 0.4  # of the way from the wrist to a finger's last joint
PALM_BACK = 0.5  # how far a hanging palm may face backward, against 1 for inward
COLLAR_LIFT = (0.18, 0.25)  # degrees that a collar bone rises for each that its arm goes forward, and out
MOST_FOLDED = 0.8  # the share of a swing's elbow bend that the pose's own bend may stand for


class ArmMove(NamedTuple):
    """Degrees by which a hanging arm swings forward, folds its elbow, brings its hand across the body and spreads."""

    forward: Number = 0.0
    elbow: Number = 0.0
    across: Number = 0.0
    out: Number = 0.0


class LowCarry(NamedTuple):
    """Where a sprinter holds a weapon. Places are the weapon hand's, in arm lengths from its shoulder."""

    ahead: float = 0.36
    inward: float = 0.1
    below: float = 0.52
    together: tuple[float, float] = (0.16, 0.16)  # further ahead and inward, for two hands on one grip
    apart: float = 0.45  # between the hands, at which none of that is left
    pitch: float = 32.0  # degrees down
    across: float = 48.0  # degrees toward the other hand's side, where both hands hold it


LOW_CARRY = LowCarry()


def hang_arms(anatomy: Anatomy, model: ModelPose) -> None:
    """From a T-pose or an A-pose of one frame, let both arms hang clear of the hips with soft elbows."""
    for side in SIDES:
        if (arm := anatomy.body.humanoid.arm(side)) is None:
            continue
        shoulder, elbow, wrist = (model.positions[:, joint] for joint in (arm.upper, arm.lower, arm.end))  # views
        if (collar := anatomy.body.humanoid.joints.get(f"{side}_shoulder")) is not None:
            raised = np.clip(1 + unit(elbow - shoulder)[2] / UNSHRUGGED, 0, 1)  # a T-pose shrugs
            turn_joint(anatomy, model, collar, tilt(right=SHRUG * OUTWARD[side] * raised))
        room = (anatomy.half_width * HAND_ROOM - abs(shoulder[0, 0])) / length(wrist - shoulder)[0]
        out = -OUTWARD[side] * float(np.clip(room, *ARM_SPREADS))
        turn_joint(
            anatomy, model, arm.upper, quaternions.between(elbow - shoulder, np.array([[out], [UPPER_ARM_BACK], [-1]]))
        )
        turn_joint(
            anatomy,
            model,
            arm.lower,
            quaternions.between(wrist - elbow, np.array([[FOREARM_SPREAD * out], [-FOREARM_AHEAD], [-1]])),
        )


def relax_fingers(anatomy: Anatomy, model: ModelPose, side: Side) -> None:
    """Curl the fingers of a hanging hand, if it has enough of them to show which way its palm faces."""
    skeleton, arm = anatomy.body.skeleton, anatomy.body.humanoid.arm(side)
    if arm is None:
        return
    places = model.positions[..., 0] - model.positions[:, [arm.end], 0]
    along = -unit(places[:, arm.lower])
    chains = [chain for joint in skeleton.children(arm.end) if len(chain := skeleton.subtree(joint)) > 1]
    if len(chains) < 4:
        return
    thumb, *fingers = sorted(chains, key=lambda chain: float(along @ places[:, chain[-1]]))
    closing = quaternions.between(places[:, thumb[-1:]] - places[:, thumb[:1]], along[:, None])
    turn_joint(anatomy, model, thumb[0], quaternions.partial(closing, THUMB_IN))
    tips = flattened(places[:, [finger[-1] for finger in fingers]], along)
    hinge = np.linalg.svd(tips - tips.mean(axis=1, keepdims=True))[0][:, 0]
    hinge *= np.sign(cross(hinge, along) @ (PALM_BACK * FORWARD - OUTWARD[side] * RIGHT))
    for finger in fingers:
        knuckles = finger[along @ places[:, finger] > KNUCKLES_FROM * along @ places[:, finger[-1]]]
        for joint in knuckles[:3]:
            turn_joint(anatomy, model, joint, quaternions.about(hinge, np.array([RESTING_CURL])))


def swing_arm(anatomy: Anatomy, model: ModelPose, side: Side, move: ArmMove) -> None:
    """As `move_arm`, but an elbow that the pose already bends folds that much less."""
    if (arm := anatomy.body.humanoid.arm(side)) is None:
        return
    shoulder, bend, wrist = (model.positions[:, joint] for joint in (arm.upper, arm.lower, arm.end))
    bent = angle_between(bend - shoulder, wrist - bend) - HANGING_ELBOW
    move_arm(
        anatomy, model, side, move._replace(elbow=move.elbow - np.clip(bent, 0, MOST_FOLDED * np.mean(move.elbow)))
    )


def move_arm(anatomy: Anatomy, model: ModelPose, side: Side, move: ArmMove) -> None:
    """Add a move to a free arm, in place. Its shoulder rises and falls with it."""
    if (arm := anatomy.body.humanoid.arm(side)) is None:
        return
    forward, elbow, across, out = np.atleast_1d(*move)
    inward = -OUTWARD[side]
    turn_joint(anatomy, model, arm.lower, quaternions.about(RIGHT, elbow))
    turn = quaternions.multiply(quaternions.about(RIGHT, forward), tilt(inward * across, 0.0, inward * out))
    if (collar := anatomy.body.humanoid.joints.get(f"{side}_shoulder")) is not None:
        shrug = tilt(right=inward * (COLLAR_LIFT[0] * forward + COLLAR_LIFT[1] * out))
        turn_joint(anatomy, model, collar, shrug)
        turn = quaternions.multiply(turn, quaternions.inverse(shrug))
    turn_joint(anatomy, model, arm.upper, turn)


def lower_weapon(anatomy: Anatomy, model: ModelPose, hands: tuple[Side, ...]) -> None:
    """Square the chest of a one-frame pose, and bring these hands down before the belly, keeping their grip."""
    arms = {side: arm for side in hands if (arm := anatomy.body.humanoid.arm(side))}
    if not arms:
        return
    before = model.copy()
    side = max(arms, key=lambda side: before.positions[1, arms[side].end, 0])  # the rear hand is on the trigger
    if anatomy.spine:
        with steadied(anatomy, model, ()):
            bend_spine(anatomy, model, yaw_rotation(-heading_of(anatomy.turn_of(model, anatomy.spine[-1]))))
    main, inward = arms[side], -OUTWARD[side]
    shoulder, elbow, wrist = (model.positions[:, joint] for joint in (main.upper, main.lower, main.end))
    place = LOW_CARRY.ahead * FORWARD + LOW_CARRY.inward * inward * RIGHT - LOW_CARRY.below * UP
    size = length(elbow - shoulder) + length(wrist - elbow)
    if len(arms) == 2:  # or the other forearm would cut through the belly
        gap = length(np.subtract(*(before.positions[:, arm.end] for arm in arms.values()))) / size
        ahead, across = LOW_CARRY.together
        place = place + (ahead * FORWARD + across * inward * RIGHT) * np.maximum(1 - gap / LOW_CARRY.apart, 0)
    grip = shoulder + place[:, None] * size
    turn = aim_rotation(np.array([inward * LOW_CARRY.across * (len(arms) - 1)]), np.array([-LOW_CARRY.pitch]))
    for _ in range(2):  # where one hand falls short, the other comes back with it
        for each, arm in arms.items():
            target = grip + quaternions.rotate(turn, before.positions[:, arm.end] - before.positions[:, main.end])
            rotation = quaternions.multiply(turn, before.rotations[:, arm.end])
            elbow_way = (OUTWARD[each] * RIGHT - FORWARD - UP)[:, None]
            reach(anatomy.body.skeleton, model, arm, target, rotation, pole=elbow_way)
            grip = grip + model.positions[:, arm.end] - target

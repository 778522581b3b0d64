"""Keeps hands that hold one thing together, and arms out of the trunk and the head."""

from dataclasses import dataclass

import numpy as np

from ....runtime.maths import quaternions
from ....runtime.maths.angles import FORWARD, RIGHT
from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import TINY, cross, dot, length, unit
from ....runtime.model.body import SIDES, Body, Limb, Side
from ....runtime.model.pose import ModelPose
from ....runtime.posing.kinematics import turn_joints
from ....runtime.posing.proportions import standing_model
from ....runtime.posing.two_bone import reach
from ..maths.rotations import from_rotation_vector
from ..maths.signals import ramp, smoothed, windows
from ..posing.measures import arm_length, from_standing
from .rotations import chest_of, jointed
from .shape import NORMALS, BodyShape

# In the source's arm lengths. Each pair is where a rule starts to count, and where it counts fully.
TOUCHING = (0.45, 0.3)  # between the wrists
HOLDING = (1.2, 1.0)  # between the wrists, on a long gun
STEADY = (0.1, 0.04)  # that one hand moves against the other in HOLD_SECONDS
IN_FRONT = (0.15, 0.3)  # from the chest forward to the middle of the hands: hanging hands are steady too
HOLD_SECONDS = 0.4
STRAIGHTEST = 0.995  # of an arm's length, unless the source's is straighter
SKIN = 0.3  # of the arm's radius, that its bones stay clear of the body: sleeves and flesh give
ROUNDS = 14
SMOOTHED_ROUNDS = 10  # these spread each push over time, so that an arm glides round the body
EASE_SECONDS = 0.2
MOST_TURN = (0.25, 10.0)  # degrees in one round, on a slim body and on a bulky one
# In arm lengths, from the middle of the widest part to its skin. An arm that is deep in a slim body is in the source's
# too, as the animator left it.
BULKY = (0.36, 0.48)
_PROBES = np.array([[0.0], [0.35], [0.7], [1.0], [1.25]])  # along the forearm, from the elbow to the hand


@dataclass(frozen=True, eq=False)
class _SharedGrip:
    weights: Floats  # (F,)
    gaps: Floats  # (3, F): from the right wrist to the left
    rotations: Floats  # (4, 2, F): of the hands


def spread_arms(body: Body, model: ModelPose, degrees: float) -> None:
    forward = quaternions.rotate(from_standing(body, model, chest_of(body)), FORWARD)
    for side, sign in zip(SIDES, (1, -1), strict=True):
        if degrees and (upper := body.humanoid.joints.get(f"{side}_upper_arm")) is not None:
            turn = quaternions.about(forward, sign * degrees)
            turn_joints(model, jointed(body).subtree(upper), turn, model.positions[:, upper].copy())


def fit_arms(source: Body, theirs: ModelPose, body: Body, model: ModelPose, shape: BodyShape, rate: float) -> None:
    """In place. The two aims take turns, and the grip has the last word."""
    arms = [body.humanoid.arm(side) for side in SIDES]
    grip = _shared_grip(source, theirs, body, model, rate)
    moving = [side for side, arm in zip(SIDES, arms, strict=True) if arm and source.humanoid.arm(side)]
    for number in range(ROUNDS + 1):
        model.rotations[:] = unit(model.rotations)  # or each round would multiply their error
        if grip is not None:
            _join_hands(body, model, grip)
        window = EASE_SECONDS * rate * max(1 - number / SMOOTHED_ROUNDS, 0.0)
        if number == ROUNDS or not any([_push_out(body, model, shape, side, window) for side in moving]):  # noqa: C419
            break


def _shared_grip(source: Body, theirs: ModelPose, body: Body, model: ModelPose, rate: float) -> _SharedGrip | None:
    """When the source's hands touch, or move as one in front of the body."""
    if not all(each.humanoid.arm(side) for each in (source, body) for side in SIDES):
        return None

    size, (left, right) = arm_length(source, standing_model(source), "right"), source.humanoid.either("hand")
    gaps = (theirs.positions[:, left] - theirs.positions[:, right]) / max(size, TINY)
    in_hand = quaternions.rotate(quaternions.inverse(theirs.rotations[:, right]), gaps)
    half = max(round(HOLD_SECONDS * rate / 2), 1)
    wander = length(np.ptp(windows(in_hand, half), axis=-1))
    wander = windows(wander, half).min(axis=-1)  # a steady stretch counts up to its ends
    shoulders = theirs.positions[:, source.humanoid.either("upper_arm")].mean(axis=1)
    forward = quaternions.rotate(from_standing(source, theirs, chest_of(source)), FORWARD)
    ahead = dot(theirs.positions[:, [left, right]].mean(axis=1) - shoulders, forward) / max(size, TINY)
    held = ramp(wander, STEADY) * ramp(length(gaps), HOLDING) * ramp(ahead, IN_FRONT)
    weights = np.maximum(held, ramp(length(gaps), TOUCHING))
    if not weights.any():
        return None
    weights = smoothed(windows(weights, half // 2).max(axis=-1), half + 1)
    hands = unit(model.rotations[:, body.humanoid.either("hand")])
    return _SharedGrip(weights, gaps * arm_length(body, standing_model(body), "right"), hands)


def _join_hands(body: Body, model: ModelPose, grip: _SharedGrip) -> None:
    """Each hand goes half the way. Where one cannot reach, both come nearer."""
    arms: list[Limb] = [arm for side in SIDES if (arm := body.humanoid.arm(side))]
    shoulders, wrists = (model.positions[:, body.humanoid.either(part)] for part in ("upper_arm", "hand"))
    sizes = np.array([[arm_length(body, standing_model(body), side)] for side in SIDES])
    longest = np.maximum(length(wrists - shoulders), STRAIGHTEST * sizes)
    goals = wrists.mean(axis=1, keepdims=True) + grip.gaps[:, None] * np.array([[0.5], [-0.5]])
    for _ in range(4):
        lines = goals - shoulders
        goals = goals - (unit(lines) * np.maximum(length(lines) - longest, 0.0)).sum(axis=1, keepdims=True)
    # A fading grip must not tighten with each round, so only a full one is applied in full.
    goals = wrists + (goals - wrists) * grip.weights**3
    for side, arm in enumerate(arms):
        rotation = quaternions.nlerp(model.rotations[:, arm.end], grip.rotations[:, side], grip.weights)
        back = quaternions.rotate(from_standing(body, model, arm.upper), -FORWARD)
        reach(jointed(body), model, arm, goals[:, side], rotation, bend=back)


def _push_out(body: Body, model: ModelPose, shape: BodyShape, side: Side, window: float) -> bool:
    """Turn an arm some way out of the body, at the shoulder and the elbow. False if it was clear already."""
    arm = body.humanoid.arm(side)
    assert arm is not None
    probes = _probes(model, arm)
    pushes = _pushes(body, model, shape, arm, probes, -1 if side == "left" else 1)
    if length(pushes).max() < 0.002 * body.leg_length:
        return False
    girth = max(hull.reaches[NORMALS[:, 2] == 0].mean() for hull in shape.hulls) + SKIN * shape.arm_radius
    most = np.interp(girth / arm_length(body, standing_model(body), side), BULKY, MOST_TURN)
    turns = []
    for joint, part, share in ((arm.lower, slice(1, None), 0.3), (arm.upper, slice(None), 0.9)):
        levers, push = probes[:, part] - model.positions[:, joint, None], pushes[:, part]
        depths = length(push)
        turn = np.degrees((cross(levers, push) * depths).sum(axis=1) / ((dot(levers, levers) * depths).sum(0) + TINY))
        turn *= share * np.minimum(1.0, most / np.maximum(length(turn), TINY))
        turns.append((joint, smoothed(turn, window)))
    for joint, turn in turns:
        rotation = from_rotation_vector(turn)
        turn_joints(model, jointed(body).subtree(joint), rotation, model.positions[:, joint].copy())
    return True


def _probes(model: ModelPose, arm: Limb) -> Floats:
    """Points along a forearm, `(3, P, F)`."""
    elbow, wrist = (model.positions[:, joint, None] for joint in (arm.lower, arm.end))
    return elbow + (wrist - elbow) * _PROBES


def _pushes(body: Body, model: ModelPose, shape: BodyShape, arm: Limb, probes: Floats, rightward: int) -> Floats:
    """What takes each probe out of the part that it is deepest in. No probe must be further out than it stands."""
    standing, pushes = standing_model(body), np.zeros_like(probes)
    for hull in shape.hulls:
        faces = NORMALS / (hull.reaches + SKIN * shape.arm_radius)[:, None]  # a point is inside where all give under 1
        allowed = np.minimum((faces @ (_probes(standing, arm)[..., 0] - hull.centre[:, None])).max(axis=0), 1.0)
        turn = from_standing(body, model, hull.joint)[:, None]
        offsets = quaternions.rotate(quaternions.inverse(turn), probes - model.positions[:, hull.joint, None])
        offsets += (standing.positions[:, hull.joint, 0] - hull.centre)[:, None, None]
        gauges = np.array([np.einsum("kc,cf->kf", faces, each).max(axis=0) for each in offsets.swapaxes(0, 1)])
        depths = np.maximum(allowed[:, None] - gauges, 0.0) * length(offsets) / np.maximum(gauges, TINY)
        # Up or down would only lead into the next part of the trunk, or further round the head.
        ways = offsets * np.array([1.0, 1.0, 0.5 if hull.is_head else 0.0])[:, None, None]
        ways = unit(unit(ways) + RIGHT[:, None, None] * rightward * np.maximum(1 - gauges, 0.0))
        push = quaternions.rotate(turn, ways * depths)
        pushes = np.where(length(push) > length(pushes), push, pushes)
    return pushes

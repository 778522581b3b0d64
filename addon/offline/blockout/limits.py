"""Keeps a solved clip's legs and hips under a person's top speeds, and its joints from popping."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ....runtime.maths import quaternions
from ....runtime.maths.angles import UP
from ....runtime.maths.arrays import Bools, Floats, smoothstep
from ....runtime.maths.vectors import TINY, angle_between, length, pelvis_drop, unit
from ....runtime.model.body import Side, other
from ....runtime.model.pose import ModelPose
from ....runtime.posing.two_bone import reach
from ..check.body_rules import pop_angles
from .anatomy import Anatomy, Leg
from .footwork import Z, clearance
from .legs import BRUSHING, KNEE_SPEED, LONGEST, Feet
from .stride import Stride
from .torso import move_pelvis, turn_joint

THIGH_SPEED = 226.0  # degrees a beat: 770°/s for a leg of 0.85 m
HIPS_ACCELERATION = 38.0  # m/s², up or down
KNEE_MOST = 308.0  # degrees a beat that even a planted knee keeps under: 1,050°/s for a leg of 0.85 m
MOST_POP = 22.0  # degrees that a joint may jump in a frame, beyond its own motion
EASING = 0.3  # the share of the way to its neighbours' mean that a popping frame goes in each pass
HIGH = 2.0  # clearances, above which a foot may also be let down
PASSES, EASING_PASSES = 40, 12
FEWEST_TO_POP = 6  # frames


class Limits(NamedTuple):
    """The most from one frame to the next."""

    knee: float  # degrees
    thigh: float
    hips: float  # metres, of change in their rise
    ankles_give: bool  # an animator's are left to bend as they do in the cycle


def limits_of(anatomy: Anatomy, strides: Sequence[Stride], rate: float) -> Limits:
    """A person's, or these strides' own where they are faster."""
    found = [(KNEE_SPEED / (anatomy.beat * rate), THIGH_SPEED / (anatomy.beat * rate), HIPS_ACCELERATION / rate**2)]
    for stride in strides:
        model = anatomy.model_of(stride.pose_at(np.arange(stride.frames + 2) / rate))
        jolt = abs(np.diff(model.positions[2, anatomy.hips], 2)).max()
        for leg in anatomy.legs.values():
            thigh, shin = _bones(leg, model)
            knee = abs(np.diff(angle_between(thigh, shin))).max() * (stride.flaws is not None)
            found.append((knee, angle_between(thigh[:, 1:], thigh[:, :-1]).max(), jolt))
    knee, thigh, hips = np.max(found, axis=0)
    return Limits(knee, thigh, hips, all(stride.flaws is None for stride in strides))


def keep_within(anatomy: Anatomy, model: ModelPose, feet: Feet, limits: Limits) -> None:
    """Round off the hips' jolts and slow the swinging thighs, in place. Planted feet and the end frames stay."""
    ankles = {side: model.positions[:, leg.limb.end].copy() for side, leg in anatomy.legs.items()}
    offset = np.zeros((3, model.count))
    drops = [
        pelvis_drop(ankles[side] - model.positions[:, leg.limb.upper], LONGEST * leg.length)
        for side, leg in anatomy.legs.items()
    ]
    offset[2] = _rounding(model.positions[2, anatomy.hips], np.maximum(-np.maximum(*drops), 0), limits.hips)
    move_pelvis(anatomy, model, offset)
    for side, leg in anatomy.legs.items():
        reach(anatomy.body.skeleton, model, leg.limb, ankles[side])
        heights = feet[side].channels[Z]
        loose = smoothstep(heights / clearance(leg) - BRUSHING)
        loose[[0, -1]] = 0
        _slow_thigh(anatomy, model, leg, loose, np.maximum(heights - clearance(leg), 0), limits.thigh)


def _rounding(heights: Floats, room: Floats, most: float) -> Floats:
    """The move of each frame that brings second differences under `most`. None is up by more than its `room`."""
    moves = np.zeros(len(heights))
    for _ in range(PASSES):
        bends = np.diff(heights + moves, 2)
        peaks, troughs = np.maximum(-bends - most, 0), np.maximum(bends - most, 0)
        if max(peaks.max(), troughs.max()) < 1e-6:
            break
        raised = np.minimum(troughs / 2, (room - moves)[1:-1])
        moves[1:-1] += raised - (peaks + np.convolve(troughs - 2 * raised, [1, 0, 1])[1:-1]) / 2
    return moves


def _slow_thigh(anatomy: Anatomy, model: ModelPose, leg: Leg, loose: Floats, room: Floats, most: float) -> None:
    """Swing the leg about its hip where it is `loose`. Its ankle comes down by no more than `room` metres."""
    hip, floor = model.positions[:, leg.limb.upper].copy(), model.positions[2, leg.limb.end] - room
    for _ in range(PASSES):  # each pass hands a frame's excess to its neighbours
        thigh, shin = _bones(leg, model)
        way = unit(thigh)
        steps = np.diff(way)
        excess = steps * np.maximum(1 - 2 * np.sin(np.radians(most) / 2) / (length(steps) + TINY), 0)
        moves = loose * np.diff(excess, prepend=0, append=0) / 2
        if length(moves).max() < 1e-4:
            break
        ankle = hip + quaternions.rotate(quaternions.between(way, way + moves), thigh + shin)
        ankle[2] = np.maximum(ankle[2], floor)
        reach(anatomy.body.skeleton, model, leg.limb, ankle)


def ease_pops(anatomy: Anatomy, model: ModelPose, feet: Feet, knee_step: float) -> None:
    """Spread a joint's sudden turn over the frames around it, in place. Planted feet and the end frames stay.

    A knee is eased by bending it on its straighter frames, as it is where it moves over `knee_step` degrees a frame.
    """
    legs = np.concatenate([leg.joints for leg in anatomy.legs.values()])
    for _ in range(EASING_PASSES if model.count >= FEWEST_TO_POP else 0):
        joints, pops = pop_angles(anatomy.body, model)
        popping = pops > MOST_POP
        popping[:, :-1] |= popping[:, 1:].copy()  # the frames on both sides of the jump
        bends = {}
        for side, leg in anatomy.legs.items():
            own = angle_between(*_bones(leg, model))
            eased = EASING * np.diff(own, 2) / 2 * popping[joints.index(leg.limb.lower), 1:-1]
            gain = np.maximum(eased, np.maximum(own[:-2], own[2:]) - knee_step - own[1:-1])
            high = feet[side].channels[Z, 1:-1] > HIGH * clearance(leg)
            gain = np.pad(np.where(gain > 0, gain, np.minimum(eased, 0) * high), 1)
            # An end frame cannot bend, so there the frame beside it straightens, if that leg alone bears the body.
            alone = (feet[side].planted & ~feet[other(side)].planted)[[1, -2]]
            gain[[1, -2]] += np.minimum(own[[0, -1]] + knee_step - own[[1, -2]], 0) * alone
            bends[side] = own, gain
        upper = [row for row in np.flatnonzero(popping.any(axis=1)) if joints[row] not in (*legs, anatomy.hips)]
        if not upper and max(abs(gain).max() for _, gain in bends.values()) < 0.1:
            return
        for row in upper:
            _ease_joint(anatomy, model, joints[row], popping[row])
        _bend_knees(anatomy, model, feet, bends)


def _ease_joint(anatomy: Anatomy, model: ModelPose, joint: int, frames: Bools) -> None:
    own, parent = model.rotations[:, joint], model.rotations[:, anatomy.body.skeleton.parents[joint]]
    local = quaternions.multiply(quaternions.inverse(parent), own)
    for shift in (-1, 1):
        toward = quaternions.multiply(parent, np.roll(local, shift, axis=1))
        turn = quaternions.multiply(toward, quaternions.inverse(own))
        turn_joint(anatomy, model, joint, quaternions.partial(turn, EASING / 2 * frames))


def _bend_knees(anatomy: Anatomy, model: ModelPose, feet: Feet, bends: Mapping[Side, tuple[Floats, Floats]]) -> None:
    """Add each knee's gain to its bend. The pelvis comes down for a planted foot, and a lifted one is drawn up."""
    ankles, drops = {}, []
    for side, leg in anatomy.legs.items():
        (bend, gain), ankle = bends[side], model.positions[:, leg.limb.end]
        span = ankle - model.positions[:, leg.limb.upper]
        shorter = leg.span_at(bend) - leg.span_at(bend + gain)
        ankles[side] = ankle - unit(span) * shorter * ~feet[side].planted
        drops.append(pelvis_drop(span, length(span) - shorter) * (feet[side].planted & (gain != 0)))
    move_pelvis(anatomy, model, -UP[:, None] * np.where(np.min(drops, axis=0) < 0, sum(drops), np.max(drops, axis=0)))
    for side, leg in anatomy.legs.items():
        reach(anatomy.body.skeleton, model, leg.limb, ankles[side])


def _bones(leg: Leg, model: ModelPose) -> tuple[Floats, Floats]:
    hip, knee, ankle = (model.positions[:, joint] for joint in (leg.limb.upper, leg.limb.lower, leg.limb.end))
    return knee - hip, ankle - knee

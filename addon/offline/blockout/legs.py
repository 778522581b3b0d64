"""Lowers the pelvis until the feet are in reach, and solves the legs."""

from collections.abc import Mapping

import numpy as np

from ....runtime.maths import quaternions
from ....runtime.maths.angles import RIGHT, direction, turned, wrap, yaw_rotation
from ....runtime.maths.arrays import Floats, Number, smoothstep
from ....runtime.maths.vectors import cross, dot, flattened, length, pelvis_drop, unit
from ....runtime.model.body import Side
from ....runtime.model.clip import RootTrack
from ....runtime.model.pose import ModelPose
from ....runtime.posing.two_bone import reach
from ..maths.rotations import heading_of
from .anatomy import Anatomy, Leg
from .footwork import PITCH, ROLL, YAW, FootChannels, Z, ankle_of, channels_of, clearance, foot_turn, toe_bend
from .torso import move_pelvis, turn_joint

Feet = Mapping[Side, FootChannels]
LONGEST = 0.99  # of a leg's length. Nearer to straight, the knee snaps.
EASED_FROM = 0.93  # a swinging leg slows its straightening from here
SLACK = 6.0  # how far a swinging foot may fall short of its plan, for its height
SWING_DIP = 0.04  # leg lengths that the pelvis comes down for a swinging foot, at most
BRUSHING, ALOFT = 0.45, 1.75  # clearances: a foot is exactly on its plan below the first, and free above the second
ROUNDING = 0.002  # of a leg's length, allowed over LONGEST
DIP_BEATS = 0.8  # over which the pelvis eases into a dip, and out of it
KNEE_SPEED = 235.0  # degrees a beat that a swinging knee keeps under: 800°/s for a leg of 0.85 m
KNEE_PASSES = 24
KNEE_TO_PELVIS = 0.25  # the share of the way from its foot's yaw to the pelvis's that a knee points
ANKLE_BEND, ANKLE_ROLL = 40.0, 18.0  # degrees that a shin tips over its foot, forward and sideways
HEEL_PASSES, HEEL_GAIN = 4, 0.75  # a rising heel tips the shin further, so it is found in passes
CLEAR_BEND = 0.12  # leg lengths from the leg's line at which a knee's direction is trusted


def seen_from(root: RootTrack, feet: Feet) -> Feet:
    """Tracks on the ground, as an in-place pose sees them."""
    seen = {}
    for side, track in feet.items():
        channels = track.channels.copy()
        channels[:2] = turned(channels[:2] - root.positions[:2], -root.yaws)
        channels[YAW] -= root.yaws
        seen[side] = FootChannels(channels, track.planted)
    return seen


def feet_of(anatomy: Anatomy, model: ModelPose) -> dict[Side, Floats]:
    """Each foot's channels in a pose."""
    return {
        side: channels_of(leg, model.positions[:, leg.limb.end], anatomy.turn_of(model, leg.limb.end))
        for side, leg in anatomy.legs.items()
    }


def shortfall(anatomy: Anatomy, model: ModelPose, feet: Feet, swing_dip: float = np.inf) -> Floats:
    """How far the pelvis must come down on each frame for the feet to be in reach. Negative if they are.

    A swinging foot asks for no more than `swing_dip` leg lengths.
    """
    needs = []
    for side, leg in anatomy.legs.items():
        span = ankle_of(leg, feet[side].channels) - model.positions[:, leg.limb.upper]
        # A foot that is about to land, or has just left, may be drawn up a little but not dragged.
        aloft = np.maximum(feet[side].channels[Z] - BRUSHING * clearance(leg), 0)
        need = pelvis_drop(span, LONGEST * leg.length) - SLACK * aloft
        needs.append(np.where(feet[side].planted, need, np.minimum(need, swing_dip * leg.length)))
    return np.maximum(*needs)


def lower_to_reach(anatomy: Anatomy, model: ModelPose, feet: Feet, rate: float) -> None:
    """Bring the pelvis down in smooth dips, in place."""
    width = DIP_BEATS * anatomy.beat * rate
    _dip(anatomy, model, shortfall(anatomy, model, feet, SWING_DIP), width, width)


def keep_feet(anatomy: Anatomy, model: ModelPose, solved: ModelPose, rate: float) -> None:
    """Put the feet back where `solved` has them, in place. The pelvis dips for that, but not on the end frames."""
    frames, width = np.arange(model.count, dtype=float), DIP_BEATS * anatomy.beat * rate
    since, until = (np.clip(gap, 1, width) for gap in (frames, frames[::-1]))
    need = np.zeros(model.count)
    for leg in anatomy.legs.values():
        hip = model.positions[:, leg.limb.upper]
        # An animator's leg may be straighter than ours ever is.
        extra = np.maximum(length(hip - model.positions[:, leg.limb.end]) / leg.length - LONGEST - ROUNDING, 0)
        extra = np.maximum(extra[0] * smoothstep(1 - frames / width), extra[-1] * smoothstep(1 - frames[::-1] / width))
        longest = (LONGEST + ROUNDING + extra) * leg.length
        need[1:-1] = np.maximum(need, pelvis_drop(solved.positions[:, leg.limb.end] - hip, longest))[1:-1]
    _dip(anatomy, model, need, since, until)
    for leg in anatomy.legs.values():
        foot = leg.limb.end
        reach(anatomy.body.skeleton, model, leg.limb, solved.positions[:, foot], solved.rotations[:, foot])


def _dip(anatomy: Anatomy, model: ModelPose, need: Floats, before: Number, after: Number) -> None:
    """Lower the pelvis by each frame's need, easing in and out over so many frames."""
    frames, short = np.arange(model.count), np.flatnonzero(need > 0)
    gaps = frames - short[:, None]
    widths = np.where(gaps < 0, *(np.broadcast_to(each, need.shape)[short, None] for each in (before, after)))
    offset = np.zeros((3, model.count))
    offset[2] = -(need[short, None] * smoothstep(1 - abs(gaps) / widths)).max(axis=0, initial=0)
    move_pelvis(anatomy, model, offset)


def knee_swivels(anatomy: Anatomy, model: ModelPose) -> dict[Side, Floats]:
    """Degrees by which each knee is turned about its leg's line, from where `solve_legs` would point it."""
    pelvis, swivels = anatomy.turn_of(model, anatomy.hips), {}
    for side, channels in feet_of(anatomy, model).items():
        leg = anatomy.legs[side]
        hip, knee, ankle = (model.positions[:, joint] for joint in (leg.limb.upper, leg.limb.lower, leg.limb.end))
        line = unit(ankle - hip)
        pole, outward = _pole(pelvis, channels, line), flattened(knee - hip, line)
        # A straight knee points nowhere, and one that is bent backward is not to be copied.
        bent = smoothstep(dot(unit(pole), outward) / (CLEAR_BEND * leg.length))
        swivels[side] = bent * np.degrees(np.arctan2(dot(cross(pole, outward), line), dot(pole, outward)))
    return swivels


def _pole(pelvis: Floats, channels: Floats, line: Floats) -> Floats:
    """The way a knee points: square to its hinge and to the leg's line, which holds even in a high kick."""
    knee_yaw = channels[YAW] + KNEE_TO_PELVIS * wrap(heading_of(pelvis) - channels[YAW])
    return cross(quaternions.rotate(yaw_rotation(knee_yaw), RIGHT), line)


def solve_legs(
    anatomy: Anatomy,
    model: ModelPose,
    feet: Feet,
    swivels: Mapping[Side, Floats] | None = None,
    knee_step: float = np.inf,
    ankles_give: bool = True,
) -> None:
    """Replace the legs, in place. A lifted foot leaves its plan to keep its knee under `knee_step` degrees a frame."""
    pelvis = anatomy.turn_of(model, anatomy.hips)
    for side, leg in anatomy.legs.items():
        hip = model.positions[:, leg.limb.upper].copy()
        channels = _giving(leg, hip, feet[side].channels) if ankles_give else feet[side].channels
        _hang_bent(anatomy, model, leg, pelvis)
        ankle = _within_reach(leg, hip, channels, knee_step * leg.evenness)
        pole = _pole(pelvis, channels, unit(ankle - hip))
        if swivels:
            pole = quaternions.rotate(quaternions.about(unit(ankle - hip), swivels[side]), pole)
        turn = foot_turn(channels)
        rotation = quaternions.multiply(turn, anatomy.standing.rotations[:, leg.limb.end])
        reach(anatomy.body.skeleton, model, leg.limb, ankle, rotation, pole=pole)
        if leg.toe is not None:
            hinge = quaternions.rotate(turn, RIGHT)
            turn_joint(anatomy, model, leg.toe, quaternions.about(hinge, toe_bend(leg, channels)))


def _giving(leg: Leg, hip: Floats, channels: Floats) -> Floats:
    """The foot follows the shin where the ankle cannot bend further: its heel rises, and in the air it also rolls."""
    channels, heights = channels.copy(), channels[Z] / clearance(leg) / ALOFT
    low = smoothstep(2 - heights)  # a high kick is the plan's own
    ahead, right = direction(channels[YAW] + leg.splay), direction(channels[YAW] + leg.splay + 90.0)
    for _ in range(HEEL_PASSES if leg.toe is not None else 0):  # a rigid foot would dig into the floor
        span = hip - ankle_of(leg, channels)
        bend = np.radians(leg.bend_at(length(span)))
        off_line = np.arctan2(leg.thigh * np.sin(bend), leg.length - leg.thigh + leg.thigh * np.cos(bend))
        shin = np.degrees(np.arctan2(dot(span, ahead), span[Z]) + off_line)
        channels[PITCH] += low * HEEL_GAIN * np.maximum(shin - channels[PITCH] - ANKLE_BEND, 0)
    side = np.degrees(np.arcsin(dot(unit(hip - ankle_of(leg, channels)), right))) - channels[ROLL]
    channels[ROLL] += (side - np.clip(side, -ANKLE_ROLL, ANKLE_ROLL)) * smoothstep(heights)
    return channels


def _hang_bent(anatomy: Anatomy, model: ModelPose, leg: Leg, pelvis: Floats) -> None:
    bent, hip = anatomy.bent_legs, leg.limb.upper
    offsets = bent.positions[:, leg.joints] - bent.positions[:, [hip]]
    model.positions[:, leg.joints] = model.positions[:, [hip]] + quaternions.rotate(pelvis[:, None], offsets)
    model.rotations[:, leg.joints] = quaternions.multiply(pelvis[:, None], bent.rotations[:, leg.joints])


def _within_reach(leg: Leg, hip: Floats, channels: Floats, knee_step: float) -> Floats:
    """The ankle's place, moved along the leg's line where the foot is lifted, so that the knee does not snap."""
    span = ankle_of(leg, channels) - hip
    stretch, heights = length(span) / leg.length, channels[Z] / clearance(leg)
    free = smoothstep((heights - BRUSHING) / (ALOFT - BRUSHING))
    room, over = LONGEST - EASED_FROM, np.maximum(stretch - EASED_FROM, 0)
    eased = np.minimum(stretch - (over - room * np.tanh(over / room)) * free, LONGEST + ROUNDING) * leg.length
    bends = leg.bend_at(eased)
    least = leg.bend_at(np.minimum(eased + np.maximum(channels[Z] - clearance(leg), 0), LONGEST * leg.length))
    least, loose = np.minimum(least, bends), smoothstep(heights - BRUSHING)
    loose[[0, -1]] = 0  # a clip's ends are those of its neighbours
    for _ in range(KNEE_PASSES):  # each pass hands a frame's excess to its neighbours
        steps = np.diff(bends)
        excess = steps - np.clip(steps, -knee_step, knee_step)
        if not excess.any():
            break
        bends = np.maximum(bends + loose * np.diff(excess, prepend=0, append=0) / 2, least)
    return hip + unit(span) * leg.span_at(bends)

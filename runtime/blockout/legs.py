"""Stands a body on its feet: lowers the pelvis where it must, and solves the legs."""

from collections.abc import Mapping

import numpy as np

from ..maths import quaternions
from ..maths.angles import RIGHT, heading_of, turned, wrap, yaw_rotation
from ..maths.arrays import Floats, smoothstep
from ..maths.vectors import cross, length, unit
from ..model.body import Side
from ..model.clip import RootTrack
from ..model.pose import ModelPose
from ..posing.two_bone import reach
from .anatomy import Anatomy, Leg
from .footwork import YAW, FootTrack, Z, ankle_of, channels_of, clearance, foot_turn, toe_bend
from .torso import move_pelvis, turn_joint

Feet = Mapping[Side, FootTrack]
LONGEST = 0.99  # of a leg's length. Nearer to straight, the knee snaps.
EASED_FROM = 0.93  # a swinging leg slows its straightening from here
SLACK = 6.0  # how far a swinging foot may fall short of its plan, for its height


def seen_from(root: RootTrack, feet: Feet) -> Feet:
    """Tracks on the ground, as an in-place pose sees them."""
    seen = {}
    for side, track in feet.items():
        channels = track.channels.copy()
        channels[:2] = turned(channels[:2] - root.positions[:2], -root.yaws)
        channels[YAW] -= root.yaws
        seen[side] = FootTrack(channels, track.planted)
    return seen


def feet_of(anatomy: Anatomy, model: ModelPose) -> dict[Side, Floats]:
    """Each foot's channels in a pose."""
    return {
        side: channels_of(leg, model.positions[:, leg.limb.end], anatomy.turn_of(model, leg.limb.end))
        for side, leg in anatomy.legs.items()
    }


def shortfall(anatomy: Anatomy, model: ModelPose, feet: Feet) -> Floats:
    """How far the pelvis must come down on each frame for the feet to be in reach. Negative if they are."""
    needs = []
    for side, leg in anatomy.legs.items():
        span = model.positions[:, leg.limb.upper] - ankle_of(leg, feet[side].channels)
        highest = np.sqrt(np.maximum((LONGEST * leg.length) ** 2 - span[0] ** 2 - span[1] ** 2, 0))
        # A foot that is about to land, or has just left, may be drawn up a little but not dragged.
        aloft = np.maximum(feet[side].channels[Z] - 0.45 * clearance(leg), 0)
        needs.append(span[2] - highest - SLACK * aloft)
    return np.maximum(*needs)


def lower_to_reach(anatomy: Anatomy, model: ModelPose, feet: Feet, rate: float) -> None:
    """Bring the pelvis down in smooth dips, in place."""
    need = shortfall(anatomy, model, feet)
    frames, short = np.arange(model.count), np.flatnonzero(need > 0)
    nearness = smoothstep(1 - abs(frames - short[:, None]) / (0.8 * anatomy.beat * rate))
    offset = np.zeros((3, model.count))
    offset[2] = -(need[short, None] * nearness).max(axis=0, initial=0)
    move_pelvis(anatomy, model, offset)


def solve_legs(anatomy: Anatomy, model: ModelPose, feet: Feet) -> None:
    """Replace the legs, in place."""
    pelvis = anatomy.turn_of(model, anatomy.hips)
    for side, leg in anatomy.legs.items():
        channels, hip = feet[side].channels, model.positions[:, leg.limb.upper].copy()
        _hang_bent(anatomy, model, leg, pelvis)
        ankle = _within_reach(leg, hip, channels)
        knee_yaw = channels[YAW] + 0.25 * wrap(heading_of(pelvis) - channels[YAW])
        # Square to the hinge and to the leg, which is never degenerate as "forward" is under a high kick.
        pole = cross(quaternions.rotate(yaw_rotation(knee_yaw), RIGHT), unit(ankle - hip))
        turn = foot_turn(channels)
        rotation = quaternions.multiply(turn, anatomy.standing.rotations[:, leg.limb.end])
        reach(anatomy.body.skeleton, model, leg.limb, ankle, rotation, pole=pole)
        if leg.toe is not None:
            hinge = quaternions.rotate(turn, RIGHT)
            turn_joint(anatomy, model, leg.toe, quaternions.about(hinge, toe_bend(leg, channels)))


def _hang_bent(anatomy: Anatomy, model: ModelPose, leg: Leg, pelvis: Floats) -> None:
    bent, hip = anatomy.bent_legs, leg.limb.upper
    offsets = bent.positions[:, leg.joints] - bent.positions[:, [hip]]
    model.positions[:, leg.joints] = model.positions[:, [hip]] + quaternions.rotate(pelvis[:, None], offsets)
    model.rotations[:, leg.joints] = quaternions.multiply(pelvis[:, None], bent.rotations[:, leg.joints])


def _within_reach(leg: Leg, hip: Floats, channels: Floats) -> Floats:
    span = ankle_of(leg, channels) - hip
    stretch = length(span) / leg.length
    room, over = LONGEST - EASED_FROM, np.maximum(stretch - EASED_FROM, 0)
    eased = stretch - (over - room * np.tanh(over / room)) * smoothstep((channels[Z] / clearance(leg) - 0.45) / 1.3)
    return hip + unit(span) * np.minimum(eased, LONGEST + 0.002) * leg.length

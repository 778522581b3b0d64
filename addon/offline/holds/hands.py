"""A hand's shape, and where it goes on a gun.

A hand's frame has its origin at the wrist, Y toward the knuckles and Z out of its back, whatever its bone's axes are.
"""

from dataclasses import dataclass

import numpy as np

from ....runtime.maths import quaternions
from ....runtime.maths.angles import FORWARD, RIGHT, UP
from ....runtime.maths.arrays import Floats, Number, smoothstep
from ....runtime.maths.vectors import cross, flattened, length, unit
from ....runtime.model.body import Side
from ..blockout.anatomy import OUTWARD
from ..guns.gun import Gun
from ..mapping.fingers import Chain, Finger, find_fingers
from ..maths.rotations import from_matrix
from .build import Build

X, Y, Z = np.eye(3)
PALM_THICKNESS = 0.135  # from the bones to the skin of the palm, in palm lengths
GRASP = 0.77  # how far along the palm a handle lies
BARE_PALM = 0.06  # metres from the wrist, on a hand that shows no shape
LEVEL_RAKE, MOST_DROOP = 15.0, 8.0  # degrees: the handle that a level hand fits, and how far it tips for others
CUP = (0.01, -0.002, -0.005)  # metres by which the second hand on a pistol lies outside, ahead of and above the first
CUP_DROOP, CUP_TOE = 5.0, 8.0  # degrees by which it points down, and inward
TRIGGER_REACH, MOST_CREEP = 0.065, 0.025  # metres from the grip, and how far a hand creeps toward a further trigger
BELOW_TRIGGER = 0.01  # metres: the least that the middle of the hand is
WIDEST_GRIP = 0.018  # metres to each side. Wider parts nearby are not the handle
STATIONS = 24  # places along the handguard


@dataclass(frozen=True, eq=False)
class Placed:
    """A frame within another."""

    rotation: Floats  # (4, N)
    position: Floats  # (3, N)

    def of(self, inner: "Placed") -> "Placed":
        return Placed(quaternions.multiply(self.rotation, inner.rotation), self.point(inner.position))

    def point(self, point: Floats) -> Floats:
        return self.position + quaternions.rotate(self.rotation, point)

    def inverse(self) -> "Placed":
        undo = quaternions.inverse(self.rotation)
        return Placed(undo, -quaternions.rotate(undo, self.position))

    def toward(self, other: "Placed", share: Number) -> "Placed":
        position = self.position + (other.position - self.position) * share
        return Placed(quaternions.nlerp(self.rotation, other.rotation, share), position)


def frame_rotation(y_axis: Floats, z_axis: Floats) -> Floats:
    """The rotation whose Y lies along one direction, with its Z as near as can be to another."""
    y = unit(np.asarray(y_axis, float))
    z = unit(flattened(np.asarray(z_axis, float), y))
    return from_matrix(np.stack([cross(y, z), y, z], axis=1))


@dataclass(frozen=True, eq=False)
class Hand:
    side: Side
    frame: Floats  # (4, 1): in character space, standing
    in_joint: Floats  # (4, 1): the same in its joint's frame
    grasp: float  # metres from the wrist to where a handle lies
    thickness: float  # metres from the bones to the skin of the palm
    fingers: dict[Finger, Chain]

    def on_handle(self, rotation: Floats, middle: Floats, radius: Number) -> Placed:
        """Turned so, with its palm on a handle that has this middle and radius."""
        wrist = np.multiply.outer(Z, np.atleast_1d(radius + self.thickness)) - self.grasp * Y[:, None]
        return Placed(rotation, middle + quaternions.rotate(rotation, wrist))


def measure_hand(build: Build, side: Side) -> Hand:
    """With too few fingers to show it, the palm is taken to face down in a T-pose and inward on a hanging arm."""
    arm, out = build.arms[side], OUTWARD[side]
    fingers = {} if side in build.handless else find_fingers(build.rig, side)
    wrist, knuckles = build.at(arm.end), [chain[0] for name, chain in fingers.items() if name != "thumb"]
    along, thickness = unit(wrist - build.at(arm.lower)), 0.0
    grasp = 0.0 if side in build.handless else BARE_PALM * build.size
    if knuckles and length(palm := build.at(knuckles).mean(axis=1) - wrist) > 0.02 * build.size:
        along, grasp, thickness = unit(palm), GRASP * float(length(palm)), PALM_THICKNESS * float(length(palm))
    elif (points := build.skin_of(build.body.skeleton.subtree(arm.end))) is not None:
        grasp = 0.5 * float(np.clip((along @ (points - wrist[:, None])).max(), 0.0, 0.3 * build.size))
    thumbward = unit(flattened(FORWARD + 0.3 * abs(along[1]) * UP - 0.3 * abs(along[1]) * out * RIGHT, along))
    if len(knuckles) > 1:
        thumbward = build.at(knuckles[0]) - build.at(knuckles[-1])
    elif "thumb" in fingers:
        thumbward = 0.7 * thumbward + unit(flattened(build.at(fingers["thumb"][-1]) - wrist, along))
    frame = frame_rotation(along, out * cross(along, thumbward))[:, None]
    in_joint = quaternions.multiply(quaternions.inverse(build.standing.rotations[:, arm.end]), frame)
    return Hand(side, frame, in_joint, grasp, thickness, fingers)


def on_grip(gun: Gun, hand: Hand, size: float) -> Placed:
    """The weapon hand, in the gun's frame. A hand that is only a fist takes the handle through its middle."""
    rake = np.degrees(np.arctan2(gun.grip_axis[1], gun.grip_axis[2]))
    droop = float(np.clip(0.6 * (rake - LEVEL_RAKE), -6.0, MOST_DROOP)) - 4.0
    rotation = quaternions.multiply(quaternions.about(X, -droop), frame_rotation(Y, OUTWARD[hand.side] * X))
    to_trigger = gun.trigger - gun.grip
    middle = gun.grip + unit(to_trigger) * np.clip(length(to_trigger) - TRIGGER_REACH * size, 0, MOST_CREEP * size)
    # On a straight stock the trigger is no higher than the grip, and the index finger is the top one.
    middle = middle - Z * np.clip(middle[2] - gun.trigger[2] + BELOW_TRIGGER * size, 0, MOST_CREEP * size)
    radius = _half_width(gun, gun.grip, size) * (1 if hand.fingers else 0.5)
    return hand.on_handle(rotation[:, None], middle[:, None], radius)


def _half_width(gun: Gun, point: Floats, size: float) -> float:
    near = length(gun.surface[1:] - point[1:, None]) < 0.02 * size
    return min(float(abs(gun.surface[0, near] - point[0]).max()), WIDEST_GRIP * size) if near.any() else 0.015 * size


class Handguard:
    """The places that the support hand can take, from the gun's support point back to its trigger guard."""

    def __init__(self, gun: Gun, hand: Hand, size: float) -> None:
        self._gun, self._hand, self._size = gun, hand, size
        self.travel = max(float(gun.support[1] - gun.trigger[1]) - 0.06 * size, 0.0) * (gun.kind == "long")
        self._slides = np.linspace(0, max(self.travel, 1e-6), STATIONS)
        self._sections = np.array([self._section(gun.support - Y * slide) for slide in self._slides]).T
        for row in self._sections:  # the search needs slopes, not steps
            row[:] = np.convolve(np.pad(row, 2, "edge"), np.array([1, 2, 3, 2, 1]) / 9, "valid")
        self._grip_width = _half_width(gun, gun.grip, size)

    def place(self, slide: Floats, roll: Floats, skew: Floats) -> Placed:
        """In the gun's frame, `slide` metres back. The palm is `roll` degrees up the gun's side from its underside,
        and the hand points `skew` degrees across the barrel. Where a magazine is in the way, it lies on the side.
        """
        gun, hand, out = self._gun, self._hand, OUTWARD[self._hand.side]
        if gun.kind == "pistol":
            turn = quaternions.multiply(quaternions.about(Z, out * CUP_TOE), quaternions.about(X, -CUP_DROOP))
            rotation = quaternions.multiply(turn, frame_rotation(Y, out * X))[:, None]
            middle = gun.grip + np.array([0, *CUP[1:]]) * self._size
            return hand.on_handle(rotation, middle[:, None], self._grip_width + CUP[0] * self._size + 0 * slide)
        slide = np.clip(slide, 0, self.travel)
        width, depth, blocked = (np.interp(slide, self._slides, row) for row in self._sections)
        roll, skew = np.radians(roll + (78.0 - roll) * blocked), np.radians(skew * (1 - blocked) - 10.0 * blocked)
        back = np.array([out * np.sin(roll), 0 * roll, -np.cos(roll)])
        across = np.array([-out * np.cos(roll), 0 * roll, -np.sin(roll)])
        rotation = frame_rotation(Y[:, None] * np.cos(skew) + across * np.sin(skew), back)
        middle = gun.support[:, None] - Y[:, None] * slide - Z[:, None] * depth * blocked
        radius = np.hypot(width * np.sin(roll), depth * np.cos(roll))
        return hand.on_handle(rotation, middle, radius * (1 if hand.fingers else 0.8))

    def _section(self, middle: Floats) -> tuple[float, float, float]:
        """Half the gun's width here, how far it reaches below `middle`, and from 0 to 1 whether more hangs there."""
        size, (x, y, z) = self._size, self._gun.surface - middle[:, None]
        here = (abs(y) < 0.03 * size) & (z < 0.02 * size) & (z > -0.09 * size)
        if not here.any():
            return 0.01 * size, 0.0, 0.0
        depth = -float(z[here].min())
        blocked = float(smoothstep((depth / size - 0.05) / 0.03))
        return float(abs(x[here]).max()), min(depth, 0.05 * size) * (1 - 0.5 * blocked), blocked

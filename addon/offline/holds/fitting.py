"""Finds the adjustments that are nearest to a wanted posture and that this body and gun allow."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ....runtime.maths import quaternions
from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import angle_between
from ....runtime.model.pose import Pose
from ..maths.least_squares import improve
from ..maths.segments import spread_points
from .hands import Y
from .posture import HoldPosture, Posed, Row

# For each adjustment that may change: the change that costs 1, and its least and most values.
FREEDOM = {
    Row.BLADE: (6.0, -5.0, 50.0),
    Row.LEAN: (2.0, -5.0, 40.0),
    Row.COLLAR_AHEAD: (5.0, -15.0, 25.0),
    Row.COLLAR_UP: (4.0, -10.0, 18.0),
    Row.FAR_COLLAR_AHEAD: (5.0, -10.0, 28.0),
    Row.NECK_AHEAD: (6.0, -15.0, 32.0),
    Row.NECK_OUT: (5.0, -15.0, 24.0),
    Row.HEAD_YAW: (4.0, -15.0, 24.0),
    Row.HEAD_DOWN: (3.5, -12.0, 20.0),
    Row.HEAD_OUT: (4.0, -6.0, 24.0),
    Row.OUT: (0.04, -1.0, 1.0),
    Row.AHEAD: (0.04, -1.0, 2.0),
    Row.UP: (0.04, -1.0, 1.0),
    Row.YAW: (8.0, -70.0, 30.0),
    Row.PITCH: (3.0, -80.0, 60.0),
    Row.ELBOW: (9.0, 12.0, 52.0),
    Row.FAR_ELBOW: (9.0, 16.0, 52.0),
    Row.SLIDE: (0.04, 0.0, 1.0),
    Row.PALM_ROLL: (10.0, 0.0, 60.0),
    Row.PALM_SKEW: (10.0, 15.0, 70.0),
}
ON_HANDGUARD = (Row.SLIDE, Row.PALM_ROLL, Row.PALM_SKEW)
BARREL = (Row.YAW, Row.PITCH)
EASY_WRIST, MOST_WRIST, EASY_TWIST = 28.0, 54.0, 70.0  # degrees
# From shoulder to wrist, in arm lengths.
EASY_SPANS, MOST_SPAN, LEAST_SPAN = {"long": 0.83, "pistol": 0.9}, 0.96, 0.36
# Metres for the reference arm.
CLEARANCE_UNIT, EYE_UNIT = 0.004, 0.0005
MOST_DEPTH = 0.012  # inside the body, past which a fit has failed
EYE_RELIEF = 0.07  # the least distance from the eye to the rear sight
POCKET_UNITS = np.array([0.014, 0.005, 0.016])[:, None]  # of the butt from the shoulder: across, ahead and up
POCKET = 0.74  # how far out the butt sits, from the breastbone to the shoulder joint
# An arm is tested above the elbow, at it, and along the forearm. Its flesh may press on the body, and its core not.
ARM_GIRTHS, ARM_CORE, FLESH_UNIT = (0.3, 1.0, 1.0, 0.9, 0.8), 0.3, 0.015
GUN_PROBES = 160
ROUNDS = 25


@dataclass(frozen=True, eq=False)
class Goal:
    legs: Pose
    wanted: Mapping[Row, float]  # any other adjustment is 0
    fixed: tuple[Row, ...] = ()
    butt: float | None = None  # metres above the shoulder's pocket that the stock's end goes, if it does
    butt_weight: float = 1.0
    sighting: float = 0.0  # the weight of the eye's being on the sight line
    start: Floats | None = field(default=None, repr=False)

    def but(self, changes: Mapping[Row, float]) -> "Goal":
        return replace(self, wanted={**self.wanted, **changes})


class HoldFitter:
    def __init__(self, posture: HoldPosture, eye: Floats | None) -> None:
        """`eye` is the aiming eye of the standing body."""
        self.posture, self.build, self._eye = posture, posture.build, eye
        build, gun = self.build, posture.gun
        rear = gun.surface[:, gun.surface[1] < gun.grip[1] + 0.25 * build.size]
        self._probes = np.hstack([spread_points(rear, GUN_PROBES), spread_points(gun.surface, GUN_PROBES // 12)])
        self._radii = (
            np.concatenate([np.zeros(self._probes.shape[1]), ARM_GIRTHS, ARM_GIRTHS])[:, None] * build.arm_radius
        )
        shoulder = build.at(posture.arms[0].upper)
        self._pocket = build.front(build.shoulders[0] + POCKET * (shoulder - build.shoulders)[0], shoulder[2])
        self._pocket_joint = build.body.humanoid.joints.get(f"{posture.sides[0]}_shoulder", build.chest)

    def fit(self, goal: Goal) -> Floats:
        """The adjustments, as one column."""
        free = [row for row in FREEDOM if row not in goal.fixed]
        units, least, most = np.array([FREEDOM[row] for row in free]).T[..., None]
        wanted = np.array([[goal.wanted.get(row, 0.0)] for row in Row])

        def values_of(tries: Floats) -> Floats:
            values = wanted.repeat(tries.shape[1], axis=1)
            values[free] += tries * units
            return values

        def residuals(options: Floats) -> Floats:
            tries = options[:, 0]
            values = values_of(tries)
            beyond = (values[free] - np.clip(values[free], least, most)) / units
            posed = self.posture.pose(goal.legs, values)
            return np.concatenate([tries, 10 * beyond, *self._costs(posed, goal)])[None]

        tries = np.zeros_like(units) if goal.start is None else (goal.start - wanted)[free] / units
        for _ in range(ROUNDS):
            tries, improving = improve(residuals, tries)
            if not improving[0]:
                break
        return values_of(tries)

    def fit_clear(self, goal: Goal, other: Floats) -> Floats:
        """A search that starts inside a stout body can stick there. Then it starts again from the `other` posture,
        and at last lets the stock leave its place.
        """
        best, least = other, np.inf
        for attempt in (goal, replace(goal, start=other), replace(goal, start=other, butt=None)):
            posed = self.posture.pose(goal.legs, values := self.fit(attempt))
            if (depth := self.depths(posed).max() / self.build.size) < least - CLEARANCE_UNIT:
                best, least = values, depth
            if least < MOST_DEPTH:
                break
        return best

    def wrist_bends(self, posed: Posed) -> Floats:
        """Degrees between each forearm and its hand, `(2, N)`. An arm with no wrist has none."""
        model, bends = posed.model, []
        for arm, hand in zip(self.posture.arms, self.posture.hands, strict=True):
            along = quaternions.rotate(model.rotations[:, arm.end], quaternions.rotate(hand.in_joint, Y))
            forearm = model.positions[:, arm.end] - model.positions[:, arm.lower]
            bends.append(angle_between(along, forearm) * (hand.side not in self.build.handless))
        return np.array(bends)

    def depths(self, posed: Posed) -> Floats:
        """Metres by which points of the gun and of the arms' cores are inside the trunk or the head, `(points, N)`."""
        build, model = self.build, posed.model
        points = [
            posed.gun.position[:, None] + quaternions.rotate(posed.gun.rotation[:, None], self._probes[..., None])
        ]
        for arm in self.posture.arms:
            shoulder, elbow, wrist = (model.positions[:, joint] for joint in (arm.upper, arm.lower, arm.end))
            along = [
                elbow + (shoulder - elbow) * 0.3,
                *(elbow + (wrist - elbow) * share for share in (0, 0.35, 0.7, 1)),
            ]
            points.append(np.stack(along, axis=1))
        probes = np.hstack(points)
        return np.max([build.depths(model, solid, probes) for solid in build.solids], axis=0) + ARM_CORE * self._radii

    def eye_from_sight(self, posed: Posed) -> Floats:
        """In the gun's frame, `(3, N)`."""
        if self._eye is None or self.build.head is None:
            return -Y[:, None] + 0 * posed.gun.position
        eye = self.build.carried(posed.model, self.build.head, self._eye)
        return posed.gun.inverse().point(eye) - self.posture.gun.sight[:, None]

    def butt_from_pocket(self, posed: Posed) -> Floats:
        """In character space, `(3, N)`, for a gun that has a stock."""
        assert self.posture.gun.stock is not None
        pocket = self.build.carried(posed.model, self._pocket_joint, self._pocket)
        return posed.gun.point(self.posture.gun.stock) - pocket

    def _costs(self, posed: Posed, goal: Goal) -> list[Floats]:
        size, bends, depths = self.build.size, self.wrist_bends(posed), self.depths(posed)
        excesses = [
            (bends - EASY_WRIST) / 10.0,
            (bends - MOST_WRIST) / 0.7,
            (abs(posed.twists) - EASY_TWIST) / 12.0,
            (posed.spans - EASY_SPANS[self.posture.gun.kind]) / 0.04,
            (posed.spans - MOST_SPAN) / 0.002,
            (LEAST_SPAN - posed.spans) / 0.02,
            depths / (CLEARANCE_UNIT * size),
            (depths + (1 - ARM_CORE) * self._radii)[self._probes.shape[1] :] / (FLESH_UNIT * size),
        ]
        costs = [np.maximum(each, 0) for each in excesses]
        if goal.butt is not None and self.posture.gun.stock is not None:
            off = self.butt_from_pocket(posed) / size - np.array([[0], [-0.012], [goal.butt]])
            costs.append(goal.butt_weight * off / POCKET_UNITS)
        if goal.sighting:
            eye = self.eye_from_sight(posed) / size
            costs += [goal.sighting * eye[::2] / EYE_UNIT, np.maximum(eye[1:2] + EYE_RELIEF, 0) / 0.01]
        return costs

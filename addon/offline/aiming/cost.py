"""What makes a posture wrong or ugly, and the search for the adjustments that ease it."""

from functools import partial
from itertools import pairwise

import numpy as np

from ....runtime.maths import quaternions
from ....runtime.maths.arrays import Bools, Floats, Ints
from ....runtime.maths.vectors import length
from ....runtime.model.pose import ModelPose
from ....runtime.posing.kinematics import point_on
from ..maths.least_squares import improve
from ..maths.segments import segment_distance, spread_points
from .posture import ADJUSTMENTS, AimPosture

# Each cost is divided by the amount of it that counts as 1. Lengths are in arm lengths.
ADJUSTMENT_UNITS = np.array([6.0, 8.0, 0.06, 0.1, 0.06, 25.0, 25.0])
IS_LENGTH = np.array([False, False, True, True, True, False, False])
LIMIT_MARGIN, LIMIT_UNIT = 1.0, 0.1  # degrees
EASY_TURNS, EASY_UNIT = (55.0, 45.0, 25.0), 12.0  # degrees at the shoulder, the elbow and the wrist
LONGEST, SHORTEST, SPAN_UNIT = 0.98, 0.35, 0.001  # from shoulder to wrist
CLEARANCE_UNIT = 0.025
TORSO_RADIUS, HEAD_RADIUS, THIGH_RADIUS = 0.33, 0.24, 0.2
WEAPON_PROBES = 12
UNTURNED = 0.01  # degrees
TOO_FAR = 0.002  # metres that a wrist may fall short

# How far toward the aim, and the most rounds there. Going by stages keeps a weapon on its own side of the body.
STAGES = ((0.6, 2), (0.8, 2), (1.0, 14))
# A pose that breaks a limit or its grip starts afresh, each time with less care for comfort.
RETRY_COMFORTS, RETRY_ROUNDS = (1.0, 0.1), 24


class PostureCost:
    def __init__(self, posture: AimPosture) -> None:
        self.posture = posture
        self._units = (ADJUSTMENT_UNITS * np.where(IS_LENGTH, posture.size, 1))[:, None]
        self._local = self._local_rotations(posture.base)
        self._weapon = _weapon_probes(posture)
        self._solids, radii = _solids(posture)
        # What the base pose already does is taken to be meant.
        self._clearance = np.minimum(self._distances(posture.base) * 0.95, radii[:, None, None] * posture.size)
        bones = [posture.base.positions[:, [arm.upper, arm.lower, arm.end], 0] for arm in posture.arms]
        self._lengths = np.reshape([length(np.diff(arm, axis=1)).sum() for arm in bones], (-1, 1))
        spans = np.reshape([length(arm[:, 2] - arm[:, 0]) for arm in bones], (-1, 1))
        self._spans = np.minimum(spans, SHORTEST * self._lengths), np.maximum(spans, LONGEST * self._lengths)

    def eased(self, angles: Floats, rough: bool = False) -> tuple[ModelPose, Bools]:
        """The cheapest pose for each column of `angles`, and whether it keeps the limits and the grip."""
        tries = np.zeros((ADJUSTMENTS, angles.shape[1]))
        start = self.posture.start[:, None]
        for fraction, rounds in () if rough else STAGES:
            self._settle(start + (angles - start) * fraction, tries, rounds)
        model, fine = self._judged(angles, tries)
        for comfort in () if rough else RETRY_COMFORTS:
            if fine.all():
                break
            retries = np.zeros_like(tries[:, ~fine])
            self._settle(angles[:, ~fine], retries, RETRY_ROUNDS, comfort)
            tries[:, ~fine] = retries
            model, fine = self._judged(angles, tries)
        return model, fine

    def _judged(self, angles: Floats, tries: Floats) -> tuple[ModelPose, Bools]:
        model, spans = self.posture.pose(angles, tries * self._units)
        held = self._turns(model) <= np.maximum(self.posture.limits[:, None] * 0.9995, UNTURNED)
        return model, held.all(axis=0) & (spans <= self._lengths + TOO_FAR).all(axis=0)

    def _settle(self, angles: Floats, tries: Floats, rounds: int, comfort: float = 1.0) -> None:
        active = np.arange(angles.shape[1])
        for _ in range(rounds):
            residuals = partial(self._residuals, angles[:, active], comfort=comfort)
            tries[:, active], improving = improve(residuals, tries[:, active])
            if not len(active := active[improving]):
                break

    def _residuals(self, angles: Floats, tries: Floats, comfort: float) -> Floats:
        """For tries shaped `(adjustments, poses, options)`, gives `(poses, costs, options)`."""
        flat, posture = tries.reshape(ADJUSTMENTS, -1), self.posture
        model, spans = posture.pose(angles.repeat(tries.shape[2], axis=1), flat * self._units)
        turns = self._turns(model)
        arm_joints = [joint for arm in posture.arms for joint in (arm.upper, arm.lower, arm.end)]
        allowed = np.maximum(posture.limits - LIMIT_MARGIN, posture.limits * 0.95)
        allowed[posture.trunk] = np.inf  # these stop at their limits by themselves
        breaches = [(turns - allowed[:, None]) / LIMIT_UNIT, (spans - self._spans[1]) / (SPAN_UNIT * posture.size)]
        discomforts = [
            (turns[arm_joints] - np.tile(EASY_TURNS, len(posture.arms))[:, None]) / EASY_UNIT,
            (self._spans[0] - spans) / (CLEARANCE_UNIT * posture.size),
            (self._clearance - self._distances(model)).reshape(-1, model.count) / (CLEARANCE_UNIT * posture.size),
        ]
        residuals = np.concatenate([*breaches, np.concatenate(discomforts) * comfort]).clip(0)
        residuals = np.concatenate([flat * comfort, residuals])
        return residuals.reshape(-1, *tries.shape[1:]).transpose(1, 0, 2)

    def _local_rotations(self, model: ModelPose) -> Floats:
        parents = np.maximum(self.posture.body.skeleton.parents, 0)
        return quaternions.multiply(quaternions.inverse(model.rotations[:, parents]), model.rotations)

    def _turns(self, model: ModelPose) -> Floats:
        return quaternions.angle_between(self._local_rotations(model), self._local)

    def _distances(self, model: ModelPose) -> Floats:
        """From each solid part of the body to each point on the weapon and the forearms, `(solids, points, N)`."""
        posture = self.posture
        points = [point_on(model, posture.muzzle.joint, probe) for probe in self._weapon.T]
        for arm in posture.arms:
            elbow, wrist = model.positions[:, arm.lower], model.positions[:, arm.end]
            points += [elbow, (elbow + wrist) / 2, wrist]
        ends = model.positions[:, self._solids[:, 0], None], model.positions[:, self._solids[:, 1], None]
        axis, offset = ends[1] - ends[0], np.stack(points, axis=1)[:, None] - ends[0]
        return segment_distance(offset, axis)


def _weapon_probes(posture: AimPosture) -> Floats:
    """A few points along the barrel, and a few that span the weapon's mesh."""
    along, mesh = posture.muzzle.position[:, None] * np.linspace(0, 1, 5), posture.base_aim.weapon
    return along if mesh is None or not mesh.size else np.hstack([along, spread_points(mesh, WEAPON_PROBES)])


def _solids(posture: AimPosture) -> tuple[Ints, Floats]:
    """Capsules, as pairs of joints and radii."""
    humanoid = posture.body.humanoid
    back = [joint for joint in (humanoid.joints.get("hips"), *humanoid.spine, humanoid.joints.get("neck")) if joint]
    capsules = [(low, high, TORSO_RADIUS) for low, high in pairwise(back)]
    if posture.head is not None:
        capsules.append((posture.head, posture.head, HEAD_RADIUS))
    capsules += [(leg.upper, leg.lower, THIGH_RADIUS) for leg in humanoid.legs()]
    table = np.reshape(capsules, (-1, 3))
    return table[:, :2].astype(int), table[:, 2]

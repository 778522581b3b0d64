"""Every take's frames in one table, in which a pose is a weighted sum of rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..maths import quaternions
from ..maths.arrays import Floats, Number
from ..maths.vectors import unit
from ..model.body import Body
from ..model.pose import Pose
from ..model.skeleton import OBJECT
from ..posing.kinematics import to_model
from .takes import Take

STILL = 1e-6  # metres
EXTRA_TURNS = 3  # after the joints' own: the chest in model space, and each foot's tilt


@dataclass(frozen=True, slots=True, eq=False)
class Sampled:
    pose: Pose
    chest: Floats  # (4, N), in model space
    tilt: Floats  # (4, 2 feet, N)
    base: Floats  # (2 feet, N)


def chest_of(body: Body) -> int:
    return body.humanoid.spine[-1] if body.humanoid.spine else body.humanoid.joints.get("hips", OBJECT)


class Frames:
    """A row holds quaternions, then the positions of the few joints that move, then the feet's bases.

    All of a joint's quaternions are kept on one side of the sphere, so rows can be added with no look at signs.
    """

    def __init__(self, body: Body, takes: Sequence[Take], chest: int) -> None:
        pose = Pose.joined([take.pose for take in takes])
        self._turns = len(body.skeleton) + EXTRA_TURNS
        self._still = pose.positions[..., :1].astype(np.float32)
        self.moving = np.flatnonzero(abs(pose.positions - self._still).max(axis=(0, 2)) > STILL)
        chests = np.concatenate([to_model(body.skeleton, take.pose).rotations[:, [chest]] for take in takes], axis=2)
        tilts = np.concatenate([take.feet.tilt for take in takes], axis=2)
        turns = _one_sided(np.concatenate([pose.rotations, chests, tilts], axis=1))
        following = np.roll(turns, -1, axis=2)
        following *= np.copysign(1, (following * turns).sum(axis=0))
        rest = np.concatenate(
            [pose.positions[:, self.moving].reshape(-1, pose.count), np.hstack([take.feet.base for take in takes])]
        )

        def rows(turns: Floats, rest: Floats) -> Floats:
            return np.ascontiguousarray(np.concatenate([turns.reshape(-1, pose.count), rest]).T, np.float32)

        self._values = rows(turns, rest)
        self._changes = rows(following, np.roll(rest, -1, axis=1)) - self._values
        self._changes[np.cumsum([take.pose.count for take in takes]) - 1] = 0

    def rows(self, frame: Floats, weight: Floats | None = None, ahead: Number = 0.0) -> Floats:
        """`(N, columns)` at fractional frames, times `weight`, plus `ahead` frames' worth of their velocity."""
        whole = frame.astype(int)
        result, changes = self._values.take(whole, axis=0), self._changes.take(whole, axis=0)
        share = frame - whole
        if weight is not None:
            result *= weight.astype(np.float32)[:, None]
            share = share * weight
        changes *= (share + ahead).astype(np.float32)[:, None]
        result += changes
        return result

    def columns(self, joints: Sequence[int]) -> Floats:
        """The columns that hold these joints. The chest counts as the joint after the last."""
        turns = np.isin(np.arange(self._turns), joints)
        return np.flatnonzero(np.concatenate([np.tile(turns, 4), np.tile(np.isin(self.moving, joints), 3)]))

    def unpack(self, columns: Floats) -> Sampled:
        """From `(columns, N)`."""
        count, edge = columns.shape[1], 4 * self._turns
        turns = columns[:edge].reshape(4, -1, count)
        turns[0] += 1e-12  # a sum that cancels out must still be a rotation
        turns = unit(turns)
        positions = self._still.repeat(count, axis=2)
        positions[:, self.moving] = columns[edge:-2].reshape(3, -1, count)
        rotations = np.ascontiguousarray(turns[:, :-EXTRA_TURNS])
        return Sampled(Pose(rotations, positions), turns[:, -3], turns[:, -2:], columns[-2:])


def _one_sided(turns: Floats) -> Floats:
    """Flip each of `(4, J, F)` toward its joint's mean rotation."""
    _, axes = np.linalg.eigh(np.einsum("ajf,bjf->jab", turns, turns))
    return quaternions.normalised(turns * np.copysign(1, np.einsum("ajf,ja->jf", turns, axes[..., -1])))

"""Many clips' frames in one table, in which a pose is a weighted sum of rows."""

from collections.abc import Sequence

import numpy as np

from ..maths import quaternions
from ..maths.arrays import Floats, Ints, Number
from ..maths.vectors import TINY
from ..model.pose import Pose

STILL = 1e-6  # metres


class Frames:
    """A row holds every joint's quaternion, then the positions of the few joints that move.

    All of a joint's quaternions are kept on one side of the sphere, so rows can be added with no look at signs.
    """

    def __init__(self, clips: Sequence[Pose]) -> None:
        pose = Pose.joined(clips)
        self._still = pose.positions[..., :1].astype(np.float32)
        self._moving = np.flatnonzero(abs(pose.positions - self._still).max(axis=(0, 2)) > STILL)
        turns, positions = _one_sided(pose.rotations), pose.positions[:, self._moving]
        following = np.roll(turns, -1, axis=2)
        following *= np.copysign(1, (following * turns).sum(axis=0))

        def rows(*parts: Floats) -> Floats:
            return np.ascontiguousarray(np.concatenate([part.reshape(-1, pose.count) for part in parts]).T, np.float32)

        self._values = rows(turns, positions)
        self._changes = rows(following, np.roll(positions, -1, axis=2)) - self._values
        self._changes[np.cumsum([clip.count for clip in clips]) - 1] = 0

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

    def columns(self, joints: Sequence[int]) -> Ints:
        """The columns that hold these joints."""
        turns = np.isin(np.arange(self._still.shape[1]), joints)
        return np.flatnonzero(np.concatenate([np.tile(turns, 4), np.tile(turns[self._moving], 3)]))

    def pose(self, columns: Floats) -> Pose:
        """From `(columns, N)`, which it uses up."""
        count, edge = columns.shape[1], 4 * self._still.shape[1]
        turns = columns[:edge].reshape(4, -1, count)
        turns[0] += TINY  # a sum that cancels out must still be a rotation
        turns /= np.sqrt(np.einsum("ijk,ijk->jk", turns, turns))
        positions = self._still.repeat(count, axis=2)
        positions[:, self._moving] = columns[edge:].reshape(3, -1, count)
        return Pose(turns, positions)


def _one_sided(turns: Floats) -> Floats:
    """Flip each of `(4, J, F)` toward its joint's mean rotation."""
    _, axes = np.linalg.eigh(np.einsum("ajf,bjf->jab", turns, turns))
    return quaternions.normalised(turns * np.copysign(1, np.einsum("ajf,ja->jf", turns, axes[..., -1])))

"""Every clip's frames in one table, in which a pose is a weighted sum of rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any

import numpy as np

from ..maths.arrays import Bools, Floats, Ints
from ..maths.vectors import TINY
from ..model.pose import Pose

QUATERNIONS = ("rotations", "chest", "tilt")  # the channels that hold them
UPPER_BODY = ("chest", "upper_lean")  # the channels that an upper-body layer replaces whole


@dataclass(frozen=True, slots=True, eq=False)
class Sampled:
    """A pose, with what later stages need to know about its chest and feet."""

    pose: Pose
    chest: Floats  # (4, N), in model space
    tilt: Floats  # (4, 2 feet, N)
    base: Floats  # (2 feet, N)
    stoop: Floats  # (2, N): degrees by which the legs' clip tips the torso further than the upper-body layer does
    sway: Floats  # (2, N): degrees of twist and roll that the stride gives the chest


@dataclass(frozen=True, slots=True, eq=False)
class LayerWeights:
    """The layers' weights, summed by the fields of `UpperBodyLayer`. Each ends in N."""

    clips: Floats  # (the layers' clips, N)
    grids: Floats  # (grids, N)
    held: Floats  # of the layers that have a clip
    gridless: Floats
    sighted: Floats
    arm_swing: Floats
    lowered: Floats


@dataclass(frozen=True, eq=False)
class Frames:
    """A channel is a named array with the frames on its first axis. A row is one frame of every channel.

    Each quaternion keeps to one side of the sphere, so a blend is a weighted sum, normalised. If two frames in a row
    still have a negative dot product, negate the second.
    """

    channels: Mapping[str, Floats]  # those of `frame_table`
    moving: Ints  # the joints that the channel "positions" holds
    still: Floats  # (3, J, 1): the positions of the others
    last: Ints  # each clip's last row

    def rows(self, frame: Floats) -> Floats:
        """`(N, columns)` at fractional frames."""
        whole = frame.astype(int)
        result = self._changes.take(whole, axis=0)
        result *= (frame - whole).astype(np.float32)[:, None]
        result += self._values.take(whole, axis=0)
        return result

    def upper_columns(self, joints: Ints) -> Floats:
        """1 for the columns that an upper-body layer of these joints replaces, and 0 for the others."""
        chosen = np.zeros((self._values.shape[1], 1), bool)
        parts = self._split(chosen)
        parts["rotations"][:, joints] = parts["positions"][:, np.isin(self.moving, joints)] = True
        for name in UPPER_BODY:
            parts[name][:] = True
        return chosen[:, 0].astype(np.float32)

    def sampled(self, columns: Floats) -> Sampled:
        """The pose that blended rows give. It takes over the memory of `columns`, which is `(columns, N)`."""
        parts = self._split(columns)
        for name in QUATERNIONS:
            turns = parts[name]
            turns[0] += TINY  # a sum that cancels out must still be a rotation
            turns /= np.sqrt(np.einsum("i...,i...->...", turns, turns))
        pose = Pose(parts["rotations"], self.still.repeat(columns.shape[1], axis=2))
        pose.positions[:, self.moving] = parts["positions"]
        return Sampled(
            pose, parts["chest"], parts["tilt"], parts["base"], parts["lean"] - parts["upper_lean"], parts["sway"]
        )

    def _split(self, columns: Floats | Bools) -> dict[str, Any]:
        """A view of each channel, with N on its last axis."""
        parts, start = {}, 0
        for name, channel in self.channels.items():
            end = start + prod(channel.shape[1:])
            parts[name], start = columns[start:end].reshape(*channel.shape[1:], columns.shape[1]), end
        return parts

    @cached_property
    def _values(self) -> Floats:
        return np.hstack([channel.reshape(len(channel), -1) for channel in self.channels.values()])

    @cached_property
    def _changes(self) -> Floats:
        """From each row to the next, the short way round."""
        changes = np.roll(self._values, -1, axis=0)
        now, following = self._split(self._values.T), self._split(changes.T)
        for name in QUATERNIONS:
            following[name] *= np.copysign(1, np.einsum("i...,i...->...", following[name], now[name]))
        changes -= self._values
        changes[self.last] = 0
        return changes

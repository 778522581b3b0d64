"""Inertialization, kept as what was shown and not as poses, so that it is small and a server needs no bones.

At a switch, whatever was shown keeps its weight and that weight's speed, and then dies away. So the pose goes on
with the same velocity, and a switch may interrupt another at any time. Clips, holds and weapon moves use this.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..maths.arrays import Floats, Ints, Number, clamp, picked, which
from ..maths.vectors import TINY

MOMENT = 1e-3  # seconds over which a weight's speed is measured


@dataclass(frozen=True, slots=True, eq=False)
class Inertia:
    """The past clips that are still fading out of each character's pose, as of its last switch."""

    sources: Floats  # (values, places, N): the numbers that name each one
    ages: Floats  # (places, N): seconds since it was left
    weights: Floats  # (places, N)
    speeds: Floats  # (places, N): of the weights
    began: Floats  # (N,)
    duration: Floats  # (N,)

    @classmethod
    def none(cls, values: int, places: int, count: int) -> Self:
        zero = np.zeros((places, count), np.float32)
        sources = np.zeros((values, places, count), np.float32)
        return cls(sources, zero, zero, zero, np.full(count, -1.0), np.ones(count, np.float32))

    def blending(self, now: Number) -> Ints:
        return which(now < self.began + self.duration)

    def weights_at(self, now: Number, who: Ints) -> Floats:
        """`(places, who)`. What they lack of 1 is the weight of what is playing."""
        duration = self.duration[who]
        done = clamp((picked(now, who) - self.began[who]) / duration, 0.0, 1.0)
        left = (1 - done) ** 2
        total = left * (1 + 2 * done)
        weights = self.weights.take(who, axis=1) * total + self.speeds.take(who, axis=1) * (duration * done * left)
        weights = np.maximum(weights, 0.0)
        return weights * (total / np.maximum(weights.sum(axis=0), TINY))

    def switched(self, who: Ints, source: Floats, now: Number, duration: Number) -> "Inertia":
        """After the characters `who` leave `source`. With no free place, whatever shows least is dropped."""
        weights, soon = (
            np.vstack([each, 1 - each.sum(axis=0)]) for each in (self.weights_at(t, who) for t in (now, now + MOMENT))
        )
        ages = np.vstack([self.ages.take(who, axis=1) + (now - self.began)[who], np.zeros(len(who))])
        sources = np.concatenate([self.sources.take(who, axis=2), source[:, None]], axis=1)
        kept = np.argsort(-weights, axis=0, kind="stable")[:-1], np.arange(len(who))
        changes = sources[:, kept[0], kept[1]], ages[kept], weights[kept], (soon - weights)[kept] / MOMENT
        arrays = [
            each.copy() for each in (self.sources, self.ages, self.weights, self.speeds, self.began, self.duration)
        ]
        for array, change in zip(arrays, (*changes, picked(now, who), duration), strict=True):
            array[..., who] = change
        return Inertia(*arrays)

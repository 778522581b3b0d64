"""Turning in place by itself, for a game that has its own animation system."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..errors import AimstrideError
from ..maths.angles import wrap
from ..maths.arrays import Floats, Ints
from .turn import ACCUMULATE, BLEND_OUT, TurnSettings, TurnState, step_turn


class TurnInPlace:
    """Feed it the camera's yaw. Turn the root by `-offset`, and give `offset` to the aim. Results are `(N,)`."""

    def __init__(self, settings: TurnSettings | None = None, count: int = 1, yaw: ArrayLike = 0.0) -> None:
        self.settings = settings or TurnSettings()
        self.state = TurnState.at_rest(count)
        self.yaw = np.zeros(count) + np.asarray(yaw, float)

    def advance(self, dt: float, yaw: ArrayLike, moving: ArrayLike = False) -> Floats:
        """Returns the offset. `moving` is also for a character in the air."""
        yaw = np.zeros_like(self.yaw) + np.asarray(yaw, float)
        if not (0 <= dt < math.inf and np.isfinite(yaw).all()):
            raise AimstrideError("a turn needs a finite yaw, and a time step of 0 or more.")
        if dt > 0:
            mode = np.where(moving, BLEND_OUT, ACCUMULATE)
            self.state, self.yaw = step_turn(self.state, yaw - self.yaw, mode, self.settings, dt), yaw
        return self.offset

    @property
    def offset(self) -> Floats:
        return self.state.offset

    @property
    def body_yaw(self) -> Floats:
        return wrap(self.yaw - self.state.offset)

    @property
    def turning(self) -> Ints:
        return self.state.turning

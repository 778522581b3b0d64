"""Measures each step's slide as it is played."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from ...runtime.maths.angles import UP
from ...runtime.maths.arrays import Floats
from ...runtime.model.body import Body, Side
from ...runtime.model.level import Level, cast_rays
from ...runtime.model.pose import ModelPose
from ..offline.bake.slide import PLANTED_BAND, stillest_travel
from ..offline.posing.feet import BALL, HEEL, foot_points

_KEPT = 60
_RECENT = 8  # steps: enough to hold a whole stop or pivot


@dataclass(eq=False)
class PlayedStep:
    heel: Floats  # (3,), on the ground
    ball: Floats
    slide: float = 0.0  # metres


class Footprints:
    """Sums slide as `step_slides` does, over the poses that are shown: without the frames of landing and leaving."""

    def __init__(self, body: Body, level: Level | None = None) -> None:
        self._body, self._level = body, level
        self._down: dict[Side, tuple[PlayedStep, deque[Floats]]] = {}  # with the foot's last few places
        self.prints: deque[PlayedStep] = deque(maxlen=_KEPT)

    def recent_slides(self) -> list[float]:
        """The slides of the last few steps, in metres, latest last."""
        return [each.slide for each in list(self.prints)[-_RECENT:]]

    def follow(self, model: ModelPose) -> None:
        for side in self._body.soles:
            points = foot_points(self._body, model, side)[..., 0]
            ground = self._ground_under(points)
            points[2] -= ground
            if points[2].min() > PLANTED_BAND:
                self._down.pop(side, None)
            elif side in self._down:
                footprint, places = self._down[side]
                places.append(points)
                if len(places) == places.maxlen:  # the foot is down both before and after the middle move
                    track = np.stack(places, axis=-1)
                    footprint.slide += float(stillest_travel(track, track[2] <= PLANTED_BAND)[1])
            else:
                flat = np.array([*points[:2], ground])
                self.prints.append(PlayedStep(flat[:, HEEL], flat[:, BALL]))
                self._down[side] = self.prints[-1], deque([points], maxlen=4)

    def _ground_under(self, points: Floats) -> Floats:
        if self._level is None:
            return np.zeros(points.shape[1])
        reach = self._body.leg_length / 4
        depths, _ = cast_rays(self._level, points + reach * UP[:, None], -UP[:, None], 2 * reach)
        return points[2] + reach - np.minimum(depths, 2 * reach)

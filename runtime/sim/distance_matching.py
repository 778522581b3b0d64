"""Play rates that make a clip cover the ground that the character does."""

import numpy as np

from ..maths.arrays import Floats, Ints, clamp
from .clip_table import CurveTable

CYCLE_RATES = (0.8, 1.2)  # Lyra's
SHORTEST_STRIDE = 0.2
ADVANCE_RATES = (0.2, 3.0)
APPROACH_RATES = (0.0, 3.0)  # never backward, whatever the prediction does
FASTEST = 4.0


def advance_rate(curves: CurveTable, clip: Ints, time: Floats, distance: Floats, dt: float) -> Floats:
    """For starts, and pivots on the way out: the clip moves on by `distance`."""
    return clamp((curves.time(clip, curves.value(clip, time) + distance) - time) / dt, *ADVANCE_RATES)


def approach_rate(curves: CurveTable, clip: Ints, time: Floats, remaining: Floats, dt: float) -> Floats:
    """For stops, pivots on the way in, and landings: show the frame that has `remaining` still to go."""
    return clamp((curves.time(clip, -remaining) - time) / dt, *APPROACH_RATES)


def split_pace(pace: Floats, longest: Floats, stride_warping: bool) -> tuple[Floats, Floats]:
    """A play rate and a stride scale for `pace` times the clip's own speed. The stride takes most of the difference."""
    if not stride_warping:
        return clamp(pace, CYCLE_RATES[0] / 2, FASTEST), np.ones_like(pace)
    stride = clamp(pace / clamp(np.cbrt(pace), *CYCLE_RATES), SHORTEST_STRIDE, longest)
    return clamp(pace / stride, CYCLE_RATES[0], FASTEST), stride

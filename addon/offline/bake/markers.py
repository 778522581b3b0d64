"""Places the foot sync markers."""

from collections.abc import Sequence

import numpy as np

from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import length
from ....runtime.model.clip import Contact, Marker
from ..posing.feet import ANKLE
from .kind import Evidence
from .motion import FEET
from .settings import Convention

LEAST_SPEED = 0.05  # metres a second: a slower root has no way along which a foot could pass it
Stretch = tuple[float | None, float | None]  # seconds; None where the clip cuts it


def place_markers(
    found: Evidence, contacts: Sequence[Contact], convention: Convention, loop: bool
) -> tuple[Marker, ...]:
    duration = (found.motion.frames - 1) / found.motion.rate
    markers = []
    for side, foot in enumerate(FEET):
        stances = [(each.down, each.up) for each in contacts if each.foot == foot]
        if convention == "landing" or not stances:
            times = [down for down, _ in stances]
        else:
            passes = _passes(found, side, overtaking=convention == "unreal")
            stretches = stances if convention == "lyra" else _swings(stances, loop)
            times = [_pass_within(stretch, passes, duration) for stretch in stretches if stretch != (None, None)]
        markers += [Marker(foot, time) for time in times if time is not None]
    return tuple(sorted(markers, key=lambda marker: marker.time))


def _passes(found: Evidence, side: int, overtaking: bool) -> Floats:
    """The times at which the ankle passes the root, along the way that it travels."""
    steps = np.diff(found.path[:2])
    offsets = found.motion.feet[:2, ANKLE, side] - found.root.positions[:2]
    sign = -1 if overtaking else 1
    before, after = (sign * (steps * ends).sum(axis=0) for ends in (offsets[:, :-1], offsets[:, 1:]))
    at = np.flatnonzero(
        (before >= 0) & (after < 0) & (length(steps) * found.motion.rate > LEAST_SPEED * found.motion.size)
    )
    return (at + before[at] / (before[at] - after[at])) / found.motion.rate


def _swings(stances: list[Stretch], loop: bool) -> list[Stretch]:
    ups, downs = [up for _, up in stances], [down for down, _ in stances]
    if loop:
        return list(zip(ups, downs[1:] + downs[:1], strict=True))
    return list(zip([None, *ups], [*downs, None], strict=True))


def _pass_within(stretch: Stretch, passes: Floats, duration: float) -> float | None:
    """A foot that never passes the root, as in a short side step, is marked halfway, so that L and R alternate."""
    start, end = stretch[0] or 0.0, duration if stretch[1] is None else stretch[1]
    span = end - start + duration * (end < start)
    delays = (passes - start) % duration
    if np.any(delays <= span):
        return float(passes[np.argmin(delays)])
    return None if None in stretch else (start + span / 2) % duration

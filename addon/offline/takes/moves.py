"""Finds the idles, starts, cycles, stops and pivots within one long take."""

from itertools import pairwise

import numpy as np

from ....runtime.maths.arrays import Bools, Floats, Ints, spans
from ....runtime.maths.vectors import length
from ....runtime.model.clip import Clip, Kind
from ..bake.path import turning_point
from ..maths.signals import smoothed

SLOW = 0.3  # of the take's top speed: under this it is resting or turning round
STILL = 0.1  # metres a second
CRUISING = 0.88  # of a stretch's usual speed
REST_SECONDS = 0.3  # a shorter pause is no stop
IDLE_SECONDS = 1.0  # a shorter rest is no idle
SETTLE_SECONDS = 0.5  # of rest kept at the end of a stop
Move = tuple[Kind, int, int]  # with its first and last frame


def find_moves(clip: Clip, size: float) -> list[Move]:
    """A baked take's moves in order: kind, first and last frame. They meet on landings, so they join in step."""
    if clip.frames < 3:
        return []
    path, last = clip.baked.path[:2], clip.frames - 1
    speeds = length(smoothed(np.gradient(path, axis=1), 0.3 * clip.rate)) * clip.rate
    if speeds.max() < 3 * STILL * size:
        return []
    landings = np.array(sorted(round(each.down * clip.rate) for each in clip.baked.contacts if each.down), int)
    runs = _runs(speeds, path, size, clip.rate)
    cruises = [_cruise(speeds, first, end, landings) for first, end in runs]
    moves: list[Move] = [
        ("cycle", *cruise) for cruise in cruises if np.sum((landings >= cruise[0]) & (landings <= cruise[1])) > 2
    ]
    for (_, leave), (join, _) in pairwise([(0, 0), *cruises, (last, last)]):
        if join > leave:
            moves += _between(speeds[leave : join + 1] < STILL * size, leave, join, last, clip.rate, path, size)
    return sorted((move for move in moves if move[2] - move[1] >= 2), key=lambda move: move[1:])


def _runs(speeds: Floats, path: Floats, size: float, rate: float) -> list[tuple[int, int]]:
    """Stretches of travel. A mere slowing down, with no rest and no turning round, does not end one."""
    runs: list[tuple[int, int]] = []
    for first, last in spans(speeds > SLOW * speeds.max()):
        if runs:
            rests = np.count_nonzero(speeds[runs[-1][1] : first] < STILL * size) >= REST_SECONDS * rate
            if not rests and turning_point(path[:, runs[-1][0] : last + 1], size, 0.2 * size) is None:
                first = runs.pop()[0]
        runs.append((first, last))
    return [(first, last) for first, last in runs if length(np.diff(path[:, first : last + 1])).sum() > 0.2 * size]


def _cruise(speeds: Floats, first: int, last: int, landings: Ints) -> tuple[int, int]:
    """The first and last frame at full speed, each moved to a landing unless the take is cut there."""
    run = speeds[first : last + 1]
    full = first + np.flatnonzero(run >= CRUISING * np.percentile(run, 70))
    inside = landings[(landings >= full[0]) & (landings <= full[-1])]
    inside = inside if inside.size else full[[full.size // 2]]
    cut_before, cut_after = first == 0 and run[0] > 0.6 * run.max(), last == speeds.size - 1
    return 0 if cut_before else int(inside[0]), last if cut_after else int(inside[-1])


def _between(still: Bools, leave: int, join: int, last: int, rate: float, path: Floats, size: float) -> list[Move]:
    """The moves between two stretches at full speed, or between one and an end of the take."""
    stops, starts = leave > 0 or not still[0], join < last or not still[-1]
    rest = leave + np.flatnonzero(still)
    pivots = turning_point(path[:, leave : join + 1], size, 0.05 * size) is not None
    if stops and starts and pivots and rest.size < IDLE_SECONDS * rate:
        return [("pivot", leave, join)]
    if stops and starts and rest.size < REST_SECONDS * rate:
        return [("start" if leave == 0 else "stop", leave, join)]
    settled = min(int(rest[0] + SETTLE_SECONDS * rate), int(rest[-1])) if stops else leave
    sets_off = max(int(rest[-1] - 0.1 * rate), int(rest[0])) if starts else join
    wanted: tuple[tuple[bool, Move], ...] = (
        (stops, ("stop", leave, settled)),
        (sets_off - settled >= IDLE_SECONDS * rate, ("idle", settled, sets_off)),
        (starts, ("start", sets_off, join)),
    )
    return [move for holds, move in wanted if holds]

"""Finds the travel that an in-place clip leaves out, from its planted feet."""

import numpy as np

from ....runtime.maths.arrays import Bools, Floats, clamp
from ....runtime.maths.vectors import length
from ..maths.signals import changes, median, resampled, summed, windows
from .motion import Motion
from .stances import StancePhase, frames_of

LOW = 0.035  # metres above the floor within which the lower foot is probably planted
BRAKING_SECONDS = 0.25  # within which a quick stop is at rest
UNSTEADY = 0.3  # the treadmill changes speed if parts of the clip differ from the whole by this share
FLOOR_SECONDS = 0.4  # how far in time the floor is looked for
MEDIAN_SECONDS = 0.07  # either side of a frame, over which a changing speed is read
SURE_DEPTH = 0.15  # of a stance, at either end, in which the foot may still roll or skid
STOPPED = 0.1  # of its first speed, under which the ground is at rest
STANDING = 0.4  # of the usual speed, under which both feet stand


def guess_treadmill(motion: Motion, steady: bool | None) -> Floats:
    """`(2, F)`, from whichever foot is lower. Medians pass over the moments at which that foot is not planted.

    `steady` says whether the speed is even, where that is known.
    """
    if not motion.has_feet or motion.frames < 3:
        return np.zeros((2, motion.frames))
    steps, heights = _ends(motion)
    steps, heights = steps.reshape(2, 4, -1), heights.reshape(4, -1)
    lowest, intervals = heights.argmin(axis=0), np.arange(motion.frames - 1)
    steps, heights = steps[:, lowest, intervals], heights[lowest, intervals]
    low = heights <= windows(heights, round(FLOOR_SECONDS * motion.rate)).min(axis=-1) + LOW * motion.size
    if _is_steady(motion, steps[:, low]) if steady is None else steady:
        return _even(steps[:, low], motion.frames)
    return _varying(median(windows(steps[:, low], max(1, round(MEDIAN_SECONDS * motion.rate)))), low)


def refine_treadmill(motion: Motion, guess: Floats, stances: list[StancePhase], steady: bool | None) -> Floats:
    """From the lower end of the foot that is furthest from its landing and its leaving."""
    steps, heights = _ends(motion)
    intervals = np.arange(motion.frames - 1)
    depths = np.full((2, intervals.size), -1.0)  # 0 at a stance's ends, and 0.5 in its middle
    for stance in stances:
        frames = frames_of(stance, motion.frames)
        inside = intervals[frames.start : frames.stop - 1]
        if inside.size < 2 and stance.up >= motion.frames and len(stances) > 2:
            continue  # the foot may still be coming down as the clip ends
        margin = np.minimum(inside - stance.down, stance.up - inside - 1)
        depths[stance.side, inside] = clamp(margin / max(inside.size, 1), 0, 0.5)
    sides, depth = depths.argmax(axis=0), depths.max(axis=0)
    if depth.max() < 0:
        return guess
    steps = steps[:, heights[:, sides, intervals].argmin(axis=0), sides, intervals]
    sure = steps[:, depth >= min(SURE_DEPTH, depth.max())]
    if _is_steady(motion, sure) if steady is None else steady:
        return _even(sure, motion.frames)
    return _varying(*_with_early_braking(steps, depth >= 0, motion.rate))


def _with_early_braking(steps: Floats, known: Bools, rate: float) -> tuple[Floats, Bools]:
    """The known steps. A stop that opens in the air is braking already, as hard as it does once a foot is down."""
    first = int(known.argmax())
    soon = slice(first, first + round(BRAKING_SECONDS * rate))
    speeds = length(steps[:, soon])
    if (
        0 < first < speeds.size
        and known[soon].all()
        and speeds[-1] < STOPPED * speeds[0]
        and changes(speeds).argmin() == 0
    ):
        steps, known = steps.copy(), known.copy()
        steps[:, :first] = steps[:, first, None] * (1 + (1 - speeds[1] / speeds[0]) * np.arange(first, 0, -1))
        known[:first] = True
    return steps[:, known], known


def _ends(motion: Motion) -> tuple[Floats, Floats]:
    """For heel and ball of both feet in each interval: the ground's step that would hold it still, and its height."""
    ends = motion.soles
    return -changes(ends[:2]), np.maximum(ends[2, ..., 1:], ends[2, ..., :-1])


def _is_steady(motion: Motion, steps: Floats) -> bool:
    whole, count = median(steps), steps.shape[-1]
    if _stands_at_an_end(motion, float(length(whole))):
        return False
    reach = max(3, count // 6)
    parts = (steps[:, :reach], steps[:, : count // 2 + 1], steps[:, count // 2 :], steps[:, -reach:])
    return all(length(median(part) - whole) <= UNSTEADY * length(whole) for part in parts)


def _stands_at_an_end(motion: Motion, usual_step: float) -> bool:
    """A keyed start may be at full speed within a few frames, which a median passes over."""
    heights = motion.sole_heights
    down = (heights[:, [0, -1]] < heights.min() + LOW * motion.size).all(axis=0)
    steps = length(motion.feet[:2, ..., [1, -1]] - motion.feet[:2, ..., [0, -2]]).min(axis=0)
    return bool(np.any(down & (steps.max(axis=0) < STANDING * usual_step)))


def _even(steps: Floats, frames: int) -> Floats:
    return median(steps)[:, None] * np.arange(frames)


def _varying(steps: Floats, known: Bools) -> Floats:
    """Across a flight, a change of speed that is under way on either side goes on until it is done."""
    at, every = np.flatnonzero(known), np.arange(known.size)
    after = np.searchsorted(at, every).clip(0, at.size - 1)
    before = (np.searchsorted(at, every, side="right") - 1).clip(0)
    slopes = np.diff(steps, prepend=steps[:, :1], append=steps[:, -1:]) / np.diff(at, prepend=-1, append=known.size)
    onward = steps[:, before] + slopes[:, before] * (every - at[before])
    backward = steps[:, after] + slopes[:, after + 1] * (every - at[after])
    low, high = np.sort([steps[:, before], steps[:, after]], axis=0)
    even = resampled(steps, at.astype(float), every.astype(float))
    return summed(median(np.stack([onward.clip(low, high), backward.clip(low, high), even], axis=-1)))

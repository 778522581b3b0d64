"""Finds when each foot is on the ground.

A foot bears weight while some point of its sole is nearly still against the ground. Height only rules out feet that
pause in the air: a swinging foot skims the floor by less than a captured floor drifts, so height cannot time a step.
"""

from dataclasses import dataclass

import numpy as np

from ....runtime.maths.arrays import Bools, Floats, clamp, spans
from ....runtime.maths.vectors import TINY, dot, length, unit
from ..maths.signals import changes, median, smoothed, summed, windows
from .foot_timing import FLOOR_BAND, LOCKED, STEP_RISE, FootTrack, frames_between, times_down
from .motion import Motion

PLANTED = (0.25, 0.12)  # a share of the pace, plus metres a second: under this a foot is surely planted
PACE_SECONDS = 0.4  # over which the body's speed is averaged
TOE_TIP = 1.25  # how far the sole reaches, where the heel is 0 and the ball 1
FLOOR_SECONDS = 0.6  # how far in time the floor is looked for
STEEPEST = 0.7  # rise over run, as on stairs
NOISE_RATE = 30.0  # speeds are averaged over one frame at this rate
SLOWEST_WAY = 0.3  # metres a second: under this, the body's direction counts for less
NOISY_ABOVE = 40  # frames a second: only a clip at a higher rate is averaged
BACKWARD = 0.5  # the cosine between a foot's heel and the way that the body moves


@dataclass(frozen=True, slots=True)
class StancePhase:
    """In frames, which need not be whole. An end that the clip cuts is infinite."""

    side: int
    down: float
    up: float


def find_stances(motion: Motion, treadmill: Floats) -> list[StancePhase]:
    """`treadmill` is `(2, F)`: the travel that the clip leaves out, which would keep its planted feet still."""
    if not motion.has_feet or motion.frames < 2:
        return []
    ends = motion.soles.copy()
    ends[:2] += treadmill[:, None, None]
    heights = motion.sole_heights
    lowest = np.minimum(heights[0], heights[1])
    clearances = heights - _floor(motion, lowest)
    steps = changes(motion.hips.positions[:2] + treadmill)
    going = smoothed(np.concatenate([steps, length(steps)[None]]) * motion.rate, PACE_SECONDS * motion.rate)
    body, paces = going[:2], going[2]
    on_floor = np.maximum(clearances[:, 1:], clearances[:, :-1]) < FLOOR_BAND * motion.size
    velocities = changes(ends) * motion.rate
    # A hand-keyed foot often pulls back faster than the ground. That is slide; a swing goes forward.
    way = (body / np.maximum(length(body), SLOWEST_WAY * motion.size))[:, None, None]
    velocities[:2] -= way * np.minimum(np.maximum(*dot(velocities[:2], way)), 0) * on_floor
    sharp_speeds = _sole_speeds(velocities)
    speeds = _sole_speeds(smoothed(velocities, motion.rate / NOISE_RATE)) if motion.rate > NOISY_ABOVE else sharp_speeds
    rolls = length(velocities[:, 1] - velocities[:, 0])
    slow = speeds < PLANTED[0] * paces + PLANTED[1] * motion.size
    backward = dot(unit(ends[:2, 1, :, 1:] - ends[:2, 0, :, 1:]), way[:, 0]) < -BACKWARD
    lower, planted = heights <= lowest, slow & on_floor
    stances = []
    for side in range(2):
        foot = FootTrack(
            ends=ends[:, :, side],
            heights=heights[side].tolist(),
            clearances=clearances[side].tolist(),
            lower=lower[side].tolist(),
            speeds=speeds[side].tolist(),
            sharp_speeds=sharp_speeds[side].tolist(),
            rolls=rolls[side].tolist(),
            paces=paces.tolist(),
            helped=planted[1 - side].tolist(),
            backward=backward[side].tolist(),
            size=motion.size,
            rate=motion.rate,
        )
        rests = spans(slow[side] & ~_raised(motion, heights[side], sharp_speeds[side]))
        stances += [StancePhase(side, down, up) for down, up in times_down(foot, rests)]
    return sorted(stances, key=lambda stance: (stance.down, stance.side))


def _floor(motion: Motion, lowest: Floats) -> Floats:
    """The lowest that a foot gets nearby. On a hill that is well below the foot, so the climb is taken out first."""
    reach = max(1, round(FLOOR_SECONDS * motion.rate))
    level = windows(lowest, reach).min(axis=-1)
    first, last = lowest[:reach].argmin(), lowest.size - 1 - lowest[: -reach - 1 : -1].argmin()
    climb = lowest[last] - lowest[first]
    if abs(climb) <= FLOOR_BAND * motion.size / 2:
        return level
    along = summed(length(changes(motion.hips.positions[:2])))
    run = along[last] - along[first]
    if abs(climb) >= STEEPEST * run:
        return level
    hill = along * climb / run
    return np.maximum(level, hill + windows(lowest - hill, reach).min(axis=-1))


def _sole_speeds(velocities: Floats) -> Floats:
    """A rigid foot's velocity is linear along its sole, so the stillest point has a closed form."""
    heel, along = velocities[:, 0], velocities[:, 1] - velocities[:, 0]
    share = clamp(-dot(heel, along) / np.maximum(dot(along, along), TINY), 0, TOE_TIP)
    return length(heel + along * share)


def _raised(motion: Motion, heights: Floats, speeds: Floats) -> Bools:
    """A foot that locks shows exactly where its floor is, which gives away a step too slow to tell by speed."""
    locked = speeds < LOCKED * motion.size
    frames = (locked[1:] & locked[:-1]).nonzero()[0] + 1
    if frames.size < 2:
        return np.zeros(locked.size, bool)
    every = np.arange(heights.size)
    after = frames[1:-1].searchsorted(every) + 1
    between = (every > frames[0]) & (every < frames[-1]) & (frames[after] - frames[after - 1] < motion.rate)
    above = (heights - np.interp(every, frames, heights[frames])) * between
    return np.maximum(above[1:], above[:-1]) > STEP_RISE * motion.size


def planted_height(motion: Motion, stance: StancePhase) -> float:
    return float(median(motion.sole_heights[stance.side, frames_of(stance, motion.frames)]))


def frames_of(stance: StancePhase, count: int) -> slice:
    """The whole frames within a stance: at least one."""
    return frames_between(stance.down, stance.up, count)

"""Finds when each foot is on the ground.

A foot bears weight while some point of its sole is nearly still against the ground. Height only rules out feet that
pause in the air: a swinging foot skims the floor by less than a captured floor drifts, so height cannot time a step.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..maths.arrays import Bools, Floats, Ints, spans
from ..maths.vectors import TINY, dot, length, unit
from ..posing.feet import BALL, HEEL
from .motion import Motion
from .signals import median, smoothed, summed, windows

# Speeds are a share of the pace (the body's speed over the ground), plus metres a second.
PLANTED = (0.25, 0.12)  # under this a foot is surely planted
# A real heel still skids as it takes the load, and real toes are already moving as the load comes off them.
# The first of each pair is for a foot that is alone on the ground, as in a run, and the second for one that is not.
LANDING = ((0.6, 0.0), (0.35, 0.0))
LEAVING = ((0.28, 0.0), (0.45, 0.2))
TOE_TIP = 1.25  # how far the sole reaches, where the heel is 0 and the ball 1
SWING_PACES = 3.5  # a walking foot's top speed, in paces: gives a pace to steps taken on the spot
LOCKED = 0.001  # m/s: a foot this still was keyed or solved, not captured, so it does not skid
LOCKED_EDGE = 0.04  # m/s: such a foot is moving above this
ROLL_SLACK = 0.25  # a locked foot may roll about a point this many foot lengths from where we put its sole
STEP_RISE, STEP_LENGTH = 0.012, 0.14  # metres: a foot that neither rises nor moves this much has not stepped
FLOOR_BAND = 0.07  # metres above the floor nearby, within which a foot may be planted
FLOOR_SECONDS = 0.6  # how near that is
STEEPEST = 0.7  # rise over run, as on stairs
OFF_FLOOR = 0.07  # metres above its planted height at which a foot is in the air, however slowly it moves
SWING_SECONDS = 0.05  # no step is quicker
STIR_SECONDS = 0.25
LEDGE_SECONDS = 0.2  # a foot that carries the body this long is planted at any height, as on stairs
NOISE_RATE = 30.0  # speeds are averaged over one frame at this rate

Rule = tuple[tuple[float, float], tuple[float, float]]


@dataclass(frozen=True, slots=True)
class Stance:
    """In frames, which need not be whole. An end that the clip cuts is infinite."""

    side: int
    down: float
    up: float


@dataclass(frozen=True, slots=True, eq=False)
class _Foot:
    """Speeds belong to the intervals between frames."""

    ends: Floats  # (3, 2, F): heel and ball, with the ground at rest
    heights: Floats  # (F,)
    speeds: Floats  # of the stillest point of the sole
    sharp_speeds: Floats  # the same, unfiltered
    rolls: Floats  # speed of the ball against the heel
    paces: Floats
    helped: Bools  # the other foot is on the ground
    backward: Bools  # the body is moving from this foot's toes toward its heel
    size: float
    rate: float


def find_stances(motion: Motion, belt: Floats) -> list[Stance]:
    """`belt` is `(2, F)`: the travel that the clip leaves out, which would keep its planted feet still."""
    if not motion.has_feet or motion.frames < 2:
        return []
    ends = motion.feet[:, [HEEL, BALL]]
    ends[:2] += belt[:, None, None]
    heights = motion.sole_heights
    lowest = heights.min(axis=0)
    floor = _floor(motion, lowest)
    body = smoothed(np.diff(motion.hips.positions[:2] + belt) * motion.rate, 0.4 * motion.rate)
    on_floor = np.maximum(heights[:, 1:] - floor[1:], heights[:, :-1] - floor[:-1]) < FLOOR_BAND * motion.size
    velocities = np.diff(ends) * motion.rate
    # A hand-keyed foot often pulls back faster than the ground. That is slide; a swing goes forward.
    way = (body / np.maximum(length(body), 0.3 * motion.size))[:, None, None]
    velocities[:2] -= way * np.minimum((velocities[:2] * way).sum(axis=0).max(axis=0), 0) * on_floor
    sharp_speeds = _sole_speeds(velocities)
    speeds = _sole_speeds(smoothed(velocities, motion.rate / NOISE_RATE)) if motion.rate > 40 else sharp_speeds
    rolls = length(velocities[:, 1] - velocities[:, 0])
    paces = smoothed(length(np.diff(motion.hips.positions[:2] + belt)) * motion.rate, 0.4 * motion.rate)
    slow = speeds < PLANTED[0] * paces + PLANTED[1] * motion.size
    backward = dot(unit(ends[:2, 1, :, 1:] - ends[:2, 0, :, 1:]), way[:, 0]) < -0.5
    stances = []
    for side in range(2):
        foot = _Foot(
            ends[:, :, side],
            heights[side],
            speeds[side],
            sharp_speeds[side],
            rolls[side],
            paces,
            (slow & on_floor)[1 - side],
            backward[side],
            motion.size,
            motion.rate,
        )
        rests = spans(slow[side] & ~_raised(foot))
        rests = _joined(foot, [rest for rest in rests if _grounded(foot, rest, lowest, floor)])
        stances += _timed(foot, side, rests)
    return sorted(stances, key=lambda stance: (stance.down, stance.side))


def _floor(motion: Motion, lowest: Floats) -> Floats:
    """The lowest that a foot gets nearby. On a hill that is well below the foot, so the climb is taken out first."""
    reach = max(1, round(FLOOR_SECONDS * motion.rate))
    level = windows(lowest, reach).min(axis=-1)
    first, last = int(np.argmin(lowest[:reach])), lowest.size - 1 - int(np.argmin(lowest[: -reach - 1 : -1]))
    along = summed(length(np.diff(motion.hips.positions[:2])))
    climb, run = lowest[last] - lowest[first], along[last] - along[first]
    if not FLOOR_BAND * motion.size / 2 < abs(climb) < STEEPEST * run:
        return level
    hill = along * climb / run
    return np.maximum(level, hill + windows(lowest - hill, reach).min(axis=-1))


def _sole_speeds(velocities: Floats) -> Floats:
    """A rigid foot's velocity is linear along its sole, so the stillest point has a closed form."""
    heel, along = velocities[:, 0], velocities[:, 1] - velocities[:, 0]
    share = np.clip(-dot(heel, along) / np.maximum(dot(along, along), TINY), 0, TOE_TIP)
    return length(heel + along * share)


def _raised(foot: _Foot) -> Bools:
    """A foot that locks shows exactly where its floor is, which gives away a step too slow to tell by speed."""
    locked = foot.sharp_speeds < LOCKED * foot.size
    frames = np.flatnonzero(locked[1:] & locked[:-1]) + 1
    if frames.size < 2:
        return np.zeros(locked.size, bool)
    every = np.arange(foot.heights.size)
    after = np.searchsorted(frames, every).clip(1, frames.size - 1)
    between = (every > frames[0]) & (every < frames[-1]) & (frames[after] - frames[after - 1] < foot.rate)
    above = (foot.heights - np.interp(every, frames, foot.heights[frames])) * between
    return np.maximum(above[1:], above[:-1]) > STEP_RISE * foot.size


def _grounded(foot: _Foot, rest: tuple[int, int], lowest: Floats, floor: Floats) -> bool:
    frames = slice(rest[0], rest[1] + 2)
    if np.min(foot.heights[frames] - floor[frames]) < FLOOR_BAND * foot.size:
        return True
    carries = np.count_nonzero(foot.heights[frames] <= lowest[frames]) > LEDGE_SECONDS / 2 * foot.rate
    return bool(carries and rest[1] - rest[0] + 1 > LEDGE_SECONDS * foot.rate)


def _joined(foot: _Foot, rests: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Rests with no real step between them are one, as when a hand-keyed foot wavers. The ends of the clip count."""
    last = foot.speeds.size
    joined: list[tuple[int, int]] = []
    for first, end in rests:
        if joined and not (_swings(foot, joined[-1][1] + 1, first) and _steps(foot, joined[-1][1] + 1, first)):
            first = joined.pop()[0]
        joined.append((first, end))
    if joined and not _steps(foot, 0, joined[0][0]) and foot.speeds[0] < _limit(foot, LANDING, 0, 0.0):
        joined[0] = (0, joined[0][1])
    if joined and not _steps(foot, joined[-1][1] + 1, last) and foot.speeds[-1] < _limit(foot, LANDING, -1, 0.0):
        joined[-1] = (joined[-1][0], last - 1)
    return joined


def _swings(foot: _Foot, start: int, end: int) -> bool:
    """A brief stir in which the foot never catches up with the body is noise."""
    seconds = (end - start) / foot.rate
    return seconds >= SWING_SECONDS and bool(seconds > STIR_SECONDS or foot.speeds[start:end].max() > foot.paces[end])


def _steps(foot: _Foot, start: int, end: int) -> bool:
    near = round(0.1 * foot.rate)  # a slow step is already under way where its rest ends
    planted = max(foot.heights[max(start - near, 0) : start + 1].min(), foot.heights[end : end + near + 1].min())
    rise = foot.heights[start : end + 1].max() - planted
    moved = min(length(foot.ends[..., end] - foot.ends[..., start]).min(), foot.speeds[start:end].sum() / foot.rate)
    return bool(rise > STEP_RISE * foot.size or moved > STEP_LENGTH * foot.size)


def _timed(foot: _Foot, side: int, rests: list[tuple[int, int]]) -> list[Stance]:
    """Each rest widens into the swings on either side, as far as its landing and its leaving."""
    edges = [(0, -1), *rests, (foot.speeds.size, 0)]
    swings = [np.arange(before[1] + 1, after[0]) for before, after in pairwise(edges)]
    stances = []
    for (first, last), before, after in zip(rests, swings, swings[1:], strict=False):
        inside = np.arange(first, last + 1)
        locked = int(np.count_nonzero(foot.sharp_speeds[inside] < LOCKED * foot.size)) >= max(2, inside.size / 4)
        # Walking backward is walking forward in reverse: the toes land, and the heel leaves.
        landing, leaving = (LEAVING, LANDING) if foot.backward[(first + last) // 2] else (LANDING, LEAVING)
        down = _edge(foot, inside[::-1], before[::-1], landing, locked) if before.size else np.inf
        up = _edge(foot, inside, after, leaving, locked) if after.size else np.inf
        stances.append(_while_low(foot, Stance(side, last + 1 - down, first + up), first, last + 1))
    return [stance for stance in stances if stance.up > stance.down]


def _while_low(foot: _Foot, stance: Stance, first: int, last: int) -> Stance:
    """Trims the ends at which a hand-keyed foot keeps pace with the ground while well above it."""
    frames = frames_of(stance, foot.heights.size)
    start = max(frames.start - 1, 0)
    above = foot.heights[start : frames.stop + 1] - foot.heights[first : last + 1].min() - OFF_FLOOR * foot.size
    low = np.flatnonzero(above < 0)
    down, up = stance.down, stance.up
    if low.size and low[0] > 0:
        down = max(down, start + low[0] - above[low[0]] / (above[low[0]] - above[low[0] - 1]))
    if low.size and low[-1] < above.size - 1:
        up = min(up, start + low[-1] + above[low[-1]] / (above[low[-1]] - above[low[-1] + 1]))
    return Stance(stance.side, float(down), float(up))


def _limit(foot: _Foot, rule: Rule, interval: int, peak: float) -> float:
    share, speed = rule[int(foot.helped[interval])]
    return float(share * max(foot.paces[interval], peak / SWING_PACES) + speed * foot.size)


def _edge(foot: _Foot, inside: Ints, swing: Ints, rule: Rule, locked: bool) -> float:
    """How many frames along `inside` and then `swing` the foot stays down. Both list intervals, heading outward."""
    order = np.concatenate([inside, swing])
    speeds = foot.speeds[order]
    peak = float(speeds[inside.size :].max())
    limit = _limit(foot, rule, order[inside.size], peak)
    if inside.size > 8 and not locked:  # a noisy capture adds a speed of its own
        limit = float(np.hypot(limit, 2 * median(abs(np.diff(speeds[: inside.size], 2)))))
    if order[-1] not in (0, foot.speeds.size - 1):  # only a whole swing shows its top speed
        limit = min(limit, 0.4 * peak)
    if locked:
        moving = foot.sharp_speeds[order] > np.minimum(limit, LOCKED_EDGE * foot.size + ROLL_SLACK * foot.rolls[order])
        still = np.flatnonzero(~moving[: inside.size])
        if still.size:
            return _locked_edge(foot.sharp_speeds[order], int(still[-1] + np.argmax(np.append(moving[still[-1] :], 1))))
    fast = inside.size + int(np.argmax(np.append(speeds[inside.size :] > limit, True)))
    if fast == order.size:
        return np.inf
    slow = int(np.flatnonzero(np.append(True, speeds[1:fast] <= limit))[-1])
    share = (limit - speeds[slow]) / max(speeds[slow + 1] - speeds[slow], TINY)
    return slow + 0.5 + float(np.clip(share, 0, 1))


def _locked_edge(speeds: Floats, moving: int) -> float:
    """Where in the first moving interval the foot set off, judged from how far it got in that and the next."""
    if moving + 2 >= speeds.size:
        return float(moving) if moving < speeds.size else np.inf
    first, second, third = speeds[moving : moving + 3]
    # From rest, distance grows with the square of time while the foot gathers speed, and evenly if it leaps.
    ratio = (first / max(first + second, TINY)) ** (0.5 if third > 1.2 * second else 1.0)
    return moving + 1 - float(min(1.0, ratio / max(1 - ratio, TINY)))


def planted_height(motion: Motion, stance: Stance) -> float:
    return float(median(motion.sole_heights[stance.side, frames_of(stance, motion.frames)]))


def frames_of(stance: Stance, count: int) -> slice:
    """The whole frames within a stance: at least one."""
    first = int(np.ceil(min(max(stance.down - 1e-6, 0), count - 1)))
    return slice(first, max(first, int(min(stance.up + 1e-6, count - 1))) + 1)

"""One foot's landings and leavings, from its speeds and heights.

This walks over a few frames at a time, where plain lists are several times quicker than arrays.
"""

from dataclasses import dataclass
from itertools import pairwise
from math import ceil, hypot, inf
from statistics import median

from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import TINY, length

# Speeds are a share of the pace (the body's speed over the ground), plus metres a second.
# A real heel still skids as it takes the load, and real toes are already moving as the load comes off them.
# The first of each pair is for a foot that is alone on the ground, as in a run, and the second for one that is not.
LANDING = ((0.6, 0.0), (0.35, 0.0))
LEAVING = ((0.28, 0.0), (0.45, 0.2))
SWING_PACES = 3.5  # a walking foot's top speed, in paces: gives a pace to steps taken on the spot
SWING_SHARE = 0.4  # of a swing's top speed, above which the foot is surely off the ground
LOCKED = 0.001  # m/s: a foot this still was keyed or solved, not captured, so it does not skid
LOCKED_EDGE = 0.04  # m/s: such a foot is moving above this
ROLL_SLACK = 0.25  # a locked foot may roll about a point this many foot lengths from where we put its sole
STEP_RISE, STEP_LENGTH = 0.012, 0.14  # metres: a foot that neither rises nor moves this much has not stepped
FLOOR_BAND = 0.07  # metres above the floor nearby, within which a foot may be planted
OFF_FLOOR = 0.07  # metres above its planted height at which a foot is in the air, however slowly it moves
SWING_SECONDS = 0.05  # no step is quicker
STIR_SECONDS, STIR_RISE = 0.25, 0.03  # a foot that moves for longer, or rises more metres, swings however slowly
LEDGE_SECONDS = 0.2  # a foot that carries the body this long is planted at any height, as on stairs
NOISE_SAMPLES = 8  # a shorter rest cannot show how noisy a capture is
NEAR_SECONDS = 0.1  # on either side of a step, over which its planted height is read
GATHERS = 1.2  # times the interval before: a foot this much faster is still gathering speed

Rule = tuple[tuple[float, float], tuple[float, float]]
Rest = tuple[int, int]  # the first and the last interval in which the foot is surely planted


@dataclass(frozen=True, slots=True, eq=False)
class FootTrack:
    """The first four fields belong to frames, and the other lists to the intervals between them."""

    ends: Floats  # (3, 2, F): heel and ball, with the ground at rest
    heights: list[float]
    clearances: list[float]  # above the floor nearby
    lower: list[bool]  # than the other foot
    speeds: list[float]  # of the stillest point of the sole
    sharp_speeds: list[float]  # the same, unfiltered
    rolls: list[float]  # speed of the ball against the heel
    paces: list[float]
    helped: list[bool]  # the other foot is on the ground
    backward: list[bool]  # the body is moving from this foot's toes toward its heel
    size: float
    rate: float


def times_down(foot: FootTrack, rests: list[Rest]) -> list[tuple[float, float]]:
    """Each rest widens into the swings on either side, as far as the frames of its landing and its leaving."""
    rests = _joined(foot, [rest for rest in rests if _grounded(foot, rest)])
    swings = [range(before[1] + 1, after[0]) for before, after in pairwise([(0, -1), *rests, (len(foot.speeds), 0)])]
    times = []
    for (first, last), before, after in zip(rests, swings, swings[1:], strict=False):
        inside, still = range(first, last + 1), LOCKED * foot.size
        locked = sum([speed < still for speed in foot.sharp_speeds[first : last + 1]]) >= max(2, len(inside) / 4)
        # Walking backward is walking forward in reverse: the toes land, and the heel leaves.
        landing, leaving = (LEAVING, LANDING) if foot.backward[(first + last) // 2] else (LANDING, LEAVING)
        down = last + 1 - _edge(foot, inside[::-1], before[::-1], landing, locked)
        up = first + _edge(foot, inside, after, leaving, locked)
        times.append(_while_low(foot, down, up, min(foot.heights[first : last + 2])))
    return [(down, up) for down, up in times if up > down]


def frames_between(down: float, up: float, count: int) -> slice:
    """The whole frames from one moment to another: at least one."""
    first = ceil(min(max(down - 1e-6, 0), count - 1))
    return slice(first, max(first, int(min(up + 1e-6, count - 1))) + 1)


def _grounded(foot: FootTrack, rest: Rest) -> bool:
    frames = slice(rest[0], rest[1] + 2)
    if min(foot.clearances[frames]) < FLOOR_BAND * foot.size:
        return True
    carries = sum(foot.lower[frames]) > LEDGE_SECONDS / 2 * foot.rate
    return carries and rest[1] - rest[0] + 1 > LEDGE_SECONDS * foot.rate


def _joined(foot: FootTrack, rests: list[Rest]) -> list[Rest]:
    """Rests with no real step between them are one, as when a hand-keyed foot wavers. The ends of the clip count."""
    last = len(foot.speeds)
    joined: list[Rest] = []
    for first, end in rests:
        if joined and not (_swings(foot, joined[-1][1] + 1, first) and _steps(foot, joined[-1][1] + 1, first)):
            first = joined.pop()[0]
        joined.append((first, end))
    if joined and foot.speeds[0] < _limit(foot, LANDING, 0, 0.0) and not _steps(foot, 0, joined[0][0]):
        joined[0] = (0, joined[0][1])
    if joined and foot.speeds[-1] < _limit(foot, LANDING, -1, 0.0) and not _steps(foot, joined[-1][1] + 1, last):
        joined[-1] = (joined[-1][0], last - 1)
    return joined


def _swings(foot: FootTrack, start: int, end: int) -> bool:
    """A brief, low stir in which the foot never catches up with the body is noise."""
    seconds = (end - start) / foot.rate
    if seconds < SWING_SECONDS:
        return False
    high = _rise(foot, start, end) > STIR_RISE * foot.size
    return high or seconds > STIR_SECONDS or max(foot.speeds[start:end]) > foot.paces[end]


def _rise(foot: FootTrack, start: int, end: int) -> float:
    near = round(NEAR_SECONDS * foot.rate)  # a slow step is already under way where its rest ends
    planted = max(min(foot.heights[max(start - near, 0) : start + 1]), min(foot.heights[end : end + near + 1]))
    return max(foot.heights[start : end + 1]) - planted


def _steps(foot: FootTrack, start: int, end: int) -> bool:
    if _rise(foot, start, end) > STEP_RISE * foot.size:
        return True
    far = STEP_LENGTH * foot.size
    travelled = sum(foot.speeds[start:end]) / foot.rate
    return travelled > far and bool(length(foot.ends[..., end] - foot.ends[..., start]).min() > far)


def _while_low(foot: FootTrack, down: float, up: float, planted: float) -> tuple[float, float]:
    """Trims the ends at which a hand-keyed foot keeps pace with the ground while well above it."""
    frames = frames_between(down, up, len(foot.heights))
    start, allowed = max(frames.start - 1, 0), OFF_FLOOR * foot.size
    heights = foot.heights[start : frames.stop + 1]
    if max(heights) - planted < allowed:
        return float(down), float(up)
    above = [height - planted - allowed for height in heights]
    low = [frame for frame, height in enumerate(above) if height < 0]
    if low and low[0] > 0:
        down = max(down, start + low[0] - above[low[0]] / (above[low[0]] - above[low[0] - 1]))
    if low and low[-1] < len(above) - 1:
        up = min(up, start + low[-1] + above[low[-1]] / (above[low[-1]] - above[low[-1] + 1]))
    return float(down), float(up)


def _limit(foot: FootTrack, rule: Rule, interval: int, peak: float) -> float:
    share, speed = rule[foot.helped[interval]]
    return share * max(foot.paces[interval], peak / SWING_PACES) + speed * foot.size


def _edge(foot: FootTrack, inside: range, swing: range, rule: Rule, locked: bool) -> float:
    """How many frames along `inside` and then `swing` the foot stays down. Both list intervals, heading outward."""
    if not swing:
        return inf
    order, resting = range(inside.start, swing.stop, swing.step), len(inside)
    speeds = _along(foot.speeds, order)
    peak = max(speeds[resting:])
    limit = _limit(foot, rule, swing[0], peak)
    if resting > NOISE_SAMPLES and not locked:  # a noisy capture adds a speed of its own
        limit = hypot(limit, 2 * _jitter(speeds[:resting]))
    if swing[-1] not in (0, len(foot.speeds) - 1):  # only a whole swing shows its top speed
        limit = min(limit, SWING_SHARE * peak)
    if locked:
        sharp, edge = _along(foot.sharp_speeds, order), LOCKED_EDGE * foot.size
        moving = [foot.sharp_speeds[each] > min(limit, edge + ROLL_SLACK * foot.rolls[each]) for each in order]
        if not all(moving[:resting]):
            last_still = resting - 1 - moving[:resting][::-1].index(False)
            return _locked_edge(sharp, [*moving, True].index(True, last_still))
    fast = next((place for place in range(resting, len(speeds)) if speeds[place] > limit), None)
    if fast is None:
        return inf
    slow = next((place for place in range(fast - 1, 0, -1) if speeds[place] <= limit), 0)
    share = (limit - speeds[slow]) / max(speeds[slow + 1] - speeds[slow], TINY)
    return slow + 0.5 + min(max(share, 0.0), 1.0)


def _along(values: list[float], order: range) -> list[float]:
    return values[order.start : order.stop if order.stop >= 0 else None : order.step]


def _jitter(speeds: list[float]) -> float:
    return median([abs((c - b) - (b - a)) for a, b, c in zip(speeds, speeds[1:], speeds[2:], strict=False)])


def _locked_edge(speeds: list[float], moving: int) -> float:
    """Where in the first moving interval the foot set off, judged from how far it got in that and the next."""
    if moving + 2 >= len(speeds):
        return float(moving) if moving < len(speeds) else inf
    first, second, third = speeds[moving : moving + 3]
    # From rest, distance grows with the square of time while the foot gathers speed, and evenly if it leaps.
    ratio = (first / max(first + second, TINY)) ** (0.5 if third > GATHERS * second else 1.0)
    return moving + 1 - min(1.0, ratio / max(1 - ratio, TINY))

"""The curves that each kind of clip gets."""

import numpy as np

from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import TINY, length
from ....runtime.model.clip import DISABLE_FOOT_IK, DISTANCE, GROUND_DISTANCE, REMAINING_TURN_YAW, TURN_YAW_WEIGHT, Kind
from ....runtime.model.slots import MOVES
from ..maths.signals import median, smoothed
from .kind import AT_REST, Evidence
from .path import progress
from .settings import BakeSettings, ClipSettings
from .stances import NOISE_RATE

CREEP = 0.05  # of the top speed: what is left after a stop, or a turn
STANDSTILL = 0.1  # metres a second
SETTLED = (0.0002, 0.01)  # metres: the least and the most by which a body at rest is taken to wander
TURN_SETTLED = (0.02, 3.0)  # likewise, in degrees
SHIFT_SECONDS, SHIFT_SPEED = 0.25, 1e-4  # hips that move this long after a stop, and end at these m/s, still shift
LEAST_FALL = 0.01  # metres: a root that falls less is in place
DRIFT = 1e-3  # degrees in the last frame


def bake_curves(found: Evidence, kind: Kind, settings: BakeSettings, own: ClipSettings) -> dict[str, Floats]:
    zero = _chosen_zero(found, own)
    if kind in MOVES or (kind == "other" and (found.carrier.travels or found.on_ladder)):
        return {DISTANCE: _distance(found, kind, settings, zero)}
    if kind == "land":
        return {GROUND_DISTANCE: _ground_distance(found, zero)}
    if kind in ("jump", "fall"):
        return {DISABLE_FOOT_IK: found.footing.airborne().astype(float)}
    if kind == "turn":
        return _turn_curves(found.root.yaws, found.carrier.bodily)
    return {}


def _chosen_zero(found: Evidence, own: ClipSettings) -> float | None:
    """The frame that the user chose as the zero point, or None."""
    last = found.motion.frames - 1.0
    if own.zero_time is not None:
        frame = min(own.zero_time * found.motion.rate, last)
        return float(round(frame)) if abs(frame - round(frame)) < 1e-3 else frame
    return {"auto": None, "start": 0.0, "end": last}[own.zero]


def _distance(found: Evidence, kind: Kind, settings: BakeSettings, zero: float | None) -> Floats:
    axes = "XYZ" if found.on_ladder and settings.axes == "XY" else settings.axes
    path, size = found.path[["XYZ".index(axis) for axis in axes]], found.motion.size
    frames = np.arange(path.shape[1])
    along = progress(path, size, found.pivot)
    rest = None
    if zero is None and kind == "stop" and found.carrier.bodily:
        zero = _first_standstill(found)
    if zero is None and kind == "stop":
        zero, rest = arrival(along, (SETTLED[0] * size, SETTLED[1] * size))
    elif zero is None and kind == "pivot":
        zero = found.pivot if found.pivot is not None else int(np.argmin(np.append(found.speeds, np.inf)))
    zero = zero or 0
    if settings.distance == "straight":
        origin = np.array([[np.interp(zero, frames, row)] for row in path])
        along, rest = length(path - origin) * np.sign(frames - zero), 0.0
    along = np.maximum.accumulate(along)
    distance = along - (np.interp(zero, frames, along) if rest is None else rest)
    # The zero point's side is sure, whatever jitter does.
    return np.where(
        frames < zero, np.minimum(distance, 0), np.maximum(distance, 0) * (kind != "stop" and frames > zero)
    )


def _first_standstill(found: Evidence) -> int | None:
    """For hips that go on shifting after the stop, as a captured body settles or crouches. None for those that rest."""
    speeds, rate = smoothed(found.speeds, found.motion.rate / NOISE_RATE), found.motion.rate
    braking = int(np.flatnonzero(np.append(True, speeds[1:] > AT_REST * found.top_speed))[-1])
    frame = braking + int(np.argmax(np.append(speeds[braking:] < STANDSTILL * found.motion.size, True)))
    shifts = speeds.size - frame > SHIFT_SECONDS * rate and abs(speeds[-2:]).max() > SHIFT_SPEED * found.motion.size
    return frame if shifts and np.ptp(found.path[:2, frame:], axis=1).max() > SETTLED[1] * found.motion.size else None


def arrival(values: Floats, wander: tuple[float, float]) -> tuple[int, float]:
    """The first frame at which a rising curve has come to rest, and the value that it rests at."""
    steps = np.diff(values)
    fast = np.flatnonzero(steps > max(CREEP * steps.max(initial=0.0), 0.0))
    tail = values[fast[-1] + 1 :] if fast.size else values
    jitter = float((np.maximum.accumulate(tail) - tail).max())
    rest = float(median(tail) if jitter > wander[0] else tail[-1])
    return int(np.argmax(values >= rest - np.clip(jitter, *wander))), rest


def _ground_distance(found: Evidence, zero: float | None) -> Floats:
    heights, motion = found.path[2], found.motion
    frames = np.arange(heights.size)
    if np.ptp(heights) < LEAST_FALL * motion.size and motion.has_feet:  # in place: only the feet come down
        heights = motion.sole_heights.min(axis=0)
    fallen = -np.maximum.accumulate(heights[::-1])[::-1]  # from the highest point still to come
    if zero is None:
        zero, rest = arrival(fallen, (SETTLED[0] * motion.size, SETTLED[1] * motion.size))
    else:
        rest = float(np.interp(zero, frames, fallen))
    return np.minimum(fallen - rest, 0) * (frames < zero)


def _turn_curves(yaws: Floats, bodily: bool) -> dict[str, Floats]:
    side = 1.0 if yaws[-1] >= yaws[0] else -1.0
    turned = (yaws - yaws[0]) * side
    drifts = bodily and np.ptp(turned[-2:]) > DRIFT  # captured hips never quite stop
    end, total = arrival(turned, (TURN_SETTLED[drifts * 1], TURN_SETTLED[1]))
    turned = np.maximum.accumulate(turned)
    frames = np.arange(yaws.size)
    remaining = total * np.maximum(1 - turned / max(turned[end], TINY), 0) * (frames < end)
    # Engines count a frame's turn only while the weight is up, so it falls one frame late, or with the clip's end.
    turning = (frames <= end) & (frames < frames[-1]) & (end > 0)
    return {REMAINING_TURN_YAW: remaining * side + 0.0, TURN_YAW_WEIGHT: turning.astype(float)}

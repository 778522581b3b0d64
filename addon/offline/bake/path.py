"""Paths on the ground, shaped `(2, F)`: progress along one, its turning point, and the same path without sway."""

import numpy as np

from ....runtime.maths.angles import direction, unwrap, wrap, yaw_of
from ....runtime.maths.arrays import Floats, smoothstep
from ....runtime.maths.vectors import length, unit
from ..maths.signals import changes, resampled, smoothed, summed

CLEAR_STEP = 0.005  # metres in a frame: a shorter step may be noise, so its own direction is not trusted
REVERSAL = 110.0  # degrees between the way in and the way out of a turning point
REVERSAL_REACH = 0.5  # metres on either side over which those ways are measured
SWAY = 0.09  # metres: a path that stays this near a straight line is that line
WOBBLE = 8.0  # degrees of turning to and fro that mark a path as swaying
CLEAR_SHARE = 0.5  # of the longest step, which is clear however short it is
SAME_WAY = 0.995  # the cosine between two steps that go the same way
FAST_SHARE = 0.2  # of the longest step: shorter ones do not count toward a wobble
NEAR_AXIS = 20  # degrees off an axis or a diagonal, within which a path may be meant to follow it
SWAY_SECONDS = 0.5  # over which steps are averaged to measure the way along a curve


def extent(path: Floats) -> float:
    """How far it gets from its start."""
    return float(length(path - path[:, :1]).max())


def progress(path: Floats, size: float, pivot: int | None = None) -> Floats:
    """Metres along the path, for any number of axes. Jitter at rest cancels out instead of adding up."""
    if pivot is not None:
        way_in = progress(path[:, : pivot + 1], size)
        return np.concatenate([way_in, way_in[-1] + progress(path[:, pivot:], size)[1:]])
    steps = changes(path)
    lengths = length(steps)
    clear = np.flatnonzero(lengths >= min(CLEAR_STEP * size, CLEAR_SHARE * lengths.max(initial=0.0)))
    if not clear.size:
        return np.zeros(path.shape[1])
    ways = unit(steps)
    nearest = clear[np.searchsorted((clear[1:] + clear[:-1]) / 2, np.arange(lengths.size))]
    along = (steps * ways[:, nearest]).sum(axis=0)
    # A short step counts only along the nearest clear one, unless it is part of slow, even motion onward.
    agrees = np.concatenate([[True], (ways[:, 1:] * ways[:, :-1]).sum(axis=0) > SAME_WAY, [True]])
    return summed(np.where(agrees[1:] & agrees[:-1] & (along > 0), lengths, along))


def turning_point(path: Floats, size: float, shortest: float) -> int | None:
    """The frame at which the path doubles back, if it runs at least `shortest` both before and after."""
    from_start, from_end = length(path - path[:, :1]), length(path - path[:, -1:])
    frame = int(np.argmax(from_start + from_end > (from_start + from_end).max() - 1e-5 * size))
    if min(from_start[frame], from_end[frame]) < shortest:
        return None
    near = length(path - path[:, frame, None]) < REVERSAL_REACH * size
    before = frame - int(np.argmin(np.append(near[frame::-1][:-1], False)))
    after = frame + int(np.argmin(np.append(near[frame:-1], False)))
    change = wrap(yaw_of(path[:, after] - path[:, frame]) - yaw_of(path[:, frame] - path[:, before]))
    return frame if abs(change) > REVERSAL else None


def without_sway(path: Floats, size: float, rate: float, stride: float, pivot: int | None) -> Floats:
    """Takes out the swing from side to side. Motion along the way is kept, so starts and stops stay sharp."""
    if pivot is None:
        return _stretch_without_sway(path, size, rate, stride)
    way_in = _stretch_without_sway(path[:, : pivot + 1], size, rate, stride)
    way_out = _stretch_without_sway(path[:, pivot:], size, rate, stride)
    half_gap = (way_out[:, :1] - way_in[:, -1:]) / 2
    way_in = way_in + half_gap * (1 - smoothstep(length(way_in - way_in[:, -1:]) / stride))
    way_out = way_out - half_gap * (1 - smoothstep(length(way_out - way_out[:, :1]) / stride))
    return np.concatenate([way_in, way_out[:, 1:]], axis=1)


def wobbles(path: Floats) -> bool:
    """Whether it turns to and fro, as hips do."""
    steps = changes(path)
    turns = wrap(changes(yaw_of(steps[:, length(steps) > FAST_SHARE * length(steps).max(initial=0.0)])))
    turns = turns[abs(turns) < REVERSAL]
    return bool(abs(turns).sum() - abs(turns.sum()) > WOBBLE)


def _stretch_without_sway(path: Floats, size: float, rate: float, stride: float) -> Floats:
    chord = path[:, -1] - path[:, 0]
    heading = float(yaw_of(chord))
    nearest_axis = 45.0 * round(heading / 45)
    if (
        abs(np.radians(heading - nearest_axis)) * length(chord) < SWAY * size / 2
        and abs(heading - nearest_axis) < NEAR_AXIS
    ):
        heading = nearest_axis  # the ends may be caught in mid-sway, and animators key along the axes
    way = direction(heading)[:2, None]
    line = way * (way * path).sum(axis=0)
    aside = path - line
    middle = (aside.max(axis=1, keepdims=True) + aside.min(axis=1, keepdims=True)) / 2
    if length(aside - middle).max() < SWAY * size:
        return line + middle
    return _curve_without_sway(path, rate, stride) if wobbles(path) else path


def _curve_without_sway(path: Floats, rate: float, stride: float) -> Floats:
    """Sway repeats every stride, so the chord across a stride shows the true way."""
    along = summed(length(smoothed(changes(path), SWAY_SECONDS * rate)) + 1e-9)
    stride = min(stride, along[-1])
    centres = np.clip(along, stride / 2, along[-1] - stride / 2)

    def heading_at(places: Floats) -> Floats:
        return yaw_of(resampled(path, along, places + stride / 2) - resampled(path, along, places - stride / 2))

    headings = unwrap(heading_at(centres))
    inward = np.clip(2 * centres - along, stride / 2, along[-1] - stride / 2)
    headings += wrap(headings - heading_at(inward))  # the last half stride goes on turning as the one before it did
    ways = direction((headings[1:] + headings[:-1]) / 2)[:2]
    track = path[:, :1] + summed(ways * (ways * np.diff(path)).sum(axis=0))
    even = np.linspace(0, along[-1], path.shape[1])
    drift = smoothed(resampled(path - track, along, even), stride / along[-1] * even.size)
    return track + resampled(drift, even, along)

"""The frame rate that a file's keys were made at."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from ...runtime.maths.arrays import Floats

_USUAL = (30, 60, 24, 25, 50, 48, 120, 90, 100, 240, 30 / 1.001, 60 / 1.001, 24 / 1.001, 120 / 1.001)
_ON_FRAME = 0.004  # of a frame; 29.97 drifts this far from 30 in four frames
_SLOWEST, _FASTEST = 10, 1000


def rate_of_step(seconds: float, slack: float) -> float:
    """The rate whose frame time, rounded by up to `slack`, is `seconds`."""
    rate = 1 / seconds
    near = (each for each in (*_USUAL, max(round(rate), 1)) if abs(1 / each - seconds) <= slack)
    return next(near, rate)


def rate_of_keys(tracks: Iterable[Floats]) -> float | None:
    """From one clip's key times in seconds. None if they do not tell, as in a pose."""
    tracks = [track - track[0] for track in tracks if len(track) > 2]
    if not tracks:
        return None
    times = max(tracks, key=len)
    gaps = np.diff(times)
    step = float(np.median(gaps[gaps < 1.5 * np.percentile(gaps, 25)])) if gaps.min() > 0 else 0.0
    if step <= 0:
        return None
    # Some exporters add a last key that is off the grid, at the clip's exact end.
    inner = np.concatenate([track[:-1] for track in tracks])
    measured = round(times[-2] / step) / times[-2]
    likely = [rate for rate in (*_USUAL, round(measured), measured) if abs(rate / measured - 1) < 0.002]
    for rate in (*likely, *_USUAL):
        if _SLOWEST <= rate <= _FASTEST and _fits(inner, rate):
            return rate
    # Times were rounded, or keys were thinned out unevenly.
    return min(_USUAL, key=lambda rate: abs(rate - measured)) if measured > _SLOWEST else None


def _fits(times: Floats, rate: float) -> bool:
    frames = times * rate
    return bool((abs(frames - frames.round()) < _ON_FRAME + frames * 3e-7).all())


def shared_rate(rates: Iterable[float]) -> float | None:
    """One rate for a file's clips: the commonest, or a multiple of it that some clip needs."""
    counts = Counter(rates)
    if not counts:
        return None
    commonest = max(counts, key=lambda rate: (counts[rate], rate))
    return max(rate for rate in counts if abs(rate / commonest - round(rate / commonest)) < 1e-6)


def set_scene_rate(scene: Any, rate: float) -> None:
    scene.render.fps = max(1, round(rate))
    scene.render.fps_base = scene.render.fps / rate

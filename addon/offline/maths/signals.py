"""Filters along the last axis. All take time in step with the length."""

import numpy as np

from ....runtime.maths.arrays import Floats, Number, clamp, smoothstep


def resampled(values: Floats, known: Floats, wanted: Number) -> Floats:
    """Linear interpolation of each row, held at the ends."""
    rows = [np.interp(wanted, known, row) for row in values.reshape(-1, values.shape[-1])]
    return np.array(rows).reshape(*values.shape[:-1], *np.shape(wanted))


def smoothed(values: Floats, window: float) -> Floats:
    """A centred moving average over `window` samples, which need not be whole. It slides inward at the ends."""
    count = values.shape[-1]
    window = min(window, count)
    if window <= 1:
        return values
    totals = summed(values)
    edges = np.arange(count + 1.0)
    starts = clamp(edges[:-1] + 0.5 - window / 2, 0, count - window)
    reached = resampled(totals, edges, np.array([starts, starts + window]))
    return (reached[..., 1, :] - reached[..., 0, :]) / window


def summed(steps: Floats) -> Floats:
    """The running total, from 0: one longer than `steps`."""
    return np.concatenate([np.zeros((*steps.shape[:-1], 1)), steps.cumsum(axis=-1)], axis=-1)


def windows(values: Floats, reach: int) -> Floats:
    """Each sample's neighbours within `reach`, on a new last axis, with the ends held. They share memory."""
    padded = values.take(np.arange(-reach, values.shape[-1] + reach), axis=-1, mode="clip")
    shape, strides = (*values.shape, 2 * reach + 1), (*padded.strides, padded.strides[-1])
    return np.ndarray(shape, padded.dtype, padded, strides=strides)


def mean(values: Floats) -> Floats:
    """Along the last axis. As `median`, it is here for its speed on short arrays."""
    return np.add.reduce(values, axis=-1) / values.shape[-1]


def median(values: Floats) -> Floats:
    """Along the last axis. On short arrays this is several times quicker than numpy's own."""
    ordered, count = np.sort(values), values.shape[-1]
    return (ordered[..., count // 2] + ordered[..., (count - 1) // 2]) / 2


def changes(values: Floats) -> Floats:
    """From each value to the next along the last axis, as `np.diff`."""
    return values[..., 1:] - values[..., :-1]


def spread(values: Floats, axis: int | None = None) -> Floats:
    """From the least to the most, as `np.ptp`."""
    return np.maximum.reduce(values, axis) - np.minimum.reduce(values, axis)


def ramp(values: Floats, bounds: tuple[float, float]) -> Floats:
    """0 at the first bound and 1 at the second, easing between, since a rule that switched on would pop."""
    return smoothstep((values - bounds[0]) / (bounds[1] - bounds[0]))

"""Smoothing that is exact at any time step."""

import math

import numpy as np

from .arrays import Floats, Number, clamp


def damped(value: Floats, target: Number, speed: float, dt: float) -> Floats:
    """The gap shrinks by `exp(-speed * dt)`."""
    return target + (value - target) * math.exp(-speed * dt)


def spring(offset: Floats, velocity: Floats, frequency: Number, dt: float) -> tuple[Floats, Floats]:
    """A critically damped spring toward zero. `frequency` is in radians a second."""
    decay = np.exp(-frequency * dt) if isinstance(frequency, np.ndarray) else math.exp(-frequency * dt)
    drive = (velocity + frequency * offset) * dt
    return (offset + drive) * decay, (velocity - frequency * drive) * decay


def approach(value: Floats, target: Number, step: Number) -> Floats:
    """Move by at most `step`, and land exactly on the target."""
    return clamp(target, value - step, value + step)


def settled(value: Floats) -> Floats:
    """Zero for what has all but decayed. Left alone, it would sink into denormal numbers, which are slow."""
    return value * (np.abs(value) > 1e-9)

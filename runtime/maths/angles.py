"""Yaw and pitch. This is the one place that knows that yaw to the right is a negative turn about Z."""

import numpy as np

from .arrays import Floats, Number

# A character's own axes at yaw 0.
FORWARD = np.array([0, -1, 0], np.float32)
RIGHT = np.array([-1, 0, 0], np.float32)
UP = np.array([0, 0, 1], np.float32)
_RADIANS = np.pi / 180  # a product is several times as fast as `np.radians`


def wrap(degrees: Number) -> Floats:
    """Into -180 (excluded) to 180 (included)."""
    return degrees - 360.0 * np.ceil((degrees - 180.0) / 360.0)


def unwrap(degrees: Floats) -> Floats:
    """Remove the jumps at ±180 along the last axis."""
    jumps = abs(degrees[..., 1:] - degrees[..., :-1]) >= 180.0
    return np.unwrap(degrees, period=360.0) if jumps.any() else degrees.copy()  # np.unwrap is slow on short rows


def yaw_rotation(yaw: Number) -> Floats:
    half = np.multiply(yaw, -np.pi / 360)
    result = np.zeros((4, *half.shape), half.dtype)
    result[0], result[3] = np.cos(half), np.sin(half)
    return result


def aim_rotation(yaw: Number, pitch: Number) -> Floats:
    """Pitch, then yaw, with no roll."""
    turn, rise = np.multiply(yaw, -np.pi / 360), np.multiply(pitch, -np.pi / 360)
    (cosine, sine), (level, raised) = (np.cos(turn), np.sin(turn)), (np.cos(rise), np.sin(rise))
    return np.array([cosine * level, cosine * raised, sine * raised, sine * level])


def direction(yaw: Number, pitch: Number = 0.0) -> Floats:
    """The unit vector that these angles point along."""
    turn, rise = np.radians(yaw), np.radians(pitch)
    level = -np.cos(rise)
    x = np.sin(turn) * level
    return np.array([x, np.cos(turn) * level, np.sin(rise) + 0 * x])


def ground_direction(yaw: Number) -> Floats:
    """The unit vector on the ground that this yaw points along, `(2, ...)`."""
    turn = yaw * _RADIANS
    return -np.array([np.sin(turn), np.cos(turn)])


def yaw_of(vector: Floats) -> Floats:
    """Of a vector with two or three components. A zero vector gives 0."""
    return np.degrees(np.arctan2(0.0 - vector[0], 0.0 - vector[1]))


def pitch_of(vector: Floats) -> Floats:
    return np.degrees(np.arctan2(vector[2], np.hypot(vector[0], vector[1])))


def turned(ground: Floats, yaw: Number) -> Floats:
    """A `(2, ...)` vector on the ground, turned to the right."""
    turn, x, y = yaw * _RADIANS, ground[0], ground[1]
    sine, cosine = np.sin(turn), np.cos(turn)
    return np.array([x * cosine + y * sine, y * cosine - x * sine])

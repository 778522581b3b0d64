"""Unit quaternions shaped `(4, ...)`, as w, x, y, z. Angles are degrees. Results keep their inputs' precision."""

import numpy as np
from numpy.typing import DTypeLike

from .arrays import Floats, Number, anyone
from .vectors import FEW, by_table, cross, dot, length, lined_up, perpendicular, unit


def identity(*shape: int, dtype: DTypeLike = np.float32) -> Floats:
    result = np.zeros((4, *shape), dtype)
    result[0] = 1
    return result


def multiply(a: Floats, b: Floats) -> Floats:
    """Turn by `b`, then by `a`."""
    return by_table(_PRODUCT, a, b) if a.size + b.size < FEW else _multiply_many(a, b)


def _multiply_many(a: Floats, b: Floats) -> Floats:
    a, b = lined_up(a, b)
    result = a[0] * b
    for axis, (second, third) in enumerate(((2, 3), (3, 1), (1, 2)), 1):
        products = a[axis] * b
        result[0] -= products[axis]
        result[axis] += products[0]
        result[second] -= products[third]
        result[third] += products[second]
    return result


def inverse(rotation: Floats) -> Floats:
    result = -rotation
    result[0] = rotation[0]
    return result


def rotate(rotation: Floats, vector: Floats) -> Floats:
    if rotation.size + vector.size < FEW:
        return by_table(_SANDWICH, rotation, by_table(_PRODUCT_WITH_VECTOR, rotation, vector))
    w, x, y, z = rotation
    vx, vy, vz = vector
    tx, ty, tz = y * vz - z * vy, z * vx - x * vz, x * vy - y * vx
    tx, ty, tz = tx + tx, ty + ty, tz + tz
    return np.array([vx + w * tx + y * tz - z * ty, vy + w * ty + z * tx - x * tz, vz + w * tz + x * ty - y * tx])


_UNITS = np.eye(4, dtype=np.float32)
_PRODUCT = _multiply_many(_UNITS[:, :, None], _UNITS[:, None, :]).reshape(4, 16)
# q * v, and then the vector part of that times the inverse of q.
_PRODUCT_WITH_VECTOR = _multiply_many(_UNITS[:, :, None], _UNITS[:, None, 1:]).reshape(4, 12)
_SANDWICH = _multiply_many(_UNITS[:, None, :], inverse(_UNITS)[:, :, None])[1:].reshape(3, 16)


def nlerp(a: Floats, b: Floats, fraction: Number) -> Floats:
    """Blend along the shorter arc, as engines do."""
    toward = np.copysign(1, np.add.reduce(a * b)) * fraction
    return unit(a * (1 - fraction) + b * toward)


def partial(rotation: Floats, fraction: Number) -> Floats:
    """That fraction of a rotation, about the same axis and the shorter way round."""
    return about(unit(rotation[1:]), np.copysign(angle(rotation), rotation[0]) * fraction)


def about(axis: Floats, degrees: Number) -> Floats:
    """A right-handed turn about a unit axis."""
    half = np.radians(degrees) / 2
    vector = np.multiply(*lined_up(np.asarray(axis), np.sin(half)[None]))
    result = np.empty((4, *vector.shape[1:]), vector.dtype)
    result[0], result[1:] = np.cos(half), vector
    return result


def between(start: Floats, end: Floats) -> Floats:
    """The smallest turn that takes one direction to another. Zero vectors give no turn."""
    start, end = unit(start), unit(end)
    axis = cross(start, end)
    w = 1 + dot(start, end)
    if anyone(opposite := w < 1e-6):
        axis = np.array([np.where(opposite, *pair) for pair in zip(perpendicular(start), axis, strict=True)])
    return unit(np.concatenate([w[None], axis]))


def angle(rotation: Floats) -> Floats:
    """How far it turns, 0 to 180."""
    return np.degrees(2 * np.arctan2(length(rotation[1:]), abs(rotation[0])))


def angle_between(a: Floats, b: Floats) -> Floats:
    return angle(multiply(a, inverse(b)))


def continuous(rotations: Floats) -> Floats:
    """Flip signs along the last axis so that each rotation is on the same side as the one before."""
    flips = (rotations[..., 1:] * rotations[..., :-1]).sum(axis=0) < 0
    result = rotations.copy()
    if flips.any():
        result[..., 1:] *= np.where(flips, -1, 1).cumprod(axis=-1).astype(rotations.dtype)
    return result

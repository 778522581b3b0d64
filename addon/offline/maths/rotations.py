"""Measures and conversions of quaternions, `(4, ...)`. Angles are degrees."""

import numpy as np

from ....runtime.maths import quaternions
from ....runtime.maths.angles import RIGHT
from ....runtime.maths.arrays import Floats, Number
from ....runtime.maths.vectors import TINY, dot, length, unit


def pitch_rotation(pitch: Number) -> Floats:
    return quaternions.about(RIGHT, pitch)


def heading_of(rotation: Floats) -> Floats:
    """The yaw that a rotation adds. Unlike following one axis, this holds while a body leans or bends double."""
    return np.degrees(2 * np.arctan2(rotation[3] * np.copysign(1, -rotation[0]), abs(rotation[0])))


def tilt_of(rotation: Floats) -> Floats:
    """How far a rotation tips the up axis, 0 to 180."""
    squares = rotation * rotation
    return np.degrees(2 * np.arctan2(np.sqrt(squares[1] + squares[2]), np.sqrt(squares[0] + squares[3])))


def slerp(a: Floats, b: Floats, fraction: Number) -> Floats:
    """Blend along the shorter arc at an even speed."""
    return quaternions.multiply(quaternions.partial(quaternions.multiply(b, quaternions.inverse(a)), fraction), a)


def twist_angle(rotation: Floats, axis: Floats) -> Floats:
    """The signed part of the turn that is about a unit axis, -180 to 180."""
    return np.degrees(2 * np.arctan2(dot(rotation[1:], axis) * np.copysign(1, rotation[0]), abs(rotation[0])))


def to_matrix(rotation: Floats) -> Floats:
    """`(3, 3, ...)`, rows first."""
    w, x, y, z = rotation
    return np.array(
        [
            [1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)],
            [2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)],
            [2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)],
        ]
    )


def from_matrix(matrix: Floats) -> Floats:
    """From a pure rotation shaped `(3, 3, ...)`, rows first."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = matrix
    # Each row is the answer times one of its components; the largest of those loses least precision.
    candidates = np.array(
        [
            [1 + xx + yy + zz, zy - yz, xz - zx, yx - xy],
            [zy - yz, 1 + xx - yy - zz, xy + yx, xz + zx],
            [xz - zx, xy + yx, 1 - xx + yy - zz, yz + zy],
            [yx - xy, xz + zx, yz + zy, 1 - xx - yy + zz],
        ],
        dtype=matrix.dtype,
    )
    best = np.argmax(np.array([candidates[row, row] for row in range(4)]), axis=0)
    return unit(np.take_along_axis(candidates, np.asarray(best)[None, None], axis=0)[0])


def to_rotation_vector(rotation: Floats) -> Floats:
    """Axis times degrees, the shorter way round."""
    return rotation[1:] * np.copysign(quaternions.angle(rotation) / np.maximum(length(rotation[1:]), TINY), rotation[0])


def from_rotation_vector(vector: Floats) -> Floats:
    return quaternions.about(unit(vector), length(vector))

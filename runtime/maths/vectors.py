"""Vectors shaped `(3, ...)`. What follows the first axis broadcasts."""

import numpy as np

from .arrays import Floats, Number

TINY = 1e-12


def dot(a: Floats, b: Floats) -> Floats:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Floats, b: Floats) -> Floats:
    ax, ay, az = a
    bx, by, bz = b
    return np.array([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx])


def length(vector: Floats) -> Floats:
    """For any number of components."""
    return np.sqrt((vector * vector).sum(axis=0))


def unit(vector: Floats) -> Floats:
    """For any number of components. A zero vector stays zero."""
    return vector / np.maximum(length(vector), TINY)


def scaled(vector: Floats, factor: Number) -> Floats:
    """Multiply so that the factor lines up with the trailing axes, even for a lone `(3,)` vector."""
    return np.array([component * factor for component in vector])


def flattened(vector: Floats, normal: Floats) -> Floats:
    """The part of `vector` at right angles to the unit `normal`."""
    along = dot(vector, normal)
    return np.array([vector[axis] - normal[axis] * along for axis in range(3)])


def perpendicular(vector: Floats) -> Floats:
    """Some unit vector at right angles to this one."""
    x, y, z = vector
    zero = np.zeros_like(x)
    return unit(np.where(abs(x) > abs(z), np.array([-y, x, zero]), np.array([zero, -z, y])))


def angle_between(a: Floats, b: Floats) -> Floats:
    """Degrees. Unlike an arccosine, this stays exact near 0 and 180."""
    return np.degrees(np.arctan2(length(cross(a, b)), dot(a, b)))

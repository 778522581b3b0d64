"""Vectors shaped `(3, ...)`. What follows the first axis broadcasts."""

import numpy as np

from .arrays import Floats, Number

TINY = 1e-12
# Under this many numbers, numpy's cost a call outweighs the arithmetic. All products of components are then taken in
# one call and summed by a table in another, which is several times faster than the formula written out.
FEW = 1200

_CROSS = np.cross(np.eye(3)[:, None], np.eye(3)).reshape(9, 3).T.astype(np.float32)


def lined_up(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """Two arrays with as many axes as each other, so that what follows their first axis broadcasts."""
    extra = a.ndim - b.ndim
    if extra > 0:
        return a, b.reshape(len(b), *(1,) * extra, *b.shape[1:])
    return (a.reshape(len(a), *(1,) * -extra, *a.shape[1:]), b) if extra else (a, b)


def by_table(table: Floats, a: Floats, b: Floats) -> Floats:
    """Each row of `table` weights the products `a[i] * b[j]`."""
    if a.ndim != b.ndim:
        a, b = lined_up(a, b)
    products = a[:, None] * b
    return table.dot(products.reshape(table.shape[1], -1)).reshape(len(table), *products.shape[2:])


def dot(a: Floats, b: Floats) -> Floats:
    if a.ndim != b.ndim:
        a, b = lined_up(a, b)
    return np.add.reduce(a[:3] * b[:3])


def cross(a: Floats, b: Floats) -> Floats:
    if a.size + b.size < FEW:
        return by_table(_CROSS, a, b)
    ax, ay, az = a
    bx, by, bz = b
    return np.array([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx])


def length(vector: Floats) -> Floats:
    """For any number of components."""
    return np.sqrt(np.add.reduce(vector * vector))


def unit(vector: Floats) -> Floats:
    """For any number of components. A zero vector stays zero."""
    return vector / np.maximum(length(vector), TINY)


def flattened(vector: Floats, normal: Floats) -> Floats:
    """The part of `vector` at right angles to the unit `normal`."""
    vector, normal = lined_up(vector, normal)
    return vector - normal * dot(vector, normal)


def perpendicular(vector: Floats) -> Floats:
    """Some unit vector at right angles to this one."""
    x, y, z = vector
    zero = np.zeros_like(x)
    return unit(np.where(abs(x) > abs(z), np.array([-y, x, zero]), np.array([zero, -z, y])))


def angle_between(a: Floats, b: Floats) -> Floats:
    """Degrees. Unlike an arccosine, this stays exact near 0 and 180."""
    return np.degrees(np.arctan2(length(cross(a, b)), dot(a, b)))


def pelvis_drop(hip_to_ankle: Floats, longest: Number) -> Floats:
    """Metres that a hip must come down for its leg to span at most `longest`. Negative where there is room to rise."""
    x, y, z = hip_to_ankle
    return -z - np.sqrt(np.maximum(longest**2 - x**2 - y**2, 0.0))

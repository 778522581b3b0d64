"""Blender's matrices in bulk, shaped `(..., 4, 4)` so that `@` works, to and from the runtime's rigid transforms."""

from typing import Any

import numpy as np

from ...runtime.maths import quaternions
from ...runtime.maths.arrays import Floats
from ...runtime.maths.vectors import cross, length, perpendicular, unit

_COLLAPSED = 1e-9


def matrices_of(collection: Any, name: str) -> Floats:
    """A matrix property of every item, `(N, 4, 4)`."""
    flat = np.empty(len(collection) * 16, np.float32)
    collection.foreach_get(name, flat)
    return flat.reshape(-1, 4, 4).transpose(0, 2, 1).astype(float)


def compose(rotations: Floats, positions: Floats, scales: Floats | None = None) -> Floats:
    """From `(4, ...)`, `(3, ...)` and `(3, ...)`."""
    axes = quaternions.to_matrix(rotations)
    result = np.zeros((*axes.shape[2:], 4, 4))
    result[..., :3, :3] = np.moveaxis(axes if scales is None else axes * scales, (0, 1), (-2, -1))
    result[..., :3, 3] = np.moveaxis(positions, 0, -1)
    result[..., 3, 3] = 1
    return result


def split(matrices: Floats) -> tuple[Floats, Floats]:
    """Rotations `(4, ...)` and positions `(3, ...)`. Scale, shear and mirroring go; Y, along a bone, stays exact."""
    columns = np.ascontiguousarray(np.moveaxis(matrices[..., :3, 1:], (-1, -2), (0, 1)))
    y, z, positions = columns
    y = unit(y)
    x = cross(y, unit(z))
    collapsed = length(x) < _COLLAPSED
    if collapsed.any():
        y[1] = np.where(length(y) < 0.5, 1, y[1])
        x = np.where(collapsed, perpendicular(y), x)
    x = unit(x)
    return quaternions.from_matrix(np.stack([x, y, cross(x, y)], axis=1)), positions


def rigid(matrices: Floats) -> Floats:
    return compose(*split(matrices))


def undo_rigid(matrices: Floats) -> Floats:
    """The inverse of matrices that hold no scale."""
    result = matrices.copy()
    result[..., :3, :3] = matrices[..., :3, :3].swapaxes(-1, -2)
    result[..., :3, 3:] = -(result[..., :3, :3] @ matrices[..., :3, 3:])
    return result

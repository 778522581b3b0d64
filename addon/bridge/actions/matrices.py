"""Blender's matrices in bulk, shaped `(..., 4, 4)` so that `@` works, to and from the runtime's rigid transforms."""

from typing import Any

import numpy as np

from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import cross, length, perpendicular, unit
from ...offline.maths.rotations import from_matrix, slerp, to_matrix
from .keys import values_of

_COLLAPSED = 1e-9


def matrices_of(collection: Any, name: str) -> Floats:
    """A matrix property of every item, `(N, 4, 4)`."""
    return values_of(collection, name, 16).reshape(-1, 4, 4).transpose(0, 2, 1).astype(float)


def compose(rotations: Floats, positions: Floats, scales: Floats | None = None) -> Floats:
    """Matrices from rotations `(4, ...)` and two `(3, ...)` arrays: positions and scales."""
    axes = to_matrix(rotations)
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
    return from_matrix(np.stack([x, y, cross(x, y)], axis=1)), positions


def rigid(matrices: Floats) -> Floats:
    return compose(*split(matrices))


def undo_rigid(matrices: Floats) -> Floats:
    """The inverse of matrices that hold no scale."""
    result = matrices.copy()
    result[..., :3, :3] = matrices[..., :3, :3].swapaxes(-1, -2)
    result[..., :3, 3:] = -(result[..., :3, :3] @ matrices[..., :3, 3:])
    return result


def head(matrices: Floats) -> Floats:
    """Positions, `(..., 3)`."""
    return matrices[..., :3, 3]


def moved_to(matrices: Floats, positions: Floats) -> Floats:
    result = matrices.copy()
    result[..., :3, 3] = positions
    return result


def directions(vectors: Floats) -> Floats:
    """Unit vectors, `(..., 3)`."""
    return vectors / np.maximum(np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True)), 1e-12)


def crossed(a: Floats, b: Floats) -> Floats:
    """As np.cross, which is slow on small arrays."""
    return cross(a.T, b.T).T


def frames_along(positions: Floats, y: Floats, x: Floats) -> Floats:
    """`(F, 4, 4)` whose Y is exactly along `y`, and whose X is as near to `x` as that allows."""
    y = directions(y)
    z = directions(crossed(x, y))
    result = np.zeros((len(y), 4, 4))
    result[:, :3, 0], result[:, :3, 1], result[:, :3, 2], result[:, :3, 3] = crossed(y, z), y, z, positions
    result[:, 3, 3] = 1
    return result


def aimed_at(matrices: Floats, points: Floats) -> Floats:
    """The matrices, swung the shortest way so that Y points at `points`."""
    x, y = matrices[:, :3, 0], matrices[:, :3, 1]
    wanted = directions(points - head(matrices))
    halfway = y + wanted
    share = (x * wanted).sum(axis=1, keepdims=True) / np.maximum((y * halfway).sum(axis=1, keepdims=True), 1e-9)
    return frames_along(head(matrices), np.where(wanted.any(axis=1, keepdims=True), wanted, y), x - share * halfway)


def blended(a: Floats, b: Floats, share: float) -> Floats:
    """A blend of rigid matrices, as a constraint's influence makes it."""
    if share > 0.9999:
        return b
    rotations, positions = split(np.array([a, b]))
    rotation = slerp(rotations[:, 0], rotations[:, 1], share)
    return compose(rotation, positions[:, 0] * (1 - share) + positions[:, 1] * share)


def even_scale(matrices: Floats) -> float:
    """The scale that they all have along every axis. Zero if it is uneven, mirrored or changing."""
    axes = matrices[:, :3, :3]
    squares = axes.swapaxes(1, 2) @ axes
    size = squares[0, 1, 1]
    even = abs(squares - size * np.eye(3)).max() <= 1e-5 * size and np.linalg.det(axes[0]) > 0
    return float(np.sqrt(size)) if even else 0.0

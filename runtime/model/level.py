"""The world around the characters. The runtime asks with rays, and the host answers."""

from collections.abc import Callable

import numpy as np

from ..errors import AimstrideError
from ..maths.arrays import Floats, Number, anyone, which

# Given origins (3, M), unit directions (3, M) and reaches (M,): the metres to each first hit, or infinity, and the
# unit normals (3, M) there. A normal may face either way, and that of a miss is not read.
Level = Callable[[Floats, Floats, Floats], tuple[Floats, Floats]]
ORIGIN, WAY, REACH = slice(0, 3), slice(3, 6), 6  # the rows of a table of rays


def cast_rays(level: Level, origins: Floats, directions: Floats, reaches: Number) -> tuple[Floats, Floats]:
    """Distances, and normals that face the rays. A miss gives infinity and a zero normal.

    `directions` and `reaches` broadcast to `origins`, `(3, ...)`. A ray with no reach is not sent to the level.
    """
    shape = origins.shape[1:]
    rays = np.empty((7, *shape))
    rays[ORIGIN], rays[WAY], rays[REACH] = origins, directions, reaches
    rays = rays.reshape(7, -1)
    distances, normals = np.full(rays.shape[1], np.inf), np.zeros((3, rays.shape[1]))
    if len(asked := which(rays[REACH] > 0)):
        rays = rays.take(asked, axis=1)
        found, facing = _checked(level(rays[ORIGIN], rays[WAY], rays[REACH]), len(asked))
        if len(hit := which((found >= 0) & (found <= rays[REACH]))):
            if len(hit) < len(asked):
                asked, found, facing, rays = asked[hit], found[hit], facing.take(hit, axis=1), rays.take(hit, axis=1)
            if anyone(~np.isfinite(facing)):
                raise AimstrideError("the level gave a hit whose normal is not a finite number.")
            distances[asked], normals[:, asked] = found, facing * np.copysign(1.0, -np.add.reduce(facing * rays[WAY]))
    return distances.reshape(shape), normals.reshape(3, *shape)


def _checked(answer: tuple[Floats, Floats], count: int) -> tuple[Floats, Floats]:
    try:
        distances, normals = (np.asarray(part, float) for part in answer)
        if distances.shape == (count,) and normals.shape == (3, count):
            return distances, normals
    except (TypeError, ValueError):
        pass
    raise AimstrideError(
        f"the level must answer {count} rays with distances of the shape ({count},) and normals of the shape "
        f"(3, {count}), but gave {answer!r:.60}."
    )

"""Walls, felt with a few level rays ahead. They only ever shorten a move, so nothing is pushed out or shaken."""

import numpy as np

from ...maths.angles import turned
from ...maths.arrays import Floats, Number, anyone
from ...maths.vectors import TINY, length, unit
from .probe import Probe, along, at_height, slope_of

# Each ray's degrees off the way of travel, its height from the step's (0) to the head's (1), and the share of the
# radius that it keeps clear. The lowest keeps less, as a capsule's round end does, so that stairs do not stop it.
FEELERS = np.array([(0, 0.0, 0.6), (0, 0.45, 1), (-30, 0.45, 1), (30, 0.45, 1), (0, 1.0, 1)]).T[..., None]
WAIST_FEELER = FEELERS[:, 1:2]
FEELER_REACH = 2.2  # radii: a side ray must find a wall that runs alongside
SKIN = 0.01  # metres


def free_travel(
    probe: Probe,
    position: Floats,
    height: Floats,
    way: Floats,
    wanted: Number,
    ahead: Number,
    feelers: Floats = FEELERS,
) -> tuple[Floats, Floats]:
    """The metres that a capsule of this height can go along `way`, and the level normal of the wall that ends them.

    It finds anything within `wanted` metres, and what is waist-high for `ahead` more: a lower thing that far off may
    be a stair. With nothing in the way the distance is infinite.
    """
    capsule, (angle, level, share) = probe.capsule, feelers
    lowest = capsule.step_height + SKIN
    above = lowest + level * np.maximum(height - SKIN - lowest, 0.0)
    directions = at_height(turned(way[:, None], angle), 0.0)
    reach = (FEELER_REACH * capsule.radius + wanted + ahead) * (wanted + ahead > 0) * way.any(axis=0)
    distances, normals = probe.cast(at_height(position[:2], position[2] + above), directions, reach)
    hit = distances < np.inf
    if not anyone(hit):
        return distances[0], np.zeros_like(way)

    facing, slope = unit(normals[:2]), slope_of(normals)
    gap = np.where(hit, distances, 0.0) * -along(directions, facing)
    # A steep slope is nearest at the feet. Ground that can be walked on only has to stay outside the rays' origins.
    at_feet = gap - above * np.maximum(normals[2], 0.0) / np.maximum(length(normals[:2]), TINY)
    gap = np.where(probe.walkable(slope), gap - SKIN, at_feet - share * capsule.radius)
    closing = -along(way, facing)
    free = np.where(closing > 1e-4, np.maximum(gap, 0.0) / np.maximum(closing, TINY), np.inf)
    free = np.where((level == 0) & (free > wanted), np.inf, free)
    nearest, everyone = free.argmin(axis=0), np.arange(len(height))
    return free[nearest, everyone], facing[:, nearest, everyone]


def slid(
    probe: Probe, position: Floats, height: Floats, shift: Floats, velocity: Floats, ahead: Number
) -> tuple[Floats, Floats, Floats]:
    """The shift and velocity that walls leave, and the metres then still free, if that is less than `ahead`.

    What the first wall stops goes on along it. A second wall makes a corner, and stops the rest.
    """
    size, way = length(shift), unit(shift)
    free, normal = free_travel(probe, position, height, way, size, ahead)
    blocked = free < size
    if not anyone(blocked):
        return shift, velocity, free - size
    gone, normal = way * np.minimum(free, size), normal * blocked
    rest = along_wall(shift - gone, normal)
    left = length(rest)
    free_after, _ = free_travel(probe, position + at_height(gone, 0.0), height, unit(rest), left, 0.0)
    shift = gone + unit(rest) * np.minimum(free_after, left)
    room = np.maximum(np.where(blocked, free_after - left, free - size), 0.0)
    return shift, along_wall(velocity, normal) * (free_after >= left), room


def along_wall(vector: Floats, normal: Floats) -> Floats:
    """The vector without the part that goes into the wall."""
    return vector - normal * np.minimum(along(vector, normal), 0.0)

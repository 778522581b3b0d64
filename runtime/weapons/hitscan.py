"""Where bullets land, in a world that only the caller knows."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..maths import quaternions
from ..maths.angles import aim_rotation, direction, pitch_of, yaw_of
from ..maths.arrays import Bools, Floats
from .events import Shots

# Given origins (3, M), unit directions (3, M) and reaches (M,): the metres to each first hit, or infinity.
RayCast = Callable[[Floats, Floats, Floats], Floats]


@dataclass(frozen=True, slots=True, eq=False)
class Hits:
    hit: Bools  # (M,)
    points: Floats  # (3, M); a miss gives the end of its ray


def hitscan(shots: Shots, origins: Floats, ray_cast: RayCast | None = None) -> Hits:
    """`origins` is the camera's position: `(3,)` for all the shots, or `(3, M)`."""
    directions = shots.directions
    origins = np.broadcast_to(np.asarray(origins, float).reshape(3, -1), directions.shape)
    found = np.full(len(shots), np.inf)
    if ray_cast and len(shots):
        found = np.asarray(ray_cast(origins, directions, shots.reach), float)
    hit = (found >= 0) & (found <= shots.reach)
    return Hits(hit, origins + directions * np.where(hit, found, shots.reach))


def converged(shots: Shots, yaw: Floats, pitch: Floats, to_target: Floats) -> Shots:
    """Swing each character's shots, with their recoil and spread, from its aim onto the line from muzzle to target.

    A target that is nearer than the muzzle leaves them alone, since no bullet leaves backward.
    """
    yaw, pitch, line = yaw[shots.character], pitch[shots.character], to_target[:, shots.character]
    own = quaternions.rotate(quaternions.inverse(aim_rotation(yaw, pitch)), shots.directions)
    swung = quaternions.rotate(aim_rotation(yaw_of(line), pitch_of(line)), own)
    swung = np.where((line * direction(yaw, pitch)).sum(axis=0) > 0, swung, shots.directions)
    return replace(shots, yaw=yaw_of(swung), pitch=pitch_of(swung))

"""The room that a body's trunk and head take up, measured on its skin."""

from dataclasses import dataclass

import numpy as np

from ....runtime.maths import quaternions
from ....runtime.maths.arrays import Floats, Ints
from ....runtime.maths.vectors import flattened, length, unit
from ....runtime.model.body import SIDES, Body
from ....runtime.posing.kinematics import to_model
from ....runtime.posing.proportions import standing_model

_GRID = np.mgrid[-2:3, -2:3, -2:3].reshape(3, -1)
NORMALS = unit(_GRID[:, abs(_GRID).max(axis=0) == 2].astype(float)).T  # (98, 3), of a hull's faces
WITHIN = 97.0  # percent of a part's vertices behind each face, so that a buckle or a horn does not count
FEWEST_POINTS = 8


@dataclass(frozen=True, eq=False)
class Hull:
    """A convex part of the standing body, which one joint carries."""

    joint: int
    centre: Floats  # (3,)
    reaches: Floats  # from the centre to each face
    is_head: bool


@dataclass(frozen=True, eq=False)
class BodyShape:
    hulls: tuple[Hull, ...] = ()
    arm_radius: float = 0.0


def measure_shape(body: Body, points: Floats, joints: Ints) -> BodyShape:
    """From the skin's vertices `(3, V)` at rest in character space, and the joint that moves each most."""
    rest, standing = to_model(body.skeleton, body.skeleton.rest), standing_model(body)
    turns = quaternions.multiply(standing.rotations[:, joints, 0], quaternions.inverse(rest.rotations[:, joints, 0]))
    points = standing.positions[:, joints, 0] + quaternions.rotate(turns, points - rest.positions[:, joints, 0])
    roles, spine = body.humanoid.joints, body.humanoid.spine
    half = len(spine) // 2
    parts = [(roles["hips"], [roles["hips"], *spine[:half]], False)]
    parts += [(spine[-1], list(spine[half:]), False)] if spine else []
    # The whole trunk too, since a plain mesh may have no vertex near the waist.
    parts += [(spine[(len(spine) - 1) // 2], [roles["hips"], *spine], False)] if spine else []
    parts += [(roles["head"], body.skeleton.subtree(roles["head"]).tolist(), True)] if "head" in roles else []
    hulls = []
    for carrier, members, is_head in parts:
        own = points[:, np.isin(joints, members)]
        if own.shape[1] >= FEWEST_POINTS:
            centre = np.percentile(own, [100 - WITHIN, WITHIN], axis=1).mean(axis=0)
            reaches = np.percentile(NORMALS @ (own - centre[:, None]), WITHIN, axis=1)
            hulls.append(Hull(carrier, centre, np.maximum(reaches, 0.01 * body.leg_length), is_head))
    gaps: list[Floats] = [np.zeros(0)]
    for arm in filter(None, map(body.humanoid.arm, SIDES)):
        elbow, wrist = standing.positions[:, arm.lower], standing.positions[:, arm.end]
        forearm = np.setdiff1d(body.skeleton.subtree(arm.lower), body.skeleton.subtree(arm.end))
        gaps.append(length(flattened(points[:, np.isin(joints, forearm)] - elbow, unit(wrist - elbow))))
    radii = np.concatenate(gaps)
    return BodyShape(tuple(hulls), float(np.median(radii)) if radii.size else 0.0)

"""Hitboxes for a body whose skin is not known, and the sphere that holds them in any pose."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..maths import quaternions
from ..maths.angles import UP
from ..maths.arrays import Floats
from ..maths.vectors import length
from ..model.body import SIDES, Body
from ..model.hitboxes import Hitboxes
from ..posing.kinematics import point_on, to_model
from ..posing.proportions import head_height

HEAD_HEIGHT = 1.58  # metres up to the head's joint, on the person whose radii these are
RADII = {
    "head": 0.11,
    "trunk": 0.15,
    "upper_arm": 0.055,
    "forearm": 0.045,
    "hand": 0.045,
    "thigh": 0.085,
    "shin": 0.06,
    "foot": 0.045,
}
NEXT_PART = {"upper_arm": "forearm", "forearm": "hand", "thigh": "shin", "shin": "foot"}
HAND = 0.4  # of the forearm's length
Hitbox = tuple[str, int, Floats, Floats, float]  # part, joint, both ends as the body stands, and radius


def on_joints(body: Body, capsules: Sequence[Hitbox]) -> Hitboxes:
    model = to_model(body.skeleton, body.standing)
    parts, joints, starts, ends, radii = zip(*capsules, strict=True)
    offsets = np.array([starts, ends], float).transpose(2, 0, 1) - model.positions[:, None, joints, 0]
    undo = quaternions.inverse(model.rotations[:, None, joints, 0])
    return Hitboxes(parts, np.array(joints), quaternions.rotate(undo, offsets), np.array(radii))


def bone_capsules(body: Body) -> list[Hitbox]:
    """A person's proportions, scaled. On a rig with no trunk, each bone with no role is a thin piece of one."""
    model, roles, scale = to_model(body.skeleton, body.standing), body.humanoid.joints, head_height(body) / HEAD_HEIGHT
    at, radii = model.positions[..., 0].T, {name: radius * scale for name, radius in RADII.items()}

    def tail(joint: int) -> Floats:
        return point_on(model, joint, body.skeleton.tails[:, joint, None])[:, 0]

    trunk = [joint for joint in (roles.get("hips"), *body.humanoid.spine) if joint is not None]
    top = roles.get("neck", roles.get("head"))
    points = [*at[trunk], *(tail(last) if top is None else at[top] for last in trunk[-1:])]
    points = [np.minimum(point, points[-1] + [np.inf, np.inf, -0.8 * radii["trunk"]]) for point in points]
    capsules = [("trunk", joint, a, b, radii["trunk"]) for joint, (a, b) in zip(trunk, pairwise(points), strict=True)]
    if not trunk:
        loose = (joint for joint in range(len(at) > 1, len(at)) if joint not in roles.values())
        capsules = [("trunk", joint, at[joint], tail(joint), radii["thigh"]) for joint in loose]
    if (head := roles.get("head")) is not None:
        capsules.append(("head", head, at[head] + 0.03 * scale * UP, at[head] + 0.1 * scale * UP, radii["head"]))
    for role, joint in roles.items():
        side, _, part = role.partition("_")
        if side in SIDES and part in radii:
            following, forearm = roles.get(f"{side}_{NEXT_PART.get(part)}"), roles.get(f"{side}_forearm")
            end = tail(joint) if following is None else at[following]
            if part == "hand" and forearm is not None:
                end = at[joint] + HAND * (at[joint] - at[forearm])
            elif part == "foot" and side in body.soles:
                end = point_on(model, joint, body.soles[side].ball[:, None])[:, 0] + radii[part] * UP
            capsules.append((role, joint, at[joint], end, radii[part]))
    return capsules


def hit_reach(body: Body, hitboxes: Hitboxes) -> float:
    """A radius about the point one leg above the capsule's foot: the longest chain of bones, and room for the hips."""
    skeleton, hips = body.skeleton, body.humanoid.joints.get("hips", 0)
    bones = length(body.standing.positions[..., 0])
    bones[skeleton.line_to(hips)] = 0
    chains = [bones[skeleton.line_to(joint)].sum() for joint in hitboxes.joints]
    off_centre = length(to_model(skeleton, body.standing).positions[:, hips, 0] - body.leg_length * UP)
    return float((chains + length(hitboxes.ends).max(axis=0) + hitboxes.radii).max() + off_centre + body.leg_length)

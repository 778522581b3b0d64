"""Analytic IK for an arm or a leg."""

from functools import lru_cache

import numpy as np

from ..maths import quaternions
from ..maths.arrays import Floats, Ints, anyone, clamp
from ..maths.vectors import TINY, cross, dot, flattened, length, perpendicular, unit
from ..model.body import Limb
from ..model.pose import ModelPose
from ..model.skeleton import Skeleton

STRAIGHT = 1e-3  # a middle joint nearer than this share of the bone to the limb's line shows no bend direction


def solve(upper: Floats, lower: Floats, goal: Floats, bend: Floats, pole: Floats | None = None) -> Floats:
    """The model-space turns `(4, 2, ...)` after which these two bones add up to `goal`, or come nearest to it.

    The middle joint is a hinge that folds toward `bend`. It ends up pointing to `pole`; without one, the limb swings by
    the shortest arc.
    """
    line, new_line = unit(upper + lower), unit(goal)
    outward, swing = unit(flattened(bend, line)), quaternions.between(line, new_line)
    if pole is not None:
        swung = quaternions.rotate(swing, outward)
        swivel = np.arctan2(dot(cross(swung, pole), new_line), dot(swung, pole))
        swing = quaternions.multiply(quaternions.about(new_line, np.degrees(swivel)), swing)

    bones = flattened(_beside(upper, lower), cross(line, outward)[:, None])  # what lies along the hinge does not fold
    upper_length, lower_length = length(bones)
    span = clamp(length(goal), abs(upper_length - lower_length), upper_length + lower_length)
    along = (span * span + upper_length * upper_length - lower_length * lower_length) / np.maximum(2 * span, TINY)
    new_upper = line * along + outward * np.sqrt(np.maximum(upper_length * upper_length - along * along, 0))
    return quaternions.multiply(swing[:, None], quaternions.between(bones, _beside(new_upper, line * span - new_upper)))


def _beside(*parts: Floats) -> Floats:
    """Side by side on a new second axis, so that one call serves them all."""
    result = np.empty((len(parts[0]), len(parts), *np.broadcast(*parts).shape[1:]), np.result_type(*parts))
    for number, part in enumerate(parts):
        result[:, number] = part
    return result


def reach(
    skeleton: Skeleton,
    model: ModelPose,
    limb: Limb,
    target: Floats,
    rotation: Floats | None = None,
    bend: Floats | None = None,
    pole: Floats | None = None,
) -> None:
    """Bring a limb's end to `target`, in place. The end takes the model-space `rotation`, or keeps the one it has.

    `bend` is the way the middle joint points now, needed only where the limb may be straight. `pole` is the way it
    should point afterwards; without one, the limb swings by the shortest arc and so cannot flip. All are `(3, N)`.
    """
    pivots = model.positions.take((limb.upper, limb.lower, limb.end), axis=1)
    root = pivots[:, 0]
    bones: Floats = pivots[:, 1:] - pivots[:, :2]
    line = unit(pivots[:, 2] - root)
    outward = flattened(bones[:, 0], line)
    if anyone(straight := length(outward) <= STRAIGHT * length(bones[:, 0])):
        outward = np.where(straight, perpendicular(line) if bend is None else bend, outward)
    turns = solve(bones[:, 0], bones[:, 1], target - root, outward, pole)
    bones = quaternions.rotate(turns, bones)
    end_turn = quaternions.identity(1)
    if rotation is not None:
        end_turn = quaternions.multiply(rotation, quaternions.inverse(model.rotations[:, limb.end]))

    joints, parts = joints_under(skeleton, limb.upper, limb.lower, limb.end)
    turns = _beside(turns[:, 0], turns[:, 1], end_turn).take(parts, axis=1)
    moved = _beside(root, root + bones[:, 0], root + bones[:, 0] + bones[:, 1]).take(parts, axis=1)
    arms = model.positions.take(joints, axis=1) - pivots.take(parts, axis=1)
    model.positions[:, joints] = moved + quaternions.rotate(turns, arms)
    model.rotations[:, joints] = quaternions.multiply(turns, model.rotations.take(joints, axis=1))


@lru_cache(maxsize=64)
def joints_under(skeleton: Skeleton, *bones: int) -> tuple[Ints, Ints]:
    """The joints that these bones carry, and for each the place in `bones` of the nearest. Parents come first."""
    part_of = np.full(len(skeleton), -1)
    for part, joint in enumerate(bones):
        part_of[skeleton.subtree(joint)] = part
    joints = np.flatnonzero(part_of >= 0)
    return joints, part_of[joints]

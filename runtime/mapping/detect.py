"""From an unknown skeleton in a scene to a body in character space."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ..maths.angles import direction, wrap, yaw_rotation
from ..maths.arrays import Bools
from ..maths.vectors import length
from ..model.body import Body, HumanoidMap
from ..model.placement import Placement
from ..model.pose import ModelPose, Pose
from ..model.skeleton import OBJECT, Skeleton
from ..posing.kinematics import to_local, to_model
from . import ground
from .bones import Bones
from .facing import AXES, find_facing, headings
from .roles import find_roles
from .settings import RigSettings
from .standing import is_upright, standing_pose, stands, turned
from .units import body_size, find_unit

OFF_CENTRE = 0.35  # leg lengths that a rest pose's hips may be from the origin, and stay there
CROOKED = 60.0  # degrees that a rest pose may be from the facing, and stay so


def detect_body(
    skeleton: Skeleton,
    settings: RigSettings,
    samples: Callable[[], Sequence[Pose]],
    unit_hint: float = 1.0,
    deforms: Bools | None = None,
) -> tuple[Body, Placement]:
    """Work out roles, facing, floor and unit. A rig that lacks roles is no error here: see `needs`.

    The skeleton and `samples`, which gives some clips' poses, are in scene space. `samples` is called at most once,
    and only if the rest pose says too little. `unit_hint` is the scene's unit scale.
    """
    skinned = np.ones(len(skeleton), bool) if deforms is None or not deforms[1:].any() else deforms.copy()
    skinned[OBJECT] = False
    bones = Bones(skeleton, samples, skinned)
    facing = AXES.get(settings.facing)
    humanoid = find_roles(bones, settings, None if facing is None else direction(facing))

    leg, height = body_size(bones, humanoid)
    if settings.scale is None:
        scale, unit_reason = find_unit(leg, height, humanoid.upright, unit_hint)
    else:
        scale, unit_reason = settings.scale, f"A unit is {settings.scale:g} m, as you set."
    if facing is None:
        facing, facing_reason = find_facing(bones, humanoid, is_upright(humanoid, bones.rest))
    else:
        facing_reason = f"Faces {settings.facing}, as you set."
    rest_stands = stands(humanoid, bones.rest, leg)
    floor, clearance, floor_reason = _floor(bones, humanoid, leg, rest_stands, settings.floor)
    x, y, _ = bones.heads[:, humanoid.joints.get("root", OBJECT)].tolist()
    placement = Placement(scale, facing, floor, (unit_reason, facing_reason, floor_reason), (x, y))

    placed = replace(skeleton, rest=_single(placement.to_character(skeleton.rest)), tails=skeleton.tails * scale)
    rest = to_model(placed, placed.rest)
    if rest_stands:
        crooked = wrap(headings(humanoid, rest)) if ground.feet_of(humanoid) else np.zeros(1)
        model = turned(rest, yaw_rotation(-crooked * (abs(crooked) > CROOKED)))
    else:
        model, source = standing_pose(bones, humanoid, leg)
        model = ModelPose(model.rotations, model.positions * scale)
        placement = replace(placement, reasons=(*placement.reasons, f"Its standing pose is made from {source}."))
    _set_down(placed, humanoid, model, clearance * scale, OFF_CENTRE * leg * scale * rest_stands)
    soles = ground.find_soles(humanoid, model, leg * scale)
    return Body(placed, humanoid, _single(to_local(placed, model)), soles, leg * scale), placement


def _floor(
    bones: Bones, humanoid: HumanoidMap, leg: float, rest_stands: bool, given: float | None
) -> tuple[float, float, str]:
    """The floor's height, how far above it a standing foot's lowest joint is, and why."""
    feet = ground.feet_of(humanoid)
    usual = ground.usual_clearance(humanoid, leg)
    if not feet:
        floor = float(bones.heads[2, OBJECT]) if given is None else given
        return floor, usual, f"The floor is taken to be at {_height(floor)}, since no feet are known."
    lowest = min(float(ground.lowest_joint(humanoid, bones.rest, side)[0]) for side in feet)
    level, source = ground.floor_under(bones, humanoid, lowest, leg), "at rest"
    if (level is None or not rest_stands) and bones.clips:
        lowest, source = ground.lowest_in_clips(bones, humanoid), "in its clips"
        level = ground.floor_under(bones, humanoid, lowest, leg)
    if given is not None:
        clearance = lowest - given if 0 <= lowest - given < 0.4 * leg else usual
        return given, clearance, f"The floor is at {_height(given)}, as you set."
    floor = lowest - usual if level is None else level
    return floor, lowest - floor, f"The floor is at {_height(floor)}, where the feet stand {source}."


def _height(z: float) -> str:
    return f"Z = {round(z, 3) + 0.0:.4g}"


def _set_down(skeleton: Skeleton, humanoid: HumanoidMap, model: ModelPose, clearance: float, slack: float) -> None:
    """Move a pose over the origin and onto the floor, in place. What carries the hips stays at rest."""
    feet = ground.feet_of(humanoid)
    if not feet:
        return
    hips = humanoid.joints.get("hips")
    centre = model.positions[:2, list(feet.values()) if hips is None else [hips], 0].mean(axis=1)
    if (humanoid.upright and length(centre) > slack) or not slack:
        model.positions[:2] -= centre[:, None, None]
    model.positions[2] += clearance - min(ground.lowest_joint(humanoid, model, side)[0] for side in feet)
    rest = to_model(skeleton, skeleton.rest)
    carriers = [OBJECT] if hips is None else skeleton.ancestors(hips)
    model.rotations[:, carriers], model.positions[:, carriers] = (
        rest.rotations[:, carriers],
        rest.positions[:, carriers],
    )


def _single(pose: Pose) -> Pose:
    return Pose(pose.rotations.astype(np.float32), pose.positions.astype(np.float32))

"""What can be wrong with a rig: the faults that refuse it, and those that only earn a warning."""

from itertools import pairwise
from typing import Any

import bpy
import numpy as np

from ....runtime.errors import AimstrideError
from ....runtime.limits import MAX_JOINTS
from ....runtime.maths.vectors import length
from ....runtime.model.body import SIDES, Body
from ...offline.wording import counted, listed
from ..actions.channels import PROPERTIES
from .binding import Binding
from .home import Home, assigned_curves
from .pruning import runs_python
from .references import with_leaders

_NO_LENGTH = 2e-4  # of a leg


def require_bones(armature: Any) -> None:
    if armature.mode == "EDIT":
        raise AimstrideError(f'"{armature.name}" is in Edit Mode, where it has no pose. Leave Edit Mode.')
    count = len(armature.data.bones)
    if not 0 < count <= MAX_JOINTS:
        cause = f"{count:,} bones, past the limit of {MAX_JOINTS:,}" if count else "no bones"
        raise AimstrideError(f'armature "{armature.name}" has {cause}. Choose another with --rig NAME.')
    if armature.pose is None or len(armature.pose.bones) != count:
        bpy.context.evaluated_depsgraph_get()  # Blender builds a new armature's pose on first use
    if armature.pose is None:
        raise AimstrideError(f'armature "{armature.name}" is in no scene. Link it to one.')


def require_size(armature: Any, home: Home) -> None:
    if not (np.isfinite(home.channels).all() and np.isfinite(home.above).all()):
        raise AimstrideError(f'the transform of "{armature.name}" or its parent is not a number (NaN). Retype it.')
    if np.linalg.svd(home.matrix[:3, :3], compute_uv=False).min() < 1e-9:
        raise AimstrideError(
            f'"{armature.name}" or its parent has zero scale, which flattens the whole rig. Give it a scale above zero.'
        )


def rig_warnings(armature: Any, binding: Binding, body: Body) -> tuple[str, ...]:
    found = []
    axes = binding.home.matrix[:3, :3]
    if np.linalg.det(axes) < 0:
        name = _mirrored(armature).name
        found.append(f'"{name}" has a mirrored (negative) scale, which swaps left and right. Apply its scale.')
    sizes = np.linalg.svd(axes, compute_uv=False)
    if sizes.max() > 1.01 * sizes.min():
        found.append(f'"{armature.name}" has an uneven scale, so limbs change length as they turn. Apply its scale.')
    if stubs := _stubs(body):
        found.append(f"Bones of zero length, whose axes may be arbitrary: {listed(stubs)}. Lengthen them in Edit Mode.")
    return (*found, *_moving_parents(armature), *_stalled_drivers(armature))


def _stubs(body: Body) -> list[str]:
    """The limb and spine bones that have no length. FBX and glTF store none, so there the next bone decides."""
    skeleton, humanoid = body.skeleton, body.humanoid
    least = _NO_LENGTH * body.leg_length
    short = skeleton.tails[1] < least
    limbs = [limb for side in SIDES for limb in (humanoid.leg(side), humanoid.arm(side)) if limb]
    for chain in (humanoid.spine, *((limb.upper, limb.lower, limb.end) for limb in limbs)):
        for joint, child in pairwise(chain):
            gap = length(skeleton.rest.positions[:, child, 0])
            short[joint] |= skeleton.parents[child] == joint and gap < least
    return [skeleton.names[joint] for joint in np.flatnonzero(short[1:]) + 1]


def _moving_parents(armature: Any) -> list[str]:
    parent = armature.parent
    while parent is not None:
        if any(curve.data_path in PROPERTIES and len(curve.keyframe_points) > 1 for curve in assigned_curves(parent)):
            return [
                f'The rig\'s parent "{parent.name}" is animated, but clips are read with it held still. '
                "Key the travel on the armature or its root bone."
            ]
        parent = parent.parent
    return []


def _stalled_drivers(armature: Any) -> list[str]:
    if not bpy.app.autoexec_fail:
        return []
    stalled = [
        f'{curve.data_path} of "{block.name}"'
        for thing in with_leaders([armature], live_only=True)
        for block in (thing, thing.data)
        if getattr(block, "animation_data", None)
        for curve in block.animation_data.drivers
        if not curve.mute and runs_python(curve.driver)
    ]
    if not stalled:
        return []
    return [
        f"{counted(len(stalled), 'Python driver')} may not be evaluated, as the file's scripts are not run "
        f"(first: {stalled[0]}). If you trust the file, allow its scripts (--run-scripts)."
    ]


def _mirrored(armature: Any) -> Any:
    """The rig, or else the parent that mirrors it."""
    thing = armature
    while thing.parent is not None and np.prod(thing.scale) * np.prod(thing.delta_scale) > 0:
        thing = thing.parent
    return thing

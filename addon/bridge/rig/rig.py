"""Finds an armature, and opens it as a body in character space."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import bpy
import numpy as np

from ....runtime.errors import AimstrideError, did_you_mean
from ....runtime.model.body import Body
from ....runtime.model.clip import Clip
from ....runtime.model.pose import Pose
from ...offline.mapping.detect import detect_body
from ...offline.mapping.settings import RigSettings
from ...offline.placement import Placement
from ...offline.wording import listed
from ..actions.curves import clip_range, rig_actions
from ..actions.keys import values_of
from ..frame_rates import scene_rate
from ..reading.sampler import Sampler
from . import rigify
from .binding import Binding, bind
from .faults import require_bones, require_size, rig_warnings
from .hierarchy import hierarchy
from .home import find_bone_scales, find_home, is_users

_CLIPS_SAMPLED = 8
_FRAMES_SAMPLED = 48
_FRAMES_EVALUATED = 12  # where Blender has to work out each one


@dataclass(frozen=True, eq=False)
class Rig:
    object: bpy.types.Object
    body: Body
    placement: Placement
    rate: float  # frames a second
    warnings: tuple[str, ...]
    binding: Binding  # for the bridge alone
    # For a job of several steps, by action name: the baked clip, its first frame, and its stored bake's state.
    bakes: dict[str, tuple[Clip, float, Any]] | None = None

    @cached_property
    def shape(self) -> str:
        return shape_digest(self.object)


def find_armature(name: str = "") -> bpy.types.Object:
    """The armature of that name, or else the one that is plainly the character."""
    armatures: list[Any] = [each for each in bpy.data.objects if each.type == "ARMATURE"]
    names = [each.name for each in armatures]
    if not armatures:
        raise AimstrideError("there is no armature in the file. Use a file that holds the rig, not only its mesh.")
    if name:
        if name not in names:
            raise AimstrideError(f'there is no armature "{name}", only {listed(names, 8)}.{did_you_mean(name, names)}')
        return min((each for each in armatures if each.name == name), key=lambda each: each.library is not None)
    signs: list[Callable[[Any], object]] = [
        lambda each: each.users_scene and each.pose is not None,
        lambda each: not rigify.is_metarig(each),
        _is_carried_by_no_rig,
        lambda each: any(any(action.frame_range[:]) for action in rig_actions(each)),
    ]
    for test in signs:
        if len(armatures) > 1:
            armatures = [each for each in armatures if test(each)] or armatures
    if len(armatures) > 1:
        raise AimstrideError(
            f"there are {len(armatures)} armatures: {listed([each.name for each in armatures], 8)}. "
            "Choose one with --rig NAME."
        )
    return armatures[0]


def _is_carried_by_no_rig(armature: Any) -> bool:
    """Whether no armature is above this one. A weapon can have an armature of its own."""
    return armature.parent is None or (armature.parent.type != "ARMATURE" and _is_carried_by_no_rig(armature.parent))


def scene_of(armature: bpy.types.Object) -> Any:
    scenes = armature.users_scene
    return bpy.context.scene if not scenes or bpy.context.scene in scenes else scenes[0]


def shape_digest(armature: Any) -> str:
    """A digest of the deforming bones' rest pose and the rig's size. An added control or root leaves it as it is."""
    bones = armature.data.bones
    deforms, matrices = values_of(bones, "use_deform", dtype=bool), values_of(bones, "matrix_local", 16)
    ends = np.array([values_of(bones, end, 3) for end in ("head_local", "tail_local")])
    deforms |= not deforms.any()
    places = np.sort(ends.reshape(2, -1, 3)[:, deforms], axis=1) + 0.0
    # Only a coarse sum of the rolls, since a visit to Edit Mode changes the matrices' last digits.
    rolls = round(float(matrices.reshape(-1, 16)[deforms, :3].sum(axis=0, dtype=float) @ (1.0, 0.7, 0.4)) + 0.013, 1)
    sizes = " ".join(f"{each:.4g}" for each in (*armature.scale, scene_of(armature).unit_settings.scale_length, rolls))
    return f"{zlib.crc32(places.tobytes())} {sizes}"


def bind_armature(armature: Any, actions: list[Any], controls: dict[str, str] | None = None) -> Binding:
    require_bones(armature)
    home = find_home(armature, actions)
    require_size(armature, home)
    for name in (*(controls or {}), *(controls or {}).values()):
        if name not in armature.pose.bones:
            hint = did_you_mean(name, armature.pose.bones.keys())
            raise AimstrideError(f'rig.controls names "{name}", but "{armature.name}" has no such bone.{hint}')
    joints = rigify.clean_hierarchy(armature) if rigify.is_generated(armature) else hierarchy(armature, controls or {})
    return bind(armature, home, find_bone_scales(armature, actions), joints, controls or {})


def open_rig(armature: bpy.types.Object, settings: RigSettings, actions: list[Any] | None = None) -> Rig:
    """The armature as a body in character space. Changes nothing, and does not depend on the frame or action."""
    actions = rig_actions(armature) if actions is None else actions
    binding = bind_armature(armature, actions, settings.controls)
    scene = scene_of(armature)
    bones = armature.data.bones  # type: ignore[union-attr]
    deforms = np.array([False, *(bones[name].use_deform for name in binding.skeleton.names[1:])])
    unit_hint = 1.0 if scene.unit_settings.system == "NONE" else float(f"{scene.unit_settings.scale_length:.7g}")
    samples = cache(lambda: sample_poses(armature, binding, actions))
    body, placement = detect_body(binding.skeleton, settings, samples, unit_hint, deforms)
    warnings = rig_warnings(armature, binding, body)
    return Rig(armature, body, placement, settings.fps or scene_rate(scene), warnings, binding)


def sample_poses(armature: Any, binding: Binding, actions: list[Any]) -> list[Pose]:
    """Some frames of some clips. Ours are left out, so that writing one never changes what is found."""
    actions = [action for action in actions if is_users(action)]
    most = _FRAMES_EVALUATED if binding.needs_blender else _FRAMES_SAMPLED
    poses = []
    with Sampler(armature, binding, Placement(), evaluate=False) as sampler:
        for action in actions[:: max(1, -(-len(actions) // _CLIPS_SAMPLED))]:
            with suppress(AimstrideError):  # reported when that clip is asked for
                first, last = clip_range(action, armature)
                steps = np.unique(np.linspace(0, last - first, most).round())
                poses.append(sampler.poses(action, first + steps))
    return poses

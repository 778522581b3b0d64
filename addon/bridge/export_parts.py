"""The meshes and empties that go with a rig, and where each is in the rest pose."""

from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ...runtime.maths.arrays import Floats
from .attachments import carrier_of, is_deformed_by
from .matrices import rigid, undo_rigid
from .rig import Rig, scene_of
from .stage import Stage
from .switches import resting_switches
from .weapon_store import RIG

# These follow the current pose or frame, so would be frozen into the rest shape.
_MOVING_MODIFIERS = ("ARMATURE", "CLOTH", "SOFT_BODY", "HOOK", "MESH_DEFORM", "SURFACE_DEFORM", "PARTICLE_SYSTEM")
_SHAPED = ("MESH", "CURVE", "SURFACE", "FONT")


@dataclass(frozen=True, eq=False)
class Part:
    source: Any
    bone: str  # that carries it; empty if it is skinned
    matrix: Floats  # (4, 4), from its own space to that bone's frame, or if skinned to character space, in metres


def find_parts(rig: Rig) -> tuple[list[Part], list[str]]:
    """The parts, and warnings about what is left out."""
    armature: Any = rig.object
    helpers = {bone.custom_shape for bone in armature.pose.bones}
    carriers, warnings = {}, []
    for each in sorted(scene_of(armature).objects, key=lambda each: each.name):
        if each.type not in (*_SHAPED, "EMPTY") or each.hide_render or each in helpers or RIG in each:
            continue
        if _is_skinned(each, armature):
            carriers[each] = ""
        elif bone := carrier_of(each, armature, rig.body.skeleton.names, set()):
            carriers[each] = bone
        elif each.type != "EMPTY" and each.parent == armature:
            warnings.append(f'"{each.name}" was left out, as no deforming bone moves it. Skin it, or parent it to one.')
    warnings += [warning for each in carriers for warning in _losses(each)]
    return _placed(rig, carriers) if carriers else [], warnings


def rest_mesh(source: Any, scene: Any) -> Any:
    """A new mesh with the object's materials, and its modifiers applied unless it has shape keys."""
    if source.mode == "EDIT":
        source.update_from_editmode()
    if source.type == "MESH" and (source.data.shape_keys or not _shaping_modifiers(source)):
        mesh = source.data.copy()
        if mesh.shape_keys:
            mesh.shape_keys.animation_data_clear()
        for index, slot in enumerate(source.material_slots):
            mesh.materials[index] = slot.material
        return mesh
    copy = source.copy()
    try:
        for modifier in [each for each in copy.modifiers if each.type in _MOVING_MODIFIERS]:
            copy.modifiers.remove(modifier)
        copy.hide_viewport = False
        scene.collection.objects.link(copy)
        with bpy.context.temp_override(scene=scene):
            graph = bpy.context.evaluated_depsgraph_get()
        return bpy.data.meshes.new_from_object(
            copy.evaluated_get(graph), preserve_all_data_layers=True, depsgraph=graph
        )
    finally:
        bpy.data.objects.remove(copy)


def _is_skinned(thing: Any, armature: Any) -> bool:
    by_modifier = is_deformed_by(thing, armature)
    if thing.type != "MESH" or not (by_modifier or (thing.parent == armature and thing.parent_type == "ARMATURE")):
        return False
    return any(group.name in armature.data.bones for group in thing.vertex_groups)


def _shaping_modifiers(thing: Any) -> list[Any]:
    return [each for each in thing.modifiers if each.show_viewport and each.type not in _MOVING_MODIFIERS]


def _losses(thing: Any) -> list[str]:
    keys = thing.data.shape_keys if thing.type == "MESH" else None
    found = []
    if keys and _shaping_modifiers(thing):
        found.append(
            f'"{thing.name}" has shape keys, so it is exported without its modifiers. Apply them to keep them.'
        )
    if keys and keys.animation_data and (keys.animation_data.action or keys.animation_data.drivers):
        found.append(f'The shape keys of "{thing.name}" are exported without their keys and drivers.')
    return found


def _placed(rig: Rig, carriers: dict[Any, str]) -> list[Part]:
    with Stage(rig.object, rig.binding, list(carriers)) as stage:
        stage.play(None, resting_switches(rig.object, rig.binding))
        bones = stage.world_matrices(np.zeros(1))[:, 0]
        worlds = {each: stage.world_of(each) for each in carriers}
    to_metres = np.diag([*[rig.placement.metres_per_unit] * 3, 1])
    corners = rig.placement.points_to_character(np.eye(3, 4))  # of the scene's three axes, then its origin
    to_character = np.vstack([corners - corners[:, 3:] * [1, 1, 1, 0], [0, 0, 0, 1]])
    parts = []
    for each, bone in carriers.items():
        frame = to_metres @ undo_rigid(rigid(bones[rig.binding.rows[bone], None]))[0] if bone else to_character
        parts.append(Part(each, bone, frame @ worlds[each]))
    return parts

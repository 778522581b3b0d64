"""The meshes and empties that go with a rig, and where each is in the rest pose."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ....runtime.maths.arrays import Floats
from ...offline.export.engines import EngineRig, unused_name
from ...offline.wording import listed
from ..actions.matrices import rigid, undo_rigid
from ..held_weapon import HELD_IN
from ..meshes import OUTLINES, SHAPED
from ..reading.attachments import carrier_of, is_deformed_by
from ..rig.home import assigned_curves
from ..rig.rig import Rig, scene_of
from ..weapon_editor.store import RIG
from .part_stage import PartStage


@dataclass(frozen=True, eq=False)
class Part:
    source: Any
    name: str  # in the file
    bone: str  # that carries it; empty if it is skinned
    matrix: Floats  # (4, 4), from its own space to that bone's frame, or if skinned to character space, in metres
    weights: dict[str, float]  # of its shape keys
    shown: bool  # a weapon that is not held is exported hidden


def find_parts(rig: Rig, target: EngineRig, muzzles: Collection[str]) -> tuple[list[Part], list[str], list[str]]:
    """The parts, then warnings and notes about what is left out. Whatever carries one of `muzzles` is a weapon."""
    armature: Any = rig.object
    scene = scene_of(armature)
    helpers = {bone.custom_shape for bone in armature.pose.bones}
    carriers, warnings = {}, []
    for each in sorted(scene.objects, key=lambda each: each.name):
        if each.type not in (*SHAPED, "EMPTY") or each in helpers or RIG in each:
            continue
        if _is_skinned(each, armature):
            carriers[each] = ""
        elif bone := carrier_of(each, armature, rig.body.skeleton.names, set()):
            carriers[each] = bone
        elif each.type != "EMPTY" and each.parent == armature and not each.hide_render:
            warnings.append(f'"{each.name}" was left out, as no deforming bone moves it. Skin it, or parent it to one.')
    layer: Any = bpy.context.view_layer if scene == bpy.context.scene else scene.view_layers[0]
    enabled, weapons = set(_enabled_objects(layer.layer_collection)), _weapons(carriers, muzzles)
    kept = {
        each: bone
        for each, bone in carriers.items()
        if each in enabled and (not each.hide_render or each in weapons or _is_shown_by_keys(each))
    }
    hidden = [each.name for each in carriers if each not in kept and each.type != "EMPTY"]
    notes = [f"Left out {listed(hidden)}: disabled in renders, or in a collection that is, or is excluded"]
    return _placed(rig, target, kept) if kept else [], warnings, notes if hidden else []


def bone_frames(rig: Rig, bones: Floats) -> Floats:
    """Matrices from the scene's space to that of bones with these world matrices, in metres."""
    return np.diag([*[rig.placement.metres_per_unit] * 3, 1]) @ undo_rigid(rigid(bones))


def _enabled_objects(branch: Any) -> Iterator[Any]:
    if not (branch.exclude or branch.collection.hide_render):
        yield from branch.collection.objects
        for child in branch.children:
            yield from _enabled_objects(child)


def _weapons(things: Collection[Any], muzzles: Collection[str]) -> set[Any]:
    """The weapons and their pieces, hidden ones included, since all but one usually are."""
    found = {each for each in things if each.get(HELD_IN) is not None}
    for thing in (each for each in things if each.name in muzzles):
        while thing in things:
            found.add(thing)
            thing = thing.parent
    pieces = {child for each in found if each.hide_render for child in each.children_recursive}
    return found | {each for each in pieces if each.display_type not in OUTLINES}


def _is_shown_by_keys(thing: Any) -> bool:
    """Whether its visibility depends on the frame, as a spare magazine's does."""
    curve = next((each for each in assigned_curves(thing) if each.data_path == "hide_render"), None)
    return curve is not None and any(point.co[1] < 0.5 for point in curve.keyframe_points)


def _is_skinned(thing: Any, armature: Any) -> bool:
    by_modifier = is_deformed_by(thing, armature)
    if thing.type != "MESH" or not (by_modifier or (thing.parent == armature and thing.parent_type == "ARMATURE")):
        return False
    return any(group.name in armature.data.bones for group in thing.vertex_groups)


def _placed(rig: Rig, target: EngineRig, carriers: dict[Any, str]) -> list[Part]:
    corners = rig.placement.points_to_character(np.eye(3, 4))  # of the scene's three axes, then its origin
    to_character = np.vstack([corners - corners[:, 3:] * [1, 1, 1, 0], [0, 0, 0, 1]])
    parts, taken = [], [*target.skeleton.names, unused_name(rig.object.name, target.skeleton.names)]
    with PartStage(rig, list(carriers)) as stage:
        stage.play_clip(None)
        stage.unfold()
        bones = stage.world_matrices(np.zeros(1))
        for each, bone in carriers.items():
            frame = bone_frames(rig, bones[rig.binding.rows[bone]])[0] if bone else to_character
            taken.append(name := unused_name(each.name, taken))
            matrix = frame @ stage.world_of(each)
            parts.append(Part(each, name, bone, matrix, stage.weights(each), stage.is_shown(each)))
    return parts

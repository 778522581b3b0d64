"""Turns a model, from a file or in the scene, into a gun's objects."""

import hashlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import bmesh
import bpy
import numpy as np
from mathutils import Matrix

from ....runtime.errors import AimstrideError, did_you_mean
from ....runtime.maths.arrays import Bools, Floats
from ...offline.guns.read import Reading
from ..actions.names import without_number
from ..importing.borrowing import all_blocks, append_scenes, borrowing
from ..importing.importers import import_file, require_readable
from ..importing.suffixes import GUN_SUFFIXES
from ..reading.attachments import is_deformed_by
from ..rig.rig import Rig, scene_of
from .objects import new_gun
from .shape import family, is_seen, named_empties, named_points, triangles_of

Reader = Callable[[Floats, Mapping[str, Floats]], Reading]  # from triangles and named points, in metres
_SOURCE = "aimstride_model"  # on a gun: a digest of the file that it came from
_LOOKS = (bpy.types.Material, bpy.types.NodeTree, bpy.types.Image)


def import_gun(rig: Rig, name: str, path: Path, read: Reader) -> tuple[bpy.types.Object, Reading]:
    """Only the meshes stay, as they stand, with their materials and packed images. A refusal leaves nothing."""
    require_readable(path, GUN_SUFFIXES)
    with borrowing() as kept:
        old = set(kept)
        things, metres = _load(path, old)
        shapes = [each for each in things if is_seen(each) and not each.hide_render]
        reading, own = _read(shapes, things, metres, read)
        depsgraph = bpy.context.evaluated_depsgraph_get()
        place = Matrix(reading.matrix.tolist()) @ Matrix.Scale(metres, 4)
        parts = [
            (each.name, _baked(each, depsgraph, flags, place @ each.matrix_world))
            for each, flags in zip(shapes, own, strict=True)
            if flags.any()
        ]
        kept |= {mesh for _, mesh in parts} | _looks([mesh for _, mesh in parts], all_blocks() - old)
    gun = new_gun(rig, name, reading.gun, {})
    gun[_SOURCE] = _digest(path)
    for title, mesh in parts:
        mesh.name = f"{name}_Mesh" + f"_{without_number(title)}" * (len(parts) > 1)  # apart from the points' names
        part = bpy.data.objects.new(mesh.name, mesh)
        gun.users_collection[0].objects.link(part)
        part.parent = gun
    return gun, reading


def adopt_gun(rig: Rig, name: str, object_name: str, read: Reader) -> tuple[bpy.types.Object, Reading]:
    """The object, with all that hangs from it, becomes the gun. Its data is not changed."""
    scene = scene_of(rig.object)
    top = scene.objects.get(object_name)
    if top is None:
        hint = did_you_mean(object_name, scene.objects.keys())
        raise AimstrideError(f"is neither a model file ({', '.join(GUN_SUFFIXES)}) nor an object of the scene.{hint}")
    while top.type != "ARMATURE" and (own := top.find_armature()) not in (None, rig.object) and top.parent == own:
        top = own
    things = family(top)
    if rig.object in things or any(_bends(each, rig.object) for each in things):
        raise AimstrideError("is a part of the character. Choose the gun's own object.")
    if any(each.library or each.override_library for each in things):
        raise AimstrideError("is linked from another file. Make it local, or give that file as the gun.")
    if top.animation_data and top.animation_data.action:
        raise AimstrideError("has keys of its own, which would pull it out of the hand. Clear its action.")
    hidden = {each for each in things if each.hide_viewport}
    try:
        for each in hidden:  # or it is not evaluated
            each.hide_viewport = False
        scene.view_layers[0].update()
        metres = rig.placement.metres_per_unit
        shapes = [each for each in things if is_seen(each) and (top.hide_render or not each.hide_render)]
        reading, _ = _read(shapes, things, metres, read)
        place = Matrix(reading.matrix.tolist()) @ Matrix.Scale(metres, 4) @ top.matrix_world
    finally:
        for each in hidden:
            each.hide_viewport = True
    empties = {point: each for point, each in named_empties(things).items() if point in reading.named}
    gun = new_gun(rig, name, reading.gun, empties)
    top.parent, top.parent_type = gun, "OBJECT"
    top.matrix_parent_inverse = place @ top.matrix_basis.inverted_safe()
    for constraint in top.constraints:
        constraint.enabled = False
    for modifier in (each for thing in things for each in thing.modifiers if each.type == "ARMATURE"):
        if modifier.object == rig.object:
            modifier.object = None
    return gun, reading


def came_from(gun: Any, path: Path) -> bool:
    require_readable(path, GUN_SUFFIXES)
    return gun.get(_SOURCE) == _digest(path)


def is_imported(gun: Any) -> bool:
    return _SOURCE in gun


def _digest(path: Path) -> str:
    """A .gltf keeps its shape in the .bin beside it."""
    files = [path, *(each for each in [path.with_suffix(".bin")] if path.suffix.lower() == ".gltf" and each.is_file())]
    return hashlib.blake2b(b"".join(each.read_bytes() for each in files), digest_size=16).hexdigest()


def _bends(thing: Any, armature: Any) -> bool:
    """A gun may be skinned to a bone or two of the character; a body or a sleeve is skinned to more."""
    bones = [group for group in getattr(thing, "vertex_groups", ()) if group.name in armature.data.bones]
    if thing.type != "MESH" or len(bones) < 3 or not is_deformed_by(thing, armature):
        return False
    return len({each.group for vertex in thing.data.vertices for each in vertex.groups if each.weight > 0.5}) > 4


def _load(path: Path, old: set[Any]) -> tuple[list[Any], float]:
    """The model's objects, in the current scene, and the metres in one of their units."""
    scene: Any = bpy.context.scene
    units = scene.unit_settings
    if path.suffix.lower() == ".blend":
        source = max(append_scenes(path, old), key=lambda each: len(each.objects), default=None)
        things = [each for each in source.objects if not each.hide_viewport] if source else []
        units = source.unit_settings if source else units
        for each in things:
            scene.collection.objects.link(each)
    else:
        import_file(path)
        things = [each for each in bpy.data.objects if each not in old]
    scene.frame_set(1)  # a gun may come with clips of its own
    shapes = {bone.custom_shape for each in things if each.pose for bone in each.pose.bones}
    unitless = units.system == "NONE" or path.suffix.lower() == ".obj"
    return [each for each in things if each not in shapes], 1.0 if unitless else units.scale_length


def _read(shapes: list[Any], things: list[Any], metres: float, read: Reader) -> tuple[Reading, list[Bools]]:
    """Also gives, for each shape, which of its triangles are of the gun."""
    triangles = [triangles_of(each, each.matrix_world) * metres for each in shapes]
    named = {point: place * metres for point, place in named_points(things).items()}
    reading = read(np.concatenate([np.zeros((3, 3, 0)), *triangles], axis=2), named)
    reading = replace(reading, parts=tuple(without_number(each.name) for each in things))
    return reading, np.split(reading.kept, np.cumsum([each.shape[2] for each in triangles])[:-1])


def _baked(thing: Any, depsgraph: Any, kept: Bools, matrix: Any) -> Any:
    """A copy of its mesh as it is drawn, in the gun's frame, without the strays."""
    mesh: Any = bpy.data.meshes.new_from_object(
        thing.evaluated_get(depsgraph), preserve_all_data_layers=True, depsgraph=depsgraph
    )
    if not kept.all():
        edited: Any = bmesh.new()
        strays = {mesh.loop_triangles[index].polygon_index for index in np.flatnonzero(~kept).tolist()}
        edited.from_mesh(mesh)
        bmesh.ops.delete(edited, geom=[face for face in edited.faces if face.index in strays], context="FACES")
        edited.to_mesh(mesh)
        edited.free()
    mesh.transform(matrix)
    if matrix.is_negative:
        mesh.flip_normals()
    return mesh


def _looks(meshes: list[Any], new: set[Any]) -> set[Any]:
    """The materials, node groups and images that these meshes use. Images are packed, so that the .blend is whole."""
    users = bpy.data.user_map(subset=[each for each in new if isinstance(each, _LOOKS)])
    used: set[Any] = set(meshes)
    while more := {block for block, by in users.items() if block not in used and by & used}:
        used |= more
    for image in (each for each in used if isinstance(each, bpy.types.Image) and not each.packed_file):
        with suppress(RuntimeError):  # its file is missing, which export reports
            image.pack()
    return used

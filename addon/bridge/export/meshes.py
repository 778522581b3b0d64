"""An object's mesh at rest, with its modifiers applied to it and to each of its shape keys."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree
from mathutils.interpolate import poly_3d_calc

from ....runtime.maths.arrays import Floats
from ..actions.keys import values_of
from ..meshes import depsgraph_of, mesh_points
from ..removal import remove_blocks

# These follow the current pose or frame, so would be frozen into the rest shape.
_MOVING_MODIFIERS = ("ARMATURE", "CLOTH", "SOFT_BODY", "HOOK", "MESH_DEFORM", "SURFACE_DEFORM", "PARTICLE_SYSTEM")
_NUDGE = 1 / 256  # of a shape key: too little to pull apart the vertices that a modifier merges
_WIDEST_SLIDER = 10.0


def shape_keys(thing: Any) -> Any:
    return thing.data.shape_keys if thing.type == "MESH" else None


def rest_mesh(source: Any, scene: Any, weights: Mapping[str, float]) -> Any:
    """A new mesh with the object's materials. `weights` has the value that each shape key is left at."""
    if source.mode == "EDIT":
        source.update_from_editmode()
    masked = any(key.vertex_group for key in _shapes(source))
    if source.type == "MESH" and not (masked or any(map(_is_shaping, source.modifiers))):
        mesh = source.data.copy()
        for index, slot in enumerate(source.material_slots):
            mesh.materials[index] = slot.material
    else:
        mesh = _applied(source, scene)
    if mesh.shape_keys:
        _set_weights(mesh.shape_keys, weights)
    return mesh


def _is_shaping(modifier: Any) -> bool:
    return bool(modifier.show_viewport and modifier.type not in _MOVING_MODIFIERS)


def _shapes(thing: Any) -> list[Any]:
    return keys.key_blocks[1:] if (keys := shape_keys(thing)) else []


def _set_weights(keys: Any, weights: Mapping[str, float]) -> None:
    keys.animation_data_clear()
    keys.use_relative = True
    for key in keys.key_blocks[1:]:
        key.mute, key.slider_min, key.slider_max = False, -_WIDEST_SLIDER, _WIDEST_SLIDER
        key.value = weights.get(key.name, 0.0)


def _applied(source: Any, scene: Any) -> Any:
    """The mesh with its modifiers applied to each shape key in turn, which Blender cannot do itself."""
    with _working_copy(source, scene) as copy:
        offsets = {key.name: _offsets(copy, scene, key) for key in _shapes(copy)}
        graph = depsgraph_of(scene)
        mesh = bpy.data.meshes.new_from_object(
            copy.evaluated_get(graph), preserve_all_data_layers=True, depsgraph=graph
        )
    if offsets:
        holder = bpy.data.objects.new(source.name, mesh)
        holder.shape_key_clear()
        holder.shape_key_add(name=shape_keys(source).reference_key.name)
        points = mesh_points(mesh).astype(float)
        for name, moved in offsets.items():
            key: Any = holder.shape_key_add(name=name, from_mix=False)
            key.data.foreach_set("co", (points + moved).astype(np.float32).ravel())
        bpy.data.objects.remove(holder)
    return mesh


@contextmanager
def _working_copy(source: Any, scene: Any) -> Iterator[Any]:
    made = [copy := source.copy()]
    try:
        for modifier in [each for each in copy.modifiers if not _is_shaping(each)]:
            copy.modifiers.remove(modifier)
        if shape_keys(source):
            made.append(source.data.copy())
            copy.data, copy.show_only_shape_key = made[-1], False
            _set_weights(copy.data.shape_keys, {})
        copy.driver_remove("hide_viewport")
        copy.hide_viewport = False
        scene.collection.objects.link(copy)
        yield copy
    finally:
        remove_blocks(made)


def _offsets(copy: Any, scene: Any, key: Any) -> Floats:
    """How far the key moves each vertex of the modified mesh, `(V, 3)`."""
    points, faces = _evaluated(copy, scene)
    for share in (1.0, _NUDGE):
        key.value = share
        moved, moved_faces = _evaluated(copy, scene)
        key.value = 0.0
        if moved.shape == points.shape and np.array_equal(faces, moved_faces):
            return (moved - points) / share
    # A modifier such as Decimate builds other faces for each shape. The offsets come from the surface before it.
    last = next(each for each in reversed(copy.modifiers) if each.show_viewport)
    last.show_viewport = False
    offsets = _transferred(_offsets(copy, scene, key), copy.evaluated_get(depsgraph_of(scene)).data, points)
    last.show_viewport = True
    return offsets


def _transferred(offsets: Floats, mesh: Any, targets: Floats) -> Floats:
    """The offsets of the mesh's vertices, at the place on its surface that is nearest to each target."""
    points, triangles = mesh_points(mesh).astype(float), [list(each.vertices) for each in mesh.loop_triangles]
    tree: Any = BVHTree.FromPolygons(points.tolist(), triangles)
    found = np.zeros_like(targets)
    for row, target in enumerate(targets.tolist() if triangles else ()):
        place, _, face, _ = tree.find_nearest(target)
        found[row] = np.array(poly_3d_calc(points[triangles[face]].tolist(), place)) @ offsets[triangles[face]]
    return found


def _evaluated(copy: Any, scene: Any) -> tuple[Floats, Any]:
    """The vertices, and the vertex of each face corner."""
    mesh = copy.evaluated_get(depsgraph_of(scene)).data
    return mesh_points(mesh).astype(float), values_of(mesh.loops, "vertex_index", dtype=np.int32)

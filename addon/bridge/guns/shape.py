"""The triangles and the named points of a gun's objects."""

from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np

from ....runtime.maths.arrays import Floats
from ...offline.guns.names import point_named
from ..meshes import OUTLINES, SHAPED, mesh_points, mesh_triangles


def family(top: Any) -> list[Any]:
    return [top, *top.children_recursive]


def is_seen(thing: Any) -> bool:
    """Whether it has a shape that is drawn solid, unlike a cutter or a collision shape."""
    return thing.type in SHAPED and thing.display_type not in OUTLINES


def triangles_of(thing: Any, matrix: Any) -> Floats:
    """`(3, 3, T)`, with its modifiers, moved by this matrix."""
    evaluated = thing.evaluated_get(bpy.context.evaluated_depsgraph_get())
    mesh = evaluated.to_mesh()
    if mesh is None:  # a curve with no thickness
        return np.zeros((3, 3, 0))
    vertices, corners = mesh_points(mesh), mesh_triangles(mesh)
    evaluated.to_mesh_clear()
    matrix = np.array(matrix)
    return (matrix[:3, :3] @ vertices.T + matrix[:3, 3:])[:, corners.T]


def named_empties(things: Iterable[Any]) -> dict[str, Any]:
    """By point. An empty that only groups meshes says nothing about where that part is."""
    empties = [each for each in things if each.type == "EMPTY" and not any(map(is_seen, each.children_recursive))]
    shortest_last = sorted(empties, key=lambda each: -len(each.name))
    return {point: each for each in shortest_last if (point := point_named(each.name))}


def named_points(things: list[Any]) -> dict[str, Floats]:
    """Each named point's place in the world. An empty wins over a bone."""
    bones = [(rig, bone) for rig in things if rig.type == "ARMATURE" for bone in rig.pose.bones]
    bones.sort(key=lambda each: -len(each[1].name))
    found = {point: rig.matrix_world @ bone.head for rig, bone in bones if (point := point_named(bone.name))}
    found |= {point: each.matrix_world.translation for point, each in named_empties(things).items()}
    return {point: np.array(place) for point, place in found.items()}

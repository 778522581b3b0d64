"""The scene's meshes as a level: one tree of triangles in character space, which answers the runtime's rays."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree

from ...runtime.errors import AimstrideError, did_you_mean
from ...runtime.maths.arrays import Floats, Ints
from ..offline.course import FACES, Block
from .meshes import depsgraph_of, mesh_points, mesh_triangles
from .rig.rig import Rig, scene_of
from .weapon_editor.store import RIG
from .weapon_editor.wall import is_wall

VISIBLE = "Scene Collection"  # as a level's name: all that is visible
MOST_TRIANGLES = 20_000_000
FALLEN = 5.0  # metres under all of a level, at which a character has left it
_MISS = (np.inf, 0.0, 0.0, 0.0)


class SceneLevel:
    """A `Level`. It is a copy, which later changes to the scene do not reach."""

    def __init__(self, vertices: Floats, triangles: Ints) -> None:
        self.triangles = len(triangles)
        self._lowest = float(vertices[:, 2].min(initial=0.0))
        self._tree: Any = BVHTree.FromPolygons(_rows(vertices), _rows(triangles), all_triangles=True)

    def __call__(self, origins: Floats, directions: Floats, reaches: Floats) -> tuple[Floats, Floats]:
        hits = map(self._tree.ray_cast, origins.T.tolist(), directions.T.tolist(), reaches.tolist())
        found = np.array([_MISS if normal is None else (far, *normal[:]) for _, normal, _, far in hits]).reshape(-1, 4)
        return found[:, 0], found[:, 1:].T

    def distances(self, origins: Floats, directions: Floats, reaches: Floats) -> Floats:
        """A `RayCast`, for bullets."""
        return self(origins, directions, reaches)[0]

    def is_left_at(self, height: float) -> bool:
        return height < self._lowest - FALLEN


def _rows(table: Floats | Ints) -> list[Any]:
    """As tuples, which Python makes several times faster than a million lists."""
    return list(zip(*table.T.tolist(), strict=True))


def read_level(rig: Rig, name: str = VISIBLE) -> SceneLevel:
    """A collection's meshes, with their modifiers and instances. Characters, and what they carry, are left out."""
    shapes: dict[int, tuple[Floats, Ints]] = {}
    triangles: list[Ints] = [np.zeros((0, 3), np.int32)]
    vertices, first, count = [np.zeros((0, 3))], 0, 0
    with _evaluated(scene_of(rig.object), name) as graph:
        for each in graph.object_instances:
            owner = each.parent if each.is_instance else each.object
            if each.object.type != "MESH" or not each.show_self or not _is_scenery(owner.original):
                continue
            mesh, matrix = each.object.data, np.array(each.matrix_world)
            if mesh.as_pointer() not in shapes:
                shapes[mesh.as_pointer()] = mesh_points(mesh), mesh_triangles(mesh)
            points, corners = shapes[mesh.as_pointer()]
            if (count := count + len(corners)) > MOST_TRIANGLES:
                raise AimstrideError(
                    f'the level "{name}" has over {MOST_TRIANGLES:,} triangles. Name a collection of simpler meshes.'
                )
            vertices.append(points @ matrix[:3, :3].T + matrix[:3, 3])
            triangles.append(corners + first)
            first += len(points)
    points, corners = np.concatenate(vertices), np.concatenate(triangles)
    sound = np.isfinite(points.sum(axis=1))
    points = rig.placement.points_to_character(np.where(sound, points.T, 0.0)).T
    return SceneLevel(points, corners[sound[corners].all(axis=1)])


@contextmanager
def _evaluated(scene: Any, name: str) -> Iterator[Any]:
    """A named collection is evaluated in a scene of its own, since meshes made for collision are often hidden."""
    if name == VISIBLE:
        yield depsgraph_of(scene)
        return
    if (collection := bpy.data.collections.get(name)) is None:
        hint = did_you_mean(name, bpy.data.collections.keys()) or f' "{VISIBLE}" stands for all that is visible.'
        raise AimstrideError(f'the level "{name}" is missing: the file has no collection of that name.{hint}')
    stage: Any = bpy.data.scenes.new("Aimstride level")
    try:
        stage.frame_current = scene.frame_current
        for each in collection.all_objects[:]:
            stage.collection.objects.link(each)
        yield depsgraph_of(stage, view_layer=stage.view_layers[0])
    finally:
        bpy.data.scenes.remove(stage)


def _is_scenery(thing: Any) -> bool:
    if RIG in thing:
        return is_wall(thing)
    while thing is not None:
        movers = thing, thing.find_armature(), *(getattr(each, "target", None) for each in thing.constraints)
        if any(each is not None and each.type == "ARMATURE" for each in movers):
            return False
        thing = thing.parent
    return True


def has_collection(name: str) -> bool:
    return name in bpy.data.collections


def add_blocks(rig: Rig, name: str, blocks: list[Block]) -> str:
    """Builds a level around the rig, as a new collection, and gives that collection's name."""
    collection = bpy.data.collections.new(name)
    scene: Any = scene_of(rig.object)
    scene.collection.children.link(collection)
    for block in blocks:
        mesh = bpy.data.meshes.new(block.name)
        mesh.from_pydata(rig.placement.points_to_scene(block.corners().T).T.tolist(), [], FACES)
        collection.objects.link(bpy.data.objects.new(block.name, mesh))
    return collection.name

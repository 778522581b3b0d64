"""Many poses of one rig in one picture. It is a single Cycles render, which needs no graphics driver."""

import re
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...runtime.formats.files import replacing
from ...runtime.maths.arrays import Floats
from .actions.curves import assign
from .meshes import mesh_points, paint
from .quiet import quietly
from .removal import remove_blocks
from .rig.restore import SavedState
from .rig.rig import Rig, scene_of

_NAME = "Aimstride sheet"
_MOST_PIXELS = 2400
_CELL_PIXELS = 300
_FILL = 0.96
_SAMPLES = 12
_CLAY, _WEAPON, _RAY, _INK = (0.55, 0.58, 0.62), (0.05, 0.09, 0.2), (0.9, 0.08, 0.03), (0.0, 0.0, 0.0)


@dataclass(frozen=True, eq=False)
class Cell:
    """One pose of the sheet, with its points in the scene's space."""

    label: str
    action: bpy.types.Action
    frame: float
    ray: Floats  # (2, 3): from the muzzle, and to
    bones: Floats  # (B, 2, 3): drawn only for a rig with no skin


def render_sheet(
    rig: Rig, cells: Sequence[Cell], columns: int, size: float, view: tuple[float, float], path: Path
) -> None:
    """Render the cells, seen from `view`'s yaw and pitch. `size` is roughly the rig's, in scene units."""
    yaw, pitch = np.radians(view).tolist()
    facing = Matrix.Rotation(pitch - np.pi / 2, 4, "X") @ Matrix.Rotation(yaw, 4, "Z")
    meshes = _meshes_of(rig.object)
    with _Sheet() as sheet:
        with SavedState(rig.object):
            groups = []
            for cell in cells:
                _show(rig.object, cell)
                groups.append(sheet.add_pose(cell, meshes, size, facing))
        to_cell = _fitted(groups, cells, facing)
        for place, (cell, group) in enumerate(zip(cells, groups, strict=True)):
            centre = Matrix.Translation((place % columns, -(place // columns), 0))
            for thing in group:
                thing.matrix_world = centre @ to_cell @ thing.matrix_world
            sheet.add_label(cell.label, centre @ Matrix.Translation((-0.47, 0.42, 2)))
        sheet.render(columns, -(-len(cells) // columns), path)


def _fitted(groups: list[list[Any]], cells: Sequence[Cell], facing: Any) -> Any:
    """The one scale and shift that brings every pose within a cell."""
    clouds = [(facing, np.concatenate([cell.ray, *cell.bones])) for cell in cells]
    clouds += [(each.matrix_world, mesh_points(each.data)) for group in groups for each in group if each.type == "MESH"]
    points = np.concatenate([cloud @ np.array(matrix)[:3, :3].T + np.array(matrix)[:3, 3] for matrix, cloud in clouds])
    low, high = points.min(axis=0), points.max(axis=0)
    return Matrix.Scale(_FILL / (high - low)[:2].max(), 4) @ Matrix.Translation(((low + high) / -2).tolist())


def _meshes_of(armature: Any) -> list[Any]:
    def follows(thing: Any) -> bool:
        leaders = [getattr(each, "target", None) for each in thing.constraints]
        leaders += [each.object for each in thing.modifiers if each.type == "ARMATURE"]
        return armature in (*leaders, thing.parent) or (thing.parent is not None and follows(thing.parent))

    things = scene_of(armature).view_layers[0].objects
    shown = [each for each in things if each.type == "MESH" and each.data.polygons and not each.hide_render]
    return [each for each in shown if follows(each)]


def _show(armature: Any, cell: Cell) -> None:
    assign(armature, cell.action)
    armature.animation_data.use_nla, armature.animation_data.action_influence = False, 1.0
    armature.data.pose_position = "POSE"
    scene_of(armature).frame_set(int(cell.frame // 1), subframe=cell.frame % 1)


class _Sheet(AbstractContextManager["_Sheet"]):
    """A scene of its own, seen from above, in which a cell is one unit wide. All that it makes goes when it closes."""

    def __init__(self) -> None:
        self._made: list[Any] = []
        self._scene = self._new(bpy.data.scenes.new(_NAME))
        self._materials: dict[tuple[float, float, float], Any] = {}

    def __exit__(self, *_: object) -> None:
        remove_blocks(self._made)

    def add_pose(self, cell: Cell, meshes: list[Any], size: float, facing: Any) -> list[Any]:
        """Copies of the meshes as they are now."""
        depsgraph = bpy.context.evaluated_depsgraph_get()
        skinned = [any(each.type == "ARMATURE" for each in mesh.modifiers) for mesh in meshes]
        things = [self._add(_rods(cell.ray[None], size * 0.005), facing, _RAY)]
        for mesh, is_skin in zip(meshes, skinned, strict=True):
            shown = mesh.evaluated_get(depsgraph)
            colour = _CLAY if is_skin else _WEAPON
            things.append(self._add(bpy.data.meshes.new_from_object(shown), facing @ shown.matrix_world, colour))
        return things if any(skinned) else [*things, self._add(_rods(cell.bones, size * 0.015), facing, _CLAY)]

    def add_label(self, text: str, matrix: Any) -> None:
        label: Any = bpy.data.curves.new(_NAME, "FONT")
        label.body, label.size = text, 0.065
        self._add(label, matrix, _INK).visible_shadow = False

    def render(self, columns: int, rows: int, path: Path) -> None:
        scene = self._scene
        camera = self._new(bpy.data.cameras.new(_NAME))
        camera.type, camera.ortho_scale = "ORTHO", max(columns, rows)
        scene.camera = self._place(camera, Matrix.Translation(((columns - 1) / 2, (1 - rows) / 2, 10)))
        sun = self._new(bpy.data.lights.new(_NAME, "SUN"))
        sun.energy, sun.angle = 2.5, 0.3
        self._place(sun, Matrix.Rotation(-0.6, 4, "X") @ Matrix.Rotation(-0.5, 4, "Y"))
        scene.world = self._new(bpy.data.worlds.new(_NAME))
        paint(scene.world, (0.42, 0.43, 0.45))

        pixels = min(_CELL_PIXELS, _MOST_PIXELS // max(columns, rows))
        settings = scene.render
        settings.engine, settings.resolution_percentage = "CYCLES", 100
        settings.resolution_x, settings.resolution_y = columns * pixels, rows * pixels
        settings.image_settings.file_format, settings.image_settings.color_mode = "PNG", "RGB"
        settings.use_file_extension, settings.dither_intensity = False, 0.0
        scene.view_settings.view_transform = "Standard"
        scene.cycles.device, scene.cycles.samples, scene.cycles.use_denoising = "CPU", _SAMPLES, False
        scene.cycles.max_bounces = 0
        with replacing(path) as scratch, quietly():
            # Blender reads braces in this path as a template, and on Windows a relative one from the drive's root.
            literal = str(scratch.absolute())
            settings.filepath = re.sub(r"[{}]", r"\g<0>\g<0>", literal) if bpy.app.version >= (4, 5, 0) else literal
            try:
                bpy.ops.render.render(write_still=True, scene=scene.name)
            except RuntimeError as error:
                raise OSError(str(error).strip()) from None

    def _add(self, data: Any, matrix: Any, colour: tuple[float, float, float]) -> Any:
        if colour not in self._materials:
            self._materials[colour] = self._new(bpy.data.materials.new(_NAME))
            paint(self._materials[colour], colour)
        self._new(data).materials.clear()
        data.materials.append(self._materials[colour])
        return self._place(data, matrix)

    def _place(self, data: Any, matrix: Any) -> Any:
        thing = self._new(bpy.data.objects.new(_NAME, data))
        thing.matrix_world = matrix
        self._scene.collection.objects.link(thing)
        return thing

    def _new(self, block: Any) -> Any:
        self._made.append(block)
        return block


def _rods(segments: Floats, radius: float) -> Any:
    curve: Any = bpy.data.curves.new(_NAME, "CURVE")
    curve.dimensions, curve.bevel_depth, curve.use_fill_caps = "3D", radius, True
    for ends in segments:
        spline = curve.splines.new("POLY")
        spline.points.add(1)
        spline.points.foreach_set("co", np.column_stack([ends, np.ones(2)]).ravel().tolist())
    return curve

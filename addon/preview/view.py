"""Moves a 3D viewport's view, and puts it back."""

from typing import Any

import bpy
import numpy as np
from bpy_extras import view3d_utils
from mathutils import Matrix, Vector

from ...runtime.maths import angles, quaternions, vectors
from ...runtime.maths.arrays import Floats
from ..bridge.weapon_editor.views import saved_view
from ..offline.placement import Placement
from .camera import Camera

_CLUTTER = ("show_extras", "show_relationship_lines", "show_outline_selected", "show_object_origins", "show_cursor")


class View:
    def __init__(self, area: Any, placement: Placement) -> None:
        self.area, self.space = area, area.spaces.active
        self.region = next(region for region in area.regions if region.type == "WINDOW")
        self._placement = placement
        self._saved = saved_view(self.space.region_3d)
        self._lens, self._near = self.space.lens, self.space.clip_start
        self._shown = {name: getattr(self.space.overlay, name) for name in ("show_bones", *_CLUTTER)}
        self._gizmos, self.space.show_gizmo_context = self.space.show_gizmo_context, False
        has_skin = any(each.type == "MESH" and each.find_armature() for each in bpy.context.visible_objects or ())
        for name in self._shown if has_skin else _CLUTTER:
            setattr(self.space.overlay, name, False)

    def follow(self, camera: Camera) -> None:
        placement, view = self._placement, self.space.region_3d
        turn = angles.aim_rotation(camera.yaw + placement.facing, camera.pitch)
        axes = np.array([quaternions.rotate(turn, axis) for axis in (angles.RIGHT, angles.UP, -angles.FORWARD)])
        distance = camera.focus / placement.metres_per_unit
        view.view_perspective = "PERSP"  # also leaves a camera view, which could drag the scene's camera along
        view.view_rotation = Matrix(axes.T.tolist()).to_quaternion()
        view.view_location = placement.points_to_scene(camera.position) - axes[2] * distance
        view.view_distance = distance
        if self.space.lens != (lens := camera.lens or self._lens):
            self.space.lens = lens
        near = self._near if camera.near is None else camera.near / placement.metres_per_unit
        if abs(self.space.clip_start - near) > 1e-3 * near:
            self.space.clip_start = near

    def restore_view(self) -> None:
        self.space.lens, self.space.clip_start = self._lens, self._near
        for name, value in self._saved.items():
            setattr(self.space.region_3d, name, value)

    def restore(self) -> None:
        self.restore_view()
        self.space.show_gizmo_context = self._gizmos
        for name, shown in self._shown.items():
            setattr(self.space.overlay, name, shown)

    def holds(self, x: int, y: int) -> bool:
        """Whether a window position is over the 3D view itself, and not over a sidebar or header."""
        under = [each for each in self.area.regions if 0 <= x - each.x < each.width and 0 <= y - each.y < each.height]
        return under == [self.region]

    def ray_under(self, x: int, y: int, like: Floats) -> tuple[Floats, Floats]:
        """The point under a window position, as far from the viewer as `like`, and the line of sight through it."""
        view, pixel = self.space.region_3d, (x - self.region.x, y - self.region.y)
        depth = Vector(self._placement.points_to_scene(like).tolist())
        point = view3d_utils.region_2d_to_location_3d(self.region, view, pixel, depth)
        beyond = point + view3d_utils.region_2d_to_vector_3d(self.region, view, pixel)
        near, far = (self._placement.points_to_character(np.array(each)) for each in (point, beyond))
        return near, vectors.unit(far - near)

"""The target wall.

The wall's own axes are metres from the point of aim: X to the right, Y up, and Z back toward the shooter.
"""

from typing import Any

import bpy
import numpy as np

from ....runtime.maths import quaternions
from ....runtime.maths.angles import FORWARD, RIGHT, UP
from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import unit
from ...offline.maths.rotations import from_matrix
from ...offline.posing.measures import eye_height
from ...offline.weapon_editing.firing_range import HEAD_DIAMETER, TORSO_SIZE
from ..meshes import paint
from ..rig.rig import Rig
from .store import new_part

LAYER = 3e-4  # between things drawn on the wall, as a share of its distance; any thinner, and they flicker
_EYE = "aimstride_eye"  # on the wall: where it is shot from, in the scene
_HEIGHT = "aimstride_eye_height"
_SHOWN_AT = "aimstride_distance"


def place_at_eye(part: Any, rig: Rig) -> float:
    """Put the part at the eye, looking ahead along its -Z, with a unit of one metre. Returns the eye's height."""
    height, placement = eye_height(rig.body), rig.placement
    eye = placement.points_to_scene(UP * height)
    axes = np.array([placement.points_to_scene(UP * height + axis) - eye for axis in (RIGHT, UP, -FORWARD)]).T
    part.rotation_mode = "QUATERNION"
    part.rotation_quaternion = from_matrix(unit(axes)).tolist()
    part.location, part.scale = eye.tolist(), [1 / placement.metres_per_unit] * 3
    return height


def new_wall(armature: bpy.types.Object) -> Any:
    wall = new_part(armature, "Target Wall", bpy.data.meshes.new("Target Wall"))
    wall.data.materials.append(material("Wall", (0.55, 0.58, 0.62)))
    wall.data.materials.append(material("Figure", (0.16, 0.2, 0.27)))
    wall.lock_location = wall.lock_rotation = wall.lock_scale = (True, True, True)
    wall.lock_rotation_w = wall.lock_rotations_4d = wall.hide_select = True  # a box select should take only shots
    return wall


def is_wall(part: Any) -> bool:
    return _EYE in part


def face_rig(wall: Any, rig: Rig) -> None:
    wall[_HEIGHT] = place_at_eye(wall, rig)
    wall[_EYE], wall[_SHOWN_AT] = list(wall.location), 0.0


def set_distance(wall: Any, distance: float) -> None:
    """Move the wall to this distance, and scale it to catch the same spray."""
    if wall.get(_SHOWN_AT) == distance:
        return
    wall[_SHOWN_AT] = distance
    ahead = quaternions.rotate(np.array(wall.rotation_quaternion), np.array([0, 0, -distance * wall.scale[0]]))
    wall.location = (np.array(wall[_EYE]) + ahead).tolist()
    side, (width, height) = max(0.3 * distance, 1.0), TORSO_SIZE
    front = LAYER * distance
    shapes = [
        _rectangle(side, -wall[_HEIGHT], side, 0.0),
        _rectangle(width / 2, -height / 2, height / 2, front),
        disc(0, height / 2 + HEAD_DIAMETER * 0.55, front, HEAD_DIAMETER / 2),
    ]
    set_faces(wall.data, shapes)
    wall.data.polygons.foreach_set("material_index", [0, 1, 1])


def disc(x: float, y: float, z: float, radius: float) -> Floats:
    turns = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    return np.column_stack([x + radius * np.cos(turns), y + radius * np.sin(turns), np.full(len(turns), z)])


def set_faces(mesh: Any, shapes: list[Floats]) -> None:
    ends = np.cumsum([len(shape) for shape in shapes]).tolist()
    faces = [range(end - len(shape), end) for shape, end in zip(shapes, ends, strict=True)]
    mesh.clear_geometry()
    mesh.from_pydata(np.concatenate(shapes).tolist(), [], faces)
    mesh.update()


def material(name: str, colour: tuple[float, float, float]) -> Any:
    found: Any = bpy.data.materials.get(f"Aimstride {name}")
    if found is None:
        found = bpy.data.materials.new(f"Aimstride {name}")
        found.roughness = 1.0
        paint(found, colour)
    return found


def _rectangle(half_width: float, bottom: float, top: float, z: float) -> Floats:
    return np.array([[-half_width, bottom, z], [half_width, bottom, z], [half_width, top, z], [-half_width, top, z]])

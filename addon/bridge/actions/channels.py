"""The transform channels of an armature as one array, `(17, rows, frames)`. Row 0 is the object; pose bones follow."""

from collections.abc import Iterable, Mapping
from typing import Any

import bpy
import numpy as np

from ....runtime.maths.arrays import Floats, Ints
from .keys import values_of
from .rotation_modes import from_quaternions, property_for, to_quaternions

LOCATION, SCALE = slice(0, 3), slice(14, 17)
PROPERTIES = {
    "location": LOCATION,
    "rotation_quaternion": slice(3, 7),
    "rotation_euler": slice(7, 10),
    "rotation_axis_angle": slice(10, 14),
    "scale": SCALE,
}
NEUTRAL = np.array([0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 1, 1], float)
Modes = Mapping[str, Ints]  # the rows that use each rotation mode


def bone_path(name: str) -> str:
    return f'pose.bones["{bpy.utils.escape_identifier(name)}"]'


def group_modes(modes: Iterable[str]) -> Modes:
    rows: dict[str, list[int]] = {}
    for row, mode in enumerate(modes):
        rows.setdefault(mode, []).append(row)
    return {mode: np.array(each) for mode, each in rows.items()}


def rotations_of(channels: Floats, modes: Modes) -> Floats:
    if len(modes) == 1:
        (mode,) = modes
        return to_quaternions(channels[PROPERTIES[property_for(mode)]], mode)
    result = np.empty((4, *channels.shape[1:]), channels.dtype)
    for mode, rows in modes.items():
        result[:, rows] = to_quaternions(channels[PROPERTIES[property_for(mode)], rows], mode)
    return result


def put_rotations(channels: Floats, modes: Modes, rotations: Floats) -> None:
    for mode, rows in modes.items():
        channels[PROPERTIES[property_for(mode)], rows] = from_quaternions(rotations[:, rows], mode)


def object_channels(holder: Any) -> Floats:
    return np.array([value for name in PROPERTIES for value in getattr(holder, name)])


def set_object_channels(holder: Any, values: Floats) -> None:
    for name, part in PROPERTIES.items():
        setattr(holder, name, values[part].tolist())


def bone_channels(armature: Any) -> Floats:
    """Every pose bone's transform channels as they stand now, `(17, bones)`."""
    bones = armature.pose.bones
    widths = {name: part.stop - part.start for name, part in PROPERTIES.items()}
    return np.vstack(
        [values_of(bones, name, width).reshape(-1, width).T for name, width in widths.items()], dtype=float
    )


def set_bone_channels(armature: Any, values: Floats, names: Iterable[str] = PROPERTIES) -> None:
    for name in names:
        armature.pose.bones.foreach_set(name, values[PROPERTIES[name]].T.astype(np.float32, order="C").ravel())
    armature.update_tag()  # foreach_set does not

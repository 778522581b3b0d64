"""Runs Blender's importers so that clips arrive at their true frame rate, under their own names."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import bpy

from ...runtime.errors import AimstrideError
from .actions import channelbags, key_values
from .frame_rates import rate_of_keys, rate_of_step, set_scene_rate, shared_rate
from .quiet import quietly


@dataclass
class Imported:
    armatures: list[Any]
    actions: list[Any]
    warnings: list[str] = field(default_factory=list)


def require_readable(path: Path, suffixes: tuple[str, ...]) -> None:
    if path.suffix.lower() not in suffixes:
        raise AimstrideError(f"is not a kind of file that can be read. Use one of {', '.join(suffixes)}.")
    try:
        with path.open("rb") as file:
            if not file.read(1):
                raise AimstrideError("is empty (0 bytes). Export or copy it again.")
    except OSError as error:
        raise AimstrideError(f"cannot be read ({error.strerror}). Check the path.") from None


def import_file(path: Path) -> Imported:
    """Into the current scene, which gets the file's frame rate."""
    objects, actions = set(bpy.data.objects), set(bpy.data.actions)
    scene = bpy.context.scene
    suffix = path.suffix.lower()
    try:
        with quietly():
            if suffix == ".fbx":
                bpy.ops.import_scene.fbx(filepath=str(path))
            elif suffix == ".bvh":
                step = float(re.search(r"Frame Time:\s*(\S+)", path.read_text())[1])
                set_scene_rate(scene, rate_of_step(step, 1e-5))
                bpy.ops.import_anim.bvh(filepath=str(path))
            else:
                set_scene_rate(scene, 30)
                bpy.ops.import_scene.gltf(filepath=str(path))
    except RuntimeError:
        raise AimstrideError("cannot be imported: it is cut short or damaged. Export or copy it again.") from None
    new = [each for each in bpy.data.actions if each not in actions]
    if suffix in (".glb", ".gltf"):
        curves = [[each for bag in channelbags(action) for each in bag.fcurves] for action in new]
        rate = (
            shared_rate(filter(None, (rate_of_keys([key_values(c)[::2] / 30.0 for c in each]) for each in curves)))
            or 30
        )
        set_scene_rate(scene, rate)
        for curve in (curve for each in curves for curve in each):
            keys = key_values(curve)
            keys[::2] *= rate / 30
            curve.keyframe_points.foreach_set("co", keys)
            curve.update()
    for action in new:
        action.use_fake_user = True
    return Imported([each for each in bpy.data.objects if each not in objects and each.type == "ARMATURE"], new)

"""The open .blend file: where it is, its actions and armatures by name, and its timeline."""

from pathlib import Path
from typing import Any

import bpy

from .rig.rig import scene_of


def blend_path() -> Path | None:
    """The file's path, or None until it is saved."""
    return Path(bpy.data.filepath) if bpy.data.filepath else None


def absolute_path(path: str) -> str:
    """The path with a leading // replaced by the .blend's folder."""
    return bpy.path.abspath(path)


def armature_names() -> set[str]:
    return {each.name for each in bpy.data.objects if each.type == "ARMATURE"}


def carried_names(armature: Any) -> list[str]:
    """The names of its bones, and of every object that hangs from it."""
    return [each.name for each in (*armature.pose.bones, *armature.children_recursive)]


def action_names() -> list[str]:
    return bpy.data.actions.keys()


def get_action(name: str) -> bpy.types.Action | None:
    return bpy.data.actions.get(name)


def action_named(name: str) -> bpy.types.Action:
    """The action of that name, which must exist."""
    return bpy.data.actions[name]


def new_action(name: str) -> bpy.types.Action:
    return bpy.data.actions.new(name)


def remove_action(action: bpy.types.Action) -> None:
    bpy.data.actions.remove(action)


def keep_action(action: bpy.types.Action) -> None:
    """Have Blender save it even while nothing plays it."""
    action.use_fake_user = True


def set_properties(action: bpy.types.Action, **values: object) -> None:
    for name, value in values.items():
        action[name] = value


def first_frame(armature: bpy.types.Object) -> int:
    return scene_of(armature).frame_start


def show_frame(armature: bpy.types.Object, frame: int | None = None) -> None:
    """Go to a frame, or evaluate the current one again."""
    scene = scene_of(armature)
    scene.frame_set(scene.frame_current if frame is None else frame)


def fit_timeline(armature: bpy.types.Object, frames: int) -> None:
    """Make the scene's range this long, and go to its start."""
    scene = scene_of(armature)
    scene.frame_end = scene.frame_start + frames - 1
    scene.frame_set(scene.frame_start)

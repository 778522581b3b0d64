"""Brings another file's data into the open one for a while."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy

from ....runtime.errors import AimstrideError
from ..quiet import quietly
from ..rig.pruning import runs_python

_SCENE_SETTINGS = ("frame_start", "frame_end", "frame_current")
_RENDER_SETTINGS = ("fps", "fps_base", "engine")


def append_scenes(path: Path, old: set[Any]) -> list[Any]:
    """Appends a .blend's scenes and actions, and gives the scenes."""
    try:
        with quietly(), bpy.data.libraries.load(str(path.absolute())) as (held, wanted):  # type: ignore[attr-defined, func-returns-value]
            wanted.scenes, wanted.actions = list(held.scenes), list(held.actions)
    except (OSError, RuntimeError, ValueError):
        raise AimstrideError(
            "cannot be opened: it is cut short, damaged, from a newer Blender, or the open file itself."
        ) from None
    for block in all_blocks() - old:
        # Once appended, its Python drivers would run with the trust of the open file.
        data: Any = getattr(block, "animation_data", None)
        for curve in list(data.drivers) if data else ():
            if runs_python(curve.driver):
                data.drivers.remove(curve)
    return list(filter(None, wanted.scenes))


def all_blocks() -> set[Any]:
    kinds = [each.identifier for each in bpy.data.bl_rna.properties if each.type == "COLLECTION"]
    return {block for kind in kinds for block in getattr(bpy.data, kind)}


@contextmanager
def borrowing() -> Iterator[set[Any]]:
    """Importers only work in the current scene. Yields the set of data to keep, and removes all other."""
    context: Any = bpy.context
    scene, objects = context.scene, context.view_layer.objects
    holders = ((scene, _SCENE_SETTINGS), (scene.render, _RENDER_SETTINGS))
    settings = [(holder, name, getattr(holder, name)) for holder, names in holders for name in names]
    active, selected = objects.active, list(objects.selected)
    mode = active.mode if active else "OBJECT"
    old = all_blocks()
    try:
        if mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        yield old
    finally:
        if objects.active and objects.active.mode != "OBJECT":  # an importer failed halfway
            bpy.ops.object.mode_set(mode="OBJECT")
        new = all_blocks() - old
        bpy.data.batch_remove([block for block in new if not isinstance(block, bpy.types.Key)])
        for holder, name, value in settings:
            if getattr(holder, name) != value:
                setattr(holder, name, value)
        for each in selected:
            each.select_set(True)
        objects.active = active
        if mode != "OBJECT":
            bpy.ops.object.mode_set(mode=mode)  # type: ignore[arg-type]

"""Keeps each rig's recipe on its armature object, so that it is saved with the .blend."""

from typing import Any

import bpy

from ...runtime.formats.recipe import FORMAT, Recipe
from ...runtime.formats.tables import from_table, take_version
from ...runtime.sim.movement_settings import MovementSettings
from .properties import GroupMaker, props, read_group, write_group

_PROPERTY = "aimstride"
_registered: list[type] = []
_edits = 0


def stored(armature: bpy.types.Object) -> Any:
    """The live property group, for panels to draw."""
    return getattr(armature, _PROPERTY)


def read_recipe(armature: bpy.types.Object) -> Recipe:
    group, source = stored(armature), f'the Aimstride settings of "{armature.name}"'
    take_version({"format": group.format}, source, FORMAT)
    return from_table(Recipe, read_group(group), source)


def write_recipe(armature: bpy.types.Object, recipe: Recipe) -> None:
    write_group(stored(armature), recipe)
    note_edit(stored(armature))


def edit_count() -> int:
    """Rises with every change to any rig's settings, so that a preview can tell cheaply when to read them again."""
    return _edits


def note_edit(group: Any, _context: object = None) -> None:
    global _edits
    _edits += 1
    root = stored(group.id_data)
    root.format = max(root.format, FORMAT)


def _start_from_preset(group: Any, name: str) -> None:
    """Otherwise a ticked acceleration would start at its least, 0.01."""
    if group.settings_class is MovementSettings:
        setattr(group, name, getattr(MovementSettings(group.preset).for_leg(), name))


def register() -> None:
    maker = GroupMaker(note_edit, _start_from_preset)
    root = maker.group(Recipe(), "recipe", format=props.IntProperty(default=1, options={"HIDDEN"}))
    for cls in maker.classes:
        bpy.utils.register_class(cls)
        _registered.append(cls)
    setattr(bpy.types.Object, _PROPERTY, props.PointerProperty(type=root, override={"LIBRARY_OVERRIDABLE"}))


def unregister() -> None:
    delattr(bpy.types.Object, _PROPERTY)
    while _registered:
        bpy.utils.unregister_class(_registered.pop())

"""Keeps each rig's recipe on its armature object, so that it is saved with the .blend."""

from contextlib import suppress
from typing import Any

import bpy

from ....runtime.errors import AimstrideError
from ....runtime.formats.tables import from_table, take_version
from ....runtime.sim.movement.settings import MovementSettings
from ...offline.recipe import FORMAT, Recipe
from .aim import aim_actions, upgrade_source
from .properties import GroupMaker, OwnWrites, props, read_group, write_group
from .recipe_links import AIMSTRIDE_PG_link, link_key, naming_fields, relink, renamed

_PROPERTY = "aimstride"
_OLD_CROUCH_DEPTH = 0.36
_SUBSCRIBER = object()
_edits = 0
_own_writes = OwnWrites()


def stored(armature: bpy.types.Object) -> Any:
    """The live property group, for panels to draw."""
    return getattr(armature, _PROPERTY)


def highlighted_row(group: Any, field: str) -> Any:
    """The highlighted row of a list among the settings, or None."""
    rows, index = getattr(group, field), getattr(group, f"{field}_index")
    return rows[index] if 0 <= index < len(rows) else None


def read_recipe(armature: bpy.types.Object) -> Recipe:
    group, source = stored(armature), f'the Aimstride settings of "{armature.name}"'
    take_version({"format": group.format}, source, FORMAT)
    follow_renames(armature)
    return from_table(Recipe, read_group(group), source)


def write_recipe(armature: bpy.types.Object, recipe: Recipe) -> None:
    with _own_writes:
        write_group(stored(armature), recipe)
        relink(armature, stored(armature))
    note_edit(stored(armature))


def follow_renames(armature: bpy.types.Object, chosen: tuple[Any, str] | None = None) -> None:
    """Give the settings the present names of what they refer to. The `chosen` field was just set, so is right."""
    if _own_writes.depth or not armature.is_property_set(_PROPERTY):
        return
    root = stored(armature)
    # Blender refuses writes while it draws. A rename in the window is followed before that.
    with _own_writes, suppress(AttributeError):
        if names := renamed(armature, root.links):
            for row in root.aim:
                if (row, "action") != chosen and (name := names.get(link_key("action", row.action))):
                    _keep_poses(row, name)
            for group, attribute, picks in naming_fields(root):
                if (group, attribute) != chosen and (name := names.get(link_key(picks, getattr(group, attribute)))):
                    setattr(group, attribute, name)
            note_edit(root)
        relink(armature, root)


def _keep_poses(row: Any, new_name: str) -> None:
    """Keep an aim set's pose names when its base action is renamed, since an engine may know them."""
    if not row.prefix and any(aim_actions(row.action)):
        row.prefix = row.action
    elif row.prefix == new_name:
        row.prefix = ""


def edit_count() -> int:
    """A count of the changes to any rig's settings, so that a reader can tell cheaply when to read again."""
    return _edits


def note_edit(group: Any, _context: object = None) -> None:
    global _edits
    _edits += 1
    root = stored(group.id_data)
    _keep_old_crouch(root)
    root.format, root.deep_crouch = max(root.format, FORMAT), True


def _keep_old_crouch(root: Any) -> None:
    """A file from 0.1.0 keeps the crouch depth that was then the default, which its crouched clips were made with."""
    if root.is_property_set("format") and not root.deep_crouch:
        root.deep_crouch = True
        if not root.blockout.is_property_set("crouch_depth"):
            root.blockout.crouch_depth = _OLD_CROUCH_DEPTH


def _start_from_preset(group: Any, name: str) -> None:
    """Give a newly ticked value the preset's, or an acceleration would start at its least, 0.01."""
    if group.settings_class is MovementSettings:
        setattr(group, name, getattr(MovementSettings(group.preset).for_leg(), name))


def _picked(group: Any, name: str) -> None:
    follow_renames(group.id_data, (group, name))


def _rigs() -> list[bpy.types.Object]:
    return [each for each in bpy.data.objects if each.type == "ARMATURE" and each.is_property_set(_PROPERTY)]


def _follow_all(*_: object) -> None:
    for armature in _rigs():
        follow_renames(armature)


def _opened(*_: object) -> None:
    """Link the settings of a file from 0.1.0, which has names alone."""
    register()
    for armature in _rigs():
        with suppress(AimstrideError):  # the job that needs these settings says what is wrong
            _keep_old_crouch(stored(armature))
            for settings in read_recipe(armature).aim.values():
                upgrade_source(armature, settings)


def register() -> None:
    """Subscribe to renames. Blender drops the subscription when it opens a file."""
    bus: Any = bpy.msgbus
    bus.clear_by_owner(_SUBSCRIBER)
    for kind in (bpy.types.Action, bpy.types.Object, bpy.types.Bone, bpy.types.PoseBone):
        bus.subscribe_rna(key=(kind, "name"), owner=_SUBSCRIBER, args=(), notify=_follow_all)


def unregister() -> None:
    bpy.msgbus.clear_by_owner(_SUBSCRIBER)


_maker = GroupMaker(note_edit, _start_from_preset, _picked)
_root = _maker.group(
    Recipe(),
    "recipe",
    format=props.IntProperty(default=1, options={"HIDDEN"}),
    deep_crouch=props.BoolProperty(options={"HIDDEN"}),
    links=props.CollectionProperty(type=AIMSTRIDE_PG_link, override={"LIBRARY_OVERRIDABLE", "USE_INSERTION"}),
)
CLASSES = tuple(_maker.classes)
PROPERTIES = {f"Object.{_PROPERTY}": props.PointerProperty(type=_root, override={"LIBRARY_OVERRIDABLE"})}
HANDLERS = (("load_post", _opened), ("save_pre", _follow_all))

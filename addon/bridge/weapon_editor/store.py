"""Keeps the weapon that is being edited on its rig, so that edits are saved with the .blend and can be undone."""

import hashlib
from collections.abc import Callable
from typing import Any

import bpy

from ....runtime.errors import AimstrideError
from ....runtime.formats.tables import from_table, take_version
from ....runtime.formats.weapon import FORMAT
from ....runtime.weapons.settings import Weapon
from ...offline.weapon_editing.firing_range import Drill
from ..actions.curves import assigned
from ..stored.properties import GroupMaker, props, read_group, write_group
from .curves import read_curves, write_curves

RIG = "aimstride_rig"  # on each of the editor's objects: the armature that it belongs to
EDITOR = "aimstride_weapon"  # the armature's property


def editor_of(armature: bpy.types.Object) -> Any:
    """The live property group: `source`, `weapon`, `drill`, `distance`, and the objects `curves` and `wall`."""
    return getattr(armature, EDITOR)


def is_editing(armature: bpy.types.Object, source: str) -> bool:
    editor = getattr(armature, EDITOR, None)
    return editor is not None and editor.curves is not None and editor.source == source


def read_edited(armature: bpy.types.Object) -> Weapon:
    editor, source = editor_of(armature), "the edited weapon"
    take_version({"format": editor.format}, source, FORMAT)
    table = read_group(editor.weapon)
    table["recoil"] |= read_curves(editor.curves)
    return from_table(Weapon, table, source)


def write_edited(armature: bpy.types.Object, weapon: Weapon) -> None:
    editor = editor_of(armature)
    editor.format = FORMAT
    write_group(editor.weapon, weapon)
    write_curves(editor.curves, weapon.recoil)


def mark_saved(armature: bpy.types.Object) -> None:
    """Note that the weapon, as the editor has it, is what its preset or file holds."""
    editor_of(armature).saved = _digest(armature)


def has_unsaved_edits(armature: bpy.types.Object) -> bool:
    return editor_of(armature).curves is not None and editor_of(armature).saved != _digest(armature)


def _digest(armature: bpy.types.Object) -> str:
    try:
        return hashlib.sha256(repr(read_edited(armature)).encode()).hexdigest()[:16]
    except AimstrideError:
        return "unusable"


def read_drill(armature: bpy.types.Object) -> Drill:
    return from_table(Drill, read_group(editor_of(armature).drill), "the test spray")


def new_part(armature: bpy.types.Object, name: str, data: Any = None) -> Any:
    """An object of the editor's, in a collection of its own in the rig's scene."""
    part: Any = bpy.data.objects.new(name, data)
    part[RIG] = armature
    show_part(armature, part)
    return part


def show_part(armature: bpy.types.Object, part: Any) -> None:
    """Link a part into the scene again. Deleting it in the viewport only unlinked it."""
    if part.users_scene:
        return
    scene = armature.users_scene[0].collection
    home: Any = next((each for each in scene.children if each.get(RIG) == armature), None)
    if home is None:
        home = bpy.data.collections.new("Aimstride Weapon")
        home[RIG] = armature
        scene.children.link(home)
    home.objects.link(part)


def remove_part(part: Any) -> None:
    """Remove a part with its children, and whatever data only they used."""
    if part is None:
        return
    parts = [part, *(child for child in part.children_recursive if RIG in child)]
    homes = {home for each in parts for home in each.users_collection if RIG in home}
    data = {each.data for each in parts} | {assigned(each) for each in parts}
    materials = {slot.material for each in parts for slot in each.material_slots}
    bpy.data.batch_remove(parts)
    for unused in (data, materials):
        bpy.data.batch_remove([each for each in unused if each is not None and not each.users])
    bpy.data.batch_remove([home for home in homes if not home.objects and not home.children])


def editor_classes(on_edit: Callable[[Any, Any], None]) -> list[type]:
    """The property groups to register, in order. The last is the editor's own."""
    maker = GroupMaker(on_edit)
    properties = {
        "format": props.IntProperty(default=FORMAT, options={"HIDDEN"}),
        "source": props.StringProperty(description="The preset or file that the edits began from"),
        "saved": props.StringProperty(description="A digest of the weapon when it was last loaded or saved"),
        "problem": props.StringProperty(description="Why the weapon, as edited, cannot be used"),
        "weapon": props.PointerProperty(type=maker.group(Weapon(), "weapon")),
        "drill": props.PointerProperty(type=maker.group(Drill(tap=True), "weapon_drill")),
        "curves": props.PointerProperty(type=bpy.types.Object),
        "wall": props.PointerProperty(type=bpy.types.Object),
        "distance": props.FloatProperty(
            name="Distance",
            description="From the character's eye to the wall (m)",
            default=10.0,
            min=1.0,
            max=1000.0,
            soft_max=100.0,
            step=100,
            precision=1,
            options=set(),  # not animatable
            update=on_edit,
        ),
    }
    return [
        *maker.classes,
        type("AIMSTRIDE_PG_weapon_editor", (bpy.types.PropertyGroup,), {"__annotations__": properties}),
    ]

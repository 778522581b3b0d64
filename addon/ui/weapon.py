"""How the weapon fires: its file, the recoil editor, and the wall."""

from typing import Any

import bpy

from ..bridge.stored.recipe import edit_count, stored
from ..bridge.weapon_editor.store import editor_of, has_unsaved_edits, is_editing
from ..operators.weapon_editor import weapon_file
from .cache import Cache
from .choices import shown_name
from .common import draw_menu_button, draw_settings, draw_text, section, settings_section

# The recoil settings that each design reads. The curves and the pattern are edited on the wall and in the graph.
_DESIGN_SETTINGS = {"loop": ("loop_from",), "segments": ("segments", "loop_from", "slowest", "fastest")}


_unsaved: Cache[bool] = Cache()


def is_unsaved(armature: bpy.types.Object) -> bool:
    editor = editor_of(armature)
    version = edit_count(), editor.saved, editor.curves is None
    return _unsaved.get(armature.session_uid, version, lambda: has_unsaved_edits(armature))


def draw_recoil(layout: Any, context: Any, armature: bpy.types.Object) -> None:
    editor, source = editor_of(armature), stored(armature).weapon
    _draw_file(layout, armature)
    if editor.problem:
        box = layout.box()
        box.alert = True
        draw_text(box, editor.problem, "ERROR")
    if is_editing(armature, source):
        _draw_editor(layout, editor)
    else:
        layout.operator("aimstride.edit_weapon", icon="GREASEPENCIL")
    layout.operator("aimstride.import_spray", icon="IMPORT")
    _draw_wall(layout, editor)
    settings_section(layout, "test_spray", "Test Spray", editor.drill)
    _draw_outputs(layout)


def _draw_file(layout: Any, armature: bpy.types.Object) -> None:
    row, (path, is_file) = layout.row(align=True), weapon_file(armature)
    name = shown_name(stored(armature).weapon or "None") + " *" * is_unsaved(armature)
    draw_menu_button(row, "weapon_preset", "preset", text=name, translate=False)
    load = row.operator("aimstride.load_weapon", text="", icon="FILE_FOLDER")
    if is_file:  # so that a file that was retuned elsewhere loads back with two clicks
        load.filepath = path
    row.operator("aimstride.save_weapon", text="", icon="FILE_TICK").filepath = path


def _draw_editor(layout: Any, editor: Any) -> None:
    weapon = editor.weapon
    row = layout.row(align=True)
    row.operator("aimstride.weapon_curves", icon="GRAPH")
    row.operator("aimstride.add_shot", text="", icon="ADD")
    row.operator("aimstride.remove_shot", text="", icon="REMOVE")
    layout.operator("aimstride.close_weapon_editor", text="Close Editor", icon="X")
    design = weapon.recoil.design
    draw_settings(layout, weapon.recoil, ("design", *_DESIGN_SETTINGS.get(design, ()), "recovery_time", "camera_share"))
    if design == "pattern":
        draw_text(layout, "A fixed pattern ignores the camera and bullet curves. Drag its shots.", "INFO")
    if (body := section(layout, "weapon_settings", "More Settings")) is not None:
        sway = ("sway",) if design == "sway" else ()
        names = ("name", "animation_set", "speed", "fire", "ammo", *sway, "spread", "ads", "crouch", "air", "kick")
        draw_settings(body, weapon, names)


def _draw_wall(layout: Any, editor: Any) -> None:
    row = layout.row(align=True)
    if editor.wall is None or not editor.wall.users_collection:
        row.operator("aimstride.weapon_wall", icon="MESH_PLANE")
        return
    row.prop(editor, "distance", text="Wall (m)")
    row.operator("aimstride.view_weapon_wall", text="", icon="HIDE_OFF")
    row.operator("aimstride.remove_weapon_wall", text="", icon="TRASH")


def _draw_outputs(layout: Any) -> None:
    column = layout.column(align=True)
    row = column.row(align=True)
    row.operator("aimstride.bake_fire", text="Bake Shot").shots = 1
    row.operator("aimstride.bake_fire", text="Bake Burst").shots = 3
    column.operator("aimstride.bake_recoil_camera", icon="CAMERA_DATA")
    column.operator("aimstride.spray", icon="EXPORT")

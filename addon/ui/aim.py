"""The rig's aim sets, the highlighted one's settings, and its poses."""

from typing import Any

import bpy
import numpy as np

from ...runtime.errors import AimstrideError
from ..bridge.actions.curves import assigned
from ..bridge.rig.rig import scene_of
from ..bridge.stored.aim import AimRecord, pose_name
from ..bridge.stored.recipe import stored
from ..offline.aiming.layout import pose_codes
from ..operators.aim import active_set
from ..services.aim.store import built_record, is_stale
from .common import big_row, draw_settings, draw_text, section
from .lookups import default_base, fixed_codes, recipe_of

_MOST_BUTTONS = 9  # along a side
_SECTIONS = {
    "Grid": ("yaw_min", "yaw_max", "pitch_min", "pitch_max", "max_error", "engine", "output", "prefix"),
    "Weapon": ("frame", "muzzle_axis", "stance", "hand", "hands"),
    "Body": ("pelvis", "joint_limit", "spine_limit", "shoulder_limit", "limits", "yaw_shares", "pitch_shares"),
    "Turret or Mech": ("chain",),
    "Authored Poses": ("authored", "correct_authored"),
}


def draw_aim(layout: Any, context: Any, armature: bpy.types.Object) -> None:
    group, row = stored(armature), active_set(armature)
    if row is None:
        base = f'"{name}"' if (name := default_base(armature)) else "the rig as it stands"
        draw_text(layout, f"The base pose will be {base}, which should aim straight ahead.")
        big_row(layout).operator("aimstride.aim", icon="MESH_GRID")
        layout.operator("aimstride.aim_add_set", text="Choose Pose and Muzzle First", icon="PREFERENCES")
        return
    _draw_sets(layout, group)
    draw_settings(layout, row, ["action"])
    _draw_picker(layout, row, armature, "muzzle")
    _draw_picker(layout, row, armature, "grip")
    draw_settings(layout, row, ["grid", "prefix"] if row.prefix else ["grid"])  # it names the poses
    if (body := section(layout, "aim_settings", "Settings")) is not None:
        _draw_sections(body, row)
    buttons = big_row(layout)
    buttons.operator("aimstride.aim", text="Build Aim Grid", icon="MESH_GRID").aim_set = row.name
    if len(group.aim) > 1:
        buttons.operator("aimstride.aim", text=f"Build All {len(group.aim)}")
    try:
        if record := built_record(row.prefix or row.action):
            if (settings := recipe_of(armature).aim.get(row.name)) and is_stale(armature, settings):
                draw_text(layout, "Stale: its base pose, muzzle or settings changed. Build it again.", "ERROR")
            _draw_built(layout, armature, record)
    except AimstrideError as error:
        draw_text(layout, str(error), "ERROR")


def _draw_sets(layout: Any, group: Any) -> None:
    line = layout.row()
    line.template_list("AIMSTRIDE_UL_entries", "aim", group, "aim", group, "aim_index", rows=2)
    buttons = line.column(align=True)
    buttons.operator("aimstride.aim_add_set", text="", icon="ADD")
    buttons.operator("aimstride.remove_entry", text="", icon="REMOVE").path = group.path_from_id("aim")


def _draw_sections(layout: Any, row: Any) -> None:
    for title, names in _SECTIONS.items():
        if (body := section(layout, f"aim_{names[0]}", title)) is not None:
            draw_settings(body, row, names)
            if "authored" in names:
                body.operator("aimstride.aim_measure", icon="DRIVER_ROTATIONAL_DIFFERENCE")


def _draw_picker(layout: Any, row: Any, armature: Any, name: str) -> None:
    """One name, with a picker for objects and one for bones."""
    column = layout.column(align=True)
    column.use_property_split, column.use_property_decorate = True, False
    picked, label = getattr(row, name), name.capitalize()
    is_bone = picked in armature.data.bones
    if not is_bone:
        column.prop_search(row, name, scene_of(armature), "objects", text=label, icon="OBJECT_DATA")
    if is_bone or not picked:
        column.prop_search(row, name, armature.data, "bones", text=label if is_bone else "or Bone")


def _draw_built(layout: Any, armature: Any, record: AimRecord) -> None:
    box, columns = layout.box(), len(record.yaws)
    if max(columns, len(record.pitches)) <= _MOST_BUTTONS:
        codes = pose_codes(np.array(record.yaws), np.array(record.pitches))
        table, fixed = box.column(align=True), fixed_codes(armature, record.prefix, codes)
        for start in range(len(codes) - columns, -1, -columns):
            line = table.row(align=True)
            for code in codes[start : start + columns]:
                shown, text = _is_shown(armature, record, code), f"{code}*" if code in fixed else code
                line.operator("aimstride.aim_show_pose", text=text, depress=shown, translate=False).code = code
        table.operator("aimstride.aim_leave_pose", text="Back", icon="LOOP_BACK")
        if fixed:
            draw_text(box, "* Fixed by hand, so a build keeps it")
    if (body := section(box, "aim_figures", record.headline)) is not None:
        for sentence in record.summary:
            draw_text(body, sentence)
        line = body.row(align=True)
        line.operator("aimstride.aim_error_map")
        line.operator("aimstride.aim_sheet")
        body.operator("aimstride.aim_discard_fixes", icon="LOOP_BACK")


def _is_shown(armature: Any, record: AimRecord, code: str) -> bool:
    action = assigned(armature)
    if not action or action.name != pose_name(record.prefix, "" if record.frames else code):
        return False
    return not record.frames or scene_of(armature).frame_current == record.frames.get(code)

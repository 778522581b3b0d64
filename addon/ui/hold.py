"""The Weapon step: the rig's guns, and how the highlighted one is held."""

from typing import Any

import bpy

from ..bridge.stored.recipe import stored
from ..offline.guns.actions import MOVES, POSES
from ..offline.wording import first_few
from ..operators.hold import active_hold, selected_model
from .aim import draw_aim
from .common import Summary, draw_entries, draw_settings, draw_text, section
from .weapon import draw_recoil, is_unsaved


def summary(armature: bpy.types.Object) -> Summary:
    group, button = stored(armature), ("hold", "Add Gun")
    if is_unsaved(armature):
        return Summary("attention", "The recoil has unsaved edits", *button)
    if group.holds:
        return Summary("done", first_few(group.holds.keys(), 2), *button)
    if group.aim:
        return Summary("done", "Aims what the rig holds", *button)
    return Summary("todo", "Drop a gun on the viewport", *button)


def draw(layout: Any, context: Any, armature: bpy.types.Object) -> None:
    group, hold = stored(armature), active_hold(armature)
    if model := selected_model(context, armature):
        layout.operator("aimstride.hold", text=f'Hold "{model}"', icon="OBJECT_DATA").gun = model
    if group.holds:
        line = layout.row()
        line.template_list("AIMSTRIDE_UL_entries", "holds", group, "holds", group, "holds_index", rows=2)
        line.operator("aimstride.hold_remove", text="", icon="REMOVE")
    if hold is not None and (body := section(layout, "hold", "Hold")) is not None:
        _draw_hold(body, hold)
    if (body := section(layout, "aim", "Aim")) is not None:
        draw_aim(body, context, armature)
    if (body := section(layout, "recoil", "Recoil *" if is_unsaved(armature) else "Recoil")) is not None:
        draw_recoil(body, context, armature)
    if (body := section(layout, "arsenal", "Weapons to Export")) is not None:
        draw_text(body, "With none listed, every gun is exported.")
        draw_entries(body, group, "weapons")


def _draw_hold(layout: Any, hold: Any) -> None:
    draw_settings(layout, hold, ("kind", "hand", "weapon"))
    buttons = layout.grid_flow(columns=2, even_columns=True, align=True)
    for key, title in (POSES | MOVES).items():
        buttons.operator("aimstride.hold_show", text=title).action = key
    draw_text(layout, "Drag the gun's empties, and the pose follows.")
    row = layout.row(align=True)
    row.operator("aimstride.hold_pose")
    row.operator("aimstride.hold_pose", text="Discard Edits").discard_edits = True

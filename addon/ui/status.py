"""The top of the tab: which rig, how a long job is going, and what the last job said."""

from typing import Any

import bpy

from ..operators.base import NO_RIG, Status, active_armature, draw_progress
from .common import SidebarPanel, draw_text

_MOST_LINES = 3  # of each sort; the Info editor has them all


class AIMSTRIDE_PT_status(SidebarPanel):
    bl_idname = "AIMSTRIDE_PT_status"
    bl_label = "Aimstride"
    bl_order = 0

    def draw(self, context: bpy.types.Context | None) -> None:
        layout: Any = self.layout
        if active_armature(context or bpy.context) is None:
            draw_text(layout, f"{NO_RIG}. Or try Aimstride on its own mannequin.", "INFO")
        row = layout.row(align=True)
        row.operator("aimstride.add_demo_character", icon="OUTLINER_OB_ARMATURE")
        row.operator("aimstride.demo", text="", icon="PLAY")
        if Status.progress is not None:
            draw_progress(self)
            return
        outcome = Status.outcome
        if outcome.headline:
            draw_text(layout, outcome.headline, "CHECKMARK")
        for lines, icon in ((outcome.failures, "CANCEL"), (outcome.warnings, "ERROR")):
            for line in lines[:_MOST_LINES]:
                draw_text(layout, line, icon)
            if len(lines) > _MOST_LINES:
                draw_text(layout, f"{len(lines) - _MOST_LINES} more in the Info editor", "BLANK1")


CLASSES = (AIMSTRIDE_PT_status,)

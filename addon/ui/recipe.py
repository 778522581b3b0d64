"""The Recipe panel."""

from typing import Any

import bpy

from .common import RigPanel, draw_text


class AIMSTRIDE_PT_recipe(RigPanel):
    bl_idname = "AIMSTRIDE_PT_recipe"
    bl_label = "Recipe"
    bl_order = 90
    bl_options = {"DEFAULT_CLOSED"}

    def draw_rig(self, context: bpy.types.Context, armature: bpy.types.Object) -> None:
        layout: Any = self.layout
        draw_text(layout, "Every setting in this tab, as the file that --recipe takes in a headless run.")
        row = layout.row(align=True)
        row.operator("aimstride.save_recipe", text="Save", icon="FILE_TICK")
        row.operator("aimstride.load_recipe", text="Load", icon="FILE_FOLDER")


CLASSES = (AIMSTRIDE_PT_recipe,)

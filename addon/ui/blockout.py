"""The Blockout panel."""

import bpy

from ..bridge.stored_recipe import stored
from .common import RigPanel, draw_settings


class AIMSTRIDE_PT_blockout(RigPanel):
    bl_idname = "AIMSTRIDE_PT_blockout"
    bl_label = "Blockout"
    bl_parent_id = "AIMSTRIDE_PT_locomotion"
    bl_order = 55

    def draw_rig(self, context: bpy.types.Context, armature: bpy.types.Object) -> None:
        layout, recipe = self.layout, stored(armature)
        assert layout is not None
        draw_settings(layout, recipe.blockout, ("set", "weapon_pose", "follow_cycles", "mirror"))
        for title, group, names in (
            ("More", recipe.blockout, ("ads_pose", "prefix", "crouch_depth", "root_motion")),
            ("The Game's Movement", recipe.movement, None),
        ):
            header, body = layout.panel(f"aimstride_blockout_{title}", default_closed=True)
            header.label(text=title)
            if body is not None:
                draw_settings(body, group, names)
        row = layout.row()
        row.scale_y = 1.3
        row.operator("aimstride.blockout", icon="ARMATURE_DATA")


CLASSES = (AIMSTRIDE_PT_blockout,)

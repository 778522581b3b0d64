"""Placeholder clips, and the game's movement that they are made for, which Play and Check go by too."""

from typing import Any

import bpy

from ...runtime.model.body import REFERENCE_LEG
from ...runtime.sim.movement.settings import MovementSettings
from ..bridge.stored.recipe import stored
from .common import big_row, draw_settings, section
from .found_rig import found_for_drawing


def draw_blockout(layout: Any, context: Any, armature: bpy.types.Object) -> None:
    recipe = stored(armature)
    draw_settings(layout, recipe.blockout, ("set", "weapon_pose", "follow_cycles", "mirror"))
    if (body := section(layout, "blockout_More", "More")) is not None:
        draw_settings(body, recipe.blockout, ("ads_pose", "prefix", "crouch_depth", "root_motion"))
    draw_movement_section(layout, armature, "blockout")
    big_row(layout).operator("aimstride.blockout", icon="ARMATURE_DATA")
    layout.operator("aimstride.blockout_regenerate", icon="FILE_REFRESH")


def draw_movement(layout: Any, armature: bpy.types.Object) -> None:
    """A value that is not ticked shows the preset's."""
    group, found = stored(armature).movement, found_for_drawing(armature)
    preset = MovementSettings(group.preset).for_leg((found and found.leg_length) or REFERENCE_LEG)
    draw_settings(layout, group, automatic=vars(preset))


def draw_movement_section(layout: Any, armature: bpy.types.Object, panel: str) -> None:
    if (body := section(layout, f"{panel}_movement", "The Game's Movement")) is not None:
        draw_movement(body, armature)

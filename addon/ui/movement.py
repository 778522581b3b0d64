"""The game's movement, which Blockout, Preview and Check all go by."""

from typing import Any

import bpy

from ...runtime.model.body import REFERENCE_LEG
from ...runtime.sim.movement.settings import MovementSettings
from ..bridge.stored.recipe import stored
from .common import draw_settings, section
from .found_rig import found_for_drawing


def draw_movement(layout: Any, armature: bpy.types.Object) -> None:
    """A value that is not ticked shows the preset's."""
    group, found = stored(armature).movement, found_for_drawing(armature)
    preset = MovementSettings(group.preset).for_leg((found and found.leg_length) or REFERENCE_LEG)
    draw_settings(layout, group, automatic=vars(preset))


def draw_movement_section(layout: Any, armature: bpy.types.Object, panel: str) -> None:
    if (body := section(layout, f"{panel}_movement", "The Game's Movement")) is not None:
        draw_movement(body, armature)

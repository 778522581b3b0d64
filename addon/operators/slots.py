"""Corrects the slot table."""

from typing import Any

import bpy

from ...runtime.errors import AimstrideError, did_you_mean
from ...runtime.model.animation_set import DEFAULT_SET
from ...runtime.model.slots import ALL_SLOTS
from ..services.bake import listed_clips
from ..services.slots import choose_slot
from .bake import named_clip
from .base import Result, RigJob, RigOperator, active_armature, enum_items

AUTOMATIC, EMPTY = "(automatic)", "(empty)"


def _choices(_operator: object, context: Any) -> list[tuple[str, str, str]]:
    armature = active_armature(context or bpy.context)
    names = [action.name for action in listed_clips(armature)] if armature else []
    return enum_items(AUTOMATIC, EMPTY, *names)


class AIMSTRIDE_OT_choose_slot(RigOperator):
    """Choose the clip that plays in this slot"""

    bl_label = "Choose Clip"
    bl_options = {"UNDO", "INTERNAL"}
    bl_property = "clip"

    set_name: bpy.props.StringProperty(name="Set", default=DEFAULT_SET)
    slot: bpy.props.StringProperty(name="Slot")
    clip: bpy.props.EnumProperty(name="Clip", items=_choices)

    def invoke(self, context: Any, event: bpy.types.Event | None) -> Result:
        context.window_manager.invoke_search_popup(self)
        return {"INTERFACE"}

    def run(self, job: RigJob) -> None:
        if self.slot not in ALL_SLOTS:
            raise AimstrideError(f'"{self.slot}" is not a slot.{did_you_mean(self.slot, ALL_SLOTS)}')
        special = {AUTOMATIC: None, EMPTY: ""}
        clip = special[self.clip] if self.clip in special else named_clip(job.armature, self.clip).name
        choose_slot(job.armature, job.recipe, self.set_name, self.slot, clip)

"""The Add Demo Character button."""

import bpy

from ...runtime.errors import AimstrideError
from ..preview import running
from ..services.demo_character import add_demo_character
from ..services.outcome import Outcome
from .base import Result, refuse, tell


class AIMSTRIDE_OT_add_demo_character(bpy.types.Operator):
    """Add a skinned mannequin with a rifle, a pistol, idles and a jog, to try everything on"""

    bl_idname = "aimstride.add_demo_character"
    bl_label = "Add Demo Character"
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context | None) -> bool:
        if running.current is not None:
            cls.poll_message_set("Stop the preview first (Esc)")
        return running.current is None

    def execute(self, context: bpy.types.Context | None) -> Result:
        try:
            armature = add_demo_character()
        except AimstrideError as error:
            return refuse(self, error)
        return tell(self, Outcome(f'Added "{armature.name}"'))


CLASSES = (AIMSTRIDE_OT_add_demo_character,)

"""Adds the mannequin to the open scene, alone or with the whole job done on it."""

import bpy

from ..preview.framing import frame_rig
from ..services.demo import run_demo
from ..services.demo_character import add_demo_character
from ..services.outcome import Outcome
from ..services.work import Work
from .base import WorkOperator


class AIMSTRIDE_OT_add_demo_character(WorkOperator):
    """Add a skinned mannequin with a rifle, a pistol, idles and a jog, to try everything on"""

    bl_label = "Add Demo Character"

    def start(self, context: bpy.types.Context) -> Outcome:
        armature = add_demo_character()
        frame_rig(context.area, armature)
        return Outcome(f'Added "{armature.name}"')


class AIMSTRIDE_OT_demo(WorkOperator):
    """Add the mannequin, give it every clip and aim pose, and record it running a course"""

    bl_label = "Run Demo"

    def start(self, context: bpy.types.Context) -> Work[Outcome]:
        return (yield from run_demo())[1]

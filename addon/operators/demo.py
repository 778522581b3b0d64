"""The whole job on the mannequin, in the open scene."""

import bpy

from ..services.demo import run_demo
from ..services.outcome import Outcome
from ..services.work import Work
from .base import WorkOperator


class AIMSTRIDE_OT_demo(WorkOperator):
    """Add the mannequin, give it every clip and aim pose, and record it running a course"""

    bl_idname = "aimstride.demo"
    bl_label = "Run Demo"

    def start(self, context: bpy.types.Context) -> Work[Outcome]:
        return (yield from run_demo())[1]


CLASSES = (AIMSTRIDE_OT_demo,)

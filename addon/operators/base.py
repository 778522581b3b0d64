"""What all operators share: finding the rig, showing progress, and turning errors into reports."""

from typing import Literal

import bpy

from ...runtime.formats.recipe import Recipe
from ..services.outcome import Outcome
from ..services.work import Work

Result = set[Literal["RUNNING_MODAL", "CANCELLED", "FINISHED", "PASS_THROUGH", "INTERFACE"]]


class RigOperator(bpy.types.Operator):
    """Subclasses write `run`, and may write `obstacle`."""

    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def obstacle(cls, armature: bpy.types.Object) -> str:
        """Why the button is disabled, or nothing. This runs on every redraw, so keep it cheap."""
        return ""

    def run(self, context: bpy.types.Context, armature: bpy.types.Object, recipe: Recipe) -> Outcome | Work[Outcome]:
        """Do the job. A generator gets a progress bar and can be cancelled."""
        raise NotImplementedError

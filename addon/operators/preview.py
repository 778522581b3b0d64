"""Starts and stops the preview."""

from typing import Any

import bpy

from ...runtime.errors import AimstrideError
from ..bridge.rig.rig import open_rig
from ..bridge.stored.recipe import read_recipe
from ..preview import keys, running
from ..preview.session import INTERRUPTIONS, Session, stop_preview
from ..preview.viewport import Viewport
from ..services.outcome import Outcome
from .base import Result, RigOperator, active_armature, redraw, refuse, tell
from .shown_pose import leave_pose

_FRAME_SECONDS = 1 / 120


class AIMSTRIDE_OT_preview(RigOperator):
    """Play this rig in the viewport. Esc stops, and leaves the file as it was"""

    bl_label = "Preview"
    bl_options = {"REGISTER"}

    follow_target: bpy.props.BoolProperty(
        name="Follow Target", description="Keep the cursor, and aim at a target that you drag", options={"SKIP_SAVE"}
    )

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        if properties.follow_target:
            return "Drag a target, and the character follows it. The sidebar stays live. Esc stops"
        return "Play with the mouse and keyboard. Esc stops, and leaves the file as it was"

    def execute(self, context: bpy.types.Context | None) -> Result:
        return self.invoke(context, None)

    def invoke(self, context: Any, event: bpy.types.Event | None) -> Result:
        armature = active_armature(context)
        try:
            if armature is None or context.area is None or context.area.type != "VIEW_3D":
                raise AimstrideError("The preview needs a 3D viewport. Without one, use Simulate Scenario.")
            leave_pose(armature)
            recipe = read_recipe(armature)
            self._session = Session(open_rig(armature, recipe.rig), recipe)
        except AimstrideError as error:
            return refuse(self, error)
        try:
            self._viewport = Viewport(context, self._session, aiming=not self.follow_target)
        except BaseException:
            self._session.stop()
            raise
        self._session.on_stop = self._viewport.close
        tell(self, Outcome(warnings=[*self._session.warnings, *self._session.controller.pack.notes()]))
        self._timer = context.window_manager.event_timer_add(_FRAME_SECONDS, window=context.window)
        context.window_manager.modal_handler_add(self)
        redraw(context)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> Result:
        try:
            if running.current is not self._session or not self._viewport.alive or event.type == "ESC":
                self.cancel(context)
                return {"FINISHED"}
            if event.type == "TIMER":
                self._viewport.update()
                return {"PASS_THROUGH"}
            return {"RUNNING_MODAL"} if self._viewport.handle(event) else {"PASS_THROUGH"}
        except BaseException as error:
            self.cancel(context)
            if isinstance(error, ReferenceError):
                error = AimstrideError("The preview stopped, because its rig was deleted.")
            if isinstance(error, AimstrideError):
                return refuse(self, error)
            raise

    def cancel(self, context: Any) -> None:
        self._session.stop()
        if self._timer is not None:
            context.window_manager.event_timer_remove(self._timer)
            self._timer = None
        redraw(context)


class AIMSTRIDE_OT_stop_preview(bpy.types.Operator):
    """Stop the preview, and put the rig back as it was"""

    bl_label = "Stop"

    def execute(self, context: bpy.types.Context | None) -> Result:
        stop_preview()
        return {"FINISHED"}


class AIMSTRIDE_OT_preview_key(bpy.types.Operator):
    """A key of the Aimstride preview. It does nothing while no preview runs"""

    bl_label = "Aimstride Preview Key"
    bl_options = {"INTERNAL"}

    action: bpy.props.StringProperty(name="Action")

    @classmethod
    def poll(cls, context: bpy.types.Context | None) -> bool:
        return False  # it only holds a binding; the preview reads the key itself


HANDLERS = INTERRUPTIONS
register = keys.register


def unregister() -> None:
    stop_preview()
    keys.unregister()

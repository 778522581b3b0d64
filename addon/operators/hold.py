"""Adds and removes guns, and has the pose follow a gun's points as they are dragged."""

from pathlib import Path
from typing import Any

import bpy

from ...runtime.errors import AimstrideError
from ..bridge.guns.objects import has_moved
from ..bridge.guns.shape import is_seen
from ..bridge.held_weapon import HELD_IN
from ..bridge.importing.suffixes import GUN_SUFFIXES
from ..bridge.rig.rig import open_rig
from ..bridge.stored.recipe import highlighted_row, read_recipe, stored
from ..preview import running
from ..services.hold.add import add_hold, remove_hold
from ..services.hold.pose import pose_body, show_hold
from ..services.outcome import Outcome
from ..services.work import Work, finish
from .bake import follow_playing
from .base import ONCE, JobStatus, Result, RigJob, RigOperator, browse, file_filter

_SETTLE_SECONDS = 0.15  # between looks at whether a drag has ended
_dragged: set[str] = set()  # the names of guns


class AIMSTRIDE_OT_hold(RigOperator):
    """Put a gun in the character's hands, with poses for aiming it and moves for reloading and changing it"""

    bl_label = "Hold Gun"

    filepath: bpy.props.StringProperty(name="Model", subtype="FILE_PATH", options=ONCE)
    gun: bpy.props.StringProperty(name="Object", description="Instead of a file", options=ONCE)
    name: bpy.props.StringProperty(name="Name", description="If not the model's", options={"SKIP_SAVE"})
    directory: bpy.props.StringProperty(subtype="DIR_PATH", options=ONCE)
    files: bpy.props.CollectionProperty(type=bpy.types.OperatorFileListElement, options=ONCE)
    filter_glob: file_filter(GUN_SUFFIXES)

    def invoke(self, context: Any, event: Any) -> Result:
        return super().invoke(context, event) if self.gun or self.filepath or self.files else browse(self, context)

    def run(self, job: RigJob) -> Work[Outcome]:
        chosen = [Path(bpy.path.abspath(self.directory), each.name) for each in self.files if each.name]
        if not (self.gun or self.filepath or chosen):
            raise AimstrideError("No gun was chosen. Give a model file, or the name of an object.")
        models: list[Any] = chosen or [self.gun or Path(bpy.path.abspath(self.filepath))]
        name = self.name if len(models) == 1 else ""
        outcome = yield from add_hold(job.rig, job.recipe, models[0], name)
        for model in models[1:]:
            try:
                rig = open_rig(job.armature, job.recipe.rig)
                outcome.absorb((yield from add_hold(rig, read_recipe(job.armature), model)))
            except AimstrideError as error:
                outcome.failures.append(str(error))
        stored(job.armature).holds_index = len(stored(job.armature).holds) - 1
        return outcome


class _HoldOperator(RigOperator):
    """Works on the hold that is highlighted in the panel."""

    @classmethod
    def obstacle(cls, armature: bpy.types.Object) -> str:
        return "" if active_hold(armature) else "Give the rig a gun first"


class AIMSTRIDE_OT_hold_pose(_HoldOperator):
    """Pose the body again, on the gun and its points as they are now"""

    bl_label = "Pose Again"

    discard_edits: bpy.props.BoolProperty(name="Discard Edits", options={"SKIP_SAVE"})

    def run(self, job: RigJob) -> Work[Outcome]:
        return pose_body(job.rig, job.recipe, active_hold(job.armature).name, None, not self.discard_edits)


class AIMSTRIDE_OT_hold_show(_HoldOperator):
    """Put the rig in this pose or move, to look at it or edit it"""

    bl_label = "Show"

    action: bpy.props.StringProperty(default="hip", options=ONCE)

    def run(self, job: RigJob) -> None:
        show_hold(job.rig, job.recipe, active_hold(job.armature).name, self.action)
        follow_playing(job.armature)


class AIMSTRIDE_OT_hold_remove(_HoldOperator):
    """Take this gun away, with its aim sets and the actions that you did not edit"""

    bl_label = "Remove Hold"

    def run(self, job: RigJob) -> Outcome:
        outcome = remove_hold(job.rig, job.recipe, active_hold(job.armature).name)
        stored(job.armature).holds_index = 0
        return outcome


def active_hold(armature: bpy.types.Object) -> Any:
    return highlighted_row(stored(armature), "holds")


def selected_model(context: Any, armature: bpy.types.Object) -> str:
    """The name of a selected object that could be a gun, or nothing."""
    others = (each for each in context.selected_objects if each != armature and each.find_armature() != armature)
    models = [each for each in others if any(map(is_seen, (each, *each.children_recursive))) and not _gun_of(each)]
    return next((each.name for each in models if each.parent not in models), "")


def _gun_of(thing: Any) -> Any:
    while thing is not None and HELD_IN not in thing:
        thing = thing.parent
    return thing


def _note_drags(_scene: Any, depsgraph: Any) -> None:
    if running.current is not None or bpy.app.background:
        return
    moved = (each.id.original for each in depsgraph.updates if each.is_updated_transform)
    guns = {gun for each in moved if isinstance(each, bpy.types.Object) and (gun := _gun_of(each))}
    _dragged.update(gun.name for gun in guns if has_moved(gun))
    if _dragged and not bpy.app.timers.is_registered(follow_drags):
        bpy.app.timers.register(follow_drags, first_interval=_SETTLE_SECONDS)


def follow_drags() -> float | None:
    """Poses the body again once the drag is over. It adds no undo step, so one undo takes back both."""
    manager: Any = bpy.context.window_manager
    dragging = any(each.bl_idname.startswith("TRANSFORM") for at in manager.windows for each in at.modal_operators)
    if dragging or JobStatus.progress is not None or running.current is not None or bpy.context.mode.startswith("EDIT"):
        return _SETTLE_SECONDS
    while _dragged:
        gun = bpy.data.objects.get(_dragged.pop())
        if gun is None or gun.parent is None or gun.parent.type != "ARMATURE" or not has_moved(gun):
            continue
        try:
            recipe = read_recipe(gun.parent)
            for name in (name for name, each in recipe.holds.items() if each.gun == gun.name):
                JobStatus.outcome = finish(pose_body(open_rig(gun.parent, recipe.rig), recipe, name))
        except AimstrideError as error:
            JobStatus.outcome = Outcome(failures=[str(error)])
    return None


def unregister() -> None:
    if bpy.app.timers.is_registered(follow_drags):
        bpy.app.timers.unregister(follow_drags)


HANDLERS = (("depsgraph_update_post", _note_drags),)

"""Bake, and the buttons of the clip table."""

from dataclasses import replace
from typing import Any, get_args

import bpy

from ...runtime.errors import AimstrideError
from ...runtime.model.animation_set import DEFAULT_SET
from ..bridge.actions.curves import assigned, clip_range, rig_actions
from ..bridge.actions.names import find_action
from ..bridge.blend import show_frame
from ..bridge.held_weapon import show_weapon
from ..bridge.reading.live_pose import switch_action
from ..bridge.rig.rig import scene_of
from ..bridge.stored.bake import peek_bake_record
from ..bridge.stored.recipe import read_recipe
from ..offline.bake.settings import ClipSettings, KindChoice
from ..preview import running
from ..preview.framing import frame_rig
from ..services.bake import bake_clips, listed_clips
from ..services.outcome import Outcome
from ..services.slots import recorded_slots
from ..services.work import Work
from .base import ONCE, JobStatus, RigJob, RigOperator
from .shown_pose import leave_pose


def is_ticked(action: Any) -> bool:
    return bool(action.aimstride_ticked)


def highlighted(armature: Any) -> bpy.types.Action | None:
    """The clip table's active row. It may be another rig's action."""
    index = armature.aimstride_clip
    return bpy.data.actions[index] if 0 <= index < len(bpy.data.actions) else None


def named_clip(armature: bpy.types.Object, name: str) -> bpy.types.Action:
    """By default the table's highlighted clip, or else the one that the rig plays."""
    if name:
        return find_action(armature, name)
    actions, playing = listed_clips(armature), assigned(armature)
    for action in (highlighted(armature), playing):
        if action is not None and action in actions:
            return action
    raise AimstrideError("No clip is highlighted. Click one in the table.")


def bake_stamp() -> object:
    """Changes when a clip is added, removed, renamed or baked from other keys."""
    return [(action.name, record.inputs) for action in bpy.data.actions if (record := peek_bake_record(action))]


def show_clip(armature: bpy.types.Object, action: bpy.types.Action) -> None:
    """Put the rig on the clip's first frame, with its set's gun. The timeline then plays only that clip."""
    recipe = read_recipe(armature)
    leave_pose(armature)
    switch_action(armature, action)
    owners = [hold.set for hold in recipe.holds.values() if action.name in hold.actions.values()]
    owners += [name for name, slots in recorded_slots(armature, recipe).items() if action.name in slots.values()]
    show_weapon(armature, next(iter(owners), DEFAULT_SET))
    show_frame(armature, loop_clip(armature, action))


def loop_clip(armature: bpy.types.Object, action: bpy.types.Action) -> int:
    """Set the preview range to the clip, and return its first frame."""
    scene, (first, last) = scene_of(armature), clip_range(action, armature)
    scene.use_preview_range = True
    scene.frame_preview_start, scene.frame_preview_end = round(first), round(last)
    return round(first)


def follow_playing(armature: bpy.types.Object) -> None:
    """After a job gave the rig another action, keep the preview range of an earlier clip from cutting it short."""
    if scene_of(armature).use_preview_range and (action := assigned(armature)):
        loop_clip(armature, action)


def _clicked(armature: Any, context: Any) -> None:
    action = highlighted(armature)
    if action is None or running.current is not None or armature.mode == "EDIT" or not rig_actions(armature, [action]):
        return
    try:
        show_clip(armature, action)
    except AimstrideError as error:
        JobStatus.outcome = Outcome(failures=[str(error)])
    else:
        frame_rig(context.area, armature, only_if_hidden=True)


class ClipOperator(RigOperator):
    clip: bpy.props.StringProperty(name="Clip", description="The action's name", options=ONCE)

    @classmethod
    def obstacle(cls, armature: bpy.types.Object) -> str:
        return "" if bpy.data.actions else "The file has no actions. Import some clips first"


class AIMSTRIDE_OT_bake(ClipOperator):
    """Write distance curves and foot markers on clips. Their own keys are not touched"""

    bl_label = "Bake"
    bl_options = {"UNDO"}

    _WHICH = (
        ("TICKED", "Ticked", "Write distance curves and foot markers on the ticked clips"),
        ("STALE", "Stale", "Bake only the clips that are new, or were edited since their bake"),
        ("ALL", "All", "Bake every clip, ticked or not"),
        ("ONE", "One", "Bake the highlighted clip alone"),
    )
    which: bpy.props.EnumProperty(name="Clips", items=_WHICH, options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return next(text for key, _, text in cls._WHICH if key == properties.which)

    def run(self, job: RigJob) -> Work[Outcome]:
        actions = listed_clips(job.armature)
        if self.clip or self.which == "ONE":
            actions = [named_clip(job.armature, self.clip)]
        elif self.which == "TICKED" and actions:
            actions = list(filter(is_ticked, actions))
            if not actions:
                raise AimstrideError("No clip is ticked. Tick some in the table, or bake all.")
        return bake_clips(job.rig, job.recipe, actions, only_stale=self.which == "STALE")


class AIMSTRIDE_OT_tick_clips(ClipOperator):
    """Tick every clip, or none if all are ticked"""

    bl_label = "Tick All or None"
    bl_options = {"UNDO", "INTERNAL"}

    def run(self, job: RigJob) -> None:
        actions: list[Any] = listed_clips(job.armature)
        ticked = not all(map(is_ticked, actions))
        for action in actions:
            action.aimstride_ticked = ticked


class AIMSTRIDE_OT_show_clip(ClipOperator):
    """Put this clip on the rig, and bring the rig into view"""

    bl_label = "Show Clip"
    bl_options = {"UNDO", "INTERNAL"}

    def run(self, job: RigJob) -> None:
        show_clip(job.armature, named_clip(job.armature, self.clip))
        frame_rig(job.context.area, job.armature)


class AIMSTRIDE_OT_correct_clip(ClipOperator):
    """Overrule what was found about this clip. Its zero point, direction and looping can then be set too"""

    bl_label = "Set Kind"
    bl_options = {"UNDO", "INTERNAL"}

    kind: bpy.props.EnumProperty(
        name="Kind",
        items=[(kind, "Automatic" if kind == "auto" else kind.title(), "") for kind in get_args(KindChoice)],
    )

    def run(self, job: RigJob) -> None:
        name = named_clip(job.armature, self.clip).name
        own = replace(job.recipe.clips.get(name, ClipSettings()), kind=self.kind)
        job.store(clips=job.recipe.clips | {name: own})


class AIMSTRIDE_OT_reset_clip(ClipOperator):
    """Drop your corrections to this clip"""

    bl_label = "Reset Corrections"
    bl_options = {"UNDO", "INTERNAL"}

    def run(self, job: RigJob) -> None:
        name = named_clip(job.armature, self.clip).name
        job.store(clips={key: own for key, own in job.recipe.clips.items() if key != name})


PROPERTIES = {
    "Action.aimstride_ticked": bpy.props.BoolProperty(
        name="Ticked", description="Export this clip, and include it when working on the ticked ones", default=True
    ),
    "Object.aimstride_clip": bpy.props.IntProperty(
        name="Clip",
        description="Click a clip to show it",
        default=-1,
        options=set(),
        override={"LIBRARY_OVERRIDABLE"},
        update=_clicked,
    ),
}

"""Retargets clips again, and shows a clip's source to correct it by."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from ...runtime.errors import AimstrideError
from ..bridge.actions.curves import assigned, clip_range
from ..bridge.importing.suffixes import SUFFIXES
from ..bridge.reading.live_pose import switch_action
from ..bridge.stored.imported_clips import imported_names, retarget_origin
from ..bridge.stored.recipe import write_recipe
from ..offline.mapping.roles import NO_BONE
from ..offline.retarget.settings import corrections_for
from ..services.import_clips import retarget_clips
from ..services.outcome import Outcome
from ..services.retarget.clips import retargeted_actions
from ..services.retarget.comparison import Comparison, compare
from ..services.work import Work
from .bake import highlighted
from .base import ONCE, Result, RigJob, RigOperator, browse, enum_items, file_filter

_GUESS = "(guess)"


class Compared:
    """The source that the viewport and the panel show."""

    current: Comparison | None = None

    @classmethod
    def of(cls, armature: bpy.types.Object | None) -> Comparison | None:
        return cls.current if armature and cls.current and cls.current.rig_uid == armature.session_uid else None


def clip_to_compare(armature: bpy.types.Object) -> bpy.types.Action | None:
    """The retargeted clip that is highlighted in the table, or else playing, or else first."""
    actions = retargeted_actions(armature)
    return next((each for each in (highlighted(armature), assigned(armature), *actions) if each in actions), None)


class AIMSTRIDE_OT_retarget(RigOperator):
    """Retarget again the clips whose corrections have changed. Those that you edited are kept"""

    bl_label = "Retarget"

    clips: bpy.props.StringProperty(name="Clips", description="A clip file or a folder to import first", options=ONCE)

    def run(self, job: RigJob) -> Work[Outcome]:
        source = Path(bpy.path.abspath(self.clips)) if self.clips else None
        return retarget_clips(job.rig, job.recipe, source)


class AIMSTRIDE_OT_show_source(RigOperator):
    """Play a retargeted clip with its source beside it, and list both bone maps"""

    bl_label = "Show Source"
    bl_options = {"UNDO", "INTERNAL"}

    filepath: bpy.props.StringProperty(subtype="FILE_PATH", options={"SKIP_SAVE"})
    browse: bpy.props.BoolProperty(options=ONCE)
    filter_glob: file_filter(SUFFIXES)

    def invoke(self, context: Any, event: Any) -> Result:
        return browse(self, context) if self.browse else self.execute(context)

    def run(self, job: RigJob) -> None:
        action = None if self.filepath else clip_to_compare(job.armature)
        origin = action and retarget_origin(action)
        if not (origin or self.filepath):
            raise AimstrideError("This rig has no retargeted clip. Import some, or choose a clip file.")
        names = imported_names(action) if action else ()
        number = names.index(action.name) if action and action.name in names else 0
        path = origin.path if origin else Path(bpy.path.abspath(self.filepath))
        shown = compare(job.rig, job.recipe, path, number)
        Compared.current = shown
        own = {shown.skeleton: corrections_for(shown.skeleton, job.recipe.retarget)}  # a row for the panel to edit
        job.store(retarget=job.recipe.retarget | own)
        if action:
            switch_action(job.armature, action)
        scene = job.context.scene
        scene.use_preview_range = True
        last = clip_range(action, job.armature)[1] if action else 1 + (shown.take.frames - 1) / shown.rate
        scene.frame_preview_start, scene.frame_preview_end = 1, round(last)
        if job.context.screen and not job.context.screen.is_animation_playing and not bpy.app.background:
            bpy.ops.screen.animation_play()


class AIMSTRIDE_OT_hide_source(RigOperator):
    """Stop showing the source. Its corrections stay in the recipe"""

    bl_label = "Hide Source"
    bl_options = {"INTERNAL"}

    def run(self, job: RigJob) -> None:
        Compared.current = None
        job.context.scene.use_preview_range = False
        if job.context.screen and job.context.screen.is_animation_playing:
            bpy.ops.screen.animation_cancel(restore_frame=False)


def _source_bones(_operator: Any, _context: Any) -> list[tuple[str, str, str]]:
    names = Compared.current.takes.skeleton.names[1:] if Compared.current else ()
    return enum_items(_GUESS, NO_BONE, *names)


class AIMSTRIDE_OT_choose_source_bone(RigOperator):
    """Choose the source's bone for this role, for every clip of its skeleton"""

    bl_label = "Source Bone"
    bl_options = {"UNDO", "INTERNAL"}
    bl_property = "bone"

    role: bpy.props.StringProperty()
    bone: bpy.props.EnumProperty(items=_source_bones)

    def invoke(self, context: Any, event: Any) -> Result:
        context.window_manager.invoke_search_popup(self)
        return {"RUNNING_MODAL"}

    def run(self, job: RigJob) -> None:
        if (shown := Compared.of(job.armature)) is None:
            raise AimstrideError("No source is shown. Press Show Source first.")
        own = corrections_for(shown.skeleton, job.recipe.retarget)
        # A bone has one role.
        roles = {
            role: bone for role, bone in own.roles.items() if role != self.role and not bone == self.bone != NO_BONE
        }
        roles |= {} if self.bone == _GUESS else {self.role: self.bone}
        changed = replace(job.recipe, retarget=job.recipe.retarget | {shown.skeleton: replace(own, roles=roles)})
        shown.mapped(changed)  # refuses an impossible choice
        write_recipe(job.armature, changed)


def unregister(*_: object) -> None:
    Compared.current = None


HANDLERS = (("load_post", unregister),)

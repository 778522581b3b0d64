"""Retargets clips again, and shows a clip's source to correct it by."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from ...runtime.errors import AimstrideError
from ..bridge.actions.curves import assigned, clip_range
from ..bridge.importing.suffixes import SUFFIXES
from ..bridge.reading.live_pose import switch_action
from ..bridge.rig.rig import open_rig
from ..bridge.stored.imported_clips import imported_names, retarget_origin
from ..bridge.stored.recipe import write_recipe
from ..offline.mapping.roles import NO_BONE
from ..offline.recipe import Recipe
from ..offline.retarget.settings import corrections_for
from ..services.import_clips import retarget_clips
from ..services.outcome import Outcome
from ..services.retarget.clips import retargeted_actions
from ..services.retarget.comparison import Comparison, compare
from ..services.work import Work
from .bake import highlighted
from .base import Result, RigOperator, browse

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

    clips: bpy.props.StringProperty(  # type: ignore[valid-type]
        name="Clips", description="A clip file or a folder to import first", options={"SKIP_SAVE", "HIDDEN"}
    )

    def run(self, context: bpy.types.Context, armature: bpy.types.Object, recipe: Recipe) -> Work[Outcome]:
        source = Path(bpy.path.abspath(self.clips)) if self.clips else None
        return retarget_clips(open_rig(armature, recipe.rig), recipe, source)


class AIMSTRIDE_OT_show_source(RigOperator):
    """Play a retargeted clip with its source beside it, and list both bone maps"""

    bl_label = "Show Source"
    bl_options = {"UNDO", "INTERNAL"}

    filepath: bpy.props.StringProperty(subtype="FILE_PATH", options={"SKIP_SAVE"})  # type: ignore[valid-type]
    browse: bpy.props.BoolProperty(options={"SKIP_SAVE", "HIDDEN"})  # type: ignore[valid-type]
    filter_glob: bpy.props.StringProperty(default=";".join(f"*{each}" for each in SUFFIXES), options={"HIDDEN"})  # type: ignore[valid-type]

    def invoke(self, context: Any, event: Any) -> Result:
        return browse(self, context) if self.browse else self.execute(context)

    def run(self, context: Any, armature: bpy.types.Object, recipe: Recipe) -> None:
        action = None if self.filepath else clip_to_compare(armature)
        origin = action and retarget_origin(action)
        if not (origin or self.filepath):
            raise AimstrideError("This rig has no retargeted clip. Import some, or choose a clip file.")
        names = imported_names(action) if action else []
        number = names.index(action.name) if action and action.name in names else 0
        path = origin.path if origin else Path(bpy.path.abspath(self.filepath))
        shown = compare(open_rig(armature, recipe.rig), recipe, path, number)
        Compared.current = shown
        own = {shown.skeleton: corrections_for(shown.skeleton, recipe.retarget)}  # a row for the panel to edit
        write_recipe(armature, replace(recipe, retarget=recipe.retarget | own))
        if action:
            switch_action(armature, action)
        scene = context.scene
        scene.use_preview_range = True
        last = clip_range(action, armature)[1] if action else 1 + (shown.take.frames - 1) / shown.rate
        scene.frame_preview_start, scene.frame_preview_end = 1, round(last)
        if context.screen and not context.screen.is_animation_playing and not bpy.app.background:
            bpy.ops.screen.animation_play()


class AIMSTRIDE_OT_hide_source(RigOperator):
    """Stop showing the source. Its corrections stay in the recipe"""

    bl_label = "Hide Source"
    bl_options = {"INTERNAL"}

    def run(self, context: Any, armature: bpy.types.Object, recipe: Recipe) -> None:
        Compared.current = None
        context.scene.use_preview_range = False
        if context.screen and context.screen.is_animation_playing:
            bpy.ops.screen.animation_cancel(restore_frame=False)


_bone_items: list[tuple[str, str, str]] = []  # Blender needs the strings of a changing enum kept alive


def _source_bones(_operator: Any, _context: Any) -> list[tuple[str, str, str]]:
    names = Compared.current.takes.skeleton.names[1:] if Compared.current else ()
    _bone_items[:] = [(name, name, "") for name in (_GUESS, NO_BONE, *names)]
    return _bone_items


class AIMSTRIDE_OT_choose_source_bone(RigOperator):
    """Choose the source's bone for this role, for every clip of its skeleton"""

    bl_label = "Source Bone"
    bl_options = {"UNDO", "INTERNAL"}
    bl_property = "bone"

    role: bpy.props.StringProperty()  # type: ignore[valid-type]
    bone: bpy.props.EnumProperty(items=_source_bones)  # type: ignore[valid-type]

    def invoke(self, context: Any, event: Any) -> Result:
        context.window_manager.invoke_search_popup(self)
        return {"RUNNING_MODAL"}

    def run(self, context: bpy.types.Context, armature: bpy.types.Object, recipe: Recipe) -> None:
        if (shown := Compared.of(armature)) is None:
            raise AimstrideError("No source is shown. Press Show Source first.")
        own = corrections_for(shown.skeleton, recipe.retarget)
        # A bone has one role.
        roles = {
            role: bone for role, bone in own.roles.items() if role != self.role and not bone == self.bone != NO_BONE
        }
        roles |= {} if self.bone == _GUESS else {self.role: self.bone}
        changed = replace(recipe, retarget=recipe.retarget | {shown.skeleton: replace(own, roles=roles)})
        shown.mapped(changed)  # refuses an impossible choice
        write_recipe(armature, changed)


def unregister(*_: object) -> None:
    Compared.current = None


HANDLERS = (("load_post", unregister),)

"""The pattern editor's buttons, and what keeps its wall and its curves in step."""

from pathlib import Path
from typing import Any

import bpy

from ..bridge.rig.armatures import select_only
from ..bridge.stored.recipe import stored
from ..bridge.weapon_editor import store
from ..bridge.weapon_editor.store import RIG, editor_of, is_editing
from ..bridge.weapon_editor.views import forget_areas, look_at_wall, restore_areas, show_graph_editor
from ..offline.weapon_editing.pattern import add_shot, remove_shot
from ..services.outcome import Outcome
from ..services.weapon.edit import change_weapon, close_editor, open_editor, remove_wall, show_wall, sync_editor
from .base import ONCE, RigJob, RigOperator, active_armature, redraw


class _NeedsEditor(RigOperator):
    @classmethod
    def obstacle(cls, armature: bpy.types.Object) -> str:
        return "" if is_editing(armature, stored(armature).weapon) else "Press Edit Weapon first"


class _NeedsWall(RigOperator):
    @classmethod
    def obstacle(cls, armature: bpy.types.Object) -> str:
        return "" if editor_of(armature).wall else "Add the wall first"


class AIMSTRIDE_OT_edit_weapon(RigOperator):
    """Put the weapon's shots on a wall, where they can be dragged, and its curves where the Graph Editor shows them"""

    bl_label = "Edit Weapon"

    def run(self, job: RigJob) -> Outcome:
        outcome = open_editor(job.rig, job.recipe)
        look_at_wall(job.context.area, editor_of(job.armature).wall)
        return outcome


class AIMSTRIDE_OT_close_weapon_editor(RigOperator):
    """Remove the wall and the curves. Edits that are not saved to a weapon file are dropped"""

    bl_label = "Close Editor"

    def invoke(self, context: Any, event: Any) -> Any:
        armature: Any = active_armature(context)
        if not store.has_unsaved_edits(armature):
            return self.execute(context)
        context.window_manager.popup_menu(_offer_to_save, title="The weapon has unsaved edits", icon="QUESTION")
        return {"INTERFACE"}

    def run(self, job: RigJob) -> Outcome:
        return leave_editor(job.context, job.armature)


def leave_editor(context: bpy.types.Context, armature: bpy.types.Object) -> Outcome:
    select_only(armature)
    outcome = close_editor(armature)
    restore_areas(context)
    return outcome


def weapon_file(armature: bpy.types.Object) -> tuple[str, bool]:
    """Where to save the rig's weapon, and whether it came from that file and not from a preset."""
    source = stored(armature).weapon
    return (source, True) if source.lower().endswith(".toml") else (f"my_{source}.toml", False)


def _offer_to_save(menu: Any, context: Any) -> None:
    path, is_file = weapon_file(active_armature(context))  # type: ignore[arg-type]
    menu.layout.operator_context = "EXEC_DEFAULT" if is_file and Path(path).is_absolute() else "INVOKE_DEFAULT"
    save = menu.layout.operator("aimstride.save_weapon", text="Save and Close", icon="FILE_TICK")
    save.filepath, save.close = path, True
    menu.layout.operator_context = "EXEC_DEFAULT"
    menu.layout.operator("aimstride.close_weapon_editor", text="Discard Edits", icon="TRASH")


class AIMSTRIDE_OT_weapon_curves(_NeedsEditor):
    """Show the camera, bullet and stability curves in the Graph Editor. 100 frames are a second"""

    bl_label = "Show Curves"

    def run(self, job: RigJob) -> Outcome:
        editor = editor_of(job.armature)
        store.show_part(job.armature, editor.curves)
        select_only(editor.curves)
        show_graph_editor(job.context, editor.curves, getattr(editor.wall, "name", ""))
        return Outcome("Values are degrees. 100 frames are a second, or for stability one shot interval")


class AIMSTRIDE_OT_add_shot(_NeedsEditor):
    """Lengthen the curves by one shot"""

    bl_label = "Add Shot"

    def run(self, job: RigJob) -> None:
        change_weapon(job.armature, add_shot)


class AIMSTRIDE_OT_remove_shot(_NeedsEditor):
    """Shorten the curves by one shot"""

    bl_label = "Remove Shot"

    def run(self, job: RigJob) -> None:
        change_weapon(job.armature, remove_shot)


class AIMSTRIDE_OT_weapon_wall(RigOperator):
    """Put a wall in front of the character, to fire at. It shows where the test spray lands"""

    bl_label = "Add Wall"

    distance: bpy.props.FloatProperty(
        name="Distance", description="Metres; 0 keeps the panel's", min=0, max=1000, options=ONCE
    )

    def run(self, job: RigJob) -> Outcome:
        return show_wall(job.rig, self.distance)


class AIMSTRIDE_OT_remove_weapon_wall(_NeedsWall):
    """Remove the wall, so that bullets go on into the scene"""

    bl_label = "Remove Wall"

    def run(self, job: RigJob) -> Outcome:
        select_only(job.armature)
        if editor_of(job.armature).curves is None:
            restore_areas(job.context)
        return remove_wall(job.armature)


class AIMSTRIDE_OT_view_weapon_wall(_NeedsWall):
    """Look straight at the spray on the wall"""

    bl_label = "View Wall"
    bl_options = {"REGISTER"}

    def run(self, job: RigJob) -> None:
        look_at_wall(job.context.area, editor_of(job.armature).wall)


def _after_setting(group: Any, context: bpy.types.Context) -> None:
    sync_editor(group.id_data)
    redraw(context)


def _after_update(_scene: Any, graph: Any) -> None:
    """This runs for every change in the scene, so it looks only at the tags of what changed."""
    changed = (update.id.original for update in graph.updates)
    for armature in {each.get(RIG) for each in changed if isinstance(each, bpy.types.Object)} - {None}:
        if armature.users_scene and (editor_of(armature).wall or editor_of(armature).curves):
            sync_editor(armature)


CLASSES = store.editor_classes(_after_setting)
PROPERTIES = {f"Object.{store.EDITOR}": bpy.props.PointerProperty(type=CLASSES[-1])}
HANDLERS = (("depsgraph_update_post", _after_update), ("load_post", forget_areas))

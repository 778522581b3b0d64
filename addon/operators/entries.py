"""Adds and removes the rows of any list in the settings, and sets a name that was chosen from a menu."""

from typing import Any

import bpy

from ..bridge.stored.recipe import note_edit, stored
from .base import Result, RigJob, RigOperator, active_armature


class _EntryOperator(RigOperator):
    bl_options = {"UNDO", "INTERNAL"}
    works_in_preview = keeps_pose = True

    path: bpy.props.StringProperty(description="The list's data path, from the armature")

    def run(self, job: RigJob) -> None:
        owner_path, _, field = self.path.rpartition(".")
        owner = job.armature.path_resolve(owner_path)
        index = self.edit(getattr(owner, field), getattr(owner, f"{field}_index"))
        setattr(owner, f"{field}_index", index)
        note_edit(stored(job.armature))

    def edit(self, rows: Any, active: int) -> int:
        """Returns the row to make active."""
        raise NotImplementedError


class AIMSTRIDE_OT_add_entry(_EntryOperator):
    """Add a row to this list"""

    bl_label = "Add"

    stem: bpy.props.StringProperty(description="What the new row's name starts with")
    title: bpy.props.StringProperty(description="Its whole name", options={"SKIP_SAVE"})

    def edit(self, rows: Any, active: int) -> int:
        if self.title in rows and self.title:
            return int(rows.find(self.title))
        names = (f"{self.stem} {number}" for number in range(len(rows) + 1, 2 * len(rows) + 2))
        name = next(name for name in names if name not in rows) if self.stem else ""
        rows.add().name = self.title or name
        return len(rows) - 1


class AIMSTRIDE_OT_remove_entry(_EntryOperator):
    """Remove the highlighted row from this list"""

    bl_label = "Remove"

    def edit(self, rows: Any, active: int) -> int:
        if 0 <= active < len(rows):
            rows.remove(active)
        return max(0, min(active, len(rows) - 1))


class AIMSTRIDE_OT_choose_name(RigOperator):
    """Use this one"""

    bl_label = "Choose"
    bl_options = {"UNDO", "INTERNAL"}
    works_in_preview = keeps_pose = True

    path: bpy.props.StringProperty(description="The setting's data path, from the armature")
    value: bpy.props.StringProperty(options={"SKIP_SAVE"})

    def invoke(self, context: Any, event: Any) -> Result:
        return self.execute(context)

    def execute(self, context: Any) -> Result:
        """It reads no recipe, since the choice may be what mends a refused one."""
        armature: Any = active_armature(context)
        owner_path, _, field = self.path.rpartition(".")
        setattr(armature.path_resolve(owner_path), field, self.value)
        return {"FINISHED"}

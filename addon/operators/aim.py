"""Builds aim grids, and shows their poses."""

from pathlib import Path
from typing import Any

import bpy

from ...runtime.errors import AimstrideError
from ..bridge.stored.recipe import stored
from ..offline.writing.files import safe_stem
from ..services.aim.build import build_aim_sets, require_set
from ..services.aim.edit import add_aim_set, measure_authored_poses, save_error_map, show_pose
from ..services.aim.sheet import render_aim_sheet
from ..services.aim.store import built_record
from ..services.outcome import Outcome
from ..services.work import Work
from .base import ONCE, Result, RigJob, RigOperator, active_armature, browse
from .shown_pose import is_showing_pose, remember_rig


def active_set(armature: bpy.types.Object) -> Any:
    """The highlighted row of the list, or None."""
    group = stored(armature)
    return group.aim[min(max(group.aim_index, 0), len(group.aim) - 1)] if len(group.aim) else None


class SetOperator(RigOperator):
    """Works on the highlighted set."""

    needs_poses = True

    @classmethod
    def obstacle(cls, armature: bpy.types.Object) -> str:
        row = active_set(armature)
        if row is None:
            return "Add an aim set first"
        return "Build this aim set first" if cls.needs_poses and not built_record(row.prefix or row.action) else ""


class AIMSTRIDE_OT_aim(RigOperator):
    """Make the poses of every aim set, or with no set, of one from the current action. Poses that you edited stay"""

    bl_label = "Build Aim Grid"

    aim_set: bpy.props.StringProperty(name="Aim Set", description="The one set to build", options=ONCE)

    def run(self, job: RigJob) -> Work[Outcome]:
        return build_aim_sets(job.rig, job.recipe, [self.aim_set] if self.aim_set else None)


class AIMSTRIDE_OT_aim_discard_fixes(SetOperator):
    """Build this set again, replacing the poses that you edited too"""

    bl_label = "Discard Fixes"

    def run(self, job: RigJob) -> Work[Outcome]:
        return build_aim_sets(job.rig, job.recipe, [active_set(job.armature).name], keep_fixes=False)


class AIMSTRIDE_OT_aim_add_set(RigOperator):
    """Add an aim set for the rig's current action, or if that has one, for the next likely base pose"""

    bl_label = "Add Aim Set"

    def run(self, job: RigJob) -> Outcome:
        outcome = add_aim_set(job.armature, job.recipe)
        stored(job.armature).aim_index = len(stored(job.armature).aim) - 1
        return outcome


class AIMSTRIDE_OT_aim_show_pose(SetOperator):
    """Put the rig in this pose. Keys that you then change survive a rebuild"""

    bl_label = "Show Aim Pose"
    keeps_pose = True

    code: bpy.props.StringProperty(
        name="Pose", description="Its code, such as LU; empty for the base pose", options=ONCE
    )

    def run(self, job: RigJob) -> Outcome:
        remember_rig(job.armature)
        name = require_set(job.recipe, active_set(job.armature).name)
        return show_pose(job.armature, job.recipe.aim[name], self.code)


class AIMSTRIDE_OT_aim_leave_pose(RigOperator):
    """Put the rig back as it was before you looked at an aim pose"""

    bl_label = "Back"
    bl_options = {"UNDO", "INTERNAL"}

    @classmethod
    def obstacle(cls, armature: bpy.types.Object) -> str:
        return "" if is_showing_pose(armature) else "No aim pose is being shown"

    def run(self, job: RigJob) -> Outcome:
        return Outcome()  # every job leaves the pose as it starts


class AIMSTRIDE_OT_aim_measure(SetOperator):
    """Say where each authored pose really points. If none is listed, find those named like the base pose"""

    bl_label = "Measure Authored Poses"
    needs_poses = False

    def run(self, job: RigJob) -> Outcome:
        return measure_authored_poses(job.rig, job.recipe, active_set(job.armature).name)


class SavesPicture:
    """Asks where to save, and opens the picture afterwards. List it before the operator's base class."""

    suffix = ""

    filepath: bpy.props.StringProperty(name="File", subtype="FILE_PATH", options={"SKIP_SAVE"})
    show: bpy.props.BoolProperty(name="Open Afterwards", options={"SKIP_SAVE"})

    def invoke(self: Any, context: Any, event: Any) -> Result:
        self.filepath = self.filepath or safe_stem(active_set(active_armature(context)).name) + self.suffix  # type: ignore[arg-type]
        self.show = True
        return browse(self, context)

    def chosen(self) -> Path:
        path, extension = Path(bpy.path.abspath(self.filepath)), Path(self.suffix).suffix
        if not self.filepath or path.is_dir():
            raise AimstrideError(f"No file was chosen. Give the name of a {extension} file.")
        return path if path.suffix.lower() == extension else path.with_name(path.name + extension)

    def saved(self, path: Path) -> Outcome:
        if self.show and not bpy.app.background:
            bpy.ops.wm.url_open(url=path.resolve().as_uri())
        return Outcome(f"Wrote {path}")


class AIMSTRIDE_OT_aim_error_map(SavesPicture, SetOperator):
    """Save a picture of how far the barrel is off between the poses, in each engine"""

    bl_label = "Error Map"
    bl_options = {"REGISTER"}
    suffix = ".aim-error.svg"

    def run(self, job: RigJob) -> Outcome:
        save_error_map(job.rig, job.recipe, active_set(job.armature).name, self.chosen())
        return self.saved(self.chosen())


class AIMSTRIDE_OT_aim_sheet(SavesPicture, SetOperator):
    """Render all the poses of this set into one picture"""

    bl_label = "Contact Sheet"
    bl_options = {"REGISTER"}
    suffix = ".aim.png"

    def run(self, job: RigJob) -> Outcome:
        render_aim_sheet(job.rig, job.recipe, active_set(job.armature).name, self.chosen())
        return self.saved(self.chosen())

"""The tools that copy a take into game clips."""

import bpy

from ..services.bake import listed_clips
from ..services.outcome import Outcome
from ..services.takes import loop_takes, move_root_motion, split_takes, straighten_takes
from ..services.work import Work
from .bake import ClipOperator, is_ticked, named_clip
from .base import RigJob


class _TakeOperator(ClipOperator):
    bl_options = {"UNDO"}

    ticked: bpy.props.BoolProperty(
        name="Ticked Clips", description="Work on all ticked clips, not the highlighted one", options={"SKIP_SAVE"}
    )

    def sources(self, armature: bpy.types.Object) -> list[bpy.types.Action]:
        return list(filter(is_ticked, listed_clips(armature))) if self.ticked else [named_clip(armature, self.clip)]


class AIMSTRIDE_OT_straighten_take(_TakeOperator):
    """Make a copy that starts at the origin, faces ahead, and travels in a straight line on a level floor"""

    bl_label = "Straighten"

    def run(self, job: RigJob) -> Work[Outcome]:
        return straighten_takes(job.rig, job.recipe, self.sources(job.armature))


class AIMSTRIDE_OT_split_take(_TakeOperator):
    """Copy each idle, start, cycle, stop and pivot in a take to a straightened clip of its own"""

    bl_label = "Split into Moves"

    def run(self, job: RigJob) -> Work[Outcome]:
        return split_takes(job.rig, job.recipe, self.sources(job.armature))


class AIMSTRIDE_OT_loop_take(_TakeOperator):
    """Copy the best stride, or stretch of idle, to a straightened clip that loops with no seam"""

    bl_label = "Trim to Loop"

    def run(self, job: RigJob) -> Work[Outcome]:
        return loop_takes(job.rig, job.recipe, self.sources(job.armature))


class AIMSTRIDE_OT_root_motion(_TakeOperator):
    """Make a copy with its travel somewhere else. An in-place clip gets the travel that its feet imply"""

    bl_label = "Root Motion"

    where: bpy.props.EnumProperty(
        name="Travel",
        items=(
            ("root", "On the Root Bone", "As engines want it. A rig with no root bone is given one"),
            ("object", "On the Object", "Key the travel on the armature object"),
            ("hips", "On the Hips", "Key the travel on the hips, as captured takes have it"),
            ("none", "In Place", "Take the travel out"),
        ),
    )

    def run(self, job: RigJob) -> Work[Outcome]:
        return move_root_motion(job.rig, job.recipe, self.sources(job.armature), self.where)

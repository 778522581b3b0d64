"""Makes placeholder clips."""

from ..services.blockout import block_out
from ..services.outcome import Outcome
from ..services.work import Work
from .base import RigJob, RigOperator


class AIMSTRIDE_OT_blockout(RigOperator):
    """Generate a baked placeholder clip for each empty slot. Your own clips are kept, and built on"""

    bl_label = "Block Out Missing Clips"

    def run(self, job: RigJob) -> Work[Outcome]:
        return block_out(job.rig, job.recipe)


class AIMSTRIDE_OT_blockout_regenerate(RigOperator):
    """Make the placeholder clips again, from the present poses and movement. Those that you edited are kept"""

    bl_label = "Regenerate"

    def run(self, job: RigJob) -> Work[Outcome]:
        return block_out(job.rig, job.recipe, regenerate=True)

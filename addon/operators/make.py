"""The Make button."""

from dataclasses import replace
from pathlib import Path

import bpy

from ..bridge.blend import blend_path
from ..bridge.stored.places import remember_clip_folder
from ..services.check import file_label
from ..services.folders import clip_files
from ..services.make.run import Order, make
from ..services.outcome import Outcome
from ..services.output.delivery import staging
from ..services.work import Work
from .base import ONCE, RigJob, RigOperator
from .check import show_check
from .export import Exported, Exports


class AIMSTRIDE_OT_make(Exports, RigOperator):
    """Retarget, bake, hold, aim, block out what is missing, check and export. Only what is stale is redone"""

    bl_label = "Make"

    gun: bpy.props.StringProperty(
        description="A model file or an object to hold, beside the guns that the rig has", options=ONCE
    )
    clips: bpy.props.StringProperty(
        description="A clip file or a folder of them; by default the folder that clips last came from", options=ONCE
    )

    def run(self, job: RigJob) -> Work[Outcome]:
        naming = Outcome()
        folder, stem = self.destination(job.armature, job.recipe, naming)
        gun = self.gun if self.gun in bpy.data.objects else Path(bpy.path.abspath(self.gun))
        clips, places = self._clip_files(job.armature, folder, naming)
        clips = [path for path in clips if path != gun]
        order = Order([gun] if self.gun else [], clips, self.chosen_engine(job.recipe), places)
        with staging(folder, f"{stem}.make") as delivery:
            made = yield from make(job.rig, order, stem, delivery, file_label())
            made.outcome.warnings += delivery.commit()
        Exported.note(job.armature, self.chosen_engine(job.recipe))
        show_check(job.context, replace(made.rig, bakes=None), made.audit, made.findings)
        made.outcome.absorb(naming)
        return made.outcome

    def _clip_files(self, armature: bpy.types.Object, out: Path, outcome: Outcome) -> tuple[list[Path], list[Path]]:
        """The files, and the folder whose clips they are all of."""
        if not (named := self.clips or armature.aimstride_clip_folder):  # type: ignore[attr-defined]
            return [], []
        source = Path(bpy.path.abspath(named))
        if not self.clips and not source.is_dir():
            outcome.warnings.append(f"The clip folder {source} is missing, so the clips stay as they were imported.")
            return [], []
        files = clip_files(source, out, blend_path() or Path())
        if source.is_dir():
            remember_clip_folder(armature, source)
        return files, [source]

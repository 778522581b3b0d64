"""Import Clips: a folder, or the files selected in it."""

import os
from pathlib import Path
from typing import Any

import bpy

from ...runtime.errors import AimstrideError
from ..bridge.importing.suffixes import SUFFIXES
from ..bridge.stored.places import remember_clip_folder
from ..services.import_clips import import_clips
from ..services.outcome import Outcome
from ..services.work import Work
from .base import ONCE, Result, RigJob, RigOperator, active_armature, browse, file_filter


class AIMSTRIDE_OT_import_clips(RigOperator):
    """Put the clips of a folder, or of the selected files, onto this rig. Each is named after its file"""

    bl_label = "Import Clips"

    directory: bpy.props.StringProperty(name="Folder", subtype="DIR_PATH", options={"HIDDEN"})
    files: bpy.props.CollectionProperty(type=bpy.types.OperatorFileListElement, options=ONCE)
    filename: bpy.props.StringProperty(options=ONCE)
    filter_glob: file_filter(SUFFIXES)

    _browsing = False

    def invoke(self, context: Any, event: Any) -> Result:
        if self.files:  # dropped on the viewport
            return super().invoke(context, event)
        self._browsing = True
        self.filename = ""  # or the browser offers the open .blend's name, which then counts as a selected file
        if folder := active_armature(context).aimstride_clip_folder:  # type: ignore[union-attr]
            self.directory = f"{Path(bpy.path.abspath(folder)).resolve()}{os.sep}"
        return browse(self, context)

    def execute(self, context: Any) -> Result:
        """The file browser ends by calling this. From there, the work gets a progress bar."""
        browsed, self._browsing = self._browsing, False
        return super().invoke(context, None) if browsed else super().execute(context)

    def run(self, job: RigJob) -> Work[Outcome]:
        if not self.directory:
            raise AimstrideError("No folder was chosen. Give the folder that holds the clip files.")
        folder = Path(bpy.path.abspath(self.directory))
        chosen = [folder / each.name for each in self.files if each.name]
        if not chosen or _are_all(chosen, folder):  # Make imports all of the remembered folder
            remember_clip_folder(job.armature, folder)
        return import_clips(job.rig, job.recipe, chosen or folder)


def _are_all(chosen: list[Path], folder: Path) -> bool:
    """Whether the folder holds no other clip file, and no folder that might."""
    others = set(folder.glob("*")) - set(chosen)
    return not any(path.is_dir() or path.suffix.lower() in SUFFIXES for path in others)


PROPERTIES = {
    "Object.aimstride_clip_folder": bpy.props.StringProperty(
        name="Clip Folder", description="Where clips were last imported from", override={"LIBRARY_OVERRIDABLE"}
    )
}

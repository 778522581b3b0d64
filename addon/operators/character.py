"""Brings a character into the scene, and into view: from a file, or the mannequin."""

from pathlib import Path
from typing import Any

import bpy

from ..bridge.importing.importers import import_file, require_readable
from ..bridge.importing.suffixes import SUFFIXES
from ..bridge.rig.armatures import select_only
from ..offline.wording import prefixed
from ..preview.framing import frame_rig
from ..services.demo import run_demo
from ..services.demo_character import add_demo_character
from ..services.outcome import Outcome
from ..services.work import Work
from .base import ONCE, Result, RigJob, RigOperator, WorkOperator, browse, file_filter

CHARACTER_SUFFIXES = tuple(suffix for suffix in SUFFIXES if suffix not in (".blend", ".bvh"))


class AIMSTRIDE_OT_import_character(WorkOperator):
    """Add a rigged character from an FBX, glTF or VRM file"""

    bl_label = "Import Character"

    filepath: bpy.props.StringProperty(subtype="FILE_PATH", options=ONCE)
    filter_glob: file_filter(CHARACTER_SUFFIXES)

    def invoke(self, context: Any, event: Any) -> Result:
        return self.execute(context) if self.filepath else browse(self, context)

    def start(self, context: Any) -> Outcome:
        path, before = Path(bpy.path.abspath(self.filepath)), set(bpy.data.objects)
        with prefixed(f"{path.name}:"):
            require_readable(path, CHARACTER_SUFFIXES)
            warnings = import_file(path)
        added: list[Any] = [each for each in context.scene.objects if each not in before and each.type == "ARMATURE"]
        if not added:
            return Outcome(f"Imported {path.name}", warnings=[f"{path.name} has no armature. Rig it, or undo."])
        armature = max(added, key=lambda each: len(each.data.bones))
        select_only(armature)
        context.view_layer.update()
        frame_rig(context.area, armature)
        return Outcome(f'Imported "{armature.name}"', warnings=warnings)


class AIMSTRIDE_OT_show_character(RigOperator):
    """Select the character, and bring it into view"""

    bl_label = "Show Character"
    bl_options = {"INTERNAL"}

    def run(self, job: RigJob) -> None:
        select_only(job.armature)
        frame_rig(job.context.area, job.armature)


class AIMSTRIDE_OT_add_demo_character(WorkOperator):
    """Add a skinned mannequin with a rifle, a pistol, idles and a jog, to try everything on"""

    bl_label = "Add Demo Character"

    def start(self, context: bpy.types.Context) -> Outcome:
        armature = add_demo_character()
        frame_rig(context.area, armature)
        return Outcome(f'Added "{armature.name}"')


class AIMSTRIDE_OT_demo(WorkOperator):
    """Add the mannequin, give it every clip and aim pose, and record it running a course"""

    bl_label = "Run Demo"

    def start(self, context: bpy.types.Context) -> Work[Outcome]:
        return (yield from run_demo())[1]

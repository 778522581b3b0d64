"""Brings a character into the scene, and into view."""

from pathlib import Path
from typing import Any

import bpy

from ...runtime.errors import AimstrideError
from ..bridge.importing.importers import import_file, require_readable
from ..bridge.importing.suffixes import SUFFIXES
from ..bridge.rig.armatures import select_only
from ..offline.recipe import Recipe
from ..preview.framing import frame_rig
from ..services.outcome import Outcome
from .base import Result, RigOperator, WorkOperator, browse

CHARACTER_SUFFIXES = tuple(suffix for suffix in SUFFIXES if suffix not in (".blend", ".bvh"))
_FILTER = ";".join(f"*{suffix}" for suffix in CHARACTER_SUFFIXES)


class AIMSTRIDE_OT_import_character(WorkOperator):
    """Add a rigged character from an FBX, glTF or VRM file"""

    bl_label = "Import Character"

    filepath: bpy.props.StringProperty(subtype="FILE_PATH", options={"HIDDEN", "SKIP_SAVE"})  # type: ignore[valid-type]
    filter_glob: bpy.props.StringProperty(default=_FILTER, options={"HIDDEN"})  # type: ignore[valid-type]

    def invoke(self, context: Any, event: Any) -> Result:
        return self.execute(context) if self.filepath else browse(self, context)

    def start(self, context: Any) -> Outcome:
        path, before = Path(bpy.path.abspath(self.filepath)), set(bpy.data.objects)
        try:
            require_readable(path, CHARACTER_SUFFIXES)
            warnings = import_file(path)
        except AimstrideError as error:
            raise AimstrideError(f"{path.name}: {error}") from None
        armatures: list[Any] = [
            each for each in context.scene.objects if each not in before and each.type == "ARMATURE"
        ]
        if not armatures:
            return Outcome(f"Imported {path.name}", warnings=[f"{path.name} has no armature. Rig it, or undo."])
        armature = max(armatures, key=lambda each: len(each.data.bones))
        select_only(armature)
        context.view_layer.update()
        frame_rig(context.area, armature)
        return Outcome(f'Imported "{armature.name}"', warnings=warnings)


class AIMSTRIDE_OT_show_character(RigOperator):
    """Select the character, and bring it into view"""

    bl_label = "Show Character"
    bl_options = {"INTERNAL"}

    def run(self, context: bpy.types.Context, armature: bpy.types.Object, recipe: Recipe) -> None:
        select_only(armature)
        frame_rig(context.area, armature)

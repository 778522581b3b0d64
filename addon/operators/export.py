"""The Export button."""

from pathlib import Path

import bpy

from ...runtime.formats.files import safe_stem
from ...runtime.formats.recipe import Recipe
from ..bridge.rig import open_rig
from ..bridge.stored_recipe import stored
from ..services.export import export
from ..services.outcome import Outcome
from ..services.work import Work
from .base import RigOperator


class AIMSTRIDE_OT_export(RigOperator):
    """Write the character and its clips for an engine, with curves, markers, a sidecar and an import script"""

    bl_idname = "aimstride.export"
    bl_label = "Export"
    bl_options = {"REGISTER"}  # it changes nothing that undo could take back

    @classmethod
    def obstacle(cls, armature: bpy.types.Object) -> str:
        folder = stored(armature).export.folder.strip()
        if not folder:
            return "Choose a folder"
        unplaced = folder.startswith("//") and not bpy.data.filepath and not bpy.app.background
        return "Save the .blend file first, or choose a folder" if unplaced else ""

    def run(self, context: bpy.types.Context, armature: bpy.types.Object, recipe: Recipe) -> Work[Outcome]:
        settings = recipe.export
        folder = Path(bpy.path.abspath(settings.folder.strip())).expanduser()
        stem = safe_stem(settings.name or Path(bpy.data.filepath).stem or armature.name)
        return export(open_rig(armature, recipe.rig), recipe, stem, folder.joinpath)


CLASSES = (AIMSTRIDE_OT_export,)

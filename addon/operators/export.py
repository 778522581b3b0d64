"""The Export button."""

from pathlib import Path
from typing import Any, ClassVar, get_args

import bpy

from ...runtime.errors import AimstrideError
from ..offline.export.settings import EngineName
from ..offline.recipe import Recipe, for_engine
from ..offline.writing.files import safe_stem
from ..services.export.ship import export
from ..services.outcome import Outcome
from ..services.output.delivery import staging
from ..services.sidecar import rig_stem
from ..services.work import Work
from .bake import bake_stamp
from .base import ONCE, RigJob, RigOperator


class Exported:
    """The clips as they were at each export since Blender started, by the armature's session_uid and the engine."""

    stamps: ClassVar[dict[tuple[int, str], object]] = {}

    @classmethod
    def note(cls, armature: bpy.types.Object, engine: str) -> None:
        cls.stamps[armature.session_uid, engine] = bake_stamp()


class Exports:
    """For an operator that writes an engine's files. List it before the operator's base class."""

    engine: bpy.props.EnumProperty(
        description="For this export only; by default the panel's",
        items=[(name, name.title(), "") for name in get_args(EngineName)],
        options=ONCE,
    )
    directory: bpy.props.StringProperty(
        description="For this export only; by default the panel's folder", subtype="DIR_PATH", options=ONCE
    )

    def chosen_engine(self: Any, recipe: Recipe) -> EngineName:
        return self.engine if self.properties.is_property_set("engine") else recipe.export.engine

    def destination(self, armature: bpy.types.Object, recipe: Recipe, outcome: Outcome) -> tuple[Path, str]:
        """The folder, and the stem of the files' names."""
        folder = _folder(self.directory or recipe.export.folder.strip())
        name = safe_stem(recipe.export.name or Path(bpy.data.filepath).stem or armature.name)
        return folder, rig_stem(armature, folder, name, outcome)


class AIMSTRIDE_OT_export(Exports, RigOperator):
    """Write the character and its clips for an engine, with curves, markers, a sidecar and an import script"""

    bl_label = "Export"
    bl_options = {"REGISTER"}  # it changes nothing that undo could take back

    def run(self, job: RigJob) -> Work[Outcome]:
        naming = Outcome()
        recipe = for_engine(job.recipe, self.chosen_engine(job.recipe))
        folder, stem = self.destination(job.armature, recipe, naming)
        with staging(folder, f"{stem}.export") as delivery:
            outcome = yield from export(job.rig, recipe, stem, delivery)
            outcome.warnings += delivery.commit()
        Exported.note(job.armature, recipe.export.engine)
        outcome.absorb(naming)
        return outcome


def folder_obstacle(given: str) -> str:
    """Why a button cannot write to this folder, or nothing. It is no poll, since a script may name another."""
    if not given.strip():
        return "Choose a folder to export to"
    return "Save the .blend file first" if given.startswith("//") and not bpy.data.filepath else ""


def _folder(given: str) -> Path:
    if not given:
        raise AimstrideError("Choose a folder to export to.")
    if folder_obstacle(given) and not bpy.app.background:
        raise AimstrideError("Save the .blend file first, or choose a folder to export to.")
    return Path(bpy.path.abspath(given)).expanduser()

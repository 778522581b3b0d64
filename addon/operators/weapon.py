"""Loads, saves, sprays and bakes the rig's weapon."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from ...runtime.errors import AimstrideError
from ...runtime.formats.weapon import PRESETS, load_weapon
from ..bridge.stored.recipe import read_recipe, stored
from ..bridge.weapon_editor.store import read_drill
from ..offline.recipe import Recipe
from ..offline.weapon_editing.firing_range import Drill
from ..services.outcome import Outcome
from ..services.weapon.bake import bake_camera, bake_fire
from ..services.weapon.edit import current_weapon, import_spray, save_current, use_weapon
from ..services.weapon.spray import spray
from .base import ONCE, Result, RigJob, RigOperator, active_armature, browse, enum_items, file_filter, refuse, tell
from .file_choice import ChoosesToml, SavesToml
from .weapon_editor import leave_editor


class AIMSTRIDE_OT_weapon_preset(RigOperator):
    """Use one of the built-in weapons. Edits that are not saved are dropped"""

    bl_label = "Weapon Preset"

    preset: bpy.props.EnumProperty(name="Preset", items=enum_items(*PRESETS))

    def run(self, job: RigJob) -> Outcome:
        return use_weapon(job.armature, self.preset)


class AIMSTRIDE_OT_load_weapon(ChoosesToml, RigOperator):
    """Use a weapon file. Edits that are not saved are dropped"""

    bl_label = "Load Weapon"

    def run(self, job: RigJob) -> Outcome:
        return use_weapon(job.armature, str(self.chosen()))


class AIMSTRIDE_OT_save_weapon(SavesToml, RigOperator):
    """Save the weapon, as edited, to a file for the game"""

    bl_label = "Save Weapon"
    suggested_name = "weapon.toml"

    close: bpy.props.BoolProperty(name="Close Editor", options=ONCE)

    def run(self, job: RigJob) -> Outcome:
        outcome = save_current(job.armature, job.recipe, self.chosen())
        if self.close:
            leave_editor(job.context, job.armature)
        return outcome


class AIMSTRIDE_OT_import_spray(ChoosesToml, RigOperator):
    """Give the weapon the recoil of a measured spray: a CSV file of yaw and pitch, or of x and y on a wall"""

    bl_label = "Import Spray"
    suffix = ".csv"

    filter_glob: file_filter((".csv", ".tsv", ".txt"))
    distance: bpy.props.FloatProperty(
        name="Wall (m)", description="How far away the wall was, if the file lists holes. 0 for angles", min=0.0
    )

    def run(self, job: RigJob) -> Outcome:
        return import_spray(job.rig, job.recipe, self.chosen(), self.distance or None)


class AIMSTRIDE_OT_spray(bpy.types.Operator):
    """Fire the test spray, and write its shots, the camera's path and a picture to a folder"""

    bl_label = "Write Spray"
    bl_options = {"REGISTER"}

    weapon: bpy.props.StringProperty(
        name="Weapon", description="A preset or a file, if not the rig's weapon", options=ONCE
    )
    hold: bpy.props.FloatProperty(name="Hold", default=2.0, options=ONCE)
    seed: bpy.props.IntProperty(name="Seed", default=1, options=ONCE)
    rate: bpy.props.FloatProperty(
        name="Frame Rate", description="The imagined game's frames a second", default=60.0, min=1.0
    )
    directory: bpy.props.StringProperty(name="Folder", subtype="DIR_PATH")

    def invoke(self, context: Any, event: Any) -> Result:
        return browse(self, context)

    def execute(self, context: Any) -> Result:
        armature = None if self.weapon else active_armature(context)
        folder = Path(bpy.path.abspath(self.directory or "//aimstride-out"))
        given = {
            name: round(getattr(self, name), 5) for name in ("hold", "seed") if self.properties.is_property_set(name)
        }
        try:
            if armature is None:
                weapon, drill = load_weapon(self.weapon or Recipe().weapon), Drill()
            else:
                weapon, drill = current_weapon(armature, read_recipe(armature)), read_drill(armature)
            return tell(self, spray(weapon, replace(drill, **given), self.rate, folder))
        except AimstrideError as error:
            return refuse(self, error)


class AIMSTRIDE_OT_bake_fire(RigOperator):
    """Bake the weapon's kick to an additive action, over the highlighted aim set's base pose"""

    bl_label = "Bake Fire Action"

    shots: bpy.props.IntProperty(
        name="Shots", description="One shot, or a burst at the weapon's rate", default=1, min=1, max=1000, soft_max=30
    )
    aim_set: bpy.props.StringProperty(
        name="Aim Set", description="Whose base pose to fire from, if not the highlighted set's", options={"SKIP_SAVE"}
    )
    layer: bpy.props.BoolProperty(
        name="As NLA Layer",
        description="Key only the difference from the base pose, for a strip set to Combine. Engines want this off",
    )

    def run(self, job: RigJob) -> Outcome:
        highlighted = dict(enumerate(job.recipe.aim)).get(stored(job.armature).aim_index, "")
        return bake_fire(job.rig, job.recipe, self.shots, self.aim_set or highlighted, self.layer)


class AIMSTRIDE_OT_bake_recoil_camera(RigOperator):
    """Key the test spray's recoil on a camera at the character's eye"""

    bl_label = "Bake Recoil Camera"

    def run(self, job: RigJob) -> Outcome:
        return bake_camera(job.rig, job.recipe, read_drill(job.armature))

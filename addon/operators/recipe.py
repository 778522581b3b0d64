"""Saves the panel's settings to the recipe file that headless runs take, and loads them back."""

from dataclasses import replace

from ..bridge.stored.recipe import write_recipe
from ..offline.recipe import load_recipe, save_recipe
from ..services.outcome import Outcome
from .base import RigJob, RigOperator
from .file_choice import ChoosesToml, SavesToml


class AIMSTRIDE_OT_save_recipe(SavesToml, RigOperator):
    """Save this rig's settings to a recipe file, for headless runs and for other rigs"""

    bl_label = "Save Recipe"
    bl_options = {"REGISTER"}
    suggested_name = "recipe.toml"

    def run(self, job: RigJob) -> Outcome:
        path = self.chosen()
        rig = replace(job.recipe.rig, name=job.recipe.rig.name and job.armature.name)  # it may have been renamed since
        save_recipe(path, replace(job.recipe, rig=rig))
        return Outcome(f"Saved {path.name}")


class AIMSTRIDE_OT_load_recipe(ChoosesToml, RigOperator):
    """Replace this rig's settings with those in a recipe file"""

    bl_label = "Load Recipe"

    def run(self, job: RigJob) -> Outcome:
        write_recipe(job.armature, load_recipe(self.chosen()))
        return Outcome(f"Loaded {self.chosen().name}")

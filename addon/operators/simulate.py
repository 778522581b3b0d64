"""Plays a scenario file, and keeps what was played in the preview."""

import bpy

from ...runtime.formats.scenario import load_scenario
from ...runtime.play.scenario import Scenario
from ..offline.writing.toml import save_scenario
from ..preview import running
from ..services.outcome import Outcome
from ..services.simulate import simulate
from ..services.work import Work
from .bake import follow_playing
from .base import RigJob, RigOperator
from .file_choice import ChoosesToml, SavesToml

_NOTHING_PLAYED = "Play this rig first"


class AIMSTRIDE_OT_simulate(ChoosesToml, RigOperator):
    """Play a scenario file on this rig, and record it as an action"""

    bl_label = "Simulate Scenario"

    rate: bpy.props.FloatProperty(
        name="Rate", description="The imagined game's frame rate; it changes nothing", default=60, min=1
    )

    def run(self, job: RigJob) -> Work[Outcome]:
        path = self.chosen()
        outcome = (yield from simulate(job.rig, job.recipe, load_scenario(path), path.stem, path.parent, self.rate))[1]
        follow_playing(job.armature)
        return outcome


class _KeepsPlay(RigOperator):
    @classmethod
    def obstacle(cls, armature: bpy.types.Object) -> str:
        return "" if running.last_played is not None and running.last_rig == armature.session_uid else _NOTHING_PLAYED

    @staticmethod
    def played() -> Scenario:
        assert running.last_played is not None
        return running.last_played


class AIMSTRIDE_OT_keep_action(_KeepsPlay):
    """Record the last preview as an action, by playing its inputs again with the present settings"""

    bl_label = "Keep as Action"

    def run(self, job: RigJob) -> Work[Outcome]:
        names = (f"Take_{number:02}" for number in range(1, len(bpy.data.actions) + 2))
        name = next(name for name in names if name not in bpy.data.actions)
        outcome = (yield from simulate(job.rig, job.recipe, self.played(), name))[1]
        follow_playing(job.armature)
        return outcome


class AIMSTRIDE_OT_keep_scenario(SavesToml, _KeepsPlay):
    """Save the last preview's inputs as a scenario file, which Simulate replays exactly"""

    bl_label = "Save Scenario"
    bl_options = {"REGISTER"}
    suggested_name = "take.toml"

    def run(self, job: RigJob) -> Outcome:
        path = self.chosen()
        save_scenario(path, self.played())
        return Outcome(f"Saved {path.name}")

"""`aimstride bake`: curves and markers on every clip."""

from ..services.outcome import Outcome
from ..services.work import finish
from .command import Command, Job


def _run_file(job: Job) -> Outcome:
    from ..services.bake import bake_clips

    outcome = finish(bake_clips(job.rig, job.recipe))
    job.save_blend()
    return outcome


COMMAND = Command("write distance curves and foot markers on every clip", run_file=_run_file)

"""`aimstride retarget`: clips of any humanoid, on this rig."""

from argparse import ArgumentParser

from ..services.outcome import Outcome
from ..services.work import finish
from .command import Command, Job
from .parser import add_clip_paths


def _add_arguments(parser: ArgumentParser) -> None:
    text = "clip files, or folders of them; without it, the clips whose corrections changed are redone"
    add_clip_paths(parser, "clips", text)


def _run_file(job: Job) -> Outcome:
    from ..services.import_clips import retarget_clips
    from ..services.retarget.clips import retargeted_actions

    job.note_read(*(origin.path for origin in retargeted_actions(job.rig.object).values()))
    outcome = finish(retarget_clips(job.rig, job.recipe, () if job.args.clips else None))  # opening imported them
    job.save_blend()
    return outcome


COMMAND = Command("put the clips of any humanoid skeleton on the rig, and bake them", _add_arguments, _run_file)

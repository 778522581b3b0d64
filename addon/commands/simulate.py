"""`aimstride simulate`."""

from argparse import ArgumentParser
from pathlib import Path

from ...runtime.formats.scenario import load_scenario
from ..offline.reports.trace import write_shots, write_trace
from ..services.outcome import Outcome
from ..services.work import finish
from .command import Command, Job
from .parser import positive


def _add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--scenario", type=Path, required=True, metavar="FILE.toml", help="the inputs to play")
    parser.add_argument(
        "--rate", type=positive, default=60.0, metavar="HZ", help="the imagined game's frame rate; it changes nothing"
    )


def _run_file(job: Job) -> Outcome:
    from ..services.simulate import simulate

    path: Path = job.args.scenario
    job.output(".blend")  # refuse now, not after the work, if that is an input
    work = simulate(job.rig, job.recipe, load_scenario(path), path.stem, path.parent, job.args.rate)
    recording, outcome = finish(work)
    prefix = "" if job.alone else f"{job.stem}."
    job.save_blend()
    write_trace(job.delivery.path(f"{prefix}trace.csv"), recording, job.rig.placement)
    write_shots(job.delivery.path(f"{prefix}shots.csv"), recording)
    return outcome


COMMAND = Command(
    "play a scenario's inputs through the runtime, and record them as an action",
    _add_arguments,
    _run_file,
    check_arguments=lambda args: load_scenario(args.scenario),
    resumable=False,  # a scenario may name weapon files
)

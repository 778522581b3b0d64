"""`aimstride make`: the whole job."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import get_args

from ...runtime.errors import AimstrideError
from ..offline.export.settings import EngineName
from ..services.outcome import Outcome
from ..services.output.delivery import KEPT
from .command import Command, Job
from .hold import gun_model
from .inputs import Input
from .parser import add_clip_paths


def _add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--gun",
        type=gun_model,
        action="append",
        default=[],
        metavar="MODEL",
        help="a glTF, FBX, OBJ or .blend file, or an object of FILE; repeat it for more guns",
    )
    add_clip_paths(parser, "clip_paths", "clip files, or folders of them, on any humanoid skeleton")
    add("--engine", choices=get_args(EngineName), help="what to export for (the recipe's, or else unreal)")
    parser.set_defaults(clips=None)  # they are imported as the first step, not as the file is opened


def _check_arguments(args: Namespace) -> None:
    if "" in args.gun:
        raise AimstrideError("--gun needs a value.")


def _open_job(source: Input, args: Namespace, inputs: list[Path], scratch: Path) -> Job:
    from .going_on import open_to_make

    return open_to_make(source, args, inputs, scratch)


def _run_file(job: Job) -> Outcome:
    from ..bridge.stored.places import remember_clip_folder
    from ..services.make.asked import write_asked
    from ..services.make.run import make, save_to_go_on_from
    from .going_on import export_digest

    args, order, blend = job.args, job.order, f"{job.stem}.blend"
    job.note_read(*order.clips, *(each for each in args.gun if isinstance(each, Path)))
    job.opening.notes.clear()  # the summary describes the rig
    in_place = (args.out / blend).exists() and (args.out / blend).samefile(job.source)
    if not in_place:
        job.delivery.path(blend)  # refuse now, not after the work, if that name is taken
    made = job.follow(make(job.rig, order, job.stem, job.delivery, job.source.name))
    outcome, job.rig = made.outcome, made.rig
    if in_place:
        outcome.notes.append(f"{job.source} is the input, so it was left as it is. Its Make button updates it.")
    else:
        if len(args.clip_paths or ()) == 1 and args.clip_paths[0].is_dir():
            remember_clip_folder(job.rig.object, args.clip_paths[0])
        elif order.last and order.last.clips:
            remember_clip_folder(job.rig.object, None)
        write_asked(job.rig.object, order.asked)
        save_to_go_on_from(job.rig, args.engine, job.delivery, job.stem)
        kept = f", which was made from the one that you edited. That is in {args.out / KEPT}"
        outcome.notes.append(f"Go on from {args.out / blend}" + kept * order.edited)
        outcome.data = export_digest(order.asked)
    return outcome


COMMAND = Command(
    "do the whole job: retarget, bake, hold, aim, block out, check and export",
    _add_arguments,
    _run_file,
    check_arguments=_check_arguments,
    open_job=_open_job,
)

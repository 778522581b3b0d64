"""`aimstride blockout`: the locomotion clips that the rig lacks."""

from argparse import ArgumentParser
from dataclasses import replace

from ..services.outcome import Outcome
from ..services.work import finish
from .command import Command, Job


def _add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--set", metavar="NAME", help="the animation set to fill, if not the default one")
    parser.add_argument("--weapon-pose", metavar="ACTION", help="take the upper body from this action's first frame")
    parser.add_argument("--regenerate", action="store_true", help="also make again the placeholders you did not edit")


def _run_file(job: Job) -> Outcome:
    from ..bridge.stored.recipe import write_recipe
    from ..services.blockout import block_out

    flags = {name: value for name in ("set", "weapon_pose") if (value := getattr(job.args, name))}
    write_recipe(job.rig.object, replace(job.recipe, blockout=replace(job.recipe.blockout, **flags)))
    outcome = finish(block_out(job.rig, job.recipe, job.args.regenerate))
    job.save_blend()
    return outcome


COMMAND = Command("generate the locomotion clips that the rig lacks", _add_arguments, _run_file)

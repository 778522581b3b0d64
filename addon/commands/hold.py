"""`aimstride hold`: a gun in the character's hands."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from ...runtime.errors import AimstrideError
from ..bridge.importing.suffixes import GUN_SUFFIXES
from ..services.outcome import Outcome
from ..services.work import finish
from .command import Command, Job


def gun_model(text: str) -> Path | str:
    """An argument type: a file, or else the name of an object."""
    path = Path(text)
    return path if path.suffix.lower() in GUN_SUFFIXES or (path.suffix and path.is_file()) else text


def _add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--gun", type=gun_model, metavar="MODEL", help="a glTF, FBX, OBJ or .blend file, or an object of FILE")
    add("--name", help="what to call the hold, if not after the model; without --gun, the hold to pose again")
    add("--hand", choices=("right", "left"), help="the hand on the trigger (right)")
    add("--kind", choices=("long", "pistol"), help="how to hold it, if not as its shape says")
    add("--weapon", metavar="PRESET_OR_FILE", help="how it fires, if not as its name or shape suggests")
    add("--discard-edits", action="store_true", help="also write the poses and moves that were edited by hand")


def _check_arguments(args: Namespace) -> None:
    if args.gun == "" or (args.name is not None and not args.name.strip()):
        raise AimstrideError("--gun and --name need a value.")


def _run_file(job: Job) -> Outcome:
    from ..services.hold.add import add_hold
    from ..services.hold.pose import pose_body, show_hold

    args, outcome = job.args, Outcome()
    changes = {name: value for name in ("hand", "kind", "weapon") if (value := getattr(args, name))}
    if args.gun is not None:
        if isinstance(args.gun, Path):
            job.note_read(args.gun)
        outcome = finish(add_hold(job.rig, job.recipe, args.gun, args.name or "", not args.discard_edits, **changes))
    elif not job.recipe.holds:
        raise AimstrideError("the rig has no gun yet. Give it one with --gun MODEL.")
    else:
        names = [args.name] if args.name else list(job.recipe.holds)
        for name in names:
            holds = {key: replace(each, **changes) if key == name else each for key, each in job.recipe.holds.items()}
            recipe = replace(job.recipe, holds=holds, weapon=args.weapon or job.recipe.weapon)
            outcome.absorb(finish(pose_body(job.rig, recipe, name, keep_edits=not args.discard_edits)))
        show_hold(job.rig, job.recipe, names[-1])
        outcome.headline = "Posed the body again"
    job.save_blend()
    return outcome


COMMAND = Command("put a gun in the character's hands", _add_arguments, _run_file, check_arguments=_check_arguments)

"""`aimstride aim`: an aim grid from one base pose."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import Any, get_args

from ...runtime.errors import AimstrideError
from ..offline.aiming.settings import AimSettings, Axis, Engine, is_auto, parse_grid
from ..offline.reports.aim_map import aim_map_svg
from ..offline.writing.files import safe_stem, write_text
from ..services.outcome import Outcome
from ..services.work import finish
from .command import Command, Job, given_settings
from .parser import positive


def _add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the base pose").add_argument
    add("--action", metavar="NAME", help="its action; without one, every aim set of the rig is built")
    add("--frame", type=int, metavar="N", help="its frame, if not the action's first")
    add("--muzzle", metavar="OBJECT_OR_BONE", help="the end of the barrel; without one, the pose aims straight ahead")
    add("--muzzle-axis", choices=get_args(Axis), help="its axis along the barrel (+Y); write --muzzle-axis=-Z")
    add("--stance", choices=("auto", "hip", "ads"), help="down the sights, the eye stays on the sight line")
    add("--hand", choices=("auto", "right", "left"), help="the hand that holds the weapon")
    add("--hands", choices=("auto", "one", "two"), help="with two, the other hand stays on its grip")
    add("--grip", metavar="OBJECT_OR_BONE", help="where the other wrist goes; without one, it stays as posed")
    add("--pelvis", choices=("auto", "fixed", "free"), help="whether the hips turn too")
    add("--chain", nargs="+", metavar="BONE", help="on a turret or mech, the bones that aim")
    add = parser.add_argument_group("the grid").add_argument
    add("--set", metavar="NAME", help="the aim set to make or change, if not the one for the action")
    add("--grid", metavar="3x3", help="columns x rows (auto: 3x3, finer on export); 5x3 is Lyra's, 1x3 pitch only")
    add("--yaw", nargs=2, type=float, metavar=("LEFT", "RIGHT"), help="the range of yaw (-90 90)")
    add("--pitch", nargs=2, type=float, metavar=("DOWN", "UP"), help="the range of pitch (-90 90)")
    add("--max-error", type=positive, metavar="DEGREES", help="use the smallest grid that misses by no more")
    add("--engine", choices=get_args(Engine), help="whose blending --max-error goes by (unreal)")
    add("--strip", action="store_true", help="write one action with a frame a pose")
    add("--authored", nargs="+", metavar="ACTION", help="your own poses, to fill the nearest places")
    add("--no-correct", action="store_true", help="leave authored poses pointing where they do")
    add("--discard-fixes", action="store_true", help="also solve the poses that were fixed by hand")
    add("--sheet", action="store_true", help="also render a contact sheet")


def _changes(args: Namespace) -> dict[str, Any]:
    """The settings that the flags give."""
    changes = given_settings(args, AimSettings)
    changes |= {name: tuple(getattr(args, name)) for name in ("chain", "authored") if getattr(args, name)}
    for name in ("yaw", "pitch"):
        if getattr(args, name):
            changes[f"{name}_min"], changes[f"{name}_max"] = getattr(args, name)
    if args.grid:
        size = "auto" if is_auto(args.grid) else "{}x{}".format(*parse_grid(args.grid))
        changes |= {"grid": size, "max_error": args.max_error}
    if args.strip:
        changes["output"] = "strip"
    if args.no_correct:
        changes["correct_authored"] = False
    return changes


def _check_arguments(args: Namespace) -> None:
    AimSettings(**_changes(args))
    if args.action == "" or args.set == "":
        raise AimstrideError("--action and --set need a name.")


def _chosen_sets(job: Job) -> dict[str, AimSettings]:
    """The sets to build, before the flags change them."""
    from ..bridge.actions.names import find_action, free_name
    from ..services.aim.base import UNKEYED_POSE, default_action, prefix_of

    sets, name = job.recipe.aim, job.args.set
    action = job.args.action and find_action(job.rig.object, job.args.action).name
    if name in sets:
        return {name: sets[name]}
    if not action and not name and sets:
        return sets
    if not action and (guess := default_action(job.rig.object, by_name=True)):
        action = guess.name
    if name:
        taken = action in map(prefix_of, sets.values())
        return {name: AimSettings(action or "", prefix=name if taken else "")}
    for name, settings in sets.items():
        if settings.action == action:
            return {name: settings}
    return {free_name(action or UNKEYED_POSE, sets): AimSettings(action or "")}


def _run_file(job: Job) -> Outcome:
    from ..services.aim.build import aim_grids, build_aim_sets
    from ..services.aim.sheet import render_aim_sheet

    chosen = {name: replace(settings, **_changes(job.args)) for name, settings in _chosen_sets(job).items()}
    recipe = replace(job.recipe, aim=job.recipe.aim | chosen)
    outcome = finish(build_aim_sets(job.rig, recipe, chosen, keep_fixes=not job.args.discard_fixes))
    job.save_blend()
    built = replace(job.recipe, aim={name: job.recipe.aim[name] for name in chosen})
    for name, grid in aim_grids(job.rig, built, problems=[]).items():
        write_text(job.output(f".{safe_stem(name)}.aim-error.svg"), aim_map_svg(job.rig.body.skeleton, grid, name))
        if job.args.sheet:
            render_aim_sheet(job.rig, built, name, job.output(f".{safe_stem(name)}.aim.png"))
    return outcome


COMMAND = Command(
    "make an aim grid from one base pose", _add_arguments, run_file=_run_file, check_arguments=_check_arguments
)

"""`aimstride demo`."""

from argparse import Namespace
from contextlib import nullcontext

from ..offline.reports.spray import spray_picture
from ..offline.writing.files import write_text
from ..services.outcome import Outcome
from ..services.output.delivery import Delivery, staging
from ..services.work import finish
from .command import Command

STEM = "mannequin"


def _run(args: Namespace, _files: dict[str, Outcome]) -> Outcome:
    from ..bridge.quiet import quietly

    print("Making the mannequin and its clips…", flush=True)
    with nullcontext() if args.verbose else quietly(), staging(args.out, f"{STEM}.demo") as delivery:
        outcome = _demo(delivery)
        outcome.warnings += delivery.commit()
    outcome.notes.append(f"Wrote {args.out}. Look at aim_grid.png, then open {STEM}.blend and press Space.")
    return outcome


def _demo(delivery: Delivery) -> Outcome:
    import bpy

    from .. import registration
    from ..bridge.stored.recipe import read_recipe
    from ..offline.reports.aim_map import aim_map_svg
    from ..services.aim.sheet import built_grid, render_aim_sheet
    from ..services.demo import run_demo, write_inputs
    from ..services.make.run import save_to_go_on_from
    from ..services.weapon.edit import current_weapon

    delivery.path(f"{STEM}.blend")  # refuse now, not after the work, if that name is taken
    registration.register()
    write_inputs(delivery)
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.data.scenes[0].render.fps = 30
    rig, outcome = finish(run_demo(delivery, STEM))
    recipe = read_recipe(rig.object)
    save_to_go_on_from(rig, "godot", delivery, STEM)
    out, aim_set = delivery.new, next(iter(recipe.aim))
    render_aim_sheet(rig, recipe, aim_set, out / "aim_grid.png")
    write_text(out / "aim_error.svg", aim_map_svg(rig.body.skeleton, built_grid(rig, recipe, aim_set), aim_set))
    write_text(out / "pattern.svg", spray_picture(current_weapon(rig.object, recipe)))
    return outcome


COMMAND = Command("run make on the built-in mannequin, and write a character, guns and clips to try it on", run=_run)

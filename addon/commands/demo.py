"""`aimstride demo`."""

from argparse import Namespace
from contextlib import nullcontext
from pathlib import Path

from ...runtime.formats.files import write_text
from ...runtime.formats.pack import save_pack
from ...runtime.formats.spray import spray_picture
from ..services.outcome import Outcome
from ..services.work import finish
from .command import Command

STEM = "mannequin"


def _run(args: Namespace, _files: dict[str, Outcome]) -> Outcome:
    from ..bridge.quiet import quietly

    print("Making the mannequin and its clips…", flush=True)
    with nullcontext() if args.verbose else quietly():
        outcome = _demo(args.out)
    outcome.notes.append(f"Wrote {args.out}. Look at aim_grid.png, then open {STEM}.blend and press Space.")
    return outcome


def _demo(out: Path) -> Outcome:
    import bpy

    from ...runtime.formats.aim_map import aim_map_svg
    from .. import registration
    from ..bridge.files import save_copy
    from ..bridge.stored_recipe import read_recipe
    from ..services.aim_sheet import built_grid, render_aim_sheet
    from ..services.demo import run_demo
    from ..services.export_files import OutputGuard
    from ..services.pack import build_pack
    from ..services.sidecar import write_sidecar

    OutputGuard(STEM).require_ours(blend := out / f"{STEM}.blend")
    registration.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.data.scenes[0].render.fps = 30
    rig, outcome = finish(run_demo())
    recipe = read_recipe(rig.object)
    pack, aim_set = build_pack(rig, recipe), next(iter(recipe.aim))
    write_sidecar(rig, recipe, out / f"{STEM}.aimstride.json", blend)
    save_copy(blend)
    save_pack(out / f"{STEM}.aimpack", pack)
    render_aim_sheet(rig, recipe, aim_set, out / "aim_grid.png")
    write_text(out / "aim_error.svg", aim_map_svg(rig.body.skeleton, built_grid(rig, recipe, aim_set), aim_set))
    write_text(out / "pattern.svg", spray_picture(pack.weapons[recipe.weapon]))
    return outcome


COMMAND = Command("run the whole job on the built-in mannequin", run=_run)

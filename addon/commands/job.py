"""Opens one input file for a command, inside Blender."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

import bpy

from ...runtime.errors import AimstrideError
from ..bridge.files import open_input
from ..bridge.frame_rates import set_scene_rate
from ..bridge.importing.suffixes import SUFFIXES
from ..bridge.rig.rig import find_armature, open_rig, scene_of
from ..bridge.stored.recipe import read_recipe, write_recipe
from ..offline.recipe import Recipe, load_recipe, with_files_beside
from ..services.outcome import Outcome
from ..services.output.delivery import Delivery
from ..services.sidecar import rig_stem
from ..services.work import finish
from .command import Job
from .inputs import Input, named_clip_files


def asked_recipe(own: Recipe, args: Namespace) -> Recipe:
    """Settings are those stored in the file, then the recipe file's, then the flags'."""
    recipe = with_files_beside(load_recipe(args.recipe, own), args.recipe.parent) if args.recipe else own
    flags = {"name": args.rig, "scale": args.scale, "fps": args.fps}
    return replace(recipe, rig=replace(recipe.rig, **{key: value for key, value in flags.items() if value}))


def open_armature(path: Path, args: Namespace) -> tuple[bpy.types.Object, Outcome]:
    if path.is_dir():
        raise AimstrideError(f"this folder holds no {', '.join(SUFFIXES)} files. Check the path.")
    opening = Outcome(warnings=open_input(path, args.run_scripts))
    return find_armature(args.rig or (load_recipe(args.recipe).rig.name if args.recipe else "")), opening


def open_job(source: Input, args: Namespace, inputs: list[Path], scratch: Path) -> Job:
    armature, opening = open_armature(source.path, args)
    write_recipe(armature, asked_recipe(read_recipe(armature), args))
    return job_on(armature, opening, source, args, inputs, scratch)


def job_on(
    armature: bpy.types.Object, opening: Outcome, source: Input, args: Namespace, inputs: list[Path], scratch: Path
) -> Job:
    """For an armature that has its settings."""
    from ..services.rig_summary import describe_rig

    recipe = read_recipe(armature)
    if recipe.rig.fps:  # so that the saved copy plays at the speed that its sidecar states
        set_scene_rate(scene_of(armature), recipe.rig.fps)
    rig = open_rig(armature, recipe.rig)
    clips = named_clip_files(args.clips, args.out, source.path)
    if args.clips:
        from ..services.import_clips import import_clips

        opening.absorb(finish(import_clips(rig, recipe, clips)))
        rig = open_rig(armature, recipe.rig)
    opening.notes += describe_rig(rig)
    opening.warnings += rig.warnings
    stem = rig_stem(armature, args.out, source.stem, opening)
    delivery = Delivery(args.out, scratch, stem, source.path, [*inputs, *clips])
    job = Job(source.path, stem, args, rig, delivery, len(inputs) == 1 and stem == source.stem, opening)
    job.note_read(*clips)
    return job

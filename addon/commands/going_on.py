"""Opens what `make` works on: the .blend of its last run while the rig is the same, or else the input."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

import bpy

from ...runtime.errors import AimstrideError
from ...runtime.formats.toml_files import read_toml
from ..bridge.blend import action_names
from ..bridge.files import open_input
from ..bridge.frame_rates import scene_rate
from ..bridge.rig.rig import scene_of
from ..bridge.stored.recipe import read_recipe, write_recipe
from ..offline.recipe import Recipe, load_recipe
from ..offline.writing.files import code_digest, digest_of, model_digest, safe_stem
from ..services.make.asked import Asked, Start, read_asked
from ..services.make.guns import named_guns
from ..services.make.run import Order
from ..services.outcome import Outcome
from ..services.output.delivery import Delivery
from ..services.output.receipts import read_receipt, receipt_name, relative_place, state_of
from .command import Job
from .inputs import Input, job_name, named_clip_files
from .job import asked_recipe, job_on, open_armature


def open_to_make(source: Input, args: Namespace, inputs: list[Path], scratch: Path) -> Job:
    guns = {each.resolve() for each in args.gun if isinstance(each, Path)}  # they may lie in the clips' folder
    clips = [path for path in named_clip_files(args.clip_paths, args.out, source.path) if path.resolve() not in guns]
    order = Order(args.gun, clips, args.engine, args.clip_paths or ())
    rig = load_recipe(args.recipe).rig if args.recipe else Recipe().rig
    digest = digest_of(model_digest(source.path), rig, args.rig, args.scale, args.fps, args.run_scripts)
    if not args.force and (job := _last_job(source, args, inputs, scratch, order, digest)):
        return job
    armature, opening = open_armature(source.path, args)
    asked = _asked(Start(digest, read_recipe(armature), tuple(action_names()), scene_rate(scene_of(armature))), args)
    write_recipe(armature, asked.recipe)
    return replace(job_on(armature, opening, source, args, inputs, scratch), order=replace(order, asked=asked))


def export_digest(asked: Asked) -> str:
    """Of all that was asked and that an export reads."""
    return digest_of(replace(asked, recipe=replace(asked.recipe, check=Recipe().check)))


def _last_job(
    source: Input, args: Namespace, inputs: list[Path], scratch: Path, order: Order, digest: str
) -> Job | None:
    """A .blend from another version of Aimstride is opened only for the sake of its edits."""
    receipt = read_receipt(args.out / receipt_name(job_name(source, args)))
    delivery = Delivery(args.out, scratch, source.stem)
    names = [f"{safe_stem(f'{source.stem}_{args.rig}')}.blend"] * bool(args.rig) + [f"{source.stem}.blend"]
    name = next((each for each in names if (args.out / each).is_file() and not delivery.is_users(each)), None)
    if name is None or not source.path.is_file() or (args.out / name).samefile(source.path):
        return None
    state, edited = state_of(args.out / name), delivery.has_edits(name)
    try:
        opening = Outcome(warnings=open_input(args.out / name, args.run_scripts))
    except AimstrideError:  # it is damaged, and will be set aside
        return None
    for armature in bpy.data.objects:
        last = read_asked(armature)
        if last and last.start.digest == digest and (edited or last.code == code_digest()):
            asked = _asked(last.start, args)
            stands = all(state_of(args.out / each) == was for each, was in receipt.watched.items())
            exported = bool(receipt.request and stands and receipt.outcome.get("data") == export_digest(asked))
            places = [*order.places, *(args.out / each for each in last.clips)]
            job = job_on(armature, opening, source, args, inputs, scratch)
            job.order = replace(order, places=places, asked=asked, last=last, edited=edited, exported=exported)
            job.delivery.continued = {name: state}
            return job
    return None


def _asked(start: Start, args: Namespace) -> Asked:
    """A recipe may name a gun's hold before there is one. The keys that it leaves out are guessed."""
    recipe, table = asked_recipe(start.recipe, args), read_toml(args.recipe) if args.recipe else {}
    guns = {
        name: {key: getattr(recipe.holds[name], key) for key in table.get("holds", {}).get(name, ()) if key != "gun"}
        for name in named_guns(args.gun)
        if name not in start.recipe.holds
    }
    if guns and not start.recipe.holds and ("weapon" in table or recipe.weapon not in ("", "rifle", "pistol")):
        next(iter(guns.values())).setdefault("weapon", recipe.weapon)
        recipe = replace(recipe, weapon=Recipe().weapon)
    holds = {name: each for name, each in recipe.holds.items() if name not in guns}
    recipe = replace(recipe, holds=holds, export=replace(recipe.export, engine=args.engine or recipe.export.engine))
    clips = tuple(relative_place(path, args.out) for path in args.clip_paths or ())
    return Asked(start, code_digest(), recipe, guns, clips)

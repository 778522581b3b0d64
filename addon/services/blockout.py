"""Generates the clips that an animation set lacks."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import chain, count

import bpy

from ...runtime.bake.clip import bake_clip
from ...runtime.bake.names import weapon_of
from ...runtime.blockout.generate import Blockout, Sources, first_pose
from ...runtime.blockout.naming import prefix_for
from ...runtime.formats.recipe import Recipe
from ...runtime.mapping.needs import require_legs
from ...runtime.model.clip import Clip
from ...runtime.model.pose import Pose
from ...runtime.model.set_settings import DEFAULT_SET, SetSettings
from ...runtime.model.slots import SLOTS
from ...runtime.wording import counted
from ..bridge.action_names import NAME_BYTES, find_action, fitted
from ..bridge.reading import read_clip
from ..bridge.rig import Rig
from ..bridge.stored_recipe import write_recipe
from ..bridge.writing import ClipWriter
from .bake import bake_clips, baked_clips, store_bake
from .outcome import Outcome
from .slots import resolved_slots
from .work import Progress, Work


def block_out(rig: Rig, recipe: Recipe) -> Work[Outcome]:
    """Fill the empty slots of `recipe.blockout.set`. No action that exists has its keys changed."""
    require_legs(rig.body)
    set_name = recipe.blockout.set.strip() or DEFAULT_SET
    yield Progress(0, len(SLOTS), "Reading the clips")
    clips = baked_clips(rig, recipe)
    filled = _own_slots(rig, recipe, clips, set_name)
    blockout = _blockout(rig, recipe, clips, filled)
    chosen = recipe.sets.get(set_name, SetSettings()).slots
    unreadable = {slot: name for slot, name in chosen.items() if name in bpy.data.actions and name not in clips}
    empty = [slot for slot in SLOTS if slot not in filled and slot not in unreadable]
    prefix = recipe.blockout.prefix or prefix_for(blockout, set_name, recipe.blockout.weapon_pose)

    made: dict[str, Clip] = {}
    try:
        with ClipWriter(rig) as writer:
            for done, slot in enumerate(empty):
                yield Progress(done, len(empty), f"Making {slot}")
                clip = blockout.clip(slot, prefix + slot, recipe.bake)
                clip = replace(clip, name=_free_name(clip.name))
                if slot in blockout.overruled:
                    recipe = replace(recipe, clips=recipe.clips | {clip.name: blockout.overruled[slot]})
                add_clip(rig, recipe, clip, writer)
                made[slot] = clip
    finally:  # also when cancelled, so that the next run goes on from here
        if made:
            wanted = filled | {slot: clip.name for slot, clip in made.items()}
            _keep_slots(rig, recipe, set_name, wanted, clips | {clip.name: clip for clip in made.values()})

    outcome = Outcome(_headline(len(made), len(filled), set_name), warnings=list(dict.fromkeys(blockout.notes)))
    outcome.warnings += [
        f'slot {slot} names "{name}", which cannot be read on this rig. Clear the slot to have it filled.'
        for slot, name in unreadable.items()
    ]
    outcome.notes += [
        f'"{clip.name}" is a mirrored copy of "{source.name}".'
        for slot, clip in made.items()
        if (source := blockout.mirror_source(slot)) is not None
    ]
    baking = yield from bake_clips(rig, recipe, [bpy.data.actions[name] for name in set(filled.values())], True)
    outcome.warnings += [*baking.warnings, *baking.failures]
    return outcome


def _free_name(wanted: str) -> str:
    """A name that is taken gets a number, as Blender would give it."""
    stem = fitted(wanted, NAME_BYTES - 4)
    names = chain([fitted(wanted)], (f"{stem}.{number:03}" for number in count(1)))
    return next(name for name in names if name not in bpy.data.actions)


def add_clip(rig: Rig, recipe: Recipe, clip: Clip, writer: ClipWriter) -> bpy.types.Action:
    """Write a baked clip as a new action."""
    action = writer.write(replace(clip, name=_free_name(clip.name)))
    store_bake(rig, recipe, action, clip)
    return action


def _own_slots(rig: Rig, recipe: Recipe, clips: Mapping[str, Clip], set_name: str) -> dict[str, str]:
    """The default set borrows from any weapon's clips. A slot that holds another weapon's than its own is empty."""
    filled = resolved_slots(rig, recipe, clips).get(set_name, {})
    chosen = recipe.sets.get(set_name, SetSettings()).slots
    weapons = {
        slot: weapon_of(name, [each for each in recipe.sets if each != DEFAULT_SET]) for slot, name in filled.items()
    }
    main = max(sorted(set(filter(None, weapons.values()))), key=list(weapons.values()).count, default=None)
    return {
        slot: name
        for slot, name in filled.items()
        if chosen.get(slot) == name or weapons[slot] == main or not weapons[slot]
    }


def _blockout(rig: Rig, recipe: Recipe, clips: Mapping[str, Clip], filled: Mapping[str, str]) -> Blockout:
    settings = recipe.blockout
    poses = (_pose_of(rig, clips, name) if name else None for name in (settings.weapon_pose, settings.ads_pose))
    sources = Sources({slot: clips[name] for slot, name in filled.items()}, *poses)
    return Blockout(rig.body, recipe.movement.for_body(rig.body), settings, sources, rig.rate)


def _pose_of(rig: Rig, clips: Mapping[str, Clip], name: str) -> Pose:
    action = find_action(rig.object, name)
    # Where it was skipped as unreadable, reading it again raises the reason.
    return first_pose(rig.body, clips.get(action.name) or bake_clip(rig.body, read_clip(rig, action)))


def _keep_slots(rig: Rig, recipe: Recipe, set_name: str, wanted: Mapping[str, str], clips: Mapping[str, Clip]) -> None:
    """Name a clip in the recipe only where it would not fill its slot by itself, so that it stays replaceable."""
    own = recipe.sets.get(set_name, SetSettings())
    while True:
        recipe = replace(recipe, sets=recipe.sets | {set_name: own})
        found = resolved_slots(rig, recipe, clips)[set_name]
        astray = {slot: name for slot, name in wanted.items() if name not in (found.get(slot), own.slots.get(slot))}
        if not astray:
            break
        own = replace(own, slots=own.slots | astray)
    write_recipe(rig.object, recipe)


def _headline(made: int, kept: int, set_name: str) -> str:
    where = "" if set_name == DEFAULT_SET else f' of the set "{set_name}"'
    if not made:
        return f"No slot{where} is empty, so nothing was added"
    return f"Filled {counted(made, 'slot')}{where}" + (f", around the {kept} that had clips" if kept else "")

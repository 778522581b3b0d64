"""Generates the clips that an animation set lacks."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import chain, count

import bpy

from ...runtime.model.animation_set import DEFAULT_SET
from ...runtime.model.clip import Clip
from ...runtime.model.slots import SLOTS
from ..bridge.actions.curves import actions_in_nla, rig_actions
from ..bridge.actions.names import NAME_BYTES, fitted
from ..bridge.blend import action_named, action_names, remove_action
from ..bridge.rig.rig import Rig
from ..bridge.stored.blockout import generated, generated_slot, is_placeholder, is_untouched, mark_generated
from ..bridge.stored.recipe import write_recipe
from ..bridge.writing.clips import ClipWriter
from ..offline.bake.names import weapon_of
from ..offline.blockout.generate import Blockout
from ..offline.blockout.naming import prefix_for
from ..offline.mapping.needs import require_legs
from ..offline.recipe import Recipe
from ..offline.wording import counted, listed
from .bake import bake_clips, baked_clips, store_bake
from .blockout_sources import aim_bases, basis_digests, gather_sources, movement_for
from .outcome import Outcome
from .slots import recorded_slots, resolved_slots
from .work import Progress, Work

UNARMED_CLIPS = "the new clips hold the weapon, but your own"


def block_out(rig: Rig, recipe: Recipe, regenerate: bool = False, only_stale: bool = False) -> Work[Outcome]:
    """Fill the empty slots of `recipe.blockout.set`.

    With `regenerate`, its generated clips are also made again, in their own actions, unless the user edited them. With
    `only_stale`, those are whose sources or settings have changed. No other action has its keys changed.
    """
    require_legs(rig.body)
    set_name = recipe.blockout.set.strip() or DEFAULT_SET
    yield Progress(0, len(SLOTS), "Reading the clips")
    clips = baked_clips(rig, recipe)
    filled = _own_slots(recipe, clips, set_name)
    if only_stale:
        filled, again, edited = _filled_afresh(rig, recipe, clips, set_name, filled)
    else:
        again, edited = _generated(rig, recipe, set_name, filled) if regenerate else ({}, [])
    kept = {slot: name for slot, name in filled.items() if slot not in again}
    bases = aim_bases(rig, recipe, set_name, kept)
    default = kept if set_name == DEFAULT_SET else resolved_slots(recipe, clips)[DEFAULT_SET]
    movement, sources = movement_for(rig, recipe, clips, default), gather_sources(rig, recipe, clips, kept, bases)
    blockout = Blockout(rig.body, movement, recipe.blockout, sources, rig.rate)
    chosen = recipe.set_named(set_name).slots
    unreadable = {slot: name for slot, name in chosen.items() if name in action_names() and name not in clips}
    basis = basis_digests(rig, recipe, movement, kept, bases)
    fresh = [
        slot for slot, name in again.items() if only_stale and generated(action_named(name)).basis in ("", basis[slot])
    ]
    empty = [slot for slot in basis if slot not in fresh and slot not in unreadable]
    pose_name = bases["hip"].settings.action if "hip" in bases else recipe.blockout.weapon_pose
    pistol = any(hold.kind == "pistol" and pose_name in hold.actions.values() for hold in recipe.holds.values())
    prefix = recipe.blockout.prefix or prefix_for(blockout, set_name, "pistol" if pistol else pose_name)

    if only_stale:  # it gives up a name such as MM_Unarmed_Jog_Fwd along with its keys, unless the user refers to it
        stale = {slot: action_named(again[slot]) for slot in empty if slot in again}
        ours = {each.name for each in stale.values() if generated(each).name == each.name}
        ours -= {each.name for each in actions_in_nla(rig.object)} | set(kept.values())
        renamed = {slot: each.name for slot, each in stale.items() if each.name in ours - {prefix + slot}}
        recipe = _without(rig, recipe, set_name, renamed.values())
        again = {slot: name for slot, name in again.items() if slot not in renamed}
        clips = {name: clip for name, clip in clips.items() if name not in renamed.values()}

    made: dict[str, Clip] = {}
    try:
        with ClipWriter(rig) as writer:
            for done, slot in enumerate(empty):
                yield Progress(done, len(empty), f"Making {slot}")
                clip = blockout.clip(slot, again.get(slot, prefix + slot), recipe.bake)
                clip = replace(clip, name=again.get(slot) or _free_name(clip.name))
                if slot in blockout.overruled:
                    recipe = replace(recipe, clips=recipe.clips | {clip.name: blockout.overruled[slot]})
                action = add_clip(rig, recipe, clip, writer, slot in again)
                mark_generated(action, rig.object, set_name, slot, basis[slot])
                made[slot] = clip
    finally:  # also when cancelled, so that the next run goes on from here
        if made or only_stale:
            wanted = filled | {slot: clip.name for slot, clip in made.items()}
            _keep_slots(rig, recipe, set_name, wanted, clips | {clip.name: clip for clip in made.values()})

    outcome = Outcome(warnings=list(dict.fromkeys(blockout.notes)), data=list(made))
    outcome.headline = _headline(len(made), len(again) - len(fresh), len(kept) + len(fresh), set_name)
    outcome.notes += [f"Kept what you edited: {listed(edited)}"] if edited else []
    outcome.notes += [f'The upper body is that of "{pose_name}".'] if pose_name and made else []
    if unarmed := blockout.unarmed_clips():
        outcome.warnings.append(
            f"{UNARMED_CLIPS} {listed(unarmed)} do not. Play applies the weapon pose to "
            "them; an engine needs a layer for that, or empty their slots and block out again."
        )
    outcome.warnings += [
        f'slot {slot} names "{name}", which cannot be read on this rig. Clear the slot to have it filled.'
        for slot, name in unreadable.items()
    ]
    outcome.notes += [
        f'"{clip.name}" is a mirrored copy of "{source.name}".'
        for slot, clip in made.items()
        if (source := blockout.mirror_source(slot)) is not None
    ]
    baking = yield from bake_clips(rig, recipe, [action_named(name) for name in set(kept.values())], True)
    outcome.warnings += [*baking.warnings, *baking.failures]
    return outcome


def drop_replaced(rig: Rig, recipe: Recipe) -> Recipe:
    """Removes each unedited placeholder whose slot a baked clip of the user's fits. Gives the recipe without them."""
    set_name = recipe.blockout.set.strip() or DEFAULT_SET
    made = {
        action.name: slot for action in rig_actions(rig.object) if (slot := generated_slot(action, set_name)) in SLOTS
    }
    theirs = recorded_slots(rig.object, recipe, without=made).get(set_name, {})
    rivals = {
        slot: name for name, slot in made.items() if slot in theirs and not is_placeholder(action_named(theirs[slot]))
    }
    return _without(rig, recipe, set_name, _generated(rig, recipe, set_name, rivals)[0].values())


def drop_set(rig: Rig, recipe: Recipe, set_name: str) -> Recipe:
    """Removes all of a set's unedited placeholders. Gives the recipe without them."""
    made = {slot: each.name for each in rig_actions(rig.object) if (slot := generated_slot(each, set_name)) in SLOTS}
    return _without(rig, recipe, set_name, _generated(rig, recipe, set_name, made)[0].values())


def _without(rig: Rig, recipe: Recipe, set_name: str, gone: Collection[str]) -> Recipe:
    if gone:
        own = recipe.set_named(set_name)
        own = replace(own, slots={slot: name for slot, name in own.slots.items() if name not in gone})
        corrections = {name: each for name, each in recipe.clips.items() if name not in gone}
        recipe = replace(recipe, sets=recipe.sets | {set_name: own}, clips=corrections)
        write_recipe(rig.object, recipe)
        for name in gone:
            remove_action(action_named(name))
    return recipe


def _free_name(wanted: str) -> str:
    """A name that is taken gets a number, as Blender would give it."""
    stem = fitted(wanted, NAME_BYTES - 4)
    names = chain([fitted(wanted)], (f"{stem}.{number:03}" for number in count(1)))
    return next(name for name in names if name not in action_names())


def add_clip(rig: Rig, recipe: Recipe, clip: Clip, writer: ClipWriter, over: bool = False) -> bpy.types.Action:
    """Write a baked clip as a new action, or `over` the one of its name."""
    action = writer.write(clip if over else replace(clip, name=_free_name(clip.name)))
    store_bake(rig, recipe, action, clip)
    return action


def _own_slots(recipe: Recipe, clips: Mapping[str, Clip], set_name: str) -> dict[str, str]:
    """The default set borrows from any weapon's clips. A slot that holds another weapon's than its own is empty."""
    resolved = resolved_slots(recipe, clips).get(set_name, {})
    filled = {slot: name for slot, name in resolved.items() if slot in SLOTS}
    chosen = recipe.set_named(set_name).slots
    named_sets = [each for each in recipe.sets if each != DEFAULT_SET]
    weapons = {slot: weapon_of(name, named_sets) for slot, name in filled.items()}
    main = max(sorted(set(filter(None, weapons.values()))), key=list(weapons.values()).count, default=None)
    return {
        slot: name
        for slot, name in filled.items()
        if chosen.get(slot) == name or weapons[slot] == main or not weapons[slot]
    }


def _filled_afresh(
    rig: Rig, recipe: Recipe, clips: Mapping[str, Clip], set_name: str, filled: Mapping[str, str]
) -> tuple[dict[str, str], dict[str, str], list[str]]:
    """The slots as if the placeholders had come last, each to its own; and what `_generated` gives.

    Otherwise a generated sprint would stand in for a jog that was taken away.
    """
    slots = {name: slot for name in clips if (slot := generated_slot(action_named(name), set_name)) in SLOTS}
    ours = {slots[name]: name for name in sorted(slots, key=lambda name: filled.get(slots[name]) == name)}
    again, edited = _generated(rig, recipe, set_name, ours)
    others = _own_slots(recipe, {name: clip for name, clip in clips.items() if name not in again.values()}, set_name)
    chosen = recipe.set_named(set_name).slots
    filled = ours | {slot: name for slot, name in others.items() if slots.get(name, slot) == slot}
    filled |= {slot: name for slot, name in chosen.items() if slot in SLOTS and name in clips}
    return filled, {slot: name for slot, name in again.items() if filled[slot] == name}, edited


def _generated(rig: Rig, recipe: Recipe, set_name: str, filled: Mapping[str, str]) -> tuple[dict[str, str], list[str]]:
    """By slot, the clips to make again; and the names of those that the user edited. A pose that is built on stays."""
    poses = {recipe.blockout.weapon_pose, recipe.blockout.ads_pose, *(each.action for each in recipe.aim.values())}
    ours = {slot: name for slot, name in filled.items() if generated_slot(action_named(name), set_name) == slot}
    edited = [name for name in ours.values() if not is_untouched(action_named(name), rig.object)]
    return {slot: name for slot, name in ours.items() if name not in poses and name not in edited}, edited


def _keep_slots(rig: Rig, recipe: Recipe, set_name: str, wanted: Mapping[str, str], clips: Mapping[str, Clip]) -> None:
    """Name a clip in the recipe only where it would not fill its slot by itself, so that it stays replaceable."""
    own = recipe.set_named(set_name)
    while True:
        recipe = replace(recipe, sets=recipe.sets | {set_name: own})
        found = resolved_slots(recipe, clips)[set_name]
        astray = {slot: name for slot, name in wanted.items() if name not in (found.get(slot), own.slots.get(slot))}
        if not astray:
            break
        own = replace(own, slots=own.slots | astray)
    write_recipe(rig.object, recipe)


def _headline(made: int, again: int, kept: int, set_name: str) -> str:
    where = "" if set_name == DEFAULT_SET else f' of the set "{set_name}"'
    if not made:
        return f"No slot{where} is empty, so nothing was added"
    done = [f"regenerated {counted(again, 'clip')}"] * bool(again)
    done += [f"filled {counted(made - again, 'slot')}"] * (made > again)
    return f"{' and '.join(done).capitalize()}{where}" + (f", around the {kept} that had clips" if kept else "")

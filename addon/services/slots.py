"""Which clip plays in which slot of each animation set."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import bpy

from ...runtime.errors import did_you_mean
from ...runtime.model.animation_set import DEFAULT_SET
from ...runtime.model.clip import Clip
from ...runtime.model.slots import ALL_SLOTS
from ..bridge.actions.curves import rig_actions
from ..bridge.blend import action_named, action_names
from ..bridge.stored.bake import peek_bake_record
from ..bridge.stored.played import is_recording
from ..bridge.stored.recipe import write_recipe
from ..offline.bake.record import Findings
from ..offline.recipe import Recipe
from ..offline.takes.slot_filling import fill_sets
from .hold.weapons import hold_actions, hold_slots

Sets = dict[str, dict[str, str]]


def resolved_slots(recipe: Recipe, clips: Mapping[str, Clip]) -> Sets:
    """Each set's own slots. What a set lacks is left to its parent, or to the default set."""
    return _filled(recipe, {name: clip.baked for name, clip in clips.items()})


def recorded_slots(
    armature: bpy.types.Object, recipe: Recipe, without: Collection[str] = (), unbaked: Mapping[str, Clip] = {}
) -> Sets:
    """Each set's own slots from the last bake's records, without reading any keys."""
    records = {action.name: peek_bake_record(action) for action in rig_actions(armature) if action.name not in without}
    known = {name: unbaked[name].baked if name in unbaked else record for name, record in records.items()}
    return _filled(recipe, {name: each for name, each in known.items() if each is not None})


def set_line(recipe: Recipe, name: str) -> list[str]:
    """A set, then its parent, and so on. A set with no parent falls back on the default."""
    line = [name]
    while (parent := recipe.set_named(line[-1]).parent or DEFAULT_SET) not in line:
        line.append(parent)
    return line


def choose_slot(armature: bpy.types.Object, recipe: Recipe, set_name: str, slot: str, clip: str | None) -> None:
    """None lets the slot fill itself again, and "" keeps it empty."""
    before = recipe.set_named(set_name)
    slots = {name: each for name, each in (before.slots | {slot: clip}).items() if each is not None}
    write_recipe(armature, replace(recipe, sets=recipe.sets | {set_name: replace(before, slots=slots)}))


def slot_problems(recipe: Recipe, clips: Collection[str]) -> list[str]:
    """Choices in the recipe that have no effect."""
    problems = []
    for set_name, settings in recipe.sets.items():
        for slot, clip in settings.slots.items():
            if slot not in ALL_SLOTS:
                problems.append(f'set "{set_name}" fills "{slot}", which is not a slot.{did_you_mean(slot, ALL_SLOTS)}')
            elif clip and clip not in clips:
                problems.append(
                    f'set "{set_name}" puts "{clip}" in {slot}, but there is no such clip.{did_you_mean(clip, clips)}'
                )
    return problems


def _filled(recipe: Recipe, clips: Mapping[str, Findings]) -> Sets:
    recordings = {name for name in action_names() if is_recording(action_named(name))}
    clips = {name: clip for name, clip in clips.items() if name not in recordings}
    chosen, generated = {name: settings.slots for name, settings in recipe.sets.items()}, hold_actions(recipe)
    generated -= {clip for own in chosen.values() for clip in own.values()}
    sets = fill_sets({name: clip for name, clip in clips.items() if name not in generated}, chosen)
    for name, moves in hold_slots(recipe, clips).items():
        left = {slot: clip for slot, clip in moves.items() if slot not in chosen.get(name, {})}
        sets[name] = sets.get(name, {}) | left
    return sets

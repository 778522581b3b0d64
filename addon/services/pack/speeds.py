"""The speeds that Play moves a rig at, for jobs that need them without a whole pack."""

from collections.abc import Mapping

from ....runtime.model.animation_set import DEFAULT_SET, AnimationSet
from ....runtime.model.clip import Clip
from ....runtime.model.slots import ALL_SLOTS
from ....runtime.play.pack import Pack
from ....runtime.sim.movement.settings import Movement
from ...bridge.blend import action_named
from ...bridge.rig.rig import Rig
from ...bridge.stored.bake import peek_bake_record
from ...offline.recipe import Recipe
from ..bake import baked_clips, listed_clips
from ..slots import recorded_slots


def played_movement(rig: Rig, recipe: Recipe, slots: Mapping[str, str], clips: Mapping[str, Clip]) -> Movement:
    """`slots` are the default set's. A speed that the user left unset gives way to what its cycles can show."""
    cycles = {slot: name for slot, name in slots.items() if ALL_SLOTS[slot].kind == "cycle"}
    if not cycles:
        return recipe.movement.for_body(rig.body)
    pack = Pack(rig.body, {name: clips[name] for name in cycles.values()}, {DEFAULT_SET: AnimationSet(cycles)})
    return pack.compiled.movement(recipe.movement)


def rig_movement(rig: Rig, recipe: Recipe) -> Movement:
    """The same for a job that has read no clips. Of the baked ones, it reads only the cycles."""
    clips = baked_clips(rig, recipe, [each for each in listed_clips(rig.object) if peek_bake_record(each) is None])
    slots = recorded_slots(rig.object, recipe, unbaked=clips)[DEFAULT_SET]
    cycles = {name for slot, name in slots.items() if ALL_SLOTS[slot].kind == "cycle"}
    clips |= baked_clips(rig, recipe, [action_named(name) for name in cycles - clips.keys()])
    return played_movement(rig, recipe, {slot: name for slot, name in slots.items() if name in clips}, clips)

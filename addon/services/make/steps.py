"""The steps of Make that must first work out what is stale: bakes, aim sets and placeholder clips."""

from dataclasses import replace

from ....runtime.errors import AimstrideError
from ....runtime.model.animation_set import DEFAULT_SET
from ...bridge.rig.rig import Rig
from ...bridge.stored.recipe import read_recipe, write_recipe
from ...offline.aiming.settings import AimSettings
from ...offline.mapping.needs import is_legless
from ...offline.recipe import Recipe
from ..aim.base import prefix_of
from ..aim.build import build_aim_sets
from ..aim.choice import IDLE_OF
from ..aim.store import built_record, is_stale, remove_poses
from ..bake import bake_clips, bake_state, listed_clips
from ..blockout import block_out, drop_replaced, drop_set
from ..outcome import Outcome
from ..slots import recorded_slots
from ..work import Work
from .asked import updated


def bake_stale_clips(rig: Rig, recipe: Recipe) -> Work[Outcome]:
    stale = [each for each in listed_clips(rig.object) if bake_state(rig.object, recipe, each, rig.rate) != "baked"]
    return (yield from bake_clips(rig, recipe, stale)) if stale else Outcome()


def aim_stale_sets(rig: Rig, recipe: Recipe) -> Work[Outcome]:
    """Builds the aim sets that are unbuilt or stale."""
    names = [
        name
        for name, each in recipe.aim.items()
        if not (each.action and built_record(prefix_of(each))) or is_stale(rig.object, each)
    ]
    try:
        return (yield from build_aim_sets(rig, recipe, names)) if names else Outcome()
    except AimstrideError as error:
        return Outcome(failures=[str(error)])


def with_idle_aim(rig: Rig, recipe: Recipe) -> Recipe:
    """A rig with no aim set aims from its idle, as it does in Play."""
    idle = recorded_slots(rig.object, recipe)[DEFAULT_SET].get(IDLE_OF["hip"])
    return (
        recipe
        if recipe.aim or not idle or not rig.body.humanoid.upright
        else replace(recipe, aim={idle: AimSettings(idle)})
    )


def block_out_missing(rig: Rig, recipe: Recipe) -> Work[Outcome]:
    """A placeholder gives way to a clip of the user's, and is made again when what it was built on has changed."""
    if is_legless(rig.body) or not rig.body.humanoid.upright:
        return Outcome()
    try:
        outcome = yield from block_out(rig, drop_replaced(rig, recipe), only_stale=True)
    except AimstrideError as error:
        return Outcome(failures=[f"the missing clips were not blocked out: {error}"])
    return outcome if outcome.data else replace(outcome, headline="")


def update_recipe(rig: Rig, old: Recipe, new: Recipe, edited: bool) -> None:
    """Brings in what differs between two runs' recipes, and removes what was built only for the `old` one."""
    before = read_recipe(rig.object)
    recipe = updated(before, old, new)
    if not edited:  # so any other clip that is named for a slot was Blockout's choice, for the clips that it had then
        slots = {name: new.set_named(name).slots for name in recipe.sets}
        recipe = replace(recipe, sets={name: replace(each, slots=slots[name]) for name, each in recipe.sets.items()})
    write_recipe(rig.object, recipe)
    for prefix in set(map(prefix_of, before.aim.values())) - {"", *map(prefix_of, recipe.aim.values())}:
        remove_poses(rig.object, prefix)
    if before.blockout.set != recipe.blockout.set:
        drop_set(rig, recipe, before.blockout.set.strip() or DEFAULT_SET)

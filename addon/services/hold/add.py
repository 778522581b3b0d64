"""Gives a rig a gun, from a model file or an object of its scene."""

from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ....runtime.errors import AimstrideError
from ....runtime.model.animation_set import DEFAULT_SET, STANCES
from ...bridge.actions.names import fitted
from ...bridge.blend import get_action, remove_action
from ...bridge.guns.model import adopt_gun, came_from, import_gun, is_imported
from ...bridge.guns.objects import GunGuesses, find_gun, guesses_of, hide_props, mark_guesses, names_freed, remove_gun
from ...bridge.held_weapon import set_held_in, weapon_sets
from ...bridge.rig.rig import Rig
from ...bridge.stored.blockout import is_untouched
from ...bridge.stored.recipe import read_recipe, write_recipe
from ...offline.guns.gun import GunKind
from ...offline.guns.presets import guess_preset
from ...offline.guns.read import Reading, read_gun
from ...offline.guns.settings import HoldSettings
from ...offline.guns.size import gun_sizes
from ...offline.holds.build import Build
from ...offline.recipe import Recipe
from ...offline.set_settings import SetSettings
from ...offline.wording import counted, listed, prefixed
from ..aim.base import prefix_of
from ..aim.store import remove_poses
from ..outcome import Outcome
from ..weapon.edit import load_source
from ..work import Progress, Work, finish
from .pose import pose_body, show_hold, standing_skin

_NAME_BYTES = 36  # leaves room in Blender's 63 for Hold_NAME_Crouch_AO_L16U16


def add_hold(
    rig: Rig, recipe: Recipe, model: Path | str, name: str = "", keep_edits: bool = True, **changes: Any
) -> Work[Outcome]:
    """`model` is a file, or the name of an object. `changes` are settings of the hold. The rig is left holding it.

    A hold of this name is posed again. It keeps its gun, and the points as they were dragged, if the model is the same.
    """
    yield Progress(0, 2, "Reading the gun")
    holder = _holder(rig, recipe, model)
    name = holder or hold_name(name.strip() or model)
    if name in ("", "unarmed", DEFAULT_SET):
        raise AimstrideError(f'a hold cannot be called "{name}". Give it another name (--name).')
    if "weapon" in changes:
        load_source(changes["weapon"])
    hold, outcome = recipe.holds.get(name), Outcome()
    before = find_gun(rig, hold.gun) if hold else None
    skin = standing_skin(rig)
    sizes = gun_sizes(Build(rig.body, skin))
    if hold is None or before is None or not (holder or (isinstance(model, Path) and came_from(before, model))):
        hold, outcome.notes = _with_gun(rig, recipe, name, model, sizes, changes.get("kind"))
    hold = replace(hold, **changes)
    others = {key: each for key, each in recipe.holds.items() if key != name}
    recipe = replace(recipe, holds=others | {name: hold}, weapon=hold.weapon)
    if recipe.weapons and not {name, hold.weapon} & set(recipe.weapons):
        recipe = replace(recipe, weapons=(*recipe.weapons, name))
    # Finished in one step, so that cancelling cannot leave a gun with no poses.
    posed = finish(pose_body(rig, recipe, name, skin, keep_edits))
    show_hold(rig, read_recipe(rig.object), name)
    if props := hide_props(rig, set(skin.joints.tolist()) if skin else set(), sizes["long"]):
        outcome.notes.append(f"Hid what the hands already carried: {listed(props)}")
    return replace(posed, notes=outcome.notes + guessed_weapon(rig, hold) * ("weapon" not in changes) + posed.notes)


def hold_name(model: Path | str) -> str:
    return fitted(model.stem if isinstance(model, Path) else model, _NAME_BYTES)


def remove_hold(rig: Rig, recipe: Recipe, name: str) -> Outcome:
    """Its gun, aim sets and actions go. Edited actions stay, as does a model that was the user's own object."""
    hold, gun = recipe.holds[name], find_gun(rig, recipe.holds[name].gun)
    aim = {key: each for key, each in recipe.aim.items() if each.action not in hold.actions.values()}
    holds = {key: each for key, each in recipe.holds.items() if key != name}
    last = Recipe().weapon if recipe.weapon == guesses_of(gun).weapon else recipe.weapon
    weapon = next((each.weapon for each in reversed(holds.values())), last)
    weapons = tuple(each for each in recipe.weapons if each != name)
    sets = _sets_without(recipe, hold)
    write_recipe(rig.object, replace(recipe, holds=holds, aim=aim, sets=sets, weapon=weapon, weapons=weapons))
    if gun:
        remove_gun(gun, with_model=is_imported(gun))
    for key in recipe.aim.keys() - aim.keys():
        remove_poses(rig.object, prefix_of(recipe.aim[key]))
    for action in filter(None, map(get_action, hold.actions.values())):
        if is_untouched(action, rig.object):
            remove_action(action)
    return Outcome(f'Removed the hold "{name}"')


def moved_hold(rig: Rig, recipe: Recipe, name: str, set_name: str) -> Recipe:
    """The recipe with this hold in another animation set. Pose it again."""
    hold = recipe.holds[name]
    if gun := find_gun(rig, hold.gun):
        set_held_in(gun, set_name)
    return replace(recipe, holds=recipe.holds | {name: replace(hold, set=set_name)}, sets=_sets_without(recipe, hold))


def _sets_without(recipe: Recipe, hold: HoldSettings) -> dict[str, SetSettings]:
    """With the hold's animation set not aiming with its poses, and gone if that was all that it did."""
    others = {key for key, each in recipe.aim.items() if each.action not in hold.actions.values()}
    own = recipe.set_named(hold.set)
    own = replace(own, **{f"aim_{stance}": "" for stance in STANCES if getattr(own, f"aim_{stance}") not in others})  # type: ignore[arg-type]
    sets = recipe.sets | {hold.set: own}
    return {key: each for key, each in sets.items() if key != hold.set or each != SetSettings()}


def _with_gun(
    rig: Rig, recipe: Recipe, name: str, model: Path | str, sizes: Mapping[GunKind, float], kind: GunKind | None
) -> tuple[HoldSettings, list[str]]:
    """The hold with this model in place of any that it had, and what was found on it."""
    hold, read = recipe.holds.get(name), partial(read_gun, sizes=sizes)
    before = find_gun(rig, hold.gun) if hold else None
    title, guessed = model.name if isinstance(model, Path) else model, guesses_of(before).weapon
    with names_freed(before, is_imported(before)) if before else nullcontext():
        with prefixed(f'the gun "{title}"'):
            gun, reading = (
                import_gun(rig, name, model, read) if isinstance(model, Path) else adopt_gun(rig, name, model, read)
            )
        if before is not None:
            remove_gun(before, with_model=is_imported(before))
    weapon, clue = guess_preset(kind or reading.gun.kind, title, reading.parts)
    mark_guesses(gun, GunGuesses(reading.gun.kind, weapon, clue, tuple(notes := _findings(reading))))
    if hold is None:
        hold = HoldSettings(weapon=_chosen_weapon(recipe) or weapon, set=_set_for(rig, recipe, name))
    elif hold.weapon == guessed:
        hold = replace(hold, weapon=weapon)
    return replace(hold, gun=gun.name, kind=kind or reading.gun.kind), notes


def guessed_weapon(rig: Rig, hold: HoldSettings) -> list[str]:
    """A line on how it fires, unless the user chose that."""
    guessed = guesses_of(find_gun(rig, hold.gun))
    reason = f'going by the name "{guessed.clue}"' if guessed.clue else "going by its shape"
    return [f"Fires as the {hold.weapon} preset, {reason}"] * (hold.weapon == guessed.weapon)


def _holder(rig: Rig, recipe: Recipe, model: Path | str) -> str:
    """The hold whose gun this object is, or is a part of."""
    thing = None if isinstance(model, Path) else find_gun(rig, model)
    guns = {each.gun: name for name, each in recipe.holds.items()}
    while thing is not None and thing.name not in guns:
        thing = thing.parent
    return "" if thing is None else guns[thing.name]


def _chosen_weapon(recipe: Recipe) -> str:
    """The rig's own weapon, if the user chose one and no gun fires it yet."""
    unchosen = ("rifle", "pistol", *(each.weapon for each in recipe.holds.values()))
    return "" if recipe.weapon in unchosen else recipe.weapon


def _set_for(rig: Rig, recipe: Recipe, name: str) -> str:
    """The first gun is the default set's, so that every clip and Blockout carry it."""
    taken = {*weapon_sets(rig.object), *(each.set for each in recipe.holds.values())}
    return name if DEFAULT_SET in taken else DEFAULT_SET


def _findings(reading: Reading) -> list[str]:
    gun = reading.gun
    kind = "a pistol" if gun.kind == "pistol" else "a long gun" + " with no stock" * (gun.stock is None)
    notes = [f"Read {kind}, {gun.length:.2f} m long"]
    if reading.scale != 1:
        notes.append(
            f"The model is {gun.length / reading.scale:.3g} m long, which is implausible for this body, "
            f"so it was scaled by {reading.scale:.3g}"
        )
    if reading.named:
        notes.append(f"Took the model's own {listed(list(reading.named), 7)}")
    if strays := int((~reading.kept).sum()):
        notes.append(f"Left out {counted(strays, 'triangle')} that lie apart from the gun")
    return notes

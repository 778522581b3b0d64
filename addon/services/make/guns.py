"""Make's third step: the rig's holds follow the guns that it is given."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ....runtime.errors import AimstrideError
from ....runtime.formats.tables import Table
from ....runtime.model.animation_set import DEFAULT_SET, STANCES
from ...bridge.guns.model import came_from, is_imported
from ...bridge.guns.objects import find_gun, guesses_of, put_away
from ...bridge.held_weapon import weapon_sets
from ...bridge.importing.suffixes import GUN_SUFFIXES
from ...bridge.rig.rig import Rig
from ...bridge.stored.recipe import read_recipe, write_recipe
from ...offline.guns.settings import HoldSettings
from ...offline.recipe import Recipe
from ...offline.wording import listed
from ...offline.writing.files import digest_of
from ..hold.add import add_hold, hold_name, moved_hold, remove_hold
from ..hold.pose import needs_posing, pose_body, show_hold
from ..outcome import Outcome
from ..work import Work
from .asked import Asked


def named_guns(guns: Sequence[Path | str]) -> dict[str, Path | str]:
    """By the name of each one's hold. A second file of one name gets a number."""
    named: dict[str, Path | str] = {}
    for model in dict.fromkeys(each.absolute() if isinstance(each, Path) else each for each in guns):
        name = hold_name(model)
        if name in named and isinstance(model, Path):
            name = hold_name(f"{len(named) + 1}_{model.stem}")
        named[name] = model
    return named


def is_held(rig: Rig, holds: Mapping[str, HoldSettings], path: Path) -> bool:
    """Whether a file among the clips is the model of one of the rig's guns."""
    gun = (hold := holds.get(hold_name(path))) and find_gun(rig, hold.gun)
    return bool(gun and is_imported(gun) and path.suffix.lower() in GUN_SUFFIXES)


def hold_guns(rig: Rig, guns: Sequence[Path | str], asked: Asked | None, last: Asked | None) -> Work[Outcome]:
    """Adds the guns that are new or changed, and poses again the holds that are stale. One may fail alone.

    The command's guns are all that it wants, so those that it was `last` given and is not now `asked` for go.
    """
    outcome, before, posed = Outcome(), read_recipe(rig.object), list[str]()
    keys, had = asked.guns if asked else {}, last.guns if last else {}
    gone = [name for name in had if name not in keys and name in before.holds]
    for name in gone:
        remove_hold(rig, read_recipe(rig.object), name)
    for name in had.keys() & keys.keys() & before.holds.keys():
        _apply_keys(rig, name, had[name], keys[name])
    if asked and gone:
        write_recipe(rig.object, replace(read_recipe(rig.object), weapon=asked.recipe.weapon))

    def attempt(name: str, work: Work[Outcome]) -> Work[None]:
        try:
            outcome.absorb(replace((yield from work), headline=""))
        except AimstrideError as error:
            outcome.failures.append(str(error))
        else:
            posed.append(name)

    for name, model in named_guns(guns).items():
        recipe = read_recipe(rig.object)
        gun = find_gun(rig, recipe.holds[name].gun) if name in recipe.holds else None
        if gun is None or (isinstance(model, Path) and not came_from(gun, model)):
            yield from attempt(name, add_hold(rig, recipe, model, name, **keys.get(name, {})))
    differs = bool(asked and last and digest_of(keys, asked.recipe.weapons) != digest_of(had, last.recipe.weapons))
    if posed or differs:
        _give_first_the_default_set(rig, keys)
    for name in read_recipe(rig.object).holds:
        if needs_posing(rig, recipe := read_recipe(rig.object), name):
            yield from attempt(name, pose_body(rig, recipe, name))
    if posed or differs:
        _settle(rig, before, asked)
    done = [
        f"{verb} {listed(list(dict.fromkeys(names)))}" for verb, names in (("Removed", gone), ("Posed", posed)) if names
    ]
    return replace(outcome, headline=". ".join(done))


def _apply_keys(rig: Rig, name: str, old: Table, new: Table) -> None:
    """A key that was taken out of the recipe goes back to what was guessed."""
    recipe = read_recipe(rig.object)
    hold = recipe.holds[name]
    guessed = guesses_of(find_gun(rig, hold.gun))
    usual = vars(HoldSettings(kind=guessed.kind or hold.kind, weapon=guessed.weapon or hold.weapon, set=name))
    changes = {key: (usual | new)[key] for key in old | new if old.get(key) != new.get(key)}
    if "set" in changes:
        recipe = moved_hold(rig, recipe, name, changes["set"])
    write_recipe(rig.object, replace(recipe, holds=recipe.holds | {name: replace(recipe.holds[name], **changes)}))


def _give_first_the_default_set(rig: Rig, keys: Mapping[str, Table]) -> None:
    """As it would have got had the guns been added in this order."""
    recipe = read_recipe(rig.object)
    movable = [name for name in keys if name in recipe.holds and "set" not in keys[name]]
    holder = next((name for name, hold in recipe.holds.items() if hold.set == DEFAULT_SET), None)
    if not movable or holder == movable[0] or (holder not in movable and DEFAULT_SET in weapon_sets(rig.object)):
        return
    if holder:
        recipe = moved_hold(rig, recipe, holder, holder)
    write_recipe(rig.object, moved_hold(rig, recipe, movable[0], DEFAULT_SET))


def _settle(rig: Rig, before: Recipe, asked: Asked | None) -> None:
    """A rig starts with the last of its holds. That stays the one that it had, or else is the first gun given."""
    recipe = read_recipe(rig.object)
    given = [name for name in (asked.guns if asked else ()) if name in recipe.holds]
    if not recipe.holds:
        put_away(rig)
        return
    own = [name for name in before.holds if name in recipe.holds and name not in given]
    last = own or given[:1] or list(recipe.holds)[:1]
    holds = {
        name: recipe.holds[name] for name in [*(each for each in [*given, *recipe.holds] if each not in last), *last]
    }
    first, was = holds[last[-1]], next(reversed(before.holds.items()), ("", HoldSettings()))
    weapon = before.weapon if own or (was[0], was[1].weapon) == (last[-1], first.weapon) else first.weapon
    recipe = replace(recipe, holds=holds, weapon=weapon)
    if asked:
        weapons = [each for each in recipe.weapons if each not in given or each in asked.recipe.weapons]
        weapons += [name for name in given if weapons and not {name, holds[name].weapon} & set(weapons)]
        aim = _ordered(recipe.aim, [f"{name}_{stance}" for name in given for stance in STANCES])
        sets = _ordered(recipe.sets, [holds[name].set for name in given])
        recipe = replace(recipe, weapons=tuple(weapons), aim=aim, sets=sets)
    write_recipe(rig.object, recipe)
    show_hold(rig, recipe, last[-1])


def _ordered(entries: Mapping[str, Any], last: Sequence[str]) -> dict[str, Any]:
    return dict(sorted(entries.items(), key=lambda entry: last.index(entry[0]) if entry[0] in last else -1))

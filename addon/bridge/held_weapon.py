"""Shows the one of a rig's weapons that it holds, live or in a recording."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from ...runtime.model.animation_set import DEFAULT_SET
from .actions.curves import curve_path, fcurves, remove_curve
from .meshes import OUTLINES

HELD_IN = "aimstride_set"  # on a weapon's object: the animation set in which it shows
HELD = "aimstride_held"  # on a weapon: its number. On the rig: the number of the one that shows, or 0 for none.
POINT = "aimstride_point"  # on an empty: which point of its gun it is, or "eye"
_HIDING = ("hide_render", "hide_viewport")


def show_weapon(armature: Any, set_name: str) -> None:
    """Show that set's weapon, or the default set's if it has none. Other rigs have no such children."""
    held = _held(armature, set_name)
    for weapon in _weapons(armature):
        if weapon.hide_render != (hidden := weapon not in held):
            for part in _parts(weapon):
                part.hide_render = part.hide_viewport = hidden
    if HELD in armature:
        armature[HELD] = _number(armature, set_name)
        armature.update_tag()


def key_weapons(armature: Any, action: Any, set_names: Sequence[str], first_frame: float) -> None:
    """Have the action show the weapon of each frame's set. Drivers do it, so it plays without the add-on."""
    if not _weapons(armature) or armature.library or armature.override_library:
        return
    _add_drivers(armature)
    by_set = {name: _number(armature, name) for name in set(set_names)}
    numbers = np.array([by_set[name] for name in set_names])
    remove_curve(armature, action, HELD)
    points = fcurves(action, armature, create=True).new(curve_path(HELD)).keyframe_points
    for frame in np.flatnonzero(np.diff(numbers, prepend=-1)).tolist():
        points.insert(first_frame + frame, numbers[frame]).interpolation = "CONSTANT"


def set_held_in(weapon: Any, set_name: str) -> None:
    weapon[HELD_IN] = set_name


def weapon_sets(armature: Any) -> set[str]:
    """The animation sets that have a weapon of their own."""
    return {weapon[HELD_IN] for weapon in _weapons(armature)}


def weapon_parts(armature: Any) -> list[Any]:
    """Every object that `show_weapon` may show or hide."""
    return [part for weapon in _weapons(armature) for part in _parts(weapon)]


def parts_by_set(armature: Any) -> dict[str, list[Any]]:
    """The objects that show while each animation set's weapon is held."""
    return {name: [part for each in _held(armature, name) for part in _parts(each)] for name in weapon_sets(armature)}


def release_part(part: Any) -> None:
    """Remove a part's drivers, so that it shows whichever weapon is held."""
    if part.pop(HELD, None) is not None:
        for path in _HIDING:
            part.driver_remove(path)
            setattr(part, path, False)


def _parts(weapon: Any) -> list[Any]:
    """A piece that is hidden while its weapon shows, such as a cutter, is the user's to show.

    The muzzle is never hidden, since Blender would stop moving it, and scripts read where it is.
    """
    solid = [each for each in weapon.children_recursive if each.display_type not in OUTLINES]
    pieces = [each for each in solid if each.get(POINT) != "muzzle"]
    return [weapon, *(each for each in pieces if each.hide_render == weapon.hide_render or each.get(HELD))]


def _weapons(armature: Any) -> list[Any]:
    return [child for child in armature.children if child.get(HELD_IN) is not None]


def _held(armature: Any, set_name: str) -> list[Any]:
    weapons = _weapons(armature)
    own = [weapon for weapon in weapons if weapon[HELD_IN] == set_name]
    return own if own or set_name == "unarmed" else [weapon for weapon in weapons if weapon[HELD_IN] == DEFAULT_SET]


def _number(armature: Any, set_name: str) -> int:
    return next((weapon.get(HELD, 0) for weapon in _held(armature, set_name)), 0)


def _add_drivers(armature: Any) -> None:
    """Drive each weapon's visibility by its set's number, which never changes, since recordings hold it."""
    weapons = _weapons(armature)
    numbers = {weapon[HELD_IN]: weapon[HELD] for weapon in weapons if HELD in weapon}
    for weapon in weapons:
        weapon[HELD] = numbers.setdefault(weapon[HELD_IN], max(numbers.values(), default=0) + 1)
    usual = _number(armature, DEFAULT_SET)
    armature[HELD] = armature.get(HELD, usual)
    armature.id_properties_ui(HELD).update(default=usual, description="The weapon that shows; 0 for none")
    for weapon in weapons:
        for part, path in product(_parts(weapon), _HIDING):
            part[HELD] = weapon[HELD]
            part.driver_remove(path)
            driver = part.driver_add(path).driver
            variable = driver.variables.new()
            variable.name, variable.targets[0].id, variable.targets[0].data_path = "held", armature, curve_path(HELD)
            driver.expression = f"held != {weapon[HELD]}"

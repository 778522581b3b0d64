"""The rig's weapon: its file, and the edits made to it in Blender."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np

from ....runtime.errors import AimstrideError
from ....runtime.formats.weapon import PRESETS, ignored_settings, read_weapon, weapon_path
from ....runtime.weapons.settings import Weapon
from ...bridge.blend import absolute_path, blend_path
from ...bridge.rig.rig import Rig
from ...bridge.stored.properties import OwnWrites
from ...bridge.stored.recipe import note_edit, stored
from ...bridge.weapon_editor import marks as weapon_marks
from ...bridge.weapon_editor import store
from ...bridge.weapon_editor import wall as weapon_wall
from ...bridge.weapon_editor.store import editor_of, is_editing
from ...offline.recipe import Recipe
from ...offline.weapon_editing.firing_range import fire_cloud, wall_angles, wall_points
from ...offline.weapon_editing.pattern import move_shots, planned_shots
from ...offline.writing.toml import save_weapon
from ..hold.weapons import carried, hold_for
from ..outcome import Outcome
from .spray import measured_weapon

_SHOWN = "aimstride_shown"  # on the wall: what its marks stand for
_own_writes = OwnWrites()  # they must not start a sync half-way


def current_weapon(armature: bpy.types.Object, recipe: Recipe) -> Weapon:
    """The recipe's weapon, with any edits that have not been saved to its file."""
    return _weapon(armature, recipe.weapon)


def listed_weapon(armature: bpy.types.Object, recipe: Recipe, source: str) -> Weapon:
    """One entry of `recipe.weapons`, in its hold. A hold that fires a preset gives the weapon its own name."""
    hold = recipe.holds.get(source)
    weapon = carried(recipe, source, _weapon(armature, hold.weapon if hold else source))
    return replace(weapon, name=source) if hold and weapon.name in PRESETS else weapon


def named_weapon(armature: bpy.types.Object, recipe: Recipe, name: str, folder: Path | None) -> Weapon:
    """What a scenario means by `name`: a weapon of the recipe's, by its source or name; else a preset or a file.

    A hold's name stands for the weapon that it fires.
    """
    for source in recipe.weapons:
        if name in (source, (listed := listed_weapon(armature, recipe, source)).name):
            return listed
    if name in recipe.holds:
        return carried(recipe, name, _weapon(armature, recipe.holds[name].weapon))
    if name == recipe.weapon:
        return carried(recipe, name, current_weapon(armature, recipe))
    with suppress(AimstrideError):  # a scenario that does not use the rig's weapon plays without it
        if (own := current_weapon(armature, recipe)).name == name:
            return carried(recipe, recipe.weapon, own)
    return carried(recipe, name, read_weapon(weapon_path(name, folder)))


def open_editor(rig: Rig, recipe: Recipe) -> Outcome:
    """Edits that are already under way are kept."""
    armature = rig.object
    if not is_editing(armature, recipe.weapon):
        _begin(armature, recipe.weapon, load_source(recipe.weapon))
    store.show_part(armature, editor_of(armature).curves)
    show_wall(rig)
    return Outcome("Click a numbered shot, and move it with G")


def close_editor(armature: bpy.types.Object) -> Outcome:
    with _own_writes:
        store.remove_part(editor_of(armature).curves)
        store.remove_part(editor_of(armature).wall)
        editor_of(armature).problem = ""
    note_edit(stored(armature))
    return Outcome("Closed the weapon editor")


def change_weapon(armature: bpy.types.Object, change: Callable[[Weapon], Weapon]) -> None:
    with _own_writes:
        store.write_edited(armature, change(store.read_edited(armature)))
    sync_editor(armature)


def import_spray(rig: Rig, recipe: Recipe, path: Path, distance: float | None) -> Outcome:
    """An edit like any other: it shows on the wall, and Save writes it to a file."""
    weapon, outcome = measured_weapon(current_weapon(rig.object, recipe), path, distance)
    open_editor(rig, recipe)
    change_weapon(rig.object, lambda _: weapon)
    return outcome


def use_weapon(armature: bpy.types.Object, source: str) -> Outcome:
    """Make a preset or a file the rig's weapon. An open editor starts again from it."""
    weapon = load_source(source)
    stored(armature).weapon = source
    if editor_of(armature).curves is not None:
        _begin(armature, source, weapon)
    sync_editor(armature)
    return Outcome(f"Loaded {weapon.name}", warnings=ignored_settings(weapon))


def save_current(armature: bpy.types.Object, recipe: Recipe, path: Path) -> Outcome:
    """Save the weapon as edited, and make that file the rig's weapon."""
    weapon = current_weapon(armature, recipe)
    if recipe.weapon.casefold() in PRESETS and weapon.name == recipe.weapon.casefold():
        weapon = replace(weapon, name=path.stem)  # or it would hide the preset that it came from
    save_weapon(path, weapon)
    if is_editing(armature, recipe.weapon):
        with _own_writes:
            editor_of(armature).source, editor_of(armature).weapon.name = str(path), weapon.name
            store.mark_saved(armature)
    for listed in stored(armature).weapons:
        if listed.name == recipe.weapon:
            listed.name = str(path)
    for hold in stored(armature).holds:
        if hold.name == hold_for(recipe, recipe.weapon) and hold.weapon == recipe.weapon:
            hold.weapon = str(path)
    stored(armature).weapon = str(path)
    return Outcome(f"Saved {path.name}", warnings=ignored_settings(weapon))


def show_wall(rig: Rig, distance: float | None = None) -> Outcome:
    """Add the wall, or bring it back in front of the character."""
    editor = editor_of(rig.object)
    with _own_writes:
        editor.distance = distance or editor.distance
        editor.wall = editor.wall or weapon_wall.new_wall(rig.object)
        store.show_part(rig.object, editor.wall)
        weapon_wall.face_rig(editor.wall, rig)
    sync_editor(rig.object)
    return Outcome(f"The wall is at {editor.distance:g} m", warnings=[editor.problem] if editor.problem else [])


def remove_wall(armature: bpy.types.Object) -> Outcome:
    with _own_writes:
        store.remove_part(editor_of(armature).wall)
    return Outcome("Removed the wall")


def sync_editor(armature: bpy.types.Object) -> None:
    """Make the curves follow dragged shots, and the wall follow the curves. With nothing new, it changes nothing."""
    if _own_writes.depth:
        return
    editor, problem = editor_of(armature), ""
    with _own_writes:
        try:
            _sync(armature)
        except AimstrideError as error:  # half-way through an edit, this is normal: the panel shows it
            problem = str(error)
        if editor.problem != problem:
            editor.problem = problem
    note_edit(stored(armature))


def _sync(armature: bpy.types.Object) -> None:
    editor, source = editor_of(armature), stored(armature).weapon
    wall, distance, editing = editor.wall, editor.distance, is_editing(armature, source)
    if wall is not None:
        weapon_wall.set_distance(wall, distance)
    weapon = _weapon(armature, source)
    if wall is None or not wall.users_scene:
        return
    weapon_marks.unkey(wall)
    drags = weapon_marks.dragged(wall) if editing else {}
    if drags:
        right, up = np.array(list(drags.values())).T
        angles = wall_angles(right, up, distance)
        store.write_edited(armature, move_shots(weapon, dict(zip(drags, map(tuple, angles.T), strict=True))))
        weapon = store.read_edited(armature)
    drill = store.read_drill(armature)
    shown = str(hash((repr(weapon), drill, distance, editing)))
    planned = planned_shots(weapon)[:, : weapon_marks.MOST_SHOTS if editing else 0]
    if drags or wall.get(_SHOWN) != shown or not weapon_marks.handles(wall).keys() >= set(range(planned.shape[1])):
        wall[_SHOWN] = shown
        yaw, pitch = fire_cloud(weapon, drill, [drill.seed])[:, 0]
        weapon_marks.show_shots(wall, wall_points(planned[0], planned[1], distance), distance)
        weapon_marks.show_holes(wall, wall_points(yaw, pitch, distance), distance)


def _weapon(armature: bpy.types.Object, source: str) -> Weapon:
    return store.read_edited(armature) if is_editing(armature, source) else load_source(source)


def load_source(source: str) -> Weapon:
    """A relative path counts from the working folder, or else from the .blend."""
    if source.startswith("//"):
        return read_weapon(weapon_path(absolute_path(source)))
    blend = None if os.path.exists(source) else blend_path()  # noqa: PTH110 - never raises
    return read_weapon(weapon_path(source, blend.parent if blend else None))


def _begin(armature: bpy.types.Object, source: str, weapon: Weapon) -> None:
    editor = editor_of(armature)
    if armature.library or armature.override_library:
        raise AimstrideError(f'"{armature.name}" is linked, so edits kept on it would be lost. Use a local rig.')
    with _own_writes:
        if editor.curves is None:
            editor.curves = store.new_part(armature, "Weapon Curves")
            editor.curves.empty_display_size = 0.05
        editor.source = source
        store.write_edited(armature, weapon)
        store.mark_saved(armature)

"""Describes a rig's baked clips, aim grids and settings in the sidecar."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path, PureWindowsPath

import bpy
import numpy as np

from ...runtime.errors import AimstrideError
from ...runtime.formats.sidecar import SUFFIX
from ...runtime.formats.tables import Table, to_table
from ...runtime.formats.weapon import ignored_settings
from ...runtime.model.aim_grid import AimGrid
from ...runtime.model.animation_set import STANCES
from ...runtime.model.clip import Bake, RootTrack
from ...runtime.sim.movement.settings import Movement
from ..bridge.actions.curves import clip_range, rig_actions
from ..bridge.blend import armature_names
from ..bridge.files import save_copy
from ..bridge.rig.rig import Rig
from ..bridge.stored.bake import read_bake_record, read_baked_curves
from ..offline.guns.actions import MOVES, POSES
from ..offline.guns.settings import HoldSettings
from ..offline.recipe import Recipe
from ..offline.writing.files import safe_stem
from ..offline.writing.sidecar import findings_entry, grid_entry, rounded, save_sidecar
from .aim.build import aim_grids
from .bake import known_state
from .export.changes import export_sections, rig_described
from .outcome import Outcome
from .output.delivery import Delivery
from .pack.speeds import rig_movement
from .weapon.arsenal import recipe_weapons

_STALE = "was edited after this bake. Bake it again."


def rig_stem(armature: bpy.types.Object, folder: Path, stem: str, outcome: Outcome) -> str:
    """What to call this rig's outputs. Of the rigs of one file, the first to reach the folder has the plain stem."""
    rivals = armature_names() - {armature.name}
    own = safe_stem(f"{stem}_{armature.name}")
    if rivals and (holder := rig_described(folder / (stem + SUFFIX))) in rivals:
        outcome.notes.append(f'The files of "{armature.name}" are called {own}, since "{holder}" has {stem}')
        return own
    return own if rivals and rig_described(folder / (own + SUFFIX)) == armature.name else stem


def save_blend(rig: Rig, recipe: Recipe, delivery: Delivery, stem: str) -> list[str]:
    """A copy of the open file, and its sidecar. Returns what was left out of that."""
    blend, sidecar = delivery.path(f"{stem}.blend"), delivery.path(stem + SUFFIX)
    beside = export_sections(delivery.folder / sidecar.name) | {"blend": blend.name}
    warnings = write_sidecar(rig, recipe, sidecar, beside)
    deliver_blend(delivery, blend.name)
    return warnings


def deliver_blend(delivery: Delivery, name: str) -> None:
    save_copy(delivery.draft)  # Blender makes texture paths relative to the folder that it saves to
    delivery.draft.replace(delivery.path(name))


def write_sidecar(rig: Rig, recipe: Recipe, path: Path, beside: Table | None = None) -> list[str]:
    """Describes the file as it is: a clip is listed if it has a bake or is an aim pose. Returns what was left out."""
    warnings: list[str] = []
    grids = aim_grids(rig, recipe, problems=warnings)
    poses = {name for grid in grids.values() for name in grid.clips}
    entries = {
        action.name: _clip_entry(rig, recipe, action, action.name in poses) for action in rig_actions(rig.object)
    }
    clips = {name: entry for name, entry in entries.items() if entry}
    sets = set_entries(recipe, {name: each.slots for name, each in recipe.sets.items()})
    save_sidecar(path, sections(rig, recipe, clips, grids, sets, rig_movement(rig, recipe), warnings) | (beside or {}))
    return warnings


def sections(
    rig: Rig,
    recipe: Recipe,
    clips: Table,
    grids: Mapping[str, AimGrid],
    sets: Table,
    movement: Movement,
    warnings: list[str],
) -> Table:
    """The sidecar's top-level tables. Whatever has to be left out is added to `warnings`."""
    names, humanoid = (rig.object.name, *rig.body.skeleton.names[1:]), rig.body.humanoid
    return {
        "rig": {
            "name": rig.object.name,
            "metres_per_unit": float(rig.placement.metres_per_unit),
            "facing": rounded(rig.placement.facing),
            "roles": {role: names[joint] for role, joint in humanoid.joints.items()},
            "spine": [names[joint] for joint in humanoid.spine],
        },
        "clips": clips,
        "aim_grids": {name: grid_entry(grid, names) for name, grid in grids.items()},
        "sets": sets,
        "holds": {name: _hold_entry(hold) for name, hold in recipe.holds.items()},
        "movement": asdict(movement),
        "turn": to_table(recipe.turn),
        "weapons": _weapons(rig, recipe, warnings),
        "warnings": warnings,
    }


def set_entries(recipe: Recipe, slots: Mapping[str, Mapping[str, str]]) -> Table:
    """`slots` has each set's own."""
    entries = {}
    for name, own in slots.items():
        chosen = recipe.set_named(name)
        aim = {stance: grid for stance in STANCES if (grid := getattr(chosen, f"aim_{stance}"))}
        entries[name] = {"parent": chosen.parent, "slots": dict(own), "aim": aim}
    return entries


def _hold_entry(hold: HoldSettings) -> Table:
    poses, moves = ({key: name for key, name in hold.actions.items() if key in keys} for keys in (POSES, MOVES))
    return {"gun": hold.gun, "kind": hold.kind, "hand": hold.hand, "set": hold.set, "poses": poses, "moves": moves}


def _clip_entry(rig: Rig, recipe: Recipe, action: bpy.types.Action, is_aim_pose: bool) -> Table | None:
    record = read_bake_record(action)
    if record is None and is_aim_pose:
        first, last = clip_range(action, rig.object)
        still = Bake("pose", RootTrack(np.zeros((3, 1)), np.zeros(1)), "none")
        return findings_entry(still, (last - first) / rig.rate, rig.rate, {})
    if record is None:
        return None
    curves = {record.curve_names[name]: values for name, values in read_baked_curves(action, rig.object).items()}
    finite = {name: values for name, values in curves.items() if np.isfinite(values).all()}
    entry = findings_entry(record, record.duration, record.rate, finite)
    entry["warnings"] += [f'has a key that is not a number on its curve "{name}".' for name in curves.keys() - finite]
    try:
        fresh = known_state(rig, recipe, action) == "baked"
    except AimstrideError:
        fresh = False
    entry["warnings"] += [] if fresh else [_STALE]
    return entry


def _weapons(rig: Rig, recipe: Recipe, warnings: list[str]) -> Table:
    try:
        weapons = list(recipe_weapons(rig.object, recipe).values()) if recipe.weapon or recipe.weapons else []
    except AimstrideError as error:
        # The sidecar ships, so it names no folder of this machine.
        sources = (*recipe.weapons, recipe.weapon, *(hold.weapon for hold in recipe.holds.values()))
        files = [name for source in sources if (name := PureWindowsPath(source).name) in str(error)]
        _, file, cause = str(error).rpartition(max(files, key=len, default="") or "\n")
        warnings.append(f"The weapon was left out: {file}{cause}")
        return {}
    warnings += [line for weapon in weapons for line in ignored_settings(weapon)]
    return {weapon.name: to_table(weapon) for weapon in weapons}

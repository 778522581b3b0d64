"""Describes a rig's baked clips, aim grids and settings in the sidecar."""

from dataclasses import asdict
from pathlib import Path

from ...runtime.formats.recipe import Recipe
from ...runtime.formats.sidecar import rounded, save_sidecar, timeline
from ...runtime.formats.tables import Table, to_table
from ..bridge.actions import rig_actions
from ..bridge.rig import Rig
from ..bridge.stored_bake import read_bake_record, read_baked_curves


def write_sidecar(rig: Rig, recipe: Recipe, path: Path) -> None:
    """Lists the clips that have a bake."""
    clips = {}
    for action in rig_actions(rig.object):
        if (record := read_bake_record(action)) is not None:
            curves = {record.curve_names[key]: values for key, values in read_baked_curves(action, rig.object).items()}
            clips[action.name] = {
                "kind": record.kind,
                "duration": rounded(record.duration),
                "rate": rounded(record.rate),
                "speed": rounded(record.speed),
                **timeline(curves, record.contacts, record.markers),
                "warnings": list(record.warnings),
            }
    movement = asdict(recipe.movement.for_body(rig.body))
    save_sidecar(path, {"rig": rig_section(rig), "clips": clips, "movement": movement, "turn": to_table(recipe.turn)})


def rig_section(rig: Rig) -> Table:
    names, humanoid = (rig.object.name, *rig.body.skeleton.names[1:]), rig.body.humanoid
    return {
        "name": rig.object.name,
        "metres_per_unit": float(rig.placement.metres_per_unit),
        "facing": rounded(rig.placement.facing),
        "roles": {role: names[joint] for role, joint in humanoid.joints.items()},
        "spine": [names[joint] for joint in humanoid.spine],
    }

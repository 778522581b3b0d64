"""What Blockout keeps on a clip that it made, to tell later whether the user has edited it."""

from dataclasses import dataclass
from typing import Any

import bpy

from ..actions.curves import curve_path, fingerprint
from .bake import peek_bake_record, read_pins
from .curve_edits import edited_curves
from .records import read_record, write_record

RECORD = "aimstride_blockout"


@dataclass(frozen=True)
class Generated:
    set: str = ""
    slot: str = ""
    digest: str = ""  # of its keys, as they were made
    basis: str = ""  # a digest of what it was built on
    name: str = ""  # that it was given


def generated(action: bpy.types.Action) -> Generated:
    """Empty if the record is absent, damaged or of a later format, so that the clip counts as the user's."""
    return read_record(action, RECORD, Generated) or Generated()


def mark_generated(action: Any, armature: bpy.types.Object, set_name: str, slot: str, basis: str = "") -> None:
    write_record(action, RECORD, Generated(set_name, slot, _digest(action, armature), basis, action.name))


def is_placeholder(action: bpy.types.Action) -> bool:
    return generated(action) != Generated()


def generated_slot(action: bpy.types.Action, set_name: str) -> str:
    """The slot of that set that it was made for, or nothing."""
    return generated(action).slot if generated(action).set == set_name else ""


def is_untouched(action: bpy.types.Action, armature: bpy.types.Object) -> bool:
    """Whether a generated clip has its keys, frame range, curves and markers as made. A new bake is no edit."""
    bake = peek_bake_record(action)
    if bake is None or action.library or action.override_library or edited_curves(action, armature, bake):
        return False
    _, moved, added = bake.ledger.sort(read_pins(action))
    return not (moved or added or bake.ledger.withheld) and generated(action).digest == _digest(action, armature)


def _digest(action: bpy.types.Action, armature: bpy.types.Object) -> str:
    bake = peek_bake_record(action)
    return fingerprint(action, armature, set(map(curve_path, bake.curve_names.values() if bake else ())))

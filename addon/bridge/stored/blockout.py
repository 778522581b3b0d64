"""What Blockout keeps on a clip that it made, to tell later whether the user has edited it."""

import json
from typing import Any

import bpy

from ..actions.curves import curve_path, fingerprint
from .bake import peek_bake_record, read_pins
from .curve_edits import edited_curves

RECORD = "aimstride_blockout"
FORMAT = 1


def mark_generated(action: Any, armature: bpy.types.Object, set_name: str, slot: str, basis: str = "") -> None:
    """`basis` is a digest of what it was built on."""
    table = {"set": set_name, "slot": slot, "digest": _digest(action, armature), "basis": basis, "name": action.name}
    action[RECORD] = json.dumps({"format": FORMAT, **table})


def is_placeholder(action: bpy.types.Action) -> bool:
    return bool(_record(action))


def generated_basis(action: bpy.types.Action) -> str:
    return str(_record(action).get("basis", ""))


def generated_name(action: bpy.types.Action) -> str:
    return str(_record(action).get("name", ""))


def generated_slot(action: bpy.types.Action, set_name: str) -> str:
    """The slot of that set that it was made for, or nothing."""
    record = _record(action)
    return str(record.get("slot", "")) if record.get("set") == set_name else ""


def is_untouched(action: bpy.types.Action, armature: bpy.types.Object) -> bool:
    """Whether a generated clip has its keys, frame range, curves and markers as made. A new bake is no edit."""
    bake = peek_bake_record(action)
    if bake is None or action.library or action.override_library or edited_curves(action, armature, bake):
        return False
    _, moved, added = bake.ledger.sort(read_pins(action))
    return not (moved or added or bake.ledger.withheld) and _record(action).get("digest") == _digest(action, armature)


def _digest(action: bpy.types.Action, armature: bpy.types.Object) -> str:
    bake = peek_bake_record(action)
    return fingerprint(action, armature, set(map(curve_path, bake.curve_names.values() if bake else ())))


def _record(action: Any) -> dict[str, Any]:
    """The action's record. Empty if it is damaged or of a later format, so that the clip counts as the user's."""
    try:
        table = json.loads(action[RECORD])
        return table if table["format"] == FORMAT else {}
    except (KeyError, TypeError, ValueError, RecursionError):
        return {}

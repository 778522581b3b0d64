"""What a bake leaves on an action: curves, pose markers, and a record of what was found."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import bpy
import numpy as np

from ....runtime.limits import MAX_FRAMES
from ....runtime.maths.arrays import Floats
from ...offline.bake.marker_edits import Pin
from ...offline.bake.record import BakeRecord
from ..actions.curves import curve_path, find_curve
from ..actions.keys import LINEAR, evaluated, interpolations, key_values
from .records import read_record, write_record

KEY = "aimstride_bake"
TAKEN_OUT = "aimstride_travel"  # on an in-place copy: the travel that it had, in leg lengths, as all X then all Y


def read_bake_record(action: bpy.types.Action) -> BakeRecord | None:
    """The action's record, or None if it was never baked or the record cannot be read."""
    record = peek_bake_record(action)
    return record and replace(record, markers=record.ledger.current(read_pins(action)))


def peek_bake_record(action: bpy.types.Action) -> BakeRecord | None:
    """The record without its markers, cheap enough for every redraw."""
    record = read_record(action, KEY, BakeRecord)
    sound = record and min(record.rate, record.ledger.timing.rate) > 0
    return record if record and sound and 0 <= record.duration * record.rate <= MAX_FRAMES else None


def write_bake_record(action: bpy.types.Action, record: BakeRecord) -> None:
    write_record(action, KEY, replace(record, markers=()))


def has_curve(action: bpy.types.Action, armature: bpy.types.Object, name: str) -> bool:
    return find_curve(action, armature, curve_path(name)) is not None


def read_baked_curves(action: bpy.types.Action, armature: bpy.types.Object) -> dict[str, Floats]:
    """The baked curves as they are keyed now, by standard name, with one value a frame."""
    record = peek_bake_record(action)
    if record is None:
        return {}
    curves = {standard: find_curve(action, armature, curve_path(name)) for standard, name in record.curve_names.items()}
    return {
        standard: np.interp(record.frames, *key_values(curve).reshape(-1, 2).T)
        if (interpolations(curve) == LINEAR).all() and not curve.modifiers
        else evaluated(curve, record.frames)
        for standard, curve in curves.items()
        if curve is not None and len(curve.keyframe_points)
    }


def write_taken_out(action: bpy.types.Action, travel: Floats, leg_length: float) -> None:
    action[TAKEN_OUT] = (travel / leg_length).ravel().tolist()


def read_taken_out(action: bpy.types.Action, leg_length: float) -> Floats | None:
    """The travel that was taken out of an in-place copy, `(2, F)`, in metres."""
    try:
        return np.array(action[TAKEN_OUT], float).reshape(2, -1) * leg_length
    except (KeyError, TypeError, ValueError):
        return None


def read_pins(action: bpy.types.Action) -> list[Pin]:
    return [(marker.name, marker.frame) for marker in action.pose_markers]


def write_pins(action: bpy.types.Action, pins: Sequence[Pin]) -> None:
    """Make these the action's pose markers. One that is already there is left as it is."""
    if list(pins) == read_pins(action):
        return
    wanted = Counter(pins)
    for marker in list(action.pose_markers):
        wanted[marker.name, marker.frame] -= 1
        if wanted[marker.name, marker.frame] < 0:
            action.pose_markers.remove(marker)
    for name, frame in sorted(wanted.elements(), key=lambda pin: pin[::-1]):
        action.pose_markers.new(name).frame = frame

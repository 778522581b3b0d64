"""The markers and custom curves that the user put on a clip, carried from its file to its action here."""

import zlib
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np

from ....runtime.maths.arrays import Floats
from ....runtime.model.clip import Marker
from ...offline.bake.marker_edits import Timing
from ..actions.curves import clip_frames, clip_range, curve_path, fcurves, find_curve, write_curve
from ..actions.keys import CONSTANT, evaluated, interpolations, is_user_curve, key_values
from ..stored.bake import peek_bake_record, read_pins, write_pins
from ..stored.curve_edits import edited_curves
from ..stored.records import read_record, write_record

_CARRIED = "aimstride_carried"


@dataclass(frozen=True)
class _Carried:
    """What the last import put on an action, to tell it from the user's edits."""

    markers: tuple[tuple[str, int], ...]
    curves: dict[str, int]  # a checksum of each


@dataclass(frozen=True, eq=False)
class CustomCurve:
    values: Floats  # one a frame of the file
    stepped: bool


@dataclass(frozen=True, eq=False)
class ClipExtras:
    markers: tuple[Marker, ...] = ()
    curves: dict[str, CustomCurve] = field(default_factory=dict)


def read_extras(action: Any, armature: Any, rate: float) -> ClipExtras:
    """Without what a bake made there, which is measured again on the new body."""
    frames, record = clip_frames(action, armature), peek_bake_record(action)
    pins = record.ledger.sort(read_pins(action))[2] if record else read_pins(action)
    baked = set(record.curve_names.values()) if record else set()
    curves = {}
    for curve in fcurves(action, armature):
        if is_user_curve(curve.data_path) and not (curve.is_empty or curve.mute or curve.array_index):
            name = bpy.utils.unescape_identifier(curve.data_path[2:-2])
            values = evaluated(curve, frames)
            if name not in baked and np.isfinite(values).all():
                curves[name] = CustomCurve(values, (interpolations(curve) == CONSTANT).all())
    return ClipExtras(tuple(map(Timing(float(frames[0]), rate).marker, pins)), curves)


def write_extras(action: Any, armature: Any, extras: ClipExtras, file_rate: float, rate: float) -> None:
    """Replace what an earlier import carried. A marker or curve that was changed here since stays as it is."""
    old_pins, old_curves = _carried(action)
    if not (extras.markers or extras.curves or old_pins or old_curves):
        return
    first, frames = clip_range(action, armature)[0], clip_frames(action, armature)
    pins = Counter(map(Timing(first, rate).pin, extras.markers))
    write_pins(action, list((Counter(read_pins(action)) - (old_pins - pins) | (pins - old_pins)).elements()))
    for name, custom in extras.curves.items():
        if _checksum(action, armature, name) == old_curves.get(name):
            places = (frames - first) * file_rate / rate
            places = np.floor(places + 1e-6) if custom.stepped else places
            write_curve(armature, action, name, np.interp(places, np.arange(len(custom.values)), custom.values), first)
            if custom.stepped:
                keys = find_curve(action, armature, curve_path(name)).keyframe_points
                keys.foreach_set("interpolation", np.full(len(keys), CONSTANT, np.uint8))
            old_curves[name] = _checksum(action, armature, name)
    write_record(action, _CARRIED, _Carried(tuple(pins.elements()), old_curves))


def has_edited_extras(action: Any, armature: Any) -> bool:
    """Whether its markers or curves are other than its import and its bake left them."""
    (pins, curves), record = _carried(action), peek_bake_record(action)
    _, moved, added = record.ledger.sort(read_pins(action)) if record else ([], [], read_pins(action))
    if moved or Counter(added) - pins or (record and record.ledger.withheld) or edited_curves(action, armature, record):
        return True
    return any(
        _checksum(action, armature, name) != curves.get(name) for name in read_extras(action, armature, 1).curves
    )


def _checksum(action: Any, armature: Any, name: str) -> int | None:
    curve = find_curve(action, armature, curve_path(name))
    return zlib.crc32(key_values(curve).tobytes()) if curve else None


def _carried(action: Any) -> tuple[Counter[tuple[str, int]], dict[str, Any]]:
    record = read_record(action, _CARRIED, _Carried) or _Carried((), {})
    return Counter(record.markers), dict(record.curves)

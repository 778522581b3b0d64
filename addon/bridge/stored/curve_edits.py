"""Tells the baked curves that the user has edited since, which a bake must leave alone."""

from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np

from ....runtime.maths.arrays import Floats
from ....runtime.model.clip import DISTANCE, GROUND_DISTANCE
from ...offline.bake.record import BakeRecord
from ..actions.curves import clip_frames, curve_path, find_curve
from ..actions.keys import LINEAR, evaluated, interpolations, key_values

KEY = "aimstride_baked_curves"  # on an action: the values that were written, by curve name
_SAME = 1e-3  # frames, metres or degrees


def remember_curves(action: bpy.types.Action, written: Mapping[str, Floats]) -> None:
    action[KEY] = {name: np.asarray(values, np.float32) for name, values in written.items()}


def edited_curves(
    action: bpy.types.Action, armature: bpy.types.Object, record: BakeRecord | None, baked: Mapping[str, Floats] = {}
) -> dict[str, Any]:
    """The edited F-curves by standard name. `baked` stands in for what was written, on an action that does not say."""
    if record is None or not record.curve_names:
        return {}
    frames, written, edited = record.frames, action.get(KEY), {}
    for standard, name in record.curve_names.items():
        curve = find_curve(action, armature, curve_path(name))
        if curve is None or not len(curve.keyframe_points):
            continue
        times, values = key_values(curve).reshape(-1, 2).T
        if hasattr(written, "keys"):
            expected: Floats = np.array(written.get(name, ()), np.float32)
        elif standard in (DISTANCE, GROUND_DISTANCE) and standard not in baked:
            plausible = np.ptp(values) < record.distance + _SAME and (np.diff(values) >= 0).all()
            expected = values if plausible else np.zeros(0)
        else:
            expected = baked.get(standard, values)
        as_written = _same(times, frames) and _same(values, expected)
        # A clip that is moved, retimed or trimmed as a whole takes its curves along.
        moved = not as_written and not _same(clip_frames(action, armature), frames)
        carried = moved and np.isin(values, expected).all()
        if curve.modifiers or (interpolations(curve) != LINEAR).any() or not (as_written or carried):
            edited[standard] = curve
    return edited


def edited_values(action: bpy.types.Action, armature: bpy.types.Object, record: BakeRecord | None) -> dict[str, Floats]:
    """The edited curves on each of the clip's frames, as Blender plays them."""
    return {
        standard: evaluated(curve, clip_frames(action, armature))
        for standard, curve in edited_curves(action, armature, record).items()
    }


def _same(a: Floats, b: Floats) -> bool:
    return a.shape == b.shape and bool(np.allclose(a, b, rtol=1e-6, atol=_SAME))

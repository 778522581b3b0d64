"""Carries over to a clip's copy the curves that are no part of its pose."""

from collections.abc import Container
from typing import Any

import bpy
import numpy as np

from ....runtime.maths.arrays import Floats
from .channels import PROPERTIES
from .curves import HAS_SLOTS, channelbag, channelbags, clip_frames, set_keys
from .keys import CONSTANT, evaluated, interpolations, values_of

_KEY_SETTINGS = (
    ("co", 2, np.float32),
    *((name, 1, np.uint8) for name in ("interpolation", "easing", "type", "handle_left_type", "handle_right_type")),
    *((name, 2, np.float32) for name in ("handle_left", "handle_right")),
    *((name, 1, np.float32) for name in ("back", "amplitude", "period")),
)


def copy_own_curves(
    armature: bpy.types.Object, source: bpy.types.Action, copy: Any, frames: Floats, baked: Container[str]
) -> None:
    """Copy the curves of custom properties, and of other slots such as shape keys, less the `baked` paths.

    `frames` gives the source's frame for each of the copy's.
    """
    own, targets = channelbag(source, armature), clip_frames(copy, armature)
    # Keys outside a manual range would lengthen the copy, which has none.
    exact = np.array_equal(frames, targets) and not source.use_frame_range
    rig_curves = channelbag(copy, armature).fcurves
    for bag in channelbags(source):
        if bag == own:
            into = rig_curves
            curves = [each for each in bag.fcurves if each.data_path not in baked and not _is_transform(each.data_path)]
        else:
            into, curves = _twin_slot(copy, bag.slot).fcurves, list(bag.fcurves)
        for curve in curves:
            if not curve.is_empty and not into.find(curve.data_path, index=curve.array_index):
                copy_curve(curve, into, None if exact and not curve.modifiers else (frames, targets))


def copy_curve(curve: Any, into: Any, samples: tuple[Floats, Floats] | None) -> None:
    """Copy a curve key for key, or else key its values at the first of `samples` on the second."""
    new = into.new(curve.data_path, index=curve.array_index)
    new.mute = curve.mute
    if samples is None:
        new.extrapolation, new.auto_smoothing = curve.extrapolation, curve.auto_smoothing
        new.keyframe_points.add(len(curve.keyframe_points))
        for name, width, dtype in _KEY_SETTINGS:
            new.keyframe_points.foreach_set(name, values_of(curve.keyframe_points, name, width, dtype))
        return
    set_keys(new, samples[1], evaluated(curve, samples[0]))
    if (interpolations(curve) == CONSTANT).all():
        new.keyframe_points.foreach_set("interpolation", np.full(len(samples[1]), CONSTANT, np.uint8))


def _is_transform(path: str) -> bool:
    """Whether this is a transform of the object or a bone, which the copy's pose already holds."""
    return path.rpartition('"].')[2].removeprefix("delta_") in PROPERTIES


def _twin_slot(action: Any, slot: Any) -> Any:
    assert HAS_SLOTS
    kind = "OBJECT" if slot.target_id_type == "UNSPECIFIED" else slot.target_id_type
    return action.layers[0].strips[0].channelbag(action.slots.new(kind, slot.name_display), ensure=True)

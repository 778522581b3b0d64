"""A weapon's three curves as F-curves on an empty, where the Graph Editor can reach them."""

from contextlib import suppress
from typing import Any

import bpy
import numpy as np

from ....runtime.errors import AimstrideError
from ....runtime.maths.arrays import Floats
from ....runtime.weapons.arsenal import curve_rows
from ....runtime.weapons.settings import MAX_SECONDS, RecoilSettings
from ...offline.weapon_editing.pattern import DECIMALS, simplified
from ..actions.curves import assign, assigned, channelbag, curve_path, find_curve, is_muted, set_keys
from ..actions.keys import LINEAR, interpolations, key_values

CURVES = ("camera", "bullet", "stability")
FRAMES_A_UNIT = 100  # a second, or a whole shot interval. Fixed, so that the scene's frame rate cannot retime a weapon.
_AXES = ("yaw", "pitch", "roll")
_COLOURS = {
    "camera": ((0.7, 0.5, 1.0), (0.2, 0.75, 1.0), (0.3, 0.4, 0.8)),
    "bullet": ((1.0, 0.35, 0.2), (1.0, 0.8, 0.25), (0.7, 0.45, 0.3)),
    "stability": ((0.2, 0.6, 0.5), (0.5, 0.95, 0.5), (0.55, 0.6, 0.3)),
}
_TOLERANCE = 0.005  # degrees between a Bézier curve and the straight lines that a weapon file holds
_MOST_SAMPLES = 2_000


def read_curves(holder: Any) -> dict[str, list[list[float]]]:
    """Keys as a weapon file has them. Each curve starts from zero at frame 0, whatever is keyed there or before."""
    return {name: _read(holder, name) for name in CURVES}


def write_curves(holder: Any, recoil: RecoilSettings) -> None:
    """Key the weapon's curves. One that already has these keys is left alone, and so keeps its handles."""
    action = assigned(holder) or bpy.data.actions.new(holder.name)
    bag = channelbag(action, holder, create=True)
    assign(holder, action)
    for name in CURVES:
        keys = [list(key) for key in getattr(recoil, name)]
        with suppress(AimstrideError):
            if all(_channels(holder, name)) and _read(holder, name) == keys:
                continue
        rows = curve_rows(getattr(recoil, name))
        group = bag.groups.get(name.capitalize()) or bag.groups.new(name.capitalize())
        group.show_expanded = group.show_expanded_graph = True
        for axis, colour, old, values in zip(_AXES, _COLOURS[name], _channels(holder, name), rows.T[1:], strict=True):
            holder[f"{name} {axis}"] = 0.0
            if old:
                bag.fcurves.remove(old)
            curve = bag.fcurves.new(curve_path(f"{name} {axis}"))
            curve.group, curve.color_mode, curve.color = group, "CUSTOM", colour
            set_keys(curve, rows[:, 0] * FRAMES_A_UNIT, values)
            for part in ("control_point", "left_handle", "right_handle"):
                curve.keyframe_points.foreach_set(f"select_{part}", [False] * len(rows))
    action.update_tag()


def _channels(holder: Any, name: str) -> list[Any]:
    action = assigned(holder)
    return [action and find_curve(action, holder, curve_path(f"{name} {axis}")) for axis in _AXES]


def _read(holder: Any, name: str) -> list[list[float]]:
    channels = [
        each if each and each.keyframe_points and not is_muted(each) else None for each in _channels(holder, name)
    ]
    present = [each for each in channels if each]
    frames = np.concatenate([[0.0], *(key_values(each)[::2] for each in present)])
    if not frames.max() <= MAX_SECONDS * FRAMES_A_UNIT:
        raise AimstrideError(f"the {name} curve has a key at frame {frames.max():,.0f}. Delete it, or move it back.")
    frames = np.unique(np.clip(frames, 0, FRAMES_A_UNIT if name == "stability" else None).round(DECIMALS - 2))
    if len(frames) == 1:
        return []
    rows = _values(channels, frames)
    if not all(map(_is_straight, present)):
        between = np.arange(0, frames[-1], max(0.5, round(frames[-1] / _MOST_SAMPLES)))
        dense = _values(channels, np.union1d(frames, between))
        rows = simplified(dense, _TOLERANCE) if np.isfinite(dense).all() else dense
    return (rows.round(DECIMALS) + 0.0).tolist()


def _values(channels: list[Any], frames: Floats) -> Floats:
    rows = np.array(
        [[frame / FRAMES_A_UNIT, *(each.evaluate(frame) if each else 0 for each in channels)] for frame in frames]
    )
    rows[0] = 0
    return rows


def _is_straight(curve: Any) -> bool:
    return not curve.modifiers and bool(np.all(interpolations(curve)[:-1] == LINEAR))

"""All of an action's keys in a few arrays. Fetching them is most of a bake's time, so it is done once, in bulk."""

import hashlib
from collections.abc import Collection
from typing import Any

import numpy as np

from ...runtime.maths.arrays import Bools, Floats, Ints

CONSTANT, LINEAR = 0, 1  # a key's interpolation, and a curve's extrapolation, as foreach_get gives them
_MODIFIER_SETTINGS = (
    *("type", "mute", "influence", "mode_before", "mode_after", "strength", "scale", "phase", "amplitude"),
    *("frame_start", "frame_end", "frame_step", "min_y", "max_y", "value_offset", "phase_multiplier"),
)


def key_values(curve: Any, name: str = "co", width: int = 2, dtype: type = np.float32) -> Any:
    """A property of every key, flat: by default frame, value, frame, value..."""
    points = curve.keyframe_points
    flat: Any = np.empty(width * len(points), dtype)
    points.foreach_get(name, flat)
    return flat


class Keys:
    """A snapshot. Curve `i` has the keys from `starts[i]` up to `starts[i] + counts[i]`."""

    def __init__(self, curves: Any, groups_can_mute: bool) -> None:
        self.curves: list[Any] = curves[:]
        self.paths: list[str] = [curve.data_path for curve in self.curves]
        self.indices: Ints = _of_each(curves, "array_index", np.int32)
        self.muted: Bools = _of_each(curves, "mute", bool)
        if groups_can_mute and any(group.mute for curve in self.curves[:1] for group in curve.id_data.groups):
            self.muted |= [bool(curve.group and curve.group.mute) for curve in self.curves]
        self.extrapolates: Bools = _of_each(curves, "extrapolation", np.int32) != CONSTANT
        self.modified: Bools = np.array([len(curve.modifiers) for curve in self.curves], bool)
        lists = [curve.keyframe_points for curve in self.curves]
        self.counts: Ints = np.array([len(points) for points in lists], int)
        self.starts: Ints = np.cumsum(self.counts) - self.counts
        total = int(self.counts.sum())
        self.points: Floats = np.empty((total, 2), np.float32)
        self.kinds: Ints = np.empty(total, np.uint8)  # Blender's own types, or foreach_get takes a slow way round
        points_view, kinds_view = self.points.reshape(-1).data, self.kinds.data
        end = 0
        for points, count in zip(lists, self.counts.tolist(), strict=True):
            if count:
                start, end = end, end + count
                points.foreach_get("co", points_view[2 * start : 2 * end])
                points.foreach_get("interpolation", kinds_view[start:end])

    def any_key(self, test: Bools) -> Bools:
        """For each curve, whether any of its keys passes."""
        passed = np.concatenate([[0], np.cumsum(test, dtype=np.int32)])
        return passed[self.starts + self.counts] > passed[self.starts]

    def still(self) -> Bools:
        """For each curve, whether it surely has one value on every frame."""
        values = self.points[:, 1]
        changes = values != values[np.repeat(self.starts, self.counts)]
        bends = self.any_key(self.kinds > LINEAR) & (self.counts > 1)
        return (self.counts > 0) & ~(self.any_key(changes) | bends | self.modified | self.extrapolates)

    def fingerprint(self, ignore_paths: Collection[str] = ()) -> str:
        """Whatever order the curves are in."""
        channels = zip(self.paths, self.indices.tolist(), range(len(self.paths)), strict=True)
        order = np.array([place for path, _, place in sorted(channels) if path not in ignore_paths], int)
        counts = self.counts[order]
        picks = np.repeat(self.starts[order] - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())
        digest = hashlib.sha256("\n".join([self.paths[place] for place in order.tolist()]).encode(errors="replace"))
        digest.update(np.array([self.indices[order], self.muted[order], self.extrapolates[order], counts], "<i4").data)
        digest.update(self.points.take(picks, axis=0).data)
        digest.update(self.kinds.take(picks).data)
        for place in order[self.any_key(self.kinds > LINEAR)[order]]:
            for side in ("handle_left", "handle_right"):
                digest.update(key_values(self.curves[place], side).data)
        for modifier in (each for place in order[self.modified[order]] for each in self.curves[place].modifiers):
            settings = [getattr(modifier, name, None) for name in _MODIFIER_SETTINGS]
            digest.update(repr([*settings, *getattr(modifier, "coefficients", ())]).encode())
        return digest.hexdigest()[:24]


def _of_each(curves: Any, name: str, dtype: type) -> Any:
    values: Any = np.empty(len(curves), dtype)
    if len(values):
        curves.foreach_get(name, values)
    return values

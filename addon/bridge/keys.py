"""All of an action's keys in a few arrays. Fetching them is most of a bake's time, so it is done once, in bulk."""

import hashlib
from collections.abc import Collection
from functools import lru_cache
from typing import Any

import bpy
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
        fetch: Any = bpy.types.bpy_prop_collection.foreach_get  # looked up once: bpy's attributes are slow
        end = 0
        for points, count in zip(lists, self.counts.tolist(), strict=True):
            if count:
                start, end = end, end + count
                fetch(points, "co", points_view[2 * start : 2 * end])
                fetch(points, "interpolation", kinds_view[start:end])

    def any_key(self, test: Bools) -> Bools:
        """For each curve, whether any of its keys passes."""
        return np.logical_or.reduceat(np.append(test, False), self.starts) & (self.counts > 0)

    def still(self) -> Bools:
        """For each curve, whether it surely has one value on every frame."""
        values, keyed = self.points[:, 1], self.counts > 0
        changes = values != np.repeat(values[self.starts[keyed]], self.counts[keyed])
        bends = self.any_key(self.kinds > LINEAR) & (self.counts > 1)
        return keyed & ~(self.any_key(changes) | bends | self.modified | self.extrapolates)

    def fingerprint(self, ignore_paths: Collection[str] = ()) -> str:
        """Whatever order the curves are in."""
        order, listing = _sorted_channels(tuple(self.paths), tuple(self.indices.tolist()), frozenset(ignore_paths))
        counts = self.counts[order]
        picks = np.repeat(self.starts[order] - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())
        digest = hashlib.sha256(listing)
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


@lru_cache(maxsize=8)  # a rig's clips mostly have the same curves
def _sorted_channels(paths: tuple[str, ...], indices: tuple[int, ...], ignored: frozenset[str]) -> tuple[Ints, bytes]:
    kept = [each for each in sorted(zip(paths, indices, range(len(paths)), strict=True)) if each[0] not in ignored]
    listing = "\n".join([path for path, _, _ in kept]).encode(errors="replace")
    return np.array([place for _, _, place in kept], int), listing


def _of_each(curves: Any, name: str, dtype: type) -> Any:
    values: Any = np.empty(len(curves), dtype)
    if len(values):
        curves.foreach_get(name, values)
    return values

"""All of an action's keys in a few arrays. Fetching them is most of a bake's time, so it is done once, in bulk."""

import hashlib
from array import array
from collections import deque
from collections.abc import Collection
from functools import cached_property, lru_cache
from itertools import compress, repeat
from operator import attrgetter
from typing import Any

import bpy
import numpy as np

from ....runtime.maths.arrays import Bools, Floats, Ints

CONSTANT, LINEAR = 0, 1  # a key's interpolation, and a curve's extrapolation, as foreach_get gives them
_MODIFIER_SETTINGS = (
    "type", "mute", "influence", "mode_before", "mode_after", "strength", "scale", "phase", "amplitude",
    "frame_start", "frame_end", "frame_step", "min_y", "max_y", "value_offset", "phase_multiplier",
)  # fmt: skip


def values_of(collection: Any, name: str, width: int = 1, dtype: type = np.float32) -> Any:
    """A property of every item, flat. `dtype` must be Blender's own type for it, or this is slow."""
    flat: Any = np.empty(width * len(collection), dtype)
    if len(flat):
        collection.foreach_get(name, flat)
    return flat


def key_values(curve: Any, name: str = "co") -> Any:
    """A point of every key, flat: frame, value, frame, value..."""
    return values_of(curve.keyframe_points, name, 2)


def interpolations(curve: Any) -> Ints:
    return values_of(curve.keyframe_points, "interpolation", 1, np.uint8)


def evaluated(curve: Any, frames: Floats) -> Floats:
    return np.array([curve.evaluate(frame) for frame in frames.tolist()])


def is_user_curve(path: str) -> bool:
    """Whether this is a custom property of the object, such as a baked curve."""
    return path.startswith('["')


class Layout:
    """Which curves an action has, in order. A rig's clips mostly share one, so what follows from it is found once."""

    def __init__(self, paths: tuple[str, ...], indices: bytes) -> None:
        self.paths = paths
        self.indices: Ints = np.frombuffer(indices, np.int32)
        self.own: Ints = np.flatnonzero([not is_user_curve(path) for path in paths])


_shared_layout = lru_cache(maxsize=16)(Layout)


class Keys:
    """A copy of an action's keys. Curve `i` has those from `starts[i]` up to `starts[i] + counts[i]`."""

    def __init__(self, curves: Any, groups_can_mute: bool) -> None:
        self._collection, listed = curves, curves.values() if curves else []
        paths = tuple(map(attrgetter("data_path"), listed))
        self.layout = _shared_layout(paths, values_of(curves, "array_index", 1, np.int32).tobytes())
        self.muted: Bools = values_of(curves, "mute", 1, bool)
        if groups_can_mute and any(group.mute for curve in listed[:1] for group in curve.id_data.groups):
            self.muted |= [bool(curve.group and curve.group.mute) for curve in listed]
        self.extrapolates: Bools = values_of(curves, "extrapolation", 1, np.int16) != CONSTANT
        self.modified: Bools = np.frombuffer(bytes(map(bool, map(attrgetter("modifiers"), listed))), bool)
        lists = list(map(attrgetter("keyframe_points"), listed))
        counts = list(map(len, lists))
        self.counts: Ints = np.fromiter(counts, int, len(counts))
        self.starts: Ints = self.counts.cumsum() - self.counts
        self.points: Floats = _of_all_keys(lists, counts, "co", "f", 2).reshape(-1, 2)
        self.kinds: Ints = _of_all_keys(lists, counts, "interpolation", "B", 1)
        if self.bends.any() or self.modified.any():
            self.curves = listed  # a fingerprint needs these, perhaps after curves were added or removed

    @cached_property
    def curves(self) -> list[Any]:
        """The F-curves, looked up on demand, since holding thousands keeps the garbage collector busy."""
        return list(self._collection)

    def any_key(self, test: Bools) -> Bools:
        """For each curve, whether any of its keys passes."""
        if not np.count_nonzero(test):
            return np.zeros(len(self.counts), bool)
        return np.logical_or.reduceat(np.concatenate([test, [False]]), self.starts) & (self.counts > 0)

    @cached_property
    def bends(self) -> Bools:
        """For each curve, whether some key is neither constant nor linear."""
        return self.any_key(self.kinds > LINEAR)

    @cached_property
    def span(self) -> tuple[float, float] | None:
        """The first and last key's frame, custom properties aside. None with no curves, or an empty one."""
        own = self.layout.own
        if not (len(own) and self.counts.all()):
            return None
        frames, starts = self.points[:, 0], self.starts[own]
        return float(frames[starts].min()), float(frames[starts + self.counts[own] - 1].max())

    def still(self) -> Bools:
        """For each curve, whether it surely has one value on every frame."""
        values, keyed = self.points[:, 1], self.counts > 0
        changes = np.empty(values.size, bool)  # from the key before
        np.not_equal(values[1:], values[:-1], out=changes[1:])
        changes[self.starts[keyed]] = False
        bends = self.bends & (self.counts > 1)
        return keyed & ~(self.any_key(changes) | bends | self.modified | self.extrapolates)

    def fingerprint(self, ignore_paths: Collection[str] = ()) -> str:
        """A digest of the keys, whatever order the curves are in."""
        order, begun = _sorted_channels(self.layout, frozenset(ignore_paths))
        counts, indices = self.counts[order], self.layout.indices[order]
        picks = (self.starts[order] - (counts.cumsum() - counts)).repeat(counts) + np.arange(counts.sum())
        digest = begun.copy()
        digest.update(np.array([indices, self.muted[order], self.extrapolates[order], counts], "<i4").data)
        digest.update(self.points.take(picks, axis=0).data)
        digest.update(self.kinds.take(picks).data)
        for place in order[self.bends[order]]:
            for side in ("handle_left", "handle_right"):
                digest.update(key_values(self.curves[place], side).data)
        for modifier in (each for place in order[self.modified[order]] for each in self.curves[place].modifiers):
            settings = [getattr(modifier, name, None) for name in _MODIFIER_SETTINGS]
            digest.update(repr([*settings, *getattr(modifier, "coefficients", ())]).encode())
        return digest.hexdigest()[:24]


@lru_cache(maxsize=16)
def _sorted_channels(layout: Layout, ignored: frozenset[str]) -> tuple[Ints, Any]:
    """The order of the curves, and a digest that has been given their paths."""
    paths, indices = layout.paths, layout.indices.tolist()
    kept = [each for each in sorted(zip(paths, indices, range(len(paths)), strict=True)) if each[0] not in ignored]
    listing = "\n".join([path for path, _, _ in kept]).encode(errors="replace")
    return np.array([place for _, _, place in kept], int), hashlib.sha256(listing)


def _of_all_keys(lists: list[Any], counts: list[int], name: str, code: str, width: int) -> Any:
    """One property of every key. `code` must be Blender's own type for it, or foreach_get is slow."""
    by_count = {count: array(code, [0]) * (count * width) for count in set(counts)}
    buffers = list(map(by_count.__getitem__, filter(None, counts)))
    fetch: Any = bpy.types.bpy_prop_collection.foreach_get  # looked up once: bpy's attributes are slow
    values = array(code)
    # Each curve is fetched into its buffer and then copied out, with no Python code between: this is the hot loop.
    fetches = map(fetch, compress(lists, counts), repeat(name), buffers)
    deque(zip(fetches, map(values.extend, buffers), strict=True), maxlen=0)
    return np.frombuffer(values, code)

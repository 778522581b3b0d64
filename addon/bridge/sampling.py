"""The fast path: poses straight from an action's curves, for rigs on which nothing else has a say."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...runtime.errors import AimstrideError
from ...runtime.maths.arrays import Floats
from .actions import LINEAR, bone_of, describe_curve, fcurves, is_muted, is_user_curve
from .binding import Binding
from .channels import LOCATION, SCALE, rotations_of
from .matrices import compose

_ON_FRAME = 1e-4  # Blender takes a key this close to be on the frame
_LINEAR_KEY = np.int32(LINEAR).tobytes()


@dataclass
class Curves:
    """An action's curves, sorted by what they do to a rig."""

    transforms: list[tuple[int, int, Any, Floats]] = field(default_factory=list)  # channel, row, curve, flat keys
    others: list[Any] = field(default_factory=list)
    missing_bones: set[str] = field(default_factory=set)

    @property
    def need_blender(self) -> bool:
        """Some curve sets a constraint, a delta transform or the like."""
        return any(not curve.data_path.endswith('"]') for curve in self.others)


def sort_curves(action: Any, armature: Any, binding: Binding) -> Curves:
    found = Curves()
    paths = binding.paths
    for curve in fcurves(action, armature):
        if curve.is_empty or is_muted(curve):
            continue
        path, points = curve.data_path, curve.keyframe_points
        keys = np.empty(2 * len(points), np.float32)
        points.foreach_get("co", keys)
        if place := paths.get(path):
            row, start, size = place
            if (index := curve.array_index) < size:
                found.transforms.append((start + index, row, curve, keys))
        elif (bone := bone_of(path)) is not None and bone not in binding.rows:
            found.missing_bones.add(bone)
        elif not is_user_curve(path):
            found.others.append(curve)
    _require_numbers(action, found)
    return found


def _require_numbers(action: Any, curves: Curves) -> None:
    if not curves.transforms or np.isfinite(np.concatenate([keys for *_, keys in curves.transforms])).all():
        return
    curve, keys = next((curve, keys) for *_, curve, keys in curves.transforms if not np.isfinite(keys).all())
    frame = keys[np.flatnonzero(~np.isfinite(keys))[0] // 2 * 2]
    raise AimstrideError(
        f'clip "{action.name}" has a key that is not a number (NaN or infinite) at frame {frame:g}, '
        f"on {describe_curve(curve)}. Delete or retype that key."
    )


def sample_channels(curves: Curves, binding: Binding, frames: Floats) -> Floats:
    channels = binding.neutral(len(frames)).astype(np.float32)
    on_frames: dict[bytes, bool] = {}  # most curves of a clip share their key times
    for channel, row, curve, keys in curves.transforms:
        times, values = keys[::2], keys[1::2]
        if curve.modifiers or not len(keys):
            channels[channel, row] = _evaluated(curve, frames)
            continue
        if (matches := on_frames.get(stamp := times.tobytes())) is None:
            matches = on_frames[stamp] = len(times) == len(frames) and bool(abs(times - frames).max() < _ON_FRAME)
        channels[channel, row] = values if matches else _between_keys(curve, times, values, frames)
    return channels


def _between_keys(curve: Any, times: Floats, values: Floats, frames: Floats) -> Floats | list[float]:
    if curve.extrapolation == "CONSTANT":
        if len(times) == 1:
            return values
        kinds = np.empty(len(times), np.int32)
        curve.keyframe_points.foreach_get("interpolation", kinds)
        if kinds.tobytes() == _LINEAR_KEY * len(times):
            return np.interp(frames, times, values)
        if not kinds.any() and values.tobytes() == values[:1].tobytes() * len(values):
            return values[:1]
    return _evaluated(curve, frames)


def _evaluated(curve: Any, frames: Floats) -> list[float]:
    return list(map(curve.evaluate, frames.tolist()))


def world_matrices(binding: Binding, channels: Floats) -> Floats:
    """`(rows, F, 4, 4)`, as Blender would evaluate them on a plain rig."""
    channels = channels.astype(float)
    locations = np.where(binding.connected[:, None], 0, channels[LOCATION])
    world = binding.offsets[:, None] @ compose(rotations_of(channels, binding.mode_rows), locations, channels[SCALE])
    world[0] = binding.home.world(channels[:, 0])
    parents = binding.parents.tolist()
    for row in binding.order:
        world[row] = world[parents[row]] @ world[row]
    return world

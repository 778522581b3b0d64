"""Where the armature object stands, and how large its bones are, whatever frame or action is current."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ....runtime.maths import quaternions
from ....runtime.maths.arrays import Floats
from ..actions.channels import LOCATION, NEUTRAL, PROPERTIES, SCALE, bone_channels, bone_path, object_channels
from ..actions.curves import HAS_SLOTS, channelbags, fcurves
from ..actions.keys import key_values
from ..actions.matrices import compose, even_scale, split
from ..actions.rotation_modes import property_for, to_quaternions
from ..stored.records import read_record, write_record

WRITTEN = "aimstride_written"  # on the actions that we write: the home that they were written from
IMPORTED = "aimstride_imported"  # on those among them that came from the user's files
RETARGETED = "aimstride_retargeted"  # on those among these that came from another skeleton
_CLIPS_COMPARED = 6
_DELTAS = {"delta_location": 3, "delta_rotation_quaternion": 4, "delta_rotation_euler": 3, "delta_scale": 3}


@dataclass(frozen=True, eq=False)
class Home:
    channels: Floats  # (17,), the object's own
    keyed: bool  # some clip moves the object, so every clip must say where it is
    mode: str
    above: Floats  # (4, 4), what its parents add
    delta: tuple[Floats, Floats, Floats]  # its delta rotation, location and scale
    keyed_deltas: tuple[tuple[str, int, float], ...] = ()  # the path, index and resting value of those that clips key

    @cached_property
    def matrix(self) -> Floats:
        return self.world(self.channels[:, None])[0]

    @cached_property
    def size(self) -> float:
        """The object's scale in the world, or zero if that is uneven or mirrored."""
        return even_scale(self.matrix[None])

    def world(self, channels: Floats) -> Floats:
        """From the object's channels `(17, F)` to `(F, 4, 4)`."""
        turn, shift, scale = self.delta
        rotations = quaternions.multiply(turn, to_quaternions(channels[PROPERTIES[property_for(self.mode)]], self.mode))
        return self.above @ compose(rotations, channels[LOCATION] + shift[:, None], channels[SCALE] * scale[:, None])

    def local(self, world: Floats) -> tuple[Floats, Floats]:
        """The object's own rotations and locations that put it at `world`, `(F, 4, 4)`."""
        turn, shift, scale = self.delta
        signs = np.diag([*np.sign(self.channels[SCALE] * scale), 1])
        rotations, positions = split(np.linalg.inv(self.above) @ world @ signs)
        return quaternions.multiply(quaternions.inverse(turn), rotations), positions - shift[:, None]


@dataclass(frozen=True)
class _Written:
    home: tuple[float, ...]  # its channels


def find_home(holder: Any, actions: list[Any]) -> Home:
    channels = object_channels(holder)
    keyed = False
    curve_sets = [(action, curves) for action in actions if (curves := fcurves(action, holder))]
    for name in ("location", property_for(holder.rotation_mode), "scale"):
        for index, channel in enumerate(range(len(NEUTRAL))[PROPERTIES[name]]):
            found = [(action, curve) for action, curves in curve_sets if (curve := curves.find(name, index=index))]
            if found := [(action, curve) for action, curve in found if len(curve.keyframe_points)]:
                keyed = True
                channels[channel] = _usual_value(found, name, index, channel)
    deltas = _starting_deltas([curves for _, curves in sorted(curve_sets, key=lambda each: not is_users(each[0]))])
    return Home(channels, keyed, holder.rotation_mode, _above(holder), _delta(holder, deltas), deltas)


def _starting_deltas(curve_sets: list[Any]) -> tuple[tuple[str, int, float], ...]:
    """Each keyed delta transform, as the first clip that keys it starts. Its present value follows the frame."""
    starts: dict[tuple[str, int], float] = {}
    for curves in curve_sets:
        for path, size in _DELTAS.items():
            for index in range(size):
                curve = curves.find(path, index=index)
                if curve and len(curve.keyframe_points) and np.isfinite(value := curve.keyframe_points[0].co[1]):
                    starts.setdefault((path, index), value)
    return tuple((path, index, value) for (path, index), value in starts.items())


def _usual_value(found: list[tuple[Any, Any]], name: str, index: int, channel: int) -> float:
    """A channel's value at rest: the one that our own actions recorded, or else where clips start."""
    for action, _ in found:
        if (written := read_record(action, WRITTEN, _Written)) and len(written.home) == len(NEUTRAL):
            return written.home[channel]
    starts = [curve.keyframe_points[0].co[1] for _, curve in found]
    if (name, index) == ("location", 2):  # a fall starts in the air or ends below, so take the commonest height
        starts += [curve.keyframe_points[-1].co[1] for _, curve in found]
        counts = Counter(round(height, 3) for height in starts)
        starts.sort(key=lambda height: (-counts[round(height, 3)], abs(height)))
    return next((value for value in starts if np.isfinite(value)), NEUTRAL[channel])


def is_users(action: Any) -> bool:
    """Whether the action is the user's. Rig detection ignores ours, or generating clips would change it."""
    return WRITTEN not in action or (IMPORTED in action and RETARGETED not in action)


def find_bone_scales(armature: Any, actions: list[Any]) -> Floats:
    """The even scale that each bone has in every clip, as on a rig that is sized by its root. Mostly 1."""
    standing = bone_channels(armature)[SCALE]
    names = armature.pose.bones.keys()
    curve_sets = [curves for action in actions if is_users(action) and (curves := fcurves(action, armature))]
    scales = np.ones(len(names))
    for column, name in enumerate(names):
        path = f"{bone_path(name)}.scale"
        keyed = curve_sets and _steady_scale(curve_sets[0], path)
        if keyed:
            same = (
                abs((_steady_scale(each, path) or 1) - keyed) < 1e-3 * keyed for each in curve_sets[:_CLIPS_COMPARED]
            )
            scales[column] = keyed if abs(keyed - 1) > 1e-3 and all(same) else 1
        elif abs(standing[1, column] - 1) > 1e-3 and not any(each.find(path, index=1) for each in curve_sets):
            scales[column] = _even(standing[:, column])
    return scales


def _steady_scale(curves: Any, path: str) -> float | None:
    """A bone's scale in one clip: None if it is not keyed, and 1 if it is uneven or changes."""
    first = curves.find(path, index=1)
    if first is None or not len(first.keyframe_points):
        return None
    if abs(first.keyframe_points[0].co[1] - 1) < 1e-3:
        return 1.0
    found = [curves.find(path, index=index) for index in range(3)]
    return _even(np.concatenate([key_values(curve)[1::2] if curve else [1.0] for curve in found]))


def _even(scales: Floats) -> float:
    return float(scales[0]) if 1e-6 < scales.min() <= scales.max() < min(1e6, 1.001 * scales.min()) else 1.0


def remember(action: Any, home: Home) -> None:
    write_record(action, WRITTEN, _Written(tuple(home.channels.tolist())))


def _delta(holder: Any, keyed: tuple[tuple[str, int, float], ...]) -> tuple[Floats, Floats, Floats]:
    values = {path: np.array(getattr(holder, path)) for path in _DELTAS}
    for path, index, value in keyed:
        values[path][index] = value
    mode = holder.rotation_mode
    turn = quaternions.identity(dtype=float)
    if mode != "AXIS_ANGLE":
        turn = to_quaternions(values[f"delta_{property_for(mode)}"][:, None], mode)[:, 0]
    return turn, values["delta_location"], values["delta_scale"]


def _above(holder: Any) -> Floats:
    """The parent's world matrix, from channels where possible: `matrix_world` is stale on hidden objects."""
    parent = holder.parent
    if parent is None:
        return np.eye(4)
    if holder.parent_type in ("OBJECT", "ARMATURE") and not parent.constraints:
        return parent_home(parent).matrix @ np.array(holder.matrix_parent_inverse)
    return np.array(holder.matrix_world @ holder.matrix_basis.inverted_safe())


def parent_home(parent: Any) -> Home:
    """An object as it is at the start of the action that it plays."""
    channels = object_channels(parent)
    for curve in assigned_curves(parent):
        if curve.data_path in PROPERTIES and len(curve.keyframe_points):
            channels[PROPERTIES[curve.data_path].start + curve.array_index] = curve.keyframe_points[0].co[1]
    deltas = _starting_deltas([bag.fcurves for bag in _assigned_bags(parent)])
    return Home(channels, False, parent.rotation_mode, _above(parent), _delta(parent, deltas))


def assigned_curves(holder: Any) -> list[Any]:
    """The curves that play on any object now."""
    return [curve for bag in _assigned_bags(holder) for curve in bag.fcurves]


def _assigned_bags(holder: Any) -> list[Any]:
    data = holder.animation_data
    bags = channelbags(data.action) if data and data.action else []
    return [bag for bag in bags if not HAS_SLOTS or bag.slot_handle == data.action_slot_handle]

"""The fast path: poses straight from an action's curves, for rigs on which nothing else has a say."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from ....runtime.errors import AimstrideError
from ....runtime.maths.arrays import Bools, Floats, Ints
from ....runtime.model.pose import Pose
from ..actions.channels import LOCATION, SCALE, rotations_of
from ..actions.curves import bone_of, describe_curve
from ..actions.keys import LINEAR, Keys, Layout, is_user_curve
from ..actions.matrices import compose, even_scale, split
from ..rig.binding import Binding

_ON_FRAME = 1e-4  # Blender takes a key this close to be on the frame
_UNSCALED = 4e-6  # exporters leave this much noise on a scale of 1; it moves a fingertip by under 0.05 mm
_NOWHERE = (0, 0, 0)


@dataclass(frozen=True, eq=False)
class Curves:
    """An action's live curves, sorted by what they do to a rig."""

    keys: Keys
    places: Ints  # in `keys`, of those that set a transform
    channels: Ints  # and which
    rows: Ints
    other_paths: list[str]
    missing_bones: set[str]

    @property
    def need_blender(self) -> bool:
        """Some curve sets a constraint, a delta transform or the like."""
        return any(not path.endswith('"]') for path in self.other_paths)

    def within(self, rows: Bools) -> "Curves":
        kept = rows[self.rows]
        return replace(self, places=self.places[kept], channels=self.channels[kept], rows=self.rows[kept])


@lru_cache(maxsize=8)
def _targets(layout: Layout, binding: Binding) -> Ints:
    """For each curve: its row, its property's first channel, and how many that has (none if it is no transform)."""
    return np.array([binding.paths.get(path, _NOWHERE) for path in layout.paths], int).reshape(-1, 3).T


def sort_curves(action: Any, keys: Keys, binding: Binding) -> Curves:
    live, paths, indices = ~keys.muted, keys.layout.paths, keys.layout.indices
    for place in (keys.counts == 0).nonzero()[0]:
        live[place] &= not keys.curves[place].is_empty
    rows, starts, sizes = _targets(keys.layout, binding)
    places = (live & (indices < sizes)).nonzero()[0]
    others = {paths[place]: bone_of(paths[place]) for place in (live & (sizes == 0)).nonzero()[0]}
    missing = {bone for bone in others.values() if bone is not None and bone not in binding.rows}
    other_paths = [path for path, bone in others.items() if bone not in missing and not is_user_curve(path)]
    _require_numbers(action, keys, places)
    return Curves(keys, places, (starts + indices)[places], rows[places], other_paths, missing)


def _require_numbers(action: Any, keys: Keys, places: Ints) -> None:
    if np.isfinite(keys.points).all():
        return
    broken = ~np.isfinite(keys.points).min(axis=1)
    for place in places[keys.any_key(broken)[places]]:
        start = keys.starts[place]
        frame = keys.points[start + np.argmax(broken[start:]), 0]
        raise AimstrideError(
            f'clip "{action.name}" has a key that is not a number (NaN or infinite) at frame {frame:g}, '
            f"on {describe_curve(keys.curves[place])}. Delete or retype that key."
        )


def held_channels(curves: Curves, binding: Binding) -> tuple[Bools, Floats]:
    """Which of the transform curves hold still, and the channels `(17, rows)` as those alone leave them."""
    keys, channels = curves.keys, binding.neutral()[:, :, 0]
    still = keys.still()[curves.places]
    channels[curves.channels[still], curves.rows[still]] = keys.points[keys.starts[curves.places[still]], 1]
    return still, channels


def sample_channels(curves: Curves, binding: Binding, frames: Floats) -> Floats:
    """Curves with the same number of keys are sampled together. Blender is asked only about what bends between keys."""
    keys = curves.keys
    still, held = held_channels(curves, binding)
    channels = np.empty((*held.shape, len(frames)), np.float32)
    channels[:] = held.astype(np.float32)[:, :, None]
    counts = np.where(still | keys.modified[curves.places], 0, keys.counts[curves.places])
    waiting = ~still
    for count in set(counts.tolist()) - {0, 1}:
        group = (counts == count).nonzero()[0]
        known, values = _sample_group(keys, curves.places[group], count, frames)
        channels[curves.channels[group], curves.rows[group]] = values
        waiting[group[known]] = False
    for each in waiting.nonzero()[0]:
        evaluate = keys.curves[curves.places[each]].evaluate
        channels[curves.channels[each], curves.rows[each]] = list(map(evaluate, frames.tolist()))
    return channels


def _sample_group(keys: Keys, places: Ints, count: int, frames: Floats) -> tuple[Bools | slice, Floats]:
    """Which curves could be worked out, and everyone's values."""
    picks = keys.starts[places, None] + np.arange(count)
    times, values = keys.points.take(picks, axis=0).transpose(2, 0, 1)
    together = (times == times[0]).all(axis=1)
    if count == len(frames) and (abs((times[0] if together.all() else times) - frames) < _ON_FRAME).all():
        return slice(None), values
    kinds = keys.kinds.take(picks[:, :-1])
    known = (kinds == kinds[:, :1]).all(axis=1) & (kinds[:, 0] <= LINEAR) & ~keys.extrapolates[places]
    straight = kinds[:, 0] == LINEAR
    just_after = frames.astype(np.float32).astype(float) + _ON_FRAME
    # Exporters give most curves the same key times, so all are first sampled as if they had those of the first.
    before = times[0, 1:].searchsorted(just_after, "right")
    shares = np.interp(frames, times[0], np.arange(count)) - before
    starts, ends = values.take(before, axis=1), values.take(before + 1, axis=1, mode="clip")
    result = starts + (ends - starts) * (straight[:, None] * np.maximum(shares, 0).astype(np.float32))
    for each in (known & ~together).nonzero()[0]:
        if straight[each]:
            result[each] = np.interp(frames, times[each], values[each])
        else:
            result[each] = values[each, times[each, 1:].searchsorted(just_after, "right")]
    return known, result


def pose_from(binding: Binding, channels: Floats) -> Pose:
    """The pose that these channels give, in scene space, as Blender would evaluate it on a plain rig."""
    turns = rotations_of(channels, binding.mode_rows)
    home, rest = binding.home, binding.skeleton.rest
    at_home = (channels[:, 0] == home.channels[:, None].astype(np.float32)).all()
    top = home.matrix[None] if at_home else home.world(channels[:, 0].astype(float))
    unscaled = (binding.scales == 1).all() and abs(channels[SCALE, 1:] - 1).max() < _UNSCALED
    if unscaled and home.size and (at_home or abs(even_scale(top) / home.size - 1) < _UNSCALED):
        # Without scale, a bone's channels are all but its local pose already.
        rotations, shifts = (
            _times_each_joint(matrices, values.take(binding.joint_rows, axis=1))
            for matrices, values in zip(binding.joint_frames, (turns, channels[LOCATION]), strict=True)
        )
        pose = Pose(rotations, rest.positions + shifts)
        place = (rest.rotations[:, 0], rest.positions[:, 0]) if at_home else split(top)
        pose.rotations[:, 0], pose.positions[:, 0] = place
        return pose
    shifts = channels[LOCATION] * ~binding.connected[:, None]
    world = binding.offsets[:, None] @ compose(turns.astype(float), shifts, channels[SCALE])
    world[0] = top
    parents = binding.parents.tolist()
    for row in binding.order:
        world[row] = world[parents[row]] @ world[row]
    return binding.to_pose(world)


def _times_each_joint(matrices: Floats, values: Floats) -> Floats:
    result = np.empty_like(values)
    np.matmul(matrices, values.swapaxes(0, 1), out=result.swapaxes(0, 1))
    return result

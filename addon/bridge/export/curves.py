"""What an action holds that a clip does not: the user's own curves, the scale of bones, and where keys are stepped."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ....runtime.errors import AimstrideError
from ....runtime.maths.arrays import Floats, Ints
from ...offline.export.engines import SAME_SCALE
from ..actions.curves import clip_frames, fcurves, is_muted, read_keys
from ..actions.keys import CONSTANT, interpolations, is_user_curve, key_values
from ..reading.stage import Stage
from ..reading.switches import resting_switches
from ..rig.rig import Rig

_SAME_FRAME = 1e-3


def property_curves(rig: Rig, action: bpy.types.Action, frames: Floats | None = None) -> dict[str, Floats]:
    """Each keyed custom property of the armature object, on these frames or on each of the clip's."""
    frames = clip_frames(action, rig.object) if frames is None else frames
    found = {}
    for curve in _live_curves(rig, action):
        path = curve.data_path
        if is_user_curve(path) and path.endswith('"]') and curve.array_index == 0:
            name = bpy.utils.unescape_identifier(path[2:-2])
            found[name] = np.array([curve.evaluate(frame) for frame in frames.tolist()])
            if not np.isfinite(found[name]).all():
                raise AimstrideError(
                    f'clip "{action.name}" has a key that is not a number on its curve "{name}". Delete or retype it.'
                )
    return found


def joint_scales(rig: Rig, action: bpy.types.Action, frames: Floats | None = None) -> Floats | None:
    """Each joint's size along its own axes over its size at rest, `(3, J, F)`. None if the clip keys no scale."""
    keys = [key_values(curve)[1::2] for curve in _live_curves(rig, action) if curve.data_path.endswith("].scale")]
    if not keys or abs(np.concatenate(keys) - 1).max(initial=0) < SAME_SCALE:
        return None
    binding, frames = rig.binding, clip_frames(action, rig.object) if frames is None else frames
    with Stage(rig.object, binding) as stage:
        stage.play(action, resting_switches(rig.object, binding))
        posed = stage.world_matrices(frames)[binding.joint_rows]
    rest = (binding.home.matrix @ binding.rests)[binding.joint_rows, None]
    return np.moveaxis(np.linalg.norm(posed[..., :3, :3], axis=-2) / np.linalg.norm(rest[..., :3, :3], axis=-2), -1, 0)


def stepped_starts(rig: Rig, action: bpy.types.Action, others: Sequence[Any] = ()) -> Ints:
    """The frames, counted from 0, after which one of the clip's curves, or of these others, jumps to a new value."""
    own = read_keys(action, rig.object)
    frames, jumps = clip_frames(action, rig.object, own), []
    suspects = np.flatnonzero((own.any_key(own.kinds == CONSTANT) | own.modified) & ~own.still() & ~own.muted)
    for curve in (*(own.curves[place] for place in suspects), *others):
        times, values = key_values(curve).reshape(-1, 2).T
        stepped = (interpolations(curve)[:-1] == CONSTANT) & (np.diff(values) != 0)
        if curve.modifiers and (stepped.any() or any(each.type == "STEPPED" for each in curve.modifiers)):
            return np.arange(len(frames) - 1)  # a modifier can put a step anywhere
        jumps += times[1:][stepped].tolist()
    starts = np.unique(np.ceil(np.array(jumps) - frames[0] - _SAME_FRAME)).astype(int) - 1
    return starts[(starts >= 0) & (starts < len(frames) - 1)]


def _live_curves(rig: Rig, action: bpy.types.Action) -> list[Any]:
    return [curve for curve in fcurves(action, rig.object) if not (curve.is_empty or is_muted(curve))]

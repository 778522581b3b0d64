"""What an action holds that a clip does not: the user's own curves, and the scale of bones."""

from typing import Any

import bpy
import numpy as np

from ...runtime.errors import AimstrideError
from ...runtime.formats.engines import SAME_SCALE
from ...runtime.maths.arrays import Floats
from .actions import clip_frames, fcurves, is_muted
from .keys import is_user_curve, key_values
from .rig import Rig
from .stage import Stage
from .switches import resting_switches


def property_curves(rig: Rig, action: bpy.types.Action) -> dict[str, Floats]:
    """Each keyed custom property of the armature object, on each of the clip's frames."""
    frames = clip_frames(action, rig.object).tolist()
    found = {}
    for curve in _live_curves(rig, action):
        path = curve.data_path
        if is_user_curve(path) and path.endswith('"]') and curve.array_index == 0:
            name = bpy.utils.unescape_identifier(path[2:-2])
            found[name] = np.array([curve.evaluate(frame) for frame in frames])
            if not np.isfinite(found[name]).all():
                raise AimstrideError(
                    f'clip "{action.name}" has a key that is not a number on its curve "{name}". Delete or retype it.'
                )
    return found


def joint_scales(rig: Rig, action: bpy.types.Action) -> Floats | None:
    """Each joint's size along its own axes over its size at rest, `(3, J, F)`. None if the clip keys no scale."""
    keys = [key_values(curve)[1::2] for curve in _live_curves(rig, action) if curve.data_path.endswith("].scale")]
    if not keys or abs(np.concatenate(keys) - 1).max(initial=0) < SAME_SCALE:
        return None
    binding = rig.binding
    with Stage(rig.object, binding) as stage:
        stage.play(action, resting_switches(rig.object, binding))
        posed = stage.world_matrices(clip_frames(action, rig.object))[binding.joint_rows]
    rest = (binding.home.matrix @ binding.rests)[binding.joint_rows, None]
    return np.moveaxis(np.linalg.norm(posed[..., :3, :3], axis=-2) / np.linalg.norm(rest[..., :3, :3], axis=-2), -1, 0)


def _live_curves(rig: Rig, action: bpy.types.Action) -> list[Any]:
    return [curve for curve in fcurves(action, rig.object) if not (curve.is_empty or is_muted(curve))]

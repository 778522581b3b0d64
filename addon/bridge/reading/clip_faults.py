"""What can be wrong with a clip: the faults that refuse it, and those that only earn a warning."""

import bpy
import numpy as np

from ....runtime.errors import AimstrideError
from ....runtime.model.pose import Pose
from ...offline.wording import listed
from ..actions.channels import SCALE
from ..actions.curves import describe_curve
from ..actions.keys import Keys
from ..rig.binding import Binding
from .sampling import Curves

STRAY_GAP = 250  # frames


def _the(bone: str) -> str:
    return f'bone "{bone}"' if bone else "the armature object"


def require_numbers(action: bpy.types.Action, pose: Pose, binding: Binding) -> None:
    sound = (abs(pose.positions) < 1e9).all(axis=(0, 2)) & np.isfinite(pose.rotations).all(axis=(0, 2))
    if not sound.all():
        raise AimstrideError(
            f'clip "{action.name}" puts {_the(binding.skeleton.names[int(np.argmin(sound))])} at a place that is not a '
            "number, or absurdly far away. Look at its keys, handles, drivers and constraints."
        )


def require_motion(action: bpy.types.Action, curves: Curves) -> None:
    if len(curves.places) or curves.other_paths:
        return
    if curves.missing_bones:
        raise AimstrideError(
            f'clip "{action.name}" only keys bones that the rig lacks ({listed(sorted(curves.missing_bones))}). '
            "Rename the bones to match, or use the rig that it was made for."
        )
    raise AimstrideError(f'clip "{action.name}" is empty: it has no keys that move this rig. Key it, or delete it.')


def stray_keys(keys: Keys) -> list[str]:
    """A few curves' keys, so far from all the rest that the clip is mostly the wait for them."""
    owners = np.arange(len(keys.counts)).repeat(keys.counts)
    own = np.isin(owners, keys.layout.own)
    owners, frames = owners[own], keys.points[own, 0]
    keyed = np.unique(frames)
    for stray, others in ((keyed[-1:], keyed[:-1]), (keyed[:1], keyed[1:])) if keyed.size > 2 else ():
        curves = owners[frames == stray]
        if abs(others - stray).min() > max(STRAY_GAP, 10 * np.ptp(others)) and curves.size <= 10:
            return [
                f"A stray key at frame {stray[0]:,.0f}, on {describe_curve(keys.curves[curves[0]])}, stretches it. "
                "Delete that key, or give the action a manual frame range."
            ]
    return []


def oddities(curves: Curves, binding: Binding) -> list[str]:
    warnings = []
    if curves.missing_bones:
        warnings.append(
            f"Curves for bones that the rig lacks were ignored: {listed(sorted(curves.missing_bones))}. "
            "Delete those channels, or rename the bones to match."
        )
    values, scales = curves.keys.points[:, 1], curves.channels >= SCALE.start
    if not (scales & curves.keys.any_key(values < 1e-6)[curves.places]).any():
        return warnings
    for fault, test in (("zero", abs(values) < 1e-6), ("a mirrored", values < -1e-6)):
        rows = curves.rows[scales & curves.keys.any_key(test)[curves.places]]
        if names := sorted({binding.names[row] for row in rows}):
            where = listed(names) if all(names) else _the("")
            warnings.append(
                f"It keys {fault} scale on {where}, so rotations there and below may be misread. "
                "Key a positive scale if those bones matter."
            )
    return warnings

"""Actions to poses, for an armature that need not have been opened as a rig."""

import bpy
import numpy as np

from ....runtime.errors import AimstrideError
from ....runtime.limits import MAX_JOINT_FRAMES
from ....runtime.maths.arrays import Bools, Floats
from ....runtime.model.pose import Pose
from ...offline.placement import Placement
from ..actions.curves import clip_frames, read_keys
from ..actions.keys import Keys
from ..rig.binding import Binding, single_precision
from .clip_faults import STRAY_GAP, oddities, require_motion, require_numbers, stray_keys
from .sampling import Curves, pose_from, sample_channels, sort_curves
from .stage import Stage, StageUser
from .switches import resting_switches

_MATRICES_AT_ONCE = 20_000  # bounds the memory of a long take
_WORTH_PRUNING = 5  # frames


class Sampler(StageUser):
    """Poses of any action, with what it does not key at rest. Takes the fast path wherever that is exact."""

    def __init__(self, armature: bpy.types.Object, binding: Binding, placement: Placement, evaluate: bool) -> None:
        self.warnings: dict[str, list[str]] = {}
        self._armature, self._binding, self._placement, self._evaluate = armature, binding, placement, evaluate
        self._only: list[str] = []
        self._rows: Bools | None = None  # of those joints and all above them

    def poses(self, action: bpy.types.Action, frames: Floats | None = None, keys: Keys | None = None) -> Pose:
        """On these frames of the timeline, or on all of the clip's. `keys` saves reading the action again."""
        binding, keys = self._binding, keys or read_keys(action, self._armature)
        curves = sort_curves(action, keys, binding)
        if frames is None:
            frames = clip_frames(action, self._armature, keys)
        if len(frames) * len(binding.skeleton) > MAX_JOINT_FRAMES:
            raise AimstrideError(
                f'clip "{action.name}" has {len(frames):,} frames of {len(binding.skeleton):,} joints, past the limit '
                f"of {MAX_JOINT_FRAMES:,} in all. Give the action a shorter manual frame range."
            )
        require_motion(action, curves)
        self.warnings[action.name] = oddities(curves, binding)
        if len(frames) > STRAY_GAP and not action.use_frame_range:
            self.warnings[action.name] += stray_keys(keys)
        step = max(1, _MATRICES_AT_ONCE // len(binding.names))
        parts = [slice(start, start + step) for start in range(0, len(frames), step)]
        if self._evaluate or binding.needs_blender or curves.need_blender:
            stage = self._staged(action, curves if len(frames) > _WORTH_PRUNING else None)
            poses = (binding.to_pose(stage.world_matrices(frames[part])) for part in parts)
        else:
            channels = sample_channels(curves if self._rows is None else curves.within(self._rows), binding, frames)
            poses = (pose_from(binding, channels[:, :, part]) for part in parts)
        with np.errstate(all="ignore"):  # refused just below
            placed = [self._placement.to_character(each) for each in poses]
            pose = single_precision(placed[0] if len(placed) == 1 else Pose.joined(placed))
        if self._stage:
            self._stage.stop()
        require_numbers(action, pose, binding)
        return pose

    def _staged(self, action: bpy.types.Action, curves: Curves | None) -> Stage:
        if self._stage is None:
            self._switches = resting_switches(self._armature, self._binding)
            self._stage = Stage(self._armature, self._binding, only=self._only)
        self._stage.play(action, self._switches, curves)
        return self._stage

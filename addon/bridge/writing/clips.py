"""Poses in character space to keys, or to the live rig."""

import zlib
from typing import Any

import bpy
import numpy as np

from ....runtime.errors import AimstrideError
from ....runtime.maths.arrays import Floats
from ....runtime.model.clip import Clip
from ....runtime.model.pose import Pose
from ...offline.posing.followers import follow
from ..actions.channels import NEUTRAL, PROPERTIES, bone_channels, set_bone_channels, set_object_channels
from ..actions.curves import channelbag, find_curve, require_editable, rig_actions, set_keys
from ..actions.keys import is_user_curve
from ..actions.names import NAME_BYTES, fitted
from ..actions.rotation_modes import property_for
from ..reading.stage import Stage, StageUser
from ..reading.switches import keyed_paths, standing_switches
from ..rig.home import WRITTEN, remember
from ..rig.rig import Rig
from ..rig.rigify import is_control
from .posing import Poser
from .rigify_controls import RigifyControls
from .verify import require_match

_STILL = 1e-6
_FRAMES_CHECKED = 3
_NAME_TAIL = 24  # bytes: suffixes such as _AO_LU tell generated clips apart
_FRAME = np.zeros(1)


class _Writer(StageUser):
    """Solves poses for a rig. Where it has constraints, Blender checks the result on a stage."""

    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._poser: Poser | None = None
        self._keyed = keyed_paths(rig.object) if rig.binding.needs_blender else {}
        self._switches = standing_switches(rig.object, rig.binding, self._keyed)

    def _solve(self, pose: Pose, what: str) -> tuple[Poser, list[int], Floats]:
        if self._rig.binding.needs_blender and self._stage is None:
            self._stage = Stage(self._rig.object, self._rig.binding)
            self._stage.play(None, self._switches)
            self._stage.world_matrices(_FRAME)
        poser = self._poser = self._poser or Poser(self._rig, self._stage)
        pose = poser.reachable(pose)
        rows, channels = poser.channels(pose)
        if self._stage and poser.mechanism:
            columns, worlds = _telling_columns(pose), []
            for column in columns:
                self._stage.pose(channels[:, :, column])
                worlds.append(self._stage.world_matrices(_FRAME))
            got = self._rig.placement.to_character(self._rig.binding.to_pose(np.concatenate(worlds, axis=1)))
            require_match(self._rig, poser.mechanism, pose.take(columns), got, what)
        return poser, rows, channels


class PoseWriter(_Writer):
    """Sets the rig's pose, with no keys. An assigned action overrides it on the next frame change."""

    def __init__(self, rig: Rig) -> None:
        super().__init__(rig)
        self._names = ["location", "scale", *{property_for(mode) for mode in rig.binding.modes[1:]}]
        self._sets_object = rig.binding.home.keyed
        self._object_was = b""

    def write(self, pose: Pose) -> None:
        """Put the pose on the rig. Only the first one is checked against Blender."""
        if self._poser is None:
            with self:
                *_, channels = self._solve(pose, "the pose")
        else:
            _, channels = self._poser.channels(self._poser.reachable(pose))
        if self._object_was != (now := channels[:, 0].tobytes()):
            self._sets_object, self._object_was = self._sets_object or _moves_object(self._rig, channels), now
        if self._sets_object:
            set_object_channels(self._rig.object, channels[:, 0, 0])
        set_bone_channels(self._rig.object, channels[:, 1:, 0], self._names)


class ClipWriter(_Writer):
    """Writes many clips to one rig, in a `with` block. Each keys everything that another could leave behind.

    Helper bones are put on their hands and feet, unless the clips are `as_authored`.
    """

    def __init__(self, rig: Rig, as_authored: bool = False) -> None:
        super().__init__(rig)
        self._as_authored = as_authored
        armature = rig.object
        self._keys_object = rig.binding.home.keyed or any(
            find_curve(action, armature, "location") for action in rig_actions(armature) if action.get(WRITTEN)
        )

    def write(self, clip: Clip, first_frame: float = 1) -> bpy.types.Action:
        """Make the action of the clip's name, or replace its motion. Its markers and baked curves stay.

        A refusal changes nothing.
        """
        rig = self._rig
        if not (np.isfinite(clip.pose.rotations).all() and np.isfinite(clip.pose.positions).all()):
            raise AimstrideError(f'clip "{clip.name}" came out with values that are not numbers. Check its settings.')
        action: Any = bpy.data.actions.get((action_name(clip.name), None))
        if action is not None:
            require_editable(action)
        pose = clip.pose if self._as_authored else follow(rig.body, clip.pose)
        poser, solved, channels = self._solve(pose, f'clip "{clip.name}"')
        self._keys_object = self._keys_object or _moves_object(rig, channels)
        rows = {*solved, *self._spare_rows(poser)} - {0} | ({0} if self._keys_object else set())
        frames = first_frame + np.arange(clip.frames) * (rig.rate / clip.rate)
        action = action or bpy.data.actions.new(action_name(clip.name))
        bag = channelbag(action, rig.object, create=True)
        for curve in [each for each in bag.fcurves if not is_user_curve(each.data_path)]:
            bag.fcurves.remove(curve)
        _key_rows(rig, bag, sorted(rows), frames, channels)
        for path, index, value in self._switches:
            if not bag.fcurves.find(path, index=index):
                set_keys(bag.fcurves.new(path, index=index), frames[:1], np.array([value], float))
        action.use_fake_user, action.use_frame_range = True, False
        remember(action, rig.binding.home)
        action.update_tag()
        return action

    def _spare_rows(self, poser: Poser) -> set[int]:
        """Bones that the solution takes to be at rest, though the user may have posed or keyed them."""
        binding = self._rig.binding
        if not isinstance(poser.controls, RigifyControls):
            return set()
        posed = np.flatnonzero(abs(bone_channels(self._rig.object) - binding.neutral()[:, 1:, 0]).max(axis=0) > 1e-5)
        return {
            *poser.controls.spare_rows,
            *(row for row in (posed + 1).tolist() if is_control(binding.names[row])),
            *(binding.paths[path][0] for path, _ in self._keyed if path in binding.paths),
        }


def write_clip(rig: Rig, clip: Clip, first_frame: float = 1) -> bpy.types.Action:
    with ClipWriter(rig) as writer:
        return writer.write(clip, first_frame)


def action_name(name: str) -> str:
    """What Blender can call an action. A name that is too long keeps its ends and a checksum, so stays distinct."""
    data = name.encode(errors="replace")
    if len(data) <= NAME_BYTES:
        return fitted(name)
    tail = f"~{zlib.crc32(data):08x}~{data[-_NAME_TAIL:].decode(errors='ignore')}"
    return fitted(name, NAME_BYTES - len(tail.encode())) + tail


def _telling_columns(pose: Pose) -> list[int]:
    """The first frame, and those that are least like the ones chosen so far."""
    columns = [0]
    distances = np.full(pose.count, np.inf)
    for _ in range(min(_FRAMES_CHECKED, pose.count) - 1):
        alike = abs((pose.rotations * pose.rotations[:, :, columns[-1], None]).sum(axis=0))
        shifts = abs(pose.positions - pose.positions[:, :, columns[-1], None]).sum(axis=(0, 1))
        distances = np.minimum(distances, (1 - alike).sum(axis=0) + 0.01 * shifts)
        columns.append(int(np.argmax(distances)))
    return columns


def _moves_object(rig: Rig, channels: Floats) -> bool:
    home = rig.binding.home
    change = abs(home.world(channels[:, 0]) - home.matrix)
    size = abs(home.matrix[:3, :3]).max()
    return bool(change[:, :3, 3].max() * rig.placement.metres_per_unit > 2e-5 or change[:, :3, :3].max() > 2e-5 * size)


def _key_rows(rig: Rig, bag: Any, rows: list[int], frames: Floats, channels: Floats) -> None:
    binding, curves = rig.binding, bag.fcurves
    still = (np.ptp(channels, axis=2) < _STILL).tolist()
    ends = np.unique([0, len(frames) - 1])
    for row in rows:
        title = binding.names[row] or "Object Transforms"
        group = bag.groups.get(title) or bag.groups.new(title)
        for name in ("location", property_for(binding.modes[row]), "scale"):
            for index, channel in enumerate(range(len(NEUTRAL))[PROPERTIES[name]]):
                curve = curves.new(binding.prefixes[row] + name, index=index)
                curve.group = group
                picks = ends if still[channel][row] else slice(None)
                set_keys(curve, frames[picks], channels[channel, row, picks])

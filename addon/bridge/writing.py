"""Poses in character space to keys, or to the live rig."""

from typing import Any

import bpy
import numpy as np

from ...runtime.maths import quaternions
from ...runtime.maths.arrays import Floats
from ...runtime.model.clip import Clip
from ...runtime.model.pose import Pose
from .actions import channelbag, require_editable, set_keys
from .channels import LOCATION, PROPERTIES, put_rotations, set_bone_channels, set_object_channels
from .home import remember
from .matrices import compose, rigid, undo_rigid
from .rig import Rig
from .rotation_modes import property_for

_STILL = 1e-6
_NAME_BYTES = 255 if bpy.app.version >= (5, 0, 0) else 63


class PoseWriter:
    """Sets the rig's pose, with no keys. An assigned action overrides it on the next frame change."""

    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        binding = rig.binding
        self._names = ["location", "scale", *{property_for(mode) for mode in binding.modes[1:]}]
        self._home = binding.home.matrix
        self._from_rigid = undo_rigid(rigid(self._home[None])) @ self._home

    def channels(self, pose: Pose) -> Floats:
        binding = self._rig.binding
        pose = self._rig.placement.to_scene(Pose(pose.rotations.astype(float), pose.positions.astype(float)))
        channels = binding.neutral(pose.count)
        rotations = quaternions.identity(len(binding.names), pose.count, dtype=float)
        undo = quaternions.inverse(binding.skeleton.rest.rotations)
        rows = binding.joint_rows
        rotations[:, rows] = quaternions.multiply(undo, pose.rotations)
        moved = quaternions.rotate(undo, pose.positions - binding.skeleton.rest.positions)
        channels[LOCATION, rows] = moved / np.linalg.norm(self._home[:3, 1])
        world = compose(pose.rotations[:, 0], pose.positions[:, 0]) @ self._from_rigid
        rotations[:, 0], channels[LOCATION, 0] = binding.home.local(world)
        put_rotations(channels, binding.mode_rows, rotations)
        return channels

    def write(self, pose: Pose) -> None:
        channels = self.channels(pose)[:, :, 0]
        set_object_channels(self._rig.object, channels[:, 0])
        set_bone_channels(self._rig.object, channels[:, 1:], self._names)


def action_name(name: str) -> str:
    return name


def write_clip(rig: Rig, clip: Clip, first_frame: float = 1) -> bpy.types.Action:
    """Make or replace the action of the clip's name."""
    binding = rig.binding
    channels = PoseWriter(rig).channels(clip.pose)
    frames = first_frame + np.arange(clip.frames) * (rig.rate / clip.rate)
    action: Any = bpy.data.actions.get((action_name(clip.name), None)) or bpy.data.actions.new(action_name(clip.name))
    require_editable(action)
    bag = channelbag(action, rig.object, create=True)
    bag.fcurves.clear()
    home = binding.home
    moves = abs(home.world(channels[:, 0]) - home.matrix).max() > 1e-4
    still = np.ptp(channels, axis=2) < _STILL
    ends = np.unique([0, clip.frames - 1])
    for row in range(0 if home.keyed or moves else 1, len(binding.names)):
        name = binding.names[row] or "Object Transforms"
        group = bag.groups.get(name) or bag.groups.new(name)
        for name in ("location", property_for(binding.modes[row]), "scale"):
            for index, channel in enumerate(range(17)[PROPERTIES[name]]):
                curve = bag.fcurves.new(binding.prefixes[row] + name, index=index)
                curve.group = group
                picks = ends if still[channel, row] else slice(None)
                set_keys(curve, frames[picks], channels[channel, row, picks])
    action.use_fake_user = True
    remember(action, home)
    return action

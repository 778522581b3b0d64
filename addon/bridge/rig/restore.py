"""Puts a rig back as it was."""

from contextlib import AbstractContextManager, suppress
from typing import Any

import bpy

from ..actions.channels import bone_channels, object_channels, set_bone_channels, set_object_channels
from ..actions.curves import HAS_SLOTS
from .rig import scene_of

_PLAYBACK = ("use_nla", "action_influence", "action_blend_type", "action_extrapolation")


class SavedState(AbstractContextManager["SavedState"]):
    """The pose, custom properties, action, NLA switches and frame. It holds names, so it outlives an undo."""

    def __init__(self, armature: Any) -> None:
        self._name = _key(armature)
        scene = scene_of(armature)
        self._frame = scene.frame_current, scene.frame_subframe
        self._object, self._bones = object_channels(armature), bone_channels(armature)
        self._bone_names = armature.pose.bones.keys()
        self._numbers = [_numbers(holder) for holder in (armature, *armature.pose.bones)]
        self._pose_position = armature.data.pose_position
        data = armature.animation_data
        self._playback = None if data is None else {name: getattr(data, name) for name in _PLAYBACK}
        self._tweaking = bool(data and data.use_tweak_mode)
        if self._tweaking:  # the action underneath is the one to put back
            self._action = _key(data.action_tweak_storage)
            self._slot = data.action_slot_handle_tweak_storage if HAS_SLOTS else 0
        else:
            self._action = _key(data and data.action)
            self._slot = data.action_slot_handle if data and HAS_SLOTS else 0

    def __exit__(self, *_: object) -> None:
        self.restore()

    def restore(self) -> None:
        """Put the saved state back. Safe to call twice, or after the rig is gone."""
        armature: Any = bpy.data.objects.get(self._name)  # type: ignore[arg-type]
        if armature is None or armature.pose is None:
            return
        self._restore_playback(armature)
        if armature.data.pose_position != self._pose_position:
            armature.data.pose_position = self._pose_position
        scene = scene_of(armature)
        if (scene.frame_current, scene.frame_subframe) != self._frame:
            scene.frame_set(self._frame[0], subframe=self._frame[1])
        else:  # let a changed action play now, or it would later overwrite unkeyed edits to the pose
            scene.view_layers[0].update()
        self._restore_pose(armature)

    def _restore_playback(self, armature: Any) -> None:
        data = armature.animation_data
        if self._playback is None:
            if data is not None and not data.drivers and not data.nla_tracks:
                armature.animation_data_clear()
            elif data is not None:
                data.action = None
            return
        data = data or armature.animation_data_create()
        if not (self._tweaking and data.use_tweak_mode):
            data.use_tweak_mode = False
            data.action = bpy.data.actions.get(self._action) if self._action else None
            if HAS_SLOTS and data.action:
                data.action_slot = next((slot for slot in data.action.slots if slot.handle == self._slot), None)
        for name, value in self._playback.items():
            setattr(data, name, value)
        if self._tweaking:
            data.use_tweak_mode = True

    def _restore_pose(self, armature: Any) -> None:
        bones = armature.pose.bones
        channels = bone_channels(armature)
        saved = {name: column for column, name in enumerate(self._bone_names)}
        for column, name in enumerate(bones.keys()):
            if name in saved:
                channels[:, column] = self._bones[:, saved[name]]
        set_object_channels(armature, self._object)
        for holder, numbers in zip((armature, *map(bones.get, self._bone_names)), self._numbers, strict=True):
            for name, value in numbers.items():
                with suppress(KeyError, TypeError):  # the bone or its property is gone
                    if holder[name] != value:
                        holder[name] = value
        set_bone_channels(armature, channels)


def _key(block: Any) -> tuple[str, str | None] | None:
    return (block.name, block.library.filepath if block.library else None) if block else None


def _numbers(holder: Any) -> dict[str, Any]:
    return {name: value for name, value in holder.items() if isinstance(value, int | float)}

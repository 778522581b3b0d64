"""Marks the actions that were made by playing: baked weapon kicks, and recordings, which fill no slot."""

import hashlib
from dataclasses import dataclass

import bpy

from ..actions.curves import fingerprint
from .records import read_record, write_record

FIRE, RECORDED = "aimstride_fire", "aimstride_recorded"


@dataclass(frozen=True)
class FireRecord:
    layer: bool  # it holds only differences, for Blender's NLA
    weapon: str = ""
    base: str = ""  # the action that is its additive reference, and the seconds into that
    base_time: float = 0.0


def mark_fire(action: bpy.types.Action, record: FireRecord) -> None:
    write_record(action, FIRE, record)


def is_fire(action: bpy.types.Action) -> bool:
    return action.get(FIRE) is not None


def is_fire_layer(action: bpy.types.Action) -> bool:
    return (record := read_record(action, FIRE, FireRecord)) is not None and record.layer


def is_recording(action: bpy.types.Action) -> bool:
    return action.library is None and action.get(RECORDED) is not None


def mark_recorded(action: bpy.types.Action, armature: bpy.types.Object) -> None:
    action[RECORDED] = _digest(action, armature)


def is_as_recorded(action: bpy.types.Action, armature: bpy.types.Object) -> bool:
    """Whether the action was recorded on this rig and is unedited. False for 0.1.0's, which have no digest."""
    return is_recording(action) and action[RECORDED] == _digest(action, armature)


def _digest(action: bpy.types.Action, armature: bpy.types.Object) -> str:
    markers = [(marker.name, marker.frame) for marker in action.pose_markers]
    return hashlib.sha256(ascii([armature.name, fingerprint(action, armature), markers]).encode()).hexdigest()[:24]

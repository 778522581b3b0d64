"""Marks the actions that hold a baked weapon kick."""

from dataclasses import dataclass

import bpy

from .records import read_record, write_record

RECORD = "aimstride_fire"


@dataclass(frozen=True)
class FireRecord:
    layer: bool  # it holds only differences, for Blender's NLA
    weapon: str = ""
    base: str = ""  # the action that is its additive reference, and the seconds into that
    base_time: float = 0.0


def mark_fire(action: bpy.types.Action, record: FireRecord) -> None:
    write_record(action, RECORD, record)


def is_fire(action: bpy.types.Action) -> bool:
    return action.get(RECORD) is not None


def is_fire_layer(action: bpy.types.Action) -> bool:
    return (record := read_record(action, RECORD, FireRecord)) is not None and record.layer

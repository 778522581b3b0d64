"""Tells the actions that `simulate` made from clips, so that they fill no slot and may be replaced."""

import bpy

RECORDED = "aimstride_recorded"


def is_recording(action: bpy.types.Action) -> bool:
    return action.library is None and action.get(RECORDED) is not None

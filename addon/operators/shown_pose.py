"""Puts a rig back as it was, after the user has looked at an aim pose."""

from typing import Any

import bpy

from ..bridge.actions.curves import assigned
from ..bridge.rig.restore import SavedState
from ..bridge.stored.aim import RECORD

_before: dict[int, SavedState] = {}  # by the armature's session_uid
_while_saving: list[SavedState] = []


def is_showing_pose(armature: Any) -> bool:
    """False once the user has given the rig an action that is no aim pose."""
    action = assigned(armature)
    return armature.session_uid in _before and action is not None and RECORD in action


def remember_rig(armature: bpy.types.Object) -> None:
    """Call before showing a pose. From one pose to the next, the first state is kept."""
    if not is_showing_pose(armature):
        _before[armature.session_uid] = SavedState(armature)


def leave_pose(armature: bpy.types.Object) -> None:
    if is_showing_pose(armature):
        _before.pop(armature.session_uid).restore()


def _hide_poses(*_: object) -> None:
    """The file gets the rig as it was."""
    for armature in filter(is_showing_pose, bpy.data.objects):
        _while_saving.append(SavedState(armature))
        _before[armature.session_uid].restore()


def _show_poses(*_: object) -> None:
    while _while_saving:
        _while_saving.pop().restore()


def unregister(*_: object) -> None:
    _before.clear()


HANDLERS = (
    ("save_pre", _hide_poses),
    ("save_post", _show_poses),
    ("save_post_fail", _show_poses),
    ("load_post", unregister),
)

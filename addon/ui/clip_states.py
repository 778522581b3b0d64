"""Keeps which clips are stale between redraws, since telling reads every key.

A row that is drawn is brought up to date at once. The rest are looked at by a timer, a few at a time.
"""

from functools import partial
from typing import Any

import bpy

from ...runtime.errors import AimstrideError
from ..bridge.frame_rates import scene_rate
from ..bridge.rig.rig import scene_of, shape_digest
from ..bridge.stored.bake import peek_bake_record, read_pins
from ..services.bake import BakeState, bake_state
from .cache import Cache, by_uid, start_timer, stop_timer
from .lookups import clip_names, recipe_of

_states: Cache[BakeState] = Cache()  # by the armature's session_uid, and the action's


def state_of(armature: bpy.types.Object, action: bpy.types.Action) -> BakeState:
    def read() -> BakeState:
        try:
            return bake_state(armature, recipe_of(armature), action, scene_rate(scene_of(armature)))
        except AimstrideError:  # edited into something that cannot be baked
            return "stale"

    key = armature.session_uid, action.session_uid
    return _states.get(key, _version(armature, _rig_version(armature), action), read)


def known_states(armature: bpy.types.Object) -> dict[str, BakeState]:
    """Of all the rig's clips, by name. Any that may be out of date is looked at shortly, and the panel redrawn."""
    names, rig_version = clip_names(armature), _rig_version(armature)
    states: dict[str, BakeState] = {}
    for action in (each for each in bpy.data.actions if each.name in names):
        key = armature.session_uid, action.session_uid
        states[action.name] = _states.last(key) or ("baked" if peek_bake_record(action) else "unbaked")
        if not _states.is_current(key, _version(armature, rig_version, action)):
            _states.waiting[key] = partial(_look_again, key)
    start_timer()
    return states


def _look_again(key: Any) -> None:
    if (armature := by_uid(bpy.data.objects, key[0])) and (action := by_uid(bpy.data.actions, key[1])):
        state_of(armature, action)


def _rig_version(armature: bpy.types.Object) -> object:
    recipe = recipe_of(armature)
    return scene_rate(scene_of(armature)), shape_digest(armature), recipe.rig, recipe.bake


def _version(armature: bpy.types.Object, rig_version: object, action: bpy.types.Action) -> object:
    """All that a bake depends on, bar the keys themselves."""
    record, span = peek_bake_record(action), action.use_frame_range and (action.frame_start, action.frame_end)
    return rig_version, record and record.inputs, read_pins(action), span, recipe_of(armature).clips.get(action.name)


def _doubt_all(*_: object) -> None:
    _states.waiting.update({key: partial(_look_again, key) for key in _states.entries})
    stop_timer()  # the next redraw starts its delay afresh


def _note_edits(_scene: object, depsgraph: Any) -> None:
    """Blender names only the edited actions that something plays, so any of the others may have changed too."""
    if _states.entries and depsgraph.id_type_updated("ACTION"):
        _doubt_all()
        edited = {update.id.original.session_uid for update in depsgraph.updates}
        entries: dict[Any, tuple[object, BakeState]] = _states.entries
        entries.update({key: (None, state) for key, (_, state) in entries.items() if key[1] in edited})


HANDLERS = (("depsgraph_update_post", _note_edits), ("undo_post", _doubt_all), ("redo_post", _doubt_all))

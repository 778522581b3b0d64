"""Keeps what the clip and slot tables show between redraws, since working it out visits every action."""

from typing import Any

import bpy

from ...runtime.errors import AimstrideError
from ..bridge.actions.curves import assigned, rig_actions
from ..bridge.stored.played import is_recording
from ..bridge.stored.recipe import edit_count, read_recipe
from ..offline.recipe import Recipe
from ..operators.base import JobStatus
from ..services.aim.base import default_action
from ..services.aim.store import fixed_places
from ..services.bake import listed_clips
from ..services.slots import Sets, recorded_slots
from .cache import Cache
from .labels import short_labels, text_width

_kept: Cache[Any] = Cache()


def recipe_of(armature: bpy.types.Object) -> Recipe:
    """The defaults, while a setting is refused. The operator that needs it says why."""

    def read() -> Recipe:
        try:
            return read_recipe(armature)
        except AimstrideError:
            return Recipe()

    return _kept.get(("recipe", armature.session_uid), edit_count(), read)


def clip_names(armature: bpy.types.Object) -> frozenset[str]:
    key, version = ("names", armature.session_uid), bpy.data.actions.keys()
    return _kept.get(key, version, lambda: frozenset(each.name for each in listed_clips(armature)))


def recording_names(armature: bpy.types.Object) -> frozenset[str]:
    def find() -> frozenset[str]:
        return frozenset(each.name for each in rig_actions(armature) if is_recording(each))

    return _kept.get(("recordings", armature.session_uid), bpy.data.actions.keys(), find)


def short_name(armature: bpy.types.Object, name: str, room: float) -> str:
    """A label for a clip, which fits this many pixels and is like no other clip's."""
    names = clip_names(armature)
    labels = _kept.get(
        ("labels", armature.session_uid, room), names, lambda: short_labels(names, lambda text: text_width(text) < room)
    )
    return labels.get(name, name)


def default_base(armature: bpy.types.Object) -> str:
    """The action that a first aim set would take, or nothing."""
    version = bpy.data.actions.keys(), (playing := assigned(armature)) and playing.name
    return _kept.get(("base", armature.session_uid), version, lambda: getattr(default_action(armature), "name", ""))


def fixed_codes(armature: bpy.types.Object, prefix: str, codes: tuple[str, ...]) -> set[str]:
    """The aim poses that were fixed by hand."""
    key, version = ("fixed", armature.session_uid, prefix), (codes, bpy.data.actions.keys())
    return _kept.get(key, version, lambda: set(fixed_places(armature, prefix, codes)))


def sets_of(armature: bpy.types.Object) -> Sets:
    version = edit_count(), bpy.data.actions.keys(), JobStatus.outcome
    return _kept.get(("sets", armature.session_uid), version, lambda: recorded_slots(armature, recipe_of(armature)))


def _forget(*_: object) -> None:
    _kept.entries.clear()


def _forget_edited(_scene: object, depsgraph: Any) -> None:
    if _kept.entries and depsgraph.id_type_updated("ACTION"):
        _kept.entries.clear()


HANDLERS = (("depsgraph_update_post", _forget_edited), ("undo_post", _forget), ("redo_post", _forget))

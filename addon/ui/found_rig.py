"""Keeps what was found about each rig between redraws. Finding it may play clips, which `draw` may not do."""

from dataclasses import dataclass, field
from typing import Any

import bpy

from ...runtime.errors import AimstrideError
from ...runtime.model.body import SIDES
from ..bridge.rig.rig import open_rig
from ..bridge.stored.recipe import read_recipe
from ..offline.mapping.needs import foot_candidates, is_legless
from ..offline.wording import sentence
from ..services.rig_summary import oddities
from .cache import Cache, by_uid, start_timer
from .lookups import recipe_of


@dataclass(frozen=True)
class Found:
    """Names only: it must outlive an undo."""

    roles: dict[str, str] = field(default_factory=dict)
    spine: tuple[str, ...] = ()
    reasons: dict[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    leg_length: float = 0.0
    likely_feet: tuple[str, ...] | None = None  # only while the user has yet to name the feet


_found: Cache[Found] = Cache()  # by the armature's session_uid


def last_found(armature: bpy.types.Object) -> Found:
    return _found.last(armature.session_uid) or Found()


def found_for_drawing(armature: bpy.types.Object) -> Found | None:
    """What is known now. If that is out of date, it is looked up again shortly, and the panel redrawn."""
    key = armature.session_uid
    if not _found.is_current(key, _version(armature)):
        _found.waiting[key] = lambda: (again := by_uid(bpy.data.objects, key)) and refresh(again)
        start_timer()
    return _found.last(key)


def refresh(armature: bpy.types.Object) -> Found:
    found = _find(armature)
    _found.entries[armature.session_uid] = _version(armature), found
    return found


def _version(armature: Any) -> object:
    """Cheap to work out, and changes with whatever the guesses depend on, bar the keys themselves."""
    data = armature.animation_data
    placed = None if data and (data.action or data.nla_tracks) else armature.matrix_world.copy()
    bones, units = armature.data.bones, bpy.context.scene.unit_settings.scale_length  # type: ignore[union-attr]
    editing = armature.mode == "EDIT"
    return recipe_of(armature).rig, bones.keys(), editing, placed, armature.scale[:], len(bpy.data.actions), units


def _find(armature: bpy.types.Object) -> Found:
    try:
        rig = open_rig(armature, read_recipe(armature).rig)
    except AimstrideError as error:
        return Found(warnings=(sentence(str(error)),))
    humanoid, names = rig.body.humanoid, rig.body.skeleton.names
    footless = len(rig.body.soles) < len(SIDES) and not is_legless(rig.body)
    return Found(
        roles={role: names[joint] for role, joint in humanoid.joints.items()},
        spine=tuple(names[joint] for joint in humanoid.spine),
        reasons=dict(humanoid.reasons),
        notes=(*rig.placement.reasons, *oddities(rig.body)),
        warnings=rig.warnings,
        leg_length=rig.body.leg_length,
        likely_feet=tuple(name for side in SIDES for name in foot_candidates(rig.body, side)[:2]) if footless else None,
    )

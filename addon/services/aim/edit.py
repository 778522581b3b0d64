"""What the Aim panel does besides building: adding a set, showing a pose, and measuring authored ones."""

import re
from dataclasses import replace
from pathlib import Path

import bpy

from ....runtime.errors import AimstrideError
from ....runtime.model.aim_grid import pose_angles
from ...bridge.actions.curves import clip_range
from ...bridge.actions.names import find_action, free_name
from ...bridge.blend import action_names, show_frame
from ...bridge.reading.live_pose import switch_action
from ...bridge.rig.rig import Rig
from ...bridge.stored.aim import local_action, pose_name
from ...bridge.stored.recipe import write_recipe
from ...offline.aiming.layout import grid_axes, pose_codes
from ...offline.aiming.settings import AimSettings
from ...offline.bake.names import weapon_of
from ...offline.recipe import Recipe
from ...offline.reports.aim_map import aim_map_svg
from ...offline.writing.files import write_text
from ..bake import listed_clips
from ..outcome import Outcome
from .base import default_action, likely_muzzles, prefix_of, promise, read_base
from .build import require_set
from .plan import describe_authored, read_authored
from .sheet import built_grid
from .store import built_record

_POSE_WORD = r"(?i:up|down|left|right|neutral|cent(?:er|re))|[LCR]?[UDCN]|[LR]"
_AUTHORED = re.compile(rf"(.+[-_. |])(?:{_POSE_WORD})(?:[-_. ]?(?:{_POSE_WORD}))?")


def add_aim_set(armature: bpy.types.Object, recipe: Recipe) -> Outcome:
    """For the action that the rig plays, or if that has a set, for the likeliest base pose that has none."""
    action = default_action(armature)
    base = action.name if action else ""
    if base in (used := {each.action for each in recipe.aim.values()}):
        free = [each.name for each in listed_clips(armature) if each.name not in used and promise(each.name) > 0]
        base = max(free, key=promise, default=base)
    name = free_name(base or "Aim", recipe.aim)
    taken = base and base in map(prefix_of, recipe.aim.values())
    settings = AimSettings(base, muzzle=_muzzle_for(armature, base), prefix=name if taken else "")
    write_recipe(armature, replace(recipe, aim=recipe.aim | {name: settings}))
    return Outcome(f'Added the aim set "{name}"')


def _muzzle_for(armature: bpy.types.Object, base: str) -> str:
    """The only thing that is named like one, or the only one that is named after the base pose's weapon."""
    muzzles = likely_muzzles(armature)
    if len(muzzles) > 1:
        weapon = weapon_of(base, ())
        muzzles = [name for name in muzzles if weapon and weapon_of(name, ()) == weapon]
    return muzzles[0] if len(muzzles) == 1 else ""


def show_pose(armature: bpy.types.Object, settings: AimSettings, code: str) -> Outcome:
    """Play that pose's action, on its frame, so that keys set now fix it. With no code, go back to the base pose."""
    record = built_record(prefix_of(settings))
    if not code or record is None:
        action: bpy.types.Action | None = find_action(armature, settings.action)
    else:
        action = local_action(pose_name(record.prefix, "" if record.frames else code))
    if action is None:
        raise AimstrideError(f"pose {code} was deleted or renamed. Build the set again.")
    frame = record.frames.get(code) if code and record else settings.frame
    switch_action(armature, action)
    show_frame(armature, round(clip_range(action, armature)[0]) if frame is None else frame)
    return Outcome()


def measure_authored_poses(rig: Rig, recipe: Recipe, name: str) -> Outcome:
    """Says where each really points. A set that lists none gets those whose names match its base pose's."""
    base = read_base(rig, recipe.aim[require_set(recipe, name)])
    settings = replace(base.settings, authored=base.settings.authored or sibling_poses(base.settings.action))
    if not settings.authored:
        raise AimstrideError("this set lists no authored poses. Add their actions to its list.")
    axes = grid_axes(settings)
    authored = read_authored(rig, replace(base, settings=settings), pose_angles(*axes))
    write_recipe(rig.object, replace(recipe, aim=recipe.aim | {name: settings}))
    gaps = len(pose_codes(*axes)) - sum(each.place is not None for each in authored)
    headline = f"Measured {len(authored)} poses. Building fills the other {gaps} places"
    return Outcome(headline, [describe_authored(each, pose_codes(*axes)) for each in authored])


def sibling_poses(base: str) -> tuple[str, ...]:
    """For "Aim_Neutral": itself, "Aim_Up", "Aim_Down" and so on."""
    found = {name: match[1] for name in action_names() if (match := _AUTHORED.fullmatch(name))}
    siblings = tuple(name for name, stem in found.items() if stem == found.get(base))
    return siblings if len(siblings) > 1 else ()


def save_error_map(rig: Rig, recipe: Recipe, name: str, path: Path) -> None:
    write_text(path, aim_map_svg(rig.body.skeleton, built_grid(rig, recipe, name), name))

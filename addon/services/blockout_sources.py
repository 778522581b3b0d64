"""What Blockout builds an animation set on: its own clips, and the poses that hold its weapon."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from ...runtime.model.animation_set import DEFAULT_SET
from ...runtime.model.body import SIDES
from ...runtime.model.clip import Clip
from ...runtime.model.pose import Pose
from ...runtime.model.slots import GAITS, IDLES, OPPOSITES, SLOTS, move_slot
from ...runtime.sim.movement.settings import Movement
from ..bridge.actions.curves import motion_digest
from ..bridge.actions.names import find_action
from ..bridge.reading.clips import read_clip
from ..bridge.rig.rig import Rig
from ..offline.bake.clip import bake_clip
from ..offline.bake.names import weapon_of
from ..offline.blockout.generate import Sources, first_pose
from ..offline.blockout.mirror import twin_slot
from ..offline.recipe import Recipe
from ..offline.wording import prefixed
from ..version import VERSION
from .aim.base import Base, read_base
from .aim.choice import IDLE_OF, choose_aim_sets, sets_for_weapon
from .pack.speeds import played_movement


def aim_bases(rig: Rig, recipe: Recipe, set_name: str, filled: Mapping[str, str]) -> dict[str, Base]:
    """By stance, the base poses of the aim sets that this set aims with by hand. Empty if a weapon pose is chosen."""
    if recipe.blockout.weapon_pose:
        return {}

    @cache
    def base_of(name: str) -> Base:
        with prefixed(f'aim set "{name}":'):
            return read_base(rig, recipe.aim[name])

    if set_name != DEFAULT_SET:
        spare = sets_for_weapon(recipe, set_name)
    elif (weapon := weapon_of(filled.get(IDLE_OF["hip"], ""))) in ("", "unarmed"):
        spare = list(recipe.aim)
    else:  # an idle with a rifle is not given a pistol
        spare = sets_for_weapon(recipe, weapon) + sets_for_weapon(recipe, "")
    chosen = recipe.set_named(set_name)
    names = choose_aim_sets(recipe, chosen, filled, spare, lambda name: base_of(name).stance.ads)
    return {stance: base_of(name) for stance, name in names.items() if base_of(name).stance.side}


def gather_sources(
    rig: Rig, recipe: Recipe, clips: Mapping[str, Clip], filled: Mapping[str, str], bases: Mapping[str, Base]
) -> Sources:
    def pose_of(chosen: str, stance: str) -> Pose | None:
        if chosen:
            return _pose_of(rig, clips, chosen)
        base = bases.get(stance)
        return _pose_of(rig, clips, base.settings.action, round(base.time * rig.rate)) if base else None

    settings, hip = recipe.blockout, bases["hip"].stance if "hip" in bases else None
    return Sources(
        {slot: clips[name] for slot, name in filled.items()},
        pose_of(settings.weapon_pose, "hip"),
        pose_of(settings.ads_pose, "ads"),
        tuple(side for side in SIDES if hip.grip or side == hip.side) if hip and hip.has_muzzle else (),
    )


def movement_for(rig: Rig, recipe: Recipe, clips: Mapping[str, Clip], default_slots: Mapping[str, str]) -> Movement:
    """As Play will move once the set is full: only a gait whose forward cycle stays has its speed fitted to that."""
    played = played_movement(rig, recipe, default_slots, clips)
    kept = [gait for gait in GAITS if move_slot(gait, "Fwd", "cycle") in default_slots]
    speeds = {f"{gait.lower()}_speed": played.speed(gait) for gait in kept}
    return replace(recipe.movement.for_body(rig.body), **speeds)  # type: ignore[arg-type]


def basis_digests(
    rig: Rig, recipe: Recipe, movement: Movement, filled: Mapping[str, str], bases: Mapping[str, Base]
) -> dict[str, str]:
    """For each empty slot, a digest of what its clip is built on: settings, weapon poses and some of the set's clips.

    It is of keys, not of poses, whose last digits depend on which clips the rig had when it was opened.
    """

    @cache
    def state(name: str) -> object:
        return motion_digest(find_action(rig.object, name), rig.object), recipe.clips.get(name)

    settings = recipe.blockout
    poses = [(state(base.settings.action), base.settings.frame) for base in bases.values()]
    chosen = [state(name) for name in (settings.weapon_pose, settings.ads_pose) if name]
    asked = settings, recipe.movement, recipe.bake, recipe.rig
    shared = *asked, round(float(rig.rate), 4), rig.shape, VERSION, poses, chosen
    digests = {}
    for slot in (each for each in SLOTS if each not in filled):
        clips = [state(filled[each]) for each in _slots_under(slot) if each in filled]
        speed = round(float(movement.speed(SLOTS[slot].gait or "Jog")), 2)
        digests[slot] = hashlib.sha256(repr((shared, clips, speed)).encode()).hexdigest()[:20]
    return digests


def _slots_under(slot: str) -> list[str]:
    """Those whose clips Blockout may build this one's on: the idles, the cycles that it joins, and mirror images."""
    about, near = SLOTS[slot], [*IDLES.values(), slot]
    if about.gait and about.cardinal:
        sides = (about.cardinal, OPPOSITES[about.cardinal]) if about.kind == "pivot" else (about.cardinal,)
        near += [move_slot(about.gait, side, "cycle") for side in sides]
    return near + [twin for each in near if (twin := twin_slot(each))]


def _pose_of(rig: Rig, clips: Mapping[str, Clip], name: str, frame: int = 0) -> Pose:
    action = find_action(rig.object, name)
    # Where it was skipped as unreadable, reading it again raises the reason.
    clip = clips.get(action.name) or bake_clip(rig.body, read_clip(rig, action))
    return first_pose(rig.body, clip, min(frame, clip.frames - 1))

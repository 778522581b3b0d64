"""Poses a body on its gun as that now stands, and writes the poses and moves. An action that the user edited stays."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Literal

import bpy
import numpy as np

from ....runtime.errors import AimstrideError, did_you_mean
from ....runtime.maths import quaternions
from ....runtime.model.animation_set import DEFAULT_SET, STANCES
from ....runtime.model.body import SIDES
from ....runtime.model.clip import Clip
from ....runtime.model.pose import Pose
from ....runtime.posing.kinematics import to_model
from ...bridge.actions.names import free_name
from ...bridge.blend import action_names, get_action, show_frame
from ...bridge.guns import objects as guns
from ...bridge.held_weapon import key_weapons, set_held_in, show_weapon
from ...bridge.reading.clips import read_attachment
from ...bridge.reading.live_pose import switch_action
from ...bridge.reading.skin import skin_points
from ...bridge.rig.rig import Rig
from ...bridge.stored.blockout import generated, is_untouched, mark_generated
from ...bridge.stored.recipe import write_recipe
from ...bridge.writing.clips import ClipWriter
from ...offline.aiming.settings import AimSettings
from ...offline.bake.clip import bake_clip
from ...offline.guns.actions import MOVES, POSES, hold_poses
from ...offline.guns.gun import Gun
from ...offline.holds.build import Skin
from ...offline.holds.poses import pose_hold
from ...offline.recipe import Recipe
from ...offline.wording import counted, listed, prefixed
from ...offline.writing.files import digest_of
from ..aim.base import prefix_of
from ..aim.build import build_aim_sets
from ..aim.store import built_record, is_stale
from ..bake import store_bake
from ..outcome import Outcome
from ..weapon.edit import named_weapon
from ..work import Progress, Work

_FIRST_FRAME = 1


def pose_body(rig: Rig, recipe: Recipe, name: str, skin: Skin | None = None, keep_edits: bool = True) -> Work[Outcome]:
    """Stores `recipe`, with the hold's aim sets and animation set. `skin` saves reading that again."""
    if name not in recipe.holds:
        raise AimstrideError(f'the rig has no hold "{name}".{did_you_mean(name, recipe.holds) or " Give it a gun."}')
    settings = recipe.holds[name]
    if (top := guns.find_gun(rig, settings.gun)) is None:
        raise AimstrideError(f'the gun of the hold "{name}" is not in the scene. Give its model again (--gun).')
    yield Progress(1, 2, f"Posing the body with {name}")
    reload_time = named_weapon(rig.object, recipe, name, None).ammo.reload_time
    with prefixed(f'the gun "{top.name}"'):
        gun = guns.read_placed(top, settings.kind)
    eye = guns.placed_eye(rig.object)  # otherwise each hold aims with the eye on its own side
    hold = pose_hold(rig.body, gun, settings.hand, skin or standing_skin(rig), eye and read_attachment(rig, eye.name))

    guns.attach(rig, top, hold.mount)
    if eye is None and hold.eye is not None and (settings.set == DEFAULT_SET or guns.eye_of(rig.object) is None):
        guns.add_guessed_eye(rig, hold.eye)
    recipe, edited = store_hold(rig, recipe, name, gun, hold_poses(hold, reload_time, rig.rate), keep_edits)
    actions = recipe.holds[name].actions
    whole_arms = all(rig.body.humanoid.arm(side) for side in SIDES)
    recipe = with_aim_sets(recipe, name, guns.points_of(top)["muzzle"].name, "two" if whole_arms else "auto")
    write_recipe(rig.object, recipe)

    outcome = Outcome(f'Posed "{name}": {counted(len(actions) - len(edited), "action")}')
    outcome.warnings += [f'hold "{name}": {line}' for line in hold.warnings]
    outcome.notes += [f"Kept what you edited: {listed(edited)}. Discard Edits poses it again."] if edited else []
    built = [
        key for key, each in recipe.aim.items() if each.action in actions.values() and built_record(prefix_of(each))
    ]
    if stale := [key for key in built if is_stale(rig.object, recipe.aim[key])]:
        outcome.absorb((yield from build_aim_sets(rig, recipe, stale)))
    return outcome


def needs_posing(rig: Rig, recipe: Recipe, name: str) -> bool:
    """Whether its gun's points or its settings have changed since it was posed, or an action or the gun is gone."""
    hold = recipe.holds[name]
    gun, actions = guns.find_gun(rig, hold.gun), [get_action(each) for each in hold.actions.values()]
    if gun is None or guns.has_moved(gun) or not actions or not all(actions):
        return True
    current = "", _basis(rig, recipe, name)
    return any(generated(each).basis not in current and is_untouched(each, rig.object) for each in actions if each)


def _basis(rig: Rig, recipe: Recipe, name: str) -> str:
    """A digest of what a hold's actions are made from, beside its gun."""
    hold, reload_time = recipe.holds[name], 0.0
    with suppress(AimstrideError):  # whatever needs the weapon says what is wrong with it
        reload_time = named_weapon(rig.object, recipe, name, None).ammo.reload_time
    eye = (placed := guns.placed_eye(rig.object)) and tuple(placed.location)
    return digest_of(hold.kind, hold.hand, hold.set, eye, round(reload_time, 4), round(float(rig.rate), 4), rig.shape)


def show_hold(rig: Rig, recipe: Recipe, name: str, key: str = "hip") -> None:
    """Put the rig in one of the hold's actions, with its gun showing."""
    if action := get_action(recipe.holds[name].actions.get(key, "")):
        switch_action(rig.object, action)
        show_weapon(rig.object, recipe.holds[name].set)
        show_frame(rig.object, _FIRST_FRAME)


def standing_skin(rig: Rig) -> Skin | None:
    points, joints = skin_points(rig)
    points, joints = points[:, joints > 0], joints[joints > 0]
    if not joints.size:
        return None
    rest, standing = (to_model(rig.body.skeleton, pose) for pose in (rig.body.skeleton.rest, rig.body.standing))
    turns = quaternions.multiply(standing.rotations, quaternions.inverse(rest.rotations))[:, joints, 0]
    return Skin(
        standing.positions[:, joints, 0] + quaternions.rotate(turns, points - rest.positions[:, joints, 0]), joints
    )


def with_aim_sets(recipe: Recipe, name: str, muzzle: str, hands: Literal["auto", "two"]) -> Recipe:
    """An aim set on each of the hold's stances, which its animation set aims with. Other settings of those stay."""
    hold, aim = recipe.holds[name], dict(recipe.aim)
    own = recipe.set_named(hold.set)
    for stance in STANCES:
        action, key = hold.actions[stance], getattr(own, f"aim_{stance}")
        if key not in aim or (aim[key].action != action and aim[key].muzzle != muzzle):
            # An entry of this name with no action is a recipe's settings for it.
            key = free_name(f"{name}_{stance}", [each for each in aim if aim[each].action not in ("", action)])
            given = aim.get(key, AimSettings())
            held = hands if given.hands == "auto" else given.hands
            aim[key] = replace(given, action=action, stance="ads" if stance == "ads" else "hip", hands=held)
        prefix = prefix_of(aim[key]) if aim[key].action != action else aim[key].prefix  # its poses keep their names
        aim[key] = replace(aim[key], action=action, muzzle=muzzle, prefix=prefix)
        own = replace(own, **{f"aim_{stance}": key})
    return replace(recipe, aim=aim, sets=recipe.sets | {hold.set: own})


def store_hold(
    rig: Rig, recipe: Recipe, name: str, gun: Gun, poses: Mapping[str, Pose], keep_edits: bool = True
) -> tuple[Recipe, list[str]]:
    """Gives the gun its empties and writes the `poses`, by their names' endings.

    Returns the recipe that lists those actions, and the ones that were left as the user has them.
    """
    hold, actions, edited = recipe.holds[name], {}, []
    top = guns.find_gun(rig, hold.gun)
    basis = _basis(rig, recipe, name)
    set_held_in(top, hold.set)
    guns.add_points(top, name, gun)
    guns.mark_posed(top)
    with ClipWriter(rig) as writer:
        for key, ending in (POSES | MOVES).items():
            action: bpy.types.Action | None = get_action(hold.actions.get(key, ""))
            if action is not None and keep_edits and not is_untouched(action, rig.object):
                edited.append(action.name)
            else:
                title = action.name if action else free_name(f"Hold_{name}_{ending}", action_names())
                clip = bake_clip(rig.body, Clip(title, poses[ending].astype(np.float32), rig.rate), recipe.bake)
                action = writer.write(clip, _FIRST_FRAME)
                key_weapons(rig.object, action, [hold.set], _FIRST_FRAME)
                store_bake(rig, recipe, action, clip)
                mark_generated(action, rig.object, hold.set, ending, basis)
            actions[key] = action.name
    return replace(recipe, holds=recipe.holds | {name: replace(hold, actions=actions)}), edited

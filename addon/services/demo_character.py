"""Adds the mannequin, with enough clips and settings to try everything on."""

from dataclasses import replace

import bpy

from ...runtime.formats.weapon import load_weapon
from ...runtime.model.animation_set import DEFAULT_SET
from ...runtime.model.slots import IDLES
from ..bridge.actions.curves import assign
from ..bridge.blend import show_frame
from ..bridge.held_weapon import HELD_IN
from ..bridge.mannequin import Mannequin, create_mannequin
from ..bridge.rig.rig import Rig, open_rig
from ..bridge.stored.recipe import write_recipe
from ..bridge.writing.clips import ClipWriter
from ..offline.aiming.settings import AimSettings
from ..offline.guns.settings import HoldSettings
from ..offline.mannequin.clips import mannequin_clips, mannequin_poses
from ..offline.mannequin.guns import mannequin_gun
from ..offline.mannequin.holds import Held
from ..offline.mannequin.skeleton import GunName
from ..offline.recipe import Recipe
from ..offline.set_settings import SetSettings
from .blockout import add_clip
from .hold.pose import store_hold

HIP_IDLE, ADS_IDLE = IDLES["Jog"], IDLES["Walk"]
# The pistol and unarmed sets take their legs from the rifle's, which is the default set.
_SLOTS: dict[Held, tuple[str, ...]] = {
    "rifle": (*IDLES.values(), "Jog_Fwd_Start", "Jog_Fwd", "Jog_Fwd_Stop"),
    "pistol": tuple(IDLES.values()),
    "unarmed": tuple(IDLES.values()),
}


def add_demo_character() -> bpy.types.Object:
    """Its clips are baked, and its aim sets are declared but not yet built."""
    mannequin, recipe = create_mannequin(), Recipe()
    rig = open_rig(mannequin.armature, recipe.rig)
    with ClipWriter(rig) as writer:
        actions = {
            hold: {
                slot: add_clip(rig, recipe, clip, writer)
                for slot, clip in mannequin_clips(hold, slots, rig.rate, rig.body).items()
            }
            for hold, slots in _SLOTS.items()
        }
    recipe = _with_sets(recipe, mannequin, actions)
    for gun in mannequin.guns:
        recipe = _with_hold(rig, recipe, mannequin, gun)
    write_recipe(mannequin.armature, recipe)
    assign(mannequin.armature, actions["rifle"][HIP_IDLE])
    show_frame(mannequin.armature)
    return mannequin.armature


def _with_hold(rig: Rig, recipe: Recipe, mannequin: Mannequin, name: GunName) -> Recipe:
    gun, top = mannequin_gun(name), mannequin.guns[name]
    hold = HoldSettings(top.name, gun.kind, weapon=name, set=top[HELD_IN])
    poses = mannequin_poses(name, load_weapon(name).ammo.reload_time, rig.rate, rig.body)
    return store_hold(rig, replace(recipe, holds=recipe.holds | {name: hold}), name, gun, poses)[0]


def _with_sets(recipe: Recipe, mannequin: Mannequin, actions: dict[Held, dict[str, bpy.types.Action]]) -> Recipe:
    aim, sets = {}, {}
    for hold, own in actions.items():
        # Beside another mannequin's clips, these are numbered and would not be chosen.
        chosen = SetSettings(
            slots={slot: action.name for slot, action in own.items() if not action.name.endswith(slot)}
        )
        if hold != "unarmed":
            muzzle = mannequin.muzzles[hold].name
            aim[f"{hold}_hip"] = AimSettings(action=own[HIP_IDLE].name, muzzle=muzzle, stance="hip")
            aim[f"{hold}_ads"] = AimSettings(action=own[ADS_IDLE].name, muzzle=muzzle, stance="ads")
            chosen = replace(chosen, aim_hip=f"{hold}_hip", aim_ads=f"{hold}_ads")
        sets[DEFAULT_SET if hold == "rifle" else hold] = chosen
    return replace(recipe, aim=aim, sets=sets)

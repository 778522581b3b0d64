"""Packs of the mannequin, made once for all tests."""

from functools import cache

from aimstride.runtime import AnimationSet, Pack, load_weapon
from aimstride.runtime.aiming.settings import AimSettings
from aimstride.runtime.aiming.solve import solve_grid
from aimstride.runtime.blockout.holds import hold_pose
from aimstride.runtime.blockout.mannequin import mannequin_body, mannequin_muzzle
from aimstride.runtime.blockout.mannequin_clips import mannequin_clips

IDLES = ("Idle_Hipfire", "Idle_ADS", "Crouch_Idle")


@cache
def _parts():
    body = mannequin_body()
    slots = {"default": mannequin_clips("rifle")} | {
        hold: mannequin_clips(hold, IDLES) for hold in ("pistol", "unarmed")
    }
    grids = {
        name: solve_grid(body, hold_pose(hold, ads), AimSettings(), mannequin_muzzle(hold))
        for name, hold, ads in (("rifle", "rifle", False), ("rifle ads", "rifle", True), ("pistol", "pistol", False))
    }
    return body, slots, grids


@cache
def mannequin_pack(only=None):
    """Rifle, pistol and unarmed sets. `only` names the slots that the default set keeps."""
    body, slots, grids = _parts()
    names = {name: {slot: clip.name for slot, clip in clips.items()} for name, clips in slots.items()}
    kept = {slot: name for slot, name in names["default"].items() if only is None or slot in only}
    sets = {
        "default": AnimationSet(kept, {"hip": "rifle", "ads": "rifle ads"}),
        "pistol": AnimationSet(names["pistol"], {"hip": "pistol"}, "default"),
        "unarmed": AnimationSet(names["unarmed"], {}, "default"),
    }
    clips = {clip.name: clip for each in slots.values() for clip in each.values()}
    return Pack(body, clips, sets, grids, {name: load_weapon(name) for name in ("rifle", "pistol")})

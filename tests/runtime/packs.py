"""Packs of the mannequin, made once for all tests."""

from functools import cache

import numpy as np

from aimstride.addon.offline.aiming.settings import AimSettings
from aimstride.addon.offline.aiming.solve import solve_grid
from aimstride.addon.offline.mannequin.clips import mannequin_clips
from aimstride.addon.offline.mannequin.skeleton import mannequin_body
from aimstride.runtime import AnimationSet, Inputs, Pack, load_weapon
from tests.mannequin import mannequin_muzzle

IDLES = ("Idle_Hipfire", "Idle_ADS", "Crouch_Idle")


@cache
def _parts():
    body = mannequin_body()
    slots = {"default": mannequin_clips("rifle")} | {
        hold: mannequin_clips(hold, IDLES) for hold in ("pistol", "unarmed")
    }
    bases = {"rifle": ("default", 0, "rifle"), "rifle ads": ("default", 1, "rifle"), "pistol": ("pistol", 0, "pistol")}
    grids = {
        name: solve_grid(
            body, slots[owner][IDLES[idle]].pose.take(0), AimSettings(hands="two"), mannequin_muzzle(weapon)
        )
        for name, (owner, idle, weapon) in bases.items()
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


def random_inputs(count, seed):
    """Endless ticks of restless players: a new key about twice a second, with looks, stances, jumps and shots."""
    random = np.random.default_rng(seed)
    keys = np.array([(0, 0)] * 3 + [(0, 1)] * 2 + [(0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-0.3, -0.3)]).T
    # The chance a tick that ADS, crouch, jump and fire are pressed, and that they are let go.
    presses, releases = np.array([[[1 / 300], [1 / 300], [1 / 300], [1 / 120]], [[1 / 60], [1 / 60], [0.3], [1 / 40]]])
    key, weapon = np.zeros((2, count), int)
    yaw, pitch, look = np.zeros((3, count))
    buttons = np.zeros((4, count), bool)
    while True:
        key = np.where(random.random(count) < 1 / 35, random.integers(0, keys.shape[1], count), key)
        weapon = np.where(random.random(count) < 1 / 400, random.integers(-1, 2, count), weapon)
        look = np.where(
            random.random(count) < 1 / 40, random.normal(0, 1.5, count) * (random.random(count) < 0.5), look
        )
        yaw, pitch = yaw + look, np.clip(pitch + random.normal(0, 0.5, count), -60, 60)
        buttons = buttons ^ (random.random((4, count)) < np.where(buttons, releases, presses))
        ads, crouch, jump, fire = buttons
        yield Inputs(keys[:, key], yaw, pitch, fire, ads, crouch=crouch, jump=jump, weapon=weapon)

"""What a game reads from the weapons between steps. Only characters with recoil still running cost anything."""

from dataclasses import dataclass

import numpy as np

from ..maths.arrays import Bools, Floats, Ints, Number, picked, smoothstep, which
from .arsenal import Arsenal
from .recoil_path import BULLET, CAMERA, INSTANT, offsets_at, shake_at
from .spread import spread_at
from .state import WeaponState


@dataclass(frozen=True, slots=True, eq=False)
class WeaponView:
    """Angles are `(3, N)`: yaw, pitch, roll. The rest is `(N,)`."""

    control: Floats  # the camera's path
    stability: Floats  # the camera's shake
    bullet: Floats  # on top of the camera
    spread: Floats  # of a shot fired now
    rounds: Ints
    reloading: Bools


def camera_offset(state: WeaponState, arsenal: Arsenal) -> Floats:
    """`(3, N)`: the yaw, pitch and roll to add to the player's aim."""
    camera = np.zeros((3, len(state.weapon)))
    who = which(recoiling(state))
    if len(who):
        now = np.full(len(who), picked(state.time, who))
        camera[:, who] = offsets_at(state, arsenal, who, now)[CAMERA] + shake_at(state, arsenal, who, now)
    return camera


def recoiling(state: WeaponState) -> Bools:
    return state.firing | (state.carry_end - state.time > INSTANT)


def weapon_kick(state: WeaponState, arsenal: Arsenal) -> Floats:
    """`(4, N)`, for `apply_kick`: metres back, metres up, degrees of pitch, and metres back at the shoulders."""
    kick = np.zeros((4, len(state.weapon)))
    who = which(state.last_shot > state.time - arsenal.kick_times.sum(axis=0).max())
    if len(who):
        kick[:, who] = kick_at(state, arsenal, who, np.full(len(who), picked(state.time, who)))
    return kick


def kick_at(state: WeaponState, arsenal: Arsenal, who: Ints, time: Floats) -> Floats:
    """Each shot eases from wherever the last one left the weapon, so rapid fire cannot pile up."""
    weapon, since = state.kick_weapon[who], time - state.last_shot[who]
    rise_time, settle_time = np.maximum(arsenal.kick_times.take(weapon, axis=1), INSTANT)
    back, up, pitch, shoulders = arsenal.kick.take(weapon, axis=1)
    peak = np.array([back, up, pitch, shoulders * back])
    still_to_rise = (1 - np.minimum(since / rise_time, 1.0)) ** 2
    risen = peak * state.shot_gain[who] * (1 - still_to_rise) + state.kick_from.take(who, axis=1) * still_to_rise
    return risen * (1 - smoothstep((since - rise_time) / settle_time))


def view_weapons(state: WeaponState, arsenal: Arsenal, pace: Number = 0.0) -> WeaponView:
    """Everything for a crosshair, an ammunition counter or a progress event."""
    who = np.arange(len(state.weapon))
    now = np.full(len(who), state.time)
    offsets = offsets_at(state, arsenal, who, now)
    return WeaponView(
        control=offsets[CAMERA],
        stability=shake_at(state, arsenal, who, now),
        bullet=offsets[BULLET],
        spread=spread_at(state, arsenal, who, now, pace)[0],
        rounds=state.rounds[state.weapon, who],
        reloading=np.isfinite(state.reload_end),
    )

"""How far a bullet may stray, and where it does."""

import numpy as np

from ..maths.angles import wrap
from ..maths.arrays import Floats, Ints, Number, clamp, smoothstep
from ..maths.random import uniform
from .arsenal import ADS, Arsenal
from .recoil_path import INSTANT, ROLL, heat_at
from .state import WeaponState

MAX_SPREAD = 89.0  # multipliers can pile up, but no bullet leaves backward


def sights_at(state: WeaponState, arsenal: Arsenal, who: Ints, time: Floats) -> Floats:
    """How far the sights are raised: from 0 at the hip to 1, at a steady rate."""
    seconds = arsenal.ads_time[state.weapon[who]]
    left = clamp((state.sights_end[who] - time) / np.maximum(seconds, INSTANT), 0.0, 1.0) * (seconds > 0)
    return np.where(state.stance[who] & ADS, 1 - left, left)


def spread_at(state: WeaponState, arsenal: Arsenal, who: Ints, time: Floats, pace: Number) -> tuple[Floats, Floats]:
    """The spread, and the stance's multiplier in it."""
    weapon, sighted = state.weapon[who], smoothstep(sights_at(state, arsenal, who, time))
    hip, ads = state.stance[who] & ~ADS, state.stance[who] | ADS
    scale, added = (
        table[hip, weapon] * (1 - sighted) + table[ads, weapon] * sighted
        for table in (arsenal.spread_scale, arsenal.added_spread)
    )
    base, firing, moving = arsenal.spreads.take(weapon, axis=1)
    spread = base + firing * heat_at(state, arsenal, who, time) / arsenal.recovery_time[weapon] + moving * pace
    return np.minimum(spread * scale + added, MAX_SPREAD), scale


def scatter(
    state: WeaponState, arsenal: Arsenal, who: Ints, pellet: Ints, view: Floats, spread: Floats, scale: Floats
) -> Floats:
    """`(2, M)`: the yaw and pitch of pellets fired along `view` (yaw, pitch, roll). A fixed pattern strays as one."""
    weapon = state.weapon[who]
    fixed = arsenal.fixed_pellets[weapon]
    purpose = np.where(fixed | (pellet == 0), 0, 2 + 2 * pellet)
    first, second = uniform(state.keys[who], state.shots[who], np.array([purpose, purpose + 1]))
    limit = np.radians(spread)
    out, around = limit * np.sqrt(first), 2 * np.pi * second
    disc = np.cos(out), np.sin(out) * np.cos(around), np.sin(out) * np.sin(around)
    angles = _seen_from(view, np.where(arsenal.cone[weapon], disc, _toward(limit * (2 * first - 1), limit * second)))
    if fixed.any():
        place = clamp(arsenal.pellet_pattern[:, pellet, weapon] * scale, -MAX_SPREAD, MAX_SPREAD)
        angles = np.where(fixed, _seen_from(np.vstack([angles, view[ROLL]]), _toward(*np.radians(place))), angles)
    return angles


def _toward(across: Floats, rise: Floats) -> Floats:
    return np.array([np.cos(across) * np.cos(rise), np.sin(across) * np.cos(rise), np.sin(rise)])


def _seen_from(view: Floats, way: Floats) -> Floats:
    """The yaw and pitch of `way` (ahead, right, up) in the view's frame. Added angles would flatten overhead."""
    (ahead, right, up), (pitch, roll) = way, np.radians(view[1:])  # a positive roll lowers the right side
    right, up = right * np.cos(roll) + up * np.sin(roll), up * np.cos(roll) - right * np.sin(roll)
    ahead, up = ahead * np.cos(pitch) - up * np.sin(pitch), up * np.cos(pitch) + ahead * np.sin(pitch)
    yaw = wrap(view[0] + np.degrees(np.arctan2(right, ahead)))
    return np.array([yaw, np.degrees(np.arctan2(up, np.hypot(right, ahead)))])

"""Weapons as arrays, so that a crowd that holds many kinds is still stepped at once."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import AimstrideError, did_you_mean
from ..maths.arrays import Floats, Ints
from .settings import Curve, StanceFactors, Weapon

UNARMED = -1
ADS, CROUCH, AIR = 1, 2, 4  # a stance is the sum of those that apply
ENDLESS = 2**62  # spare rounds that never run out
SLOW_INTERVAL = 0.25  # seconds between shots, past which a weapon's kick can be over before it is ready


class Arsenal:
    """Arrays have a column for each weapon, and a last one for empty hands, which is where UNARMED points."""

    def __init__(self, weapons: Sequence[Weapon]) -> None:
        self.weapons = tuple(weapons)
        self._held = held = (*weapons, Weapon())
        self.interval = 1 / self._column("fire.rate")  # seconds between shots
        self.automatic = self._column("fire.mode") == "automatic"
        self.shots_a_pull = self._column(_shots_a_pull)  # 2**62 is endless, as it is in `reserve`
        self.pause = np.where(self._column("fire.mode") == "burst", self._column("fire.burst_pause"), 0.0)
        self.pellets = self._column("fire.pellets")
        self.reach = self._column("fire.reach")
        self.equip_time = self._column("fire.equip_time")

        self.magazine = np.array([*(weapon.ammo.magazine for weapon in weapons), 0])
        self.reserve = self._column(lambda w: ENDLESS if w.ammo.reserve is None else w.ammo.reserve)
        self.infinite = self._column("ammo.infinite")
        self.reload_time = self._column("ammo.reload_time")
        self.by_round = self._column("ammo.by_round")
        self.auto_reload = self._column("ammo.auto_reload")

        paths = [path_keys(weapon) for weapon in held]
        self.path = KeyTable(paths)  # keys: time, then yaw, pitch and roll of the camera and of the bullet
        self.stability = KeyTable([curve_rows(weapon.recoil.stability) for weapon in held])  # keys: time, 3 angles
        # The times between segments.
        self.cuts = KeyTable([_cuts(weapon, path[-1, 0]) for weapon, path in zip(held, paths, strict=True)])
        self.duration = np.array([path[-1, 0] for path in paths])  # of `path`
        # Seconds from the last shot to the recovery.
        self.follow_through = np.array([_follow_through(*each) for each in zip(held, self.duration, strict=True)])
        self.recovery_time = self._column("recoil.recovery_time")
        design = self._column("recoil.design")
        self.sways, self.loops = design == "sway", (design == "loop") | (design == "segments")
        self.loop_from = self._column("recoil.loop_from")
        self.speeds = np.where(design == "segments", self._column("recoil.slowest", "recoil.fastest"), 1.0)  # segments

        self.sway_speed = self._column("sway.speed")
        self.sway_times = self._column("sway.shortest_hold", "sway.longest_hold")  # least and most seconds at a side
        self.sway_yaws = np.array([_sway_yaws(weapon) for weapon in held]).T  # camera and bullet, on the first side

        self.cone = self._column("spread.shape") == "cone"
        self.spreads = self._column("spread.base", "spread.firing", "spread.moving")  # base, firing and moving
        self.fixed_pellets = self._column(lambda weapon: bool(weapon.spread.pellet_pattern))
        self.pellet_pattern = np.zeros((2, self.pellets.max(), len(held)))  # yaw and pitch, by pellet
        for number in np.flatnonzero(self.fixed_pellets):
            self.pellet_pattern[:, : self.pellets[number], number] = np.transpose(held[number].spread.pellet_pattern)
        self.ads_time, self.ads_rate = self._column("ads.time", "ads.rate")
        self.move_scale = self._column(lambda weapon: (weapon.speed, weapon.speed * weapon.ads.speed))  # hip and ADS
        stances = np.array([[_stance(weapon, code) for code in range(8)] for weapon in held])
        self.spread_scale, self.recoil_scale, self.added_spread = stances.T  # by ADS 1 + crouch 2 + air 4
        self.kick = self._column("kick.back", "kick.up", "kick.pitch", "kick.shoulders")  # back, up, pitch, shoulders
        self.kick_times = self._column("kick.rise_time", "kick.settle_time")  # rise and settle

    def index(self, name: str) -> int:
        names = [weapon.name for weapon in self.weapons]
        if name not in names:
            hint = did_you_mean(name, names) or f" The weapons are: {', '.join(names) or 'none'}."
            raise AimstrideError(f'there is no weapon "{name}".{hint}')
        return names.index(name)

    def _column(self, first: str | Callable[[Weapon], object], *more: str) -> NDArray[Any]:
        read = attrgetter(first, *more) if isinstance(first, str) else first
        return np.array([read(weapon) for weapon in self._held]).T


class KeyTable:
    """A curve for each weapon, laid end to end so that one search serves a mixed crowd."""

    def __init__(self, curves: Sequence[Floats]) -> None:
        """Each curve is rows of a time and its values, starting at time 0."""
        self.curves = tuple(curves)
        lengths = np.array([curve[-1, 0] + 1.0 for curve in curves])
        self._ends = lengths - 1.0
        self._starts = np.cumsum(lengths) - lengths
        self._shifted = np.concatenate([curve[:, 0] + start for curve, start in zip(curves, self._starts, strict=True)])
        self._times = np.concatenate([curve[:, 0] for curve in curves])
        self._values = np.concatenate([curve[:, 1:] for curve in curves]).T.copy()
        self._slopes = np.concatenate([_slopes(curve) for curve in curves]).T.copy()

    def at(self, weapon: Ints, time: Floats) -> Floats:
        """`(channels, N)`. A curve keeps its last value."""
        key = self._key(weapon, time)
        return self._values.take(key, axis=1) + self._slopes.take(key, axis=1) * (time - self._times[key])

    def next_time(self, weapon: Ints, time: Floats) -> Floats:
        """Of the first key after `time`, which must be before the curve's end."""
        following = np.minimum(self._key(weapon, time) + 1, len(self._times) - 1)
        return np.where(self._times[following] > time, self._times[following], self._ends[weapon])

    def _key(self, weapon: Ints, time: Floats) -> Ints:
        return self._shifted.searchsorted(np.minimum(time, self._ends[weapon]) + self._starts[weapon], "right") - 1


def path_keys(weapon: Weapon) -> Floats:
    """The camera and bullet curves on shared times: rows of time, then yaw, pitch and roll of each."""
    recoil = weapon.recoil
    if recoil.design == "pattern":
        angles = np.pad(np.array(recoil.pattern, float), ((0, 0), (0, 1)))
        times = np.arange(len(angles)) / weapon.fire.rate
        return np.column_stack([times, angles * recoil.camera_share, angles * (1 - recoil.camera_share)])
    curves = curve_rows(recoil.camera), curve_rows(recoil.bullet)
    times = np.union1d(curves[0][:, 0], curves[1][:, 0])
    return np.column_stack([times, *(np.interp(times, rows[:, 0], each) for rows in curves for each in rows.T[1:])])


def curve_rows(curve: Curve) -> Floats:
    """`(keys, 4)`. An empty curve gets one key, at zero."""
    return np.array(curve or [(0, 0, 0, 0)], float)


def _shots_a_pull(weapon: Weapon) -> int:
    return {"burst": weapon.fire.burst, "single": 1}.get(weapon.fire.mode, ENDLESS)


def _follow_through(weapon: Weapon, duration: float) -> float:
    """Seconds from a spray's last shot to its recovery: the interval, or until a slow weapon's kick has peaked."""
    interval, shake = 1 / weapon.fire.rate, curve_rows(weapon.recoil.stability)
    peak = shake[np.linalg.norm(shake[:, 1:], axis=1).argmax(), 0] * interval
    return interval if interval <= SLOW_INTERVAL else float(min(interval, max(duration, peak)))


def _slopes(curve: Floats) -> Floats:
    change = np.diff(curve, axis=0)
    return np.pad(change[:, 1:] / np.maximum(change[:, :1], 1e-12), ((0, 1), (0, 0)))


def _cuts(weapon: Weapon, duration: float) -> Floats:
    inner = weapon.recoil.segments if weapon.recoil.design == "segments" else ()
    return np.unique([0.0, *inner, duration])[:, None]


def _sway_yaws(weapon: Weapon) -> tuple[float, float]:
    """The sway starts on the side where the climb went furthest."""
    camera, bullet = (
        max(curve_rows(curve)[::-1, 1], key=abs) for curve in (weapon.recoil.camera, weapon.recoil.bullet)
    )
    side = -1.0 if (camera or bullet) < 0 else 1.0
    sway = weapon.sway
    return (
        side * (abs(camera) if sway.camera_yaw is None else sway.camera_yaw),
        side * (abs(bullet) if sway.bullet_yaw is None else sway.bullet_yaw),
    )


def _stance(weapon: Weapon, code: int) -> tuple[float, float, float]:
    options = ((ADS, weapon.ads), (CROUCH, weapon.crouch), (AIR, weapon.air))
    applied = [StanceFactors(), *(stance for bit, stance in options if code & bit)]
    spread, recoil, added = np.array([(each.spread, each.recoil, each.added_spread) for each in applied]).T
    return spread.prod(), recoil.prod(), added.sum()

"""A firing range: one spray under set conditions, where its shots hit a wall, and how well such sprays group."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from heapq import merge
from itertools import count

import numpy as np

from ....runtime.errors import AimstrideError
from ....runtime.limits import MAX_FRAMES
from ....runtime.maths.arrays import Floats
from ....runtime.maths.random import stream_keys
from ....runtime.settings import Settings, setting
from ....runtime.weapons.arsenal import ADS, Arsenal
from ....runtime.weapons.events import Shots, WeaponEvents
from ....runtime.weapons.recoil_path import INSTANT
from ....runtime.weapons.settings import MAX_SECONDS, Weapon
from ....runtime.weapons.state import WeaponInputs, WeaponState, new_weapon_state
from ....runtime.weapons.step import step_weapon
from ....runtime.weapons.view import camera_offset, recoiling, weapon_kick

DISTANCES = (10.0, 25.0, 50.0)
HEAD_DIAMETER = 0.22
TORSO_SIZE = (0.45, 0.6)
_CLOUD_SHOTS = 12_000  # over all seeds
_MOST_RAYS = 240_000  # in one spray


@dataclass(frozen=True)
class Drill(Settings):
    hold: float = setting(2.0, "How long the trigger is held", unit="s", above=0.0, maximum=MAX_SECONDS)
    seed: int = setting(1, "Picks the spread and the sway; the same seed gives the same bullets")
    tap: bool = setting(False, "Pull a single-shot or burst weapon again whenever it is ready")
    ads: bool = setting(False, "Aim down sights")
    crouch: bool = setting(False, "Crouch")
    air: bool = setting(False, "Be in the air")
    pace: float = setting(0.0, "Speed, as a share of top speed", minimum=0.0, maximum=10.0)


@dataclass(frozen=True, slots=True, eq=False)
class Spray:
    """Frame by frame, until the trigger is released and all is at rest."""

    weapon: Weapon
    drill: Drill
    shots: Shots
    times: Floats  # (F,)
    camera: Floats  # (3, F): yaw, pitch, roll
    kick: Floats  # (4, F), as apply_kick takes it
    firing: Floats  # (F,), 1 or 0


@dataclass(frozen=True, slots=True)
class Score:
    """Over many seeds. The controlled chances are for a player who pulls against the average path."""

    distance: float
    group: float  # metres between a spray's two farthest hits, on average
    head: float  # the chance that a shot hits, aiming at the middle
    torso: float
    controlled_head: float
    controlled_torso: float


def fire_spray(weapon: Weapon, drill: Drill, rate: float = 60.0) -> Spray:
    if not 0 < rate * (drill.hold + _aftermath(weapon)) <= MAX_FRAMES:
        raise AimstrideError(
            f"{drill.hold:g} s at {rate:g} Hz is over {MAX_FRAMES} frames. Lower the hold or the rate."
        )
    if (drill.hold * rate_of(weapon, drill)) * weapon.fire.pellets > _MOST_RAYS:
        raise AimstrideError(f"{drill.hold:g} s of {weapon.name} is over {_MOST_RAYS} pellets. Lower the hold.")
    arsenal = Arsenal([weapon])
    events, frames = [], []
    for state, happened in _play(arsenal, drill, [drill.seed], (frame / rate for frame in count())):
        events.append(happened)
        kick = weapon_kick(state, arsenal)[:, 0]
        frames.append((state.time, camera_offset(state, arsenal)[:, 0], kick, state.firing[0]))
        if state.time > drill.hold - INSTANT and state.time > 0 and not (recoiling(state)[0] or kick.any()):
            break
    times, camera, kicks, firing = (np.array(column, float).T for column in zip(*frames, strict=True))
    return Spray(weapon, drill, WeaponEvents.joined(events).shots, times, camera, kicks, firing)


def fire_cloud(weapon: Weapon, drill: Drill, seeds: Sequence[int] | None = None) -> Floats:
    """`(2, seeds, shots)`: the yaw and pitch of the same spray with seeds 1, 2, 3… Each pellet counts as a shot."""
    if seeds is None:
        rays = (drill.hold * rate_of(weapon, drill) + 1) * weapon.fire.pellets
        seeds = range(1, 1 + min(400, max(4, int(_CLOUD_SHOTS / rays))))
    _, events = next(_play(Arsenal([weapon]), drill, seeds, iter([drill.hold + _aftermath(weapon)])))
    shots = events.shots  # every seed fires at the same times
    order = np.argsort(shots.character, kind="stable")
    return np.array([shots.yaw, shots.pitch])[:, order].reshape(2, len(seeds), -1)


def rate_of(weapon: Weapon, drill: Drill) -> float:
    return weapon.fire.rate * (weapon.ads.rate if drill.ads else 1.0)


def score_cloud(cloud: Floats, distance: float, reach: float = math.inf, pellets: int = 1) -> Score:
    points = wall_points(cloud[0], cloud[1], distance)
    turns = np.radians(np.arange(180))
    widths = [np.ptp(points[0] * np.cos(turn) + points[1] * np.sin(turn), axis=1) for turn in turns]
    by_shot = cloud.reshape(*cloud.shape[:2], -1, pellets)
    steadied = by_shot - by_shot.mean(axis=(1, 3), keepdims=True)
    chances = [*_chances(points), *_chances(wall_points(steadied[0], steadied[1], distance))]
    return Score(distance, float(np.max(widths, axis=0).mean()), *(each * (distance <= reach) for each in chances))


def score_distances(cloud: Floats, weapon: Weapon) -> list[Score]:
    return [score_cloud(cloud, distance, weapon.fire.reach, weapon.fire.pellets) for distance in DISTANCES]


def _chances(points: Floats) -> tuple[float, float]:
    right, up = abs(points)
    torso = (right <= TORSO_SIZE[0] / 2) & (up <= TORSO_SIZE[1] / 2)
    return float((np.hypot(right, up) <= HEAD_DIAMETER / 2).mean()), float(torso.mean())


def _aftermath(weapon: Weapon) -> float:
    """The longest that anything goes on after the trigger is released."""
    burst = weapon.fire.burst if weapon.fire.mode == "burst" else 1
    firing = burst / (weapon.fire.rate * min(weapon.ads.rate, 1.0))
    return firing + weapon.recoil.recovery_time + weapon.kick.rise_time + weapon.kick.settle_time


def _trigger(weapon: Weapon, drill: Drill) -> list[tuple[float, bool]]:
    """When it is pulled and released."""
    fire, hold = weapon.fire, max(drill.hold, 10 * INSTANT)
    if fire.mode == "automatic" or not drill.tap:
        return [(0.0, True), (hold, False)]
    rate = rate_of(weapon, drill)
    period = fire.burst / rate + fire.burst_pause if fire.mode == "burst" else 1 / rate
    pulls = [index * period for index in range(math.ceil((hold - 2 * INSTANT) / period))]
    return [move for pull in pulls for move in ((pull, True), (min(pull + period / 2, hold), False))]


def _play(
    arsenal: Arsenal, drill: Drill, seeds: Sequence[int], frames: Iterator[float]
) -> Iterator[tuple[WeaponState, WeaponEvents]]:
    """One shooter for each seed, at each of the frames' times."""
    keys = np.concatenate([stream_keys(seed, np.zeros(1, int)) for seed in seeds])
    state = new_weapon_state(arsenal, len(seeds))
    state = replace(state, keys=keys, weapon=state.weapon * 0, stance=state.stance + ADS * drill.ads)  # drawn and aimed
    inputs = WeaponInputs(ads=drill.ads, crouch=drill.crouch, air=drill.air, pace=drill.pace)
    events = []
    moments = merge(_trigger(arsenal.weapons[0], drill), ((time, None) for time in frames), key=lambda each: each[0])
    for time, fire in moments:
        state, happened = step_weapon(state, arsenal, inputs, time)
        events.append(happened)
        if fire is None:
            yield state, WeaponEvents.joined(events)
            events = []
        else:
            inputs = replace(inputs, fire=fire)


def wall_points(yaw: Floats, pitch: Floats, distance: float) -> Floats:
    """`(2, ...)`: metres right of and above the point of aim, on a wall straight ahead."""
    yaw, pitch = np.radians(np.clip([yaw, pitch], -89.0, 89.0))
    return distance * np.array([np.tan(yaw), np.tan(pitch) / np.cos(yaw)])


def wall_angles(right: Floats, up: Floats, distance: float) -> Floats:
    """`(2, ...)`: the yaw and pitch that hit these points of that wall."""
    return np.degrees([np.arctan2(right, distance), np.arctan2(up, np.hypot(right, distance))])

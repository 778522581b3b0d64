"""Handling a weapon: when its reload, unequip, equip and shot play, and how it lags behind a fast look.

It follows the weapon's state and never changes it, so no bullet depends on it.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..maths.arrays import Floats, Ints, Number, anyone, clamp, smoothstep, which
from ..maths.damping import settled, spring
from ..weapons.arsenal import ADS, Arsenal
from ..weapons.state import WeaponState
from .clip_table import NO_CLIP
from .inertialization import Inertia
from .techniques import PlaySettings

RELOAD, UNEQUIP, EQUIP, FIRE = range(4)  # as in `WEAPON_MOVES`
PAST_MOVES = 3  # that can show at once
MOVE_BLEND, SHOT_BLEND = 0.15, 0.06  # seconds
LONGEST_UNEQUIP, LONGEST_EQUIP = 0.2, 0.4  # seconds, on a weapon that may fire as soon as it is drawn
FAST_LOOK = 200.0  # degrees a second: a weapon keeps up with a slower one
LAG_SHARE, LAG_SPRING = 0.15, 24.0  # of the faster part of a look that it misses; radians a second
SIGHTED_LAG = 0.3  # the share of the most lag that ADS allows


@dataclass(frozen=True, slots=True, eq=False)
class MoveTable:
    clips: Ints  # (sets + 1, 4): the reload, unequip, equip and shot among the compiled pack's `moves`, or NO_CLIP
    seconds: Floats  # each clip's length, and last a 0 for NO_CLIP


@dataclass(frozen=True, slots=True, eq=False)
class Handling:
    """Clips are numbered as the compiled pack's `moves`."""

    move: Ints  # the reload, unequip or equip that is playing, or NO_CLIP
    start: Floats
    seconds: Floats  # that it is fitted to. After them it holds its last frame
    inertia: Inertia  # of past moves: each one's clip, its progress, and its progress a second
    shots: Ints  # (2, N): the clips of the last shot and the one before
    shot_at: Floats  # (2, N)
    held: Ints  # the set whose weapon is in the hand: the linked one, once the last has been put away
    draw_at: Floats  # when it will have been; infinite if no weapon is being put away
    lag: Floats  # (2, N): yaw and pitch, from the aim
    lag_speed: Floats

    @classmethod
    def at_rest(cls, linked: Ints) -> Self:
        none, zero = np.full((2, len(linked)), NO_CLIP), np.zeros((2, len(linked)))
        past, angles = Inertia.none(3, PAST_MOVES, len(linked)), zero.astype(np.float32)
        return cls(none[0], zero[0], angles[0] + 1, past, none, zero, linked, zero[0] + np.inf, angles, angles)

    def moves(self, now: Number) -> Iterable[tuple[Ints, Floats, Floats]]:
        """The clip, progress from 0 to 1, and weight of each past move, and then of the one that is playing."""
        past, (clips, progress, rates) = self.inertia, self.inertia.sources
        if not (anyone(self.move != NO_CLIP) or len(past.blending(now))):
            return ()
        weights = past.weights_at(now, np.arange(len(self.move)))
        progress = progress + rates * (past.ages + (now - past.began))
        playing = self.move, (now - self.start) / self.seconds, 1 - weights.sum(axis=0)
        return *zip(clips.astype(int), progress, weights, strict=True), playing

    def shot_weights(self, table: MoveTable, now: Number) -> Floats:
        """`(2, N)`. Shots are added to each other, and each fades as its clip ends or the next one comes."""
        end = self.shot_at + table.seconds[self.shots]
        end[1] = np.minimum(end[1], self.shot_at[0] + SHOT_BLEND)
        return smoothstep((end - now) / SHOT_BLEND)

    def shown_set(self, linked: Ints) -> Ints:
        return np.where(np.isfinite(self.draw_at), self.held, linked)


def step_handling(
    state: Handling,
    before: WeaponState,
    after: WeaponState,
    linked: Ints,
    look: Floats,
    table: MoveTable,
    arsenal: Arsenal,
    techniques: PlaySettings,
    dt: float,
) -> Handling:
    """`before` and `after` are the weapons at a tick's two ends, and `look` its change of yaw and pitch, `(2, N)`."""
    if anyone(first := np.equal(before.time, 0)):  # a character starts as its first inputs say: no draw, and no turn
        before, look = replace(before, weapon=np.where(first, after.weapon, before.weapon)), look * ~first
    if techniques.weapon_moves and len(table.seconds) > 1:
        state = _step_shots(_step_moves(state, before, after, linked, table, arsenal), before, after, table)
    else:
        state = replace(state, move=np.full_like(linked, NO_CLIP), held=linked, draw_at=state.draw_at + np.inf)
    firing = after.trigger | (after.shots != before.shots)
    most = techniques.weapon_lag * np.where(after.stance & ADS, SIGHTED_LAG, 1.0) * ~firing
    return _step_lag(state, look, most, dt)


def _step_moves(
    state: Handling, before: WeaponState, after: WeaponState, linked: Ints, table: MoveTable, arsenal: Arsenal
) -> Handling:
    now, changed, shot = after.time, after.weapon != before.weapon, after.shots != before.shots
    stowing, reloading = np.isfinite(state.draw_at), np.isfinite(after.reload_end)
    if not anyone(changed | stowing | reloading | (state.move != NO_CLIP)):
        return state if state.held is linked else replace(state, held=linked)
    old, new = table.clips[state.held].T, table.clips[linked].T

    # Where the weapon has a wait after it is drawn, the two moves share that.
    stretch = np.maximum(arsenal.equip_time[after.weapon] / (LONGEST_UNEQUIP + LONGEST_EQUIP), 1.0)
    away = np.minimum(table.seconds[old[UNEQUIP]], LONGEST_UNEQUIP) * stretch
    out = np.minimum(table.seconds[new[EQUIP]], LONGEST_EQUIP) * stretch
    draw_at = np.where(shot, np.inf, np.where(changed & ~stowing, before.time + away, state.draw_at))
    drawing = (state.move == old[EQUIP]) & (now < state.start + state.seconds - MOVE_BLEND)
    goes_on = (stowing | drawing) & (state.move != NO_CLIP) & ~shot
    reloading &= now < after.reload_end - MOVE_BLEND
    reload_time = arsenal.reload_time[after.weapon]
    cases = [draw_at <= now, changed & ~stowing & ~shot, goes_on, reloading]  # the first that holds counts
    move = np.select(cases, [new[EQUIP], old[UNEQUIP], state.move, new[RELOAD]], NO_CLIP)
    cases = [each & (move != NO_CLIP) for each in cases]
    start = np.select(cases, [draw_at, before.time, state.start, after.reload_end - reload_time])
    seconds = np.select(cases, [out, away, state.seconds, reload_time], 1.0).astype(np.float32)

    inertia = state.inertia
    if len(who := which((move != state.move) | (start != state.start))):
        rate = (state.move != NO_CLIP) / state.seconds
        left = np.array([state.move, (before.time - state.start) * rate, rate], float)
        inertia = inertia.switched(who, left[:, who], before.time, MOVE_BLEND)
    draw_at = np.where(draw_at <= now, np.inf, draw_at)
    held = np.where(np.isfinite(draw_at), state.held, linked)
    return replace(state, move=move, start=start, seconds=seconds, inertia=inertia, held=held, draw_at=draw_at)


def _step_shots(state: Handling, before: WeaponState, after: WeaponState, table: MoveTable) -> Handling:
    if not anyone(shot := after.shots != before.shots):
        return state
    shots = np.where(shot, [table.clips[state.held, FIRE], state.shots[0]], state.shots)
    return replace(state, shots=shots, shot_at=np.where(shot, [after.last_shot, state.shot_at[0]], state.shot_at))


def _step_lag(state: Handling, look: Floats, most: Floats, dt: float) -> Handling:
    missed = look - clamp(look, -FAST_LOOK * dt, FAST_LOOK * dt)
    if not (anyone(missed) or anyone(state.lag)):
        return state
    lag, speed = spring(state.lag - LAG_SHARE * missed, state.lag_speed, LAG_SPRING, dt)
    lag = settled(clamp(lag, -most, most))
    return replace(state, lag=lag.astype(np.float32), lag_speed=(speed * (lag != 0)).astype(np.float32))

"""The upper-body layers' weights, and the recovery after a landing."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..maths.arrays import Bools, Floats, Ints, Number, anyone, clamp, which
from ..maths.damping import approach
from ..weapons.arsenal import ADS, Arsenal
from ..weapons.state import WeaponState
from .inertialization import Inertia
from .locomotion import TickContext

PAST_LAYERS = 3  # that can show at once
QUICKEST_SIGHTS = 0.1  # seconds: a faster change of pose would be a jump
FULL_FALL = 0.4  # seconds of falling that give the whole landing recovery
LEAST_IMPACT = 0.1
IMPACT_FADE = 0.2  # seconds, after jumping again


@dataclass(frozen=True, slots=True, eq=False)
class UpperBodyState:
    layer: Ints
    inertia: Inertia  # of past layers: each one's number

    @classmethod
    def showing(cls, layer: Ints) -> Self:
        return cls(layer, Inertia.none(1, PAST_LAYERS, len(layer)))

    def shares(self, layer_count: int, now: Number) -> Floats:
        """`(layers, N)`: how much of each is shown."""
        numbers = np.arange(layer_count)[:, None]
        shares = np.equal(numbers, self.layer).astype(np.float32)
        if len(who := self.inertia.blending(now)):
            weights = self.inertia.weights_at(now, who)
            past = (np.equal(numbers[:, None], self.inertia.sources[0][:, who]) * weights).sum(axis=1)
            shares[:, who] = shares[:, who] * (1 - weights.sum(axis=0)) + past
        return shares


def step_upper_body(state: UpperBodyState, layer: Ints, seconds: Floats, now: TickContext) -> UpperBodyState:
    if not len(who := which(layer != state.layer)):
        return state
    left, began = state.layer[None, who] * 1.0, now.now - now.dt
    return UpperBodyState(layer, state.inertia.switched(who, left, began, seconds[who]))


def change_time(before: WeaponState, after: WeaponState, arsenal: Arsenal, usual: float) -> Floats:
    """Seconds for a change of layer that begins in this tick. It ends with the weapon's own move of its sights."""
    timed = arsenal.ads_time[after.weapon] > 0
    sighting = timed & ((before.stance ^ after.stance) & ADS != 0) & (before.weapon == after.weapon)
    return np.maximum((after.sights_end - before.time) * timed, np.where(sighting, QUICKEST_SIGHTS, usual))


@dataclass(frozen=True, slots=True, eq=False)
class Landing:
    time: Floats  # of the last one
    impact: Floats  # the weight of the recovery clip
    linked: Ints  # the set whose recovery plays, even if another is linked meanwhile

    @classmethod
    def none(cls, count: int) -> Self:
        return cls(np.zeros(count), np.zeros(count), np.zeros(count, int))


def step_landing(state: Landing, now: TickContext, softened: Bools) -> Landing:
    """A landing is `softened` by half for those who crouch or run on."""
    if not anyone((before := now.before).airborne):
        return state
    lands = before.airborne & ~now.move.airborne
    fall = clamp(-before.velocity[2] / (now.movement.gravity * FULL_FALL), 0.0, 1.0)
    impact = (LEAST_IMPACT + fall * (1 - LEAST_IMPACT)) * (1 - 0.5 * softened)
    fading = np.where(before.airborne, approach(state.impact, 0.0, now.dt / IMPACT_FADE), state.impact)
    time, linked = np.where(lands, now.now, state.time), np.where(lands, now.linked, state.linked)
    return Landing(time, np.where(lands, impact, fading), linked)

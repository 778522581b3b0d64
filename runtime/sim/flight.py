"""A jump as a body makes it. The movement leaves the ground at once; the body first pushes, and then flies freely.

Both land together, so the body's arc is shorter and lower, and it draws its feet up to clear what the movement clears.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..maths.angles import UP
from ..maths.arrays import Bools, Floats, Ints, anyone, clamp, smoothstep, which
from ..maths.vectors import TINY, length, unit
from .clip_table import GRIP_HEIGHT, ClipTable
from .movement.capsule import MoveState, Wish
from .movement.probe import Probe, at_height
from .movement.settings import Movement

PUSH_SHARE = 0.38  # of the movement's flight
MOST_LEAD = 1.6  # legs that its take-off speed may cover in a push, so that a huge jump does not leave the body behind
BEFORE_OBSTACLE = 0.45  # the share of the time to one that a push may take
TAKE_OFFS = np.linspace(0.56, 1.26, 15)[:, None]  # shares of the usual push, from which a stride may choose
CONTACT = np.array([0.0, 0.3])[:, None, None]  # shares of it before leaving, at which the pushing foot must be down
TUCKED_BY, DEEPEST_TUCK = 0.6, 0.42  # shares of the body's flight, and of the leg


@dataclass(frozen=True, slots=True, eq=False)
class Flight:
    """Each field is `(N,)`, and 0 on the ground."""

    time: Floats  # seconds since the movement left the ground
    push: Floats  # the time at which the body does
    left: Floats  # seconds until the movement is back at that height
    lag: Floats  # metres that the body is under the movement

    @classmethod
    def none(cls, count: int) -> Self:
        return cls(*np.zeros((4, count), np.float32))

    @property
    def pushing(self) -> Bools:
        return self.time < self.push

    def body(self, move: MoveState) -> MoveState:
        """The movement, as the body makes it."""
        if not anyone(self.lag):
            return move
        gain = np.where(self.pushing, -move.velocity[2], self.lag / np.maximum(self.left, TINY))
        position, velocity = move.position - UP[:, None] * self.lag, move.velocity + UP[:, None] * gain
        return replace(move, position=position, velocity=velocity, airborne=move.airborne & ~self.pushing)

    def tuck(self, leg: float) -> Floats:
        """Metres by which the feet are drawn up toward the movement."""
        flown = np.maximum(self.time - self.push, 0.0)
        return np.minimum(self.lag * smoothstep(flown / (flown + self.left + TINY) / TUCKED_BY), DEEPEST_TUCK * leg)


def step_flight(
    state: Flight,
    before: MoveState,
    move: MoveState,
    wish: Wish,
    movement: Movement,
    probe: Probe | None,
    leg: Floats,
    dt: float,
) -> Flight:
    """With a `leg` of 0 there is no push, and the body goes with the movement."""
    if not anyone(before.airborne | move.airborne):
        return state
    gravity, rise, time = movement.gravity, move.velocity[2], state.time + dt
    left = np.maximum(2 * rise / gravity + time, 0.0)
    usual = np.minimum(PUSH_SHARE * (left + dt), MOST_LEAD * leg / np.maximum(rise, TINY)) * (rise > 0)
    push = np.where(before.airborne, state.push, usual)
    if probe and anyone(pushing := state.time < push):
        push = np.where(pushing, clamp(_time_to_push(before, move, wish, probe, time, pushing), state.time, push), push)
    lag = np.where(state.time < push, gravity / 2 * push * left, state.lag * left / (left + dt))
    lag = np.where(time < push, np.maximum(move.height, TINY), np.minimum(lag, move.height))
    return Flight(*(np.array([time, push, left, lag]) * move.airborne).astype(np.float32))


def _time_to_push(before: MoveState, move: MoveState, wish: Wish, probe: Probe, time: Floats, who: Bools) -> Floats:
    """The body must be well up when it comes to an obstacle, and must leave at once where the ground falls away."""
    step, velocity = probe.capsule.step_height, (move.velocity[:2] + wish.way * wish.top_speed) / 2
    knee, speed = at_height(move.position[:2], move.ground + step), length(velocity)
    distance, _ = probe.cast(knee, at_height(unit(velocity), 0.0), speed * who)
    soonest = BEFORE_OBSTACLE * (time + distance / np.maximum(speed, TINY))
    return np.where(abs(before.ground - move.ground) > step, 0.0, soonest)


def from_stride(state: Flight, table: ClipTable, clip: Ints, time: Floats, rate: Floats, dt: float) -> Flight:
    """Whoever begins to push in a cycle will leave at the nearest time at which a foot has been down long enough."""
    if not len(who := which(state.pushing & (state.time < 1.5 * dt) & table.is_cycle[clip])):
        return state
    clip, push = clip[who], state.push.copy()
    times = table.within(clip, time[who] + rate[who] * (TAKE_OFFS - CONTACT) * push[who])
    bears = (table.feet_at(clip, times).lift <= GRIP_HEIGHT).all(axis=1).any(axis=0)
    push[who] *= TAKE_OFFS[np.argmin(abs(TAKE_OFFS - 1) - bears, axis=0), 0]
    return replace(state, push=push)

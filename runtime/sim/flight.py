"""A jump as a body makes it. The movement leaves the ground at once; the body first pushes, and then flies freely.

Both land together, so the body's arc is shorter and lower, and it draws its feet up to clear what the movement clears.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..maths.arrays import Bools, Floats, Ints, anyone, clamp, smoothstep, which
from ..maths.vectors import TINY, length, unit
from .clip_table import GRIP_HEIGHT, ClipTable
from .movement.capsule import ON_GROUND, MoveState, Wish
from .movement.probe import Probe, at_height
from .movement.settings import Movement

PUSH_SHARE, LATEST_SHARE = 0.38, 0.5  # of the movement's flight
MOST_LEAD = 1.6  # legs that its take-off speed may cover in a push, so that a huge jump does not leave the body behind
BEFORE_OBSTACLE = 0.45  # the share of the time to one that a push may take, to be well up there
TAKE_OFFS = np.linspace(0.11, 1.31, 25)[:, None]  # shares of the usual push, from which a stride may choose
CONTACT = np.array([0.0, 0.15, 0.3])[:, None, None]  # shares of it before leaving, at which a foot should be down
TUCKED_BY, DEEPEST_TUCK = 0.6, 0.42  # shares of the body's flight, and of the leg
TUCK_PER_HEIGHT = 1.3  # at most, or a body that hardly left the ground would hang over its feet


@dataclass(frozen=True, slots=True, eq=False)
class Flight:
    """Each field is `(N,)`, and 0 on the ground."""

    time: Floats  # seconds since the movement left the ground
    push: Floats  # the time at which the body does
    to_go: Floats  # seconds until the body has caught up, as both land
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
        down = (self.lag > 0) & (self.lag > move.height - ON_GROUND)
        gain = np.where(down, -move.velocity[2], self.lag / np.maximum(self.to_go, TINY))
        position, velocity = move.position.copy(), move.velocity.copy()
        position[2] -= self.lag
        velocity[2] += gain
        return replace(move, position=position, velocity=velocity, airborne=move.airborne & ~self.pushing)

    def tuck(self, height: Floats, leg: float) -> Floats:
        """Metres by which the feet of a body at this height are drawn up toward the movement."""
        flown = np.maximum(self.time - self.push, 0.0)
        tuck = self.lag * smoothstep(flown / (flown + self.to_go + TINY) / TUCKED_BY)
        return clamp(tuck, 0.0, clamp(TUCK_PER_HEIGHT * height, 0.0, DEEPEST_TUCK * leg))


def step_flight(
    state: Flight, move: MoveState, wish: Wish, movement: Movement, probe: Probe | None, leg: Floats, dt: float
) -> Flight:
    """With a `leg` of 0 there is no push, and the body goes with the movement."""
    if not (anyone(state.time) or anyone(move.airborne)):
        return state
    gravity, rise, time = movement.gravity, move.velocity[2], state.time + dt
    whole = np.maximum(2 * (rise / gravity + time), 0.0)  # seconds of flight, as it looks now
    usual = np.minimum(PUSH_SHARE * whole, MOST_LEAD * leg / np.maximum(rise, TINY)) * (rise > 0)
    push, risen = np.where(state.time > 0, state.push, usual), state.lag + (rise + gravity * dt / 2) * dt
    if anyone(pushed := state.time < push):
        # The body leaves sooner if the jump is cut short, and at once where its ground is no longer there.
        latest = LATEST_SHARE * whole * (abs(move.height - risen) <= movement.step_height)
        if probe:
            latest = np.minimum(latest, BEFORE_OBSTACLE * (time + _time_to_obstacle(move, wish, probe, pushed)))
        push = np.where(pushed, clamp(latest, state.time, push), push)
    gain = gravity / 2 * push  # m/s that the body is the faster by, while both fall freely
    lag = np.where(pushed, risen - (rise + gain) * (time - push), state.lag - gain * dt)
    lag = np.where(time < push, np.maximum(move.height, TINY), clamp(lag, 0.0, move.height))
    to_go = np.where(time < push, whole - time, lag / np.maximum(gain, TINY))
    return Flight(*(np.array([time, push, to_go, lag]) * move.airborne).astype(np.float32))


def _time_to_obstacle(move: MoveState, wish: Wish, probe: Probe, who: Bools) -> Floats:
    velocity = (move.velocity[:2] + wish.way * wish.top_speed) / 2
    knee, speed = at_height(move.position[:2], move.ground + probe.capsule.step_height), length(velocity)
    return probe.cast(knee, at_height(unit(velocity), 0.0), speed * who)[0] / np.maximum(speed, TINY)


def from_stride(state: Flight, table: ClipTable, clip: Ints, time: Floats, rate: Floats, dt: float) -> Flight:
    """Whoever begins to push in a cycle will leave about then, when a foot has been down longest."""
    if not len(who := which(state.pushing & (state.time < 1.5 * dt) & table.is_cycle[clip])):
        return state
    clip, push = clip[who], state.push.copy()
    times = table.within(clip, time[who] + rate[who] * (TAKE_OFFS - CONTACT) * push[who])
    bears = np.cumprod(table.feet_at(clip, times).lift <= GRIP_HEIGHT, axis=1).sum(axis=1).max(axis=0)
    push[who] *= TAKE_OFFS[np.argmin(2 * abs(TAKE_OFFS - 1) - bears, axis=0), 0]
    return replace(state, push=push)

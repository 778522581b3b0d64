"""Unreal's character movement, integrated exactly instead of in steps."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ...maths.arrays import Bools, Floats, anyone, clamp
from ...maths.vectors import TINY, length
from .braking import braked, braking_time
from .settings import Movement

ON_GROUND = 1e-4  # metres
CRAWL = 0.05  # m/s


@dataclass(frozen=True, slots=True, eq=False)
class Wish:
    """The player's movement input, in the world's axes."""

    way: Floats  # (2, N), a unit vector, or zero
    strength: Floats  # 0 to 1
    top_speed: Floats


@dataclass(frozen=True, slots=True, eq=False)
class MoveState:
    position: Floats  # (3, N)
    velocity: Floats  # (3, N)
    speed: Floats  # along the ground
    travelled: Floats  # metres along the ground in the last tick
    airborne: Bools
    jump_held: Bools
    ground: Floats  # its height under the capsule
    slope: Floats  # (2, N), of that ground: uphill, and as long as the rise in one metre
    ceiling: Floats  # its height
    room: Floats  # metres to a wall ahead, where that is within braking distance

    @classmethod
    def at_rest(cls, count: int = 1) -> Self:
        still, no = np.zeros(count), np.zeros(count, bool)
        flat = still, np.zeros((2, count)), still + np.inf, still + np.inf
        return cls(np.zeros((3, count)), np.zeros((3, count)), still, still, no, no, *flat)

    @property
    def height(self) -> Floats:
        """Above the ground."""
        return self.position[2] - self.ground


def make_wish(push: Floats, gait_speed: Floats, movement: Movement) -> Wish:
    """The way, strength and top speed that a push `(2, N)` in the world's axes asks for."""
    size = length(push)
    strength = np.minimum(size, 1.0) * (size > 1e-3)
    top_speed = np.maximum(gait_speed * strength, np.minimum(movement.min_analog_speed, gait_speed))
    return Wish(push * ((strength > 0) / np.maximum(size, TINY)), strength, top_speed)


def free_move(
    state: MoveState, wish: Wish, jump: Bools, movement: Movement, dt: float
) -> tuple[Floats, Floats, Bools, Floats]:
    """With nothing in the way: the shift and the new velocity along the ground, who flies, and how fast they rise."""
    leaps = jump & ~state.jump_held & ~state.airborne
    flying = state.airborne | leaps
    shift, velocity = _on_ground(state, wish, movement, dt)
    if anyone(flying):
        air_shift, air_velocity = _in_air(state, wish, movement, dt)
        shift, velocity = np.where(flying, air_shift, shift), np.where(flying, air_velocity, velocity)
    return shift, velocity, flying, np.where(leaps, movement.jump_speed, state.velocity[2] * flying)


def step_movement(state: MoveState, wish: Wish, jump: Bools, movement: Movement, dt: float) -> MoveState:
    """On an endless floor at height 0."""
    shift, velocity, flying, rise = free_move(state, wish, jump, movement, dt)
    height = np.zeros_like(rise)
    if anyone(flying):
        height = state.position[2] + rise * dt - movement.gravity * dt * dt / 2
        flying = flying & (height > 0)
        height, rise = np.where(flying, height, 0.0), np.where(flying, rise - movement.gravity * dt, 0.0)
    position = np.concatenate([state.position[:2] + shift, height[None]])
    moving = position, np.concatenate([velocity, rise[None]]), length(velocity), length(shift)
    return MoveState(*moving, flying, jump, state.ground, state.slope, state.ceiling, state.room)


def follow_game(state: MoveState, position: Floats, velocity: Floats, wish: Wish, dt: float) -> tuple[MoveState, Wish]:
    """Take the game's own movement. Where it gives no push, keeping or gaining speed counts as one."""
    speed = length(velocity[:2])
    implied = (wish.strength == 0) & (speed > CRAWL) & (speed > state.speed - 0.5 * dt)
    wish = Wish(
        np.where(implied, velocity[:2] / np.maximum(speed, TINY), wish.way),
        np.where(implied, 1.0, wish.strength),
        np.where(implied, speed, wish.top_speed),
    )
    travelled = (speed + state.speed) / 2 * dt  # not from the positions, which jump in a teleport
    airborne, state = position[2] > ON_GROUND, replace(MoveState.at_rest(len(speed)), jump_held=state.jump_held)
    return replace(
        state, position=position, velocity=velocity, speed=speed, travelled=travelled, airborne=airborne
    ), wish


def _on_ground(state: MoveState, wish: Wish, movement: Movement, dt: float) -> tuple[Floats, Floats]:
    """The tick's displacement, and the velocity at its end."""
    brakes = movement.braking_friction, movement.braking_deceleration
    to_rest = braking_time(state.speed, *brakes)
    distance, left = braked(state.speed, *brakes, np.minimum(to_rest, dt))
    left = left * (to_rest > dt)
    heading = state.velocity[:2] / np.maximum(state.speed, TINY)
    pushing = wish.strength > 0
    if not anyone(pushing):
        return heading * distance, heading * left
    # Whoever is over the top speed, as after crouching, brakes down to it.
    shift, velocity = _pushed(state.velocity[:2], wish, np.maximum(wish.top_speed, left), movement, dt)
    return np.where(pushing, shift, heading * distance), np.where(pushing, velocity, heading * left)


def _pushed(velocity: Floats, wish: Wish, limit: Floats, movement: Movement, dt: float) -> tuple[Floats, Floats]:
    """Solve `dV/dt = A - friction * (V - way * |V|)`: exactly head on, and closely at an angle."""
    friction, speed = movement.ground_friction, length(velocity)
    along = (velocity * wish.way).sum(axis=0)
    across = velocity - along * wish.way
    half_decay = math.exp(-friction * dt / 2)
    push = movement.acceleration * wish.strength
    midway = np.minimum(along + (push + friction * (speed - along)) * (dt / 2), limit)
    push = np.maximum(push + friction * (np.hypot(midway, length(across) * half_decay) - abs(midway)), TINY)

    against = np.maximum(-along, 0.0)
    reversing = np.minimum(braking_time(against, 2 * friction, push), dt)
    lost_ground, against = braked(against, 2 * friction, push, reversing)
    start, rest = np.maximum(along, 0.0) - against, dt - reversing

    end, end_across = start + push * rest, across * half_decay**2
    capped = np.minimum(limit / np.maximum(np.hypot(end, length(end_across)), TINY), 1.0)
    end, end_across = end * capped, end_across * capped
    speeding = clamp((end - start) / push, 0.0, rest)
    gained = end * rest - (end - start) * speeding / 2
    return wish.way * (gained - lost_ground) + (across + end_across) * (dt / 2), wish.way * end + end_across


def _in_air(state: MoveState, wish: Wish, movement: Movement, dt: float) -> tuple[Floats, Floats]:
    boosted = min(movement.air_control * movement.air_boost, 1.0)
    control = np.where(state.speed < movement.air_boost_speed, boosted, movement.air_control)
    velocity = state.velocity[:2] + wish.way * (movement.acceleration * dt * wish.strength * control)
    limit = np.maximum(wish.top_speed, state.speed)
    velocity = velocity * np.minimum(limit / np.maximum(length(velocity), TINY), 1.0)
    return (state.velocity[:2] + velocity) * (dt / 2), velocity

"""What locomotion remembers, and what it is told each tick."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..maths.arrays import Bools, Floats, Ints, Number
from .clip_table import ClipTable
from .flight import Flight
from .inertialization import Inertia
from .movement.capsule import MoveState, Wish
from .movement.settings import Movement
from .states import IDLE
from .techniques import PlaySettings
from .turn.yaw_offset import TurnState

PAST_CLIPS = 4  # that can show at once
DUCKING = 2.2  # times the stance time that crouching down takes, since a body drops no faster than it falls


@dataclass(frozen=True, slots=True, eq=False)
class TickContext:
    """What locomotion is told each tick."""

    now: Number  # at the tick's end
    dt: float
    move: MoveState  # as the body makes it
    before: MoveState  # the same, a tick ago
    flight: Flight
    wish: Wish
    aim_yaw: Floats
    turn: TurnState
    turn_begins: Bools
    turn_rate: float
    gait: Ints
    linked: Ints
    told: Ints | None  # the states on a server
    feet: Floats  # (2, 2 feet, N), in the world, a tick ago
    lift: Floats  # (2 feet, N)
    clip_table: ClipTable
    movement: Movement
    techniques: PlaySettings
    climb: Floats | None  # (2, N): in a level, the slope along the way of travel


@dataclass(frozen=True, slots=True, eq=False)
class LocomotionState:
    """Each field is `(N,)` unless marked."""

    state: Ints
    entered: Floats  # when
    slot: Ints  # (3, N): the set, gait and variant at that time
    clip: Ints
    time: Floats
    rate: Floats
    stride: Floats  # scales the clip's steps
    variant: Ints  # the direction being played; in a turn, which turn
    heading: Floats  # the way of travel in the world; in a pivot, the way out
    pivoted: Bools  # not on the way into a pivot
    predicted: Floats  # (2, N): from here to where a stop or pivot comes to rest
    switched: Bools  # the clip, its time or its stride jumped in this tick
    inertia: Inertia  # of past clips: each one's number, time, rate and state
    idle_phase: Floats  # the share of its loop by which this character's idle is ahead of the clock

    @classmethod
    def idling(cls, clip: Ints, idle_phase: Floats) -> Self:
        count = len(clip)
        zero, one, first, yes = np.zeros(count), np.ones(count), np.zeros(count, int), np.ones(count, bool)
        slot, predicted, past = np.zeros((3, count), int), np.zeros((2, count)), Inertia.none(4, PAST_CLIPS, count)
        return cls(first + IDLE, zero, slot, clip, zero, one, one, first, zero, yes, predicted, ~yes, past, idle_phase)


def idle_phases(characters: Ints) -> Floats:
    """Steps of the golden ratio, which keep any run of characters far apart in their breathing."""
    return characters % 2**32 * ((5**0.5 - 1) / 2) % 1.0

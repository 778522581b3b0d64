"""The locomotion state machine, as one table."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..maths.arrays import Bools, Floats, Ints, which
from .turn.yaw_offset import ACCUMULATE, BLEND_OUT, HOLD

IDLE, TURN, START, CYCLE, STOP, PIVOT, JUMP_START, JUMP_START_LOOP, JUMP_APEX, FALL_LOOP, FALL_LAND = range(11)
# A turn in place is part of idling, as in Lyra.
STATE_NAMES = (
    "idle", "idle", "start", "cycle", "stop", "pivot",
    "jump_start", "jump_start_loop", "jump_apex", "fall_loop", "fall_land",
)  # fmt: skip
STANDING = (IDLE, TURN)
GROUND = (*STANDING, START, CYCLE, STOP, PIVOT)
AIR = (JUMP_START, JUMP_START_LOOP, JUMP_APEX, FALL_LOOP, FALL_LAND)
YAW_MODES = np.array([ACCUMULATE, ACCUMULATE, HOLD, BLEND_OUT, ACCUMULATE, *[BLEND_OUT] * 6])


@dataclass(frozen=True, slots=True, eq=False)
class Conditions:
    """All that the transitions ask about. Each field is `(N,)`."""

    wants: Bools  # the player pushes some way
    reversing: Bools  # against the velocity
    speed: Floats
    airborne: Bools  # the movement is
    pushing: Bools  # and the body is yet to follow
    time_to_apex: Floats  # negative while falling
    near_ground: Bools  # falling, and within the landing clip's reach
    yaw_offset: Floats
    turn_begins: Bools  # and a clip is to play it
    age: Floats  # seconds in this state
    finished: Bools  # the clip has done its part
    outdated: Bools  # another clip now fills its slot: the gait, the direction or the linked set has changed
    reslotted: Bools  # one of those has changed since the state began, though the clip may be the same
    pivoted: Bools  # a pivot is past its turning point


@dataclass(frozen=True, slots=True)
class Transition:
    sources: tuple[int, ...]
    condition: Callable[[Conditions], Bools]
    target: int
    blend: float  # seconds of inertialization


# The first row that applies wins.
TRANSITIONS = tuple(
    Transition(*row)
    for row in (
        (GROUND, lambda f: f.pushing, JUMP_START, 0.12),
        (GROUND, lambda f: f.airborne & (f.time_to_apex > 0), JUMP_START, 0.25),
        (GROUND, lambda f: f.airborne, JUMP_APEX, 0.3),
        (STANDING, lambda f: f.wants, START, 0.15),
        (STANDING, lambda f: f.turn_begins, TURN, 0.2),
        (STANDING, lambda f: f.outdated, IDLE, 0.3),
        ((TURN,), lambda f: f.finished, IDLE, 0.35),
        ((START, CYCLE, PIVOT), lambda f: ~f.wants, STOP, 0.2),
        ((START, CYCLE), lambda f: f.reversing, PIVOT, 0.15),
        ((PIVOT,), lambda f: f.reversing & f.pivoted, PIVOT, 0.25),
        ((START, CYCLE, PIVOT), lambda f: f.outdated, CYCLE, 0.2),
        ((START, PIVOT), lambda f: f.finished | (f.reslotted & f.pivoted), CYCLE, 0.25),
        ((START,), lambda f: abs(f.yaw_offset) > 60, CYCLE, 0.25),
        ((START, PIVOT), lambda f: (f.age > 0.15) & (f.speed < 0.1) & ~f.reversing & f.pivoted, CYCLE, 0.2),
        ((STOP,), lambda f: f.reversing, PIVOT, 0.15),
        ((STOP,), lambda f: f.wants, START, 0.15),
        ((STOP,), lambda f: f.turn_begins, TURN, 0.2),
        ((STOP,), lambda f: (f.finished | f.outdated) & (f.speed == 0), IDLE, 0.3),
        (AIR, lambda f: ~f.airborne & f.wants, CYCLE, 0.2),
        (AIR, lambda f: ~f.airborne & (f.speed > 0), STOP, 0.2),
        (AIR, lambda f: ~f.airborne, IDLE, 0.15),
        ((JUMP_START,), lambda f: ~f.pushing & f.outdated, JUMP_START, 0.35),  # the last step goes on into a leap
        ((JUMP_START,), lambda f: ~f.pushing & (f.finished | (f.time_to_apex < 0.1)), JUMP_START_LOOP, 0.1),
        ((JUMP_START_LOOP,), lambda f: f.time_to_apex < 0.4, JUMP_APEX, 0.15),
        ((JUMP_APEX,), lambda f: f.finished | (f.time_to_apex < -0.15), FALL_LOOP, 0.15),
        ((FALL_LOOP,), lambda f: f.near_ground, FALL_LAND, 0.2),
    )
)
NO_STATE = -1
CORRECTION_BLEND = 0.2  # seconds, into a server's state that the table did not choose
_TARGETS = np.array([*(row.target for row in TRANSITIONS), NO_STATE])
_BLENDS = np.array([*(row.blend for row in TRANSITIONS), 0.0])
_LEAVES = np.array([[state in row.sources for state in range(len(STATE_NAMES))] for row in TRANSITIONS])


def choose_transitions(state: Ints, conditions: Conditions, told: Ints | None) -> tuple[Ints, Floats]:
    """The state that each character enters, or `NO_STATE`, and its blend time. What a server has `told` overrules."""
    chosen = np.full(len(state), -1)
    present = np.bincount(state, minlength=len(STATE_NAMES)) > 0
    for number in which(_LEAVES @ present)[::-1].tolist():
        chosen[TRANSITIONS[number].condition(conditions) & _LEAVES[number].take(state)] = number
    target, blend = _TARGETS[chosen], _BLENDS[chosen]
    if told is None:
        return target, blend
    agrees = target == told
    return np.where(agrees | (state != told), told, NO_STATE), np.where(agrees, blend, CORRECTION_BLEND)

"""Feet in the world. A foot that is down stays put; one that is up makes its way back to where the clip has it."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..maths.angles import ground_direction, turned, wrap
from ..maths.arrays import Bools, Floats, Ints, Number, anyone, clamp, smoothstep
from ..maths.damping import settled, spring
from ..maths.vectors import TINY, length
from ..model.body import REFERENCE_LEG
from .clip_table import FASTEST_WALK, FREE_HEIGHT, GRIP_HEIGHT, ClipFeet
from .legs.leap import leap_offsets
from .locomotion import LocomotionState, TickContext
from .states import IDLE, PIVOT, STOP, TURN

YAW, LIFT = 2, 3  # a foot's channels, after x and y
CATCH_UP = 24.0  # rad/s: how quickly a swinging foot rejoins the clip
# By channel, on the ground and in the air.
CATCH_UPS = np.array([[CATCH_UP, 7.0]] * LIFT + [[30.0, 30.0]])[:, None]
FASTEST = 1.4  # times the jog's speed
FASTEST_TURN = 700.0  # degrees a second
FASTEST_SPIN = 500.0  # degrees a second that the body turns over its feet
IK_FADE_IN, IK_FADE_OUT = 0.04, 0.36  # seconds; IK keeps its full weight for half of that, while offsets die away
MOST_TWIST, TURN_TWIST = 35.0, 8.0  # degrees beyond which a planted foot swivels on its ball; and in a turn
MOST_SPLAY, TOE_OUT = 90.0, np.array([[-90.0], [90.0]])  # degrees between the feet in a turn
TOUCHING = 0.01  # metres of lift under which a foot can take the weight
SIDEWAYS = 0.9  # a sine
SPENT = (1.25, 0.35)  # of the leg: a foot that is this far behind has to leave, in a walk and in a run

# A step of our own, for a foot that the clip has left behind. Lengths are shares of the leg.
STEP_TIME, STEP_HEIGHT, LEAST_STEP_HEIGHT = 0.26, 0.07, 0.04
UNTIDY, UNTIDY_TWIST = 0.07, 14.0  # standing this far off, a foot steps when the other is down
STRANDED, STRANDED_REACH = 0.2, 0.5  # this far off, and this far from the body, it steps at once
MOST_LEAD = 45.0  # degrees that a step in a turn goes ahead of the body


@dataclass(frozen=True, slots=True, eq=False)
class FeetState:
    """Fields are `(2 feet, N)` unless marked. The channels of a foot are x, y, yaw and lift."""

    feet: Floats  # (4, 2 feet, N), in the world
    change: Floats  # (4, 2 feet, N), in the last tick
    offset: Floats  # (4, 2 feet, N), from where the clip has them
    drift: Floats  # (4, 2 feet, N): the offset's velocity
    step: Floats  # how far through a step of our own, from 0; 1 when there is none
    ik: Floats  # (N,): 1 less `DisableFootIK`, smoothed

    @classmethod
    def on(cls, wanted: ClipFeet) -> Self:
        feet = _channels(wanted)
        zero = np.zeros_like(feet)
        return cls(feet, zero, zero, zero, np.ones_like(wanted.lift), 1 - wanted.disable_ik)

    @property
    def place(self) -> Floats:
        return self.feet[:2]

    @property
    def yaw(self) -> Floats:
        return self.feet[YAW]

    @property
    def lift(self) -> Floats:
        return self.feet[LIFT]

    @property
    def freedom(self) -> Floats:
        """From 0 for a foot that must stay where it is, to 1 for one that may move."""
        return _freedom(self.lift, self.lift - self.change[LIFT])

    @property
    def planted(self) -> Bools:
        return (self.lift <= GRIP_HEIGHT) & (self.ik > 0.5)


def _freedom(lift: Floats, last_lift: Floats) -> Floats:
    """Judged by the higher of two ticks, so that a foot never moves between two moments at which it is down."""
    return smoothstep((np.maximum(lift, last_lift) - GRIP_HEIGHT) / (FREE_HEIGHT - GRIP_HEIGHT))


def carried(state: FeetState, shift: Floats) -> FeetState:
    """Moved along the ground with a body that has jumped."""
    return replace(state, feet=np.concatenate([state.place + shift[:, None], state.feet[YAW:]]))


def held_back(state: FeetState, who: Ints, shift: Floats) -> FeetState:
    """With the feet of `who` moved along the ground within this tick."""
    feet, change, offset = state.feet.copy(), state.change.copy(), state.offset.copy()
    for each in (feet, change, offset):
        each[:2, :, who] += shift
    return replace(state, feet=feet, change=change, offset=offset)


def spun(state: FeetState, centre: Floats, body_turn: Floats, dt: float) -> FeetState:
    """A body that spins faster than feet can step takes them round with it. Left behind, they would be wrung."""
    spin = body_turn * (abs(body_turn) > FASTEST_SPIN * dt)
    if not anyone(spin):
        return state
    reach = state.place - centre[:, None]
    feet = state.feet + np.array([*(turned(reach, spin) - reach), [spin, spin], np.zeros_like(state.lift)])
    change, offset, drift = (np.vstack([turned(v, spin), v[YAW:]]) for v in (state.change, state.offset, state.drift))
    return replace(state, feet=feet, change=change, offset=offset, drift=drift)


def step_feet(
    state: FeetState,
    wanted: ClipFeet,
    slid_from: ClipFeet | None,
    jumped: Bools,
    rise: Floats,
    loco: LocomotionState,
    now: TickContext,
) -> FeetState:
    """`jumped` marks those whose wanted feet did not move on smoothly from the last tick's.

    With locking off, a foot that is down moves as its clip does, from `slid_from`. Its offset waits for it to lift.
    `rise` is what each leg added to its foot's lift a tick ago.
    """
    # With no clip to travel by, the character glides, which is more honest than a scramble of made-up steps.
    gliding = now.clip_table.is_idle[loco.clip] & (now.move.speed > 0)
    grounded = ~now.move.airborne & ~gliding
    disable_ik = wanted.disable_ik * (now.flight.lag == 0)  # IK makes the push, the tuck and the leap
    ik = clamp(1 - disable_ik, state.ik - now.dt / IK_FADE_OUT, state.ik + now.dt / IK_FADE_IN)
    target = _channels(wanted)
    leap: Number = 0.0
    if anyone(now.flight.lag):
        leap = leap_offsets(state.feet, state.change, wanted.place, now)
        target[LIFT] = np.sqrt(wanted.lift**2 + now.flight.tuck(now.move.height, now.clip_table.leg_length) ** 2)

    offset, drift = state.offset, state.drift
    if anyone(jumped):
        offset = np.where(jumped, _difference(state.feet + state.change, target), offset)
        drift = drift * ~jumped
        drift[:2] += (state.change[:2] / now.dt - now.move.velocity[:2, None]) * (jumped & now.move.airborne)
    offset, drift = spring(offset - leap, drift, CATCH_UPS.take(now.move.airborne * 1, axis=2), now.dt)
    feet: Floats = target + offset + leap
    feet[LIFT] = np.maximum(feet[LIFT], 0.0)
    lift = feet[LIFT].copy()

    step = np.where(_steps_due(state, target, loco, now) & grounded, 0.0, state.step)
    step = np.minimum(step + _step_share(now), 1.0)
    if step.min() < 1:
        feet = _stepped(state, feet, _step_goal(target, loco, now), step, now)
    if anyone(turning := loco.state == TURN):  # a camera that turns on would take one foot ever further from the other
        splay, centre = wrap(feet[YAW] - state.yaw[::-1] - TOE_OUT) + TOE_OUT, now.move.position[:2, None]
        back = (clamp(splay, -MOST_SPLAY, MOST_SPLAY) - splay) * turning
        feet[:2], feet[YAW] = centre + turned(feet[:2] - centre, back), feet[YAW] + back
    loose = ~grounded | (disable_ik > 0.5)
    if slid_from is None and anyone(bears := _bears_alone(state, feet, target, rise, loco, now) & ~loose):
        feet[LIFT, bears], lift[bears], drift[LIFT, bears], step[bears] = 0.0, 0.0, 0.0, 1.0

    change, clip_change = _difference(feet, state.feet), _difference(target, state.feet - state.offset) * ~jumped
    free = np.maximum(_freedom(feet[LIFT], state.lift), loose)
    _limit_speed(change, clip_change, now)
    change[:LIFT] *= free
    if slid_from is not None:
        change[:LIFT] += _difference(target, _channels(slid_from))[:LIFT] * (1 - free)
    twist, most = wrap(state.yaw + change[YAW] - target[YAW]), np.where(turning, TURN_TWIST, MOST_TWIST)
    change[YAW] -= (twist - clamp(twist, -most, most)) * (1 - free) * (1 - math.exp(-CATCH_UP * now.dt))

    feet = state.feet + change
    offset = _difference(feet, target)
    offset[LIFT] = lift - target[LIFT]
    drift[:LIFT] *= free * (step == 1)
    return FeetState(feet, change, settled(offset), settled(drift), step, ik)


def _bears_alone(
    state: FeetState, feet: Floats, target: Floats, rise: Floats, loco: LocomotionState, now: TickContext
) -> Bools:
    """Whether a foot must wait for the other to land, since `feet` would be a hop."""
    table, bears = now.clip_table, (state.lift <= GRIP_HEIGHT) & (feet[LIFT] > 0) & (feet[LIFT] + rise > TOUCHING)[::-1]
    if not anyone(bears):
        return bears
    bears[0] &= ~bears[1]
    leg, speed = table.leg_length, now.move.speed
    walks = np.maximum(table.speed[loco.clip], speed) < FASTEST_WALK * math.sqrt(leg)
    # A run, or a gallop to the side, keeps its own flight.
    flies = (target[LIFT] > 0) & (target[LIFT, ::-1] > FREE_HEIGHT)
    flies &= ~walks | (abs(table.way[0, loco.clip]) > SIDEWAYS)
    astray = (length(feet[:2] - target[:2]) > UNTIDY * leg) | (feet[LIFT] < target[LIFT] - GRIP_HEIGHT)
    spent = _behind(state, now, now.move.velocity[:2]) > np.where(walks, *SPENT) * leg * speed
    return bears & ((astray & ~walks) | ~flies) & ~spent


def _behind(state: FeetState, now: TickContext, way: Floats) -> Floats:
    """Metres that each foot is behind the body along `way`, times the length of that."""
    return ((now.move.position[:2, None] - state.place) * way[:, None]).sum(axis=0)


def _limit_speed(change: Floats, clip_change: Floats, now: TickContext) -> None:
    """However far behind a foot is, it moves little faster against the body than a running foot does. In place."""
    travel = now.move.velocity[:2, None] * now.dt
    usual = FASTEST * now.dt * np.maximum(now.move.speed, now.movement.jog_speed)
    relative = change[:2] - travel
    allowed = np.maximum(usual, np.minimum(length(clip_change[:2] - travel), 2 * usual))
    change[:2] = travel + relative * np.minimum(allowed / np.maximum(length(relative), TINY), 1.0)
    turn = np.maximum(abs(clip_change[YAW]), FASTEST_TURN * now.dt)
    change[YAW] = clamp(change[YAW], -turn, turn)


def _step_share(now: TickContext) -> float:
    """Of a step of our own, in one tick. Short legs step faster."""
    return now.dt * math.sqrt(REFERENCE_LEG / now.clip_table.leg_length) / STEP_TIME


def _channels(feet_at: ClipFeet) -> Floats:
    return np.concatenate([feet_at.place, feet_at.yaw[None], feet_at.lift[None]])


def _difference(feet: Floats, other: Floats) -> Floats:
    difference = feet - other
    difference[YAW] = wrap(difference[YAW])
    return difference


def _steps_due(state: FeetState, target: Floats, loco: LocomotionState, now: TickContext) -> Bools:
    leg, down = now.clip_table.leg_length, (state.lift <= GRIP_HEIGHT) & (state.step == 1)
    astray = length(state.offset[:2])
    due = down & (astray > STRANDED * leg)
    if anyone(due):
        reach = length(state.place - now.move.position[:2, None])
        due &= (reach > STRANDED_REACH * leg) & (reach > length(target[:2] - now.move.position[:2, None]))
        due &= (loco.state != PIVOT) | ~now.clip_table.is_cycle[loco.clip]  # a stand-in pivot comes back over that foot
        due |= down & (astray > 2 * STRANDED * leg) & (state.step[::-1] == 1)
        # A stop or pivot first stands on the foot that is ahead.
        braking = ((loco.state == STOP) | (loco.state == PIVOT)) & (now.now - loco.entered <= STEP_TIME)
        due &= ~braking | (_behind(state, now, ground_direction(loco.heading)) > 0)
        due &= (state.step[::-1] == 1) | (now.move.speed > 0)
        due &= ~due[::-1] | (reach >= reach[::-1])  # the nearer one can bear the body meanwhile

    untidiness = np.maximum(astray / (UNTIDY * leg), abs(state.offset[YAW]) / UNTIDY_TWIST)
    tidies = (loco.state == IDLE) & down[0] & down[1] & (np.maximum(untidiness[0], untidiness[1]) > 1)
    if anyone(tidies):
        # In a turn, the foot on that side opens the way, unless the other has been left far behind.
        alike = untidiness.min(axis=0) > np.maximum(0.8, untidiness.max(axis=0) / 2)
        right = np.where(alike & (now.turn.turning != 0), now.turn.turning > 0, untidiness[1] > untidiness[0])
        due |= tidies & np.array([~right, right])
    # Standing feet take turns, since one may have stopped short for the other's being in its way.
    waits = due & (state.change[LIFT] < 0) & (down & (astray > UNTIDY * leg))[::-1] & (now.move.speed == 0)
    return (due & ~waits) | waits[::-1]


def _step_goal(target: Floats, loco: LocomotionState, now: TickContext) -> Floats:
    """In a turn with no clip, a step lands where the turn will end, so that each foot needs only one."""
    lead = clamp(now.turn.easing, -MOST_LEAD, MOST_LEAD) * (loco.state < TURN)
    centre = now.move.position[:2, None]
    return np.concatenate([centre + turned(target[:2] - centre, lead), target[YAW:LIFT] + lead, target[LIFT:]])


def _stepped(state: FeetState, feet: Floats, goal: Floats, step: Floats, now: TickContext) -> Floats:
    """Carry each stepping foot to its goal on an arc. It travels only while it is well clear of the ground."""

    def to_go(share: Floats) -> Floats:
        return 1 - smoothstep((share - 0.04) / 0.86)

    kept = to_go(step) / np.maximum(to_go(step - _step_share(now)), 1e-6)
    # The gap closes on schedule, and the body's own travel is taken up as the foot gathers speed.
    start = state.feet.copy()
    start[:2] += now.move.velocity[:2, None] * now.dt * smoothstep(step / 0.3)
    moved = goal + _difference(start, goal) * kept
    arc = max(STEP_HEIGHT * now.clip_table.leg_length, LEAST_STEP_HEIGHT) * np.sin(np.pi * step)
    moved[LIFT] = np.maximum(feet[LIFT], arc)
    return np.where(step < 1, moved, feet)

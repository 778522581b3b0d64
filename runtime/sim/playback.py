"""Which clip plays, and at what time. The clip is first played on, and then the state machine may switch it."""

import numpy as np

from ..maths.angles import wrap, yaw_of
from ..maths.arrays import Bools, Floats, anyone, clamp, which
from ..maths.vectors import TINY, length
from .distance_matching import ADVANCE_RATES, advance_rate, approach_rate, split_pace
from .entering import HALF_TURN, directions, entered, last_direction
from .gait import SPRINT
from .locomotion import LocomotionState, TickContext
from .movement.prediction import predict_pivot, predict_stop
from .states import CYCLE, FALL_LAND, JUMP_START, NO_STATE, PIVOT, START, STOP, TURN, Conditions, choose_transitions

OPPOSED = -0.05  # a cosine: a plain right angle must not count as a reversal
STAND_IN_TIME = 0.2  # seconds that a state lasts when a looping clip stands in for its own
CATCH_UP = 1.6  # the rate of a stop that is still under way when the character has stopped
LANDING_REACH = (0.3, 2.0)  # metres
SUDDEN_STRIDE = 0.15  # a change in one tick that the feet must not follow at once
STRIDE_PER_GRADE = 1.2  # steps shorten on slopes and stairs


def step_locomotion(before: LocomotionState, now: TickContext) -> LocomotionState:
    move, wish = now.move, now.wish
    wants = wish.strength > 0
    reversing = (move.velocity[:2] * wish.way).sum(axis=0) < OPPOSED * move.speed
    heading = np.where(reversing | (move.speed == 0), wish.way, move.velocity[:2])
    heading = np.where(wants | (move.speed > 0), yaw_of(heading), before.heading)
    predicted = _predicted(now, wants, reversing)
    pivoted = before.pivoted | ~reversing

    rate, stride = _pace(before, now, length(predicted), reversing & ~pivoted)
    time = _played_on(before, now, rate)
    # A reversal keeps the hips as they are: whoever strafed on forward steps comes back on backward ones.
    previous = last_direction(before) ^ (abs(wrap(heading - before.heading)) > HALF_TURN)
    variant = directions(now, slice(None), before.state, heading, previous)
    variant = np.where(before.state == TURN, before.variant, variant)
    switched = abs(stride - before.stride) > SUDDEN_STRIDE
    kept, playing = (before.state, before.entered, before.slot, before.clip), (time, rate, stride, variant)
    played = LocomotionState(*kept, *playing, heading, pivoted, predicted, switched, before.inertia, before.idle_phase)

    target, blend = choose_transitions(played.state, _conditions(played, now, wants, reversing), now.told)
    who = which((target != NO_STATE) & ~_slowing_from_sprint(played, now, wants & ~reversing))
    return entered(played, now, who, target[who], blend[who]) if len(who) else played


def _slowing_from_sprint(state: LocomotionState, now: TickContext, runs_on: Bools) -> Bools:
    """Stops and pivots are made for a jog, so a sprint plays on until it is down to that speed."""
    _, gait, _ = state.slot
    sprinting = (state.state == CYCLE) & (gait == SPRINT) & (now.flight.time == 0)
    return sprinting & ~runs_on & (now.move.speed > now.movement.jog_speed) & (now.told is None)


def _predicted(now: TickContext, wants: Bools, reversing: Bools) -> Floats:
    velocity, predicted = now.move.velocity[:2], np.zeros((2, len(wants)))
    if len(who := which(~wants & (now.move.speed > 0))):
        predicted[:, who] = predict_stop(velocity[:, who], now.movement)
        predicted *= np.minimum(now.move.room, size := length(predicted)) / np.maximum(size, TINY)
    if len(who := which(reversing)):
        acceleration = now.wish.way[:, who] * (now.wish.strength[who] * now.movement.acceleration)
        predicted[:, who] = predict_pivot(velocity[:, who], acceleration, now.movement)
    return predicted


def _pace(state: LocomotionState, now: TickContext, remaining: Floats, turning_back: Bools) -> tuple[Floats, Floats]:
    """The play rate for this tick, and the stride scale."""
    clip_table, move, clip, time = now.clip_table, now.move, state.clip, state.time
    rate = np.where(state.state == TURN, now.turn_rate, 1.0)
    if anyone(pushing := now.flight.pushing):  # a wind-up ends as the body leaves
        winding = (clip_table.entry[clip] - time) / np.maximum(now.flight.push - now.flight.time + now.dt, now.dt)
        rate = np.where(pushing & (state.state == JUMP_START) & ~clip_table.loops[clip], winding, rate)
    if not now.techniques.distance_matching:
        return rate, np.ones_like(rate)

    cycling, own = clip_table.is_cycle[clip], ~clip_table.loops[clip]
    setting_off = (state.state == START) | (state.state == PIVOT)
    own_speed, leaving = np.maximum(clip_table.speed[clip], TINY), own & setting_off
    pace = move.travelled / now.dt / own_speed
    wanted_pace = np.where(setting_off, now.wish.top_speed / own_speed, pace)
    cycle_rate, stride = split_pace(wanted_pace, clip_table.longest[clip], now.techniques.stride_warping)
    if now.climb is not None and now.techniques.stride_warping:
        quicker = 1 + STRIDE_PER_GRADE * length(now.climb)
        cycle_rate, stride = cycle_rate * quicker, stride / quicker
    stride = np.where(np.where(setting_off, wanted_pace > 0, cycling), stride, state.stride)
    # A cycle that stands in for a start takes full strides, and waits for the ground to pass under it.
    # In a pivot it also waits for the turning point with a foot down, or with no locking, runs back.
    waiting_rate = clamp(pace / stride, *ADVANCE_RATES) * np.where(turning_back, now.techniques.foot_locking - 1, 1)
    rate = np.where(cycling, np.where(setting_off | (state.state == STOP), waiting_rate, cycle_rate), rate)
    if not anyone(own):
        return rate, stride

    if len(who := which(leaving & ~turning_back)):
        rate[who] = advance_rate(clip_table.progress, clip[who], time[who], move.travelled[who] / stride[who], now.dt)
    stopping, landing = own & (state.state == STOP), own & (state.state == FALL_LAND)
    if len(who := which((stopping & (move.speed > 0)) | (leaving & turning_back) | landing)):
        to_go = np.where(landing[who], (move.height + now.flight.lag)[who], remaining[who] / stride[who])
        rate[who] = approach_rate(clip_table.progress, clip[who], time[who], to_go, now.dt)
    return np.where(stopping & (move.speed == 0) & (time < clip_table.zero[clip]), CATCH_UP, rate), stride


def _played_on(state: LocomotionState, now: TickContext, rate: Floats) -> Floats:
    """Idles run on the clock, so that the legs and the upper body stay together in one."""
    clip_table, clip = now.clip_table, state.clip
    on_clock = now.now + state.idle_phase * clip_table.duration[clip]
    return clip_table.within(clip, np.where(clip_table.is_idle[clip], on_clock, state.time + rate * now.dt))


def _conditions(state: LocomotionState, now: TickContext, wants: Bools, reversing: Bools) -> Conditions:
    clip_table, move, clip, age = now.clip_table, now.move, state.clip, now.now - state.entered
    original = np.minimum(clip, clip_table.mirror[clip])
    near_ground = move.airborne & (move.velocity[2] < 0)
    if anyone(near_ground):
        reach = -clip_table.progress.low[clip_table.clips[now.linked, FALL_LAND, 0, 0]]
        near_ground &= move.height + now.flight.lag < np.clip(reach, *LANDING_REACH)
    return Conditions(
        wants=wants,
        reversing=reversing,
        speed=move.speed,
        airborne=move.airborne | now.flight.pushing,
        pushing=now.flight.pushing,
        time_to_apex=move.velocity[2] / now.movement.gravity,
        near_ground=near_ground,
        yaw_offset=now.turn.offset,
        turn_begins=now.turn_begins,
        age=age,
        finished=np.where(
            clip_table.loops[clip], ((age > STAND_IN_TIME) | ~wants) & ~reversing, state.time >= clip_table.exit[clip]
        ),
        outdated=clip_table.clips[now.linked, state.state, now.gait, state.variant] != original,
        reslotted=(state.slot != (now.linked, now.gait, state.variant)).any(axis=0),
        pivoted=state.pivoted,
    )

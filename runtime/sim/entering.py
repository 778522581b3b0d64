"""Entering a state: its clip, the time in that clip, and the foot that it begins on."""

from dataclasses import replace

import numpy as np

from ..maths.angles import turned, wrap
from ..maths.arrays import Floats, Ints, picked
from ..maths.vectors import TINY, length
from .clip_table import GRIP_HEIGHT
from .direction import NO_DIRECTION, cardinal_of
from .distance_matching import split_pace
from .locomotion import DUCKING, LocomotionState, TickContext
from .states import CYCLE, FALL_LAND, IDLE, JUMP_START, PIVOT, START, STOP, TURN, YAW_MODES
from .sync import matched_entry, matched_time, synced_time
from .turn.yaw_offset import BLEND_OUT

HALF_TURN = 135.0  # degrees past which the 180° clip is used
WIND_UP_RATES = (0.4, 1.5)  # a wind-up that would play more slowly is not used, and a longer one is cut
STRIDING = 0.5  # of the walk's speed: from here a jump is made from the stride
STEP_AHEAD = 0.12  # seconds: a stop or pivot is chosen for the step that is under way
MOST_INERTIA = 1.5  # a faster play rate is not carried into a blend


def last_direction(state: LocomotionState) -> Ints:
    return np.where(state.state > TURN, state.variant, NO_DIRECTION)


def directions(now: TickContext, who: Ints | slice, state: Ints, heading: Floats, previous: Ints) -> Ints:
    """Travel is judged against the legs while they hold their own yaw, and otherwise against the aim."""
    angle = wrap(heading - now.aim_yaw[who] + now.turn.offset[who] * (YAW_MODES[state] != BLEND_OUT))
    return cardinal_of(
        angle, previous, now.clip_table.has_side[now.linked[who], now.gait[who], (angle > 0).astype(int)]
    )


def entered(old: LocomotionState, now: TickContext, who: Ints, state: Ints, blend: Floats) -> LocomotionState:
    """Take the characters `who` into these states."""
    clip_table, offset = now.clip_table, now.turn.offset[who]
    variant = directions(now, who, state, old.heading[who], last_direction(old)[who])
    variant = np.where(state == TURN, (offset > 0) + 2 * (abs(offset) > HALF_TURN), variant)
    plays = np.where(pushing, _pushes_from(now, who), state) if (pushing := now.flight.pushing[who]).any() else state
    clip = clip_table.clips[now.linked[who], plays, now.gait[who], variant]

    # A clip that stands in for the next state too just plays on. A reversal turns the stride round under the feet.
    restarts = (clip != old.clip[who]) | ((state <= PIVOT) & ~clip_table.loops[clip]) | (state == PIVOT)
    time = np.where(restarts, _entry_times(old, now, who, plays, clip), old.time[who])
    if now.techniques.sync and (brakes := ((state == STOP) | (state == PIVOT)) & ~clip_table.loops[clip]).any():
        feet = _feet_along(old, now, who[brakes], clip[brakes], STEP_AHEAD)
        body = feet, now.move.speed[who[brakes]], now.techniques.foot_locking
        clip[brakes], time[brakes] = matched_entry(clip_table, clip[brakes], time[brakes], *body)
    matched = now.techniques.distance_matching and now.techniques.stride_warping
    setting_off = (state == START) | (state == PIVOT)
    speed = np.where(setting_off, now.wish.top_speed[who], now.move.speed[who])
    _, stride = split_pace(speed / np.maximum(clip_table.speed[clip], TINY), clip_table.longest[clip], matched)

    changes = {
        "state": state,
        "entered": picked(now.now, who),
        "slot": (now.linked[who], now.gait[who], variant),
        "clip": clip,
        "time": time,
        "stride": np.where(restarts, np.where(clip_table.is_cycle[clip] | setting_off, stride, 1.0), old.stride[who]),
        "variant": variant,
        "pivoted": state != PIVOT,
        "switched": True,  # even where the clip plays on, its stride may change at once
    }
    fields = {name: getattr(old, name).copy() for name in changes}
    for name, values in changes.items():
        fields[name][..., who] = values
    left = np.array([old.clip[who], old.time[who], np.minimum(old.rate[who], MOST_INERTIA), old.state[who]])
    ducks = clip_table.is_crouched[clip] & ~clip_table.is_crouched[old.clip[who]] & (old.state[who] <= PIVOT)
    blend = np.where(ducks, DUCKING * now.techniques.stance_time, blend)
    inertia = old.inertia.switched(who, left, now.now, blend * now.techniques.blend_scale)
    return replace(old, inertia=inertia, **fields)


def _pushes_from(now: TickContext, who: Ints) -> Ints:
    """The state whose clip plays until the body leaves the ground."""
    wind_up = now.clip_table.entry[now.clip_table.clips[now.linked[who], JUMP_START, 0, 0]]
    standing = np.where(wind_up > WIND_UP_RATES[0] * now.flight.push[who], JUMP_START, IDLE)
    return np.where(now.move.speed[who] > STRIDING * now.movement.walk_speed, CYCLE, standing)


def _entry_times(old: LocomotionState, now: TickContext, who: Ints, state: Ints, clip: Ints) -> Floats:
    clip_table = now.clip_table
    idle_time = clip_table.idle_time(clip, old.idle_phase[who], picked(now.now, who))
    time = np.where(clip_table.is_idle[clip], idle_time, clip_table.entry[clip])
    if (jumps := state == JUMP_START).any():
        time = np.maximum(time - WIND_UP_RATES[1] * now.flight.push[who] * (now.flight.pushing[who] & jumps), 0.0)
    approaching = ~clip_table.loops[clip] & ((state == STOP) | (state == PIVOT) | (state == FALL_LAND))
    if now.techniques.distance_matching and approaching.any():
        to_go = np.where(state == FALL_LAND, (now.move.height + now.flight.lag)[who], length(old.predicted[:, who]))
        time = np.where(approaching, np.minimum(clip_table.progress.time(clip, -to_go), clip_table.zero[clip]), time)
    if now.techniques.sync and (cycling := clip_table.is_cycle[clip]).any():
        time[cycling] = _cycle_times(old, now, who[cycling], state[cycling], clip[cycling])
    return time


def _cycle_times(old: LocomotionState, now: TickContext, who: Ints, state: Ints, clip: Ints) -> Floats:
    """Markers lead where both clips have them and go much the same way. Otherwise the feet themselves do."""
    clip_table, leader = now.clip_table, old.clip[who]
    time = synced_time(clip_table, leader, old.time[who], clip)
    alike = abs(wrap(clip_table.direction[clip] - clip_table.direction[leader])) < HALF_TURN
    unled = ~(clip_table.has_phase[leader] & clip_table.has_phase[clip] & alike & old.pivoted[who] & (state == CYCLE))
    if unled.any():
        who, clip = who[unled], clip[unled]
        time[unled] = matched_time(clip_table, clip, _feet_along(old, now, who, clip), grounded=state[unled] != CYCLE)
    return time


def _feet_along(
    old: LocomotionState, now: TickContext, who: Ints, clip: Ints, ahead: float = 0.0
) -> tuple[Floats, Floats]:
    """The feet's places and lifts, as a clip that travels the character's way would have them.

    With one foot down, it is taken back and the other forward, by `ahead` seconds of travel.
    """
    up = (now.lift[:, who] > GRIP_HEIGHT) * ahead
    reach = now.feet[..., who] - now.move.position[:2, None, who] + now.move.velocity[:2, None, who] * (up - up[::-1])
    return turned(reach, now.clip_table.direction[clip] - old.heading[who]), now.lift[:, who]

"""Orientation warping, stride warping and lean: fitting a clip's steps to the way the character really goes."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..maths.angles import ground_direction, turned, wrap
from ..maths.arrays import Bools, Floats, clamp
from ..maths.damping import approach, damped, settled, spring
from ..maths.vectors import unit
from .clip_table import ClipFeet
from .gait import CROUCH
from .locomotion import DUCKING, LocomotionState, TickContext
from .states import PIVOT, START, STOP, TURN

MOST_TWIST = 100.0  # degrees between the stance and the body
TWIST_FREQUENCY = 16.0
HIPS_SPEED = 16.0  # 1/s: how quickly the pelvis follows the aim
FASTEST_WARP = 1200.0  # degrees a second
LEAN_FREQUENCY = 10.0
LEAN_PER_YAW_RATE = 0.0375  # Lyra's, in degrees for each degree a second
MOST_LEAN = 12.0
LEAN_PER_GRADE = 12.0  # degrees, uphill
LOWEST_SWING = 0.035  # metres: a shortened stride is lowered too, but not under this
SQUAT_LOWERS = 0.7  # the share of its swing that a foot loses in a crouch made from standing clips
SINK_PER_STRIDE, SINK_SPEED = 0.2, 8.0
SOFT_KNEES = 0.09  # the sink of a jump, which is not to land on straight legs


@dataclass(frozen=True, slots=True, eq=False)
class WarpState:
    angle: Floats  # degrees from the way the clip travels to the way the character does
    twist: Floats  # degrees that the stance is turned to the right of the body
    twist_velocity: Floats
    lean: Floats  # (2, N): which way the top of the body tips, and by how many degrees, seen from the body
    lean_velocity: Floats
    squat: Floats  # 0 to 1: a crouch made from standing clips
    sink: Floats  # of the leg: how far the pelvis is lowered, so that lengthened strides do not lock the knees
    hips: Floats  # degrees that the pelvis is turned to the right, with the stance and toward the aim
    facing: Floats  # the pelvis's whole yaw against the body, with its clips' own

    @classmethod
    def upright(cls, count: int) -> Self:
        zero, flat = np.zeros(count), np.zeros((2, count))
        return cls(zero, zero, zero, flat, flat, zero, zero, zero, zero)


def step_warp(
    state: WarpState, loco: LocomotionState, now: TickContext, body_yaw: Floats, yaw_change: Floats, feet_lag: Floats
) -> WarpState:
    """`feet_lag` is the mean yaw of the feet against their clip."""
    travels = (now.clip_table.speed[loco.clip] > 0) & now.techniques.orientation_warping
    angle = wrap(loco.heading - body_yaw - now.clip_table.direction[loco.clip]) * travels
    # A stop keeps its steps on the line of travel, but squares the stance, so that it ends where the idle stands.
    target = clamp(angle, -MOST_TWIST, MOST_TWIST) * (loco.state != STOP)
    twist, twist_velocity = spring(state.twist - target, state.twist_velocity, TWIST_FREQUENCY, now.dt)
    twist = settled(twist) + target
    aim = now.turn.offset * now.clip_table.hip_aim * (now.linked < len(now.clip_table.clips) - 1)  # some set is linked
    aim *= np.minimum(abs(now.turn.offset) / 90, 1.0) ** 2  # the waist gives first
    aim = np.where(loco.state == TURN, feet_lag, aim)  # a pelvis that ran ahead of the feet would cross the legs
    to_aim = settled(damped(state.hips - state.twist * now.techniques.hip_twist, aim, HIPS_SPEED, now.dt))

    pace = np.minimum(now.move.speed / now.movement.jog_speed, 1.0) * ((loco.state >= START) & (loco.state <= PIVOT))
    amount = clamp(yaw_change * (LEAN_PER_YAW_RATE / now.dt), -MOST_LEAN, MOST_LEAN) * pace * now.techniques.lean
    inward = ground_direction(loco.heading - body_yaw + 90) * amount
    if now.climb is not None:
        inward = inward + turned(now.climb, -body_yaw) * (LEAN_PER_GRADE * now.techniques.lean)
    lean, lean_velocity = spring(state.lean - inward, state.lean_velocity, LEAN_FREQUENCY, now.dt)

    squats = (now.gait == CROUCH) & ~now.clip_table.is_crouched[loco.clip] & ~now.move.airborne
    squat = approach(state.squat, squats * 1.0, now.dt / now.techniques.stance_time / np.where(squats, DUCKING, 1))
    soft = SOFT_KNEES * (now.move.airborne & (now.flight.lag > 0))
    sink = damped(state.sink, np.maximum(loco.stride - 1, 0.0) * SINK_PER_STRIDE + soft, SINK_SPEED, now.dt)
    springs = twist, settled(twist_velocity), settled(lean) + inward, settled(lean_velocity)
    return WarpState(angle, *springs, squat, settled(sink), twist * now.techniques.hip_twist + to_aim, state.facing)


def jumped(before: WarpState, after: WarpState, loco: LocomotionState, dt: float) -> Bools:
    """Whose warped feet do not follow on from the last tick's: the clip switched, or the way of travel did."""
    return loco.switched | (abs(wrap(after.angle - before.angle)) > FASTEST_WARP * dt)


def warped_feet(warp: WarpState, loco: LocomotionState, now: TickContext, body_yaw: Floats) -> ClipFeet:
    """Where the clip puts the feet in the world, with its strides scaled and turned about the stance."""
    clip_table, feet = now.clip_table, now.clip_table.feet_at(loco.clip, loco.time)
    stance, way = clip_table.stance.take(loco.clip, axis=2), clip_table.way.take(loco.clip, axis=1)[:, None]
    reach = feet.place - stance
    reach = reach + way * ((reach * way).sum(axis=0) * (loco.stride - 1))
    place = now.move.position[:2, None] + turned(stance, body_yaw + warp.twist) + turned(reach, body_yaw + warp.angle)
    lift = np.minimum(feet.lift, np.maximum(feet.lift * (loco.stride * (1 - SQUAT_LOWERS * warp.squat)), LOWEST_SWING))
    return ClipFeet(place, feet.yaw + (body_yaw + warp.twist), lift, feet.disable_ik)


def unlocked_feet(warp: WarpState, loco: LocomotionState, now: TickContext, last_yaw: Floats) -> ClipFeet | None:
    """With locking off: where this clip, warped as it is now, had the feet a tick ago."""
    if now.techniques.foot_locking:
        return None
    time = loco.time - loco.rate * now.dt
    time = now.clip_table.within(loco.clip, np.where(now.clip_table.loops[loco.clip], time, np.maximum(time, 0.0)))
    feet, way = warped_feet(warp, replace(loco, time=time), now, last_yaw), unit(now.move.velocity[:2])
    return replace(feet, place=feet.place - (way * now.move.travelled)[:, None])

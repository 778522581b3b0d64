"""Keeps the pelvis and the legs to a person's speeds, whatever the clips and their blends ask for.

It needs no bones: each leg is a line from hip to ankle, whose length gives the knee's bend.
"""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ...maths.angles import ground_direction, turned
from ...maths.arrays import Floats, Ints, anyone, clamp, smoothstep, which
from ...maths.vectors import TINY, cross, length, pelvis_drop, unit
from ...model.body import REFERENCE_LEG
from ..clip_table import GRIP_HEIGHT, ClipLegs
from ..foot_locking import FeetState, held_back
from ..gait import CROUCH
from ..ground.body import GroundState
from ..locomotion import TickContext
from ..warping import WarpState
from . import pelvis
from .ankles import raised_heels, rolled

FASTEST_KNEE, FASTEST_THIGH = math.radians(890.0), math.radians(660.0)  # a second, for the reference leg
FAST_RUN = 6.0  # m/s for the reference leg, over which thighs may swing faster in proportion
KNEE_FOLLOWS = 0.7  # of a foot's yaw
SWIVELS = np.array([[[-1], [-0.06]], [[0.06], [1]]], np.float32)  # radians: a knee that turned in would hit the other
ROUNDING = 1e-5  # metres
# Shares of the leg.
STRAIGHT = 0.98  # unless its clip is straighter: the last hundredths would snap the knee
SHALLOWEST = 0.3  # a leg that is folded flatter would swing wildly at the least move
MOST_DROP = 0.26  # how far the pelvis may sink for a foot
DROP_HEIGHT = 0.11  # a foot this high does not pull the pelvis down
SUNK = 0.03  # a pelvis this far under its clips' flexes the ankles further
SQUAT = 0.3  # how far the pelvis sinks in a crouch made from standing clips


@dataclass(frozen=True, slots=True, eq=False)
class LegsState:
    """Seen from the body, in metres. Fields are `(N,)` unless marked."""

    height: Floats  # of the pelvis
    velocity: Floats
    wanted: Floats  # the height that it is making for
    drop: Floats  # how far under the clips' pelvis that is
    lines: Floats  # (3, 2 legs, N): from hip to ankle
    rise: Floats  # (2 legs, N): added to each foot's lift
    knees: Floats  # (2 legs, N): the yaw at which the clips and the pelvis point each
    swivel: Floats  # (2 legs, N): radians that it is turned further, about its leg's line
    heel: Floats  # (2 feet, N): radians that each is raised, where the ankle could not flex further

    @classmethod
    def standing(
        cls, clips: ClipLegs, feet: FeetState, warp: WarpState, place: Floats, yaw: Floats, leg: float
    ) -> Self:
        drop = (warp.squat * SQUAT * leg).astype(np.float32)
        lines, height = _ankles(clips, feet, place, yaw) - clips.hips[:, :2], clips.hips[2, 2] - drop
        lines[2] += drop
        zero, zeros = np.zeros_like(drop), np.zeros_like(clips.knees)
        return cls(height, zero, height, drop, lines, zeros, clips.knees, zeros, zeros)


def step_legs(
    state: LegsState,
    clips: ClipLegs,
    feet: FeetState,
    warp: WarpState,
    body_yaw: Floats,
    ground: GroundState | None,
    now: TickContext,
) -> tuple[LegsState, FeetState]:
    """Also gives the feet, since one that is up is held back where its leg could not keep pace."""
    leg, (thigh, shin) = now.clip_table.leg_length, now.clip_table.leg_bones
    if not thigh * shin:
        return state, feet
    heel = state.heel
    low = ((state.drop > SUNK * leg) | (now.gait == CROUCH)) & now.techniques.foot_locking
    if len(who := which(low | heel.any(axis=0))):
        heel = raised_heels(heel, who, _shins(state, who, thigh, shin), clips, feet, body_yaw, now)
        clips = replace(clips, ankles=rolled(clips.ankles, heel))
    hips = _warped_hips(clips.hips, warp)
    lines = _ankles(clips, feet, now.move.position[:2], body_yaw) - hips[:, :2]
    if ground:  # the pelvis keeps its speed in the world, and so its limit holds on stairs too
        lines += ground.ankle_shift(clips.ankles, feet, now.move, body_yaw)
        state = replace(state, height=state.height - ground.climbed, wanted=state.wanted - ground.climbed)
    longest, lift = np.maximum(clips.span, STRAIGHT * (thigh + shin)), feet.lift.astype(np.float32)

    crouch = ((smoothstep(warp.squat) * SQUAT + warp.sink) * leg).astype(np.float32)
    short = pelvis_drop(lines, longest)
    wanted = hips[2, 2] - _needed_drop(lines, short, lift, crouch, leg) * feet.ik.astype(np.float32)
    bounds = np.array([MOST_DROP * leg + crouch, np.maximum(*np.where(feet.planted, short, -leg))])
    lowest, highest = hips[2, 2] - bounds  # over the second, it would pull a planted foot up
    gaps = np.array([state.wanted, lowest, np.maximum(highest, wanted)]) - state.height
    velocity, height = pelvis.following(state.velocity, (wanted - state.wanted) / now.dt, gaps, now), state.height
    if anyone(now.flight.lag) or anyone(now.before.airborne):
        reach = hips[2, 2] - np.minimum(*np.where(feet.planted, short, leg))
        reach = np.where(feet.planted.any(axis=0), reach, np.inf)
        height, velocity = pelvis.in_jump(height, state.velocity, velocity, reach, now)
    height = height + velocity * now.dt
    drop = hips[2, 2] - height
    lines[2] += drop

    twist = warp.hips.astype(np.float32)
    astray = (feet.yaw - body_yaw).astype(np.float32) - clips.foot_yaws - twist
    followed = clamp(KNEE_FOLLOWS * np.sin(astray * (np.pi / 180)), *SWIVELS)
    knees = clips.knees + twist
    allowed, swivel = _within_speeds(state, lines, knees, followed, longest, now)
    free = feet.freedom.astype(np.float32)
    if ground:  # a leg that is late in reaching down to a tread must still carry its foot past the edge
        free *= (state.rise < GRIP_HEIGHT) | (length(lines[:2]) > -lines[2])
    shift = (allowed[:2] - lines[:2]) * free
    lines[:2] += shift
    # A planted foot cannot move along the ground, so it rises instead.
    span = length(allowed)
    upright = -np.sqrt(np.maximum(span**2 - lines[0] ** 2 - lines[1] ** 2, span**2 / 4))
    rise = np.maximum(upright + (allowed[2] - upright) * free - lines[2], -lift * free)
    rise *= length(allowed - lines) > ROUNDING
    lines[2] += rise

    if len(who := which(abs(shift).max(axis=(0, 1)) > ROUNDING)):
        feet = held_back(feet, who, turned(shift.take(who, axis=2), body_yaw[who]))
    return LegsState(height, velocity, wanted, drop, lines, rise, knees, swivel, heel), feet


def knee_poles(ways: Floats, knees: Floats, swivel: Floats) -> Floats:
    """The way that each knee points, square to the unit line of its leg. See `LegsState`."""
    x, y = ground_direction(knees)
    forward = unit(np.array([-x * ways[2], -y * ways[2], x * ways[0] + y * ways[1]]))
    return forward * np.cos(swivel) + cross(ways, forward) * np.sin(swivel)


def _shins(state: LegsState, who: Ints, thigh: float, shin: float) -> Floats:
    """From each ankle to its knee."""
    lines, knees, swivel = (each.take(who, axis=-1) for each in (state.lines, state.knees, state.swivel))
    span = np.maximum(length(lines), TINY)
    ways, along = lines / span, clamp((span**2 + shin**2 - thigh**2) / (2 * span), -shin, shin)
    return knee_poles(ways, knees, swivel) * np.sqrt(shin**2 - along**2) - ways * along


def _warped_hips(hips: Floats, warp: WarpState) -> Floats:
    """Turned with the stride, and tipped into a curve about the ground."""
    flat = turned(hips[:2], warp.hips.astype(np.float32))
    lean = np.radians(warp.lean[:, None], dtype=np.float32)
    height = hips[2] * (1 - (lean[0] ** 2 + lean[1] ** 2) / 2) - (lean * flat).sum(axis=0)
    return np.concatenate([flat + lean * hips[2], height[None]])


def _ankles(clips: ClipLegs, feet: FeetState, centre: Floats, body_yaw: Floats) -> Floats:
    place = turned((feet.place - centre[:, None]).astype(np.float32), -body_yaw.astype(np.float32))
    place += turned(clips.ankles[:2], (feet.yaw - body_yaw).astype(np.float32))
    return np.concatenate([place, (clips.ankles[2] + feet.lift.astype(np.float32))[None]])


def _needed_drop(lines: Floats, short: Floats, lift: Floats, crouch: Floats, leg: float) -> Floats:
    """By `crouch`, or further if a foot on or near the ground would be out of reach, but never onto a foot."""
    needed = clamp(short, 0.0, MOST_DROP * leg) * (1 - smoothstep(lift / (DROP_HEIGHT * leg)))
    room = lift - lines[2] - SHALLOWEST * leg
    return np.minimum(np.maximum(np.maximum(*needed), crouch), np.minimum(*room))


def _within_speeds(
    before: LegsState, lines: Floats, knees: Floats, swivel: Floats, longest: Floats, now: TickContext
) -> tuple[Floats, Floats]:
    """As far toward these `lines` and this `swivel` as knee and thigh can go in a tick."""
    (thigh, shin), leg = now.clip_table.leg_bones, now.clip_table.leg_length
    both = np.concatenate([before.lines[:, None], lines[:, None]], axis=1)  # a tick ago and now, on the second axis
    spans = np.maximum(length(both), TINY)
    ways, spans = both / spans, clamp(spans, SHALLOWEST * leg, longest)
    bends = np.arccos(clamp((spans**2 - thigh**2 - shin**2) / (2 * thigh * shin), -1.0, 1.0))
    # Where the clips turn a knee too fast, the swivel takes the turn back, and gives it out later.
    start = before.swivel - (knees - before.knees) * (np.pi / 180) * -ways[2, 1]
    forward = knee_poles(ways, np.array([before.knees, knees]), np.array([before.swivel, swivel]))
    thighs = (ways * (thigh + shin * np.cos(bends)) + forward * (shin * np.sin(bends))) / spans
    fold, swing = bends[1] - bends[0], length(thighs[:, 1] - thighs[:, 0])

    size, speed = math.sqrt(leg / REFERENCE_LEG), now.move.speed.astype(np.float32)
    seconds, run = now.dt / min(size, 1.0), FAST_RUN * size
    most_fold = FASTEST_KNEE * seconds * np.maximum(speed / min(now.movement.jog_speed, run), 1.0)
    most_swing = FASTEST_THIGH * seconds * np.maximum(speed / run, 1.0)
    share = 1 / np.maximum(np.maximum(abs(fold) / most_fold, swing / most_swing), 1.0)
    way = unit(ways[:, 0] + (ways[:, 1] - ways[:, 0]) * share)
    span = np.sqrt(thigh**2 + shin**2 + 2 * thigh * shin * np.cos(bends[0] + fold * share))
    return way * span, swivel + (start - swivel) * (1 - share)

"""The body over the ground. The capsule takes a stair at once, and the body follows on a spring."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ...maths.angles import UP, direction, turned
from ...maths.arrays import Floats, anyone, clamp
from ...maths.damping import damped, settled, spring
from ...maths.vectors import TINY, length, unit
from ...model.body import REFERENCE_LEG
from ..foot_locking import FeetState
from ..gait import CROUCH
from ..locomotion import LocomotionState, TickContext
from ..movement.capsule import MoveState
from ..movement.probe import CHEST, Probe, along, at_height
from .feet import FootGround, guided, supported
from .touchdown import predict_touchdown

RISE_FREQUENCY = 10.0  # rad/s, for the reference leg
# Where the ground is read, in lags of the spring ahead. Their mean is 1, so on an even slope the body does not lag.
LOOK_AHEAD = np.array([0.5, 1.0, 1.5])[:, None]
GRADE_SPEED = 10.0  # 1/s
SINK_PER_GRADE, SINK_DOWNHILL = 0.22, 0.3  # of the leg: on a slope the lower foot needs the slack
WEAPON_REACH = 1.6  # of the leg: how far ahead a wall can matter to a weapon
SHOULDERS = np.array([-0.22, 0.22])[:, None]  # of the leg, to the side
WALL_NEARS, WALL_LEAVES = 40.0, 8.0  # 1/s
SETTLING_TIME = 10.0  # seconds: one tick this long brings every spring to rest


@dataclass(frozen=True, slots=True, eq=False)
class GroundState:
    """Each field is `(N,)` unless marked."""

    offset: Floats  # metres from the capsule up to where the body is shown
    rise: Floats  # m/s: how quickly the body climbs
    grade: Floats  # (2, N): the slope that the body travels, on which stairs are a ramp
    climb: Floats  # (2, N): the part of that along the way of travel, while it moves
    climbed: Floats  # metres that the body rose in this tick, other than by flying
    wall: Floats  # metres along the aim from the chest to a wall, smoothed
    feet: FootGround

    @classmethod
    def at_rest(cls, move: MoveState, feet: FeetState, ankles: Floats, probe: Probe, leg: float) -> Self:
        """At rest, with each foot on the ground that it is over."""
        zero, under = np.zeros_like(move.speed), FootGround.at(move.position[2])
        under = supported(under, feet, ankles, 0.0, move, move.slope, probe, SETTLING_TIME)
        offset = (under.floor.min(axis=0) - move.position[2]) * ~move.airborne
        return cls(offset, zero, move.slope, np.zeros_like(move.slope), zero, zero + WEAPON_REACH * leg, under)

    def ankle_shift(self, ankles: Floats, feet: FeetState, move: MoveState, body_yaw: Floats) -> Floats:
        """Seen from the body: about how far the ground moves ankles that are this far from their balls."""
        ankles = at_height(turned(ankles, feet.yaw - body_yaw), ankles[2])
        slope, nudge = turned(self.feet.slope, -body_yaw), turned(self.feet.nudge, -body_yaw)
        height = self.feet.floor - move.position[2] - self.offset + along(slope, ankles)
        return at_height(nudge - slope * ankles[2], height - ankles[2] * along(slope, slope) / 2)

    def raised(self, height: Floats) -> Self:
        """With the feet's floor this much higher, for a body that is carried."""
        return replace(self, feet=replace(self.feet, floor=self.feet.floor + height))


def step_ground(
    state: GroundState,
    feet: FeetState,
    loco: LocomotionState,
    now: TickContext,
    stride_yaw: Floats,
    pitch: Floats,
    probe: Probe,
) -> GroundState:
    before, move, dt, leg = now.before, now.move, now.dt, now.clip_table.leg_length
    z, way, grounded = move.position[2], unit(move.velocity[:2]), ~move.airborne
    frequency = RISE_FREQUENCY * math.sqrt(REFERENCE_LEG / leg)
    moving = np.minimum(2 * move.speed / now.movement.walk_speed, 1.0) * grounded

    ahead, steepness = _ground_ahead(move, way, 2 / frequency, probe)
    grade = (move.slope + way * (steepness - along(move.slope, way)) * moving) * grounded
    grade = settled(damped(state.grade, grade, GRADE_SPEED, dt))

    # In the air the feet and the body go with the capsule, except where it is lifted onto a ledge.
    flown = np.where(before.airborne | move.airborne, np.minimum(z - before.position[2], _most_rise(now)), 0.0)
    flown = np.where(abs(z - before.position[2]) > leg + move.travelled, z - before.position[2], flown)  # a teleport
    under = state.raised(flown).feet if anyone(flown) else state.feet
    under = guided(under, feet, predict_touchdown(feet, loco, now, stride_yaw), move, grade, probe, dt)

    sink = leg * np.maximum(SINK_PER_GRADE * length(grade), SINK_DOWNHILL * -steepness)
    sink *= np.sqrt(now.movement.walk_speed / np.maximum(move.speed, now.movement.walk_speed))  # a run's knees are bent
    target = ((ahead - sink) * moving + under.floor.min(axis=0) * (1 - moving) - z) * grounded
    stepped = z - before.position[2] - flown
    offset, rise = spring(state.offset - stepped - target, state.rise, frequency, dt)
    offset = clamp(settled(offset) + target, -leg, leg)

    wall = _wall_ahead(at_height(move.position[:2], z + offset), now, pitch, probe)
    wall = np.where(wall < state.wall, *(damped(state.wall, wall, speed, dt) for speed in (WALL_NEARS, WALL_LEAVES)))
    climb = settled(damped(state.climb, way * steepness * moving, GRADE_SPEED, dt))
    return GroundState(offset, settled(rise), grade, climb, stepped + offset - state.offset, wall, under)


def settle_feet(
    state: GroundState, feet: FeetState, ankles: Floats, rise: Floats, now: TickContext, probe: Probe
) -> tuple[GroundState, Floats]:
    """Corrects the feet's floors after the legs have moved the feet. Also gives how far that moves each ankle."""
    under = supported(state.feet, feet, ankles, rise, now.move, state.grade, probe, now.dt)
    return replace(state, feet=under), (UP[:, None, None] * (under.floor - state.feet.floor)).astype(np.float32)


def _most_rise(now: TickContext) -> Floats:
    """Metres in this tick that flight accounts for."""
    speed = np.maximum(now.before.velocity[2], now.move.velocity[2]) + now.movement.gravity * now.dt
    return np.maximum(speed, 0.0) * now.dt


def _ground_ahead(move: MoveState, way: Floats, lag: float, probe: Probe) -> tuple[Floats, Floats]:
    """The mean height of the ground to come, and its rise in a metre. It ends where it jumps by more than a step."""
    step, distances = probe.capsule.step_height, np.minimum(LOOK_AHEAD * lag * move.speed, move.room)
    top = np.minimum(move.ground + step + distances, move.ceiling - step / 2)
    reach = (top - move.ground + step + distances) * (distances > 0) * ~move.airborne
    heights, _ = probe.ground(move.position[:2, None] + way[:, None] * distances, top, reach)
    last, total, joined = move.ground, np.zeros_like(move.ground), ~move.airborne
    for height in heights:
        joined = joined & (abs(height - last) <= step)
        last = np.where(joined, height, last)
        total = total + last
    return total / len(heights), clamp((last - move.ground) / np.maximum(distances[-1], step + TINY), -1.0, 1.0)


def _wall_ahead(position: Floats, now: TickContext, pitch: Floats, probe: Probe) -> Floats:
    """From either shoulder, since a wall at an angle is nearer to one."""
    leg = now.clip_table.leg_length
    beside = turned(np.array([SHOULDERS * leg, 0 * SHOULDERS]), now.aim_yaw)
    height = position[2] + CHEST * probe.capsule.tallness(now.gait == CROUCH)
    origins = at_height(position[:2, None] + beside, height)
    distances, _ = probe.cast(origins, direction(now.aim_yaw, pitch)[:, None], WEAPON_REACH * leg)
    return np.minimum(distances.min(axis=0), WEAPON_REACH * leg)

"""What the deciding half knows about the clips: curves and foot tracks, but no bones. All sets share one flat table."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ..maths.angles import ground_direction
from ..maths.arrays import Bools, Floats, Ints, Number

NO_CLIP = -1
GRIP_HEIGHT, FREE_HEIGHT = 0.013, 0.024  # metres of lift: a foot is down under the first, and free over the second
FASTEST_WALK = 2.4  # m/s, for a leg of 1 m


class CurveTable:
    """One rising curve for each clip, laid end to end so that a crowd can look up any mix of them at once."""

    def __init__(self, curves: Sequence[Floats], rates: Floats) -> None:
        # The slight tilt makes a flat stretch invertible.
        rising = [np.maximum.accumulate(curve.astype(float)) + 1e-9 * np.arange(len(curve)) for curve in curves]
        self.low, self.high = np.array([curve[0] for curve in rising]), np.array([curve[-1] for curve in rising])
        self._shifts = np.cumsum(self.high - self.low + 1) - self.high
        self._keys = np.concatenate([curve + shift for curve, shift in zip(rising, self._shifts, strict=True)])
        self._times = np.concatenate([np.arange(len(curve)) / rate for curve, rate in zip(curves, rates, strict=True)])
        self._starts = np.cumsum([0.0, *(len(curve) / rate for curve, rate in zip(curves, rates, strict=True))])
        self._clock = self._times + np.repeat(self._starts[:-1], [len(curve) for curve in curves])
        self._durations = np.array([len(curve) - 1 for curve in curves]) / rates

    def value(self, clip: Ints, time: Floats) -> Floats:
        clock = self._starts[clip] + np.minimum(time, self._durations[clip])
        return np.interp(clock, self._clock, self._keys) - self._shifts[clip]

    def time(self, clip: Ints, value: Floats) -> Floats:
        """When the curve has this value, clamped to the clip."""
        inside = np.minimum(np.maximum(value, self.low[clip]), self.high[clip])
        return np.interp(inside + self._shifts[clip], self._keys, self._times)


@dataclass(frozen=True, slots=True, eq=False)
class ClipFeet:
    """Both feet as a clip has them, left then right, seen from the character."""

    place: Floats  # (2, 2 feet, N): where the ball would be if the foot were rolled flat
    yaw: Floats  # (2 feet, N)
    lift: Floats  # (2 feet, N): exactly 0 on the ground
    disable_ik: Floats  # (N,)


@dataclass(frozen=True, slots=True, eq=False)
class ClipLegs:
    """Both legs as the clips have them, seen from the character."""

    hips: Floats  # (3, 3, N): the left and right hip joints, then the pelvis
    ankles: Floats  # (3, 2 feet, N): from the foot's place, at no yaw and no lift
    facing: Floats  # (N,): the pelvis's yaw
    span: Floats  # (2 legs, N): from hip to ankle
    knees: Floats  # (2 legs, N): the yaw at which each points
    foot_yaws: Floats  # (2 feet, N)
    flexion: Floats  # (2 legs, N): see `ankle_flexion`

    @classmethod
    def of(cls, rows: Floats) -> Self:
        """Rows have the hips' centre and then their yaw, reach and rise, so that a blend turns them evenly."""
        values = rows.T.copy()
        centre, (yaw, reach, rise) = values[0:9:3], values[1:9:3].copy()
        half = np.array([*(ground_direction(yaw - 90) * reach), rise])
        values[0:9:3], values[1:9:3] = centre + half, centre - half
        return cls(values[:9].reshape(3, 3, -1), values[9:15].reshape(3, 2, -1), yaw, *values[15:].reshape(4, 2, -1))


@dataclass(frozen=True, eq=False)
class ClipTable:
    """From `first` to `mirror`, a value a clip. The last set is "nothing linked".

    States are idle, turn, and then the others of `STATE_NAMES`. Gaits are walk, jog, crouch and sprint.
    """

    first: Ints  # its first frame: time t is at frame `first + t * rate`, interpolated linearly
    rate: Floats  # frames a second
    duration: Floats  # seconds
    loops: Bools
    is_cycle: Bools
    is_idle: Bools
    is_crouched: Bools
    speed: Floats
    direction: Floats  # of travel; a pivot's is the way it leaves
    entry: Floats  # seconds: where the action begins, after any lead-in
    zero: Floats  # where it stops, turns back, touches down or has turned
    exit: Floats  # where the next state may take over
    stance: Floats  # (2, 2 feet, clips): the places that strides are measured from
    longest: Floats  # the most that its strides may be scaled by
    has_phase: Bools  # it has foot markers
    mirror: Ints  # its copy on the other foot, which comes later in the table, or that copy's original; else itself

    progress_keys: Floats  # (frames,): `Distance`, `GroundDistance` or a turn's share; use its running maximum
    phase_keys: Floats  # (frames,): strides, whole at an `L` marker and half at an `R`
    feet: Floats  # (9, frames): the fields of `ClipFeet`
    legs: Floats  # (frames, 23): the fields of `ClipLegs`

    clips: Ints  # (sets, states, gaits, 4): forward, backward, left, right; or turns of -90, 90, -180 and 180
    has_side: Bools  # (sets, gaits, 2): whether it has its own cycle to the left, and to the right
    pushes: Bools  # (sets,): whether leg IK can make a jump's push and tuck, which would spoil a somersault
    recovery: Ints  # (sets,): the clip that is added after a landing
    upper_body: Ints  # (sets, ads, crouched, 3): the layer when standing, moving and sprinting
    layer_count: int

    leg_length: float
    touchdowns: Floats  # (3, 2 feet, frames): the frames until that foot is next down, and its x and y then
    leg_bones: Floats  # (2,): thigh and shin; zeros for a body that leg IK cannot serve
    aim_height: float  # the height from which a target is aimed at
    hip_aim: float  # the share of the yaw offset that the pelvis takes; none where aim poses turn it

    def frame(self, clip: Ints, time: Floats) -> Floats:
        """The fractional row in the tables of frames."""
        return self.first[clip] + time * self.rate[clip]

    def within(self, clip: Ints, time: Floats) -> Floats:
        """The time taken round a loop, or else held at the clip's end."""
        duration = self.duration[clip]
        return np.where(self.loops[clip], time - duration * np.floor(time / duration), np.minimum(time, duration))

    def idle_time(self, clip: Ints, phase: Floats, now: Number) -> Floats:
        """Idles run on the clock, so that the legs and the upper body stay together in one."""
        return self.within(clip, now + phase * self.duration[clip])

    def leg_rows(self, frame: Floats) -> Floats:
        row = frame.astype(int)
        here, following = self.legs.take(row, axis=0), self.legs.take(row + 1, axis=0, mode="clip")
        following -= here
        following *= (frame - row).astype(np.float32)[:, None]
        here += following
        return here

    def feet_at(self, clip: Ints, time: Floats) -> ClipFeet:
        frame = self.frame(clip, time)
        row = frame.astype(int)
        values = self.feet.take(row, axis=1) + self._feet_changes.take(row, axis=1) * (frame - row)
        return ClipFeet(values[:4].reshape(2, 2, *row.shape), values[4:6], values[6:8], values[8])

    @cached_property
    def progress(self) -> CurveTable:
        return CurveTable(np.split(self.progress_keys, self.first[1:]), self.rate)

    @cached_property
    def phase(self) -> CurveTable:
        return CurveTable(np.split(self.phase_keys, self.first[1:]), self.rate)

    @cached_property
    def way(self) -> Floats:
        """Each clip's direction as a vector."""
        return ground_direction(self.direction)

    @cached_property
    def _feet_changes(self) -> Floats:
        changes = np.diff(self.feet, axis=1, append=self.feet[:, -1:])
        changes[:, self.first[1:] - 1] = 0
        return changes

"""Tells a clip's kind from its motion. The name decides only where the motion could be either of two things."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from ....runtime.maths.arrays import Floats, spans
from ....runtime.maths.vectors import length
from ....runtime.model.clip import Kind, RootTrack
from ..maths.signals import changes, smoothed, spread
from .climbs import is_ladder, rise_of
from .footing import Footing
from .motion import Motion
from .path import extent, progress, turning_point
from .repeats import CALM, is_calm, is_gesture
from .root_track import HIPS_TRAVEL, HIPS_TURN, KEYED_TRAVEL, LONG_DROP, LONG_LUNGE, ON_THE_SPOT, TOPPLED, Carrier
from .stances import PACE_SECONDS

AT_REST = 0.4  # of the top speed: a clip that opens or closes slower than this starts or stops
LEAP_SECONDS = 0.25  # in the air: longer than the flight of a run
OFF_FLOOR = 0.08  # metres
GAIT_SPEEDS = (0.4, 1.5)  # metres a second: the slowest walk and run that overrule a name
POSE_SECONDS = 0.5  # a still clip that is shorter is a pose, and a longer one an idle
LEVEL = 0.15  # metres within which the hips stay, unless they sit, crouch or rise
GAIT_FEET_DOWN = 1.6  # on average: with more feet on the ground than this, it shuffles
STAIRS_FLIGHT = 0.3  # the most of its time that a climb spends in the air
LONE_FLIGHT = 1.7  # a jump lasts this many times as long as any other flight of its clip
TOES_CLEAR = 0.02  # metres
LEAST_TURN = 20.0  # degrees, where a root is keyed to turn
GATHERING = 0.75  # a first step under this share of the second sets off from rest
KEY_RATE = 30.0  # those steps are frames at this rate, since a clip at a higher one is often resampled from it
STILL_HIPS, STILL_FEET = 1e-4, 1e-3  # metres within which a still clip stays
STILL_YAW, STILL_LIMBS = 0.1, 5e-4  # likewise: degrees, and any component of a quaternion
FALL_RISE = 0.1  # of its drop, that a fall may rise first
ROUGH_SECONDS = 0.1  # at either end of a take, over which its speed is read
REPEATED_FRAME = 0.01  # of the top speed: a slower first frame is only a copy of the second
IDLE_SECONDS = 2  # a calm clip that lasts longer is an idle, even if it does not close


@dataclass(frozen=True, eq=False)
class Evidence:
    """Everything measured on a clip before its kind is known."""

    motion: Motion
    carrier: Carrier
    footing: Footing
    root: RootTrack
    closed: bool
    hint: Kind | None
    treadmill: Floats | None  # (2, F), for a clip that walks in place

    @cached_property
    def path(self) -> Floats:
        return self.root.with_treadmill(self.treadmill)

    @cached_property
    def travels(self) -> bool:
        return self.carrier.travels or self.treadmill is not None or self.on_ladder

    @cached_property
    def on_ladder(self) -> bool:
        return is_ladder(self.motion)

    @cached_property
    def speeds(self) -> Floats:
        """Over the ground, or along a ladder, in each interval between frames."""
        return (
            changes(progress(self.path[: 3 if self.on_ladder else 2], self.motion.size, self.pivot)) * self.motion.rate
        )

    @cached_property
    def top_speed(self) -> float:
        if self.motion.frames < 2:
            return 0.0
        if not self.carrier.bodily:
            return float(self.speeds.max())
        brief = self.hint == "stop" or extent(self.path[:2]) < HIPS_TRAVEL * self.motion.size
        return float(max(smoothed(self.speeds, PACE_SECONDS * self.motion.rate).max(), self.speeds[0] * brief))

    @cached_property
    def pivot(self) -> int | None:
        if self.on_ladder:
            return None
        return turning_point(self.path[:2], self.motion.size, KEYED_TRAVEL * self.motion.size)


def find_kind(found: Evidence) -> Kind:
    motion = found.motion
    if motion.frames < 2 or _is_still(found):
        return _still_kind(found)
    if motion.hips.tilts.max() > TOPPLED:
        crawls = found.carrier.travels and found.closed and all(_opens_and_closes(found))
        return "cycle" if crawls else "other"
    return _air_kind(found) or _turn_kind(found) or _travel_kind(found) or _standing_kind(found)


def plainly_a_gait(found: Evidence) -> bool:
    """Whatever it is called, it walks or runs throughout. Lunges, dances and treading water all fall short."""
    stances, size, last = found.footing.stances, found.motion.size, found.motion.frames - 1
    if len(found.footing.landings()) < 2 or find_kind(found) != "cycle":
        return False
    speed, flies = found.speeds.mean() / size, found.footing.flies
    down = sum(min(each.up, last) - max(each.down, 0) for each in stances) / last  # feet on the ground, on average
    in_turn = all(a.side != b.side for a, b in pairwise(each for each in stances if np.isfinite(each.down)))
    on_floor = found.treadmill is None or found.motion.sole_heights.min(axis=-1).max() < OFF_FLOOR * size
    return bool(in_turn and on_floor and down < GAIT_FEET_DOWN and speed > GAIT_SPEEDS[int(flies)])


def keeps_level(motion: Motion) -> bool:
    return bool(spread(motion.hips.positions[2]) < LEVEL * motion.size)


def _is_still(found: Evidence) -> bool:
    motion = found.motion
    if found.carrier.source != "none" or extent(motion.hips.positions) > STILL_HIPS * motion.size:
        return False
    limbs_still = spread(motion.limbs, axis=-1).max(initial=0.0) < STILL_LIMBS
    return bool(
        limbs_still
        and spread(motion.feet, axis=-1).max(initial=0.0) < STILL_FEET
        and spread(motion.hips.yaws) < STILL_YAW
    )


def _still_kind(found: Evidence) -> Kind:
    motion, hint = found.motion, found.hint
    if motion.frames > 1 and hint in ("idle", "jump", "fall"):
        return hint
    lasts = motion.frames > POSE_SECONDS * motion.rate and motion.hips.tilts[0] < TOPPLED
    return "idle" if lasts and hint not in ("pose", "other") else "pose"


def _air_kind(found: Evidence) -> Kind | None:
    motion, hint, size = found.motion, found.hint, found.motion.size
    heights = found.carrier.track.positions[2]
    lowest = motion.sole_heights.min(axis=0) if motion.has_feet else heights
    drop = min(heights[0] - heights[-1], lowest[0] - lowest[-1])
    in_air = found.footing.airborne()
    flight = max((last - first for first, last in spans(in_air)), default=0) / motion.rate
    steps = len(found.footing.landings()) > 2 or rise_of(motion) != 0
    stairs = steps and (in_air.mean() < STAIRS_FLIGHT or flight < LEAP_SECONDS)  # or a hill
    if (
        drop > (LONG_DROP if hint is None else OFF_FLOOR) * size
        and not stairs
        and heights.max() < heights[0] + FALL_RISE * drop
    ):
        still_high = lowest[-1] > 2 * OFF_FLOOR * size and in_air[-1]
        if hint == "land" or (hint != "jump" and not still_high and not (hint == "fall" and in_air[-1])):
            return "land"
        return "jump" if hint == "jump" else "fall"
    if hint in ("jump", "fall", "land"):
        # A game lifts the capsule, so an air clip may hardly leave the floor. It does not take steps, though.
        walks = found.carrier.travels and len(found.footing.landings()) > 2
        return hint if not walks or _leaps(found, lowest) else None
    if found.travels and (hint in ("start", "stop", "pivot") or (hint == "cycle" and not found.carrier.bodily)):
        return None  # a stylised run flies as long as a jump does
    rises = -drop > LONG_DROP * size and not stairs
    return "jump" if hint not in ("other", "idle") and (rises or _leaps(found, lowest)) else None


def _leaps(found: Evidence, lowest: Floats) -> bool:
    """Whether one flight stands out. A run has many alike."""
    motion = found.motion
    flights = spans(found.footing.airborne() & (lowest > lowest.min() + TOES_CLEAR * motion.size))
    if not flights or not motion.has_feet:
        return False
    flights.sort(key=lambda flight: flight[0] - flight[1])
    (first, last), others = flights[0], [end - start + 1 for start, end in flights[1:]]
    rise = motion.hips.positions[2, first : last + 1].max() - np.median(motion.hips.positions[2])
    high = min(rise, lowest[first : last + 1].max() - lowest.min()) > OFF_FLOOR * motion.size
    alone = not others or last - first + 1 > LONE_FLIGHT * max(others)
    runs = found.closed and found.travels and all(_opens_and_closes(found))
    return bool(high and alone and not runs and last - first + 1 > LEAP_SECONDS * motion.rate)


def _turn_kind(found: Evidence) -> Kind | None:
    turn = abs(found.root.yaws[-1] - found.root.yaws[0])
    reach = extent(found.path[:2]) / found.motion.size
    enough = turn > (HIPS_TURN if found.carrier.bodily or found.hint == "idle" else LEAST_TURN)
    return "turn" if enough and reach < ON_THE_SPOT and found.hint not in ("other", "pivot", "stop") else None


def _opens_and_closes(found: Evidence) -> tuple[bool, bool]:
    """Whether the clip is under way on its first frame, and on its last."""
    speeds = found.speeds
    # A take's first and last frames are often rough, while a keyed start may reach full speed in two frames.
    reach = max(1, round(ROUGH_SECONDS * found.motion.rate)) if found.carrier.bodily and found.hint != "start" else 1
    closes = bool(speeds[-reach:].max() > AT_REST * found.top_speed)
    opening = speeds[0] if closes and found.treadmill is not None else speeds[:reach].max()
    keyed = found.hint == "start" or not (found.closed or (found.carrier.bodily and not _opens_standing(found)))
    second = max(1, round(found.motion.rate / KEY_RATE))
    if keyed and speeds.size > second and speeds[0] < GATHERING * speeds[second]:
        opening = 0.0
    return bool(opening > AT_REST * found.top_speed), closes


def _opens_standing(found: Evidence) -> bool:
    """Slowly, and on both feet. A take that only repeats its first frame does not move at all."""
    motion = found.motion
    if not motion.has_feet or not REPEATED_FRAME * found.top_speed < found.speeds[0] < AT_REST * found.top_speed:
        return False
    return bool(spread(motion.sole_heights[:, 0]) < TOES_CLEAR * motion.size and not found.footing.airborne()[0])


def _travel_kind(found: Evidence) -> Kind | None:
    if not found.travels:
        return None
    path, hint = found.path[:2], found.hint
    opens, closes = _opens_and_closes(found)
    if found.pivot is not None and hint != "other":
        ways = length(path[:, [0, -1]] - path[:, found.pivot, None])
        far = (LONG_LUNGE if found.carrier.bodily else LONG_LUNGE / 2) * found.motion.size
        if hint == "pivot" or (opens and closes) or ways.min() > far:
            return "pivot"
    if opens and closes:
        return "cycle"
    if hint == "other":
        return "other"
    if opens != closes:
        return "stop" if opens else "start"
    return hint if hint in ("start", "stop", "cycle") else "other"


def _standing_kind(found: Evidence) -> Kind:
    motion = found.motion
    level = keeps_level(motion)
    if found.hint == "idle" and (level or found.closed):
        return "idle"
    if found.hint == "other" or not level:
        return "other"
    fastest = motion.limb_steps.max(initial=0.0) * motion.rate
    calm = is_calm(motion) and not (found.closed and is_gesture(motion))
    settled = found.closed or motion.frames > IDLE_SECONDS * motion.rate or fastest < CALM / 3
    return "idle" if calm and settled and not found.footing.landings() else "other"

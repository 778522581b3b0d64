"""Finds where a clip's travel is keyed, and the track that a game's capsule would follow."""

from dataclasses import dataclass

import numpy as np

from ....runtime.maths.angles import turned, wrap, yaw_of
from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import length, unit
from ....runtime.model.clip import Kind, RootTrack, TravelSource
from ..maths.signals import changes, mean, median, smoothed, spread
from ..posing.feet import ANKLE
from .climbs import climbed, is_ladder, rise_of
from .foot_timing import STEP_LENGTH
from .footing import TREADMILL_LENGTH, Footing
from .loops import runs_on
from .motion import Motion, Track
from .path import SWAY, extent, turning_point, without_sway, wobbles
from .stances import frames_of, planted_height
from .treadmill import guess_treadmill

KEYED_TRAVEL, KEYED_TURN = 0.015, 10.0  # metres and degrees: a root or an object moves only on purpose
HIPS_TRAVEL, HIPS_TURN = 0.35, 40.0  # hips also shift and twist over planted feet
PASSING = 0.4  # metres a second
STRIDING = 0.55  # metres a second: faster than a body shifts its weight
SWING, SWING_SECONDS = 0.04, 0.15  # metres that a foot in mid-step gains on the other, in this time
ON_THE_SPOT = 0.7  # metres that a turn in place may shift
LONG_LUNGE = 0.9  # metres out and back: from rest to rest, hips that go less far only lunge
LONG_DROP = 0.6  # metres: more than a crouch
TOPPLED = 70.0  # degrees of tilt at which hips are lying, rolling or swimming
AT_HOME = 0.4  # metres from the origin: an authored clip starts there, and a captured take anywhere in the room
BLADED = 35.0  # degrees by which the squarer of hips and head may be off the way that an authored clip faces
STRIDE, SHORTEST_STRIDE = 1.5, 0.6  # metres; the first is for when the feet do not tell
LOOP_TRAVEL = 0.05  # metres between the ends of a loop, past which its hips travel
BOB = 0.1  # metres over the ground that a track with the hips' bob on it may wander
PINNED = 0.005  # metres that hips move against a root which was made by copying them
RIGID_TURN, RIGID_SHIFT = 3.0, 0.2  # degrees and metres by which hips may differ from a track that they are one with
PLANTED_SPEED = 0.2  # metres a second
SQUARE = 20.0  # degrees off straight ahead, back or aside, within which travel is taken to be meant that way
TURNED_ROUND = 120.0  # degrees: more than the hips swing in a pivot from one strafe into the other
SIDE_ON = 80.0  # degrees off its root, past which a body does not face the way that the root does
LEAST_TILT = 1  # degrees: a root that tips more moves as hips do
FULL_SPEED = 0.7  # of the top speed
FAST_SHARE = 0.5  # of the hips' longest step: the feet are judged over the longer ones
OPENING_SECONDS = 0.2  # over which a turn's first facing is read
AXIS_SLACK = 0.02  # radians off an axis or a diagonal, beyond what sway explains


@dataclass(frozen=True, slots=True, eq=False)
class Carrier:
    """The joint whose track is the clip's travel."""

    source: TravelSource
    track: Track
    travels: bool  # over the ground
    bodily: bool  # it moves as hips do, so its sway, bob and twist are not travel


def find_carrier(motion: Motion, closed: bool, hint: Kind | None) -> Carrier:
    """Under a name such as Walk_Stop, even a few centimetres on the hips are travel."""
    size, hips, top = motion.size, motion.hips, motion.root or motion.object
    aside = turned(hips.positions[:2] - top.positions[:2], top.yaws[0] - top.yaws)
    net = length(aside[:, -1] - aside[:, 0])
    lunges = hint == "other" or (hint is None and closed and extent(aside) < LONG_LUNGE * size and runs_on(motion))
    strays = (net if lunges else extent(aside)) > HIPS_TRAVEL * size
    named_move = hint in ("start", "stop", "pivot")
    outrun = strays and extent(aside) > extent(top.positions[:2])
    if _moves(top, size) and (named_move or not _only_bobs(top, size)) and not outrun:
        return _keyed_carrier(motion, top)
    moves = named_move or (hint is None and not closed and cut_in_stride(motion, aside))
    under_way = moves and extent(aside) > KEYED_TRAVEL * size and _feet_follow(motion, aside)
    travels = bool(
        strays or under_way or (closed and net > LOOP_TRAVEL * size) or (hint != "other" and _passes_by(motion, aside))
    )
    drops = spread(hips.positions[2]) > LONG_DROP * size or rise_of(motion) != 0
    turns = min(abs(each.yaws[-1] - each.yaws[0]) for each in (hips, motion.head)) > HIPS_TURN
    return Carrier("hips" if travels or drops or turns else "none", hips, travels, True)


def _keyed_carrier(motion: Motion, top: Track) -> Carrier:
    size, hips = motion.size, motion.hips
    on_object = motion.root is None or _moves(motion.object, size)
    rigid = (
        spread(hips.yaws - top.yaws) < RIGID_TURN
        and spread(length(hips.positions - top.positions)) < RIGID_SHIFT * size
    )
    bodily = bool(rigid and spread(top.tilts) > LEAST_TILT)  # as where a Biped's pelvis became the armature object
    travels = extent(top.positions[:2]) > (BOB if bodily else KEYED_TRAVEL) * size
    return Carrier("object" if on_object else "root", hips if bodily else top, travels, bodily)


def find_root(motion: Motion, carrier: Carrier, footing: Footing, closed: bool) -> RootTrack:
    size, track = motion.size, carrier.track
    ground = track.positions[:2]
    hips_pinned = extent(motion.hips.positions[:2] - ground) < PINNED * size
    at_home = length(ground[:, 0]) < AT_HOME * size
    if carrier.travels and (carrier.bodily or (hips_pinned and wobbles(ground))):
        pivot = turning_point(ground, size, KEYED_TRAVEL * size)
        ground = without_sway(ground, size, motion.rate, _stride(motion, footing), pivot)
        if closed and pivot is None:
            ground = _at_even_speed(ground, size)
    elif carrier.bodily:
        ground = mean(ground)[:, None].repeat(motion.frames, axis=1)
    yaws, authored = _facing(motion, carrier, ground, footing, bool(at_home))
    if carrier.bodily and authored and (spread(yaws) < HIPS_TURN or not carrier.travels):
        ground = ground - ground[:, :1]
    heights = track.positions[2]
    if carrier.bodily:
        heights = np.zeros(motion.frames) if authored else _floor(motion, footing)
        if rise_of(motion) and (authored or closed or is_ladder(motion)):
            heights = heights[0] + climbed(motion, closed)
    elif _bobs_over_the_feet(motion, footing, heights):
        heights = np.zeros(motion.frames)
    return RootTrack(np.array([*ground, heights]), yaws)


def _bobs_over_the_feet(motion: Motion, footing: Footing, heights: Floats) -> bool:
    """A root that sinks or rises while the planted feet stay on the floor carries the hips' bob, which is no travel."""
    least = KEYED_TRAVEL * motion.size
    if not least < abs(heights).max() < HIPS_TRAVEL * motion.size:
        return False
    off = any(abs(median(heights[frames_of(each, motion.frames)])) > least for each in footing.stances)
    return off and all(abs(planted_height(motion, each)) < least for each in footing.stances)


def _moves(track: Track, size: float) -> bool:
    return bool(extent(track.positions) > KEYED_TRAVEL * size or spread(track.yaws) > KEYED_TURN)


def _only_bobs(track: Track, size: float) -> bool:
    """Some animators put an in-place clip's bounce on the root."""
    returns = length(track.positions[:, -1] - track.positions[:, 0]) < KEYED_TRAVEL * size
    small = extent(track.positions[:2]) < BOB * size and spread(track.positions[2]) < HIPS_TRAVEL * size
    return bool(returns and small and abs(track.yaws[-1] - track.yaws[0]) < KEYED_TURN)


def _passes_by(motion: Motion, hips: Floats) -> bool:
    """A snippet is over before its hips get far, but they are on their way from its first frame to its last."""
    steps = changes(hips) * motion.rate
    if not steps.size:
        return False
    return bool((unit(steps.sum(axis=1)) @ steps).min() > PASSING * motion.size)


def cut_in_stride(motion: Motion, path: Floats) -> bool:
    """A quick start or stop goes less far than a lean. But one end of it is at full speed, and in mid-step."""
    if not motion.has_feet or motion.frames < 3 or motion.hips.tilts.max() > TOPPLED:
        return False
    steps = changes(path) * motion.rate
    speeds, apart = length(steps), motion.feet[:2, ANKLE, 0] - motion.feet[:2, ANKLE, 1]
    end = 0 if speeds[0] > speeds[-1] else -1
    fastest = speeds[end] > max(STRIDING * motion.size, FULL_SPEED * speeds.max())
    gaps = apart[:, :: -1 if end else 1] / motion.size
    swings = extent(gaps[:, : round(SWING_SECONDS * motion.rate) + 1]) > SWING
    return bool(fastest and swings and extent(gaps) > STEP_LENGTH)


def _feet_follow(motion: Motion, hips: Floats) -> bool:
    """Hips that only lean leave the planted foot sliding under them, as in a clip that stops in place."""
    if not motion.has_feet:
        return True
    treadmill = guess_treadmill(motion, steady=False)
    if extent(treadmill) > max(TREADMILL_LENGTH * motion.size, extent(hips)):
        return False
    if cut_in_stride(motion, treadmill) and not cut_in_stride(motion, hips):
        return False
    slowest_foot = length(np.diff(motion.feet[:2])).min(axis=(0, 1))
    steps = length(changes(hips))
    return bool(median(slowest_foot[steps > FAST_SHARE * steps.max()]) * motion.rate < PLANTED_SPEED)


def _stride(motion: Motion, footing: Footing) -> float:
    strides: list[float] = []
    for side in range(motion.feet.shape[2]):
        frames = [frames_of(each, motion.frames).start for each in footing.landings(side)]
        strides += length(changes(motion.feet[:2, ANKLE, side, frames])).tolist()
    return max(float(np.median(strides)), SHORTEST_STRIDE * motion.size) if strides else STRIDE * motion.size


def _at_even_speed(ground: Floats, size: float) -> Floats:
    """A straight loop's hips surge and lag with each step, and a capsule does not."""
    even = np.linspace(ground[:, 0], ground[:, -1], ground.shape[1], axis=1)
    straight = np.all(length(ground - ground[:, :1]) + length(ground - ground[:, -1:]) < 1.0001 * extent(even))
    surges = straight and length(ground - even).max() < SWAY * size
    return even + (ground - even)[:, :-1].mean(axis=1, keepdims=True) if surges else ground


def _facing(motion: Motion, carrier: Carrier, ground: Floats, footing: Footing, at_home: bool) -> tuple[Floats, bool]:
    """The way the body faces on each frame, and whether the clip was authored to face the way the rig does."""
    hips, window = motion.hips.yaws, motion.rate * (extent(ground) > ON_THE_SPOT * motion.size)
    base = np.zeros(motion.frames) if carrier.bodily else carrier.track.yaws
    body = smoothed(hips - base, window)
    # Hips alone also turn to lead a strafe. In a turn, the head goes with them.
    headless_pivot = motion.head is motion.hips and turning_point(ground, motion.size, KEYED_TRAVEL * motion.size)
    least = TURNED_ROUND if headless_pivot else HIPS_TURN
    turns = all(abs(yaws[-1] - yaws[0]) > least for yaws in (hips - base, body, motion.head.yaws - base))
    turns = turns and motion.hips.tilts.max() < TOPPLED
    opening = slice(0, max(1, round(OPENING_SECONDS * motion.rate)) if turns else None)
    off = min(abs(wrap(mean((yaws - base)[opening]))) for yaws in (hips, motion.head.yaws))
    travel = ground[:, -1] - ground[:, 0] if footing.treadmill is None or carrier.travels else footing.treadmill[:, -1]
    heading = float(yaw_of(travel)) if length(travel) > HIPS_TRAVEL * motion.size else None
    along_axis = (
        heading is None
        or turns
        or abs(np.radians(wrap(heading * 8) / 8)) < AXIS_SLACK + SWAY * motion.size / length(travel)
    )
    if not carrier.bodily or motion.hips.tilts[0] > TOPPLED:
        authored = bool(off < SIDE_ON or motion.hips.tilts[0] > TOPPLED)
    else:
        authored = at_home and bool(off < BLADED and along_axis if carrier.travels else off < 2 * BLADED)
    if turns:
        return base + body - (body[0] if authored else 0.0), authored
    if authored:
        return base, True
    facing = float(body.mean())
    if heading is not None and abs(wrap((heading - facing) * 4)) < 4 * SQUARE:
        facing += float(wrap((heading - facing) * 4)) / 4
    return base + wrap(facing), False


def _floor(motion: Motion, footing: Footing) -> Floats:
    """A captured floor drifts. The planted feet show where it is."""
    if not footing.stances:
        return np.zeros(motion.frames)
    spots = sorted(
        ((frames.start + frames.stop - 1) / 2, planted_height(motion, each))
        for each in footing.stances
        for frames in [frames_of(each, motion.frames)]
    )
    return smoothed(np.interp(np.arange(motion.frames), *zip(*spots, strict=True)), motion.rate)

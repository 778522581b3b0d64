"""The five jump clips and the landing's recovery, each as a few keys applied to the stance."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....runtime.maths.arrays import Floats
from ....runtime.model.body import SIDES, Side
from ....runtime.model.clip import RootTrack
from ....runtime.sim.movement.settings import Movement
from ..movement_profiles import apex_time, jump_height
from .anatomy import GRAVITY, OUTWARD, Anatomy
from .arms import ArmMove, move_arm
from .footwork import PITCH, FootChannels, Y, Z
from .stance import Stance
from .take import GeneratedClip, perform
from .torso import PELVIS_SHARE, carry, steadied, tilt


class JumpShape(NamedTuple):
    """Differences from the stance, in leg lengths and degrees."""

    rise: float = 0.0
    lean: float = 0.0
    arms: float = 0.0  # forward
    elbows: float = 0.0
    spread: float = 0.0
    split: float = 0.0  # of the right arm ahead and the left behind, against the legs
    pitch: float = 0.0
    left_up: float = 0.0
    left_ahead: float = 0.0
    right_up: float = 0.0
    right_ahead: float = 0.0


STAND = JumpShape()
LOAD = JumpShape(rise=-0.24, lean=38, arms=-8, elbows=16, spread=8, split=3)
PUSH = JumpShape(rise=0.112, lean=0, arms=48, elbows=58, spread=10, split=5, pitch=44)
RISE = JumpShape(0.09, 13, 74, 50, 20, 12, 44, left_up=0.02, right_up=0.01)
TUCK = JumpShape(0.03, 22, 44, 34, 34, 16, 34, left_up=0.09, left_ahead=0.03, right_up=0.08, right_ahead=0.02)
FALL = JumpShape(0.02, 18, 26, 30, 36, 16, 24, left_up=0.08, left_ahead=0.02, right_up=0.07)
ADRIFT = JumpShape(spread=5, split=-8, left_up=0.02, right_up=0.04)  # added to a held shape, half-way through its loop
TOUCH = JumpShape(rise=0.04, lean=14, arms=10, elbows=26, spread=28, split=10, pitch=34)
ABSORB = JumpShape(-0.3, 48, arms=34, elbows=50, spread=18, split=10)  # scaled to the depth that the landing needs


class JumpTiming(NamedTuple):
    """Beats."""

    load: float = 0.55
    push: float = 0.65
    rise: float = 1.0  # at most, and no more than `rise_share` of the time to the apex
    rise_share: float = 0.6
    apex: float = 2.0  # at most, and no more than twice `rise_share` of that time
    loop: float = 2.8
    heels: float = 0.4  # from touching to standing flat, at the speed that the heels start down with
    give: float = 0.55  # of the recovery, down to its lowest
    recover: float = 1.8


TIMING = JumpTiming()
BRAKING = 2.3 * GRAVITY  # m/s² at which the legs stop a fall
DEPTHS = (0.08, 0.36)  # leg lengths: the least and the most that a landing sinks
RECOVERY_SHARE = 0.85  # of that depth, for the additive, which also plays over a run
LOWEST_FALL = 0.35  # leg lengths
MOST_LAG = 0.5  # leg lengths a beat by which the pelvis may leave the ground more slowly than the root
TRAIL = 0.08  # and the feet more slowly than the pelvis, so that the knees go on straightening
SIT = 0.004  # leg lengths that the hips go back for each degree of lean
SPLIT_TURN = 0.35  # degrees that an unarmed chest turns for each of the arms' split
ARM_LAGS: dict[Side, float] = {"left": 0.08, "right": 0.0}  # beats by which each arm follows, in mid-clip
KEYED_FOOT = 0.24  # leg lengths from heel to ball that the shapes suit. A shorter foot lifts the body less.
FEWEST_FRAMES = 3


class JumpKey(NamedTuple):
    """A shape at a time, and its change a second just before and just after."""

    time: float
    shape: JumpShape
    arriving: JumpShape = STAND
    leaving: JumpShape = STAND


def jump(anatomy: Anatomy, movement: Movement, stance: Stance, slot: str, rate: float) -> GeneratedClip:
    """Take-off, apex and landing carry the game's own arc on the root. The two loops stay in place."""

    def whole(seconds: float) -> float:
        return float(np.ceil(seconds * rate - 1e-6)) / rate

    def span(seconds: float) -> Floats:
        return np.arange(max(FEWEST_FRAMES, round(seconds * rate)) + 1) / rate

    beat, size, apex = anatomy.beat, anatomy.size, apex_time(movement)
    if slot == "Jump_Start":
        low = whole(TIMING.load * beat)
        off = low + whole(TIMING.push * beat)
        times = span(off + whole(min(TIMING.rise_share * apex, TIMING.rise * beat)))
        heights = jump_height(movement, np.maximum(times - off, 0))
        speed = min(2 * (PUSH.rise - LOAD.rise) / (off - low), movement.jump_speed / size)
        lag = min(movement.jump_speed / size - speed, MOST_LAG / beat)
        trailing = JumpShape(rise=-lag, left_up=-lag - TRAIL / beat, right_up=-lag - TRAIL / beat)
        unfolding = JumpShape(*(2 * np.subtract(PUSH, LOAD) / (off - low)))  # all of it gathers speed until it leaves
        push = JumpKey(off, PUSH, unfolding._replace(rise=speed), trailing)
        keys = [JumpKey(0, STAND), JumpKey(low, LOAD), push, JumpKey(times[-1], RISE)]
    elif slot == "Jump_Apex":
        times = span(min(2 * TIMING.rise_share * apex, TIMING.apex * beat))
        heights = jump_height(movement, apex + times - times[-1] / 2)
        keys = [JumpKey(0, RISE), JumpKey(times[-1] / 2, TUCK), JumpKey(times[-1], FALL)]
    elif slot == "Jump_Fall_Land":
        down = span(max(apex, np.sqrt(2 * LOWEST_FALL * size / movement.gravity)))[-1]
        speed = movement.gravity * down / size
        absorb = _absorb(anatomy, speed * size)
        give = 2 * (TOUCH.rise - absorb.rise) / speed
        times = span(down + give + TIMING.recover * beat)
        heights = movement.gravity * np.maximum(down**2 - times**2, 0) / 2
        touch = JumpKey(down, TOUCH, leaving=JumpShape(rise=-speed, pitch=-TOUCH.pitch / (TIMING.heels * beat)))
        keys = [JumpKey(0, FALL), touch, JumpKey(down + give, absorb), JumpKey(times[-1], STAND)]
    elif slot == "Jump_RecoveryAdditive":
        give, absorb = TIMING.give * beat, _absorb(anatomy, movement.jump_speed, RECOVERY_SHARE)
        times = span(give + TIMING.recover * beat)
        touch = JumpKey(0, STAND, leaving=JumpShape(rise=absorb.rise / give))
        heights, keys = 0 * times, [touch, JumpKey(give, absorb), JumpKey(times[-1], STAND)]
    else:
        times, held = span(TIMING.loop * beat), RISE if slot == "Jump_Start_Loop" else FALL
        adrift = JumpKey(times[-1] / 2, JumpShape(*np.add(held, ADRIFT)))
        heights, keys = 0 * times, [JumpKey(0, held), adrift, JumpKey(times[-1], held)]
    return _take(anatomy, stance, keys, times, heights, rate)


def _absorb(anatomy: Anatomy, speed: float, share: float = 1.0) -> JumpShape:
    """The lowest shape of a landing at `speed` m/s."""
    depth = np.clip(speed**2 / (2 * BRAKING) / anatomy.size - TOUCH.rise, *DEPTHS)
    return JumpShape(*np.multiply(ABSORB, share * depth / -ABSORB.rise))


def _curves(keys: Sequence[JumpKey], times: Floats) -> Floats:
    """Each field of the shape at these times, by cubic Hermite interpolation."""
    starts, shapes, arriving, leaving = (np.array(column, float).T for column in zip(*keys, strict=True))
    at = np.clip(np.searchsorted(starts, times, "right") - 1, 0, len(keys) - 2)
    width = np.diff(starts)[at]
    done = (times - starts[at]) / width
    slopes = leaving[:, at] * (1 - done) - arriving[:, at + 1] * done
    return shapes[:, at] + np.diff(shapes)[:, at] * done**2 * (3 - 2 * done) + slopes * width * done * (1 - done)


def _take(
    anatomy: Anatomy, stance: Stance, keys: Sequence[JumpKey], times: Floats, heights: Floats, rate: float
) -> GeneratedClip:
    rise, lean, _, _, _, split, pitch, *lifts = _curves(keys, times)
    foot = min(leg.foot_length for leg in anatomy.legs.values()) / anatomy.size
    rise += min(foot - KEYED_FOOT, 0) * np.sin(np.radians(np.maximum(pitch, 0)))
    model = anatomy.model_of(stance.pose.repeated(len(times)))
    for side in SIDES:
        if side not in stance.holding:
            late = times - ARM_LAGS[side] * anatomy.beat * np.sin(np.pi * times / times[-1]) ** 2
            shape = dict(zip(JumpShape._fields, _curves(keys, np.maximum(late, 0)), strict=True))
            forward = shape["arms"] + OUTWARD[side] * shape["split"]
            move_arm(anatomy, model, side, ArmMove(forward, shape["elbows"], out=shape["spread"]))
    twist = 0.0 if stance.holding else -SPLIT_TURN * split
    offset = np.array([0 * rise, SIT * lean * anatomy.has_root, rise]) * anatomy.size
    with steadied(anatomy, model, stance.holding):
        carry(anatomy, model, offset, tilt(0.0, PELVIS_SHARE * lean), tilt(twist, lean))
    feet = {}
    for side, up, ahead in zip(SIDES, lifts[::2], lifts[1::2], strict=True):
        channels = stance.planted(len(times))[side].channels
        channels[Z] += up * anatomy.size
        channels[Y] -= ahead * anatomy.size
        channels[PITCH] += np.maximum(pitch, 0)
        feet[side] = FootChannels(channels, (up < 1e-6) & (heights < 1e-6))
    first, last = (stance.pose if key.shape is STAND else None for key in (keys[0], keys[-1]))
    root = RootTrack(np.array([0 * times, 0 * times, heights]), 0 * times)
    return GeneratedClip(perform(anatomy, model, feet, rate, first, last), root)

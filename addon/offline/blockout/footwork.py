"""One foot's motion through a row of footprints.

A foot is six channels: where it would stand if set down flat, and three angles. It tips about its heel or its ball,
whichever is lower, so no pitch or roll can make a planted foot slide.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ....runtime.maths import quaternions
from ....runtime.maths.angles import FORWARD, RIGHT, pitch_of, unwrap, yaw_of, yaw_rotation
from ....runtime.maths.arrays import Bools, Floats, smoothstep
from ....runtime.maths.vectors import length
from ..maths.rotations import pitch_rotation, twist_angle
from .anatomy import Leg

X, Y, Z, YAW, PITCH, ROLL = range(6)  # Z is the height of the sole's lowest point; pitch lifts the heel
CLEARANCE = 0.034  # metres that any step lifts, so that it can be told from a slide
CLEARANCES = (0.04, 0.15)  # leg lengths: the least and the most that it may be
LOW_WAIT = 0.045  # the share of a low swing, at each end, for which the foot only rises or falls
MOST_ROLLING = 0.85  # the share of a stance that settling and peeling may fill
ARCH = 0.6  # the power of the parabola that a swing's clearance follows; less is squarer
LIFT_SHAPE, KICK_SHAPE = (1.3, 2.1), (1.0, 2.6)  # powers of a hump's rise and fall
DETOUR_SHAPE = (0.85, 2.5)  # powers that bring a detour's peak forward, and narrow it
ACCENT_FADE = (0.04, 0.16)  # shares of a swing, at each end: with no accent on the ground, then fading it in
TURNED_BY = 0.7  # the share of a swing in which a foot that turns early does so
TOUCHING = 0.005  # metres
TOES_STRAIGHT = 0.7  # foot lengths of height at which the toes have straightened
READ_PASSES = 5


@dataclass(frozen=True, eq=False)
class StepStyle:
    """How a foot rolls through a stance, and how it swings into it."""

    land: float = 8.0  # pitch at landing
    leave: float = 14.0  # pitch at lift-off
    settle: float = 0.1  # seconds from landing to flat
    peel: float = 0.12  # seconds from flat to lift-off
    lift: float = 0.0  # metres above the clearance
    kick: float = 0.0  # pitch gained after lift-off
    stride: float = 1.0  # the length of swing at which lift and kick are whole
    ramps: tuple[float, float] = (0.33, 0.33)  # the shares of a swing spent gaining speed and losing it
    # (6, K) over a stance and over a swing: what an animator's cycle does otherwise
    stance_accent: Floats | None = None
    swing_accent: Floats | None = None


@dataclass(frozen=True, eq=False)
class Footprint:
    down: float
    up: float
    flat: Floats  # (6,): the channels between settling and peeling
    style: StepStyle
    landing: float = 1.0  # how much of the style's roll there is at each end
    leaving: float = 1.0
    detour: tuple[float, float] = (0.0, 0.0)  # how far the swing that ends here bows out, on the ground
    turns_early: bool = False  # that swing has its new yaw by the time that it passes the other leg
    rocks: tuple[float, float] | None = None  # a time in the stance, and the pitch that the foot rocks to then


@dataclass(frozen=True, eq=False)
class FootChannels:
    channels: Floats  # (6, F)
    planted: Bools  # (F,)


def clearance(leg: Leg) -> float:
    return min(max(CLEARANCE, CLEARANCES[0] * leg.length), CLEARANCES[1] * leg.length)


def walk_through(leg: Leg, prints: Sequence[Footprint], times: Floats) -> FootChannels:
    """The foot stands on the first print before it, and on the last one after it."""
    channels, planted = np.zeros((6, len(times))), np.ones(len(times), bool)
    for at, each in enumerate(prints):
        now = times >= each.down - 1e-9 if at else slice(None)
        channels[:, now] = _stance(each, times[now])
    for before, after in pairwise(prints):
        now = (times > before.up + 1e-9) & (times < after.down - 1e-9)
        if now.any():
            channels[:, now] = _swing(leg, before, after, (times[now] - before.up) / (after.down - before.up))
            planted[now] = False
    return FootChannels(channels, planted)


def _stance(step: Footprint, times: Floats) -> Floats:
    style, span = step.style, max(step.up - step.down, 1e-6)
    # A foot that rocked from heel to ball without lying flat would have no still point between two frames.
    haste = max(1.0, (style.settle * (step.landing > 0) + style.peel) / (MOST_ROLLING * span))
    settling = 1 - np.clip((times - step.down) * haste / style.settle, 0, 1)
    peeling = 1 - np.clip((step.up - times) * haste / style.peel, 0, 1)
    channels = step.flat[:, None].repeat(len(times), axis=1)
    channels[PITCH] += (style.land - step.flat[PITCH]) * step.landing * settling**2
    channels[PITCH] += (style.leave - step.flat[PITCH]) * step.leaving * peeling**2
    if step.rocks is not None:
        when, pitch = step.rocks
        channels[PITCH] += pitch * smoothstep(1 - abs(times - when) / style.peel)
    if style.stance_accent is not None:
        channels += _lookup(style.stance_accent, (times - step.down) / span) * step.landing * step.leaving
    return channels


def _swing(leg: Leg, before: Footprint, after: Footprint, progress: Floats) -> Floats:
    start, end = _stance(before, np.array([before.up])), _stance(after, np.array([after.down]))
    style, least = after.style, clearance(leg)
    effort = min(1.0, (float(length((end - start)[:2, 0])) + 2 * np.hypot(*after.detour)) / style.stride)
    lift = style.lift * effort
    # A foot that barely clears the floor rises before it sets off, and arrives before it comes down.
    wait = LOW_WAIT * least / (least + lift)
    channels = start + (end - start) * _covered((progress - wait) / (1 - 2 * wait), *style.ramps)
    if after.turns_early:
        channels[YAW] = start[YAW] + (end - start)[YAW] * smoothstep(progress / TURNED_BY)
    floor = channels[Z] + least * (4 * progress * (1 - progress)) ** ARCH
    channels[Z] = floor + lift * _hump(progress, *LIFT_SHAPE)
    channels[PITCH] += style.kick * effort * _hump(progress, *KICK_SHAPE)
    channels[:2] += np.outer(after.detour, np.sin(np.pi * progress ** DETOUR_SHAPE[0]) ** DETOUR_SHAPE[1])
    if style.swing_accent is not None:
        accent = _lookup(style.swing_accent, progress) * effort
        accent[[X, Y, YAW]] *= smoothstep((np.minimum(progress, 1 - progress) - ACCENT_FADE[0]) / ACCENT_FADE[1])
        channels += accent
        channels[Z] = np.maximum(channels[Z], floor)
    return channels


def _covered(progress: Floats, gaining: float, losing: float) -> Floats:
    """From 0 to 1, at a steady speed between two ramps. A foot that hurries mid-swing lifts its knee too high."""
    at = np.clip(progress, 0, 1)
    early, late = np.minimum(at, gaining), np.maximum(at - 1 + losing, 0)
    return (at - early + early**2 / (2 * gaining) - late**2 / (2 * losing)) / (1 - (gaining + losing) / 2)


def _hump(progress: Floats, rise: float, fall: float) -> Floats:
    """From 0 up to 1 and back. It peaks at `rise / (rise + fall)`."""
    peak = rise / (rise + fall)
    return (progress / peak) ** rise * ((1 - progress) / (1 - peak)) ** fall


def _lookup(table: Floats, progress: Floats) -> Floats:
    return np.array([np.interp(progress, np.linspace(0, 1, table.shape[1]), row) for row in table])


def foot_turn(channels: Floats) -> Floats:
    """From the standing foot, `(4, F)`."""
    return quaternions.multiply(yaw_rotation(channels[YAW]), _tipped(channels))


def _tipped(channels: Floats) -> Floats:
    return quaternions.multiply(quaternions.about(FORWARD, channels[ROLL]), pitch_rotation(-channels[PITCH]))


def ankle_of(leg: Leg, channels: Floats) -> Floats:
    return channels[:3] + _rise(leg, channels)


def _rise(leg: Leg, channels: Floats) -> Floats:
    """From the flat place on the ground to the ankle."""
    tipped = _tipped(channels)
    on_heel, on_ball = (pivot[:, None] - quaternions.rotate(tipped, pivot) for pivot in (leg.heel, leg.ball))
    # In the air, hand over from heel to ball gradually: a sudden change would jerk the knee.
    width = np.degrees(np.clip(channels[Z] - TOUCHING, 1e-9, None) / leg.foot_length)
    share = smoothstep(0.5 + channels[PITCH] / (2 * width))
    rise = quaternions.rotate(yaw_rotation(channels[YAW]), on_heel + (on_ball - on_heel) * share)
    rise[Z] += leg.ankle_height
    return rise


def channels_of(leg: Leg, ankle: Floats, turn: Floats) -> Floats:
    """The inverse of `ankle_of` and `foot_turn`."""
    across = quaternions.rotate(turn, RIGHT)  # which no pitch changes
    yaw, roll = unwrap(yaw_of(across) - 90.0), -pitch_of(across)
    yaw -= 360 * np.round(yaw.mean() / 360)
    rolled = quaternions.multiply(yaw_rotation(yaw), quaternions.about(FORWARD, roll))
    pitch = -twist_angle(quaternions.multiply(quaternions.inverse(rolled), turn), RIGHT)
    channels = np.array([*ankle, yaw, pitch, roll], float)
    for _ in range(READ_PASSES):
        channels[:3] = ankle - _rise(leg, channels)
    return channels


def toe_bend(leg: Leg, channels: Floats) -> Floats:
    """Degrees by which the toes turn up: they lie flat under a raised heel, and straighten as the foot leaves."""
    return np.maximum(channels[PITCH], 0) * (1 - smoothstep(channels[Z] / (TOES_STRAIGHT * leg.foot_length)))

"""Turns in place."""

from typing import NamedTuple

import numpy as np

from ....runtime.maths.angles import turned
from ....runtime.maths.arrays import Floats, smoothstep
from ....runtime.model.body import SIDES, Side, other
from ....runtime.model.clip import RootTrack
from .anatomy import OUTWARD, Anatomy
from .arms import ArmMove, move_arm
from .balance import balance_steps
from .course import FOREVER, Prints
from .footwork import YAW, Footprint, walk_through
from .legs import seen_from
from .stance import Stance
from .steps import shuffle
from .take import GeneratedClip, perform, planned_steps
from .torso import carry, steadied, tilt, turn_head


class TurnStyle(NamedTuple):
    """Beats, leg lengths and degrees."""

    quarter: float = 2.3  # for the root to turn 90°
    # The feet are quicker than the root. Otherwise a camera that turns on would wind the legs round each other.
    swing: float = 0.7  # of each step
    pause: float = 0.1  # between steps
    settle: float = 1.5  # after the root's turn
    prompt: float = 0.4  # the share of the root's turn that starts at full speed; the rest eases in
    shift: float = 0.045  # of the pelvis, over the foot that is down
    sink: float = 0.025
    stoop: float = 5.0
    pelvis: float = 0.95  # the share of the feet's mean yaw, against the root, that the pelvis takes
    bow: float = 0.1  # of each step, away from the other foot
    room: float = 0.1  # that the first step should leave between the feet, from side to side
    look: float = 0.6  # beats for the head to get ahead
    head: float = 32.0  # its most yaw ahead of the root
    chest: float = 24.0
    armed_chest: float = 12.0
    arms: float = 16.0  # that free arms trail the chest by, the inner one forward and the outer one back
    elbows: float = 18.0
    spread: float = 8.0
    fading: float = 45.0  # degrees left to turn at which both begin to be caught up


TURN = TurnStyle()
CROUCHED_TURN = TurnStyle(swing=0.95, pause=0.2)  # a level thigh swings as far as its foot turns


def turn(anatomy: Anatomy, stance: Stance, degrees: float, rate: float, crouched: bool) -> GeneratedClip:
    """The head turns first. One foot steps and the other follows, once for each quarter turn."""
    steps = CROUCHED_TURN if crouched else TURN
    swing, pause = steps.swing * anatomy.beat, steps.pause * anatomy.beat
    pairs, style = max(1, round(abs(degrees) / 90)), shuffle(anatomy)
    first = _first_foot(anatomy, stance, degrees / pairs)
    lifts = pause + np.arange(2 * pairs + 2) * (swing + pause)
    lifts[-2:] = FOREVER
    prints: Prints = {}
    for order, side in enumerate((first, other(first))):
        downs = [0.0, *(lifts[order:-2:2] + swing)]
        prints[side] = []
        for at, (down, up) in enumerate(zip(downs, lifts[order::2], strict=True)):
            flat = _turned(stance.feet[side], degrees * at / pairs)
            x, y = turned(np.array([-OUTWARD[side] * TURN.bow * anatomy.size, 0.0]), degrees * (at - 0.5) / pairs)
            prints[side].append(Footprint(down, up, flat, style, landing=float(at > 0), detour=(x, y)))
    done = pairs * TURN.quarter * anatomy.beat
    times = np.arange(round((done + TURN.settle * anatomy.beat) * rate) + 1) / rate
    progress = np.minimum(times / done, 1)
    yaws = degrees * ((1 - TURN.prompt) * smoothstep(progress) + TURN.prompt * np.sin(progress * np.pi / 2))
    root = RootTrack(np.zeros((3, len(times))), yaws)
    feet = seen_from(root, {side: walk_through(anatomy.legs[side], prints[side], times) for side in SIDES})

    busy = np.sin(np.pi * smoothstep(times / (done + anatomy.beat)))
    over_other = np.sin(np.pi * np.minimum(times / (swing + pause), 2 * pairs)) * busy
    offset = np.array([TURN.shift * OUTWARD[first] * over_other, 0 * busy, -TURN.sink * busy]) * anatomy.size
    hips = sum(feet[side].channels[YAW] - stance.feet[side][YAW] for side in SIDES) / 2
    ahead = np.tanh((degrees - yaws) / TURN.fading) * smoothstep(times / (TURN.look * anatomy.beat))
    model = anatomy.model_of(stance.pose.repeated(len(times)))
    for side in SIDES:
        if side not in stance.holding:
            trailing = OUTWARD[side] * ahead * np.cos(np.pi * progress)  # and then they swing through
            move_arm(anatomy, model, side, ArmMove(TURN.arms * trailing, TURN.elbows * busy, out=TURN.spread * busy))
    balance_steps(anatomy, model, stance, feet, rate, stance.holding)
    chest = TURN.armed_chest if stance.holding else TURN.chest
    with steadied(anatomy, model, stance.holding):
        carry(anatomy, model, offset, tilt(TURN.pelvis * hips), tilt(chest * ahead, TURN.stoop * busy))
    turn_head(anatomy, model, tilt(TURN.head * ahead))
    pose = perform(anatomy, model, feet, rate, stance.pose, stance.pose)
    return GeneratedClip(pose, root, planned_steps(prints, 0.0, float(times[-1])))


def _first_foot(anatomy: Anatomy, stance: Stance, degrees: float) -> Side:
    """The one on the inside of the turn, unless it would land on the other, as in a stance behind the root."""

    def room(side: Side) -> float:
        apart = _turned(stance.feet[side], degrees)[:2] - stance.feet[other(side)][:2]
        return float(-OUTWARD[side] * turned(apart, -degrees / 2)[0])

    inside: Side = "right" if degrees > 0 else "left"
    return inside if room(inside) >= min(TURN.room * anatomy.size, room(other(inside))) else other(inside)


def _turned(flat: Floats, degrees: float) -> Floats:
    result = flat.copy()
    result[:2] = turned(flat[:2], degrees)
    result[YAW] += degrees
    return result

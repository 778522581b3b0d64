"""What the feet do in a clip: their stances, and the ground speed that those imply."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from ....runtime.maths.arrays import Bools, Floats
from ....runtime.maths.vectors import length
from ....runtime.model.clip import Contact
from ..maths.signals import spread
from .foot_timing import STEP_RISE
from .loops import repeated
from .motion import FEET, Motion
from .path import extent
from .stances import StancePhase, find_stances
from .treadmill import guess_treadmill, refine_treadmill

TreadmillSpeed = Literal["none", "even", "changing", "unknown"]  # of the ground under a clip that is keyed in place
TREADMILL_LENGTH = 0.15  # metres: feet that imply less travel than this only shuffle
BRAKING_LENGTH = 0.03  # except in a start or a stop, which may be over within a few frames
TREADMILL_SHARE = 0.15  # nor does less than this share of the clip's own travel count
FLIGHT_SHARE = 0.1  # of its frames, that a run spends with neither foot down
SEAM_SLACK = 0.1  # frames: a landing this near a loop's end belongs at its start
EDGE_SLACK = 0.25  # frames by which a stance is widened, before the rest counts as flight


@dataclass(frozen=True, eq=False)
class Footing:
    frames: int
    stances: tuple[StancePhase, ...]  # in a loop, those that cross the seam run past the clip's ends
    treadmill: Floats | None  # (2, F): the travel that the feet imply, beyond what the clip has

    def landings(self, side: int | None = None) -> list[StancePhase]:
        last = self.frames - 1 - SEAM_SLACK
        return [each for each in self.stances if -SEAM_SLACK <= each.down < last and side in (None, each.side)]

    def cut(self, frames: int) -> "Footing":
        stances = tuple(each for each in self.stances if each.down < frames - 1)
        return Footing(frames, stances, None if self.treadmill is None else self.treadmill[:, :frames])

    def airborne(self) -> Bools:
        """The frames on which neither foot is down."""
        in_air = np.ones(self.frames, bool)
        for stance in self.stances:
            down, up = max(stance.down - EDGE_SLACK, 0), min(stance.up + EDGE_SLACK, self.frames)
            in_air[math.ceil(down) : int(up) + 1] = False
        return in_air

    @property
    def flies(self) -> bool:
        return bool(self.airborne().mean() > FLIGHT_SHARE)

    def contacts(self, rate: float, loop: bool) -> tuple[Contact, ...]:
        last = self.frames - 1
        if loop:
            stepping = {each.side for each in self.landings()}
            cut = [each for each in self.stances if each.side not in stepping]
            return tuple(Contact(FEET[each.side], None, None) for each in cut) + tuple(
                Contact(FEET[each.side], max(each.down, 0.0) / rate, (each.up - last * (each.up > last)) / rate)
                for each in self.landings()
                if np.isfinite(each.up)
            )

        def seconds(frame: float) -> float | None:
            # A cycle that lacks its last frame may land a foot just before its first.
            return max(frame, 0) / rate if -1 <= frame < last else None

        return tuple(Contact(FEET[each.side], seconds(each.down), seconds(each.up)) for each in self.stances)


def find_footing(motion: Motion, loop: bool, treadmill_speed: TreadmillSpeed) -> Footing:
    if not motion.has_feet or motion.frames < 3:
        return Footing(motion.frames, (), None)
    if _takes_no_step(motion):  # most of a pack's clips
        return Footing(motion.frames, (StancePhase(0, -np.inf, np.inf), StancePhase(1, -np.inf, np.inf)), None)
    last = motion.frames - 1
    whole = repeated(motion) if loop else motion
    stances, treadmill = _on_best_ground(
        whole, "even" if loop and treadmill_speed != "none" else treadmill_speed, 3 if loop else 1
    )
    if loop:
        stances = [StancePhase(each.side, each.down - last, each.up - last) for each in _alternating(stances)]
        stances = [each for each in stances if each.up > 0 and each.down < last]
    return Footing(motion.frames, tuple(stances), None if treadmill is None else treadmill[:, : motion.frames])


def _takes_no_step(motion: Motion) -> bool:
    """The feet stand still, or are carried along as one piece, as when only the root is keyed."""
    ends, least = motion.soles, STEP_RISE * motion.size
    if spread(ends[2], axis=-1).max() >= least:
        return False
    return bool(spread(length(ends[:, :, None, 0] - ends[:, None, :, 1]), axis=-1).max() < least)


def _alternating(stances: list[StancePhase]) -> list[StancePhase]:
    """In a loop, a foot that lands twice in quick succession, with no step of the other between, only stumbled."""
    longest = [0.0, 0.0]
    for side in range(2):
        own = [each for each in stances if each.side == side]
        longest[side] = max((after.down - before.up for before, after in pairwise(own)), default=0.0)
    joined: list[StancePhase] = []
    for each in stances:
        if joined and joined[-1].side == each.side and each.down - joined[-1].up < longest[each.side] / 2:
            each = StancePhase(each.side, joined.pop().down, each.up)
        joined.append(each)
    return joined


def _on_best_ground(
    motion: Motion, treadmill_speed: TreadmillSpeed, laps: int
) -> tuple[list[StancePhase], Floats | None]:
    """A treadmill also finds the steps of a clip that travels faster or slower than its feet, and so slides."""
    at_rest = np.zeros((2, motion.frames))
    steady = {"even": True, "changing": False}.get(treadmill_speed)
    treadmill = at_rest if treadmill_speed == "none" else guess_treadmill(motion, steady)
    travel = extent(motion.hips.positions[:2])
    shortest = BRAKING_LENGTH if treadmill_speed == "changing" else TREADMILL_LENGTH
    if extent(treadmill) < max(shortest * motion.size * laps, TREADMILL_SHARE * travel):
        return find_stances(motion, at_rest), None
    treadmill = refine_treadmill(motion, treadmill, find_stances(motion, treadmill), steady)
    stances = find_stances(motion, treadmill)
    if travel > TREADMILL_LENGTH * motion.size * laps:
        plain = find_stances(motion, at_rest)
        if _time_down(plain, motion.frames) >= _time_down(stances, motion.frames):
            return plain, None
    return stances, treadmill


def _time_down(stances: list[StancePhase], frames: int) -> float:
    return sum(min(each.up, frames) - max(each.down, 0) for each in stances)

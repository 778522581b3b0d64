"""What the feet do in a clip: their stances, and the ground speed that those imply."""

from dataclasses import dataclass

import numpy as np

from ..maths.arrays import Bools, Floats
from ..maths.vectors import length
from ..model.clip import Contact
from .belt import guess_belt, refine_belt
from .loops import repeated
from .motion import FEET, Motion
from .stances import Stance, find_stances

BELT_LENGTH = 0.15  # metres: feet that imply less travel than this only shuffle
SEAM_SLACK = 0.1  # frames: a landing this near a loop's end belongs at its start


@dataclass(frozen=True, eq=False)
class Footing:
    frames: int
    stances: tuple[Stance, ...]  # in a loop, those that cross the seam run past the clip's ends
    belt: Floats | None  # (2, F): the travel that the feet imply, beyond what the clip has

    def landings(self, side: int | None = None) -> list[Stance]:
        last = self.frames - 1 - SEAM_SLACK
        return [each for each in self.stances if -SEAM_SLACK <= each.down < last and side in (None, each.side)]

    def airborne(self) -> Bools:
        """The frames on which neither foot is down."""
        in_air = np.ones(self.frames, bool)
        for stance in self.stances:
            in_air[int(np.ceil(max(stance.down - 0.25, 0))) : int(min(stance.up + 0.25, self.frames)) + 1] = False
        return in_air

    def contacts(self, rate: float, loop: bool) -> tuple[Contact, ...]:
        last = self.frames - 1
        if loop:
            cut = [each for each in self.stances if not self.landings(each.side)]
            return tuple(Contact(FEET[each.side], None, None) for each in cut) + tuple(
                Contact(FEET[each.side], max(each.down, 0.0) / rate, (each.up - last * (each.up > last)) / rate)
                for each in self.landings()
                if np.isfinite(each.up)
            )
        return tuple(
            Contact(
                FEET[each.side], each.down / rate if each.down > 0 else None, each.up / rate if each.up < last else None
            )
            for each in self.stances
        )


def find_footing(
    motion: Motion, loop: bool, travels: bool, *, changes_speed: bool = False, slides: bool = True
) -> Footing:
    """The ground is taken to be at rest if `slides` is off, or if the clip `travels` and its feet keep up."""
    if not motion.has_feet or motion.frames < 3:
        return Footing(motion.frames, (), None)
    last = motion.frames - 1
    whole = repeated(motion) if loop else motion
    steady = True if loop or travels else False if changes_speed else None
    belt = guess_belt(whole, steady)
    slides = slides and _reach(belt) > BELT_LENGTH * motion.size * (3 if loop else 1)
    if slides and travels:
        slides = _reach(belt) > 0.15 * length(np.diff(whole.hips.positions[:2])).sum()
    stances = find_stances(whole, belt * slides)
    if slides:
        belt = refine_belt(whole, belt, stances, steady)
        stances = find_stances(whole, belt)
    if loop:
        stances = [Stance(each.side, each.down - last, each.up - last) for each in stances]
        stances = [each for each in stances if each.up > 0 and each.down < last]
    return Footing(motion.frames, tuple(stances), belt[:, : motion.frames] if slides else None)


def _reach(belt: Floats) -> float:
    return float(length(belt).max())

"""The demo's course, as plain data that Blender and an engine can both build. In metres, in character space."""

import math
from dataclasses import dataclass

import numpy as np

from ...runtime.maths.arrays import Floats

# Of corners numbered by their bits: 4 for the high X, 2 for the high Y, 1 for the top. Wound to face outward.
FACES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))
COURSE_LEVEL = "Course"  # its collection
RISER, TREAD, STEPS = 0.16, 0.30, 8
DECK = RISER * STEPS
RAMP_ANGLE = 20.0
FLOOR_DEPTH = 0.2


@dataclass(frozen=True)
class Block:
    """A box between two corners. In a ramp, the top falls by `fall` toward the high Y."""

    name: str
    low: tuple[float, float, float]
    high: tuple[float, float, float]
    fall: float = 0.0

    def corners(self) -> Floats:
        """`(8, 3)`, in the order that `FACES` counts them."""
        corners = np.array(list(np.ndindex(2, 2, 2)), float) * np.subtract(self.high, self.low) + self.low
        corners[[3, 7], 2] -= self.fall
        return corners


def demo_course() -> list[Block]:
    """Left of the start: a ramp up to a deck whose sides are ledges, stairs down from that, and a wall."""
    left, right, deck_start = 12.0, 8.0, -2.0 - DECK / math.tan(math.radians(RAMP_ANGLE))
    stairs, base = deck_start - 3.0, -FLOOR_DEPTH
    return [
        Block("Floor", (-40.0, -40.0, base), (40.0, 40.0, 0.0)),
        Block("Ramp", (right, deck_start, base), (left, -2.0, DECK), DECK),
        Block("Deck", (right, stairs, base), (left, deck_start, DECK)),
        *(
            Block(f"Stair {n}", (right, stairs - n * TREAD, base), (left, stairs - (n - 1) * TREAD, DECK - n * RISER))
            for n in range(1, STEPS)
        ),
        Block("Wall", (right - 1.0, -15.2, base), (left + 1.0, -15.0, 2.6)),
    ]

"""Long jobs are generators that yield their progress, so that a caller can show it, or stop between steps.

Blender may redraw at any yield, and a cancelled job gets GeneratorExit there. So a job leaves the scene whole at each
yield, and holds its scratch data in `with` blocks.
"""

from collections.abc import Generator
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Progress:
    done: int
    total: int
    label: str  # what is about to be done: "Baking Jog_Fwd"


Work = Generator[Progress, None, T]


def finish(work: Work[T]) -> T:
    """Run a job to its end."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            return end.value

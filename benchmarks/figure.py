"""What a benchmark reports, and how it times things."""

import math
import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

SAMPLE_DATA = Path(os.environ.get("AIMSTRIDE_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))


@dataclass(frozen=True)
class Figure:
    work: str
    measured: str
    baseline: str = ""
    target: str = ""
    met: bool | None = None


def best_times(
    works: Sequence[Callable[[], object]], repeats: int = 5, clock: Callable[[], float] = time.process_time
) -> list[float]:
    """Each one's least seconds. They take turns, so that all meet the same machine; CPU time is the least disturbed."""
    least = [math.inf] * len(works)
    for _ in range(repeats):
        for number, work in enumerate(works):
            start = clock()
            work()
            least[number] = min(least[number], clock() - start)
    return least


def best_time(work: Callable[[], object], repeats: int = 5) -> float:
    return best_times([work], repeats)[0]

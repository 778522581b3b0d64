"""What a benchmark reports, and how it times things."""

import os
import time
from collections.abc import Callable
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


def best_time(work: Callable[[], object], repeats: int = 5, clock: Callable[[], float] = time.process_time) -> float:
    """The least seconds of several runs. They are CPU seconds by default, which a busy machine disturbs least."""
    times = []
    for _ in range(repeats):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)

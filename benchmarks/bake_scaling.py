"""Ten times the clips, or the frames, should take ten times the time and memory."""

import tracemalloc
from collections.abc import Callable

import bpy

from aimstride.addon import registration
from tests.blender import rigs

from .bake_speed import bake
from .figure import Figure, best_time

MOST = 12  # ten, and room for noise


def many_clips(count: int) -> None:
    armature = rigs.base_rig()
    walk = rigs.walk(armature)
    for _ in range(count - 1):
        walk.copy()


def long_take(frames: int) -> None:
    rigs.walk(rigs.base_rig(), last=frames + 1, metres=frames / 25, cycles=frames // 25)


def cost(build: Callable[[int], None], size: int) -> tuple[float, float]:
    """CPU seconds, and the peak of Python's and numpy's memory in MB."""
    bpy.ops.wm.read_homefile(use_empty=True)
    build(size)
    seconds = best_time(bake, 2)
    tracemalloc.start()
    bake()
    peak = tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()
    return seconds, peak


def measure() -> list[Figure]:
    registration.register()
    figures = []
    for work, build, size in (("{:,} clips", many_clips, 600), ("a take of {:,} frames", long_take, 20_000)):
        (seconds, memory), (base_seconds, base_memory) = cost(build, size), cost(build, size // 10)
        figures.append(
            Figure(
                f"Bake {work.format(size)}",
                f"{seconds:.2f} s ({seconds / base_seconds:.1f}×), {memory:.0f} MB ({memory / base_memory:.1f}×)",
                f"{work.format(size // 10)}: {base_seconds:.2f} s, {base_memory:.0f} MB",
                "about 10×, or less",
                max(seconds / base_seconds, memory / base_memory) <= MOST,
            )
        )
    return figures

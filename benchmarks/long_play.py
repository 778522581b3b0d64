"""What an hour of play leaves in memory. It takes a few minutes."""

import gc
import sys
from itertools import islice

import numpy as np

from aimstride.runtime import Simulation
from tests.runtime.packs import mannequin_pack, random_inputs

from .figure import Figure

NOISE = 200  # blocks: numpy keeps a few small freed arrays for reuse


def measure() -> list[Figure]:
    simulation, inputs = Simulation(mannequin_pack(), seed=1), random_inputs(1, seed=3)

    def blocks_after(minutes: int) -> int:
        for tick, each in enumerate(islice(inputs, minutes * 3600)):
            simulation.step(each)
            if tick % 30 == 0:
                sound = np.isfinite(simulation.pose().rotations).all() and np.isfinite(simulation.status().feet).all()
                assert sound, f"NaN at tick {simulation.tick}"
        gc.collect()
        return sys.getallocatedblocks()

    before = blocks_after(2)
    gained = blocks_after(60) - before
    work = "Memory blocks gained in an hour of random play: 216,000 ticks"
    return [Figure(work, str(gained), f"{before:,} in use", "no growth", gained < NOISE)]

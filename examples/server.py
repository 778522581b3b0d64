# SPDX-License-Identifier: MIT
"""Replays a player's inputs as a game server would, with no Blender, and prints each shot's muzzle and hit.

aimstride demo
python examples/server.py aimstride-out/mannequin.aimpack examples/player.toml
"""

import sys

import numpy as np

from aimstride.runtime import AimstrideError, Simulation, load_pack
from aimstride.runtime.formats.scenario import load_scenario

TICK_RATE = 60.0
TARGET = np.array([[-3.0], [-10.0], [1.4]])  # a ball ten metres ahead, and three to the right
TARGET_RADIUS = 0.5


def distance_to_target(origin, direction):
    """Metres along a ray, or infinity. A game would ask its physics engine."""
    along = np.vdot(TARGET - origin, direction)
    inside = TARGET_RADIUS**2 - np.sum((TARGET - origin - along * direction) ** 2)
    return along - np.sqrt(inside) if along > 0 and inside >= 0 else np.inf


def replay(pack, scenario):
    """Yields each shot's time, where the muzzle was, and where the bullet hit or None.

    The seed and the inputs are all that the client has to send: the same recoil and spread follow from them.
    """
    player = Simulation(pack, seed=scenario.seed, tick_rate=TICK_RATE)
    inputs = scenario.inputs(TICK_RATE, round(scenario.duration * TICK_RATE))
    player.place(next(inputs))
    for tick in inputs:
        shots = player.step(tick).shots
        if not len(shots):
            continue  # stepping touches no bones, so most ticks cost little
        barrel = player.muzzle()
        if barrel is None:
            raise AimstrideError("the pack has no aim grid, so no muzzle. Build one, and export again.")
        muzzle, _ = barrel
        for time, direction, reach in zip(shots.time, shots.directions.T[..., None], shots.reach, strict=True):
            distance = distance_to_target(muzzle, direction)
            yield time, muzzle[:, 0], (muzzle + direction * distance)[:, 0] if distance <= reach else None


def main(pack_path, inputs_path):
    for time, muzzle, hit in replay(load_pack(pack_path), load_scenario(inputs_path)):
        result = "miss" if hit is None else "hit {:.3f} {:.3f} {:.3f}".format(*hit)
        print("{:.3f} s  muzzle {:.3f} {:.3f} {:.3f}  {}".format(time, *muzzle, result))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        main(*sys.argv[1:])
    except AimstrideError as error:
        sys.exit(str(error))

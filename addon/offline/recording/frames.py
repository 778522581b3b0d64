"""Plays a scenario through the simulation, and keeps every frame."""

import math
from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from ....runtime.errors import AimstrideError
from ....runtime.limits import MAX_FRAMES, MAX_JOINT_FRAMES
from ....runtime.maths import quaternions
from ....runtime.model.clip import Clip
from ....runtime.model.level import Level
from ....runtime.model.pose import Pose
from ....runtime.play.clock import USUAL_TICK_RATE
from ....runtime.play.pack import Pack
from ....runtime.play.scenario import Scenario
from ....runtime.play.simulation import Simulation
from ....runtime.play.status import Status
from ....runtime.weapons.events import Shots


@dataclass(frozen=True, eq=False)
class Recording:
    scenario: Scenario
    clip: Clip  # travel included; its first frame is time 0
    statuses: list[Status]  # one a frame
    shots: Shots


def frame_count(scenario: Scenario, fps: float) -> int:
    return math.ceil(scenario.duration * fps - 1e-6) + 1


def record(
    pack: Pack, scenario: Scenario, name: str, fps: float, game_rate: float = 60.0, level: Level | None = None
) -> Generator[int, None, Recording]:
    """Yields the number of frames done after each frame of the imagined game, which runs at `game_rate`."""
    frames, joints = frame_count(scenario, fps), len(pack.body.skeleton)
    if frames > (most := min(MAX_FRAMES, MAX_JOINT_FRAMES // joints)):
        raise AimstrideError(f"the scenario would take {frames:,} frames, past the limit of {most:,}. Shorten it.")
    simulation = Simulation(pack, seed=scenario.seed, tick_rate=tick_rate_for(fps), level=level)
    ticks_a_frame = round(simulation.tick_rate / fps)
    ticks = (frames - 1) * ticks_a_frame
    poses = Pose(np.empty((4, joints, frames), np.float32), np.empty((3, joints, frames), np.float32))
    statuses: list[Status] = []
    shots = []
    game_frame = 0
    for tick, inputs in enumerate(scenario.inputs(simulation.tick_rate, ticks)):
        if tick == 0:
            simulation.place(inputs, body_yaw=0.0)
        elif len(fired := simulation.step(inputs).shots):
            shots.append(fired)
        if tick % ticks_a_frame == 0:
            poses.put(len(statuses), simulation.pose())
            statuses.append(simulation.status())
        if game_frame < (game_frame := int(simulation.time * game_rate)):
            yield len(statuses)
    clip = Clip(name, Pose(quaternions.continuous(poses.rotations), poses.positions), fps)
    return Recording(scenario, clip, statuses, Shots.joined(shots))


def tick_rate_for(fps: float) -> float:
    """The lowest multiple of a frame rate that is about 60 or more, so that every frame falls on a tick."""
    return fps * max(math.ceil(USUAL_TICK_RATE / fps - 0.01), 1)

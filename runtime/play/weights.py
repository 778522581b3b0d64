"""How much of each clip and state is in the pose, while past ones die away."""

from dataclasses import dataclass

import numpy as np

from ..maths.arrays import Floats, Number
from ..sim.clip_mix import past_clips
from ..sim.locomotion import LocomotionState
from ..sim.states import STATE_NAMES
from .compiled_pack import CompiledPack


@dataclass(frozen=True, slots=True)
class Playing:
    clip: str
    time: float
    weight: float


def state_weight(loco: LocomotionState, name: str, now: Number) -> Floats:
    named = (np.array(STATE_NAMES) == name) * 1.0
    left, (*_, past_states) = loco.inertia.weights_at(now, np.arange(len(loco.state))), loco.inertia.sources.astype(int)
    return named[loco.state] * (1 - left.sum(axis=0)) + (named[past_states] * left).sum(axis=0)


def playing(compiled: CompiledPack, loco: LocomotionState, character: int, now: Number) -> list[Playing]:
    """The current clip first."""
    places = past_clips(compiled.clip_table, loco, np.array([character]), now)
    past = [(clip[0], time[0], weight[0]) for _, clip, time, weight in places]
    current = loco.clip[character], loco.time[character], max(1 - sum(weight for _, _, weight in past), 0.0)
    found: dict[str, Playing] = {}
    for number, time, weight in (current, *past):
        source = compiled.sources[number]
        if weight > 0 or not found:
            first = found.get(source.name, Playing(source.name, source.time(float(time)), 0.0))
            found[source.name] = Playing(first.clip, first.time, first.weight + float(weight))
    return list(found.values())

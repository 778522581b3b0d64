"""Poses states for a simulation, with the game's own layers, and keeps the last result."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

import numpy as np

from ..errors import AimstrideError
from ..maths import quaternions
from ..maths.angles import yaw_rotation
from ..maths.arrays import Floats, Ints
from ..model.body import Body
from ..model.pose import Pose
from ..posing.followers import to_leaders, to_parents
from ..sim.step import Rules, State
from ..sim.techniques import PlaySettings
from .compose import Composer
from .match.columns import joined, mapped, taken
from .pack import Pack
from .stages import Composed
from .status import Status, read_status

Layer = Callable[[Pose, Status], Pose]


class CrowdPoser:
    def __init__(self, pack: Pack, rules: Rules, settings: PlaySettings, layers: dict[str, Layer]) -> None:
        self.pack, self.rules, self.layers, self._settings = pack, rules, layers, settings
        self._last: tuple[State, Composed] | None = None

    @cached_property
    def _composer(self) -> Composer:
        """Made when a pose is first asked for, so that a server never pays for it."""
        return Composer(self.pack, self._settings)

    def everyone(self, state: State) -> Composed:
        if self._last is None or self._last[0] is not state:
            status = read_status(state, self.rules, self.pack.compiled.set_names) if self.layers else None
            layers = {name: _bound(self.pack.body, name, own, status) for name, own in self.layers.items() if status}
            self._last = state, self._composer.compose(state, self.rules, layers)
        return self._last[1]

    def some(self, states: Sequence[State], characters: Sequence[Ints]) -> tuple[State, Composed]:
        """Some characters of each state, as one crowd."""
        state = joined([taken(each, who) for each, who in zip(states, characters, strict=True)], self.rules)
        if not (self.layers or (len(states) == 1 and self._last and self._last[0] is states[0])):
            return state, self._composer.compose(state, self.rules, {})
        crowds, take = map(self.everyone, states), partial(np.take, axis=-1)  # a game's own layers expect everyone
        return state, mapped(lambda *arrays: np.concatenate([*map(take, arrays, characters)], axis=-1), *crowds)

    def muzzle(self, state: State, composed: Composed) -> tuple[Floats, Floats] | None:
        aimer = self._composer.stages.aimer
        if aimer is None or not composed.mix.any():
            return None
        origin, along = aimer.ray(composed.aimed or aimer.joints.read(composed.pose), composed.mix)
        turn = yaw_rotation(state.body_yaw)
        return quaternions.rotate(turn, origin) + state.move.position, quaternions.rotate(turn, along)


def _bound(body: Body, name: str, layer: Layer, status: Status) -> Callable[[Pose], Pose]:
    def run(pose: Pose) -> Pose:
        result = layer(to_parents(body, pose), status)
        if not isinstance(result, Pose) or result.rotations.shape != pose.rotations.shape:
            raise AimstrideError(
                f'the "{name}" layer must return a Pose of the same shape as the one that it is given.'
            )
        return to_leaders(body, result.astype(np.float32))

    return run

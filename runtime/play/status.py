"""What a game, a trace or an overlay reads from a simulation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..maths.angles import wrap
from ..maths.arrays import Bools, Floats, Ints
from ..model.slots import GAITS
from ..sim.states import PIVOT, STATE_NAMES, STOP
from ..sim.step import Rules, State, camera_recoil
from ..weapons.events import Notices, Shots
from ..weapons.view import view_weapons

Names = NDArray[np.str_]


@dataclass(frozen=True, slots=True)
class LinkedLayerChanged:
    character: int
    set_name: str  # empty when nothing is linked
    time: float


class FiredShots(Shots):
    """Shots that can say where they start."""

    _find_origins: Callable[[], Floats]

    @classmethod
    def of(cls, shots: Shots, find_origins: Callable[[], Floats]) -> Self:
        fired = cls(*(getattr(shots, name) for name in shots.__dataclass_fields__))
        vars(fired)["_find_origins"] = find_origins
        return fired

    @cached_property
    def origins(self) -> Floats:
        """`(3, M)`: the muzzle at the end of each shot's tick. The shooters are posed only when this is read."""
        return self._find_origins()


@dataclass(frozen=True, slots=True, eq=False)
class Events:
    shots: FiredShots
    notices: Notices  # of weapons
    links: tuple[LinkedLayerChanged, ...]  # changes of animation set


@dataclass(frozen=True, slots=True, eq=False)
class Status:
    """Each field is `(N,)` unless marked. Yaws are in -180..180. The arrays are the caller's own."""

    state: Names
    gait: Names
    linked: Names  # the animation set
    weapon: Names
    position: Floats  # (3, N)
    velocity: Floats  # (3, N)
    speed: Floats  # along the ground
    aim_yaw: Floats  # without recoil
    aim_pitch: Floats
    body_yaw: Floats  # the way the legs face
    yaw_offset: Floats  # the aim, less the body's yaw
    turning: Ints  # in place: -1 to the left, 0, or 1 to the right
    recoil_yaw: Floats  # to add to the camera's aim, as `recoil_pitch` is
    recoil_pitch: Floats
    spread: Floats  # degrees
    ammo: Ints  # rounds in the magazine
    reloading: Bools
    predicted: Floats  # (3, N): where a stop or pivot will come to rest
    predicting: Bools  # whether `predicted` applies
    feet: Floats  # (3, 2 feet, N): the balls of the feet, left then right
    planted: Bools  # (2 feet, N)
    ground: Floats  # its height under the character
    step_offset: Floats  # metres from `position` up to the body, which lags on stairs and jumps. Add it to a camera
    held_set: Names  # whose weapon to show: `linked`, once the last weapon has been put away


def read_status(state: State, rules: Rules, set_names: Sequence[str]) -> Status:
    def named(names: Sequence[str], numbers: Any) -> Names:
        return np.array([*names, ""])[numbers]

    move, loco, feet = state.move, state.locomotion, state.feet
    ground = state.ground
    floor, nudge = (ground.feet.floor, ground.feet.nudge) if ground else (move.position[2] - state.flight.lag, 0.0)
    recoil = camera_recoil(state, rules)
    weapons = view_weapons(state.weapons, rules.arsenal, move.speed / rules.movement.jog_speed)
    return Status(
        state=named(STATE_NAMES, loco.state),
        gait=named(GAITS, state.gait),
        linked=named(set_names, state.linked),
        held_set=named(set_names, state.handling.shown_set(state.linked)),
        weapon=named([weapon.name for weapon in rules.arsenal.weapons], state.weapons.weapon),
        position=move.position.copy(),
        velocity=move.velocity.copy(),
        speed=move.speed.copy(),
        aim_yaw=state.yaw.copy(),
        aim_pitch=state.pitch.copy(),
        body_yaw=wrap(state.body_yaw),
        yaw_offset=state.turn.offset,
        turning=state.turn.turning.copy(),
        recoil_yaw=recoil[0],
        recoil_pitch=recoil[1],
        spread=weapons.spread,
        ammo=weapons.rounds,
        reloading=weapons.reloading,
        predicted=np.concatenate([move.position[:2] + loco.predicted, move.position[2:]]),
        predicting=((loco.state == STOP) | (loco.state == PIVOT)) & loco.predicted.any(axis=0),
        feet=np.concatenate([feet.place + nudge, (feet.lift + floor)[None]]),
        planted=feet.planted & (~move.airborne | state.flight.pushing),
        ground=move.ground.copy(),
        step_offset=(ground.offset if ground else np.zeros_like(move.speed)) - state.flight.lag,
    )

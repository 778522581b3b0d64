"""Links, aim and states as plain messages, for a second simulation that shows the same characters.

A message is a dict that JSON can hold. Send link messages reliably; an aim message replaces the one before it.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Any

import numpy as np

from ..arguments import checked
from ..errors import AimstrideError
from ..maths import packing
from ..maths.angles import wrap
from ..maths.arrays import Floats, Ints
from ..maths.vectors import length
from ..model.slots import GAITS
from ..sim.gait import CROUCH, SPRINT, WALK
from ..sim.inputs import Authority, Inputs, ReplicaInputs
from ..sim.states import STATE_NAMES
from ..weapons.arsenal import ADS, UNARMED
from .match.host import NO_INPUTS
from .simulation import Simulation
from .status import Events

FORMAT = 2
BITS = (8, 16)  # to which an aim can be packed
FULL_PUSH = 127  # `Inputs.move` is sent as two signed bytes
STALE = 0.5  # seconds without an aim message, after which a replica goes by the movement alone
Message = dict[str, Any]


@checked
def link_messages(events: Events) -> list[Message]:
    """The changes of animation set. Send these reliably."""
    return [_link(each.set_name, [each.character]) for each in events.links]


@checked
def aim_message(simulation: Simulation, bits: int = 16) -> Message:
    """Everyone's view in 8 or 16 bits, and what each body is doing. It replaces the one before, so it may be lost."""
    if bits not in BITS:
        raise AimstrideError(f"an aim is packed to 8 or 16 bits, not {bits}.")
    status, state, pack = simulation.status(), simulation.save().state, partial(packing.pack, bits=bits)
    right, forward = np.round(state.push * (FULL_PUSH / np.maximum(length(state.push), 1.0)))
    columns = {
        "yaw": pack(status.aim_yaw + status.recoil_yaw),
        "pitch": pack(status.aim_pitch + status.recoil_pitch),
        "aim_yaw": pack(status.aim_yaw),
        "aim_pitch": pack(status.aim_pitch),
        "body_yaw": packing.pack(status.body_yaw, 16),  # a byte's steps would show in a slow turn
        "turning": status.turning,
        "state": state.locomotion.state,
        "right": right,
        "forward": forward,
        "gait": state.gait,
        "ads": state.weapons.stance & ADS != 0,
        "weapon": state.weapons.weapon,
    }
    lists = {name: values.astype(int).tolist() for name, values in columns.items()}
    return {"format": FORMAT, "kind": "aim", "bits": int(bits), **lists}


@checked
def join_messages(simulation: Simulation) -> list[Message]:
    """The messages that bring a late joiner up to date."""
    linked = simulation.status().linked
    links = [_link(str(name), np.flatnonzero(linked == name).tolist()) for name in np.unique(linked)]
    return [*links, aim_message(simulation), {"format": FORMAT, "kind": "joined"}]


def _link(set_name: str, characters: list[int]) -> Message:
    return {"format": FORMAT, "kind": "link", "set": set_name, "characters": characters}


@dataclass(frozen=True, slots=True, eq=False)
class _Heard:
    """The last aim message, unpacked."""

    view: Floats  # (2, N): yaw and pitch, with recoil
    inputs: dict[str, Any]  # fields of `Inputs`
    authority: Authority
    tick: int  # the replica's, when it came


@checked
class Replica:
    """Drives a simulation from messages. After half a second with no aim message, it goes by the movement alone."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self._heard: _Heard | None = None

    def receive(self, messages: Iterable[Mapping[str, Any]]) -> None:
        saved, heard = self.simulation.save(), self._heard
        for message in messages:
            try:
                self._take(message)
            except (AimstrideError, LookupError, TypeError, ValueError, OverflowError) as error:
                self.simulation.restore(saved)
                self._heard = heard
                raise AimstrideError(
                    f"this is not a replication message of format {FORMAT} for this pack and count: {message!r:.80}"
                    + (f" ({error})" if isinstance(error, AimstrideError) else "")
                ) from None

    def advance(self, dt: float, inputs: Inputs = NO_INPUTS) -> Events:
        """`inputs` carries whatever else the game replicates: position and velocity, and `fire` to show shots."""
        return self.simulation.advance(dt, self._inputs(inputs))

    def _inputs(self, own: Inputs) -> Inputs:
        heard = self._heard
        if heard is None:
            return own
        age = (self.simulation.tick - heard.tick) / self.simulation.tick_rate
        if age > STALE:
            return replace(own, yaw=heard.view[0], pitch=heard.view[1])
        given = {each.name: getattr(own, each.name) for each in fields(Inputs)} | heard.inputs
        authority = heard.authority
        if age:  # between messages the body turns on by itself, which is smoother
            authority = replace(authority, turn=None)
        if own.position is None:  # the server's states fit only the server's movement
            authority, given["move"] = replace(authority, state=None), own.move
        return ReplicaInputs(**given, authority=authority)

    def _take(self, message: Mapping[str, Any]) -> None:
        kind = message["kind"] if message["format"] == FORMAT else None
        if kind == "link":
            self.simulation.link(message["set"], message["characters"])
        elif kind == "aim":
            self._heard = self._unpacked(message)
        elif kind == "joined" and self._heard and self._heard.authority.turn:
            self.simulation.place(self._inputs(NO_INPUTS), body_yaw=self._heard.authority.turn[0])
        else:
            raise KeyError(kind)

    def _unpacked(self, message: Mapping[str, Any]) -> _Heard:
        def column(name: str, allowed: range = range(2**16)) -> Ints:
            values = np.array(message[name], int).reshape(self.simulation.count)
            if values.min() < allowed.start or values.max() >= allowed.stop:
                raise ValueError(name)
            return values

        angles = np.array([column(name) for name in ("yaw", "pitch", "aim_yaw", "aim_pitch")])
        view, aim = packing.unpack(angles, BITS[BITS.index(message["bits"])]).reshape(2, 2, -1)
        gait, stick = column("gait", range(len(GAITS))), range(-FULL_PUSH, FULL_PUSH + 1)
        inputs = {
            "move": np.array([column("right", stick), column("forward", stick)]) / FULL_PUSH,
            "yaw": aim[0],
            "pitch": aim[1],
            "ads": column("ads", range(2)),
            "walk": gait == WALK,
            "crouch": gait == CROUCH,
            "sprint": gait == SPRINT,
            "weapon": column("weapon", range(UNARMED, len(self.simulation.pack.weapons))),
        }
        turn = packing.unpack(column("body_yaw"), 16), column("turning", range(-1, 2))
        authority = Authority(wrap(view - aim), column("state", range(len(STATE_NAMES))), turn)
        return _Heard(view, inputs, authority, self.simulation.tick)

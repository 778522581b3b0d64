"""Links and aim as plain messages, for a second simulation that shows the same characters.

A message is a dict that JSON can hold. Send link messages reliably; an aim message replaces the one before it.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..errors import AimstrideError
from ..maths import packing
from ..sim.inputs import Inputs
from .simulation import NO_INPUTS, Simulation
from .status import Events

FORMAT = 1
Message = dict[str, Any]
CODECS: dict[int, tuple[Callable[..., Any], Callable[..., Any]]] = {
    8: (packing.pack_byte, packing.unpack_byte),
    16: (packing.pack_short, packing.unpack_short),
}


def link_messages(events: Events) -> list[Message]:
    return [_link(each.set_name, [each.character]) for each in events.links]


def aim_message(simulation: Simulation, bits: int = 16) -> Message:
    """Everyone's view, recoil included, packed to shorts or to bytes."""
    if bits not in CODECS:
        raise AimstrideError(f"an aim is packed to 8 or 16 bits, not {bits}.")
    status, pack = simulation.status(), CODECS[bits][0]
    yaw, pitch = pack(status.aim_yaw + status.recoil_yaw), pack(status.aim_pitch + status.recoil_pitch)
    return {"format": FORMAT, "kind": "aim", "bits": bits, "yaw": yaw.tolist(), "pitch": pitch.tolist()}


def join_messages(simulation: Simulation) -> list[Message]:
    """What a late joiner has missed."""
    linked = simulation.status().linked
    links = [_link(str(name), np.flatnonzero(linked == name).tolist()) for name in np.unique(linked)]
    return [*links, aim_message(simulation), {"format": FORMAT, "kind": "joined"}]


def _link(set_name: str, characters: list[int]) -> Message:
    return {"format": FORMAT, "kind": "link", "set": set_name, "characters": characters}


class Replica:
    """Drives a simulation from messages."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self._yaw = self._pitch = np.zeros(simulation.count)

    def receive(self, messages: Iterable[Mapping[str, Any]]) -> None:
        for message in messages:
            try:
                self._take(message)
            except (KeyError, TypeError, ValueError, OverflowError):
                raise AimstrideError(f"this is not a replication message of format {FORMAT}: {message!r:.80}") from None

    def advance(self, dt: float, inputs: Inputs = NO_INPUTS) -> Events:
        """`inputs` carries whatever else the game replicates, such as position and velocity."""
        return self.simulation.advance(dt, replace(inputs, yaw=self._yaw, pitch=self._pitch))

    def _take(self, message: Mapping[str, Any]) -> None:
        kind = message["kind"] if message["format"] == FORMAT else None
        if kind == "link":
            self.simulation.link(message["set"], message["characters"])
        elif kind == "aim":
            angles = np.array([message["yaw"], message["pitch"]], int).reshape(2, self.simulation.count)
            self._yaw, self._pitch = CODECS[message["bits"]][1](angles)
        elif kind == "joined":
            self.simulation.place(Inputs(yaw=self._yaw, pitch=self._pitch))
        else:
            raise KeyError(kind)

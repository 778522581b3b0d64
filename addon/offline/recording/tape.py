"""Keeps what was played, as a scenario that replays it exactly."""

from typing import Any

import numpy as np

from ....runtime.play.scenario import Entry, Scenario
from ....runtime.sim.inputs import Inputs
from ....runtime.sim.tick_inputs import BUTTONS

TAPE_SECONDS = 600
_ROW = np.dtype(
    [
        ("yaw", float),
        ("pitch", float),
        ("move", float, 2),
        ("target", float, 3),  # NaN for none
        ("weapon", np.int16),
        *((name, bool) for name in BUTTONS),
    ]
)


class Tape:
    """Of one character. Its size is fixed, so a preview left running does not grow."""

    def __init__(self, tick_rate: float, seed: int) -> None:
        self._tick_rate, self._seed = tick_rate, seed
        self._rows = np.zeros(int(TAPE_SECONDS * tick_rate), _ROW)
        self._weapons: dict[Any, int] = {}
        self.ticks = 0

    @property
    def full(self) -> bool:
        return self.ticks == len(self._rows)

    def close(self) -> None:
        """Keep nothing more."""
        self._rows = self._rows[: self.ticks]

    def add(self, inputs: Inputs) -> None:
        """The inputs of one tick, with the weapon given by name."""
        if self.full:
            return
        weapon = self._weapons.setdefault(inputs.weapon, len(self._weapons))
        target = np.nan if inputs.target is None else inputs.target
        buttons = (getattr(inputs, name) for name in BUTTONS)
        self._rows[self.ticks] = (inputs.yaw, inputs.pitch, inputs.move, target, weapon, *buttons)
        self.ticks += 1

    def scenario(self, first_weapon: str, level: str = "") -> Scenario:
        changes: list[dict[str, Any]] = [{} for _ in range(self.ticks + 1)]
        for name in ("yaw", "pitch"):
            values = np.concatenate([[0.0], self._rows[name][: self.ticks]])
            moved = np.diff(values) != 0
            for tick in np.flatnonzero(np.append(moved, False) | np.insert(moved, 0, False)).tolist():
                changes[tick][name] = float(values[tick])
        before = {"move": (0.0, 0.0), "target": (), "weapon": first_weapon} | dict.fromkeys(BUTTONS, False)
        for tick, row in enumerate(self._rows[: self.ticks]):
            now = self._held(row)
            changes[tick] |= {name: value for name, value in now.items() if value != before[name]}
            before = now
        entries = tuple(Entry(tick / self._tick_rate, **change) for tick, change in enumerate(changes) if change)
        return Scenario(max(self.ticks, 1) / self._tick_rate, self._seed, first_weapon, at=entries, level=level)

    def _held(self, row: Any) -> dict[str, Any]:
        return {
            "move": tuple(row["move"].tolist()),
            "target": () if np.isnan(row["target"][0]) else tuple(row["target"].tolist()),
            "weapon": list(self._weapons)[row["weapon"]],
        } | {name: bool(row[name]) for name in BUTTONS}

"""Turns a game's uneven frames into fixed ticks."""

from dataclasses import dataclass, replace

from ..errors import AimstrideError
from ..limits import MAX_SCENARIO_SECONDS
from ..sim.tick_inputs import TickInputs

USUAL_TICK_RATE = 60.0
ROUNDING = 1e-6  # of a tick: four frames of 1/240 s must make one


@dataclass(frozen=True, slots=True, eq=False)
class Clock:
    owed: float = 0.0  # the part of a tick that has passed, but not been run
    unseen: TickInputs | None = None  # inputs that no tick has read yet

    def advanced(self, dt: float, tick_rate: float, inputs: TickInputs) -> tuple["Clock", list[TickInputs]]:
        """The inputs of each tick that `dt` completes. A press that falls between two ticks is kept for the next."""
        if not 0 <= dt <= MAX_SCENARIO_SECONDS:
            raise AimstrideError(f"the time step is {dt}, but must be from 0 to {MAX_SCENARIO_SECONDS:g} seconds.")
        owed = self.owed + dt * tick_rate
        ticks = int(owed + ROUNDING)
        first = inputs
        if (unseen := self.unseen) is not None:
            presses = {name: getattr(inputs, name) | getattr(unseen, name) for name in ("fire", "jump", "reload")}
            first = replace(inputs, weapon=unseen.weapon if inputs.weapon is None else inputs.weapon, **presses)
        if not ticks:
            return Clock(owed, first), []
        return Clock(owed - ticks), [first, *[inputs] * (ticks - 1)]

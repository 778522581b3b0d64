"""A player's inputs over time. With its seed, that is a whole recording."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..limits import MAX_SCENARIO_SECONDS
from ..maths.arrays import Floats
from ..settings import SettingError, Settings, setting
from ..sim.inputs import Inputs
from ..sim.tick_inputs import BUTTONS

HELD = ("move", *BUTTONS, "weapon", "target")
_SAME_TIME = 1e-6  # so that a time typed as 0.016667 falls on the first tick
_LARGEST_YAW = 1e7


@dataclass(frozen=True)
class Entry(Settings):
    """What changes at one moment. Yaw and pitch run linearly between entries; the rest holds until changed."""

    time: float | None = setting(None, "When", unit="s", minimum=0.0)
    yaw: float | None = setting(None, "To the right", unit="degrees", minimum=-_LARGEST_YAW, maximum=_LARGEST_YAW)
    pitch: float | None = setting(None, "Upward", unit="degrees")
    move: tuple[float, float] | None = setting(None, "Right and forward", minimum=-1e6, maximum=1e6)
    fire: bool | None = setting(None, "The trigger is held")
    ads: bool | None = setting(None, "Aiming down sights")
    walk: bool | None = setting(None, "Sneaking")
    crouch: bool | None = setting(None, "Crouching")
    jump: bool | None = setting(None, "Each press jumps once")
    reload: bool | None = setting(None, "Each press reloads once")
    weapon: str | None = setting(None, 'A preset or a TOML file to change to, or "" for none')
    target: tuple[float, ...] | None = setting(
        None, "A point in character space to put the barrel on, or [] to stop", unit="m", minimum=-1e6, maximum=1e6
    )
    sprint: bool | None = setting(None, "Sprinting, while moving forward and neither firing nor in ADS")

    def validate(self) -> None:
        if self.time is None:
            raise SettingError("time", "is missing. Every [[at]] needs one, in seconds.")
        if self.pitch is not None and not (-90 <= self.pitch <= 90 or 270 <= self.pitch <= 360):
            raise SettingError("pitch", f"is {self.pitch:g}, but must be -90 to 90, or a remote player's 270 to 360.")
        if self.target and len(self.target) != 3:
            raise SettingError("target", "must be [x, y, z], or [] to stop.")


@dataclass(frozen=True)
class Scenario(Settings):
    seconds: float | None = setting(None, "How long it runs", unit="s", above=0.0, maximum=MAX_SCENARIO_SECONDS)
    seed: int = setting(0, "Picks the spread and the sway", minimum=0)
    weapon: str | None = setting(None, 'A preset or a TOML file to start with, or "" for none; else the recipe\'s')
    idle: str = setting("", "The action to stand in")
    muzzle: str = setting("", "The bone or object at the end of the barrel")
    at: tuple[Entry, ...] = setting((), "What changes, and when")
    level: str = setting("", "The collection to play in; without one the ground is flat")

    def validate(self) -> None:
        if self.seconds is None:
            raise SettingError("seconds", "is missing. Say how long the scenario runs, as in: seconds = 6.0")

    @property
    def duration(self) -> float:
        return self.seconds or 0.0

    @property
    def weapons(self) -> list[str]:
        """The names of the weapons that the entries change to."""
        return list(dict.fromkeys(entry.weapon for entry in self.at if entry.weapon))

    def yaws(self, times: Floats) -> Floats:
        return _ramp([(entry.time, entry.yaw) for entry in self.at if entry.yaw is not None], times)

    def pitches(self, times: Floats) -> Floats:
        keys = [(entry.time, entry.pitch) for entry in self.at if entry.pitch is not None]
        return _ramp([(time, pitch - 360 if pitch >= 270 else pitch) for time, pitch in keys], times)

    def inputs(self, tick_rate: float, ticks: int) -> Iterator[Inputs]:
        """The inputs at time 0, and then for each tick: its buttons as it starts, and its aim as it ends."""
        times = np.arange(ticks + 1) / tick_rate
        waiting = sorted(self.at, key=lambda entry: entry.time or 0.0)[::-1]
        held: dict[str, Any] = {"weapon": "" if self.weapon == "" else None}
        for tick, (yaw, pitch) in enumerate(zip(self.yaws(times), self.pitches(times), strict=True)):
            while waiting and (waiting[-1].time or 0.0) <= times[max(tick - 1, 0)] + _SAME_TIME:
                entry = waiting.pop()
                held |= {name: value for name in HELD if (value := getattr(entry, name)) is not None}
                held["target"] = held.get("target") or None
            yield Inputs(yaw=float(yaw), pitch=float(pitch), **held)


def _ramp(keys: list[tuple[Any, float]], times: Floats) -> Floats:
    """Where two keys share a time, the later one counts from then on."""
    key_times, values = zip((0.0, 0.0), *sorted(keys, key=lambda key: key[0]), strict=True)
    return np.interp(times, key_times, values)

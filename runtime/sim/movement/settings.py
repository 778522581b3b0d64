"""How the game moves a character."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from ...arguments import checked
from ...errors import AimstrideError
from ...model.body import REFERENCE_LEG, Body
from ...model.slots import GAITS, Gait
from ...settings import Settings, setting

SPRINT_PACE = 1.4  # times the jog's speed


@dataclass(frozen=True)
class Movement:
    """Movement with every value worked out, in metres and seconds."""

    walk_speed: float = 1.5
    jog_speed: float = 4.0
    crouch_speed: float = 1.2
    acceleration: float = 20.48
    ground_friction: float = 8.0
    braking_friction: float = 3.0
    braking_deceleration: float = 14.0
    min_analog_speed: float = 0.0
    jump_speed: float = 4.2
    gravity: float = 9.8
    air_control: float = 0.4
    air_boost: float = 4.0  # multiplies air control below `air_boost_speed`
    air_boost_speed: float = 0.5
    prediction: Literal["exact", "unreal"] = "exact"
    sprint_speed: float = SPRINT_PACE * jog_speed
    step_height: float = 0.45
    max_slope: float = 45.0
    capsule_radius: float = 0.3

    def speed(self, gait: Gait) -> float:
        return (self.walk_speed, self.jog_speed, self.crouch_speed, self.sprint_speed)[GAITS.index(gait)]


ENGINE = Movement(
    walk_speed=3.0,
    jog_speed=6.0,
    crouch_speed=3.0,
    braking_friction=16.0,
    braking_deceleration=20.48,
    air_control=0.05,
    air_boost=2.0,
    air_boost_speed=0.25,
)
LYRA = Movement(
    walk_speed=3.0, jog_speed=6.0, crouch_speed=3.0, acceleration=12.0, min_analog_speed=2.0, jump_speed=5.0
)


@dataclass(frozen=True)
class MovementSettings(Settings):
    """A value that is left out comes from the preset."""

    preset: Literal["default", "unreal", "lyra"] = setting(
        "default", "Where unset values come from: speeds scaled to the rig, Unreal's defaults, or Lyra's hero"
    )
    walk_speed: float | None = setting(None, "Top speed while sneaking or in ADS", unit="m/s", above=0, maximum=1000)
    jog_speed: float | None = setting(None, "Top speed at the usual gait", unit="m/s", above=0, maximum=1000)
    crouch_speed: float | None = setting(None, "Top speed while crouched", unit="m/s", above=0, maximum=1000)
    acceleration: float | None = setting(None, "At full input", unit="m/s²", minimum=0.01, maximum=10_000)
    ground_friction: float | None = setting(
        None, "How quickly travel swings round to the input", unit="1/s", minimum=0, maximum=1000
    )
    braking_friction: float | None = setting(
        None, "The part of braking that grows with speed", unit="1/s", minimum=0, maximum=1000
    )
    braking_deceleration: float | None = setting(
        None, "The constant part of braking", unit="m/s²", minimum=0.01, maximum=10_000
    )
    min_analog_speed: float | None = setting(
        None, "Top speed at the lightest touch of a stick", unit="m/s", minimum=0, maximum=1000
    )
    jump_speed: float | None = setting(None, "Upward speed at take-off", unit="m/s", above=0, maximum=1000)
    gravity: float | None = setting(None, "Downward acceleration", unit="m/s²", minimum=0.01, maximum=1000)
    air_control: float | None = setting(None, "The share of acceleration left in the air", minimum=0, maximum=1)
    prediction: Literal["exact", "unreal"] = setting(
        "exact", "How stops and pivots are predicted: exactly, or by Unreal's formulas, which fall short"
    )
    sprint_speed: float | None = setting(
        None, f"Top speed in a sprint; left out, {SPRINT_PACE} times the jog's", unit="m/s", above=0, maximum=1000
    )
    step_height: float | None = setting(None, "The highest step up or down", unit="m", minimum=0, maximum=100)
    max_slope: float | None = setting(None, "Steeper ground is slid off", unit="degrees", minimum=0, maximum=85)
    capsule_radius: float | None = setting(None, "How far walls are kept off", unit="m", minimum=0.02, maximum=100)

    @checked
    def for_body(self, body: Body) -> Movement:
        return self.for_leg(body.leg_length)

    @checked
    def for_leg(self, leg_length: float = REFERENCE_LEG) -> Movement:
        if not 0 < leg_length < math.inf:
            raise AimstrideError(f"leg_length is {leg_length}, but must be finite and above 0.")
        preset = {"unreal": ENGINE, "lyra": LYRA}.get(self.preset) or _scaled(Movement(), leg_length)
        chosen = {name: value for name, value in vars(self).items() if name != "preset" and value is not None}
        for size in ("step_height", "capsule_radius"):
            chosen.setdefault(size, getattr(preset, size) * leg_length / REFERENCE_LEG)
        chosen.setdefault("sprint_speed", SPRINT_PACE * chosen.get("jog_speed", preset.jog_speed))
        return replace(preset, **chosen)


def _scaled(movement: Movement, leg_length: float) -> Movement:
    """Under the same gravity, a gait looks alike at speeds that go with the square root of the leg."""
    pace = math.sqrt(leg_length / REFERENCE_LEG)
    speeds = ("walk_speed", "jog_speed", "crouch_speed", "jump_speed", "air_boost_speed")
    return replace(movement, **{name: getattr(movement, name) * pace for name in speeds})

"""What the weapons of N characters remember, and what they are told."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np

from ..maths.arrays import Bools, Floats, Ints, Number
from ..maths.random import Keys, stream_keys
from .arsenal import UNARMED, Arsenal


@dataclass(frozen=True, slots=True, eq=False)
class WeaponInputs:
    """Each is one value for everyone or an array `(N,)`, and holds from the start of a step to its end."""

    weapon: int | Ints = 0  # an index into the arsenal, or UNARMED
    fire: bool | Bools = False
    reload: bool | Bools = False  # acts when it turns true
    yaw: Number = 0.0  # the player's aim, without recoil
    pitch: Number = 0.0
    pace: Number = 0.0  # ground speed as a share of the top running speed
    ads: bool | Bools = False
    crouch: bool | Bools = False
    air: bool | Bools = False


def _starts(value: float, *shape: int) -> Any:
    """Declares an array that starts full of `value`. `shape` is its axes before the characters'."""
    return field(metadata={"start": np.full((*shape, 1), value, np.int64 if type(value) is int else None)})


@dataclass(frozen=True, slots=True, eq=False)
class WeaponState:
    """Arrays are `(N,)` unless marked. Times are on the clock of `time`, and infinite where nothing is due.

    Nothing here is added up tick by tick. It records when things began, and the present follows in closed form.
    """

    time: Number  # one each only where characters run on clocks of their own
    keys: Keys  # of each character's random numbers
    weapon: Ints = _starts(UNARMED)
    trigger: Bools = _starts(False)
    reload_button: Bools = _starts(False)
    stance: Ints = _starts(0)
    sights_end: Floats = _starts(0.0)  # when the sights will be fully up, or down

    rounds: Ints = _starts(0)  # (weapons + 1, N), in each magazine
    reserve: Ints = _starts(0)  # (weapons + 1, N)
    reload_end: Floats = _starts(np.inf)

    firing: Bools = _starts(False)
    pulled: Bools = _starts(False)  # a pull may still fire: the trigger is down, or it is queued
    queued: Bools = _starts(False)  # a click came early, and fires when the weapon is ready even if it has been let go
    released: Bools = _starts(False)  # an automatic was tapped, and the last shot's kick is playing out
    last_pull: Floats = _starts(-1e9)
    ready: Floats = _starts(0.0)  # the earliest time of the next shot
    stowed_ready: Floats = _starts(0.0)  # (weapons + 1, N): the same, of each weapon as it was put away
    next_shot: Floats = _starts(np.inf)  # or the stop, after a spray's last shot
    first_shot: Floats = _starts(0.0)  # of this spray
    last_shot: Floats = _starts(-1e9)
    spray_shots: Ints = _starts(0)
    shots: Ints = _starts(0)  # ever fired
    tempo: Floats = _starts(1.0)  # multiplies the rate of fire and the curves' speed, as of the last shot

    # A phase is a stretch with one formula: a segment of the curves, one swing with its hold, or the recovery.
    phases: Ints = _starts(0)  # how many phases of recoil have begun, which numbers their random draws
    phase_start: Floats = _starts(0.0)
    phase_end: Floats = _starts(np.inf)
    progress: Floats = _starts(0.0)  # seconds along the curves, at phase_start
    progress_rate: Floats = _starts(0.0)
    heat: Floats = _starts(0.0)  # the spread timer, at phase_start
    heat_rate: Floats = _starts(0.0)
    side: Floats = _starts(0.0)  # 1 in a swing toward the first side, -1 toward the other, through a recovery too
    swing_from: Floats = _starts(0.0, 2)  # (2, N): the camera's and the bullets' yaw at phase_start
    swing_time: Floats = _starts(0.0)  # how long the swing lasts before the hold
    swing_left: Floats = _starts(0.0)  # of the swing and its hold, when a recovery cut them short
    gain: Floats = _starts(0.0)  # multiplies the curves; 0 in recovery

    # What the curves do not account for. It shrinks in a straight line, so it is also the whole of the recovery.
    carry: Floats = _starts(0.0, 2, 3)  # (2, 3, N): camera and bullet; yaw, pitch and roll
    carry_start: Floats = _starts(-1.0)
    carry_end: Floats = _starts(0.0)

    shot_gain: Floats = _starts(0.0)  # the stance's multiplier at the last shot
    kick_weapon: Ints = _starts(UNARMED)  # which weapon that shot came from
    kick_from: Floats = _starts(0.0, 4)  # (4, N): what was left of the kick before it


ARRAYS = tuple(each.name for each in fields(WeaponState) if each.name != "time")
# Each array's key in a saved state.
_KEYS = {name: name for name in ARRAYS} | {"phases": "legs", "phase_start": "leg_start", "phase_end": "leg_end"}
# A save of format 1 may lack these.
_OPTIONAL = ("queued", "released", "last_pull", "stowed_ready", "swing_left", "sights_end", "tempo")


def new_weapon_state(arsenal: Arsenal, count: int = 1, seed: int = 0, characters: Ints | None = None) -> WeaponState:
    """Empty hands and full magazines at time 0. `characters` numbers them for their random draws: 0, 1, 2…"""
    keys = stream_keys(seed, np.arange(count) if characters is None else characters)
    starts = (each.metadata["start"].repeat(count, axis=-1) for each in fields(WeaponState) if each.metadata)
    state, by_weapon = WeaponState(0.0, keys, *starts), np.ones((len(arsenal.magazine), count), np.int64)
    rounds, reserve = arsenal.magazine[:, None] * by_weapon, arsenal.reserve[:, None] * by_weapon
    return replace(state, rounds=rounds, reserve=reserve, stowed_ready=state.stowed_ready * by_weapon)


def state_to_table(state: WeaponState) -> dict[str, Any]:
    """As strict JSON can hold it: null for "never", and whole numbers as text, since not all fit a double."""

    def plain(array: Floats) -> Any:
        if array.dtype.kind == "f":
            return np.where(np.isinf(array), np.array(None), array).ravel().tolist()
        return [str(int(value)) for value in array.flat]

    return {"time": state.time} | {_KEYS[name]: plain(getattr(state, name)) for name in ARRAYS}


def state_from_table(table: Mapping[str, Any], like: WeaponState) -> WeaponState:
    """`like` is a new state of the same crowd and arsenal. Raises KeyError, TypeError or ValueError for a bad table."""

    def array(values: list[Any], model: Floats) -> Any:
        number = float if model.dtype.kind == "f" else int
        read = [np.inf if value is None else number(value) for value in values]
        return np.array(read, model.dtype).reshape(model.shape)

    names = [name for name in ARRAYS if _KEYS[name] in table or name not in _OPTIONAL]
    arrays = {name: array(table[_KEYS[name]], getattr(like, name)) for name in names}
    return replace(like, time=float(table["time"]), **arrays)

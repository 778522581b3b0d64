"""A checked copy of the inputs, which is all that a tick reads from outside."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import AimstrideError
from ..limits import MAX_CHARACTERS
from ..maths.arrays import Bools, Floats, Ints
from ..maths.vectors import unit
from ..weapons.arsenal import UNARMED, Arsenal
from .inputs import Authority, Inputs, ReplicaInputs

LARGEST = 1e9  # of any input
BUTTONS = ("fire", "ads", "walk", "crouch", "jump", "reload", "sprint")
_ROWS = ("move", "move", "yaw", "pitch", *BUTTONS)
_ROW_NAMES = tuple(f"Inputs.{name}" for name in _ROWS)


@dataclass(frozen=True, slots=True, eq=False)
class TickInputs:
    """`Inputs`, with a column for each character."""

    move: Floats
    yaw: Floats
    pitch: Floats
    weapon: Ints | None
    target: Floats | None
    position: Floats | None
    velocity: Floats | None
    authority: Authority | None
    plane: tuple[Floats, Floats] | None  # a point of the game's ground, and its normal
    fire: Bools
    ads: Bools
    walk: Bools
    crouch: Bools
    jump: Bools
    reload: Bools
    sprint: Bools


def check_inputs(inputs: Inputs, count: int, arsenal: Arsenal) -> TickInputs:
    if (inputs.position is None) != (inputs.velocity is None):
        raise AimstrideError("Inputs.position and Inputs.velocity go together. Give both, or neither.")
    numbers = np.empty((len(_ROWS), count))
    numbers[:2] = _vector("Inputs.move", inputs.move, 2, count)
    for row, name in enumerate(_ROWS[2:], 2):
        numbers[row] = _each(_ROW_NAMES[row], getattr(inputs, name), count)
    _require_finite(numbers, *_ROW_NAMES)
    weapon = None if inputs.weapon is None else _weapons(inputs.weapon, count, arsenal)
    target, position, velocity = (
        None if (value := getattr(inputs, name)) is None else checked_point(f"Inputs.{name}", value, count)
        for name in ("target", "position", "velocity")
    )
    authority = inputs.authority if isinstance(inputs, ReplicaInputs) else None
    move, (yaw, pitch), plane = numbers[:2], numbers[2:4], _plane(inputs, position)
    buttons = dict(zip(BUTTONS, numbers[4:] != 0, strict=True))
    return TickInputs(move, yaw, pitch, weapon, target, position, velocity, authority, plane, **buttons)


def _plane(inputs: Inputs, position: Floats | None) -> tuple[Floats, Floats] | None:
    if inputs.ground is None and inputs.normal is None:
        return None
    if position is None or inputs.ground is None:
        raise AimstrideError("Inputs.normal needs Inputs.ground, which needs Inputs.position. Or give a level.")
    count = position.shape[1]
    normal = checked_point("Inputs.normal", (0.0, 0.0, 1.0) if inputs.normal is None else inputs.normal, count)
    if normal[2].min() <= 0:
        raise AimstrideError("Inputs.normal must point up: its Z must be above 0.")
    return np.array([*position[:2], checked_values("Inputs.ground", inputs.ground, count)]), unit(normal)


def _numbers(name: str, value: ArrayLike) -> NDArray[Any]:
    try:
        return np.asarray(value, float)
    except (TypeError, ValueError, OverflowError):
        raise AimstrideError(f"{name} is {value!r:.60}, but must be made of numbers.") from None


def _each(name: str, value: ArrayLike, count: int) -> Any:
    if isinstance(value, bool | float):
        return value
    array = _numbers(name, value)
    if array.shape not in ((), (1,), (count,)):
        raise AimstrideError(f"{name} has the shape {array.shape}. Give one value, or {count}: one a character.")
    return array


def _vector(name: str, value: ArrayLike, size: int, count: int) -> Floats:
    if isinstance(value, tuple) and len(value) == size and any(isinstance(part, np.ndarray) for part in value):
        return np.array([np.broadcast_to(_each(name, part, count), count) for part in value], float)
    array = _numbers(name, value)
    if array.shape in ((size,), (size, 1), (size, count)):
        return array.reshape(size, -1)
    if array.shape == (count, size):
        return array.T
    raise AimstrideError(f"{name} has the shape {array.shape}. Give {size} numbers, or ({size}, {count}).")


def checked_count(count: int) -> int:
    if not 1 <= count <= MAX_CHARACTERS:
        raise AimstrideError(f"count is {count}, but must be a whole number from 1 to {MAX_CHARACTERS:,}.")
    return int(count)


def checked_values(name: str, value: ArrayLike, count: int) -> Floats:
    values = np.zeros(count) + _each(name, value, count)
    _require_finite(values[None], name)
    return values


def checked_point(name: str, value: ArrayLike, count: int) -> Floats:
    point = np.empty((3, count))
    point[:] = _vector(name, value, 3, count)
    _require_finite(point, name, name, name)
    return point


def _require_finite(rows: Floats, *names: str) -> None:
    sound = abs(rows) < LARGEST
    if not sound.all():
        row, character = np.argwhere(~sound)[0]
        raise AimstrideError(
            f"{names[row]} is {rows[row, character]} for character {character}, but must be a finite number "
            f"under {LARGEST:g}."
        )


def _weapons(value: ArrayLike, count: int, arsenal: Arsenal) -> Ints:
    try:
        given = np.asarray(value)
    except ValueError:
        raise AimstrideError(f"Inputs.weapon is {value!r:.60}. Give one, or {count}: one a character.") from None
    if given.dtype.kind in "UO":
        names, places = np.unique(given.astype(str), return_inverse=True)
        given = np.array([arsenal.index(name) if name else UNARMED for name in names])[places].reshape(given.shape)
    weapons = np.zeros(count) + _each("Inputs.weapon", given, count)
    unknown = ~((weapons >= UNARMED) & (weapons < len(arsenal.weapons)) & (weapons == weapons.round()))
    if unknown.any():
        raise AimstrideError(
            f"there is no weapon number {weapons[unknown][0]:g}. Use -1 for none, or one below {len(arsenal.weapons)}."
        )
    return weapons.astype(np.int64)

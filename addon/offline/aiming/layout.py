"""Where a grid's columns and rows lie, and what its poses are called."""

import numpy as np

from ....runtime.maths.arrays import Floats
from ....runtime.model.aim_grid import AimGrid
from .settings import AimSettings


def grid_axes(settings: AimSettings, size: tuple[int, int] | None = None) -> tuple[Floats, Floats]:
    """The yaws and the pitches, over the settings' ranges. `size` overrules their columns and rows."""
    columns, rows = size or settings.size
    return _axis(columns, *settings.yaw_range), _axis(rows, *settings.pitch_range)


def _axis(count: int, low: float, high: float) -> Floats:
    """The sample angles of one range. If it spans straight ahead, an odd count has a sample there."""
    if count == 1:
        return np.array([float(np.clip(0.0, low, high))])
    if count % 2 == 0 or not low < 0 < high:
        return np.round(np.linspace(low, high, count), 6) + 0.0
    below = int(np.clip(round((count - 1) * low / (low - high)), 1, count - 2))
    return np.round([*np.linspace(low, 0, below + 1), *np.linspace(0, high, count - below)[1:]], 6) + 0.0


def grid_codes(grid: AimGrid) -> tuple[str, ...]:
    return pose_codes(grid.yaws, grid.pitches)


def pose_codes(yaws: Floats, pitches: Floats) -> tuple[str, ...]:
    """Column, then row: `LU`; Lyra's `RBD` for 180°; or counted outward from the centre, `L2U1`."""
    lyra = len(yaws) == 5 and np.allclose(yaws, [-180, -90, 0, 90, 180])
    columns = ["LB", "L", "C", "R", "RB"] if lyra else _axis_codes(yaws, "L", "R")
    return tuple(column + row for row in _axis_codes(pitches, "D", "U") for column in columns)


def _axis_codes(angles: Floats, below: str, above: str) -> list[str]:
    def outward(letter: str, count: int) -> list[str]:
        return [letter] if count == 1 else [f"{letter}{step + 1}" for step in range(count)]

    negative, positive = int(np.sum(angles < 0)), int(np.sum(angles > 0))
    return outward(below, negative)[::-1] + ["C"] * (len(angles) - negative - positive) + outward(above, positive)


def subdivided(axis: Floats, parts: int) -> Floats:
    """A grid's axis with each cell cut into equal parts."""
    return np.interp(np.arange((len(axis) - 1) * parts + 1) / parts, np.arange(len(axis)), axis)

"""Reads a measured spray from CSV, and gives a weapon its recoil."""

import csv
import io
import math
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from ....runtime.errors import AimstrideError
from ....runtime.formats.files import read_text
from ....runtime.formats.weapon import PRESETS, load_weapon
from ....runtime.limits import MAX_SETTINGS_BYTES
from ....runtime.maths.angles import wrap
from ....runtime.maths.arrays import Floats
from ....runtime.settings import SettingError
from ....runtime.weapons.settings import MAX_KEYS, Weapon
from .firing_range import wall_angles
from .pattern import DECIMALS

WIDEST = 45.0  # degrees from the first shot: past this, the unit is wrong
LEAST_SWAY = 0.5  # degrees to each side, after a spray that went straight up
_ANGLES, _HOLES = ("yaw", "pitch"), ("x", "y")
_SYNONYMS = {"right": "x", "up": "y", "number": "shot", "bullet": "shot"}
_DEGREES = {"": 1.0, "°": 1.0, "deg": 1.0, "degrees": 1.0, "rad": math.degrees(1), "radians": math.degrees(1)}
_METRES = {"": 1.0, "m": 1.0, "metres": 1.0, "meters": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "inches": 0.0254}
_NUMBER = re.compile(r"([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?)\s*([a-z°]*)")
_Row = tuple[int, list[str]]  # its line's number, and its cells


def read_spray(path: Path, distance: float | None = None) -> Floats:
    """`(2, S)`: each shot's yaw and pitch from the first. Holes need the wall's `distance`, in metres."""
    try:
        header, rows = _table(read_text(path, MAX_SETTINGS_BYTES), distance is not None)
        return _angles(header, rows, distance)
    except (ValueError, csv.Error) as error:
        raise AimstrideError(f"{path}: {error}") from None


def with_spray(weapon: Weapon, shots: Floats, name: str) -> Weapon:
    """The weapon with curves through these shots, and a sway after them.

    A preset is only a starting point: it takes `name`, holds every shot, and loses the spread that would blur them.
    """
    if weapon.name in PRESETS and weapon == load_weapon(weapon.name):
        ammo = replace(weapon.ammo, magazine=max(weapon.ammo.magazine, shots.shape[1]))
        weapon = replace(weapon, name=name, ammo=ammo, spread=replace(weapon.spread, firing=0.0))
    times, share = np.arange(shots.shape[1]) / weapon.fire.rate, weapon.recoil.camera_share
    camera = (shots * share).round(DECIMALS)
    curves = [np.vstack([times, part.round(DECIMALS) + 0.0]).T.tolist() for part in (camera, shots - camera)]
    sway = replace(weapon.sway, camera_yaw=None, bullet_yaw=None)
    if abs(shots[0]).max() < LEAST_SWAY:
        sway = replace(sway, camera_yaw=LEAST_SWAY * share, bullet_yaw=LEAST_SWAY * (1 - share))
    try:
        recoil = replace(
            weapon.recoil, design="sway", camera=curves[0], bullet=curves[1], pattern=(), segments=(), loop_from=0.0
        )
    except SettingError:
        raise AimstrideError(f"{len(times)} shots of {weapon.name} last too long. Import fewer.") from None
    return replace(weapon, recoil=recoil, sway=sway)


def _table(text: str, holes: bool) -> tuple[list[str], list[_Row]]:
    """The header, and the rows below it. Two columns of numbers need no header."""
    text = text.casefold().replace("\u2212", "-").replace("\u2013", "-").replace("\u200b", "")
    text = re.sub(r"(?m)^(# (?!.*[,;\t])|```).*", "", text)  # comments, and a fence copied from a page
    bare = None
    for delimiter in "\t;,| ":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        rows = [(reader.line_num, [cell.strip().strip("'") for cell in row]) for row in reader]
        rows = [(line, cells) for line, cells in rows if any(cells)]
        for place, (_, cells) in enumerate(rows):
            names = {_heading(cell)[0] for cell in cells}
            if names.issuperset(_ANGLES) or names.issuperset(_HOLES):
                return cells, [row for row in rows[place + 1 :] if row[1] != cells]
        if bare is None and rows and len(rows[0][1]) == 2 and all(map(_NUMBER.fullmatch, rows[0][1])):
            bare = rows
    if bare is None:
        raise ValueError(
            "has no header with the columns yaw and pitch (degrees), or x and y (holes in a wall). Add one."
        )
    return list(_HOLES if holes else _ANGLES), bare


def _heading(cell: str) -> tuple[str, str]:
    """The name and the unit of a heading such as "x (cm)" or "yaw_deg"."""
    name, unit, *_ = *re.findall(r"[a-z]+|°", cell), "", ""
    return _SYNONYMS.get(name, name), unit


def _angles(header: list[str], rows: list[_Row], distance: float | None) -> Floats:
    names = [_heading(cell)[0] for cell in header]
    holes = set(names).issuperset(_HOLES) and (distance is not None or not set(names).issuperset(_ANGLES))
    if holes and distance is None:
        raise ValueError(
            "lists holes in a wall. Give the wall's distance in metres, or head the columns yaw and pitch."
        )
    if not 2 <= len(rows) <= MAX_KEYS:
        raise ValueError(f"must list from 2 to {MAX_KEYS} shots, a row each, and has {len(rows)}.")
    for line, cells in rows:
        if any(cells[len(header) :]):
            raise ValueError(f"line {line} has more values than the header. Write decimals with a point, as in 1.5.")
    values = np.array(
        [_column(header, rows, name, _METRES if holes else _DEGREES) for name in (_HOLES if holes else _ANGLES)]
    )
    if "shot" in names:
        numbers = _column(header, rows, "shot", dict.fromkeys(("", "no", "number", "index"), 1.0))
        if (np.diff(np.sort(numbers)) != 1).any():
            raise ValueError("its shot numbers skip or repeat. List one spray, with a row for every shot.")
        values = values[:, np.argsort(numbers)]
    values = values - values[:, :1]
    angles = wall_angles(values[0], values[1], distance) if holes and distance else wrap(values)
    if (widest := abs(angles).max()) > WIDEST:
        way_out = 'Check the distance, and name the unit in the header, as in "x (cm)"' if holes else "Use degrees"
        raise ValueError(f"a shot is {widest:.0f}° from the first, and the limit is {WIDEST:g}°. {way_out}.")
    return angles


def _column(header: list[str], rows: list[_Row], name: str, units: dict[str, float]) -> Floats:
    place, *others = (place for place, cell in enumerate(header) if _heading(cell)[0] == name)
    if others:
        raise ValueError(f"has more than one {name} column. Keep one.")
    unit, values = _heading(header[place])[1], []
    if unit not in units:
        raise ValueError(f'the heading "{header[place][:40]}" may only add one of {", ".join(filter(None, units))}.')
    for line, cells in rows:
        cell = cells[place] if place < len(cells) else ""
        found = _NUMBER.fullmatch(cell)
        if not (found and found[2] in units and math.isfinite(number := float(found[1].replace(",", ".")))):
            raise ValueError(f'line {line} has "{cell[:40]}" for {name}, which must be a number. Mend or remove it.')
        if (found[2] or unit) == "mm" and re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", found[1]):
            raise ValueError(f'line {line} has "{cell}", whose comma may mark thousands. Remove it, or use a point.')
        values.append(number * units[found[2] or unit])
    return np.array(values)

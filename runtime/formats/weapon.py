"""Weapon files, and the presets."""

import os
from pathlib import Path

from ..errors import AimstrideError, did_you_mean
from ..sim.weapon_settings import Weapon
from .tables import from_table, take_version
from .toml_comments import write_keeping_comments
from .toml_files import dump_toml, read_toml

FORMAT = 1
PRESETS = ("rifle", "smg", "pistol", "burst")
_PRESET_FOLDER = Path(__file__).with_name("weapons")


def load_weapon(name_or_path: str | Path, folder: Path | None = None) -> Weapon:
    """A preset by its name, or a TOML file. A relative path counts from `folder`, or from the working folder."""
    path = weapon_path(name_or_path, folder)
    table = read_toml(path)
    take_version(table, str(path), FORMAT)
    return from_table(Weapon, {"name": path.stem} | table, str(path))


def weapon_path(name_or_path: str | Path, folder: Path | None = None) -> Path:
    text = str(name_or_path).strip()
    if isinstance(name_or_path, str) and text.casefold() in PRESETS:
        return _PRESET_FOLDER / f"{text.casefold()}.toml"
    path = (folder or Path()) / text
    if not text or not os.path.exists(path):  # noqa: PTH110 - Path.exists raises for a name that is too long
        hint = did_you_mean(path.stem, PRESETS) or f" The presets are {', '.join(PRESETS)}."
        raise AimstrideError(f'weapon "{text[:300]}" is neither a preset nor a file.{hint}')
    return path


def save_weapon(path: Path, weapon: Weapon) -> None:
    """Every value is written, defaults too, so that a port needs nothing but the file."""
    write_keeping_comments(path, dump_toml(weapon, FORMAT))

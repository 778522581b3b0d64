"""Weapon files, and the presets."""

import os
import warnings
from dataclasses import replace
from operator import attrgetter
from pathlib import Path

from ..arguments import checked
from ..errors import AimstrideError, did_you_mean
from ..weapons.settings import Weapon
from .tables import from_table, take_version
from .toml_files import read_toml

FORMAT = 1
PRESETS = ("rifle", "smg", "pistol", "burst", "shotgun", "sniper")
_PRESET_FOLDER = Path(__file__).with_name("weapons")
# The settings that count only for some values of another.
_READ_BY: dict[str, dict[str, tuple[str, ...]]] = {
    "recoil.design": {
        "recoil.camera": ("sway", "loop", "segments", "stay"),
        "recoil.bullet": ("sway", "loop", "segments", "stay"),
        "recoil.pattern": ("pattern",),
        "recoil.loop_from": ("loop", "segments"),
        "recoil.segments": ("segments",),
        "recoil.slowest": ("segments",),
        "recoil.fastest": ("segments",),
        "sway": ("sway",),
    },
    "fire.mode": {"fire.burst": ("burst",), "fire.burst_pause": ("burst",)},
}


@checked
def load_weapon(name_or_path: str | Path, folder: Path | None = None) -> Weapon:
    """A preset by its name, or a TOML file. A relative path counts from `folder`, or from the working folder."""
    weapon = read_weapon(weapon_path(name_or_path, folder))
    for line in ignored_settings(weapon):
        warnings.warn(line, stacklevel=3)  # past `checked`
    return weapon


def read_weapon(path: Path) -> Weapon:
    """Read a weapon file with no warnings, for a caller that reports `ignored_settings` itself."""
    table = read_toml(path)
    take_version(table, str(path), FORMAT)
    weapon = from_table(Weapon, table, str(path))
    recoil = weapon.recoil
    if recoil.pattern and not recoil.duration and "design" not in table["recoil"]:
        recoil = replace(recoil, design="pattern")
    return replace(weapon, name=weapon.name if table.get("name") else path.stem, recoil=recoil)


def ignored_settings(weapon: Weapon) -> list[str]:
    """A warning for each setting that was changed from its default, and that the design or the mode never reads."""
    lines, defaults = [], Weapon()
    for switch, readers in _READ_BY.items():
        chosen = attrgetter(switch)(weapon)
        for name, choices in readers.items():
            if chosen not in choices and attrgetter(name)(weapon) != attrgetter(name)(defaults):
                lines.append(
                    f'The weapon "{weapon.name}" ignores {name}, since {switch} is "{chosen}". '
                    f'Set {switch} to "{choices[0]}", or remove {name}.'
                )
    if weapon.fire.pellets > 1 and not (weapon.spread.base or weapon.spread.pellet_pattern):
        lines.append(f'The pellets of "{weapon.name}" all go one way. Set spread.base, or spread.pellet_pattern.')
    return lines


def weapon_path(name_or_path: str | Path, folder: Path | None = None) -> Path:
    text = str(name_or_path).strip()
    if isinstance(name_or_path, str) and text.casefold() in PRESETS:
        return _PRESET_FOLDER / f"{text.casefold()}.toml"
    path = (folder or Path()) / text
    if not text or not os.path.exists(path):  # noqa: PTH110 - Path.exists raises for a name that is too long
        hint = did_you_mean(path.stem, PRESETS) or f" The presets are {', '.join(PRESETS)}."
        raise AimstrideError(f'weapon "{text[:300]}" is neither a preset nor a file.{hint}')
    return path

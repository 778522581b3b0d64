"""Saves settings as commented, versioned TOML."""

import json
import re
from pathlib import Path
from typing import Any

from ....runtime.formats.scenario import FORMAT as SCENARIO_FORMAT
from ....runtime.formats.weapon import FORMAT as WEAPON_FORMAT
from ....runtime.play.scenario import Scenario
from ....runtime.settings import Settings, declared
from ....runtime.weapons.settings import Weapon
from .files import write_text
from .toml_comments import write_keeping_comments


def save_weapon(path: Path, weapon: Weapon) -> None:
    """Every value is written, defaults too, so that a port needs nothing but the file."""
    write_keeping_comments(path, dump_toml(weapon, WEAPON_FORMAT))


def save_scenario(path: Path, scenario: Scenario) -> None:
    write_text(path, dump_toml(scenario, SCENARIO_FORMAT, only_changed=True))


def dump_toml(settings: Settings, version: int, *, only_changed: bool = False) -> str:
    """`only_changed` leaves out values that equal their defaults."""
    return "\n".join([f"format = {version}", *_table_lines(settings, None, "", only_changed)]) + "\n"


def _table_lines(settings: Settings, default: Settings | None, path: str, only_changed: bool) -> list[str]:
    values: list[str] = []
    tables: list[str] = []
    for each in declared(type(settings)):
        value, name = getattr(settings, each.name), f"{path}{each.name}"
        usual = each.default if default is None else getattr(default, each.name)
        if value is None or value == {} or (only_changed and value == usual):
            continue
        if isinstance(value, Settings):
            tables += ["", f"[{name}]", *_table_lines(value, usual, f"{name}.", only_changed)]
        elif isinstance(value, dict) and isinstance(next(iter(value.values())), Settings):
            for key, item in value.items():
                inner = f"{name}.{_key(key)}"
                tables += ["", f"[{inner}]", *_table_lines(item, None, f"{inner}.", only_changed)]
        elif isinstance(value, dict):
            tables += ["", f"[{name}]", *(f"{_key(key)} = {_literal(item)}" for key, item in value.items())]
        elif isinstance(value, tuple) and value and isinstance(value[0], Settings):
            for item in value:
                tables += ["", f"[[{name}]]", *_table_lines(item, None, f"{name}.", only_changed)]
        else:
            unit = f" ({each.about.unit})" if each.about.unit else ""
            comment = f"  # {each.about.doc}{unit}" if each.about.doc else ""
            if isinstance(value, tuple) and value and isinstance(value[0], tuple):  # a row a line, to edit and to diff
                values += [f"{each.name} = [{comment}", *(f"    {_literal(row)}," for row in value), "]"]
            else:
                values.append(f"{each.name} = {_literal(value)}{comment}")
    return values + tables


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _literal(key)


def _literal(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_key(key)} = {_literal(item)}' for key, item in value.items())}}}"
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(_literal, value))}]"
    # JSON's strings, numbers and booleans are TOML's too, but for one control character.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")

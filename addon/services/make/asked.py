"""What the command was asked. It stays in the .blend that it writes, so that the next run can tell what differs."""

from dataclasses import dataclass, fields, replace
from typing import Any

import bpy

from ....runtime.formats.tables import Table
from ....runtime.settings import Settings
from ...bridge.stored.records import read_record, write_record
from ...offline.recipe import Recipe

_KEY = "aimstride_made"


@dataclass(frozen=True)
class Start:
    """The input as it was opened."""

    digest: str  # of its files, and of the flags that choose and measure its rig
    recipe: Recipe
    clips: tuple[str, ...]  # its own actions
    rate: float


@dataclass(frozen=True)
class Asked:
    start: Start
    code: str  # a digest of Aimstride
    recipe: Recipe  # the input's, with the recipe file and the flags, but for what `guns` has
    guns: dict[str, Table]  # the recipe's keys for each hold that the command adds
    clips: tuple[str, ...]  # files and folders, relative to the output folder


def write_asked(armature: bpy.types.Object, asked: Asked) -> None:
    write_record(armature, _KEY, asked)


def read_asked(armature: bpy.types.Object) -> Asked | None:
    return read_record(armature, _KEY, Asked)


def updated(now: Any, old: Any, new: Any) -> Any:
    """The settings `now`, with whatever differs between `old` and `new`. So what steps and the user set there stays."""
    if old == new:
        return now
    if isinstance(now, Settings):
        parts = {each.name: [getattr(side, each.name) for side in (now, old, new)] for each in fields(now)}
        return replace(now, **{name: updated(*sides) for name, sides in parts.items()})
    if not isinstance(now, dict):
        return new
    merged = dict(now)
    for key in (each for each in old | new if old.get(each) != new.get(each)):
        usual = type(now[key])() if isinstance(now.get(key), Settings) else None
        merged[key] = updated(now.get(key), old.get(key, usual), new.get(key, usual))
        if key not in new and merged[key] == usual:
            del merged[key]
    return merged

"""api.md, from the runtime's signatures, docstrings and comments."""

import dataclasses
import inspect
from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property
from typing import Any

from aimstride import runtime
from aimstride.runtime.formats.scenario import load_scenario
from aimstride.runtime.formats.sidecar import load_sidecar
from aimstride.runtime.play.match.hits import CharacterHits
from aimstride.runtime.play.status import FiredShots
from aimstride.runtime.settings import Settings
from aimstride.runtime.weapons.events import Notice, Notices
from aimstride.runtime.weapons.recoil import RecoilProgress, Shot, WeaponNotice

from .markdown import heading, table
from .source import comments, docstring

RESULTS = (FiredShots, Notices, Notice, CharacterHits, Shot, RecoilProgress, WeaponNotice)
FIRST = ("Simulation", "Inputs", "Status", "Events")


def api_page() -> list[str]:
    public = [getattr(runtime, name) for name in dict.fromkeys([*FIRST, *runtime.__all__])]
    settings = [each for each in public if inspect.isclass(each) and issubclass(each, Settings)]
    lines = [*heading("Python API"), "Import from `aimstride.runtime`. [Runtime](runtime.md) has the conventions.", ""]
    for cls in (each for each in public if inspect.isclass(each) and each not in settings):
        lines += [f"## {cls.__name__}", *_class(cls)]
    rows = [[f"`{_call(each.__name__, each)}`", _flat(each)] for each in public if not inspect.isclass(each)]
    for each in (load_sidecar, load_scenario):
        rows.append(
            [f"`{_call(each.__module__.removeprefix('aimstride.runtime.') + '.' + each.__name__, each)}`", _flat(each)]
        )
    lines += ["## Functions", *table(["call", "does"], rows)]
    lines += ["## Settings", "", *(f"- `{each.__name__}`" for each in settings), ""]
    lines += ["Their fields are the keys in [Settings](settings.md).", "", "## What calls return", ""]
    for cls in RESULTS:
        lines += [f"### {cls.__name__}", *_class(cls)]
    return lines


def _class(cls: Any) -> list[str]:
    notes, parts = comments(cls), [["", docstring(cls), ""]] if docstring(cls) else []
    if issubclass(cls, IntEnum):
        rows = [[str(each.value), f"`{each.name}`", notes[each.name]] for each in cls]
        parts.append(table(["value", "name", "means"], rows))
    if dataclasses.is_dataclass(cls):
        rows = [[f"`{_field(each)}`", notes[each.name]] for each in dataclasses.fields(cls)]
        parts.append(table(["field", "holds"], rows))
    if members := list(_members(cls)):
        parts.append(table(["member", "does"], members))
    return ["", *(line for part in parts for line in part[1:])]


def _members(cls: type) -> Iterator[list[str]]:
    own = [base for base in cls.__mro__ if base.__module__.startswith("aimstride")]
    if not dataclasses.is_dataclass(cls) and "__init__" in vars(cls):
        yield [f"`{_call(cls.__name__, cls.__init__)}`", _flat(cls.__init__)]
    for name, member in ((name, each) for base in own for name, each in vars(base).items() if name[0] != "_"):
        if isinstance(member, property | cached_property):
            yield [f"`{name}`", _flat(member.fget if isinstance(member, property) else member.func)]
        elif inspect.isfunction(member):
            yield [f"`{_call(name, member)}`", _flat(member)]


def _call(name: str, function: Any) -> str:
    signature = inspect.signature(function)
    plain = [
        each.replace(annotation=each.empty, default=... if dataclasses.is_dataclass(each.default) else each.default)
        for each in signature.parameters.values()
        if each.name != "self"
    ]
    return name + str(inspect.Signature(plain)).replace("Ellipsis", "...")


def _field(field: dataclasses.Field[Any]) -> str:
    return field.name if field.default is dataclasses.MISSING else f"{field.name}={field.default!r}"


def _flat(function: Any) -> str:
    return " ".join((function.__doc__ or "").split())

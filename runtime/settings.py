"""Settings are declared once. The TOML reader and writer, the panel and the reference all follow from that.

A field may be `bool`, `int`, `float`, `str`, a `Literal` of strings, `float | None` or `int | None` (None means
"work it out"), another `Settings`, a `tuple[X, ...]` or a `dict[str, X]`. `dict[str, Any]` holds whatever JSON can.
"""

import math
from collections.abc import Iterator
from dataclasses import MISSING, dataclass, field, fields
from functools import cache
from types import UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

import numpy as np

from .arguments import fits, misfit
from .errors import AimstrideError, did_you_mean

T = TypeVar("T")
Picks = Literal["", "bone", "action", "object", "bone_or_object", "collection", "file", "folder"]


@dataclass(frozen=True)
class About:
    """What a setting means, and which values it takes."""

    doc: str
    unit: str = ""
    minimum: float | None = None
    maximum: float | None = None
    above: float | None = None  # a bound that is itself refused
    picks: Picks = ""  # what the panel offers for a name
    label: str = ""


def setting(default: T, doc: str, **about: Any) -> T:
    """Declare a field, with those of `About`. `doc` is its tooltip and its comment: a sentence with no full stop."""
    metadata = {"about": About(doc, **about)}
    if isinstance(default, dict):
        return field(default_factory=default.copy, hash=False, metadata=metadata)  # type: ignore[return-value]
    return field(default_factory=lambda: default, metadata=metadata)


@dataclass(frozen=True)
class Declared:
    """One field of a settings class."""

    name: str
    kind: Any  # its annotation, less any `| None`
    optional: bool
    default: Any
    about: About


def declared(cls: type) -> tuple[Declared, ...]:
    return _declared(cls)  # mypy takes a dataclass itself for unhashable


@cache
def _declared(cls: type) -> tuple[Declared, ...]:
    hints = get_type_hints(cls)
    found = []
    for each in fields(cls):
        kind = hints[each.name]
        optional = get_origin(kind) in (UnionType, Union)
        default = each.default_factory() if callable(each.default_factory) else each.default
        default = None if default is MISSING else default
        about = each.metadata.get("about", About(""))
        found.append(Declared(each.name, get_args(kind)[0] if optional else kind, optional, default, about))
    return tuple(found)


class SettingError(AimstrideError):
    """A refused value. Readers put the file and table in front of `field`."""

    def __init__(self, field: str, problem: str) -> None:
        super().__init__(f"{field} {problem}")
        self.field = field
        self.problem = problem


@dataclass(frozen=True)
class Settings:
    """The base of every settings class. Values are checked when one is made."""

    def __post_init__(self) -> None:
        for each in declared(type(self)):
            value = getattr(self, each.name)
            if get_origin(each.kind) is Literal and value is not None:
                check_choice(each.name, value, get_args(each.kind))
            if not (fits(value, each.kind) or (each.optional and value is None)):
                raise SettingError(each.name, misfit(value, each.kind))
            for number in _numbers(value):
                check_number(each.name, number, each.about)
        self.validate()

    def validate(self) -> None:
        """Override to raise `SettingError` for rules that span fields."""


def _numbers(value: object) -> Iterator[float]:
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, dict):
        value = tuple(value.values())
    if isinstance(value, tuple | list):
        for item in value:
            yield from _numbers(item)
    elif isinstance(value, int | float) and not isinstance(value, bool):
        yield value


def check_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    if not isinstance(value, str) or value not in choices:
        listed = ", ".join(f'"{choice}"' for choice in choices)
        raise SettingError(name, f'is "{value}", but must be one of {listed}.{did_you_mean(str(value), choices)}')


def check_number(name: str, value: float, about: About) -> None:
    if isinstance(value, float) and not math.isfinite(value):
        raise SettingError(name, f"is {value}, but must be a finite number.")
    if about.above is not None and value <= about.above:
        raise SettingError(name, f"is {value}, but must be above {about.above:g}.")
    if about.minimum is not None and value < about.minimum:
        raise SettingError(name, f"is {value}, but must be at least {about.minimum:g}.")
    if about.maximum is not None and value > about.maximum:
        raise SettingError(name, f"is {value}, but must be at most {about.maximum:g}.")

"""pack-format.md, from the pack's schema and the comments on the fields that it stores."""

from collections.abc import Mapping
from operator import attrgetter
from typing import Any, Literal, get_args, get_origin

from aimstride.runtime.compile.frames import frame_table
from aimstride.runtime.formats.pack import archive
from aimstride.runtime.formats.pack.codec import kind_of, stored_fields
from aimstride.runtime.formats.pack.schema import KEYS, REVISION
from aimstride.runtime.maths.arrays import Bools, Floats, Ints
from aimstride.runtime.play.compiled_pack import CompiledPack
from aimstride.runtime.settings import Settings
from aimstride.runtime.sim.clip_table import ClipFeet, ClipLegs
from aimstride.runtime.sim.step import Rules
from aimstride.runtime.weapons.arsenal import Arsenal
from aimstride.runtime.weapons.settings import Weapon

from .markdown import codes, heading, table
from .source import comments, docstring

TOPS = {CompiledPack: "The value of `tables`.", Rules: "The value of `rules`."}
ELEMENTS = {Floats: "floats", Ints: "integers", Bools: "bytes, 0 or 1"}


def pack_page() -> list[str]:
    lines = [*heading("The pack format"), docstring(archive), ""]
    lines += [
        f"This is format {archive.FORMAT}, revision {REVISION}, in [the runtime's units](runtime.md#conventions).",
        "",
    ]
    lines += ["Indices count from 0, and -1 is none. Left comes before right. J counts joints.", ""]
    for cls in dict.fromkeys(record for top in TOPS for record in _records(top)):
        notes, about = comments(cls), TOPS.get(cls) or docstring(cls)
        rows = [[f"`{key}`", _kind(kind), notes.get(name.partition(".")[0], "")] for key, name, kind in _fields(cls)]
        lines += [f"## {cls.__name__}", *(["", about] if about else [])]
        lines += table(["key", "type", "holds"], rows)
    for thing in (frame_table, ClipFeet, ClipLegs):
        lines += [
            f"## {thing.__name__}",
            *table(["part", "holds"], ([f"`{n}`", t] for n, t in comments(thing).items())),
        ]
    return lines


def _fields(cls: type) -> list[tuple[str, str, Any]]:
    """Key, field and kind. The tables' clips have no bake, and only its values tell an arsenal's kinds."""

    def in_arsenal(name: str) -> Any:
        value = attrgetter(name)(Arsenal([Weapon()]))
        return tuple[kind_of(value[0]), ...] if isinstance(value, tuple) else kind_of(value)

    return [(key, name, kind or in_arsenal(name)) for key, (name, kind) in stored_fields(cls).items() if key != "bake"]


def _records(kind: Any) -> list[type]:
    inner = [each for _, _, each in _fields(kind)] if kind in KEYS else get_args(kind)
    return [kind] * (kind in KEYS) + [record for each in inner for record in _records(each)]


def _kind(kind: Any) -> str:
    origin, parts = get_origin(kind), get_args(kind)
    if kind in ELEMENTS:
        return f"array of {ELEMENTS[kind]}"
    if kind in KEYS:
        return f"[{kind.__name__}](#{kind.__name__.lower()})"
    if origin is Literal:
        return codes(parts)
    if origin is tuple:
        return f"list of {_kind(parts[0])}"
    if origin is Mapping:
        return f"{_kind(parts[1])}, by {'name' if parts[0] is str else _kind(parts[0])}"
    if origin:
        return f"{_kind(parts[0])}, or null"
    name = kind.__name__
    return f"[{name}](settings.md)" if issubclass(kind, Settings) else name

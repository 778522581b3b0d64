"""Blender property groups, generated from settings classes so that the panel and the recipe file cannot differ."""

import json
import zlib
from collections.abc import Callable
from enum import Enum, auto
from typing import Any, Literal, get_args, get_origin

import bpy
import numpy as np

from ....runtime.errors import AimstrideError
from ....runtime.formats.tables import Table
from ....runtime.settings import About, Declared, Settings, declared

props: Any = bpy.props  # the stubs say that its functions return nothing
_SMALLEST_POSITIVE = 1e-6
_LARGEST_INT = 2**31 - 1


class Shape(Enum):
    """How a settings field is stored as Blender properties."""

    PLAIN = auto()
    GROUP = auto()
    NAMED = auto()  # a dict: a collection, keyed by its items' names
    LISTED = auto()  # a tuple of names or of settings: a collection
    NUMBERS = auto()  # a tuple of numbers: text, as "-90, 0, 90"
    FREE = auto()  # a dict of anything: JSON text


def is_settings(kind: Any) -> bool:
    return get_origin(kind) is None and issubclass(kind, Settings)


def item_kind(field: Declared) -> Any:
    return get_args(field.kind)[1 if get_origin(field.kind) is dict else 0]


def shape_of(field: Declared) -> Shape:
    if get_origin(field.kind) is dict:
        return Shape.FREE if item_kind(field) is Any else Shape.NAMED
    if get_origin(field.kind) is tuple:
        return Shape.LISTED if item_kind(field) is str or is_settings(item_kind(field)) else Shape.NUMBERS
    return Shape.GROUP if is_settings(field.kind) else Shape.PLAIN


def label_of(field: Declared) -> str:
    words = {"ik": "IK", "ads": "ADS", "fps": "FPS"}
    return field.about.label or " ".join(words.get(word, word.capitalize()) for word in field.name.split("_"))


class GroupMaker:
    """Makes the property group of a settings class. `classes` then lists what to register, in order."""

    def __init__(
        self,
        on_edit: Callable[[Any, Any], None],
        on_tick: Callable[[Any, str], None] | None = None,
        on_pick: Callable[[Any, str], None] | None = None,
    ) -> None:
        """The last two get a group and the name of its property.

        `on_tick` is for an optional field that was switched on and has no value yet, and `on_pick` for a name that
        was chosen.
        """
        self.classes: list[type] = []
        self._on_edit, self._on_tick, self._on_pick = on_edit, on_tick, on_pick

    def group(self, defaults: Settings, path: str, **extra: Any) -> type:
        properties = dict(extra)
        for field in declared(type(defaults)):
            properties |= self._properties(field, getattr(defaults, field.name), f"{path}_{field.name}")
        return self._class(path, properties, type(defaults))

    def _class(self, path: str, properties: dict[str, Any], settings_class: type | None) -> type:
        body = {"__annotations__": properties, "settings_class": settings_class}
        self.classes.append(type(f"AIMSTRIDE_PG_{path}"[:63], (bpy.types.PropertyGroup,), body))
        return self.classes[-1]

    def _properties(self, field: Declared, default: Any, path: str) -> dict[str, Any]:
        shape, label = shape_of(field), label_of(field)
        if shape is Shape.GROUP:
            group = self.group(default, path)
            return {field.name: props.PointerProperty(type=group, name=label, override={"LIBRARY_OVERRIDABLE"})}
        if shape in (Shape.NAMED, Shape.LISTED):
            return self._collection(field, path)
        if shape is Shape.FREE:
            return {field.name: self._plain(str, "{}", label, field.about)}
        if shape is Shape.NUMBERS:
            properties = {field.name: self._plain(str, _numbers_text(default or ()), label, field.about)}
        else:
            properties = {field.name: self._value(field.name, field.kind, default, field)}
        if field.optional:
            about = About(f"Set {label} yourself. When off, Aimstride works it out")
            properties[f"use_{field.name}"] = self._plain(
                bool, default is not None, label, about, self._tick_update(field.name)
            )
        return properties

    def _value(self, name: str, kind: Any, default: Any, field: Declared) -> Any:
        def picked(group: Any, context: Any) -> None:
            if self._on_pick:
                self._on_pick(group, name)
            self._on_edit(group, context)

        return self._plain(kind, default, label_of(field), field.about, picked if field.about.picks else None)

    def _tick_update(self, name: str) -> Callable[[Any, Any], None]:
        def update(group: Any, context: Any) -> None:
            if self._on_tick and getattr(group, f"use_{name}") and not group.is_property_set(name):
                self._on_tick(group, name)
            self._on_edit(group, context)

        return update

    def _collection(self, field: Declared, path: str) -> dict[str, Any]:
        kind, label = item_kind(field), label_of(field)
        if is_settings(kind):
            item = self.group(kind(), path)
        elif shape_of(field) is Shape.NAMED:
            item = self._class(path, {"value": self._value("value", kind, None, field)}, None)
        else:
            item = self._class(path, {"name": self._value("name", str, None, field)}, None)
        overridable: Any = {"LIBRARY_OVERRIDABLE", "USE_INSERTION"}
        return {
            field.name: props.CollectionProperty(
                type=item, name=label, description=field.about.doc, override=overridable
            ),
            f"{field.name}_index": props.IntProperty(name=label, description=field.about.doc, options=set()),
        }

    def _plain(self, kind: Any, default: Any, label: str, about: About, update: Any = None) -> Any:
        common: dict[str, Any] = {
            "name": label,
            "description": f"{about.doc} ({about.unit})" if about.unit else about.doc,
            "options": set(),  # not animatable
            "override": {"LIBRARY_OVERRIDABLE"},
            "update": update or self._on_edit,
        }
        if get_origin(kind) is Literal:
            # A .blend stores the number, so it must not depend on the choice's place in the list.
            items = [(name, _choice_label(name), "", zlib.crc32(name.encode()) >> 8) for name in get_args(kind)]
            return props.EnumProperty(items=items, default=default or items[0][0], **common)
        if kind is bool:
            return props.BoolProperty(default=bool(default), **common)
        if kind is str:
            subtype: Any = {"file": "FILE_PATH", "folder": "DIR_PATH"}.get(about.picks, "NONE")
            if subtype != "NONE" and bpy.app.version >= (4, 5, 0):
                common["options"] = {"PATH_SUPPORTS_BLEND_RELATIVE"}
            return props.StringProperty(default=default or "", subtype=subtype, **common)
        low = about.minimum if about.above is None else about.above + (1 if kind is int else _SMALLEST_POSITIVE)
        if default is None:
            default = max(low or 0, 0) if about.above is None else about.above + 1
            default = default if about.maximum is None else min(default, about.maximum)
        for key, bound in (("min", low), ("max", about.maximum)):
            if bound is not None:
                common[key] = kind(min(bound, _LARGEST_INT))
        if kind is int:
            return props.IntProperty(default=int(default), **common)
        return props.FloatProperty(default=default, precision=3, **common)


def read_group(group: Any) -> Table:
    """The table that `formats.tables.from_table` takes."""
    table: Table = {}
    for field in declared(group.settings_class):
        if field.optional and not getattr(group, f"use_{field.name}"):
            continue
        value, shape = getattr(group, field.name), shape_of(field)
        if shape is Shape.NAMED:
            table[field.name] = {item.name: _read_item(item) for item in value}
        elif shape is Shape.LISTED:
            items = [read_group(item) if item.settings_class else item.name for item in value]
            if any(items):
                table[field.name] = [item for item in items if item]
        elif shape is Shape.FREE:
            table[field.name] = json.loads(value)
        elif shape is Shape.NUMBERS:
            table[field.name] = _parse_numbers(value, label_of(field))
        else:
            table[field.name] = read_group(value) if shape is Shape.GROUP else _as_typed(value)
    return table


def write_group(group: Any, settings: Settings) -> None:
    for field in declared(type(settings)):
        value, shape = getattr(settings, field.name), shape_of(field)
        if field.optional:
            _set(group, f"use_{field.name}", value is not None)
        if value is None:
            continue
        if shape is Shape.GROUP:
            write_group(getattr(group, field.name), value)
        elif shape is Shape.FREE:
            _set(group, field.name, json.dumps(value))
        elif shape is Shape.NAMED:
            _write_items(getattr(group, field.name), list(value.items()))
        elif shape is Shape.LISTED:
            rows = [(item, None) if isinstance(item, str) else ("", item) for item in value]
            _write_items(getattr(group, field.name), rows)
        else:
            _set(group, field.name, _numbers_text(value) if shape is Shape.NUMBERS else value)


def _read_item(item: Any) -> Any:
    return read_group(item) if item.settings_class else _as_typed(item.value)


def _write_items(collection: Any, rows: list[tuple[str, Any]]) -> None:
    while len(collection) > len(rows):
        collection.remove(len(collection) - 1)
    for index, (name, value) in enumerate(rows):
        item = collection[index] if index < len(collection) else collection.add()
        _set(item, "name", name)
        if isinstance(value, Settings):
            write_group(item, value)
        elif value is not None:
            _set(item, "value", value)


def _set(group: Any, name: str, value: Any) -> None:
    if _as_typed(getattr(group, name)) != value:
        setattr(group, name, max(-_LARGEST_INT, min(value, _LARGEST_INT)) if type(value) is int else value)


def _as_typed(value: Any) -> Any:
    """Blender holds floats in single precision: give back 0.1, not 0.10000000149."""
    return float(str(np.float32(value))) if isinstance(value, float) else value


def _choice_label(name: str) -> str:
    return name.replace("_", " ").title() if name.islower() else name


def _numbers_text(numbers: tuple[Any, ...]) -> str:
    return json.dumps(numbers)[1:-1].replace(".0,", ",").removesuffix(".0")


def _parse_numbers(text: str, label: str) -> list[Any]:
    try:
        return json.loads(f"[{text.replace('−', '-').replace('+', '').strip(' ,')}]")
    except ValueError:
        raise AimstrideError(f'{label} is "{text}", but must be numbers with commas, such as -90, 0, 22.5.') from None


class OwnWrites:
    """Our writes raise the same updates as the user's. Inside `with`, `depth` is above zero, which tells them apart."""

    depth = 0

    def __enter__(self) -> None:
        self.depth += 1

    def __exit__(self, *_: object) -> None:
        self.depth -= 1

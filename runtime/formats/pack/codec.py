"""Writes objects as JSON plus one block of arrays, and reads them back.

A kind is an annotation: a class in `KEYS`, a settings class, an array, `X | None`, `tuple[X, ...]`, a `Mapping`, a
`Literal`, `float`, `int`, `str` or `bool`. A file cannot choose what gets made.
"""

import math
from collections.abc import Mapping
from functools import cache
from operator import attrgetter
from typing import Any, Literal, get_args, get_origin, get_type_hints

import numpy as np

from ...maths.arrays import Bools, Floats, Ints
from ...settings import Settings
from ..tables import from_table, to_table
from .schema import FORMAT_1_KEYS, KEYS

# The first is written, unless the array has another of these.
ELEMENTS: dict[Any, tuple[str, ...]] = {Floats: ("<f8", "<f4"), Ints: ("<i8", "<i4"), Bools: ("|b1",)}


@cache
def stored_fields(cls: Any) -> dict[str, tuple[str, Any]]:
    """Each key's field, and that field's kind: None where the class has no annotation for it."""
    kinds, words = get_type_hints(cls), (word.split("=") for word in KEYS[cls].split())
    return {word[0]: (word[-1], kinds.get(word[-1])) for word in words}


def kind_of(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return {"f": Floats, "i": Ints, "b": Bools}[value.dtype.kind]
    return tuple[None, ...] if isinstance(value, tuple) else type(value)


def encode(value: Any, block: bytearray, kind: Any = None) -> Any:
    """Arrays are appended to `block`, in C order."""
    kind = kind or kind_of(value)
    origin, parts = get_origin(kind), get_args(kind)
    if kind in ELEMENTS:
        array = np.asarray(value)
        array = array if array.dtype.str in ELEMENTS[kind] else array.astype(ELEMENTS[kind][0])
        place = {"type": array.dtype.str, "shape": list(array.shape), "offset": len(block)}
        block += array.tobytes() + bytes(-array.nbytes % 8)
        return place
    if kind in KEYS:
        return {key: encode(attrgetter(name)(value), block, of) for key, (name, of) in stored_fields(kind).items()}
    if value is None or origin is Literal:
        return value
    if origin is tuple:
        return [encode(item, block, parts[0]) for item in value]
    if origin is Mapping:
        return {key: encode(item, block, parts[1]) for key, item in value.items()}
    if origin:  # `X | None`
        return encode(value, block, parts[0])
    return to_table(value) if issubclass(kind, Settings) else kind(value)


class Decoder:
    """Raises ValueError, TypeError or LookupError where the data does not fit its kind."""

    def __init__(self, block: bytes, source: str) -> None:
        self._block, self._source = block, source
        self._unread = len(block)

    def decode(self, kind: Any, value: Any) -> Any:
        origin, parts = get_origin(kind), get_args(kind)
        if kind in ELEMENTS:
            return self._array(value, ELEMENTS[kind])
        if kind in KEYS:
            fields = stored_fields(kind)
            given = ((fields[FORMAT_1_KEYS.get(key, key)], item) for key, item in _expect(dict, value).items())
            return kind(**{name: self.decode(of, item) for (name, of), item in given})
        if origin is Literal:
            return parts[parts.index(value)]
        if origin is tuple:
            return tuple(self.decode(parts[0], item) for item in _expect(list, value))
        if origin is Mapping:
            items = _expect(dict, value).items()
            return {self.decode(parts[0], key): self.decode(parts[1], item) for key, item in items}
        if origin:  # `X | None`
            return None if value is None else self.decode(parts[0], value)
        if issubclass(kind, Settings):
            return from_table(kind, value, self._source)
        if kind is float and type(value) in (int, float) and math.isfinite(value):
            return float(value)
        return _expect(None if kind is float else kind, value)

    def _array(self, place: Any, elements: tuple[str, ...]) -> Any:
        element = np.dtype(elements[elements.index(place["type"])])
        shape = [_expect(int, size) for size in _expect(list, place["shape"])]
        self._unread -= math.prod(shape) * element.itemsize
        if self._unread < 0 or min(shape, default=0) < 0:
            raise ValueError("its arrays are larger than its data")
        array = np.frombuffer(self._block, element, math.prod(shape), _expect(int, place["offset"]))
        if not np.isfinite(array).all():
            raise ValueError("an array holds a value that is not a number")
        return array.reshape(shape).copy()


def _expect(kind: Any, value: Any) -> Any:
    if type(value) is not kind:
        raise TypeError(f"{str(value)[:40]} is not of the right type")
    return value

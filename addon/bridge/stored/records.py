"""Dataclasses kept as JSON in a custom property of an action or an object."""

import json
from functools import lru_cache
from typing import Any, TypeVar

from ....runtime.errors import AimstrideError
from ....runtime.formats.tables import from_table, take_version

FORMAT = 1
R = TypeVar("R")


def write_record(holder: Any, key: str, record: Any) -> None:
    holder[key] = json.dumps({"format": FORMAT, **_fields_of(record)}, separators=(",", ":"), default=_fields_of)


def read_record(holder: Any, key: str, cls: type[R]) -> R | None:
    """None if there is none, or it is damaged or of a later format. Cheap enough for every redraw."""
    text = holder.get(key)
    return _parsed(text, cls) if isinstance(text, str) else None  # type: ignore[arg-type]


@lru_cache(maxsize=2048)
def _parsed(text: str, cls: type) -> Any:
    try:
        table = json.loads(text, parse_constant=str)  # so that a NaN is refused
        take_version(table, "", FORMAT)
        return from_table(cls, table, "")
    except (AimstrideError, ValueError, TypeError, AttributeError, RecursionError):
        return None


def _fields_of(value: Any) -> dict[str, Any]:
    return {name: getattr(value, name) for name in value.__dataclass_fields__}

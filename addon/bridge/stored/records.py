"""Dataclasses kept as JSON in a custom property of an action or an object.

A key that the class lacks is ignored, and a field whose value is wrong takes its default. So give no default to a
field that the record cannot be trusted without.
"""

import json
from contextlib import suppress
from functools import lru_cache
from typing import Any, TypeVar

from ....runtime.errors import AimstrideError
from ....runtime.formats.tables import from_table, to_table
from ....runtime.settings import Settings, declared

FORMAT = 1
R = TypeVar("R")


def write_record(holder: Any, key: str, record: Any) -> None:
    holder[key] = json.dumps({"format": FORMAT, **fields_of(record)}, separators=(",", ":"), default=fields_of)


def read_record(holder: Any, key: str, cls: type[R], refuse_newer: bool = False) -> R | None:
    """None if there is none, or it is damaged or of a later format. Cheap enough for every redraw."""
    text = holder.get(key)
    version, record = _parsed(text, cls) if isinstance(text, str) else (FORMAT, None)  # type: ignore[arg-type]
    if version > FORMAT and refuse_newer:
        raise AimstrideError(f'"{holder.name}" was made by a newer Aimstride. Update Aimstride.')
    return record


@lru_cache(maxsize=2048)
def _parsed(text: str, cls: type) -> tuple[int, Any]:
    with suppress(ValueError, TypeError, AttributeError, RecursionError):
        table, sound = json.loads(text, parse_constant=str), {}  # so that a NaN is refused
        if (version := table.get("format", FORMAT)) > FORMAT:
            return version, None
        for field in declared(cls):
            with suppress(AimstrideError, KeyError):
                sound[field.name] = from_table(field.kind, table[field.name], "")
        return version, cls(**sound)
    return FORMAT, None


def fields_of(value: Any) -> dict[str, Any]:
    """One level of a dataclass, as the `default` of `json.dumps`. `asdict` would copy every number in it."""
    if isinstance(value, Settings):
        return to_table(value)
    return {name: getattr(value, name) for name in value.__dataclass_fields__}

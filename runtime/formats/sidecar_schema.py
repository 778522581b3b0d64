"""Checks JSON against the part of JSON Schema that the sidecar's uses, since the runtime can depend on no validator."""

import json
import sys
from collections.abc import Iterator
from typing import Any

from .tables import Table

_TYPES = {dict: "object", list: "array", str: "string", bool: "boolean", int: "number", float: "number"}
_NUMBER = {"type": "number"}


def first_problem(document: Any, schema: Table) -> str:
    """Empty if the document fits."""
    return next(_problems(document, schema, schema.get("$defs", {}), ""), "")


def _problems(value: Any, rule: Table, shared: Table, path: str) -> Iterator[str]:
    if "$ref" in rule:
        rule = shared[rule["$ref"].removeprefix("#/$defs/")]
    if problem := _own_problem(value, rule):
        yield f"{path or 'the file'} {problem}"
    elif isinstance(value, dict):
        for key, item in value.items():
            inner = rule.get("properties", {}).get(key, rule.get("additionalProperties", {}))
            step = f"{'.' if path else ''}{key}" if key.isidentifier() and len(key) < 60 else f"[{_shown(key)}]"
            yield from _problems(item, inner, shared, path + step)
    elif isinstance(value, list) and not (rule.get("items") == _NUMBER and all(map(_is_number, value))):
        for index, item in enumerate(value):
            yield from _problems(item, rule.get("items", {}), shared, f"{path}[{index}]")


def _own_problem(value: Any, rule: Table) -> str:
    kind = _TYPES.get(type(value), "null")
    wanted = [rule["type"]] if isinstance(rule.get("type"), str) else rule.get("type", [kind])
    if kind not in wanted:
        return f"is {_shown(value)}, but must be of type {' or '.join(wanted)}"
    if "enum" in rule and (isinstance(value, bool) or value not in rule["enum"]):
        return f"is {_shown(value)}, but must be one of {', '.join(map(_shown, rule['enum']))}"
    if kind == "number":
        return _number_problem(value, rule)
    if kind == "array" and not rule.get("minItems", 0) <= len(value) <= rule.get("maxItems", len(value)):
        return f"has the wrong number of values ({len(value)})"
    missing = [key for key in rule.get("required", ()) if kind == "object" and key not in value]
    return f'lacks "{missing[0]}"' if missing else ""


def _number_problem(value: float, rule: Table) -> str:
    if not _is_number(value):
        return "is too large a number"
    if value < rule.get("minimum", value):
        return f"is {value}, but must be at least {rule['minimum']}"
    if "exclusiveMinimum" in rule and value <= rule["exclusiveMinimum"]:
        return f"is {value}, but must be above {rule['exclusiveMinimum']}"
    return ""


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) <= sys.float_info.max


def _shown(value: Any) -> str:
    return f"an {_TYPES[type(value)]}" if isinstance(value, dict | list) else json.dumps(value)[:60]

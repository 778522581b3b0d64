"""Settings as commented, versioned TOML."""

import json
import re
import tomllib
from pathlib import Path
from typing import Any

from ..errors import AimstrideError
from ..limits import MAX_NESTING, MAX_SETTINGS_BYTES
from ..settings import Settings, declared
from .files import read_text
from .tables import Table

# An unclosed string matches too, or the search would start again at each of its quotes and take quadratic time.
STRING_OR_COMMENT = re.compile(
    r"("
    r'"""(?:\\[\s\S]|[^\\])*?(?:"{3,5}|\\?\Z)'
    r"|'''[\s\S]*?(?:'{3,5}|\Z)"
    r'|"(?:\\.|[^"\\\n])*"?'
    r"|'[^'\n]*'?"
    r"|#.*)"
)
# What editors and web pages put in place of plain characters. Outside strings, each has one possible meaning.
_LOOKALIKES = str.maketrans(
    {"\u00a0": " ", "\u202f": " ", "\u2009": " ", "\u3000": " ", "\u200b": "", "\ufeff": "", "\u2212": "-", "–": "-"}
)
_HINTS = (
    (r"^```", "Remove the lines of backticks, which were copied from a page along with the text."),
    (r"[“”‘’]", 'Use straight quotes (").'),
    (r"=\s*-?\d+,\d", "Write decimals with a point, as in 1.5."),
    (r"[=\[,]\s*-?\.\d|\d\.(\s|$)", "Put a digit on both sides of the point, as in 0.5."),
    (r"=\s*(True|False|TRUE|FALSE|yes|no)\b", "Write true or false, in lower case."),
    (r'"[^"]*\\', "Use / in paths, or put the text in single quotes."),
    (r"=\s*-?[\d.]+\s*[^\d\s#.]", "Write the number alone, with no unit."),
    (r"=\s*[^\W\d]", "Put text in quotes."),
)


def read_toml(path: Path, limit: int = MAX_SETTINGS_BYTES) -> Table:
    return parse_toml(read_text(path, limit), str(path))


def parse_toml(text: str, source: str) -> Table:
    pieces = STRING_OR_COMMENT.split(text)
    pieces[::2] = [piece.translate(_LOOKALIKES) for piece in pieces[::2]]
    _refuse_deep_nesting("".join(pieces[::2]), source)
    try:
        table = tomllib.loads("".join(pieces))
    except (ValueError, RecursionError) as error:
        raise AimstrideError(f"{source}: is not valid TOML: {error}.{_explain(text, str(error))}") from None
    if not table:
        raise AimstrideError(f"{source}: is empty. It should start with the line: format = 1")
    return table


def _refuse_deep_nesting(bare: str, source: str) -> None:
    depth = deepest = 0
    for bracket in re.findall(r"[\[\]{}]", bare):
        depth += 1 if bracket in "[{" else -1
        deepest = max(deepest, depth)
    longest_key = max((key.count(".") for key in re.split(r"[=,\n]", bare)), default=0)
    if max(deepest, longest_key) > MAX_NESTING:
        raise AimstrideError(f"{source}: nests deeper than the limit of {MAX_NESTING}. Is it the right file?")


def _explain(text: str, problem: str) -> str:
    found = re.search(r"at line (\d+)", problem)
    line = text.split("\n")[int(found[1]) - 1 if found else -1].strip()[:120]
    hint = next((hint for pattern, hint in _HINTS if re.search(pattern, line)), "Correct that line.")
    return f" The line is: {line}\n{hint}" if line else " Check for an unclosed bracket or quote."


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
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(_literal, value))}]"
    # JSON's strings, numbers and booleans are TOML's too, but for one control character.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")

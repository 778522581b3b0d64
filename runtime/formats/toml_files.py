"""Reads TOML, and explains the mistakes that people make in it."""

import re
import tomllib
from pathlib import Path

from ..errors import AimstrideError
from ..limits import MAX_SETTINGS_BYTES
from .files import read_text, refuse_deep_nesting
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
    bare = "".join(pieces[::2])
    refuse_deep_nesting(bare, source, max(key.count(".") for key in re.split(r"[=,\n]", bare)))
    try:
        table = tomllib.loads("".join(pieces))
    except (ValueError, RecursionError) as error:
        raise AimstrideError(f"{source}: is not valid TOML: {error}.{_explain(text, str(error))}") from None
    if not table:
        raise AimstrideError(f"{source}: is empty. It should start with the line: format = 1")
    return table


def _explain(text: str, problem: str) -> str:
    found = re.search(r"at line (\d+)", problem)
    line = text.split("\n")[int(found[1]) - 1 if found else -1].strip()[:120]
    hint = next((hint for pattern, hint in _HINTS if re.search(pattern, line)), "Correct that line.")
    return f" The line is: {line}\n{hint}" if line else " Check for an unclosed bracket or quote."

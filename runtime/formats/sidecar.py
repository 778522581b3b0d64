"""Reads the sidecar: what a bake found, as JSON beside the file that it describes."""

import json
import re
from pathlib import Path
from typing import Any

from ..errors import AimstrideError
from ..limits import MAX_SIDECAR_BYTES
from ..settings import SettingError
from .files import read_text, refuse_deep_nesting
from .sidecar_keys import SIDECAR
from .tables import Table, check_value, take_version

FORMAT = 1
SUFFIX = ".aimstride.json"
SCHEMA_PATH = Path(__file__).with_name("sidecar.schema.json")
_STRING = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?', re.DOTALL)


def load_sidecar(path: str | Path) -> Table:
    """The file as plain dicts and lists, with its keys, types and curves' lengths checked. Unknown keys are kept."""
    return parse_sidecar(read_text(Path(path), MAX_SIDECAR_BYTES), str(path))


def parse_sidecar(text: str, source: str) -> Table:
    refuse_deep_nesting(_STRING.sub("", text), source)
    try:
        document = json.loads(text, parse_constant=_refuse_constant, object_pairs_hook=_unique_keys)
    except ValueError as error:
        raise AimstrideError(f"{source}: is not valid JSON: {error}. Bake or export again to rewrite it.") from None
    if isinstance(document, dict):
        take_version(dict(document), source, FORMAT)
    try:
        check_value(SIDECAR, document, "")
        _check_curves(document)
    except SettingError as error:
        where = error.field or "the file"
        raise AimstrideError(f"{source}: {where} {error.problem} Bake or export again to rewrite it.") from None
    return document


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a number")


def _unique_keys(pairs: list[tuple[str, Any]]) -> Table:
    table: Table = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f"the key {json.dumps(key[:60])} stands twice")
        table[key] = value
    return table


def _check_curves(document: Table) -> None:
    for name, clip in document["clips"].items():
        frames = clip["duration"] * float(clip["rate"]) + 1
        for curve, values in clip["curves"].items():
            if abs(len(values) - frames) > 0.5:
                where = f"curve {json.dumps(curve[:60])} of clip {json.dumps(name[:60])}"
                raise SettingError(where, f"has {len(values)} values, but the clip has {frames:.0f} frames.")
